"""`swc status`."""

import json

from swc.cli.options import JsonOption, RunOption, SessionOption
from swc.cli.output import say
from swc.cli.running import service, show_waiting, state_text
from swc_runtime.runs.types import Caller, NoRun

_NO_RUN = {"run_id": None, "workflow": None, "state": None, "is_final": False, "enforced": False}


def status(as_json: JsonOption = False, run: RunOption = None, session: SessionOption = None) -> None:
    """Show where the run stands, and what waits for your answer."""
    caller = Caller(session, run=run)
    with service() as runs:
        try:
            record = runs.describe(runs.latest(caller))
            text = state_text(record)
        except NoRun as error:
            record, text = {**_NO_RUN, "pending_approval": None}, str(error)
        waiting = runs.waiting(caller)
    if as_json:
        print(json.dumps({**record, "waiting": waiting}, indent=2))
    else:
        say(text)
        show_waiting(waiting)
