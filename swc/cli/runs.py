"""`swc runs`."""

import json
import time
from typing import Annotated

import typer

from swc.cli.running import say, service
from swc_runtime.terminal import one_line

app = typer.Typer(add_completion=False, rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def list_runs(
    context: typer.Context,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
    everywhere: Annotated[bool, typer.Option("--all", help="List the runs of every project.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="List at most this many.")] = 50,
) -> None:
    """List this project's runs, latest first."""
    if context.invoked_subcommand is not None:
        return
    with service() as runs:
        found = runs.store.history(None if everywhere else runs.project.root, limit + 1)
    if as_json:
        for run in found[:limit]:
            print(json.dumps({"event": "run", "run_id": run["id"], **run}))
    elif found:
        rows = [["RUN", "STARTED", "WORKFLOW", "STATE", "STATUS", "PROJECT" if everywhere else "SESSION"]]
        for run in found[:limit]:
            started = time.strftime("%Y-%m-%d %H:%M", time.localtime(run["started"]))
            status = "waiting" if run["waiting"] and run["status"] == "active" else run["status"]
            last = run["project"] if everywhere else run["session"] or "-"
            rows.append(
                [one_line(cell) for cell in (run["id"], started, run["workflow"], run["state"], status, last)]
            )
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        say("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))
    else:
        say("There are no runs yet. Start one with `swc start NAME`.")
    if len(found) > limit:
        say(f"note: these are the latest {limit}. --limit N lists more.", error=True)
