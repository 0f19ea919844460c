"""`swc fmt`."""

import difflib
import os
import sys
from typing import Annotated

import typer

from swc.cli.compiling import collector_paused, show
from swc.cli.options import workflow_paths
from swc.cli.output import complain, fail, print_content, say
from swc.resolve.loader import Malformed, Unreadable
from swc.sources import Sources, workflow_files
from swc.syntax.formatter import FormatterFault, format_text
from swc.syntax.limits import MAX_CHARACTERS
from swc_runtime.saving import save
from swc_runtime.terminal import one_line


def fmt(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH]...", help="Files and folders, or - for standard input. Default: this folder."
        ),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; fail if a file would change.")
    ] = False,
    diff: Annotated[bool, typer.Option("--diff", help="As --check, and show the changes.")] = False,
) -> None:
    """Format .sw files in place.

    Exits with 1 if a file does not parse, and with 2 if it cannot be read or written.
    """
    worst = 0
    for file in _files(workflow_paths(paths) or ["."]):
        try:
            with collector_paused():
                status = _format(file, check or diff, diff)
        except Malformed as error:
            show([error.diagnostic], {})
            status = 1
        except (Unreadable, FormatterFault) as error:
            complain(str(error))
            status = 2
        except OSError as error:
            complain(f"cannot write {file}: {error.strerror}")
            status = 2
        worst = max(worst, status)
    raise typer.Exit(worst)


def _files(paths: list[str]) -> list[str]:
    if named := [path for path in paths if path.endswith(".json") and not os.path.isdir(path)]:
        fail(f"{named[0]} is JSON, and only .sw is formatted; `swc import` prints it as .sw")
    try:
        return [file for file in workflow_files(paths) if not file.endswith(".json")]
    except Unreadable as error:
        fail(str(error))


def _format(file: str, check: bool, diff: bool) -> int:
    name, text = ("<stdin>", _standard_input()) if file == "-" else Sources().read(file)
    formatted, diagnostics = format_text(text, name)
    if diagnostics:
        show(diagnostics, {name: text})
        return 1
    if file == "-" and not check:
        print_content(formatted.encode())
    elif formatted != text and diff:
        changes = difflib.unified_diff(text.split("\n"), formatted.split("\n"), name, name, lineterm="")
        say("\n".join(changes))
    elif formatted != text:
        if not check:
            save(file, formatted.encode())
        say(f"{'would format' if check else 'formatted'} {one_line(name)}")
    return int(check and formatted != text)


def _standard_input() -> str:
    try:
        with open(sys.stdin.fileno(), encoding="utf-8-sig", closefd=False) as stream:
            return stream.read(MAX_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise Unreadable("standard input is not UTF-8 text") from None
