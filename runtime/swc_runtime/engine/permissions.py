"""A state's rules, sorted by what they bear on. The judge evaluates these, and proofs reason about them."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal, TypeAlias

from swc_runtime.engine.automaton import Datum, Rule, State
from swc_runtime.engine.effects import SOMEWHERE, Site
from swc_runtime.engine.patterns import PathSet, name_matches
from swc_runtime.engine.records import NamedTuple
from swc_runtime.engine.tools import EDITORS, READERS, acts_like, always_passes, canonical
from swc_runtime.engine.wording import rule_text

if TYPE_CHECKING:
    from swc_runtime.engine.entries import Entry

Verdict: TypeAlias = Literal["allow", "ask", "deny"]
How: TypeAlias = Literal["read", "edit", "write"]

EVERYWHERE = PathSet(("*",), wide=True)
IN_PROJECT = PathSet(("*",))

_MOST_QUOTED = 8
"""A refusal quotes this many of a rule's scopes."""


class Scope(NamedTuple):
    """Some paths, and the line that names them, such as `deny Edit("tests/**")`.

    `head` is how the line begins, such as `deny Edit`, if each of its patterns could be a line of its own.
    """

    rule: str
    paths: PathSet
    head: str = ""

    def rule_for(self, path: str, folder: bool) -> str | None:
        """Return as much of the line as names `path`, or None if it does not."""
        if self.paths is EVERYWHERE:
            return self.rule
        text = self.paths.naming(path, folder=folder)
        return text and (_line(self.head, text) if self.head else self.rule)


class Access(NamedTuple):
    """Where one way of reading or changing files may go: a path must be granted, and not be denied."""

    granted: tuple[Scope, ...]
    asked: tuple[Scope, ...]
    denied: tuple[Scope, ...]


class Lines(NamedTuple):
    """The rules that name a tool. Those under `ask` grant it too."""

    allow: tuple[Rule, ...]
    ask: tuple[Rule, ...]
    deny: tuple[Rule, ...]

    def grants(self) -> list[tuple[Verdict, Rule]]:
        return [*(("allow", rule) for rule in self.allow), *(("ask", rule) for rule in self.ask)]


