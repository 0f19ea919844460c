"""Tools as written to rules: sets expanded, and scopes checked."""

from typing import NamedTuple

from swc.diagnostics import Diagnostic, Span
from swc.mistakes import habits
from swc.mistakes.recursive_call import circle
from swc.mistakes.undefined_name import nearest, respelling
from swc.program import Written
from swc.resolve.data import check_command
from swc.resolve.libraries import MAX_NESTING
from swc.resolve.scope import Scope
from swc.syntax import tree
from swc.syntax.pasted import lookalike
from swc_runtime.engine.automaton import Rule
from swc_runtime.engine.patterns import path_problem
from swc_runtime.engine.tools import BUILT_IN, EDITORS, READERS, acts_like, canonical

_PLAINLY_MEANT = 0.85
"""How like a set's name an unknown tool must be, to be taken for a slip and not for the user's own tool."""


class Member(NamedTuple):
    """A rule, the place of its tool, and the place of each scope."""

    rule: Rule
    span: Span
    scope_spans: tuple[Span, ...] = ()

    def written(self) -> list[Written]:
        """Give each scope its own place, unless a `!` pattern ties the list together."""
        if len(self.rule.scopes) <= 1 or any(scope.startswith("!") for scope in self.rule.scopes):
            return [Written(self.rule, self.span)]
        places = zip(self.rule.scopes, self.scope_spans, strict=True)
        return [Written(Rule(self.rule.tool, (scope,)), span) for scope, span in places]


