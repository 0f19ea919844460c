"""Events, from sending to moving: evidence is measured, and where the workflow asks, a person answers."""

import json
from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

from swc_runtime.engine import step
from swc_runtime.engine.automaton import EMPTY, Line
from swc_runtime.engine.situation import Worker
from swc_runtime.engine.values import Data
from swc_runtime.engine.wording import target_text, value_text
from swc_runtime.project import git_root
from swc_runtime.runs.briefing import briefing_text, files_text, state_record, waiting_text
from swc_runtime.runs.ledger import at_work_tree
from swc_runtime.runs.moving import move
from swc_runtime.runs.privacy import Secrets
from swc_runtime.runs.rows import question_id
from swc_runtime.runs.run import Run
from swc_runtime.runs.trust import evidence_texts
from swc_runtime.runs.types import Caller, Progress, Record, RunError, UnclearRequest
from swc_runtime.runs.watching import Watching
from swc_runtime.runs.worktree import Snapshot, changes, snapshot

if TYPE_CHECKING:
    from swc_runtime.runs.evidence import Measurement

LONGEST_NAME = 1000
MOST_DATA_BYTES = 256 << 10
DEEPEST_DATA = 64
_NOTES_KEPT = 16 << 10


class Events(Watching):
    @at_work_tree
    def send(
        self,
        caller: Caller,
        name: str,
        data: Data = EMPTY,
        *,
        progress: Progress | None = None,
        cancelled: Callable[[], bool] | None = None,
    ) -> Record:
        """Send an event. No lock is held while its evidence is measured.

        The result has `transitioned`, a `status` of `moved`, `refused` or `pending_approval`, and a `message`
        that holds all that the agent needs. A move adds `from`, `to` and the new state's `briefing`; a wait
        adds `approval_id`. Evidence adds `evidence` (the values) and `output` (of whatever failed).
        """
        if len(name) > LONGEST_NAME:
            raise UnclearRequest(f"An event's name may have at most {LONGEST_NAME:,} characters.")
        _check_data(data)
        run = self.latest(caller)
        notice = self._settle_unfinished(run, caller.branch) if run.status == "active" else None
        run = self._named(run.id)
        event = step.Event(name, dict(data), caller.branch)
        if waiting := _already_waiting(run, event):
            return waiting
        worker = run.place(caller.branch)
        problem = notice or _obstacle(run)
        outcome = step.send(run.flow, run.situation, event)
        measurements: list[Measurement] = []
        tree = None
        if not problem and isinstance(outcome, step.NeedsEvidence):
            measurements, tree, problem = self._measure(run, worker, outcome, progress, cancelled)
            event = event._replace(measured={each.name: each.value for each in measurements})
            outcome = step.send(run.flow, run.situation, event)
        if not problem and isinstance(outcome, step.NeedsApproval):
            tree = tree or snapshot(run.work_tree())

        with self.changing(run) as now:
            for each in measurements:
                fields = each._asdict() | {"state": worker.state.name, "branch": worker.branch}
                now.log("evidence", **fields | {"output": each.output if each.is_failing else None})
            problem = (
                problem
                or _obstacle(now)
                or (_overtaken(run, now, caller.branch) if tree or measurements else None)
            )
            result = self._refuse(now, event, problem) if problem else self._take(now, event, tree)
            if result["status"] == "pending_approval" and now.pending:
                now.pending["output"] = _failing(measurements)
        return _with_evidence(result, measurements)

    def _measure(
        self,
        run: Run,
        worker: Worker,
        needs: step.NeedsEvidence,
        progress: Progress | None,
        cancelled: Callable[[], bool] | None,
    ) -> tuple[list["Measurement"], Snapshot | None, str | None]:
        """Return the measurements, the work tree that they hold for, and why they do not count, if so."""
        from swc_runtime.runs.evidence import measure

        texts = evidence_texts(worker.state, needs.evidence.values())
        roots = {run.project, run.workdir}
        if untrusted := [text for text in texts if not any(self.store.is_trusted(at, text) for at in roots)]:
            listed = "".join(f"\n  {text}" for text in untrusted)
            return (
                [],
                None,
                f"Nobody has trusted what this would run:{listed}\nAsk the person to run `swc trust`.",
            )
        # Without git, a command's own reports cannot be told from edits, so only admitted edits count.
        folder = run.work_tree()
        tree = snapshot(folder) if git_root(folder) else None
        measurements = measure(needs.evidence, worker.state, folder, Secrets(run.hidden), progress, cancelled)
        last = measurements[-1]
        if last.problem:
            return measurements, tree, f"{last.name} was not measured: `{last.command}` {last.problem}."
        if tree and tree.commit and (changed := tracked_changes(run, tree)):
            problem = f"{changed} changed while the evidence was measured, so it no longer counts."
            return measurements, tree, f"{problem} Send the event again."
        return measurements, tree if tree and tree.commit else None, None

    def _take(self, run: Run, event: step.Event, tree: Snapshot | None = None) -> Record:
        """Put `event` to the engine under the run's lock, and act on the answer."""
        worker = run.place(event.branch)
        outcome = step.send(run.flow, run.situation, event)
        if isinstance(outcome, step.Refused):
            return self._refuse(run, event, outcome.reason)
        if isinstance(outcome, step.NeedsApproval) and tree is not None:
            return _wait(run, worker, event, outcome.line, tree)
        if not isinstance(outcome, step.Moved):
            return self._refuse(run, event, f"The run has meanwhile moved to `{worker.state.name}`.")
        _keep_notes(run, outcome.notes)
        onward = move(self.store, run, worker, outcome, trigger=event.name, data=dict(event.data) or None)
        briefing = briefing_text(run, onward)
        return {
            "transitioned": True,
            "status": "moved",
            "from": worker.state.name,
            "to": onward.state.name,
            "is_final": run.is_final,
            "message": f"{event.name}: {worker.state.name} -> {onward.state.name}.\n{briefing}",
            "briefing": state_record(run, onward),
        }

    def _refuse(self, run: Run, event: step.Event, reason: str) -> Record:
        state = run.place(event.branch).state.name
        run.log("event_refused", trigger=event.name, state=state, branch=event.branch, reason=reason)
        return {"transitioned": False, "status": "refused", "state": state, "message": reason}


