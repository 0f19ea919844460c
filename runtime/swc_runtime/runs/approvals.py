"""A person's yes or no: to a transition, to files that a command changed, or to one call."""

import time
from typing import Literal

from swc_runtime.engine import step
from swc_runtime.runs.briefing import briefing_text, files_text, pending_record, waiting_text
from swc_runtime.runs.events import Events, tracked_changes
from swc_runtime.runs.ledger import at_work_tree
from swc_runtime.runs.life import Life
from swc_runtime.runs.rows import Ask, question_id
from swc_runtime.runs.run import Run
from swc_runtime.runs.types import Caller, Record, RunError, UnclearRequest
from swc_runtime.runs.worktree import changes, snapshot_from_json

_GONE = "That is no longer waiting for an answer."
_PROPOSALS = ("pause", "stop")
_LONGEST_REASON = 1000


class Approvals(Events, Life):
    def waiting(self, caller: Caller | None = None) -> list[Record]:
        """List what waits for a person in the run of `caller`, or with None, anywhere in the project.

        Each has a `kind` (`transition`, `changes` or `call`), an `id`, a `question` and a `run_id`, which is
        None for a call that the policy asks about.
        """
        if caller is None:
            runs = self.store.live_runs(self.project.root, "waiting")
        else:
            runs = [run] if (run := self.find(caller)) else []
        found: list[Record] = []
        for run in runs:
            pending = [pending_record(run.pending)] if run.pending else self._waiting_calls(run.id)
            found += [{**each, "run_id": run.id} for each in pending]
        return found + [{**each, "run_id": None} for each in self._waiting_calls(self.project.root)]

    def question(self, caller: Caller, approval: str | None = None) -> Record:
        """Return the one of `waiting` that has the id `approval`, or else the only one."""
        anywhere = approval is not None and caller == Caller()
        found = [
            each for each in self.waiting(None if anywhere else caller) if approval in (None, each["id"])
        ]
        if not found:
            raise RunError(
                f"Nothing {f'with the id `{approval}` ' if approval else ''}is waiting for an answer."
            )
        if len(found) > 1 and found[0]["kind"] == "call":
            listed = "".join(f"\n  {each['id']}  {each['question']}" for each in found)
            raise UnclearRequest(f"Several calls are waiting. Name one by its id:{listed}")
        return found[0]

    @at_work_tree
    def approve(self, caller: Caller, *, by: str, approval: str | None = None) -> Record:
        """Say yes. Pass the id that the person was shown as `approval`, so that it cannot answer another.

        The result is as for `send`. Its `status` is `refused` if the work tree changed in the meantime, and
        `approved` for anything but a transition.
        """
        asked = self.question(caller, approval)
        if asked["kind"] == "call":
            return self._answer_call(asked, by, True, None)
        run = self._named(asked["run_id"])
        if run.status == "paused":
            raise RunError("The run is paused. Resume it with `swc resume`, then answer.")
        pending = _pending(run, asked)
        is_move = pending["kind"] == "transition"
        changed = is_move and tracked_changes(run, snapshot_from_json(pending["snapshot"]))
        with self.changing(run) as now:
            _pending(now, asked)
            now.pending = None
            now.log("approved", kind=pending["kind"], id=pending["id"], by=by, files=pending.get("files"))
            if not is_move:
                now.edits += 1
                result = _answered("approved", f"The changes stand.\n{briefing_text(now, now.place())}")
                return _remember(now, pending, by, result)
            event = step.Event(
                pending["event"], pending["data"], pending["branch"], pending["evidence"], True
            )
            if changed:
                reason = f"{changed} changed after {event.name} was sent, so the approval does not count."
                return _remember(
                    now, pending, by, self._refuse(now, event, f"{reason} Send the event again.")
                )
            return _remember(now, pending, by, self._take(now, event))

    @at_work_tree
    def reject(
        self, caller: Caller, *, by: str, reason: str | None = None, approval: str | None = None
    ) -> Record:
        """Say no. Changed files hold the run, with the status `pending_approval`, until they are restored."""
        asked = self.question(caller, approval)
        if asked["kind"] == "call":
            return self._answer_call(asked, by, False, reason)
        run = self._named(asked["run_id"])
        pending = _pending(run, asked)
        unrestored = _unrestored(run, pending) if pending["kind"] == "changes" else []
        with self.changing(run) as now:
            _pending(now, asked)
            now.log("rejected", kind=pending["kind"], id=pending["id"], by=by, reason=reason)
            if unrestored:
                advice = (
                    "Restore that and run `swc reject` again, or keep it with `swc approve`, or `swc stop`."
                )
                message = (
                    f"swc reverts nothing, so the run stays held while {files_text(unrestored)} is changed."
                )
                return _answered("pending_approval", f"{message} {advice}")
            now.pending = None
            what = pending.get("event", "the changed files, and they were restored")
            message = f"A person rejected {what}{f': {reason}' if reason else '.'}"
            return _remember(now, pending, by, _answered("rejected", message))

    def propose(self, caller: Caller, action: Literal["pause", "stop"], reason: str | None) -> str:
        """Ask a person to pause or stop the run, which their yes does. Return the question's id."""
        with self.changing(self.latest(caller)) as run:
            if run.pending:
                raise RunError(waiting_text(run.pending))
            if not run.live or (action == "pause" and run.status != "active"):
                raise RunError(f"The run is already {run.status}.")
            ask = next((each for each in self.store.asks(run.id) if each.digest == action), None)
            if ask is None:
                why = f" The agent says: {reason[:_LONGEST_REASON]}" if reason else ""
                question = f"{action.title()} `{run.flow.name}`, so that it is no longer enforced?{why}"
                ask = Ask(run.id, action, "", question_id(), question, time.time())
                self.store.put_ask(ask)
                run.log("approval_gate", id=ask.id, trigger=action, message=question)
        return ask.id

    def is_granted(self, caller: Caller, approval: str) -> bool:
        """Tell whether a person has said yes to the call with this id, and it has not been made yet."""
        run = self.find(caller)
        scope = run.id if run and run.is_enforced else self.project.root
        return any(ask.id == approval and ask.approver for ask in self.store.asks(scope))

    def _waiting_calls(self, scope: str) -> list[Record]:
        asks = [ask for ask in self.store.asks(scope) if ask.approver is None]
        return [{"kind": "call", "id": ask.id, "question": ask.question} for ask in asks]

    def _answer_call(self, asked: Record, by: str, yes: bool, reason: str | None) -> Record:
        status = "approved" if yes else "rejected"
        message = "The agent may make that call, once." if yes else "The call stays refused."
        if asked["run_id"] is None:
            with self.store.transaction(self.project.root):
                self._close_ask(self.project.root, asked["id"], by if yes else None)
            return _answered(status, message)
        run = self._named(asked["run_id"])
        # Whoever waits for the answer must never find the question gone and the run not yet paused.
        with self.store.transaction(run.project):
            with self.changing(run) as run:
                ask = self._close_ask(run.id, asked["id"], by if yes else None)
                tool = ask.question.partition(" ")[0]
                run.log(status, kind="call", id=ask.id, tool=tool, by=by, reason=reason)
            if yes and ask.digest in _PROPOSALS:
                act = self.pause if ask.digest == "pause" else self.stop
                run = act(Caller(run=run.id), by=by, reason="the agent asked")
        return _answered(status, f"The run is {run.status}." if ask.digest in _PROPOSALS else message)

    def _close_ask(self, scope: str, ask_id: str, approver: str | None) -> Ask:
        ask = next(
            (each for each in self.store.asks(scope) if (each.id, each.approver) == (ask_id, None)), None
        )
        if ask is None:
            raise RunError(_GONE)
        if approver is None or ask.digest in _PROPOSALS:
            self.store.drop_ask(ask)
        else:
            self.store.put_ask(ask._replace(approver=approver))
        return ask


def _pending(run: Run, asked: Record) -> Record:
    if run.pending is None or run.pending["id"] != asked["id"]:
        raise RunError(_GONE)
    return run.pending


def _unrestored(run: Run, pending: Record) -> list[str]:
    found = changes(run.work_tree(), snapshot_from_json(pending["snapshot"]))
    return sorted({each.path for each in found}.intersection(pending["files"]))


def _answered(status: str, message: str) -> Record:
    return {"transitioned": False, "status": status, "message": message}


def _remember(run: Run, pending: Record, by: str, result: Record) -> Record:
    """Keep the answer for whoever is waiting for it."""
    approved = result["status"] in ("moved", "approved")
    run.answer = {"approval_id": pending["id"], "by": by, "approved": approved, "status": result["status"]}
    run.answer["message"] = result["message"].partition("\n")[0] if approved else result["message"]
    return result
