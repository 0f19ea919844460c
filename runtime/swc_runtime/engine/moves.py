"""How a run gets from a chosen target to its next situation: entries, calls, forks, joins and returns."""

from collections.abc import Callable, Mapping
from typing import Literal, TypeAlias

from swc_runtime.engine.automaton import Call, Datum, Fork, Interrupt, Return, Target, Workflow, reachable
from swc_runtime.engine.records import NamedTuple
from swc_runtime.engine.situation import Position, Situation, Worker, under_way
from swc_runtime.engine.values import Data, Json


class Happening(NamedTuple):
    """A state is `entered` with fresh limits or `resumed` with its old ones, or its fork is `joined`."""

    kind: Literal["entered", "resumed", "joined"]
    workflow: Workflow
    state: str
    branch: str | None


class Impossible(Exception):
    """A move that the verifier rules out, met in a workflow that was not verified."""


_Move: TypeAlias = Callable[[Workflow, Position], Situation]


def merged(declared: Mapping[str, Datum], data: Data, updates: Data) -> dict[str, Json]:
    """Lay over `data` those `updates` that are declared and well typed."""
    result = dict(data)
    for name, value in updates.items():
        if name not in declared:
            continue
        if declared[name].admits(value):
            result[name] = value
        elif value is None and (declared[name].can_be_cleared or declared[name].kind == "evidence"):
            result.pop(name, None)
    return result


def crossing(source: Workflow, data: Data, destination: Workflow) -> Data:
    """Return the values that cross a call in either direction: the claims that both sides declare, if set."""
    return {
        name: value
        for name, value in data.items()
        if name in destination.data and source.data[name].kind == destination.data[name].kind == "claim"
    }


class Mover:
    """Makes one move, and lists what happened on the way."""

    def __init__(self) -> None:
        self.happenings: list[Happening] = []

    def begin(self, flow: Workflow, claims: Data, branch: str | None) -> Situation:
        data = {name: datum.initial for name, datum in flow.data.items() if not datum.starts_unset}
        position = self._enter(flow, Position(flow.start), flow.start, branch)
        return Situation(position, merged(flow.data, data, claims))

    def take(
        self, flow: Workflow, now: Situation, worker: Worker, data: Data, target: Target, via: tuple[str, int]
    ) -> Situation:
        if now.position.via is None:
            return self._follow(flow, Situation(now.position, data), target, via, worker.branch)

        def move(inner: Workflow, at: Position) -> Situation:
            return self._follow(inner, Situation(at, data), target, via, worker.branch)

        return self._at_worker(flow, now, worker, move, None)

    def interrupt(self, flow: Workflow, now: Situation, worker: Worker, fired: Interrupt) -> Situation:
        def move(inner: Workflow, at: Position) -> Situation:
            suspended = Position(at.state, fired.name, at.state)
            return Situation(self._enter(inner, suspended, fired.target, worker.branch), worker.data)

        return self._at_worker(flow, now, worker, move, None)

    def _at_worker(
        self, flow: Workflow, now: Situation, worker: Worker, move: _Move, branch: str | None
    ) -> Situation:
        """Make `move` where `worker` stands, then finish each call and fork above it that this completes."""
        at, data = now
        target = under_way(flow, at)
        if isinstance(target, Fork):
            index = [each.name for each in target.branches].index(worker.branch or "")
            moved, data = self._at_worker(
                flow, Situation(at.branches[index], data), worker, move, worker.branch
            )
            branches = (*at.branches[:index], moved, *at.branches[index + 1 :])
            return Situation(self._join(flow, at._replace(branches=branches), target), data)
        if target is not None and at.callee is not None:
            callee = self._at_worker(flow.callees[target.workflow], at.callee, worker, move, branch)
            return self._come_back(flow, now, target, callee, branch)
        return move(flow, at)

    def _follow(
        self, flow: Workflow, now: Situation, target: Target, via: tuple[str, int], branch: str | None
    ) -> Situation:
        at, data = now
        if isinstance(target, str):
            return Situation(self._enter(flow, at, target, branch), data)
        if isinstance(target, Return):
            if at.resume is None:
                raise Impossible("There is no interrupt to return from.")
            self.happenings.append(Happening("resumed", flow, at.resume, branch))
            return Situation(Position(at.resume), data)
        if isinstance(target, Fork):
            if branch is not None:
                raise Impossible("A branch cannot fork again.")
            branches = tuple(self._enter(flow, Position(b.start), b.start, b.name) for b in target.branches)
            return Situation(self._join(flow, at._replace(via=via, branches=branches), target), data)
        if target.workflow not in flow.callees:
            raise Impossible(f"The workflow `{target.workflow}` was not found when this one was built.")
        inner = flow.callees[target.workflow]
        given = {k: v for k, v in target.input.items() if k in inner.data and inner.data[k].kind == "claim"}
        callee = self.begin(inner, {**crossing(flow, data, inner), **given}, branch)
        return self._come_back(flow, Situation(at._replace(via=via), data), target, callee, branch)

    def _come_back(
        self, flow: Workflow, now: Situation, call: Call, callee: Situation, branch: str | None
    ) -> Situation:
        inner = flow.callees[call.workflow]
        kind = inner.states[callee.position.state].kind
        if kind == "working":
            return Situation(now.position._replace(callee=callee), now.data)
        onward = self._enter(flow, now.position, _onward(call, kind == "final"), branch)
        return Situation(onward, merged(flow.data, now.data, crossing(inner, callee.data, flow)))

    def _join(self, flow: Workflow, at: Position, fork: Fork) -> Position:
        ends = [
            position.state == branch.final
            for branch, position in zip(fork.branches, at.branches, strict=True)
            if flow.states[position.state].kind != "working"
        ]
        # One success decides `any`, and one failure decides `all`.
        decisive = fork.join == "any"
        if decisive not in ends and len(ends) < len(fork.branches):
            return at
        self.happenings.append(Happening("joined", flow, at.state, None))
        return self._enter(flow, at, _onward(fork, any(ends) if decisive else all(ends)), None)

    def _enter(self, flow: Workflow, at: Position, state: str, branch: str | None) -> Position:
        self.happenings.append(Happening("entered", flow, state, branch))
        if at.interrupt is None or state in reachable(flow, flow.start):
            return Position(state)
        return Position(state, at.interrupt, at.resume)


def _onward(target: Call | Fork, succeeded: bool) -> str:
    state = target.then if succeeded else target.otherwise
    if state is None:
        raise Impossible("This would fail a call or fork that has no `else`.")
    return state
