"""`swc hook [HOST] [--lines]`. It starts afresh for every tool call, so it loads as little as it can."""

import gc
import os
import sys
from typing import NoReturn

USAGE = """\
Usage: swc hook [HOST] [--lines]

  Answer one event of an agent host, read as JSON from standard input. `swc init` has hosts run this.
  HOST is claude-code, codex, opencode, pi, cursor or omx; without it, the payload tells.
  With --lines, answer each line of input with a line, until it ends.
"""


def main() -> None:
    words = sys.argv[2:]
    names = [word for word in words if word != "--lines"]
    stays = len(names) < len(words)
    if names in (["--help"], ["-h"]):
        print(USAGE, end="")
        return
    if not stays:
        gc.disable()
    try:
        from swc.running import open_runs
        from swc_runtime.hosts.hook import ADAPTERS, answer
    except Exception as error:
        _block(f"swc is not installed properly ({error!r}). Ask the user to install it again.\n")
    if len(names) > 1 or not set(names) <= set(ADAPTERS) or sys.stdin.isatty():
        _block(USAGE)
    for raw in sys.stdin.buffer if stays else [sys.stdin.buffer.read()]:
        sys.stdout.write(answer(names[0] if names else None, raw, open_runs))
        sys.stdout.flush()
    # Everything is committed, and the host is waiting while the interpreter is torn down.
    os._exit(0)


def _block(reason: str) -> NoReturn:
    """Every host refuses the call when its hook exits with 2 and gives a reason."""
    sys.stderr.write(reason)
    sys.exit(2)
