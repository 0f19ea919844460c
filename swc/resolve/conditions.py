"""Conditions: each name looked up, each comparison typed, and each guard put in its place."""

from collections.abc import Mapping
from typing import NamedTuple

from swc.diagnostics import Span
from swc.mistakes.duplicate_name import duplicate
from swc.mistakes.recursive_call import circle
from swc.mistakes.type_mismatch import comparison_problem, not_a_condition
from swc.mistakes.undefined_name import means_a_yes, nearest
from swc.program import APPROVED
from swc.resolve.scope import Scope
from swc.syntax import tree
from swc.syntax.limits import MAX_COMPARISONS
from swc_runtime.engine.automaton import Datum
from swc_runtime.engine.conditions import Compare, Condition, Junction, Named, Not
from swc_runtime.engine.wording import name_text

MAX_HEIGHT = 150
"""The most levels in one condition, with each guard written out."""

_APPROVAL = Datum("evidence", "bool")
_DEFINE_GUARD = 'define it under "guards"'
_A_YES = f"a line that ends with `ask` waits for a person's yes, which a proof calls `{APPROVED}`"


class Resolved(NamedTuple):
    """A condition with the `data` and `guards` that it names, directly or not, and its extent."""

    condition: Condition
    data: frozenset[str]
    guards: frozenset[str] = frozenset()
    size: int = 1
    height: int = 1


