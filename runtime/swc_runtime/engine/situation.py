"""Where a run stands: its data, and its place within interrupts, calls and forks."""

from typing import Any

from swc_runtime.engine.automaton import Call, Fork, State, Workflow
from swc_runtime.engine.records import NamedTuple
from swc_runtime.engine.values import Data


class Position(NamedTuple):
    """A state, and what is going on beneath it.

    During an interrupt, `resume` is the state that `return` leads to. While a call or a fork is under way
    the run stays at `state`, and `via` is the event and index of the line that began it.
    """

    state: str
    interrupt: str | None = None
    resume: str | None = None
    via: tuple[str, int] | None = None
    callee: "Situation | None" = None
    branches: tuple["Position", ...] = ()


class Situation(NamedTuple):
    """A run of one workflow. Its branches share its data; a callee has its own."""

    position: Position
    data: Data


class Worker(NamedTuple):
    """A place where an agent can act now. `branch` is None outside a fork."""

    branch: str | None
    workflow: Workflow
    state: State
    data: Data
    interrupt: str | None


def workers(flow: Workflow, situation: Situation) -> list[Worker]:
    """List where an agent can act: one place, one for each unfinished branch, or none after the end."""
    return _workers(flow, situation.position, situation.data, None, None)


def under_way(flow: Workflow, position: Position) -> Call | Fork | None:
    """Return the call or fork that `position` waits for."""
    if position.via is None:
        return None
    event, index = position.via
    target = flow.states[position.state].events[event][index].target
    return target if isinstance(target, Call | Fork) else None


def situation_from_json(stored: Any) -> Situation:
    """Rebuild a situation from the nested lists that `json.dumps` makes of one."""
    position, data = stored
    return Situation(_position_from_json(position), data)


def _position_from_json(stored: Any) -> Position:
    state, interrupt, resume, via, callee, branches = stored
    return Position(
        state,
        interrupt,
        resume,
        via and (via[0], via[1]),
        callee and situation_from_json(callee),
        tuple(map(_position_from_json, branches)),
    )


def _workers(
    flow: Workflow, position: Position, data: Data, branch: str | None, interrupt: str | None
) -> list[Worker]:
    interrupt = interrupt if position.interrupt is None else position.interrupt
    target = under_way(flow, position)
    if isinstance(target, Fork):
        return [
            worker
            for each, at in zip(target.branches, position.branches, strict=True)
            for worker in _workers(flow, at, data, each.name, interrupt)
        ]
    if target is not None and position.callee is not None:
        return _workers(flow.callees[target.workflow], *position.callee, branch, None)
    state = flow.states[position.state]
    return [Worker(branch, flow, state, data, interrupt)] if state.kind == "working" else []