class Tools:
    """`used` gathers the sets that were expanded, and `named` every tool that was."""

    def __init__(self, scope: Scope) -> None:
        self.used: set[str] = set()
        self.named: set[str] = set()
        self._scope = scope
        self._problems = scope.problems
        self._sets: dict[str, list[Member]] = {}
        self._open: list[str] = []
        for name, declared in scope.tool_sets.items():
            if name in BUILT_IN:
                message = f"`{name}` is a built-in tool, so it cannot name a set"
                self._problems.report("duplicate-name", declared.name.span, message, "rename the set")
            self._members(declared, declared.name.span)

    def set_named(self, name: tree.Name) -> tree.ToolSet | None:
        """Return the set that `name` means. The policy sees only its own sets, and so does JSON."""
        declared, scope = self._scope.tool_sets.get(name.text), self._scope
        if declared is None or name.text in BUILT_IN:
            return None
        if name.span.file in scope.policy_files:
            return declared if declared.span.file in scope.policy_files else None
        return None if scope.is_json and name.span.file == scope.file != declared.span.file else declared

    def lacks_use(self, name: tree.Name) -> bool:
        """Tell whether `name`, which is no set here, is one in a library, and report it if so."""
        is_tool = canonical(name.text) in BUILT_IN or name.text.startswith("mcp__") or "*" in name.text
        return not is_tool and self._scope.lacks_use(name, "tools")

    def expand(self, tool: tree.Tool, *, grants: bool = False) -> list[Member]:
        """Where a tool `grants`, a scope that misses its mark leaves nothing open, and is only warned of."""
        scopes = tuple(scope.text for scope in tool.scopes)
        spans = tuple(scope.span for scope in tool.scopes)
        declared = self.set_named(tool.name)
        if declared is None:
            self._check_name(tool.name)
            self.named.add(tool.name.text)
            members = [Member(Rule(tool.name.text), tool.span)]
        else:
            self.used.add(tool.name.text)
            members = self._members(declared, tool.name.span)
        if not scopes:
            return members
        for member in members:
            self._check_scopes(member.rule, tool, grants)
        return [Member(Rule(member.rule.tool, scopes), tool.span, spans) for member in members]

    def check_path(self, pattern: tree.Text, *, grants: bool = False) -> None:
        if pasted := lookalike(pattern.text, is_command=False):
            self._problems.report("syntax", pattern.span, *pasted)
            return
        habit = habits.in_path(pattern, is_harmless=grants and not pattern.text.startswith("!"))
        if problem := path_problem(pattern.text):
            message = f"this pattern would not match as meant: {problem}"
            fixes = habit.fixes if habit else ()
            advice = f"write `{fixes[0].text}`" if fixes else ""
            self._problems.add(Diagnostic("syntax", pattern.span, message, advice, fixes=fixes))
        elif habit:
            self._problems.add(habit)

    def check_restriction(self, member: Member) -> None:
        """Report what would leave a `deny`, an `ask` or a proof with nothing to apply to."""
        if acts_like(member.rule.tool) == "Bash":
            for entry, span in zip(member.rule.scopes, member.scope_spans, strict=True):
                if joined := habits.joined_commands(tree.Text(entry, span), "ignored-restriction"):
                    self._problems.add(joined)

    def _members(self, declared: tree.ToolSet, span: Span) -> list[Member]:
        name = declared.name.text
        if name in self._open:
            advice = "take it out of its own list"
            self._problems.add(circle("tool set", "includes", self._open, name, span, advice))
        elif len(self._open) >= MAX_NESTING:
            self._problems.report("too-large", span, f"tool sets are nested more than {MAX_NESTING} deep")
        elif name not in self._sets:
            self._open.append(name)
            members = {member.rule: member for tool in declared.tools for member in self.expand(tool)}
            self._sets[name] = list(members.values())
            self._open.pop()
        return self._sets.get(name, [])

    def _check_scopes(self, rule: Rule, tool: tree.Tool, grants: bool) -> None:
        like, texts = acts_like(rule.tool), {scope.text for scope in tool.scopes}
        if rule.scopes:
            message = f"`{tool.name.text}` already gives `{rule.tool}` a scope, so it cannot take another"
            self._problems.report("type-mismatch", tool.span, message, "name the tools one by one here")
        elif rule.tool == "*" or like not in (None, "Bash", *READERS, *EDITORS):
            advice = "`Bash` takes commands, and the tools that read or edit take paths; drop the brackets"
            if like == "WebFetch":
                advice = "swc does not tell one address from another; drop the brackets, to mean every fetch"
            self._problems.report("type-mismatch", tool.span, f"`{rule.tool}` takes no scope", advice)
        elif like in (*READERS, *EDITORS) and all(scope.text.startswith("!") for scope in tool.scopes):
            message = "a list of nothing but `!` patterns matches no path"
            advice = 'an exception follows what it is taken from, in the same list: `"**", "!tests/**"`'
            self._problems.report("ignored-restriction", tool.span, message, advice)
        for scope in tool.scopes:
            if not scope.text.strip():
                self._problems.report("type-mismatch", scope.span, "a command or path cannot be empty")
            elif like in (*READERS, *EDITORS):
                self.check_path(scope, grants=grants)
            elif like == "Bash":
                check_command(scope, self._problems)
                # Beside the plain entry, `:*` can only be there for the colon.
                is_meant = scope.text.endswith(":*") and scope.text[:-2] in texts
                if not is_meant and (habit := habits.in_command(scope, is_harmless=grants)):
                    self._problems.add(habit)

    def _check_name(self, name: tree.Name) -> None:
        """A set that is misspelt or not taken in would pass for a tool, and a `deny` of it deny nothing."""
        if canonical(name.text) in BUILT_IN or self.lacks_use(name) or name.text in self.named:
            return
        sets, uses = self._scope.tool_sets, {}
        if name.text[:1].isupper():
            uses = self._scope.on_the_shelf(name, "tools")
        if name.text in sets or not (sets or uses):
            return
        if meant := nearest(name.text, {*sets, *uses} - {*self._open}, _PLAINLY_MEANT):
            self.used.add(meant)
            message = f"no tool or tool set is named `{name.text}`"
            advice = f"did you mean `{meant}`{'' if meant in sets else f', with `{uses[meant]}`'}?"
            fixes = (respelling(name, meant),)
            self._problems.add(Diagnostic("unknown-tool", name.span, message, advice, fixes=fixes))
