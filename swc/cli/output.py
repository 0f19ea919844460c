"""How commands print, and how they give up."""

import sys
import time
from typing import NoReturn, TextIO

import typer

from swc_runtime.terminal import one_line, printable


def say(text: str, *, error: bool = False) -> None:
    """Print a line at once, with its control characters made visible."""
    stream = sys.stderr if error else sys.stdout
    write(f"{printable(text)}\n", stream)
    stream.flush()


def write(text: str, stream: TextIO) -> None:
    """Write `text`, with escapes for what the stream's encoding lacks."""
    encoding = stream.encoding or "utf-8"
    stream.write(text.encode(encoding, "backslashreplace").decode(encoding))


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
