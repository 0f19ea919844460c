"""What every command that takes a workflow shares: compile it, or say why not and exit."""

import gc
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TextIO

import typer

from swc.cli.output import fail, print_content
from swc.compiler import Compilation
from swc.diagnostics import Diagnostic
from swc.program import Program
from swc.render.text import render
from swc.resolve.loader import Source, Unreadable
from swc.sources import Sources, compile_file, workflow_files
from swc_runtime.saving import save


def compile_or_exit(path: str | os.PathLike[str], *, verify: bool = True, warn: bool = False) -> Program:
    """Return the program at `path`. Exit with 1 on errors, and with 2 if there is no workflow to read.

    Warnings are shown only if asked for with `warn`.
    """
    compilation = compilation_or_exit(path, verify=verify)
    show(compilation.diagnostics if warn else compilation.errors, compilation.texts)
    return program_of(compilation)


def compilation_or_exit(path: str | os.PathLike[str], *, verify: bool = True) -> Compilation:
    try:
        with collector_paused():
            return compile_file(path, verify=verify)
    except Unreadable as error:
        fail(str(error))


def program_of(compilation: Compilation) -> Program:
    """Return the program, or exit if there are errors or the file is a library."""
    if not compilation.ok:
        raise typer.Exit(1)
    if compilation.program is None:
        fail(f"{compilation.file} is a library: it has no `workflow` line")
    return compilation.program


def files_or_exit(paths: Sequence[str] | None) -> list[str]:
    """List the files in `paths`, or in this folder. Finding none is an error, so that CI cannot pass idly."""
    try:
        files = workflow_files(paths or ["."])
    except Unreadable as error:
        fail(str(error))
    if not files:
        fail(f"there is no .sw file or workflow JSON in {', '.join(paths or ['this folder'])}")
    return files


def read_or_exit(path: str | os.PathLike[str]) -> Source:
    try:
        return Sources().read(path)
    except Unreadable as error:
        fail(str(error))


def show(diagnostics: Iterable[Diagnostic], texts: Mapping[str, str], stream: TextIO | None = None) -> None:
    """Print diagnostics for a person, by default on standard error."""
    stream = stream or sys.stderr
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    stream.write(render(diagnostics, texts, colour))


def deliver(content: bytes, output: str | None) -> None:
    """Write what a command made to the file `output`, or else to standard output."""
    if output is None or output == "-":
        print_content(content)
    elif os.path.realpath(output).endswith(".sw"):
        fail(f"{output} is a name for source, which this would write over")
    else:
        try:
            save(output, content)
        except OSError as error:
            fail(f"cannot write {output}: {error.strerror}")


@contextmanager
def collector_paused() -> Iterator[None]:
    """Compiling makes many objects and frees few, so the cycle collector would scan them in vain."""
    gc.disable()
    try:
        yield
    finally:
        # Nor is it to scan them afterwards, or at exit: what is no longer referred to is still freed.
        gc.freeze()
        gc.enable()
