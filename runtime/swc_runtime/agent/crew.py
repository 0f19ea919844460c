"""What all the workers of one run share: the service, the settings, the steps left and the signal to halt."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple, TypeAlias

from swc_runtime.agent.client import Server
from swc_runtime.agent.models import Models, ToolMode
from swc_runtime.agent.servers import Servers
from swc_runtime.runs.run import Run
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Caller, RunError

USUAL_STEPS = 50
POLL_SECONDS = 0.1

Status: TypeAlias = Literal[
    "completed", "failed", "stopped", "moved", "waiting", "aborted", "stuck", "error", "interrupted"
]


class Settings(NamedTuple):
    """`on_question` is what to do when the run needs a person: `wait` for them, `reject`, or `return`."""

    models: Models
    mode: ToolMode = "auto"
    max_steps: int = USUAL_STEPS
    on_question: Literal["wait", "reject", "return"] = "wait"


class Halt(Exception):
    """The loop ends, though the run has not."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(message)
        self.status = status


class Crew:
    def __init__(self, runs: Runs, run_id: str, settings: Settings, cancelled: Callable[[], bool]) -> None:
        self.runs, self.run_id, self.settings = runs, run_id, settings
        self.servers = Servers(runs)
        self.steps = self.tokens = 0
        self.last_words = ""
        self.without_tools: set[str] = set()
        """The models that `auto` has found unable to call tools natively."""
        self._cancelled, self._closed = cancelled, False
        self._ollamas: dict[str | None, Server] = {}
        self._lock = threading.Lock()

    def close(self) -> None:
        self._closed = True
        self.servers.close()
        for server in self._ollamas.values():
            server.close()  # type: ignore[no-untyped-call]

    def is_halted(self) -> bool:
        return self._closed or self._cancelled()

    def run(self) -> Run:
        return self.runs.latest(Caller(run=self.run_id))

    def server(self, url: str | None) -> Server:
        with self._lock:
            if url not in self._ollamas:
                self._ollamas[url] = Server(url)
            return self._ollamas[url]

    def take_step(self) -> int:
        with self._lock:
            if self.steps >= self.settings.max_steps:
                raise Halt("aborted", f"All {self.steps} steps are spent (--max-steps).")
            self.steps += 1
            return self.steps

    def count(self, tokens: int) -> None:
        with self._lock:
            self.tokens += tokens

    def note(self, run: Run, event: str, **fields: object) -> None:
        """Add to the run's log, unless it has ended."""
        with self.runs.changing(run, flush=False) as now:
            if now.is_unfinished:
                now.log(event, **fields)

    def await_person(self, approval: str | None, is_over: Callable[[], bool]) -> None:
        """Wait until `is_over`, for an answer to the question `approval`, or with None, for `swc resume`."""
        policy, caller = self.settings.on_question, Caller(run=self.run_id)
        if approval and policy == "reject":
            with suppress(RunError):  # Another branch may have answered first.
                self.runs.reject(caller, by="swc", reason="nobody is there to answer", approval=approval)
        while not is_over() and not self.is_halted():
            if policy != "wait":
                what = f"`swc approve {approval}` or `swc reject`" if approval else "`swc resume`"
                raise Halt("waiting", f"The run is waiting for a person to run {what}.")
            time.sleep(POLL_SECONDS)
