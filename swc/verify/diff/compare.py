"""The verdict of `swc diff`, with a run for each difference, replayed on both workflows."""

from typing import Literal, NamedTuple

from swc.diagnostics import Step
from swc.verify.arrows import apply
from swc.verify.calls import shared_patience
from swc.verify.data import named_in
from swc.verify.diff.labels import Edit, Exchange, Extra
from swc.verify.diff.product import Drift, Product
from swc.verify.diff.shared import accepts, candidates
from swc.verify.paths import GOAL, Hop, midway, shortest_path
from swc.verify.places import Place
from swc.verify.replay import UNCONFIRMED, Replay, example_keeping, fixed_vars
from swc.verify.report import Undecided
from swc.verify.search import Reached, spread
from swc.verify.sets import EVERYTHING, Point, below
from swc_runtime.engine import step as engine
from swc_runtime.engine.automaton import Workflow
from swc_runtime.engine.situation import Worker
from swc_runtime.engine.values import Data, Json

_MOST_DRIFTS = 3


class Difference(NamedTuple):
    """A shortest run that only the new workflow permits, and one that only the old one does."""

    newly_allowed: tuple[Step, ...] | None
    newly_refused: tuple[Step, ...] | None

    @property
    def verdict(self) -> Literal["equivalent", "tighter", "looser", "incomparable"]:
        if self.newly_allowed is None:
            return "equivalent" if self.newly_refused is None else "tighter"
        return "looser" if self.newly_refused is None else "incomparable"


@shared_patience()
def compare(old: Workflow, new: Workflow) -> Difference:
    """Compare over runs of any length. Raises `Undecided` where that cannot be settled."""
    return Difference(_only_in(new, old), _only_in(old, new))


def _only_in(new: Workflow, old: Workflow) -> tuple[Step, ...] | None:
    pair, reached = _explored(old, new)
    if GOAL not in reached.at:
        return None
    arrows = [arrow for leaving in pair.values() for arrow in leaving if reached.through(arrow)]
    path = shortest_path(pair.space, arrows, pair.seeds)
    assert path is not None
    run = _Run(pair)
    for hop in path:
        run.take(hop)
    return tuple(run.trace)


def _explored(old: Workflow, new: Workflow) -> tuple[Product, Reached]:
    """Search the product, anew whenever twins turn out to drift. Where many do, none are tried any more."""
    apart: set[str] = set()
    spent = 0
    for _ in range(_MOST_DRIFTS + 1):
        pair = Product(old, new, apart)
        pair.space.spend(spent)
        try:
            return pair, spread(pair.space, pair, pair.seeds)
        except Drift as drift:
            apart |= drift.names
            spent = pair.space.work
    pair = Product(old, new, old.data.keys())
    return pair, spread(pair.space, pair, pair.seeds)


