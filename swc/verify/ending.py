"""Whether ending a run or a branch lets the agent read a file that a proof says it never reads."""

from collections.abc import Iterator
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
from swc.verify.sets import EVERYTHING, Dimension
from swc_runtime.engine.automaton import State
from swc_runtime.engine.decision import reading_after
from swc_runtime.engine.situation import workers
from swc_runtime.engine.step import find_worker
from swc_runtime.engine.tools import READERS, acts_like


def read_after_end(plain: Model, program: Program, subject: Subject) -> tuple[Step, ...] | None:
    """Return a run in which it or a branch ends, and then reads one of the files that `subject` names."""
    machine, flow = plain.machine, plain.machine.root.flow
    watch = _LastState(machine, subject)
    if not any(watch.reading(place.state) for place in machine.places if place.is_working and place.state):
        return None
    model, first = Model(machine, watch), flow.states[flow.start]
    goals = [*_ends(machine, Keep(model.space.equals(watch.exposed, 1)))]
    goals += _cancellations(model) if watch.reading(first) else ()
    if not any(map(model.reached.through, goals)):
        return None
    path = model.shortest_run(goals)
    replay = Replay(model, program)
    last = max(index for index, hop in enumerate(path) if not hop.arrow.free)
    before = workers(flow, replay.follow(path[:last]).situation)
    mover = replay.follow(path[last:]).trace[-1].branch
    end = flow.states[replay.situation.position.state]
    ended: list[tuple[str | None, State]]
    if end.kind != "working":
        ended = [(None, each.state) for each in before if each.branch == mover]
    else:
        # A branch that the join cancels ended from no state, and reads as if from the first.
        gone = (each for each in before if not find_worker(flow, replay.situation, each.branch))
        ended = [(each.branch, each.state if each.branch == mover else first) for each in gone]
    for branch, state in ended:
        if call := watch.reading(state):
            return *replay.trace, Step(
                end.name, call=call, branch=branch, span=program.spans.states[end.name].name
            )
    raise Undecided(UNCONFIRMED)


def _ends(machine: Machine, exposed: Keep) -> Iterator[Arrow]:
    """Yield a goal for each place where the latest step has ended the run, or its own branch."""
    for place in machine.places:
        if not place.is_working:
            yield Arrow(place.node, GOAL, [exposed])
    for split in machine.splits.values():
        over = machine.space.union(map(machine.finished, split.strands))
        yield Arrow(split.joining.node, GOAL, [exposed, Keep(over)])


def _cancellations(model: Model) -> Iterator[Arrow]:
    """Yield a goal for each way in which a join cancels a branch, and the run goes on."""
    machine, space = model.machine, model.space
    splits = {split.joining: split for split in machine.splits.values()}
    finals = {place for place in machine.places if not place.is_working}
    for edge in machine.edges:
        if edge.source in splits and edge.cause is not None and edge.target not in finals:
            all_over = space.intersection(map(machine.finished, splits[edge.source].strands))
            yield Arrow(
                edge.source.node, GOAL, [Keep(space.without(EVERYTHING, all_over)), *model.lower(edge.items)]
            )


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
