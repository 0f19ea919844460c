"""`test` blocks. A test follows a run into callees, so it may name their states and evidence too."""

from collections.abc import Iterator, Mapping

from swc.mistakes.duplicate_name import duplicate
from swc.mistakes.type_mismatch import wrong_value
from swc.mistakes.unknown_tool import meant_tool
from swc.program import Action, Answer, Attempt, Given, Scenario, Send, with_callees
from swc.resolve.data import KINDS
from swc.resolve.rules import Rules
from swc.resolve.scope import Scope
from swc.syntax import tree
from swc_runtime.engine.automaton import Datum, Rule
from swc_runtime.engine.tools import EDITORS, acts_like


class Scenarios:
    """`given` gathers the evidence that tests set."""

    def __init__(self, scope: Scope, rules: Rules, data: Mapping[str, Datum | None]) -> None:
        self.given: set[str] = set()
        self._scope = scope
        self._tools = rules.tools
        called = [program.workflow for program in with_callees(*rules.callees.values())]
        self._called_states = {name for flow in called for name in flow.states}
        self._data: list[Mapping[str, Datum | None]] = [data, *(flow.data for flow in called)]

    def resolve(self) -> tuple[Scenario, ...]:
        """Return the tests. Built JSON states again those of the policy."""
        found: dict[str, Scenario] = {}
        for title, actions, span in self._scope.scenarios:
            this = Scenario(title.text, span, tuple(step for each in actions for step in self._steps(each)))
            first = found.setdefault(title.text, this)
            same = [each[1:] for each in first.actions] == [each[1:] for each in this.actions]
            if first is not this and not (same and first.span.file in self._scope.policy_files):
                self._scope.problems.add(duplicate(f'the test "{title.text}"', title.span, first.span))
        return tuple(found.values())

    def _steps(self, node: tree.Action) -> Iterator[Action]:
        if isinstance(node, tree.Given):
            self._check_given(node)
            yield Given(node.span, node.name.text, node.value.value)
            return
        to = node.to and (node.to.text if node.to.text in self._called_states else self._scope.state(node.to))
        if isinstance(node, tree.Send):
            data = node.data.value if node.data else {}
            assert isinstance(data, dict)
            yield Send(node.span, node.event.text, data, to, node.refused)
        elif isinstance(node, tree.Answer):
            yield Answer(node.span, node.approved, to)
        else:
            # A test names calls, not patterns, so only a set's own scopes are held to the rules for those.
            calls = [Rule(node.call.name.text, tuple(each.text for each in node.call.scopes))]
            if self._tools.set_named(node.call.name):
                calls = [each.rule for member in self._tools.expand(node.call) for each in member.written()]
            else:
                self._check_tool(node.call.name)
            lines = node.lines and self._size(node.lines, calls)
            yield from (Attempt(node.span, node.accepted, call, to, lines) for call in calls)

    def _check_tool(self, name: tree.Name) -> None:
        """Every state refuses a misspelt tool, so a test of one would always pass."""
        is_known = name.text in self._tools.named or self._tools.lacks_use(name)
        if not is_known and (meant := meant_tool(name.text)):
            self._scope.problems.undefined("tool", name, [meant])

    def _size(self, lines: tree.Value, calls: list[Rule]) -> int:
        if not all(call.scopes and acts_like(call.tool) in EDITORS for call in calls):
            advice = 'name the file, as in `Edit("a.py") with 30 lines`'
            self._scope.problems.report(
                "type-mismatch", lines.span, "only an edit of a file has lines", advice
            )
        assert isinstance(lines.value, int)
        return lines.value

    def _check_given(self, node: tree.Given) -> None:
        name, value, problems = node.name.text, node.value.value, self._scope.problems
        self.given.add(name)
        declared = [data[name] for data in self._data if name in data]
        typed = [datum for datum in declared if datum is not None]
        evidence = [datum for datum in typed if datum.kind == "evidence"]
        if not declared:
            known = [
                key for data in self._data for key, each in data.items() if each and each.kind == "evidence"
            ]
            problems.undefined("evidence", node.name, known, "`given` says how declared `evidence` comes out")
        elif typed and not evidence:
            advice = "`given` is for evidence; send a claim with an event: `send EVENT with {...}`"
            problems.report("type-mismatch", node.name.span, f"`{name}` is {KINDS[typed[0].kind]}", advice)
        elif evidence and not any(d.admits(value) or (value is None and d.can_be_cleared) for d in evidence):
            problems.add(wrong_value(name, evidence[0], node.value))
