"""`swc build`."""

import sys
from typing import Annotated, Literal

import typer

from swc.canonical.emit import emit, json_text, statewright
from swc.canonical.portability import Extension, extensions
from swc.cli.compiling import collector_paused, compile_or_exit, deliver
from swc.cli.options import FileArgument, OutputOption
from swc.cli.output import fail
from swc_runtime.terminal import one_line


def build(
    file: FileArgument,
    output: OutputOption = None,
    target: Annotated[
        Literal["swc", "statewright"], typer.Option(help="`statewright` writes no extensions.")
    ] = "swc",
    weaken: Annotated[
        bool, typer.Option("--weaken", help="With --target statewright, go on without what it lacks.")
    ] = False,
) -> None:
    """Verify a workflow and write its canonical JSON."""
    if weaken and target != "statewright":
        fail("--weaken goes with --target statewright")
    program = compile_or_exit(file, warn=True)

    with collector_paused():
        found = extensions(program.workflow)
        needed = [each for each in found if each.needed]
        if target == "statewright" and needed and not weaken:
            _list("error: Statewright cannot enforce all of this workflow:", needed)
            print("help: --weaken builds it without these", file=sys.stderr)
            raise typer.Exit(1)
        document = emit(program) if target == "swc" else statewright(program.workflow)
        content = json_text(document).encode(errors="backslashreplace")
    _list(
        "note: only swc's runtime enforces:" if target == "swc" else "warning: left out for Statewright:",
        found,
    )
    deliver(content, output)


def _list(title: str, found: list[Extension]) -> None:
    if found:
        print(title, *(f"  {one_line(each.text)}" for each in found), sep="\n", file=sys.stderr)
