"""The one service through which a run changes. Hooks, the gateway, the agent loop and commands use it.

| Part | Gives |
|---|---|
| `Ledger` | `find`, `latest`, `place`, `changing` |
| `Gate` | `before_call`, `after_call`, `caller_of` |
| `Events` | `send` |
| `Approvals` | `waiting`, `question`, `approve`, `reject` |
| `Life` | `start`, `pause`, `resume`, `stop`, `trust` |

This module adds what concerns a host's session. One `Runs` may be shared between threads.
"""

from swc_runtime.project import ProjectError
from swc_runtime.runs.approvals import Approvals
from swc_runtime.runs.briefing import briefing_text, state_record
from swc_runtime.runs.gate import Gate
from swc_runtime.runs.moving import withdraw_interrupt
from swc_runtime.runs.rows import Session
from swc_runtime.runs.run import Run
from swc_runtime.runs.types import Caller, Record, RunError


class Runs(Gate, Approvals):
    def get_state(self, caller: Caller) -> Record | None:
        """Describe the run of `caller`, if it has one."""
        run = self.find(caller)
        return None if run is None else self.describe(run, caller.branch)

    def describe(self, run: Run, branch: str | None = None) -> Record:
        return {**state_record(run, run.place(branch)), "pending_calls": self._waiting_calls(run.id)}

    def briefing(self, caller: Caller) -> str | None:
        """Tell the agent where it stands, as at the start of a session or after compaction."""
        run = self.find(caller)
        return briefing_text(run, run.place(caller.branch)) if run and run.is_enforced else None

    def prompt(self, caller: Caller, *, by_person: bool = True) -> str | None:
        """Take note of a prompt, and return the briefing.

        Only a person's prompt lifts the lock after a final, takes up a waiting run or starts the `default`.
        """
        session = caller.session
        known = self.store.session(session) if session else None
        is_subagent = caller.parent or (known and known.parent)
        if session and by_person and not is_subagent and not self._greet(session):
            return self._start_default(session) or self.briefing(caller)
        return self.briefing(caller)

    def stop_reminder(self, caller: Caller) -> str | None:
        """Return why the agent should go on, the first time after a prompt that it stops short of a final."""
        run = self.find(caller)
        if run is None or run.status != "active" or caller.parent:
            return None
        notice = self._settle_unfinished(run, caller.branch)
        with self.changing(run) as now:
            if now.reminded or now.status != "active" or now.pending or self._waiting_calls(now.id):
                return notice
            now.reminded = True
            now.log("reminded", state=now.state)
            advice = "Carry on, or if you cannot, send the event that gives up or tell the person why."
            briefing = briefing_text(now, now.place(caller.branch))
            return f"The workflow has not reached a final state. {advice}\n{briefing}"

    def session_cleared(self, session: str) -> None:
        """Free a session's run for the next session that a person prompts."""
        for run in self.store.session_runs(session):
            with self.changing(run) as now:
                now.session = None
                now.log("session", cleared=session)

    def _greet(self, session: str) -> bool:
        """Record a person's prompt in `session`, and tell whether it has a run in this project afterwards."""
        for run in self.store.session_runs(session):
            with self.changing(run) as now:
                now.reminded = False
                # The person may have edited files since a command that they declined or cut short.
                self.store.unwatch(now.id, every_branch=True)
                withdraw_interrupt(now)
                if now.live and now.is_final:
                    self._release(now, None, "a person prompted")
        with self.store.transaction(self.project.root):
            self.store.put_session(Session(session))
            if any(map(self._is_here, self.store.session_runs(session))):
                return True
            for run in filter(Run.has_work_tree, self.store.live_runs(self.project.root, "unclaimed")):
                if run.is_final:
                    self._release(run, None, "a person prompted")
                else:
                    run.session, run.reminded = session, False
                    run.log("session", session=session)
                    self.store.unwatch(run.id, every_branch=True)
                self.store.save(run)
                if run.live:
                    return True
        return False

    def _start_default(self, session: str) -> str | None:
        """Start the project's `default`, if it has one. If that fails, refuse the session and return why."""
        try:
            default = self.project.config().default
            if default is None or self.find(Caller(session)):
                return None
            # Should this process die or be timed out, the session must not go on unenforced.
            self._put_trouble(session, "It was cut short while it was being verified.")
            self.start(default, session=session, by_person=False)
        except (RunError, ProjectError) as error:
            if self.find(Caller(session)) is None:
                return self._put_trouble(session, str(error))
        return self._put_trouble(session, None)

    def _put_trouble(self, session: str, cause: str | None) -> str | None:
        trouble = cause and (
            f"swc could not start the project's default workflow, so every tool is refused.\n{cause}\n"
            "The person must mend that, or remove `default` from .swc/config.toml, and prompt again."
        )
        with self.store.transaction(self.project.root):
            self.store.put_session(Session(session, None, trouble))
        return trouble
