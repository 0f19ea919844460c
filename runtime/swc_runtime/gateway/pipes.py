"""Moving bytes through the pipes to a client and to a server, with few copies and few turns."""

import asyncio
import fcntl
import os
import sys
from collections.abc import Callable
from contextlib import suppress

_USUAL_WIDTH = 1 << 16
_GREATEST_WIDTH = 1 << 20


async def drain(source: int, feed: Callable[[bytes], None]) -> None:
    """Pass on all that the descriptor `source` gives, until it ends."""
    loop, ended = asyncio.get_running_loop(), asyncio.Event()
    # asyncio's own pipes map and unmap a fresh buffer for every read.
    buffer = memoryview(bytearray(_GREATEST_WIDTH))

    def read() -> None:
        try:
            size = os.readv(source, [buffer])
        except BlockingIOError:
            return
        except ConnectionError:
            size = 0
        if size:
            widen(source, size)
            feed(bytes(buffer[:size]))
        else:
            loop.remove_reader(source)
            ended.set()

    try:
        loop.add_reader(source, read)
    except PermissionError:
        # A file cannot be waited on, and need not be.
        while not ended.is_set():
            read()
    try:
        await ended.wait()
    finally:
        loop.remove_reader(source)


def widen(pipe: int, size: int) -> None:
    """Enlarge a pipe that `size` bytes would fill. Others stay, since a user's pipes share one allowance."""
    if sys.platform == "linux" and size >= _USUAL_WIDTH:
        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _GREATEST_WIDTH)
