"""Each effect of a call, held against a state's rules. Limits and interrupts come after, in `decision`."""

from collections.abc import Iterator
from typing import Literal

from swc_runtime.engine.effects import Change, Command, Effects, Reading, Search, Unparseable, Variable
from swc_runtime.engine.patterns import in_scratch, is_outside, name_matches
from swc_runtime.engine.permissions import EVERYWHERE, Access, How, Permissions, Scope, Verdict
from swc_runtime.engine.protected import is_protected
from swc_runtime.engine.records import NamedTuple
from swc_runtime.engine.tools import EDITORS, canonical
from swc_runtime.engine.wording import shortened

FREEDOM = {"deny": 0, "ask": 1, "allow": 2}
_LONGEST_QUOTE = 160


class Ruling(NamedTuple):
    """A verdict and the rule behind it, if any. Short of `allow`, it says `what` is in question and `why`.

    `wish` completes "To ...", for the way to a state that would allow it. It is empty if none would.
    """

    verdict: Verdict
    rule: str = ""
    what: str = ""
    why: str = ""
    wish: Literal["", "edit", "read it", "run it", "use it"] = ""


def rule_on(permissions: Permissions, effects: Effects) -> Ruling:
    """Return the first refusal of any effect, or else the first question for a person, or else `allow`."""
    tool = canonical(effects.tool)
    verdict, rule = permissions.gate(tool)
    # A patch that only adds files needs Write and not Edit, whatever its tool is called.
    if tool == "Edit" and effects.parts and all(getattr(p, "how", "") == "write" for p in effects.parts):
        verdict, rule = max((verdict, rule), permissions.gate("Write"), key=lambda gate: gate[0] != "deny")
    if verdict == "allow":
        strictest = Ruling(verdict, rule)
    else:
        strictest = Ruling(verdict, rule, quoted(effects.tool), "", "edit" if tool in EDITORS else "use it")
    if verdict == "deny" or not effects.parts:
        return strictest
    settled = False
    for ruling in _rulings(permissions, tool, effects):
        if ruling.verdict == "deny":
            return ruling
        if strictest.verdict == "allow" and (ruling.verdict == "ask" or (ruling.rule and not settled)):
            strictest, settled = ruling, True
    return strictest


def rule_on_change(permissions: Permissions, tool: str, change: Change, listed: bool) -> Iterator[Ruling]:
    how: How = "edit" if change.how == "edit" else "write"

    def rule_on_one(path: str, folder: bool = False, linked: bool = False) -> Ruling:
        scratch = is_scratch(permissions, change.path if linked else path)
        if not permissions.policy and is_protected(path, permissions.site):
            why = "it holds swc's or the host's own settings, which only a person changes"
            return Ruling("deny", "", f"Changing {quoted(path, True)}", why)
        if change.how == "redirect" and not scratch and permissions.shell != "lifted":
            why = "a redirect may go only to the temporary folder or /dev/null. Use Edit or Write for files"
            return Ruling("deny", "", f"Redirecting to {quoted(path, True)}", why, "run it")
        return _rule_on_path(permissions.access(tool, how, scratch, listed), path, how, folder, linked)

    yield rule_on_one(change.path, change.contents is not None)
    if change.link is not None:
        yield rule_on_one(change.link, change.contents is not None, linked=True)
    if change.contents is None:
        return
    access = permissions.access(tool, how, is_scratch(permissions, change.path), listed)
    is_free = permissions.policy and not access.denied and not access.asked
    if not is_free and not (change.disposable and _grants_all_of(access, change.path)):
        for path in change.contents():
            yield too_many("Changing", change.path) if path is None else rule_on_one(path)


def too_many(doing: str, folder: str) -> Ruling:
    why = "it could reach too many files to check. Name fewer folders"
    return Ruling("deny", "", f"{doing} {quoted(folder, True)}", why)


def is_scratch(permissions: Permissions, path: str) -> bool:
    return is_outside(path) and in_scratch(path, permissions.site)


def quoted(text: str, ticks: bool = False) -> str:
    """Make an agent's text safe and short enough to show."""
    text = shortened(text.replace("\0", "…"), _LONGEST_QUOTE)
    text = text if text.isprintable() else repr(text)[1:-1]
    return f"`{text or '.'}`" if ticks else text


