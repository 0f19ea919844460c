"""`swc log`."""

import json
import time
from typing import Annotated

import typer

from swc.cli.options import JsonLinesOption, RunArgument, RunOption, SessionOption
from swc.cli.output import say
from swc.cli.running import service
from swc_runtime.runs.history import entry_record, entry_text, read_log
from swc_runtime.runs.types import Caller
from swc_runtime.terminal import one_line


def log(
    run_id: RunArgument = None,
    as_json: JsonLinesOption = False,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep printing until the run ends.")] = False,
    run: RunOption = None,
    session: SessionOption = None,
) -> None:
    """Print every decision, event, measurement and approval of a run."""
    with service() as runs:
        found = runs.latest(Caller(session, run=run_id or run))
        for entries in read_log(runs.store, found.id, follow=follow):
            records = [entry_record(found.id, entry) for entry in entries]
            if as_json:
                print("\n".join(map(json.dumps, records)), flush=True)
            else:
                clocks = (time.strftime("%H:%M:%S", time.localtime(entry.at)) for entry in entries)
                say(
                    "\n".join(
                        f"{at}  {one_line(entry_text(each))}"
                        for at, each in zip(clocks, records, strict=True)
                    )
                )
