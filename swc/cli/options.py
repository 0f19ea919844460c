"""The arguments and options that several commands take."""

import os
from typing import Annotated

import typer

from swc_runtime.project import find_project


def workflow_file(given: str) -> str:
    """Return the file of the project's workflow with this name, unless a file has the name itself."""
    if os.path.isfile(given):
        return given
    named = find_project().workflows().get(given)
    return os.path.relpath(named) if named else given


def workflow_paths(given: list[str] | None) -> list[str]:
    return [path if os.path.isdir(path) else workflow_file(path) for path in given or ()]


FileArgument = Annotated[
    str,
    typer.Argument(
        metavar="NAME|FILE",
        callback=workflow_file,
        help="A workflow in .swc/workflows/, or a .sw or JSON file.",
    ),
]
PathsArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[PATH]...",
        callback=workflow_paths,
        help="Files, folders and names in .swc/workflows/. Default: this folder.",
    ),
]
RunArgument = Annotated[str | None, typer.Argument(metavar="[RUN]", help="Default: the latest run.")]

RunOption = Annotated[str | None, typer.Option("--run", metavar="ID", help="The run, if several are live.")]
SessionOption = Annotated[
    str | None, typer.Option("--session", metavar="ID", help="The run of this host session.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
JsonLinesOption = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
OutputOption = Annotated[
    str | None, typer.Option("--output", "-o", metavar="OUT", help="Write here, not to standard output.")
]
WorktreeOption = Annotated[
    bool, typer.Option("--worktree", help="Work in a fresh git worktree and branch, and leave it there.")
]
