"""`swc import`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from swc.canonical.importing import callee_texts, file_name, source_text
from swc.canonical.reader import read_json
from swc.cli.compiling import collector_paused, read_or_exit, show
from swc.cli.output import fail, print_content
from swc.resolve.linker import is_json
from swc.syntax.parser import parse
from swc.syntax.phrases import name_text
from swc_runtime.saving import save


def import_(
    file: Annotated[
        str, typer.Argument(metavar="FILE.json", help="A workflow, bare or inside `definition`.")
    ],
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="OUT", help="Write here, and the workflows it calls beside it."
        ),
    ] = None,
) -> None:
    """Print workflow JSON as .sw, with whatever mistakes `swc check` would find in it."""
    source = read_or_exit(file)
    if not is_json(source):
        fail(f"{file} is not JSON")
    with collector_paused():
        read, problems = read_json(source.text, source.file)
        show(problems, {source.file: source.text})
        if any(each.severity == "error" for each in problems):
            raise typer.Exit(1)
        text, callees = source_text(read), list(dict.fromkeys(callee_texts(read)))
        if unspellable := parse(text, file)[1]:
            fail(f"{file} cannot be written as .sw: {unspellable[0].message}", 1)
    if output is not None and output != "-":
        _save_all(output, text, callees)
        return
    for name, callee in callees:
        comment = "".join(f"# {line}".rstrip() + "\n" for line in callee.splitlines())
        text += f"\n# The workflow that is called as {name_text(name)}:\n#\n{comment}"
    if callees:
        print("note: the workflows that it calls are in comments; -o writes a file for each", file=sys.stderr)
    print_content(text.encode())


def _save_all(output: str, text: str, callees: list[tuple[str, str]]) -> None:
    """Write every file, or none if that would replace one that holds something else."""
    files = [(output, text)]
    files += [(os.path.join(os.path.dirname(output), file_name(name)), callee) for name, callee in callees]
    try:
        planned: dict[str, bytes] = {}
        for path, content in files:
            held = Path(path).read_bytes() if os.path.isfile(path) else b""
            if planned.setdefault(os.path.realpath(path), held or content.encode()) != content.encode():
                fail(f"{path} holds something else, or is needed for two workflows; choose an empty folder")
        for path, content in files:
            save(path, content.encode())
    except OSError as error:
        fail(f"cannot write {error.filename}: {error.strerror}")