class Permissions:
    """The rules of a state at a site. Each question is worked out when first asked, and then remembered.

    `frozen` is the limit of 0 lines or files, if there is one.
    A `policy` only restricts: it grants everything else.
    """

    def __init__(self, lines: Lines, hide: tuple[str, ...], frozen: str, site: Site, policy: bool) -> None:
        self.lines, self.hide, self.frozen, self.site, self.policy = lines, hide, frozen, site, policy
        self.about = lru_cache(maxsize=256)(self._about)
        self.access = lru_cache(maxsize=256)(self._access)
        self.entries = lru_cache(maxsize=None)(self._entries)
        self.gate = lru_cache(maxsize=256)(self._gate)

    @cached_property
    def shell(self) -> Literal["lifted", "bare", "listed", "none"]:
        """Tell how much of the shell is granted. `allow *` lifts the table, unless a list narrows it."""
        about = self.about("Bash")
        whole = {rule.tool for _, rule in about.grants() if not rule.scopes}
        if "*" in whole and not any(rule.scopes for rule in about.allow):
            return "lifted"
        return "bare" if whole - {"*"} else "listed" if about.grants() else "none"

    def _entries(self, verdict: Verdict) -> list["Entry"]:
        texts = [text for rule in getattr(self.about("Bash"), verdict) for text in rule.scopes]
        if not texts:
            return []
        # The table of programs is loaded only for a state that lists commands.
        from swc_runtime.engine.entries import parse_entry

        return [parse_entry(text) for text in texts]

    @cached_property
    def rewriting_entries(self) -> list["Entry"]:
        """The entries that grant a command known to rewrite the work tree."""
        listed = [*self.entries("allow"), *self.entries("ask")]
        if not listed or self.gate("Bash")[0] == "deny":
            return []
        from swc_runtime.engine.programs.reach import rewrites_tree

        return [entry for entry in listed if rewrites_tree(entry.text)]

    @cached_property
    def ban_on_changes(self) -> str:
        """The line that closes every way of changing files, if there is one."""
        rule = _whole(self.about("Edit").deny)
        return self.frozen if rule is None else f"deny {rule_text(rule)}"

    @cached_property
    def can_edit(self) -> bool:
        if self.ban_on_changes:
            return False
        named = [rule.tool for _, rule in self.lines.grants() if acts_like(rule.tool) in EDITORS]
        if any(self.gate(canonical(tool))[0] != "deny" for tool in (*EDITORS, *named)):
            return True
        return bool(self.rewriting_entries)

    @cached_property
    def summary(self) -> str:
        """What is granted, as briefly as a refusal says it."""
        return ", ".join(self.allowed_text(_MOST_QUOTED))

    def allowed_text(self, most: int | None = None) -> list[str]:
        def is_worth_telling(verdict: Verdict, rule: Rule) -> bool:
            tool = canonical(rule.tool)
            about = self.about(tool)
            # Paths to ask about add nothing to a tool that is allowed outright, but commands may.
            only_asks = verdict == "ask" and rule.scopes and tool != "Bash" and _whole(about.allow)
            return not only_asks and not _whole(about.deny)

        return [
            rule_text(rule, most) + (" (with a person's yes)" if verdict == "ask" else "")
            for verdict, rule in self.lines.grants()
            if is_worth_telling(verdict, rule)
        ]

    def hides(self, variable: str) -> bool:
        return any(name_matches(glob, variable) for glob in self.hide)

    def _about(self, tool: str) -> Lines:
        """Select the rules that name `tool`, which is canonical."""
        return Lines(*(tuple(rule for rule in rules if names(rule, tool)) for rules in self.lines))

    def _gate(self, tool: str) -> tuple[Verdict, str]:
        """Judge a tool by its name alone, and give the rule that decided, if one did."""
        about, like = self.about(tool), acts_like(tool)
        has_scopes = like in (*READERS, *EDITORS, "Bash")

        def binding(rules: tuple[Rule, ...]) -> Rule | None:
            # A restriction whose scope swc cannot check for this tool binds all of its calls.
            return next((r for r in rules if not r.scopes or not (has_scopes or "*" in r.tool)), None)

        def checks(rule: Rule) -> bool:
            # Under a glob, a server's changes are held to Edit's and Write's paths, and not to the glob's.
            return has_scopes and not ("*" in rule.tool and like in EDITORS and tool != like)

        umbrella = self.about("Edit") if like in EDITORS else Lines((), (), ())
        if rule := binding(about.deny) or _whole(umbrella.deny):
            return "deny", f"deny {rule_text(rule)}"
        if rule := binding(about.ask):
            return "ask", f"ask {rule_text(rule)}"
        grants = about.grants()
        if tool == "Bash":
            grants += self._grants(reader for reader in READERS if self.gate(reader)[0] != "deny")
        usable = [(verdict, rule) for verdict, rule in grants if not rule.scopes or checks(rule)]
        # An entry is credited only with the commands that it matches.
        deciding = (f"{v} {rule_text(rule)}" for v, rule in usable if tool != "Bash" or not rule.scopes)
        return ("allow", next(deciding, "")) if usable else ("deny", "")

    def _access(self, tool: str, how: How, scratch: bool = False, listed: bool = False) -> Access:
        """Say where `tool` may read or change files, within `scratch` space or elsewhere.

        `listed` is for a command that an entry admits, which like an editing tool needs no other grant.
        """
        family = ("Read",) if how == "read" else EDITORS
        needed = "Read" if how == "read" else how.capitalize()
        # Only a pattern that names scratch space keeps a change out of it.
        wide = how == "read" or not scratch

        def restrictions(verdict: Verdict) -> tuple[Scope, ...]:
            rules = (
                rule
                for name in dict.fromkeys((*family, *(() if tool == "Bash" else (tool,))))
                for rule in getattr(self.about(name), verdict)
                if rule.scopes or (wide and name in (family[0], needed))
            )
            return tuple(self._scope(verdict, rule, EVERYWHERE, wide) for rule in dict.fromkeys(rules))

        denied = restrictions("deny")
        if self.frozen and how != "read" and not scratch:
            denied += (Scope(self.frozen, EVERYWHERE),)
        whole = EVERYWHERE if how == "read" else IN_PROJECT
        if scratch or self.policy:
            granted: tuple[Scope, ...] = (Scope("", EVERYWHERE),)
        else:
            grants = self._reading_grants(tool) if how == "read" else self._changing(tool, needed, listed)
            granted = tuple(self._scope(verdict, rule, whole, False) for verdict, rule in grants)
        return Access(granted, restrictions("ask"), denied)

    def _reading_grants(self, tool: str) -> list[tuple[Verdict, Rule]]:
        bounds = self._grants(["Read"])
        if tool != "Bash":
            return _within(self._grants([tool]), bounds)
        searchers = self._grants(["Grep", "Glob"])
        shell = [(verdict, Rule(rule.tool)) for verdict, rule in self._grants(["Bash"])]
        return _within([*bounds, *searchers, *shell], bounds)

    def _changing(self, tool: str, needed: str, listed: bool) -> list[tuple[Verdict, Rule]]:
        if listed:
            return _within([("allow", Rule("Bash"))], self._grants(EDITORS))
        own = self._grants([tool]) if tool.startswith("mcp__") else []
        exact = [(verdict, rule) for verdict, rule in own if "*" not in rule.tool]
        return _within(exact, self._grants(EDITORS)) or self._grants([needed])

    def _grants(self, tools: Iterable[str]) -> list[tuple[Verdict, Rule]]:
        return [grant for tool in tools for grant in self.about(tool).grants()]

    def _scope(self, verdict: Verdict, rule: Rule, whole: PathSet, wide: bool) -> Scope:
        paths = path_set(rule.scopes, self.site, wide) if rule.scopes else whole
        # Beside a `!` pattern, one pattern alone would misstate the line.
        parts = len(rule.scopes) > 1 and not any(text.startswith("!") for text in rule.scopes)
        return Scope(
            f"{verdict} {rule_text(rule, _MOST_QUOTED)}", paths, f"{verdict} {rule.tool}" if parts else ""
        )


