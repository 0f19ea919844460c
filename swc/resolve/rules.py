"""Rules as written to a `Block`, with each line's names looked up."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from swc.diagnostics import Span
from swc.mistakes.duplicate_name import duplicate
from swc.mistakes.type_mismatch import wrong_value
from swc.program import LineSpans, Program, Written
from swc.resolve.blocks import Block, Setting
from swc.resolve.conditions import Conditions
from swc.resolve.data import KINDS, assignment_of
from swc.resolve.scope import Scope
from swc.resolve.tools import Tools
from swc.syntax import tree
from swc_runtime.engine.automaton import Assignment, Branch, Call, Datum, Fork, Line, Return, Target

FindCallee: TypeAlias = Callable[[tree.Name], Program | None]
"""Compiles the workflow that a `call` names, and reports why when it gives None."""


class Rules:
    """`assigned` gathers the vars that lines set, and `callees` the workflows that they call."""

    def __init__(self, scope: Scope, data: Mapping[str, Datum | None], find_callee: FindCallee) -> None:
        self.conditions = Conditions(scope, data)
        self.tools = Tools(scope)
        self.assigned: set[str] = set()
        self.callees: dict[str, Program] = {}
        self._scope = scope
        self._problems = scope.problems
        self._data = data
        self._find_callee = find_callee

    def block(self, statements: Iterable[tree.Statement], state: str | None = None) -> Block:
        """Resolve the rules of `state`, or those at the top level of one file."""
        block = Block()
        for rule in statements:
            match rule:
                case tree.On():
                    spans = LineSpans(rule.span, rule.target.span, rule.condition and rule.condition.span)
                    block.events.setdefault(rule.event.text, []).append((self._line(rule, state), spans))
                case tree.Permission():
                    self._permit(block, rule)
                case tree.Instructions():
                    block.instructions.append((rule.text, rule.span))
                case tree.Hide():
                    block.hide += [name.text for name in rule.names]
                case _:
                    for key, setting in self._settings(rule, state):
                        self._set(block, key, setting, state)
        return block

    def _settings(self, rule: tree.Statement, state: str | None) -> list[tuple[tuple[str, str], Setting]]:
        match rule:
            case tree.Limit():
                return [(("limit", each.unit), Setting(each.number, each.span)) for each in rule.amounts]
            case tree.Routing():
                key = ("meta", "default_model") if (rule.kind, state) == ("model", None) else (rule.kind, "")
                return [(key, Setting(rule.value.text, rule.span))]
            case tree.Env():
                return [(("env", rule.name.text), Setting(rule.value.text, rule.span))]
            case tree.Extra() | tree.Meta():
                keyword = "extra" if isinstance(rule, tree.Extra) else "meta"
                return [((keyword, rule.key.text), Setting(rule.value.value, rule.span))]
            case tree.Otherwise():
                self._scope.state(rule.target, state)
                return [(("otherwise", ""), Setting(rule.target, rule.span))]
        return []

    def _set(self, block: Block, key: tuple[str, str], setting: Setting, state: str | None) -> None:
        if (first := block.settings.setdefault(key, setting)) is not setting:
            what = f"the limit on {key[1]}" if key[0] == "limit" else f"`{' '.join(key).strip()}`"
            self._problems.add(
                duplicate(what, setting.span, first.span, "keep one of them")._replace(subject=state)
            )

    def _permit(self, block: Block, permission: tree.Permission) -> None:
        rules = block.rules.setdefault(permission.kind, [])
        written = block.written.setdefault(permission.kind, [])
        for tool in permission.tools:
            # An unmet need is the fault of the line that has it, not of the set that it names.
            at_use = permission.kind == "needs" and self.tools.set_named(tool.name) is not None
            for member in self.tools.expand(tool, grants=permission.kind == "allow"):
                if permission.kind in ("ask", "deny"):
                    self.tools.check_restriction(member)
                rules.append(member.rule)
                written += [Written(each.rule, tool.span) if at_use else each for each in member.written()]

    def _line(self, on: tree.On, state: str | None) -> Line:
        target = self._target(on.target, state)
        condition = None if on.condition is None else self.conditions.for_line(on.condition)
        ask = None if on.ask is None else "" if on.ask.question is None else on.ask.question.text
        return Line(target, condition, ask, tuple(filter(None, map(self._assignment, on.sets))))

    def _assignment(self, node: tree.Assignment) -> Assignment | None:
        name = node.name.text
        if name not in self._data:
            known = [each for each, datum in self._data.items() if datum and datum.kind == "var"]
            self._problems.undefined("var", node.name, known, f"declare it, such as `var {name}: int = 0`")
        self.assigned.add(name)
        datum = self._data.get(name)
        return datum and assignment_of(node, datum, self._problems)

    def _target(self, node: tree.Target, state: str | None) -> Target:
        scope = self._scope
        if isinstance(node, tree.Name):
            return scope.state(node, state)
        if isinstance(node, tree.Return):
            return Return()
        then = scope.state(node.then, state)
        usual = "failed" if "failed" in scope.states else None
        otherwise = usual if node.otherwise is None else scope.state(node.otherwise, state)
        if isinstance(node, tree.Call):
            return self._call(node, then, otherwise)
        if not node.branches:
            advice = "write each as `NAME: FIRST_STATE -> FINAL`"
            self._problems.report("syntax", node.span, "this fork has no branches", advice)
        names: dict[str, Span] = {}
        for name in (branch.name for branch in node.branches):
            if name.text in names:
                self._problems.add(duplicate(f"the branch `{name.text}`", name.span, names[name.text]))
            names[name.text] = name.span
        branches = tuple(
            Branch(each.name.text, scope.state(each.start, state), scope.state(each.final, state))
            for each in node.branches
        )
        return Fork(node.join, branches, then, otherwise)

    def _call(self, node: tree.Call, then: str, otherwise: str | None) -> Call:
        given = node.input or tree.Value({})
        assert isinstance(given.value, dict)
        if (callee := self._find_callee(node.workflow)) is not None:
            self.callees[node.workflow.text] = callee
            for name, value in given.value.items():
                self._check_input(
                    name, tree.Value(value, given.span), node.workflow.text, callee.workflow.data
                )
        return Call(node.workflow.text, given.value, then, otherwise)

    def _check_input(self, name: str, given: tree.Value, callee: str, data: Mapping[str, Datum]) -> None:
        datum = data.get(name)
        if datum is None:
            claims = [each for each in data if data[each].kind == "claim"]
            advice = f"`with` sets only what `{callee}` declares as a `claim`"
            self._problems.undefined(f"claim of `{callee}`", tree.Name(name, given.span), claims, advice)
        elif datum.kind != "claim":
            message = f"in `{callee}`, `{name}` is {KINDS[datum.kind]}"
            self._problems.report("type-mismatch", given.span, message, "only claims cross a call")
        elif not datum.admits(given.value) and not (given.value is None and datum.can_be_cleared):
            self._problems.add(wrong_value(name, datum, given)._replace(fixes=()))
