"""How commands print, and how they give up."""

import io
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import typer

from swc_runtime.terminal import one_line, printable


@contextmanager
def guarded_output() -> Iterator[None]:
    """Run a command with escapes for what the output's encoding lacks, and no traceback for a full disk."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            yield
        finally:
            # The language server closes its output when it ends.
            if not sys.stdout.closed:
                sys.stdout.flush()
    except OSError as error:
        # Python would try again at exit to write what is left, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        complain(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
        sys.exit(2)


def say(text: str, *, error: bool = False) -> None:
    """Print a line at once, with its control characters made visible."""
    print(printable(text), file=sys.stderr if error else sys.stdout, flush=True)


def print_content(content: bytes) -> None:
    """Print a UTF-8 file byte for byte, or on a terminal, with its control characters made visible."""
    if sys.stdout.isatty():
        sys.stdout.write(printable(content.decode()))
    else:
        sys.stdout.buffer.write(content)


def complain(message: str) -> None:
    print(f"error: {one_line(message)}", file=sys.stderr)


def fail(message: str, status: int = 2) -> NoReturn:
    complain(message)
    raise typer.Exit(status)


def table_text(rows: list[list[str]]) -> str:
    cells = [list(map(one_line, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def clock_text(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
