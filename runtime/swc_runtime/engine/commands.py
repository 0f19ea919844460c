"""One simple command, held against a state: the shell table."""

from collections.abc import Iterator, Sequence
from functools import cache

from swc_runtime.engine.automaton import Rule
from swc_runtime.engine.effects import Command
from swc_runtime.engine.entries import Entry, forms
from swc_runtime.engine.permissions import Permissions, Verdict
from swc_runtime.engine.rulings import Ruling, quoted
from swc_runtime.engine.wording import rule_text

_GRANTS: tuple[Verdict, ...] = ("allow", "ask")


def rule_on_command(permissions: Permissions, command: Command) -> Ruling:
    if command.kind == "person" and not permissions.policy:
        return _against(command, "deny", "", "only a person runs it")._replace(wish="")
    for entry in permissions.entries("deny"):
        if entry.means(command, perhaps=True):
            unsure = "" if entry.means(command) else "what it runs is not fully known, and could match"
            return _against(command, "deny", _line("deny", entry), unsure)
    if not command.distant and permissions.ban_on_changes and _is_known_to_rewrite(command):
        return _against(command, "deny", permissions.ban_on_changes, "it changes files")
    verdict, rule, why = _admission(permissions, command)
    if verdict == "deny":
        return _against(command, verdict, rule, why)
    for entry in permissions.entries("ask"):
        if entry.means(command, perhaps=True):
            return _against(command, "ask", _line("ask", entry))
    return Ruling(verdict, rule) if verdict == "allow" else _against(command, verdict, rule, why)


def _against(command: Command, verdict: Verdict, rule: str, why: str = "") -> Ruling:
    return Ruling(verdict, rule, quoted(" ".join(forms(command)[0]), True), why, "run it")


def are_listed(permissions: Permissions, commands: Sequence[Command]) -> bool:
    """Tell whether a call's changes all come from commands that the state lists as its way to make them."""
    if not permissions.rewriting_entries:
        return False
    commands = [command for command in commands if not command.distant]
    listed = {
        command
        for command in commands
        if any(entry in permissions.rewriting_entries for _, entry in _admitting(permissions, command))
    }
    others = (command for command in commands if command not in listed)
    return bool(listed) and all(each.kind in ("reads", "checks") and not each.dangers for each in others)


def _is_known_to_rewrite(command: Command) -> bool:
    """Tell whether the command is of a kind that changes files without naming each one."""
    return command.alters and command.kind not in ("reads", "files")


def _admitting(permissions: Permissions, command: Command) -> Iterator[tuple[Verdict, Entry]]:
    for verdict in _GRANTS:
        for entry in permissions.entries(verdict):
            if entry.admits(command, by_meaning=verdict == "ask"):
                yield verdict, entry


def _admission(permissions: Permissions, command: Command) -> tuple[Verdict, str, str]:
    """Find the row of the table that lets the command run: a verdict, its rule, and otherwise the reason."""
    plain = not command.objection and not command.dangers
    if permissions.shell == "lifted" or command.distant or (plain and command.kind == "reads"):
        return "allow", "", ""
    admitting = next(_admitting(permissions, command), None)
    # Proofs rely on this: no entry lets a state that cannot edit run what is known to change files.
    if admitting and (not _is_known_to_rewrite(command) or permissions.can_edit):
        return "allow", _line(*admitting), ""
    if permissions.shell == "bare" and command.kind not in ("rewrites", "destroys"):
        if permissions.can_edit or (plain and command.kind in ("checks", "files")):
            return "allow", "", ""
        return "ask", "", command.objection or "swc does not know that it leaves files alone"
    if admitting:
        return "deny", "", "it changes files, and this state cannot edit"
    return "deny", "", _hindrance(permissions, command)


def _hindrance(permissions: Permissions, command: Command) -> str:
    if command.objection:
        return command.objection
    listed = (*permissions.entries("allow"), *permissions.entries("ask"))
    near = [entry for entry in listed if entry.leads(command)]
    dangers = near[0].unspelled(command) if near else command.dangers
    if dangers and (near or permissions.shell == "bare"):
        does = {"destroys": "destroys work", "rewrites": "changes files past the editing tools"}
        named = " and ".join(quoted(danger[0], True) for danger in dangers)
        return f"it {does.get(command.kind, 'does more than read')}, and no entry spells out {named}"
    if permissions.shell == "none":
        return "only commands that read are allowed"
    return "it is not listed, and does more than read"


@cache
def _line(verdict: Verdict, entry: Entry) -> str:
    return f"{verdict} {rule_text(Rule('Bash', (entry.text,)))}"
