"""`swc start`."""

from typing import Annotated

import typer

from swc.cli.output import say
from swc.cli.running import service, state_text
from swc_runtime.runs.trust import workflow_texts
from swc_runtime.runs.types import Caller
from swc_runtime.terminal import one_line


def start(
    workflow: Annotated[
        str,
        typer.Argument(
            metavar="NAME|FILE",
            help="A workflow in .swc/workflows/, or a file. Naming a file trusts its commands.",
        ),
    ],
    session: Annotated[
        str | None,
        typer.Option(metavar="ID", help="The host session to bind. Default: the next one that you prompt."),
    ] = None,
) -> None:
    """Verify a workflow and start a run of it."""
    with service() as runs:
        run = runs.latest(Caller(run=runs.start(workflow, session=session or None)))
        say(state_text(runs.describe(run)))
        if untrusted := runs.untrusted(workflow_texts(run.flow)):
            listed = "".join(f"\n  {one_line(text)}" for text in untrusted)
            say(f"note: events that need these are refused until you run `swc trust`:{listed}", error=True)
        unfinished = runs.store.live_runs(runs.project.root, "unfinished")
        if others := [each.id for each in unfinished if each.id != run.id]:
            say(f"note: also live: {', '.join(others)}. `swc stop --run ID` ends one.", error=True)
