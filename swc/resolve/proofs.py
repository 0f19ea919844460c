"""`prove` lines: what each subject is, so that a typo proves nothing."""

from collections.abc import Iterable

from swc.diagnostics import Diagnostic, Label
from swc.program import Proof, Subject, with_callees
from swc.resolve.conditions import written_out
from swc.resolve.rules import Rules
from swc.resolve.scope import Scope
from swc.syntax import tree
from swc.syntax.printer import proof_text
from swc_runtime.engine.automaton import Rule
from swc_runtime.engine.tools import BUILT_IN, KNOWN_NAMES
from swc_runtime.engine.wording import rule_text


class Proofs:
    """Made once every rule is resolved, because a subject may be any tool that a rule names."""

    def __init__(self, scope: Scope, rules: Rules) -> None:
        self._scope = scope
        self._rules = rules
        self._tools = {*KNOWN_NAMES, *rules.tools.named, *_tools_of_callees(rules)}

    def resolve(self) -> tuple[Proof, ...]:
        """Return the proofs, each once: built JSON states again those of the policy."""
        first: dict[str, Proof] = {}
        for proof in map(self._proof, self._scope.proofs):
            subjects = [
                each and (each.kind, each.rules or each.text) for each in (proof.subject, proof.other)
            ]
            first.setdefault(
                repr((proof.form, subjects, proof.condition and written_out(proof.condition))), proof
            )
        return tuple(first.values())

    def _proof(self, node: tree.Prove) -> Proof:
        subject = node.subject and self._subject(node.subject)
        other = node.other and (self._earlier if node.form == "only-after" else self._subject)(node.other)
        condition = node.condition and self._rules.conditions.for_proof(node.condition)
        return Proof(node.form, proof_text(node), node.span, subject, other, condition)

    def _subject(self, node: tree.Subject) -> Subject | None:
        if isinstance(node, tree.Builtin):
            return Subject(node.kind, node.kind)
        name, scope = node.name.text, self._scope
        is_set = self._rules.tools.set_named(node.name) is not None
        if name in scope.states and not node.scopes:
            if is_set or name in BUILT_IN:
                message = f"`{name}` is both a state and {'a tool set' if is_set else 'a tool'}"
                labels = (Label(scope.states[name].name.span, "the state"),)
                advice = "a proof must say which it means; rename one of them"
                scope.problems.add(
                    Diagnostic("duplicate-name", node.span, message, advice, name, labels=labels)
                )
            return Subject("state", name)
        if is_set or name in self._tools or name.startswith("mcp__"):
            text = rule_text(Rule(name, tuple(each.text for each in node.scopes)))
            members = self._rules.tools.expand(node)
            for member in members:
                self._rules.tools.check_restriction(member)
            return Subject("tool", text, tuple(member.rule for member in members))
        if not self._rules.tools.lacks_use(node.name) and scope.header is not None:
            states = () if node.scopes else (*scope.states, "success", "approval")
            known = [*states, *scope.tool_sets, *BUILT_IN, *sorted(self._tools - set(KNOWN_NAMES))]
            advice = (
                "a subject is a state, `success`, `approval`, a built-in tool or a tool that a rule names"
            )
            scope.problems.undefined("tool" if node.scopes else "state or tool", node.name, known, advice)
        return None

    def _earlier(self, node: tree.Subject) -> Subject | None:
        """Resolve what follows `only after`, which must be sure to have happened."""
        if isinstance(node, tree.Tool) and node.name.text in self._scope.states and not node.scopes:
            return Subject("state", node.name.text)
        subject = self._subject(node)
        if subject is not None and subject.kind != "approval":
            advice = "nothing happens after an end"
            if subject.kind == "tool":
                advice = "an agent need not use a tool that it may; name a state, or require evidence"
            message = f"`only after` takes a state or `approval`, not `{subject.text}`"
            self._scope.problems.report("type-mismatch", node.span, message, advice)
        return subject


def _tools_of_callees(rules: Rules) -> Iterable[str]:
    for program in with_callees(*rules.callees.values()):
        for spans in program.spans.states.values():
            yield from (each.rule.tool for written in spans.rules.values() for each in written)
