"""`swc graph`."""

import os
import sys
from importlib import import_module
from typing import Annotated, Literal

import typer

from swc.cli.compiling import collector_paused, compilation_or_exit, deliver, program_of, show
from swc.cli.options import FileArgument, OutputOption
from swc.cli.output import fail
from swc.compiler import Compilation
from swc.diagnostics import Diagnostic
from swc.graph.layout import TooTangled
from swc.graph.picture import picture

_BY_SUFFIX = {".svg": "svg", ".dot": "dot", ".gv": "dot"}


def graph(
    file: FileArgument,
    notation: Annotated[
        Literal["mermaid", "dot", "svg"] | None,
        typer.Option("--format", help="Default: by the name of OUT, else mermaid."),
    ] = None,
    output: OutputOption = None,
    trace: Annotated[bool, typer.Option("--trace", help="Mark the run of the first counterexample.")] = False,
    line: Annotated[
        int | None, typer.Option("--line", metavar="N", help="Trace the counterexample reported on line N.")
    ] = None,
) -> None:
    """Draw a workflow. One that fails verification is drawn too, with what is dead marked."""
    suffix = os.path.splitext(output or "")[1].lower()
    if suffix in (".json", ".png", ".pdf", ".jpg"):
        fail(f"{output} is no name for Mermaid, DOT or SVG; end it in .mmd, .dot or .svg")
    compilation = compilation_or_exit(file)
    show(compilation.errors, compilation.texts)
    program = compilation.program or program_of(compilation)
    traced = _counterexample(compilation, line) if trace or line is not None else None
    render = import_module(f"swc.graph.{notation or _BY_SUFFIX.get(suffix, 'mermaid')}").render
    try:
        with collector_paused():
            text = render(picture(program, compilation.diagnostics, traced))
    except TooTangled:
        fail("this workflow has too many long arrows to lay out as SVG; try --format dot", 1)
    deliver(text.encode(), output)


def _counterexample(compilation: Compilation, line: int | None) -> Diagnostic | None:
    # The report is of this workflow alone, and the diagnostics leave out what a comment has silenced.
    own = {each.span for each in compilation.report.diagnostics} if compilation.report else set()
    found = [each for each in compilation.diagnostics if each.trace and each.span in own]
    if line is not None:
        found = [each for each in found if each.span.line <= line <= each.span.end_line]
        if not found:
            fail(f"no counterexample is reported on line {line}")
    if not found:
        print("note: there is no counterexample to trace", file=sys.stderr)
    return min(found, key=lambda each: each.severity != "error", default=None)
