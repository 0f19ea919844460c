"""`swc lsp`."""

from typing import Annotated

import typer

from swc.lsp.server import serve


def lsp(stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True) -> None:
    """Run the language server on standard input and output. An editor starts this."""
    # Many clients pass --stdio unasked, and there is no other transport.
    serve()