def tracked_changes(run: Run, tree: Snapshot) -> str:
    """Name the tracked files that differ from `tree`, if any."""
    folder = run.work_tree()
    try:
        return files_text(sorted(each.path for each in changes(folder, tree) if each.tracked))
    except RunError:
        return "The repository"


def _obstacle(run: Run) -> str | None:
    if run.status == "paused":
        return "The run is paused. A person resumes it with `swc resume`."
    if run.status == "stopped":
        return "The run was stopped."
    return waiting_text(run.pending) if run.pending else None


def _overtaken(before: Run, now: Run, branch: str | None) -> str | None:
    was, here = before.place(branch), now.place(branch)
    if (was.branch, before.visit(was).number) != (here.branch, now.visit(here).number):
        return f"The run has meanwhile moved, and is in `{here.state.name}`."
    if before.edits != now.edits:
        return "A file was edited while the event was being checked. Send it again."
    return None


def _wait(run: Run, worker: Worker, event: step.Event, line: Line, tree: Snapshot) -> Record:
    origin, target = worker.state.name, target_text(line.target)
    run.pending = pending = {
        "kind": "transition",
        "id": question_id(),
        "question": line.ask or f"Go from `{origin}` to `{target}`?",
        "event": event.name,
        "from": origin,
        "to": target,
        "data": dict(event.data),
        "evidence": dict(event.measured or {}),
        "branch": worker.branch,
        "snapshot": json.dumps(tree),
    }
    shown = {key: pending[key] for key in ("id", "from", "to", "branch", "data", "evidence")}
    run.log("approval_gate", trigger=event.name, message=pending["question"], **shown)
    return _waiting(pending)


def _waiting(pending: Record) -> Record:
    return {
        "transitioned": False,
        "status": "pending_approval",
        "approval_id": pending["id"],
        **{key: pending[key] for key in ("from", "to", "question")},
        "message": waiting_text(pending),
    }


def _already_waiting(run: Run, event: step.Event) -> Record | None:
    """Answer a repeat of the event that waits, as agents send while they wait."""
    pending = run.pending or {}
    same = pending.get("event") == event.name and event.branch in (None, pending["branch"])
    return _waiting(pending) if same and run.status == "active" else None


def _failing(measurements: Sequence["Measurement"]) -> dict[str, str]:
    return {each.name: each.output for each in measurements if each.is_failing and each.output}


def _with_evidence(result: Record, measurements: Sequence["Measurement"]) -> Record:
    if not measurements:
        return result
    lines = [result["message"]]
    for each in measurements:
        if not each.problem:
            value = "unset" if each.value is None else value_text(each.value)
            lines.append(f"swc measured {each.name} = {value}: `{each.command}` exited with {each.status}.")
        if each.is_failing and each.output:
            lines += ["Its output ends:", each.output]
    values = {each.name: each.value for each in measurements}
    return {**result, "message": "\n".join(lines), "evidence": values, "output": _failing(measurements)}


def _keep_notes(run: Run, notes: Data) -> None:
    """Add `notes`, and let the oldest go when they take too much room. The log keeps them all."""
    run.notes = {**{key: value for key, value in run.notes.items() if key not in notes}, **notes}
    room = _NOTES_KEPT
    kept = [
        key for key in reversed(run.notes) if (room := room - len(json.dumps([key, run.notes[key]]))) >= 0
    ]
    run.notes = {key: run.notes[key] for key in reversed(kept)}


def _check_data(data: Data) -> None:
    too_large = f"An event's data may be at most {MOST_DATA_BYTES:,} bytes"
    level: list[Collection[object]] = [data.values()]
    for _ in range(DEEPEST_DATA):
        # Each value takes a byte at least, so this spares looking at millions.
        if sum(map(len, level)) > MOST_DATA_BYTES:
            raise UnclearRequest(f"{too_large}.")
        nested = (each for values in level for each in values if isinstance(each, dict | list))
        level = [each.values() if isinstance(each, dict) else each for each in nested]
    if level:
        raise UnclearRequest(f"An event's data may be nested at most {DEEPEST_DATA} deep.")
    try:
        text = json.dumps(dict(data), allow_nan=False, ensure_ascii=False, separators=(",", ":"))
    except (TypeError, ValueError) as error:
        raise UnclearRequest(f"An event's data must be JSON: {error}.") from error
    if (size := len(text.encode(errors="replace"))) > MOST_DATA_BYTES:
        raise UnclearRequest(f"{too_large}, and this is {size:,}.")
