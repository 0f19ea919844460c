"""A server as a child process. It gets exactly the variables of its `Launch`, and leaves nothing behind."""

import asyncio
import codecs
import os
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import cast

import anyio

from swc_runtime.gateway.servers import Launch
from swc_runtime.gateway.wire import Wire
from swc_runtime.terminal import printable

_EXIT_SECONDS = 1


class _Pipes(asyncio.SubprocessProtocol):
    def __init__(self, on_junk: Callable[[], None], on_close: Callable[[], None]) -> None:
        self.wire = Wire(self._write, lambda line, code: on_junk())
        self.exited = asyncio.Event()
        self._on_close = on_close
        self._errors = codecs.getincrementaldecoder("utf-8")("backslashreplace")

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        process = cast(asyncio.SubprocessTransport, transport)
        self.input = cast(asyncio.WriteTransport, process.get_pipe_transport(0))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 1:
            self.wire.feed(data)
        else:
            print(printable(self._errors.decode(data)), end="", file=sys.stderr, flush=True)

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == 1:
            self._close()

    def process_exited(self) -> None:
        self.exited.set()
        # Its last words may still be in the pipe, which a child of its own may hold open for ever.
        asyncio.get_running_loop().call_later(0.1, self._close)

    def _close(self) -> None:
        self.wire.closed.set()
        self._on_close()

    def _write(self, line: bytes) -> None:
        if not self.input.is_closing():
            self.input.write(line)


@asynccontextmanager
async def child(
    launch: Launch, on_junk: Callable[[], None], on_close: Callable[[], None]
) -> AsyncIterator[Wire]:
    """Run a server. Afterwards close its input, and a moment later end whatever is left of it."""
    process, pipes = await asyncio.get_running_loop().subprocess_exec(
        lambda: _Pipes(on_junk, on_close),
        *launch.argv,
        cwd=launch.cwd,
        env=dict(launch.variables),
        # A log may take what the server says as it is, but a terminal would obey it.
        stderr=asyncio.subprocess.PIPE if os.isatty(2) else None,
        start_new_session=True,
    )
    try:
        yield pipes.wire
    finally:
        pipes.input.close()
        try:
            with anyio.move_on_after(_EXIT_SECONDS, shield=True):
                await pipes.exited.wait()
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.get_pid(), signal.SIGKILL)
        with anyio.move_on_after(_EXIT_SECONDS, shield=True):
            await pipes.exited.wait()
        process.close()
