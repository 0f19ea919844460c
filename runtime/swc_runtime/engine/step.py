"""One event, exactly. The step returns what it needs, evidence or a person's yes, and is then asked again."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from swc_runtime.engine.automaton import EMPTY, Assignment, Datum, Line, Workflow
from swc_runtime.engine.conditions import comparisons, holds
from swc_runtime.engine.moves import Happening, Impossible, Mover, merged
from swc_runtime.engine.records import NamedTuple
from swc_runtime.engine.situation import Situation, Worker, workers
from swc_runtime.engine.values import Data, Json
from swc_runtime.engine.wording import condition_text, type_text, value_text


class Event(NamedTuple):
    """What the agent sends, and what the runtime has since found out.

    With no `branch`, the first unfinished one is meant. In `measured`, evidence that came out unset is None.
    """

    name: str
    data: Data = EMPTY
    branch: str | None = None
    measured: Data | None = None
    approved: bool = False


class Moved(NamedTuple):
    """The run moved. After an event, `worker` took the line `taken`, and `notes` named no claim."""

    situation: Situation
    happenings: tuple[Happening, ...]
    taken: int | None = None
    notes: Data = EMPTY
    worker: Worker | None = None


class Refused(NamedTuple):
    """Nothing changed, and `reason` tells the agent why."""

    cause: Literal["ended", "unknown-event", "bad-data", "condition", "impossible"]
    reason: str


class NeedsEvidence(NamedTuple):
    """Measure these, in order, and send the event again with `measured`."""

    evidence: Mapping[str, Datum]


class NeedsApproval(NamedTuple):
    """Ask a person, and on a yes send the event again with `approved`."""

    line: Line


Outcome: TypeAlias = Moved | Refused | NeedsEvidence | NeedsApproval


def start(flow: Workflow) -> Moved:
    """Begin a run."""
    mover = Mover()
    return Moved(mover.begin(flow, EMPTY, None), tuple(mover.happenings))


def send(flow: Workflow, situation: Situation, event: Event) -> Outcome:
    """Answer `event`: merge its claims, measure, choose the first line that holds, ask, then move."""
    worker = find_worker(flow, situation, event.branch)
    if worker is None:
        return _ended(event.branch)
    state, declared = worker.state, worker.workflow.data
    lines = state.events.get(event.name) or (() if state.otherwise is None else (Line(state.otherwise),))
    if not lines:
        known = ", ".join(state.events) or "nothing"
        return Refused("unknown-event", f"`{state.name}` has no event {event.name}. You can send {known}.")
    if event.data and (problem := _bad_data(declared, event.data)):
        return Refused("bad-data", problem)
    evidence = evidence_for(worker.workflow, lines)
    if evidence and event.measured is None:
        return NeedsEvidence(evidence)
    updates = event.data
    if evidence:
        updates = {**updates, **{name: (event.measured or EMPTY).get(name) for name in evidence}}
    data = merged(declared, worker.data, updates)

    index = _first_that_holds(lines, data)
    if index is None:
        return Refused("condition", _unmet(event.name, lines, data))
    line = lines[index]
    if line.ask is not None and not event.approved:
        return NeedsApproval(line)
    for assignment in line.sets:
        data[assignment.name] = _assigned(data[assignment.name], assignment)

    mover = Mover()
    try:
        after = mover.take(flow, situation, worker, data, line.target, (event.name, index))
    except Impossible as error:
        return Refused("impossible", str(error))
    notes = {key: value for key, value in event.data.items() if key not in declared} if event.data else {}
    return Moved(after, tuple(mover.happenings), index, notes, worker)


def interrupt(flow: Workflow, situation: Situation, name: str, branch: str | None = None) -> Moved | Refused:
    """Fire the interrupt `name` of the workflow that `branch` is working in, after a matching edit."""
    worker = find_worker(flow, situation, branch)
    if worker is None:
        return _ended(branch)
    if worker.interrupt is not None:
        return Refused("impossible", f"The interrupt `{worker.interrupt}` is not over, and they do not nest.")
    fired = next(each for each in worker.workflow.interrupts if each.name == name)
    mover = Mover()
    try:
        after = mover.interrupt(flow, situation, worker, fired)
    except Impossible as error:
        return Refused("impossible", str(error))
    return Moved(after, tuple(mover.happenings))


def find_worker(flow: Workflow, situation: Situation, branch: str | None = None) -> Worker | None:
    """Return where `branch` is working, or with None, the first place where work is left."""
    for worker in workers(flow, situation):
        if branch in (None, worker.branch):
            return worker
    return None


def evidence_for(flow: Workflow, lines: tuple[Line, ...]) -> dict[str, Datum]:
    """Return the evidence that any of an event's lines names, in the order declared."""
    evidence = {name: datum for name, datum in flow.data.items() if datum.kind == "evidence"}
    if not evidence:
        return evidence
    named = {comparison.name for line in lines for comparison in comparisons(line.condition)}
    return {name: datum for name, datum in evidence.items() if name in named}


def _first_that_holds(lines: tuple[Line, ...], data: Data) -> int | None:
    for index, line in enumerate(lines):
        if line.condition is None or holds(line.condition, data):
            return index
    return None


def _ended(branch: str | None) -> Refused:
    return Refused("ended", "The run has ended." if branch is None else f"The branch `{branch}` has ended.")


def _bad_data(declared: Mapping[str, Datum], sent: Data) -> str | None:
    for name, value in sent.items():
        datum = declared.get(name)
        if datum is None:
            continue
        if datum.kind != "claim":
            owner = (
                "a var, which the workflow sets" if datum.kind == "var" else "evidence, which swc measures"
            )
            return f"`{name}` is {owner}. Send the event without it."
        if not datum.can_be_sent(value):
            return f"`{name}` must be {type_text(datum)}, not {value_text(value)}."
    return None


def _unmet(event: str, lines: tuple[Line, ...], data: Data) -> str:
    conditions = [line.condition for line in lines if line.condition is not None]
    names = dict.fromkeys(each.name for condition in conditions for each in comparisons(condition))
    needs = " or ".join(f"`{condition_text(condition)}`" for condition in conditions)
    values = ", ".join(f"{name} is {value_text(data[name]) if name in data else 'unset'}" for name in names)
    return f"{event} needs {needs}, but {values}."


def _assigned(value: Json, assignment: Assignment) -> Json:
    if assignment.op == "=":
        return assignment.value
    assert isinstance(value, int) and isinstance(assignment.value, int)
    return value + assignment.value if assignment.op == "+=" else value - assignment.value