def _rulings(permissions: Permissions, tool: str, effects: Effects) -> Iterator[Ruling]:
    listed = False
    commands = [part for part in effects.parts if isinstance(part, Command)]
    if commands:
        import swc_runtime.engine.commands as shell

        for command in commands:
            yield shell.rule_on_command(permissions, command)
        if len(commands) == len(effects.parts):
            return
        listed = shell.are_listed(permissions, commands)
    for part in effects.parts:
        if isinstance(part, Change):
            yield from rule_on_change(permissions, tool, part, listed)
        elif isinstance(part, Reading):
            yield from _rule_on_reading(permissions, tool, part)
        elif isinstance(part, Search):
            yield from _rule_on_search(permissions, tool, part)
        elif isinstance(part, Variable):
            yield _rule_on_variable(permissions, part)
        elif isinstance(part, Unparseable):
            yield _rule_on_unparseable(permissions, tool, part)


def _grants_all_of(access: Access, folder: str) -> bool:
    """Tell whether all that could be in a folder is granted, with no restriction."""
    restricted = (each.paths.leads_into(folder) for each in (*access.denied, *access.asked))
    return not any(restricted) and any(each.paths.holds_all_of(folder) for each in access.granted)


def _rule_on_path(access: Access, path: str, how: How, folder: bool = False, granted: bool = False) -> Ruling:
    if access.denied and (rule := _first_rule(access.denied, path, folder)) is not None:
        return _against("deny", rule, path, how)
    grant = _first_rule(access.granted, path, folder)
    if grant is None and not granted:
        if not access.granted:
            why = f"that needs {'Edit' if how == 'edit' else 'Write'}"
        elif is_outside(path):
            why = "it is outside the project, and no pattern names it"
        else:
            why = f"it is outside {', '.join(f'`{each.rule}`' for each in access.granted)}"
        return _against("deny", "", path, how, why)
    if access.asked and (rule := _first_rule(access.asked, path, folder)) is not None:
        return _against("ask", rule, path, how)
    return Ruling("allow", grant or "")


def _against(verdict: Verdict, rule: str, path: str, how: How, why: str = "") -> Ruling:
    doing = {"read": "Reading", "edit": "Editing", "write": "Writing"}[how]
    return Ruling(verdict, rule, f"{doing} {quoted(path, True)}", why, "read it" if how == "read" else "edit")


def _first_rule(scopes: tuple[Scope, ...], path: str, folder: bool) -> str | None:
    for scope in scopes:
        if (rule := scope.rule_for(path, folder)) is not None:
            return rule
    return None


def _rule_on_reading(permissions: Permissions, tool: str, reading: Reading) -> Iterator[Ruling]:
    path = reading.path
    access = permissions.access(tool, "read", is_scratch(permissions, path))
    if permissions.hide and name_matches("/proc/*/environ", path):
        yield _rule_on_variable(permissions, Variable(None))
    granted = False
    if reading.names_only:
        # Names are no contents: only a rule about these very paths keeps a folder from being listed.
        granted = not path or any(scope.paths.leads_into(path) for scope in access.granted)
        access = Access(
            access.granted, *(tuple(s for s in by if s.paths is not EVERYWHERE) for by in access[1:])
        )
    yield _rule_on_path(access, path, "read", reading.names_only, granted or not path)
    if reading.link is not None:
        yield _rule_on_path(access, reading.link, "read", reading.names_only, True)


def _rule_on_search(permissions: Permissions, tool: str, search: Search) -> Iterator[Ruling]:
    access = permissions.access(tool, "read")
    if not access.denied and not access.asked and any(each.paths is EVERYWHERE for each in access.granted):
        return
    for path in search.files():
        if path is None:
            yield too_many("Searching", search.path)
            return
        # Most files pass on their path alone, but one in `/proc` may be a process's environment.
        if not path.startswith("/proc/") and _rule_on_path(access, path, "read").verdict == "allow":
            continue
        for ruling in _rule_on_reading(permissions, tool, Reading(path)):
            if ruling.verdict != "allow":
                why = f"it would read {quoted(path, True)}. Search fewer folders or kinds of file"
                yield ruling._replace(what=f"Searching {quoted(search.path, True)}", why=why)


def _rule_on_variable(permissions: Permissions, variable: Variable) -> Ruling:
    if not permissions.hide or not (variable.name is None or permissions.hides(variable.name)):
        return Ruling("allow")
    what = (
        "Showing the environment" if variable.name is None else f"Using {quoted(f'${variable.name}', True)}"
    )
    return Ruling("deny", f"hide {', '.join(permissions.hide)}", what, "", "run it")


def _rule_on_unparseable(permissions: Permissions, tool: str, part: Unparseable) -> Ruling:
    why = f"swc cannot tell what it would do, as {quoted(part.reason)}"
    if not permissions.policy or any(rule.scopes for rule in permissions.about(tool).deny):
        return Ruling("deny", "", "This call", why)
    # With no run, only what the policy might forbid is held up.
    lines = [permissions.about(name) for name in (tool, "Read", *EDITORS)]
    return Ruling("ask" if any(each.deny or each.ask for each in lines) else "allow", "", "This call", why)
