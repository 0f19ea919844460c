"""A machine's edges as arrows, for one question: which data it remembers, and what it watches for."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from swc.verify.arrows import Add, Arrow, Either, Forget, Keep, Operation, Operations, assign
from swc.verify.data import Store, Values, Variable, named_in
from swc.verify.machine import Machine
from swc.verify.paths import Hop, shortest_path
from swc.verify.places import Begun, Edge, Item, Mark, Passed, Returned, Scope, Sent
from swc.verify.search import Reached, spread
from swc.verify.sets import EVERYTHING, NOTHING, Set
from swc_runtime.engine.automaton import Datum, Line
from swc_runtime.engine.conditions import holds
from swc_runtime.engine.moves import merged
from swc_runtime.engine.values import Data

NOWHERE = -2
"""The node that faulty moves lead to."""


class Observer:
    """What a question adds to the machine. This one adds nothing."""

    names: frozenset[str] = frozenset()
    """The claims and evidence to remember from one event to the next."""

    def effect(self, mark: Mark) -> Operations:
        return ()


class Model:
    """With `frozen`, every piece of evidence keeps one outcome, any one, for the whole run."""

    def __init__(self, machine: Machine, observer: Observer, *, frozen: bool = False) -> None:
        self.machine, self.values, self.space = machine, machine.values, machine.space
        self.seeds = {machine.start.node: EVERYTHING}
        self._observer = observer
        self._frozen = frozen
        declared = (each for scope in machine.scopes for each in scope.flow.data.items())
        self._names = observer.names | {
            name for name, datum in declared if is_sticky(self.values, name, datum)
        }
        self._remembered: dict[int, list[Variable]] = {}
        self._events: dict[tuple[int, str], list[Operations]] = {}
        self._by_identity: dict[tuple[int, int], list[Operations]] = {}

    @cached_property
    def arrows(self) -> list[Arrow]:
        """List an arrow for each edge, in the same order."""
        self.space.spend(10 * len(self.machine.edges))
        arrows = []
        for index, edge in enumerate(self.machine.edges):
            operations = [*self.lower(edge.items), *self.machine.lifetimes.changes(edge)]
            target = edge.target.node if edge.target else NOWHERE
            arrows.append(Arrow(edge.source.node, target, operations, index, not edge.step))
        return arrows

    @cached_property
    def reached(self) -> Reached:
        return spread(self.space, self.arrows, self.seeds)

    @cached_property
    def live(self) -> list[tuple[Edge, Arrow]]:
        """List the edges that some run takes."""
        pairs = zip(self.machine.edges, self.arrows, strict=True)
        return [(edge, arrow) for edge, arrow in pairs if self.reached.through(arrow)]

    @cached_property
    def passed(self) -> list[Passed]:
        """List the entries to states, and the returns and departures, that some run makes."""
        return [item for edge, _ in self.live for item in edge.items if isinstance(item, Passed)]

    def shortest_run(self, goals: Sequence[Arrow]) -> list[Hop]:
        """Return a shortest path through one of `goals`, which lead to GOAL. Some run must reach one."""
        path = shortest_path(self.space, [*(arrow for _, arrow in self.live), *goals], self.seeds)
        assert path is not None
        return path

    def remembered(self, scope: Scope) -> list[Variable]:
        """List the claims and evidence of `scope` that have a dimension between events."""
        store = scope.store
        if id(store) not in self._remembered:
            own = store is self.machine.root.store
            self._remembered[id(store)] = [
                each
                for each in store.values()
                if (each.datum.kind == "claim" and each.name in self._names)
                or (each.datum.kind == "evidence" and (self._frozen or (own and each.name in self._names)))
            ]
        return self._remembered[id(store)]

    def lower(self, items: Sequence[Item]) -> Operations:
        operations: list[Operation] = []
        for item in items:
            if isinstance(item, Keep):
                if item.points is not EVERYTHING:
                    operations.append(item)
            elif isinstance(item, Forget | Add | Either):
                operations.append(item)
            else:
                operations += self._meaning(item)
                operations += self._observer.effect(item)
        return operations

    def _sending(self, scope: Scope, measured: Iterable[str]) -> Iterator[Operation]:
        """Let the agent send any claims, and the `measured` evidence come out any way."""
        for each in self.remembered(scope):
            anew = Forget(each.dimension.level)
            if each.datum.kind == "evidence":
                if each.name in measured and not self._frozen:
                    yield anew
            elif each.initial or each.datum.can_be_cleared:
                yield anew
            else:
                yield Either(((), (anew, Keep(self.space.between(each.dimension.level, 1, None)))))

    def _meaning(self, mark: Mark) -> Iterable[Operation]:
        if isinstance(mark, Sent):
            return self._event(mark)[mark.choice]
        if isinstance(mark, Begun):
            return self._begun(*mark)
        if isinstance(mark, Returned):
            own = [v for v in self._lasting(mark.callee) if v.datum.kind != "evidence"]
            return [*self._cross(mark.callee, mark.caller), *(Forget(v.dimension.level) for v in own)]
        if mark == "lapsed" and not self._frozen:
            remembered = self.remembered(self.machine.root)
            return [Forget(each.dimension.level) for each in remembered if each.datum.kind == "evidence"]
        return ()

    def _event(self, sent: Sent) -> list[Operations]:
        """Return, for each line of an event, what choosing it does."""
        scope, lines = sent.scope, sent.lines
        identity = (id(scope.store), id(lines) if sent.event is not None else 0)
        if identity not in self._by_identity:
            key = (id(scope.store), repr([line.condition for line in lines]))
            if key not in self._events:
                names = named_in(lines)
                sending = list(self._sending(scope, names))
                named, remembered = [scope.store[name] for name in names], self.remembered(scope)
                chosen = [
                    self.values.lasting(s, named, remembered)
                    for s in choices(self.values, scope.store, lines)
                ]
                self._events[key] = [sending if s is EVERYTHING else [*sending, Keep(s)] for s in chosen]
            self._by_identity[identity] = self._events[key]
        return self._by_identity[identity]

    def _lasting(self, scope: Scope) -> list[Variable]:
        return [each for each in scope.store.values() if each.datum.kind == "var"] + self.remembered(scope)

    def _begun(self, scope: Scope, source: Scope | None, given: Data) -> Iterator[Operation]:
        for each in self._lasting(scope):
            if each.datum.kind != "evidence":
                yield from assign(self.space, each.dimension, each.index(each.initial))
        if source is not None:
            yield from self._cross(source, scope)
        for each in self.remembered(scope):
            if each.name in given:
                yield from assign(self.space, each.dimension, each.index(merged(scope.flow.data, {}, given)))

    def _cross(self, source: Scope, destination: Scope) -> Iterator[Operation]:
        """Copy the claims that both sides of a call declare."""
        for there in self.remembered(destination):
            here = source.store.get(there.name)
            if here is None or not here.datum.kind == there.datum.kind == "claim":
                continue
            options: list[Operations] = []
            for index, cell in enumerate(here.cells):
                arrives = merged(destination.flow.data, {}, cell)
                copied = assign(self.space, there.dimension, there.index(arrives)) if arrives else ()
                options.append([Keep(self.space.equals(here.dimension, index)), *copied])
            if not here.converts_by_cell(there.datum):
                # One cell of the source may hold values of every cell of the other type, or of none.
                options += [(), [Forget(there.dimension.level)]]
            yield Either(tuple(options))


def choices(values: Values, store: Store, lines: Sequence[Line]) -> list[Set]:
    """Return, for each line of an event, the points where it is the first that holds."""
    left, chosen = EVERYTHING, []
    for line in lines:
        holding = values.where(store, line.condition) if left else NOTHING
        chosen.append(values.space.both(left, holding))
        left = values.space.without(left, holding)
    return chosen


def is_sticky(values: Values, name: str, datum: Datum) -> bool:
    """Tell whether a claim must always be remembered: once sent, it can never be as if unset again."""
    tells_null_from_unset = any(holds(each, {name: None}) for each in values.compared[name])
    return datum.type == "any" and datum.starts_unset and tells_null_from_unset
