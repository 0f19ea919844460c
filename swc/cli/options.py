"""The arguments and options that several commands take."""

from typing import Annotated

import typer

FileArgument = Annotated[str, typer.Argument(metavar="FILE", help="A workflow, as .sw or JSON.")]
PathsArgument = Annotated[
    list[str] | None, typer.Argument(metavar="[PATH]...", help="Files and folders. Default: this folder.")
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