class _Run:
    """The same events and edits, given to the engine of each side."""

    def __init__(self, pair: Product) -> None:
        self._pair = pair
        self._old, self._new = Replay(pair.old.model), Replay(pair.new.model)
        self._known: dict[int, tuple[engine.Event, engine.Event]] = {}
        self.trace: list[Step] = []

    def take(self, hop: Hop) -> None:
        label = self._pair.labels[hop.arrow.edge]
        if isinstance(label, Extra):
            step = self._new.step_at(_at(self._new, label.place))
            self.trace.append(step._replace(call=label.call, note=label.note))
        elif isinstance(label, Edit):
            step = self._new.step_at(_at(self._new, label.place))._replace(call=label.call)
            if label.old is not None:
                self._old.fire(label.old)
            if label.new is not None:
                self._new.fire(label.new)
            self.trace.append(self._new.trace[-1] if label.new else step)
        elif label is not None:
            self._exchange(hop, label)

    def _exchange(self, hop: Hop, label: Exchange) -> None:
        if id(hop) not in self._known or not self._new.send(label.new, self._known[id(hop)][0]):
            self._known[id(hop)] = self._events(hop, label)
            if not self._new.send(label.new, self._known[id(hop)][0]):
                raise Undecided(UNCONFIRMED)
        step, event = self._new.trace[-1], self._known[id(hop)][1]
        if label.old is None:
            step = step._replace(note=self._refusal(label, event))
        elif not self._old.send(label.old, event):
            raise Undecided(UNCONFIRMED)
        elif hop.arrow.target == GOAL:
            step = step._replace(note="limits start afresh, where the other resumes them as they were")
        self.trace.append(step)

    def _refusal(self, label: Exchange, event: engine.Event) -> str:
        if label.old_place is None:
            return "the other has nobody at work here"
        answer = engine.send(self._pair.old.machine.root.flow, self._old.situation, event)
        if isinstance(answer, engine.NeedsApproval):
            return "the other asks a person first"
        if not isinstance(answer, engine.Refused):
            raise Undecided(UNCONFIRMED)
        return f"the other refuses: {answer.reason.rstrip('.')}"

    def _events(self, hop: Hop, label: Exchange) -> tuple[engine.Event, engine.Event]:
        """Work out the event for the new side, and the same one in the old side's names."""
        pair, values, sent = self._pair, self._pair.data, label.new
        worker = self._new.worker(sent.scope, sent.state)
        place = next(p for p in sent.scope.places.values() if p.state is sent.state)
        sides = [(place, worker)]
        if label.old_place is not None:
            sides.append((label.old_place, _at(self._old, label.old_place)))
        point = midway(pair.space, hop, label.sending)
        personal = pair.personal(label.old_place, place)
        remembered = [each for both in personal for each in both if each is not None]

        wanted = [label.region, pair.space.only(point, [each.dimension.level for each in remembered])]
        wanted += [each for p, w in sides for each in fixed_vars(values, p.scope, w.data)]
        named = [{name: p.scope.store[name] for name in _names(w, label.event)} for p, w in sides]
        points = values.linked(pair.space.intersection(wanted), remembered)
        claims: dict[str, Json] = dict(self._personal(hop.before, point, label.old_place, place))
        measured: list[dict[str, Json]] = [{}, {}]
        current = {name: value for _, w in sides for name, value in w.data.items()}
        for variable in dict.fromkeys(v for side in named for v in side.values()):
            if variable.datum.kind == "var" or variable in remembered:
                continue
            found = example_keeping(values, [variable], points, current)
            points = pair.space.both(points, values.like(variable, found))
            if variable.datum.kind == "claim" and repr(found.get(variable.name)) != repr(
                current.get(variable.name)
            ):
                claims[variable.name] = found.get(variable.name)
            for side, results in zip(named, measured, strict=False):
                results |= {
                    n: found.get(v.name)
                    for n, v in side.items()
                    if v is variable and v.datum.kind == "evidence"
                }
        claims |= label.forced
        approved = sent.line.ask is not None
        event = engine.Event(label.event, claims, worker.branch, measured[0], approved)
        approved |= label.old is not None and label.old.line.ask is not None
        return event, engine.Event(label.event, claims, sides[-1][1].branch, measured[1], approved)

    def _personal(self, before: Point, after: Point, other: Place | None, place: Place) -> Data:
        """Return the values to send so that each side's own claims go from `before` to `after`."""
        pair, sent = self._pair, {}
        for both in pair.personal(other, place):
            present = [each for each in both if each is not None]
            levels = [each.dimension.level for each in present]
            if pair.space.only(before, levels) is pair.space.only(after, levels):
                continue
            for value in candidates(*both):
                if all(accepts(each.datum, value) for each in present):
                    operations = [op for each in present for op in pair.receiving(each, value)]
                    if below(apply(pair.space, operations, EVERYTHING), after):
                        sent[present[0].name] = value
                        break
        return sent


def _at(replay: Replay, place: Place) -> Worker:
    assert place.state is not None
    if place.state.kind == "working":
        return replay.worker(place.scope, place.state)
    if replay.situation.position.state != place.state.name:
        raise Undecided(UNCONFIRMED)
    return Worker(None, place.scope.flow, place.state, replay.situation.data, None)


def _names(worker: Worker, event: str) -> list[str]:
    return named_in(worker.state.events.get(event, ()))