def permissions_of(state: State, site: Site = SOMEWHERE) -> Permissions:
    frozen = (
        "limit 0 lines" if state.limits.lines == 0 else "limit 0 files" if state.limits.files == 0 else ""
    )
    return _permissions(state.allow, state.ask, state.deny, state.hide, frozen, site, False)


def policy_permissions(policy: State, site: Site) -> Permissions:
    return _permissions((Rule("*"),), policy.ask, policy.deny, (), "", site, True)


def can_edit(state: State) -> bool:
    """Tell whether the state admits an editing tool, `*`, or a command known to rewrite the work tree."""
    return admits_calls(state) and permissions_of(state).can_edit


def admits_calls(state: State) -> bool:
    return state.kind == "working" and state.limits.calls != 0 and state.limits.bytes != 0


def offers(state: State, name: str) -> bool:
    """Tell whether a tool should be listed in this state: whether some call of it could be admitted."""
    if always_passes(name):
        return True
    if name == "apply_patch" and offers(state, "Write"):
        # A patch also creates files, and on some hosts nothing else does.
        return True
    tool, like = canonical(name), acts_like(name)
    if state.kind != "working":
        return tool in (*READERS, "Bash")
    permissions = permissions_of(state)
    if not admits_calls(state) or permissions.gate(tool)[0] == "deny":
        return False
    if like not in EDITORS:
        return True
    return not permissions.frozen and bool(
        permissions.access(tool, "edit" if like == "Edit" else "write").granted
    )


def allowed_text(state: State) -> list[str]:
    """List what the state grants, as the agent is told it."""
    return permissions_of(state).allowed_text() if state.kind == "working" else list(READERS)


def measuring(state: State, datum: Datum) -> State:
    """Return `state` with the variables that `datum` is measured with, which a policy may have fixed."""
    return state if datum.env is None else state._replace(env=datum.env)


def reaches_servers(state: State) -> bool:
    """Tell whether `state` may allow a tool of a gateway server, which is then started with its variables."""
    return any(rule.tool.lower().startswith("mcp") or "*" in rule.tool for rule in (*state.allow, *state.ask))


def is_hidden(state: State, variable: str) -> bool:
    return permissions_of(state).hides(variable)


def names(rule: Rule, tool: str) -> bool:
    """Tell whether `rule` is about a tool, given by its canonical name."""
    return name_matches(canonical(rule.tool).lower(), tool.lower())


@lru_cache(maxsize=4096)
def path_set(texts: tuple[str, ...], site: Site, wide: bool) -> PathSet:
    return PathSet(texts, site, wide=wide)


@lru_cache(maxsize=4096)
def _permissions(
    allow: tuple[Rule, ...],
    ask: tuple[Rule, ...],
    deny: tuple[Rule, ...],
    hide: tuple[str, ...],
    frozen: str,
    site: Site,
    policy: bool,
) -> Permissions:
    return Permissions(Lines(allow, ask, deny), hide, frozen, site, policy)


@lru_cache(maxsize=4096)
def _line(head: str, scope: str) -> str:
    return rule_text(Rule(head, (scope,)))


def _whole(rules: tuple[Rule, ...]) -> Rule | None:
    return next((rule for rule in rules if not rule.scopes), None)


def _within(
    own: list[tuple[Verdict, Rule]], bounds: list[tuple[Verdict, Rule]]
) -> list[tuple[Verdict, Rule]]:
    """Hold each grant that has no paths of its own to `bounds`, if there are any."""
    held = (each for grant in own for each in ([grant] if grant[1].scopes or not bounds else bounds))
    return list(dict.fromkeys(held))
