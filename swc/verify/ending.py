"""Whether ending a run lets the agent read a file that a proof says it never reads."""

from functools import cached_property

from swc.diagnostics import Step
from swc.program import Program, Subject
from swc.verify.arrows import Arrow, Keep, Operations, assign
from swc.verify.calls import example
from swc.verify.machine import Machine
from swc.verify.model import Model, Observer
from swc.verify.paths import GOAL
from swc.verify.places import Begun, Fired, Mark, Sent
from swc.verify.replay import UNCONFIRMED, Replay
from swc.verify.report import Undecided
from swc.verify.sets import Dimension
from swc_runtime.engine.automaton import State
from swc_runtime.engine.decision import reading_after
from swc_runtime.engine.situation import Worker
from swc_runtime.engine.tools import READERS, acts_like


def read_after_end(plain: Model, program: Program, subject: Subject) -> tuple[Step, ...] | None:
    """Return a run that ends, and then reads one of the files that `subject` names."""
    machine = plain.machine
    watch = _LastState(machine, subject)
    if not any(watch.reading(place.state) for place in machine.places if place.is_working and place.state):
        return None
    model = Model(machine, watch)
    exposed = [Keep(model.space.equals(watch.exposed, 1))]
    goals = [Arrow(place.node, GOAL, exposed) for place in machine.places if not place.is_working]
    if not any(map(model.reached.through, goals)):
        return None
    path = model.shortest_run(goals)
    movers: list[Worker | None] = []
    replay = Replay(model, program, lambda step, worker, moved: movers.append(worker)).follow(path)
    end = replay.situation.position.state
    call = movers[-1] and watch.reading(movers[-1].state)
    if not call or machine.root.flow.states[end].kind == "working":
        raise Undecided(UNCONFIRMED)
    return *replay.trace, Step(end, call=call, span=program.spans.states[end].name)


class _LastState(Observer):
    """Remembers whether the files would be `exposed` if the latest step ended the run."""

    def __init__(self, machine: Machine, subject: Subject) -> None:
        self._space, flow = machine.space, machine.root.flow
        self._first = flow.states[flow.start]
        self._rules = [rule for rule in subject.rules if rule.scopes and acts_like(rule.tool) in READERS]

    @cached_property
    def exposed(self) -> Dimension:
        return self._space.dimension(0, 1)

    def reading(self, last: State) -> str | None:
        calls = (example(reading_after(self._first, last), rule) for rule in self._rules)
        return next(filter(None, calls), None)

    def effect(self, mark: Mark) -> Operations:
        if isinstance(mark, Sent | Fired):
            return assign(self._space, self.exposed, int(bool(self.reading(mark.state))))
        is_start = isinstance(mark, Begun) and mark.source is None
        return assign(self._space, self.exposed, 0) if is_start else ()
