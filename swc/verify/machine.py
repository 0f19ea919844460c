"""A workflow as a graph over sets: the engine's moves, for all values at once.

Each state is one node. Nothing is multiplied out: where a call came from, where an interrupt returns to and
where each branch stands are dimensions of the set at a node, so a callee or a handler is walked once, and
a fork costs the sum of its branches.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property

from swc.verify.arrows import Add, Forget, Keep, assign
from swc.verify.calls import firing_edit
from swc.verify.data import Values, named_in
from swc.verify.editing import fork_can_edit
from swc.verify.lifetimes import Lifetimes
from swc.verify.places import (
    LOST,
    WON,
    Begun,
    Edge,
    Fault,
    Fired,
    Item,
    Passed,
    Place,
    Returned,
    Scope,
    Sent,
    Split,
    Strand,
)
from swc.verify.sets import EVERYTHING, Set
from swc_runtime.engine.automaton import Call, Fork, Line, Return, State, Target, Workflow, reachable
from swc_runtime.engine.moves import merged
from swc_runtime.engine.permissions import can_edit
from swc_runtime.engine.values import Data


class Machine:
    """All the places and edges that lines and interrupts lead to, whatever their conditions."""

    def __init__(self, flow: Workflow, values: Values) -> None:
        self.values, self.space = values, values.space
        self.edges: list[Edge] = []
        self.places: list[Place] = []
        self.splits: dict[tuple[Scope, Fork], Split] = {}
        self.root = Scope(self.space, flow, values.store(flow), None)
        self._callees: dict[tuple[int, Strand | None], Scope] = {}
        self._returns: list[tuple[Place, Sent, list[Item]]] = []
        self._waiting: deque[Place] = deque()
        self._nodes = 0
        self.start = Place(self._node(), self.root)
        self._go(self.start, self._begin(self.root, None, {}), self.root, flow.start, None)
        while self._waiting:
            self._expand(self._waiting.pop())
        for place, sent, items in self._returns:
            self._return(place, sent, items)

    @property
    def scopes(self) -> list[Scope]:
        return [self.root, *self._callees.values()]

    @cached_property
    def lifetimes(self) -> Lifetimes:
        return Lifetimes(self.values, self.root.store, self.edges)

    def finished(self, strand: Strand) -> Set:
        return self.space.between(strand.at.level, None, LOST)

    def turn(self, place: Place) -> Set:
        """Return the points where a host, which takes branches one at a time, is working at `place`."""
        strand = place.scope.strand
        if strand is None:
            return EVERYTHING
        strands = strand.split.strands
        return self.space.intersection([place.here, *map(self.finished, strands[: strands.index(strand)])])

    def _node(self) -> int:
        self._nodes += 1
        return self._nodes - 1

    def _place(self, scope: Scope, key: str | bool) -> Place:
        """Return the place of a state by its name, or of a callee's end by whether it succeeded."""
        if key not in scope.places:
            state = scope.flow.states[key] if isinstance(key, str) else None
            if (strand := scope.strand) is None:
                place = Place(self._node(), scope, state)
            else:
                place = Place(strand.split.node if state else strand.split.settling, scope, state)
                place.here = self.space.equals(strand.at, strand.places)
                place.arrival = assign(self.space, strand.at, strand.places)
                strand.places += 1
            scope.places[key] = place
            if state is not None:
                self.places.append(place)
                self._waiting.append(place)
        return scope.places[key]

    def _add(self, source: Place, target: Place, items: Sequence[Item], cause: Sent | Fired | None) -> None:
        items = [Keep(source.here), *items, *target.arrival]
        if target.state is not None and self._lapses(target, target.state):
            items.append("lapsed")
        self.edges.append(Edge(source, target, items, cause, source.state is not None))

    def _fail(self, source: Place, items: Sequence[Item], cause: Sent | Fired | None, fault: Fault) -> None:
        items = [Keep(source.here), *items]
        self.edges.append(Edge(source, None, items, cause, source.state is not None, fault))

    @staticmethod
    def _lapses(place: Place, state: State) -> bool:
        if place.scope.strand is not None:
            return place.scope.strand.split.edits
        return state.kind == "working" and can_edit(state)

    def _expand(self, place: Place) -> None:
        scope, state = place.scope, place.state
        if state is None or state.kind != "working":
            return
        self.space.spend(100)
        for event, index, line in state.lines():
            sent = Sent(scope, state, event, index)
            items: list[Item] = [sent, *self._effects(scope, line)]
            if line.target != state.name:
                items.append(Passed("left", scope, state))
            self._follow(place, sent, items, line.target)
        if scope.flow.interrupts and state.name in scope.ordinary:
            self._interrupt(place, state)

    def _effects(self, scope: Scope, line: Line) -> Iterator[Item]:
        if line.ask is not None:
            yield "approved"
        for name, op, value in line.sets:
            if (variable := scope.store.get(name)) is None:
                continue
            if op == "=":
                yield from assign(self.space, variable.dimension, variable.index({name: value}))
            else:
                yield Add(variable.dimension, int(value) if op == "+=" else -int(value))

    def _follow(self, place: Place, sent: Sent, items: list[Item], target: Target) -> None:
        if isinstance(target, str):
            self._go(place, items, place.scope, target, sent)
        elif isinstance(target, Return):
            self._returns.append((place, sent, items))
        elif isinstance(target, Call):
            self._call(place, sent, items, target)
        elif place.scope.strand is not None:
            self._fail(place, items, sent, "forks-again")
        else:
            split = self._split(place.scope, target, sent)
            for scope, branch in zip(split.scopes, target.branches, strict=True):
                entry, first = self._enter(scope, branch.start)
                items += [*self._calm(scope), *entry, *first.arrival]
            self._add(place, split.joining, items, sent)

    def _go(
        self, source: Place, items: Sequence[Item], scope: Scope, name: str, cause: Sent | Fired | None
    ) -> None:
        entry, target = self._enter(scope, name)
        self._add(source, target, [*items, *entry], cause)

    def _enter(self, scope: Scope, name: str) -> tuple[list[Item], Place]:
        """Return what entering a state does, and where that leaves the worker."""
        state = scope.flow.states[name]
        items: list[Item] = [Passed("entered", scope, state)]
        if state.kind != "working" or (scope.flow.interrupts and name in scope.ordinary):
            items += self._calm(scope)
        if state.kind == "working" or scope is self.root:
            return items, self._place(scope, name)
        if scope.parent is None or scope.strand is None:
            return items, self._place(scope, state.kind == "final")
        end = assign(self.space, scope.strand.at, WON if name == scope.strand.final else LOST)
        return [*items, *end], scope.strand.split.joining

    def _calm(self, scope: Scope) -> Sequence[Item]:
        return assign(self.space, scope.resume, 0) if scope.flow.interrupts else ()

    def _begin(self, scope: Scope, source: Scope | None, given: Data) -> list[Item]:
        claims = {name: datum for name, datum in scope.flow.data.items() if datum.kind == "claim"}
        unset = {name: None for name in given if name in claims and claims[name].can_be_cleared}
        return [Begun(scope, source, unset | merged(claims, {}, given)), *self._calm(scope)]

    def _interrupt(self, place: Place, state: State) -> None:
        scope = place.scope
        for name, _, target in scope.flow.interrupts:
            if (call := firing_edit(state, scope.flow.interrupts, name)) is None:
                continue
            if state.name not in scope.suspended[-1:]:
                scope.suspended.append(state.name)
            fired = Fired(scope, state, name, call)
            items: list[Item] = [fired, *assign(self.space, scope.resume, len(scope.suspended))]
            if scope.parent is not None:
                items.insert(0, Keep(self.space.equals(scope.parent.resume, 0)))
            if target != state.name:
                items.append(Passed("left", scope, state))
            self._go(place, items, scope, target, fired)

    def _return(self, place: Place, sent: Sent, items: list[Item]) -> None:
        scope = place.scope
        calm = self.space.equals(scope.resume, 0) if scope.flow.interrupts else EVERYTHING
        self._fail(place, [Keep(calm), *items], sent, "bad-return")
        for number, name in enumerate(scope.suspended, 1):
            resumed = [Passed("resumed", scope, scope.flow.states[name]), *self._calm(scope)]
            wanted = Keep(self.space.equals(scope.resume, number))
            self._add(place, scope.places[name], [wanted, *items, *resumed], sent)

    def _call(self, place: Place, sent: Sent, items: list[Item], call: Call) -> None:
        scope = place.scope
        flow = scope.flow.callees[call.workflow]
        key = (id(flow), scope.strand)
        if key not in self._callees:
            self._callees[key] = Scope(self.space, flow, self.values.store(flow), scope.strand)
        callee = self._callees[key]
        callee.callers += 1
        items += [*assign(self.space, callee.caller, callee.callers), *self._begin(callee, scope, call.input)]
        self._go(place, items, callee, flow.start, sent)
        mine = Keep(self.space.equals(callee.caller, callee.callers))
        for succeeded in (True, False):
            back: list[Item] = [mine, Forget(callee.caller.level), Returned(callee, scope)]
            self._onward(
                self._place(callee, succeeded), back, sent, call.then if succeeded else call.otherwise
            )

    def _onward(self, source: Place, items: list[Item], sent: Sent, name: str | None) -> None:
        if name is None:
            self._fail(source, items, sent, "no-else")
        else:
            self._go(source, items, sent.scope, name, sent)

    def _split(self, scope: Scope, fork: Fork, sent: Sent) -> Split:
        if (scope, fork) in self.splits:
            return self.splits[scope, fork]
        joining = Place(self._node(), scope)
        split = Split(fork, self._node(), self._node(), joining, fork_can_edit(scope.flow, fork))
        self.splits[scope, fork] = split
        space = self.space
        for branch in fork.branches:
            strand = Strand(branch.name, branch.final, split, space.dimension(0, role="(branch)"))
            split.scopes.append(Scope(space, scope.flow, scope.store, strand, scope))
            # What a branch measures depends on where it stands, so their dimensions must lie together.
            states = (scope.flow.states[name] for name in sorted(reachable(scope.flow, branch.start)))
            for name in named_in(line for state in states for _, _, line in state.lines()):
                scope.store[name].reserve()

        won, lost = ([space.equals(each.at, end) for each in split.strands] for end in (WON, LOST))
        if fork.join == "all":
            succeeded, failed = space.intersection(won), space.union(lost)
        else:
            succeeded, failed = space.union(won), space.intersection(lost)
        lapse: list[Item] = ["lapsed"] * split.edits
        over: list[Item] = [*(Forget(each.at.level) for each in split.strands), *lapse]
        self._onward(joining, [Keep(succeeded), *over], sent, fork.then)
        self._onward(joining, [Keep(space.without(failed, succeeded)), *over], sent, fork.otherwise)
        unfinished = space.without(EVERYTHING, space.either(succeeded, failed))
        self._add(joining, Place(split.node, scope), [Keep(unfinished), *lapse], None)
        return split
