"""`swc check`."""

import sys
from importlib import import_module
from typing import Annotated, Literal

import typer

from swc.cli.compiling import collector_paused, files_or_exit, show
from swc.cli.hosts import known_hosts
from swc.cli.options import PathsArgument
from swc.cli.output import complain
from swc.compiler import distinct
from swc.diagnostics import Diagnostic
from swc.render.summary import soundness, tally
from swc.resolve.loader import Unreadable
from swc.sources import Sources, compile_file

_RENDERERS = {"json": "records", "sarif": "sarif", "github": "github"}


def check(
    paths: PathsArgument = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    output: Annotated[
        Literal["text", "json", "sarif", "github"], typer.Option("--format", help="How to print diagnostics.")
    ] = "text",
    host: Annotated[
        str | None,
        typer.Option(
            "--host", metavar="HOST", help="Tell which rules this host enforces, and which it advises."
        ),
    ] = None,
) -> None:
    """Verify workflows and prove their properties.

    Exits with 1 if there are errors, and with 2 if a file cannot be read.
    """
    hosts = known_hosts([host]) if host else []
    files = files_or_exit(paths)
    sources = Sources()
    found: list[Diagnostic] = []
    texts: dict[str, str] = {}
    sound: list[str] = []
    reports: list[object] = []
    unread = 0
    for file in files:
        try:
            with collector_paused():
                compilation = compile_file(file, sources)
        except Unreadable as error:
            complain(str(error))
            unread += 1
            continue
        found += compilation.diagnostics
        if compilation.diagnostics:
            texts |= compilation.texts
        if compilation.ok:
            sound.append(soundness(compilation, in_full=len(files) == 1))
        if hosts and compilation.ok and compilation.program:
            from swc.render.hosts import host_record, host_text

            sound.append(host_text(compilation.program, *hosts))
            reports.append({"file": file, **host_record(compilation.program, *hosts)})
    found = distinct(found)

    if output == "text":
        show(found, texts, sys.stdout)
        sys.stdout.write("".join(sound) + tally(found, len(files) - unread))
    else:
        more = {"hosts": reports} if hosts and output == "json" else {}
        sys.stdout.write(import_module(f"swc.render.{_RENDERERS[output]}").render(found, **more))
    failed = any(strict or diagnostic.severity == "error" for diagnostic in found)
    raise typer.Exit(2 if unread else int(failed))
