"""The run behind a `swc run` command: it is begun, or found again, and worked in the background."""

import json
import threading
from typing import NamedTuple

from swc_runtime.agent.crew import Settings
from swc_runtime.agent.journal import journalled
from swc_runtime.agent.loop import Outcome, work
from swc_runtime.engine.loading import load
from swc_runtime.hosts.launch.branch import Worktree, open_worktree
from swc_runtime.runs.digests import digest
from swc_runtime.runs.run import Run
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Caller, Record, RunError, UnclearRequest


class Order(NamedTuple):
    """`document` is a verified workflow, built. With `state`, only that state is worked."""

    document: Record
    task: str
    workdir: str
    worktree: bool = False
    state: str | None = None


class Job:
    """The same order takes up the same run, for as long as that is unfinished."""

    def __init__(self, runs: Runs, order: Order) -> None:
        self._runs, self._order = runs, order
        self._halt, self._done = threading.Event(), threading.Event()
        self._outcome: Outcome | Exception | None = None
        session = f"agent-{digest(json.dumps(order).encode())[:16]}"
        unfinished = next((run for run in runs.store.session_runs(session) if not run.is_final), None)
        self.worktree: Worktree | None = None
        self.is_resumed = unfinished is not None
        self.run = unfinished or self._begin(session)

    def start(self, settings: Settings) -> None:
        threading.Thread(target=self._work, args=(settings,), daemon=True).start()

    def is_done(self) -> bool:
        return self._done.is_set()

    def finish(self, seconds: float) -> Outcome:
        """Halt the loop if it is still going, giving it `seconds` to put its tools down."""
        self._halt.set()
        self._done.wait(seconds)
        if isinstance(self._outcome, Exception):
            raise self._outcome
        state = self._runs.latest(Caller(run=self.run.id)).state
        return self._outcome or Outcome("interrupted", "The loop was interrupted.", state, 0, 0, "")

    def _begin(self, session: str) -> Run:
        document, _, workdir, wants_worktree, state = self._order
        flow = load(document)
        if state is not None:
            working = [name for name, each in flow.states.items() if each.kind == "working"]
            if state not in working:
                raise UnclearRequest(
                    f"`{flow.name}` has no state `{state}` to work in. It has {', '.join(working)}."
                )
            document = {**document, "initial": state}
        if wants_worktree:
            self.worktree = open_worktree(workdir, flow.name)
            workdir = self.worktree.path
        return self._runs.latest(
            Caller(run=self._runs.start_built(document, session=session, workdir=workdir))
        )

    def _work(self, settings: Settings) -> None:
        runs, is_one_state = self._runs, self._order.state is not None
        try:
            with runs, journalled(runs.store, self.run.id, self._order.task) as conversation:
                if is_one_state and self.run.transitions:
                    # A person's yes moved it on while no loop was running.
                    outcome = Outcome(
                        "moved", f"The run has moved to `{self.run.state}`.", self.run.state, 0, 0, ""
                    )
                else:
                    halted = self._halt.is_set
                    outcome = work(
                        runs, self.run.id, conversation, settings, cancelled=halted, one_state=is_one_state
                    )
                self._close(outcome)
            self._outcome = outcome
        except OSError as error:
            self._outcome = RunError(f"The loop failed: {error}")
        except Exception as error:
            self._outcome = error
        finally:
            self._done.set()

    def _close(self, outcome: Outcome) -> None:
        if outcome.status == "moved":
            # What is proved of a workflow holds for runs from its start, so this one goes no further.
            self._runs.stop(Caller(run=self.run.id), reason="only one state was to be run")
        elif outcome.status in ("completed", "failed"):
            # The lock after a final holds a host's agent until a person's prompt. This agent is gone.
            with self._runs.changing(self.run) as run:
                run.live = False