class Conditions:
    """A condition with a mistake resolves to None, and so, quietly, does every one that uses it.

    `read` and `used` gather the data and guards that lines and proofs name.
    """

    def __init__(self, scope: Scope, data: Mapping[str, Datum | None]) -> None:
        self.read: set[str] = set()
        self.used: set[str] = set()
        self._scope = scope
        self._problems = scope.problems
        self._data = data
        self._guards: dict[str, Resolved | None] = {}
        self._open: list[str] = []
        self._overflowed = False
        self._in_proof = False

    def for_line(self, node: tree.Condition) -> Condition | None:
        found = self._use(node)
        if found is not None and self.needs_approval(found):
            advice = (
                f"`{APPROVED}` is built in only for `prove`; to wait for a person, end the line with `ask`"
            )
            advice = _DEFINE_GUARD if self._scope.is_json else advice
            self._problems.report("undefined-name", node.span, f"`{APPROVED}` is not declared", advice)
        return found and found.condition

    def for_proof(self, node: tree.Condition) -> Condition | None:
        self._in_proof = True
        found = self._use(node)
        self._in_proof = False
        if found is None:
            return None
        for named, declared in ((found.data, self._scope.data), (found.guards, self._scope.guards)):
            if APPROVED in named and APPROVED in declared:
                clash = duplicate(f"`{APPROVED}`", node.span, declared[APPROVED].name.span)
                message = f"in a proof `{APPROVED}` means a person's yes, but this workflow declares its own"
                self._problems.add(clash._replace(message=message, help="give the declared one another name"))
                break
        return found.condition

    def needs_approval(self, found: Resolved) -> bool:
        """Tell whether this names the built-in `approved`, which only a proof can."""
        return APPROVED in found.data and APPROVED not in self._data

    def guard(self, name: str, depth: int = 0) -> Resolved | None:
        """Resolve the condition of the guard `name`."""
        if name not in self._guards:
            self._open.append(name)
            self._guards[name] = self.resolve(self._scope.guards[name].condition, depth)
            self._open.pop()
        return self._guards[name]

    def resolve(self, node: tree.Condition, depth: int = 0) -> Resolved | None:
        found = None if depth > MAX_HEIGHT else self._node(node, depth + 1)
        if depth > MAX_HEIGHT or (found is not None and found.height > MAX_HEIGHT):
            self._too_large(node.span, f"is nested more than {MAX_HEIGHT} deep")
        elif found is not None and found.size > MAX_COMPARISONS:
            self._too_large(node.span, f"has more than {MAX_COMPARISONS:,} comparisons")
        else:
            return found
        return None

    def _use(self, node: tree.Condition) -> Resolved | None:
        found = self.resolve(node)
        if found is not None:
            self.read |= found.data
            self.used |= found.guards
        return found

    def _node(self, node: tree.Condition, depth: int) -> Resolved | None:
        if isinstance(node, tree.Name):
            return self._named(node, depth) if self._scope.means_guard(node) else self._boolean(node)
        if isinstance(node, tree.Compare):
            return self._comparison(node)
        if isinstance(node, tree.Not):
            inner = self.resolve(node.inner, depth)
            return inner and inner._replace(condition=Not(inner.condition), height=inner.height + 1)
        parts = [found for part in node.parts if (found := self.resolve(part, depth))]
        if len(parts) < len(node.parts):
            return None
        return Resolved(
            Junction(node.op, tuple(part.condition for part in parts)),
            frozenset[str]().union(*(part.data for part in parts)),
            frozenset[str]().union(*(part.guards for part in parts)),
            sum(part.size for part in parts),
            max((part.height for part in parts), default=0) + 1,
        )

    def _named(self, name: tree.Name, depth: int) -> Resolved | None:
        if name.text in self._open:
            advice = "a guard is a name for a condition, so it cannot be part of its own"
            self._problems.add(circle("guard", "uses", self._open, name.text, name.span, advice))
            return None
        inner = self.guard(name.text, depth)
        if inner is None:
            return None
        # The automaton cannot hold a guard that only proofs can evaluate, so such a guard leaves no name.
        condition = inner.condition if self.needs_approval(inner) else Named(name.text, inner.condition)
        return Resolved(condition, inner.data, inner.guards | {name.text}, inner.size, inner.height + 1)

    def _boolean(self, name: tree.Name) -> Resolved | None:
        datum = self._datum(name, or_guard=True)
        if datum is None:
            return None
        if datum.type not in ("bool", "any"):
            self._problems.add(not_a_condition(name, datum))
            return None
        return Resolved(Compare(name.text, "==", True), frozenset({name.text}))

    def _comparison(self, node: tree.Compare) -> Resolved | None:
        name = node.name.text
        if name in self._scope.guards and name not in self._data:
            message = f"`{name}` is a guard, which has no value to compare"
            self._problems.report("type-mismatch", node.span, message, f"write `{name}` or `not {name}`")
            return None
        datum = self._datum(node.name, or_guard=False)
        if datum is None:
            return None
        if problem := comparison_problem(node, datum):
            self._problems.add(problem)
            return None
        return Resolved(Compare(name, node.op, node.value and node.value.value), frozenset({name}))

    def _datum(self, name: tree.Name, or_guard: bool) -> Datum | None:
        if name.text in self._data:
            return self._data[name.text]
        if name.text == APPROVED:
            return _APPROVAL
        # A library may state a property of data that each of its users declares.
        users_declare = self._in_proof and self._scope.header is None
        if not users_declare and not self._scope.lacks_use(name, "evidence", "claim", "var", "guard"):
            kind = "guard, claim, var or evidence" if or_guard else "claim, var or evidence"
            known = [*self._data, *(self._scope.guards if or_guard else ())]
            advice = "declare it as `evidence` if a command measures it, or as a `claim` if the agent says it"
            if self._scope.is_json and name.span.file == self._scope.file:
                kind, advice = "guard", _DEFINE_GUARD
            elif means_a_yes(name.text, known):
                # Advice to declare it would put the agent's word in the place of a person's.
                known = [APPROVED] if self._in_proof and nearest(name.text, [APPROVED]) else []
                advice = _A_YES
            elif self._in_proof and name.text in self._scope.states:
                known, advice = [], f"that is a state; write `only after {name_text(name.text)}`"
            self._problems.undefined(kind, name, known, advice)
        return None

    def _too_large(self, span: Span, fault: str) -> None:
        if not self._overflowed:
            self._problems.report("too-large", span, f"with its guards written out, this condition {fault}")
        self._overflowed = True


def written_out(condition: Condition) -> Condition:
    """Put each guard's condition in place of its name."""
    if isinstance(condition, Compare):
        return condition
    if isinstance(condition, Junction):
        return Junction(condition.op, tuple(map(written_out, condition.parts)))
    inner = written_out(condition.inner)
    return inner if isinstance(condition, Named) else Not(inner)
