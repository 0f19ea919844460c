"""`swc runs`."""

import json
import os
import sys
from typing import Annotated

import typer

from swc.cli.options import JsonLinesOption, OutputOption
from swc.cli.output import clock_text, say, table_text
from swc.cli.running import person, service
from swc_runtime.engine.wording import counted
from swc_runtime.runs.types import Caller, RunError, UnclearRequest

app = typer.Typer(add_completion=False, rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def list_runs(
    context: typer.Context,
    as_json: JsonLinesOption = False,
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
            status = "waiting" if run["waiting"] and run["status"] == "active" else run["status"]
            last = run["project"] if everywhere else run["session"] or "-"
            rows.append([run["id"], clock_text(run["started"]), run["workflow"], run["state"], status, last])
        say(table_text(rows))
    else:
        say("There are no runs yet. Start one with `swc start NAME`.")
    if len(found) > limit:
        say(f"note: these are the latest {limit}. --limit N lists more.", error=True)


@app.command()
def export(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[RUN]...", help="Default: this project's runs.")
    ] = None,
    everywhere: Annotated[bool, typer.Option("--all", help="Export the runs of every project.")] = False,
    output: OutputOption = None,
) -> None:
    """Write runs, with their workflows and logs, as an archive that `swc runs import` reads."""
    from swc_runtime.runs.archive import export_runs
    from swc_runtime.saving import save

    with service() as runs:
        if names:
            ids = list(dict.fromkeys(runs.latest(Caller(run=name)).id for name in names))
        else:
            found = runs.store.history(None if everywhere else runs.project.root, sys.maxsize)
            ids = [run["id"] for run in reversed(found)]
        lines = (f"{line}\n" for line in export_runs(runs.store, ids))
        if output in (None, "-"):
            sys.stdout.writelines(lines)
        else:
            # Like the store that it comes from, a new archive is for its owner alone.
            os.umask(0o077)
            try:
                save(output, "".join(lines).encode())
            except OSError as error:
                raise RunError(f"{output} cannot be written: {error.strerror}.") from error
    say(f"Exported {counted(len(ids), 'run')}.", error=True)


@app.command("import")
def import_(
    path: Annotated[str, typer.Argument(metavar="FILE", help="An archive, or - for standard input.")],
) -> None:
    """Add the runs of an archive to the store: all of them, or if anything is wrong, none."""
    from swc_runtime.runs.importing import import_runs

    with service() as runs:
        person()
        try:
            with open(0 if path == "-" else path, encoding="utf-8-sig", errors="replace") as archive:
                outcomes = import_runs(runs.store, archive)
        except OSError as error:
            raise UnclearRequest(f"{path} cannot be read: {error.strerror}.") from error
    told = [f"Imported {counted(outcomes['added'], 'run')}"]
    told += [f"took {outcomes['updated']} further"] * ("updated" in outcomes)
    told += [f"the store already had {outcomes['known']}"] * ("known" in outcomes)
    say(f"{'; '.join(told)}.")
    if outcomes["added"]:
        say("note: an archive carries no trust. Run `swc trust` where a run is to go on.", error=True)


@app.command()
def attach(run: Annotated[str, typer.Argument(metavar="RUN", help="A live run's id.")]) -> None:
    """Make this project's folder the work tree of a run, after the tree was moved or copied here."""
    with service() as runs:
        attached = runs.attach(Caller(run=run), by=person())
    say(f"Run {attached.id} now works in {attached.workdir}.")
