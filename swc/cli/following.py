"""Showing a run while it goes on: in the terminal view, as lines of text, or as JSON Lines."""

import json
import os
import select
import sys
import time
from collections.abc import Callable, Collection

from swc.cli.output import say
from swc.cli.running import person
from swc_runtime.runs.briefing import question_text
from swc_runtime.runs.history import ROUTINE, entry_record, entry_text, read_log
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Caller, RunError
from swc_runtime.terminal import one_line

_POLL_SECONDS = 0.05


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def show_view(runs: Runs, run_id: str, is_over: Callable[[], bool] = lambda: False) -> None:
    from swc_runtime.agent.view import RunView

    RunView(runs, run_id, person(), is_over).run()


class Printer:
    """Prints a run's log from `after` on, and puts its questions on the standard error.

    As text, it leaves out the routine entries, and the `unsaid` ones.
    """

    def __init__(
        self, runs: Runs, run_id: str, *, as_json: bool, after: int = 0, unsaid: Collection[str] = ()
    ) -> None:
        self._runs, self._run_id, self._as_json = runs, run_id, as_json
        self._caller, self._seq = Caller(run=run_id), after
        self._unsaid = {*ROUTINE, *unsaid}
        self._asked: str | None = None
        self._has_person = sys.stdin.isatty()

    def follow(self, is_over: Callable[[], bool]) -> None:
        while not is_over():
            self.catch_up()
            self._ask()
            time.sleep(_POLL_SECONDS)
        self.catch_up()

    def catch_up(self) -> None:
        for entries in read_log(self._runs.store, self._run_id, self._seq):
            self._seq = entries[-1].seq
            records = [entry_record(self._run_id, entry) for entry in entries]
            if self._as_json:
                print("\n".join(map(json.dumps, records)), flush=True)
            elif lines := [
                one_line(entry_text(each)) for each in records if each["event"] not in self._unsaid
            ]:
                say("\n".join(lines))

    def _ask(self) -> None:
        """Never block, for the answer may come from elsewhere."""
        asked = next(iter(self._runs.waiting(self._caller)), None)
        if asked and asked["id"] != self._asked:
            self._asked = asked["id"]
            self.catch_up()
            waiting = f"Waiting for `swc approve {asked['id']}` or `swc reject {asked['id']}`."
            prompt = "Approve? Type y, or n and any reason, then Enter."
            say(f"{question_text(asked)}\n{prompt if self._has_person else waiting}", error=True)
        if asked and self._has_person and select.select([sys.stdin], [], [], 0)[0]:
            self._answer(asked["id"], sys.stdin.readline())

    def _answer(self, approval: str, line: str) -> None:
        word, _, reason = line.strip().partition(" ")
        self._asked, self._has_person = None, bool(line)
        try:
            if word.lower() in ("y", "yes"):
                self._runs.approve(self._caller, by=person(), approval=approval)
            elif word.lower() in ("n", "no"):
                result = self._runs.reject(
                    self._caller, by=person(), reason=reason or None, approval=approval
                )
                say(result["message"], error=True)
        except RunError as error:
            say(str(error), error=True)
