"""From a path through the graph to a run of the real engine. No run is shown that the engine has not made."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from swc.diagnostics import Span, Step
from swc.program import Program
from swc.verify.data import Values, Variable, named_in
from swc.verify.model import Model, choices
from swc.verify.paths import Hop, midway
from swc.verify.places import Edge, Fired, Scope, Sent
from swc.verify.report import Undecided
from swc.verify.sets import EVERYTHING, Set
from swc_runtime.engine import step as engine
from swc_runtime.engine.automaton import State, Workflow
from swc_runtime.engine.situation import Worker
from swc_runtime.engine.values import Data, Json, same

UNCONFIRMED = "the run that the analysis found could not be repeated on the engine"


Watcher: TypeAlias = Callable[[Step | None, Worker | None, engine.Moved], None]
"""Is told of each step that the engine takes, who took it and what came of it. The start has no step."""


class Replay:
    """A run of the engine, which follows paths of `model`."""

    def __init__(self, model: Model, program: Program | None = None, watcher: Watcher | None = None) -> None:
        self._watcher = watcher
        self._model = model
        self._program = program
        self._flow = model.machine.root.flow
        self._steps: dict[tuple[int, str | None], tuple[engine.Event, Step]] = {}
        started = engine.start(self._flow)
        self.situation = started.situation
        self.trace: list[Step] = []
        if watcher is not None:
            watcher(None, None, started)

    def follow(self, hops: Sequence[Hop]) -> "Replay":
        self._model.space.spend(10 * len(hops))
        # The turns of a loop share their hops, and mostly the same event will do for each.
        known: dict[int, tuple[Sent, engine.Event]] = {}
        for hop in hops:
            if hop.arrow.free or (id(hop) in known and self.send(*known[id(hop)])):
                continue
            edge = self._model.machine.edges[hop.arrow.edge]
            if isinstance(edge.cause, Fired):
                self.fire(edge.cause)
            elif edge.cause is not None:
                known[id(hop)] = edge.cause, self._event(hop, edge, edge.cause)
                if not self.send(*known[id(hop)]):
                    raise Undecided(UNCONFIRMED)
        return self

    def worker(self, scope: Scope, state: State) -> Worker:
        """Return the worker that the analysis expects to be in `state`."""
        worker = engine.find_worker(self._flow, self.situation, scope.strand.name if scope.strand else None)
        if worker is None or worker.state is not state:
            raise Undecided(UNCONFIRMED)
        return worker

    def fire(self, fired: Fired) -> None:
        worker = self.worker(fired.scope, fired.state)
        moved = engine.interrupt(self._flow, self.situation, fired.interrupt, worker.branch)
        if not isinstance(moved, engine.Moved):
            raise Undecided(UNCONFIRMED)
        step = self.step_at(worker)._replace(
            call=fired.call, interrupt=fired.interrupt, to=_destination(moved)
        )
        self._record(step, worker, moved)

    def send(self, sent: Sent, event: engine.Event) -> bool:
        """Send `event`, unless the engine would not take the line that `sent` means."""
        moved = engine.send(self._flow, self.situation, event)
        if not isinstance(moved, engine.Moved) or moved.taken != sent.choice:
            return False
        worker = moved.worker
        if worker is None or worker.state is not sent.state:
            raise Undecided(UNCONFIRMED)
        # A long run repeats a few steps, so each is worded once.
        key = (id(event), _destination(moved))
        if key not in self._steps:
            step = self.step_at(worker)._replace(event=event.name, to=key[1], approved=event.approved)
            span = self._line_span(worker.workflow, sent) or step.span
            self._steps[key] = event, step._replace(data=event.data, evidence=event.measured or {}, span=span)
        self._record(self._steps[key][1], worker, moved)
        return True

    def step_at(self, worker: Worker) -> Step:
        """Return a step that says only where `worker` is."""
        own = worker.workflow is self._flow
        span = self._program.spans.states[worker.state.name].name if own and self._program else None
        callee = None if own else worker.workflow.name
        return Step(worker.state.name, branch=worker.branch, workflow=callee, span=span)

    def _record(self, step: Step, worker: Worker, moved: engine.Moved) -> None:
        self.situation = moved.situation
        self.trace.append(step)
        if self._watcher is not None:
            self._watcher(step, worker, moved)

    def _line_span(self, flow: Workflow, sent: Sent) -> Span | None:
        if flow is not self._flow or self._program is None:
            return None
        return self._program.spans.states[sent.state.name].lines[sent.event, sent.choice].whole

    def _event(self, hop: Hop, edge: Edge, sent: Sent) -> engine.Event:
        model, lines = self._model, sent.lines
        model.space.spend(50)
        data = self.worker(sent.scope, sent.state).data
        remembered = model.remembered(sent.scope)
        wanted = [
            choices(model.values, sent.scope.store, lines)[sent.choice],
            self._just_after(hop, edge, sent),
        ]
        wanted += fixed_vars(model.values, sent.scope, data)
        names = named_in(lines)
        free = [each for each in sent.scope.store.values() if each.name in names and each.datum.kind != "var"]
        free += [each for each in remembered if each.datum.kind == "claim" and each not in free]
        points = model.values.linked(model.space.intersection(wanted), (v for v in free if v in remembered))
        found = example_keeping(model.values, free, points, data)
        return _event_for(sent, free, found, data)

    def _just_after(self, hop: Hop, edge: Edge, sent: Sent) -> Set:
        """Return the values that the path needs remembered data to have once the event is sent."""
        model, space = self._model, self._model.space
        remembered = model.remembered(sent.scope)
        if not remembered:
            return EVERYTHING
        count = len(model.lower(edge.items[: [item is sent for item in edge.items].index(True) + 1]))
        return space.only(midway(space, hop, count), [each.dimension.level for each in remembered])


def fixed_vars(values: Values, scope: Scope, data: Data) -> Iterator[Set]:
    for each in scope.store.values():
        if each.datum.kind == "var":
            yield values.space.equals(each.dimension, each.index(data))


def example_keeping(values: Values, free: Sequence[Variable], points: Set, data: Data) -> Data:
    """Find values for `free` in `points`, leaving as many claims as possible as they are in `data`."""
    if not values.settle(points):
        raise Undecided(UNCONFIRMED)
    unchanged = []
    for each in (each for each in free if each.datum.kind == "claim"):
        narrowed = values.space.both(points, values.like(each, data))
        if values.settle(narrowed):
            points = narrowed
            unchanged.append(each.name)
    found = values.example([each for each in free if each.name not in unchanged], points)
    return {**found, **{name: data[name] for name in unchanged if name in data}}


def _event_for(sent: Sent, free: Sequence[Variable], found: Data, data: Data) -> engine.Event:
    """Return the event that gives `free` the values `found`, from `data`."""
    claims: dict[str, Json] = {}
    measured: dict[str, Json] = {}
    for each in free:
        name = each.name
        if each.datum.kind == "evidence":
            measured[name] = found.get(name)
        elif (name in found) != (name in data) or not same(found.get(name), data.get(name)):
            claims[name] = found.get(name)
    name = unknown_event(sent.state) if sent.event is None else sent.event
    branch = sent.scope.strand.name if sent.scope.strand else None
    return engine.Event(name, claims, branch, measured, sent.line.ask is not None)


def unknown_event(*states: State) -> str:
    """Name an event that `states` leave to `otherwise`."""
    name = "ANYTHING"
    while any(name in state.events for state in states):
        name += "_ELSE"
    return name


def _destination(moved: engine.Moved) -> str | None:
    """Name the state that a move ends in, or after a fork, those that its branches start in."""
    last = moved.happenings[-1]
    if last.branch is None:
        return last.state
    return ", ".join({each.branch: each.state for each in moved.happenings if each.branch}.values())
