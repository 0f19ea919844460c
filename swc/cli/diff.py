"""`swc diff`."""

import json
from typing import Annotated, Literal

import typer

from swc.cli.compiling import compile_or_exit
from swc.cli.options import workflow_file
from swc.cli.output import fail
from swc.render.records import step_record
from swc.verify.diff.compare import Difference, compare
from swc.verify.report import Undecided
from swc.verify.trace import trace_lines
from swc_runtime.terminal import printable

_MEANINGS = {
    "equivalent": "both permit the same runs",
    "tighter": "the new workflow permits nothing new, and refuses something",
    "looser": "the new workflow permits something new, and refuses nothing",
    "incomparable": "each permits something that the other does not",
}


def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help="The workflow before the edit, .sw or JSON.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The workflow after it.")],
    format: Annotated[Literal["text", "json"], typer.Option(help="How to print the answer.")] = "text",
) -> None:
    """Tell whether NEW lets the agent do anything that OLD does not, over whole runs.

    Exits with 1 if so.
    """
    before, after = (compile_or_exit(workflow_file(path), verify=False).workflow for path in (old, new))
    try:
        difference = compare(before, after)
    except Undecided as reason:
        fail(f"undecided: the workflows could not be compared, because {reason}", 1)
    print(_as_json(difference) if format == "json" else _as_text(difference))
    raise typer.Exit(int(difference.newly_allowed is not None))


def _as_json(difference: Difference) -> str:
    runs = {name: run and [step_record(step) for step in run] for name, run in difference._asdict().items()}
    return json.dumps({"verdict": difference.verdict, **runs}, indent=2)


def _as_text(difference: Difference) -> str:
    lines = [f"{difference.verdict}: {_MEANINGS[difference.verdict]}"]
    for title, run in zip(
        ("Only the new one permits:", "Only the old one permits:"), difference, strict=True
    ):
        if run is not None:
            lines += ["", title, *(f"  {printable(line)}" for line in trace_lines(run))]
    return "\n".join(lines)
