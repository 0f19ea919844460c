"""`swc trust`."""

import sys
from typing import Annotated

import typer

from swc.cli.output import say
from swc.cli.running import service
from swc_runtime.engine.loading import load
from swc_runtime.runs.trust import workflow_texts
from swc_runtime.terminal import one_line


def trust(
    workflow: Annotated[
        str | None,
        typer.Argument(
            metavar="[NAME|FILE]",
            help="One workflow. Default: the project's workflows, live runs and servers.",
        ),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask, even at a terminal.")] = False,
) -> None:
    """Let swc run these evidence commands and gateway servers, exactly as they are written now."""
    with service() as runs:
        if workflow is None:
            texts, broken = runs.project_texts()
        else:
            texts, broken = workflow_texts(load(runs.build(workflow))), []
        for path in broken:
            say(
                f"warning: {one_line(path)} is left out, for it has errors. `swc check` shows them.",
                error=True,
            )
        fresh = runs.untrusted(texts)
        if not fresh:
            say("There is nothing new to trust.")
            return
        say("\n".join(f"  {one_line(text)}" for text in fresh))
        if not yes and sys.stdin.isatty():
            typer.confirm("Let swc run these without asking again?", abort=True)
        runs.trust(fresh)
        say(f"Trusted in {one_line(runs.project.root)}.")
