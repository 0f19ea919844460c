"""Two workflows side by side on the same events. An arrow leads to GOAL where only the new one goes on."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import product

from swc.verify.arrows import Add, Arrow, Either, Keep, Operation, Operations, assign
from swc.verify.calls import interrupt_pairs, newly_allowed
from swc.verify.data import Variable, named_in
from swc.verify.diff.labels import Edit, Exchange, Extra, Label
from swc.verify.diff.settings import looser_limit, other_environment
from swc.verify.diff.shared import SharedValues, accepts, candidates
from swc.verify.machine import Machine
from swc.verify.model import Model, Observer, choices
from swc.verify.paths import GOAL
from swc.verify.places import Edge, Fired, Passed, Place, Sent, Strand
from swc.verify.replay import unknown_event
from swc.verify.sets import EVERYTHING, Set, Space
from swc.verify.stand_ins import completed
from swc_runtime.engine.automaton import EMPTY, Assignment, Limits, State, Workflow
from swc_runtime.engine.moves import merged
from swc_runtime.engine.values import Data, Json

_ENDED = State("", "final")


class Drift(Exception):
    """Some run sets these twins differently on the two sides."""

    def __init__(self, names: set[str]) -> None:
        self.names = names


class Side:
    """One of the two workflows, with its edges indexed. `twins` gives the old names of its own twins."""

    def __init__(self, flow: Workflow, values: SharedValues, twins: Mapping[str, str]) -> None:
        self._twins = twins
        observer = Observer()
        observer.names = frozenset(values.personal)
        self.machine = Machine(flow, values)
        self.model = Model(self.machine, observer)
        self.places: dict[int, list[Place]] = defaultdict(list)
        self.finishing: dict[int, list[Edge]] = defaultdict(list)
        self.steps: dict[tuple[Place, object], list[Edge]] = defaultdict(list)
        for place in self.machine.places:
            self.places[place.node].append(place)
        for edge in self.machine.edges:
            cause = edge.cause
            if not edge.step or cause is None:
                self.finishing[edge.source.node].append(edge)
            else:
                key = cause.interrupt if isinstance(cause, Fired) else (cause.event, cause.choice)
                self.steps[edge.source, key].append(edge)

    def twins_set(self, sent: Sent | None) -> dict[str, list[Assignment]]:
        store, found = self.machine.root.store, defaultdict(list)
        for each in sent.line.sets if sent is not None and sent.scope.store is store else ():
            if each.name in self._twins and each.name in store:
                found[self._twins[each.name]].append(each._replace(name=""))
        return found

    def operations(self, edge: Edge | None) -> Operations:
        return self.model.lower([item for item in edge.items if not isinstance(item, Sent)]) if edge else ()


class Product(dict[int, list[Arrow]]):
    """The arrows that leave each pair of nodes, made when the pair is first reached.

    It raises `Drift` when a search reaches an event after which the twins may no longer be equal.
    """

    def __init__(self, old: Workflow, new: Workflow, apart: Collection[str]) -> None:
        (old, old_flows), (new, new_flows) = completed(old), completed(new)
        self.data = SharedValues(old_flows, new_flows, (old, new), apart)
        self.space = self.data.space
        self.old = Side(old, self.data, {name: name for name in self.data.twins.values()})
        self.space.begin_twins()
        self.new = Side(new, self.data, self.data.twins)
        self.labels: list[Label] = []
        self._pairs: list[tuple[int, int]] = []
        self._drifts: dict[int, set[str]] = {}
        self._nodes: dict[tuple[int, int], int] = {}
        self.seeds = {self._node(self.old.machine.start.node, self.new.machine.start.node): EVERYTHING}

    def __missing__(self, node: int) -> list[Arrow]:
        if node in self._drifts:
            raise Drift(self._drifts[node])
        self[node] = []
        if node != GOAL:
            for target, operations, label in self._leaving(*self._pairs[node]):
                self.space.spend(30)
                free = label is None or isinstance(label, Extra)
                self[node].append(Arrow(node, target, operations, len(self.labels), free))
                self.labels.append(label)
        return self[node]

    def personal(self, old: Place | None, new: Place) -> list[tuple[Variable | None, Variable | None]]:
        """Pair the claims that each side remembers for itself."""
        olds = (
            {v.name: v for v in self.old.model.remembered(old.scope) if v.datum.kind == "claim"}
            if old
            else {}
        )
        news = {v.name: v for v in self.new.model.remembered(new.scope) if v.datum.kind == "claim"}
        return [(olds.get(name), news.get(name)) for name in olds | news]

    def _node(self, old: int, new: int) -> int:
        if (old, new) not in self._nodes:
            self._nodes[old, new] = len(self._pairs)
            self._pairs.append((old, new))
        return self._nodes[old, new]

    def _leaving(self, old: int, new: int) -> Iterator[tuple[int, Operations, Label]]:
        if old in self.old.finishing:
            for edge in self.old.finishing[old]:
                if edge.target is not None:
                    yield self._node(edge.target.node, new), self.old.operations(edge), None
        elif new in self.new.finishing:
            for edge in self.new.finishing[new]:
                if edge.target is not None:
                    yield self._node(old, edge.target.node), self.new.operations(edge), None
        else:
            for place in self.new.places[new]:
                for other, there in self._counterparts(old, place):
                    here = Keep(self.space.both(place.here, there))
                    for target, operations, label in self._compare(old, other, place):
                        yield target, [here, *operations], label

    def _counterparts(self, old: int, place: Place) -> Iterator[tuple[Place | None, Set]]:
        """Yield each place where the old worker that answers for `place` may be, or None if it has ended."""
        machine, places, strand = self.old.machine, self.old.places[old], place.scope.strand
        forked = places[0].scope.strand if places else None
        if forked is None:
            yield (places[0] if places else None), EVERYTHING
        elif strand is None:
            yield from ((each, machine.turn(each)) for each in places)
        else:
            match = _matching(strand, forked.split.strands)
            yield from ((each, each.here) for each in places if each.scope.strand is match)
            yield None, EVERYTHING if match is None else machine.finished(match)

    def _compare(
        self, node: int, other: Place | None, place: Place
    ) -> Iterator[tuple[int, Operations, Label]]:
        assert place.state is not None
        state, before = place.state, other.state if other and other.state else _ENDED
        if state.kind != "working":
            if state.kind == "final" and (other is None or before.kind != "final"):
                instead = "goes on" if before.kind == "working" or other is None else "fails"
                yield GOAL, (), Extra(place, f"the run has succeeded, where the other {instead}")
            return
        if before.kind != "working":
            other = None
        if call := newly_allowed(before, state):
            yield GOAL, (), Extra(place, "the other refuses this call, or asks first", call)
        elif other is not None and (
            note := looser_limit(before.limits, state) or other_environment(other, place)
        ):
            yield GOAL, (), Extra(place, note)
        events = [
            *state.events,
            *(e for e in before.events if e not in state.events),
            unknown_event(state, before),
        ]
        for event in events:
            yield from self._exchanges(other, place, event)
        if other is not None:
            yield from self._edits(node, other, place)

    def _exchanges(
        self, other: Place | None, place: Place, event: str
    ) -> Iterator[tuple[int, Operations, Label]]:
        space, pairs = self.space, self.personal(other, place)
        news, olds = self._chosen(place, event), self._chosen(other, event)
        if not news:
            return
        named = [*_named(news), *_named(olds)]
        remembered = [each for pair in pairs for each in pair if each is not None]
        sending = [self._sending(*pair) for pair in pairs]
        refused = space.without(EVERYTHING, space.union(region for _, region in olds))
        cases: list[tuple[Sent | None, Set, Data, Operations]] = [(s, r, EMPTY, sending) for s, r in olds]
        cases.append((None, refused, EMPTY, sending))
        cases[:0] = self._refused_data(other, place, pairs)
        for ours, theirs in _overlaps(space, [region for _, region in news], [case[1] for case in cases]):
            (sent, region), (answer, old_region, forced, given) = news[ours], cases[theirs]
            joint = space.both(region, old_region)
            if not (lasting := self.data.lasting(joint, named, remembered)):
                continue
            label = Exchange(event, sent, answer, other, joint, 1 + len(given), forced)
            head = [*given, Keep(lasting)]
            old_edges = self.old.steps[other, (answer.event, answer.choice)] if other and answer else [None]
            for edge, old_edge in product(self.new.steps[place, (sent.event, sent.choice)], old_edges):
                if edge.target is not None:
                    yield self._outcome(edge, old_edge, head, label)

    def _outcome(
        self, edge: Edge, old_edge: Edge | None, head: Operations, label: Exchange
    ) -> tuple[int, Operations, Label]:
        assert edge.target is not None
        # What both sides add to a twin is added once.
        before, after = self.old.twins_set(label.old), self.new.twins_set(label.new)
        twins = [self.old.machine.root.store[name].dimension for name in before]
        olds = (
            op for op in self.old.operations(old_edge) if not (isinstance(op, Add) and op.dimension in twins)
        )
        operations = [*head, *olds, *self.new.operations(edge)]
        if old_edge is None or old_edge.target is None:
            return GOAL, operations, label._replace(old=None)
        if "approved" in old_edge.items and "approved" not in edge.items:
            return GOAL, operations, label._replace(old=None)
        if _keeps_limits(old_edge) and not _resumes(edge) and _has_tools(edge.target):
            return GOAL, operations, label
        if before != after:
            node = GOAL - 1 - len(self._drifts)
            self._drifts[node] = {name for name in before | after if before.get(name) != after.get(name)}
            return node, operations, label
        return self._node(old_edge.target.node, edge.target.node), operations, label

    def _chosen(self, place: Place | None, event: str) -> list[tuple[Sent, Set]]:
        """List the lines that `event` can take at `place`, each with the data for which it does."""
        if place is None or place.state is None:
            return []
        if event not in place.state.events and place.state.otherwise is None:
            return []
        sent = Sent(place.scope, place.state, event if event in place.state.events else None, 0)
        regions = choices(self.data, place.scope.store, sent.lines)
        return [(sent._replace(choice=index), region) for index, region in enumerate(regions)]

    def _sending(self, *variables: Variable | None) -> Operation:
        """Leave a claim as each side has it, or send both a value that they accept."""
        present = [each for each in variables if each is not None]
        values = (v for v in candidates(*variables) if all(accepts(each.datum, v) for each in present))
        options = (tuple(op for each in present for op in self.receiving(each, value)) for value in values)
        return Either(((), *dict.fromkeys(options)))

    def receiving(self, variable: Variable, value: Json) -> Operations:
        data = merged({variable.name: variable.datum}, {}, {variable.name: value})
        return assign(self.space, variable.dimension, variable.index(data))

    def _refused_data(
        self, other: Place | None, place: Place, pairs: Sequence[tuple[Variable | None, Variable | None]]
    ) -> Iterator[tuple[None, Set, Data, Operations]]:
        """Yield a case for each value that the new side takes as a claim, and the old side refuses."""
        declared = other.scope.flow.data if other else {}
        for name, variable in place.scope.store.items():
            old = declared.get(name)
            if variable.datum.kind != "claim" or old is None or repr(old) == repr(variable.datum):
                continue
            rest = [self._sending(*pair) for pair in pairs if pair[1] is not variable]
            for value in candidates(variable):
                if accepts(variable.datum, value) and not accepts(old, value):
                    like = self.data.like(variable, merged(place.scope.flow.data, {}, {name: value}))
                    remembered = any(each is variable for _, each in pairs)
                    yield (
                        None,
                        like,
                        {name: value},
                        [*rest, *(self.receiving(variable, value) if remembered else ())],
                    )

    def _edits(self, node: int, other: Place, place: Place) -> Iterator[tuple[int, Operations, Label]]:
        assert other.state is not None and place.state is not None
        olds, news = (
            p.scope.flow.interrupts if p.state and p.state.name in p.scope.ordinary else ()
            for p in (other, place)
        )
        if not olds and not news:
            return
        for (old_name, new_name), call in interrupt_pairs(other.state, olds, place.state, news).items():
            old_edge = next(iter(self.old.steps[other, old_name]), None)
            edge = next(iter(self.new.steps[place, new_name]), None)
            ends = (e.target.node if e and e.target else n for e, n in ((old_edge, node), (edge, place.node)))
            label = Edit(call, place, _fired(edge, call), _fired(old_edge, call))
            yield self._node(*ends), [*self.old.operations(old_edge), *self.new.operations(edge)], label


def _overlaps(space: Space, ours: list[Set], theirs: list[Set]) -> Iterator[tuple[int, int]]:
    """Yield the indexes of the sets that meet, found by halving: an event may have hundreds of lines."""

    @cache
    def joined(start: int, end: int) -> Set:
        middle = (start + end) // 2
        return theirs[start] if middle == start else space.either(joined(start, middle), joined(middle, end))

    for index, region in enumerate(ours):
        waiting = [(0, len(theirs))]
        while waiting:
            start, end = waiting.pop()
            if not space.both(region, joined(start, end)):
                continue
            if (middle := (start + end) // 2) == start:
                yield index, start
            else:
                waiting += [(middle, end), (start, middle)]


def _matching(strand: Strand, olds: list[Strand]) -> Strand | None:
    """Branches answer to each other by name, and those that were renamed, in order."""
    by_name, news = {each.name: each for each in olds}, strand.split.strands
    renamed = [each for each in olds if all(each.name != new.name for new in news)]
    by_order = dict(zip((each for each in news if each.name not in by_name), renamed, strict=False))
    return by_name.get(strand.name) or by_order.get(strand)


def _named(chosen: Sequence[tuple[Sent, Set]]) -> list[Variable]:
    return [sent.scope.store[name] for sent, _ in chosen[:1] for name in named_in(sent.lines)]


def _fired(edge: Edge | None, call: str) -> Fired | None:
    return edge.cause._replace(call=call) if edge and isinstance(edge.cause, Fired) else None


def _resumes(edge: Edge) -> bool:
    return any(isinstance(item, Passed) and item.how == "resumed" for item in edge.items)


def _keeps_limits(edge: Edge) -> bool:
    """Tell whether `edge` resumes a state whose limits count over a visit."""
    state = edge.target.state if edge.target else None
    return _resumes(edge) and state is not None and state.limits._replace(lines=None) != Limits()


def _has_tools(place: Place) -> bool:
    return place.state is not None and place.state.has_tools
