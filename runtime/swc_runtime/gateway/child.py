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

from swc_runtime.gateway.launch import Launch
from swc_runtime.gateway.pipes import drain
from swc_runtime.gateway.wire import Wire
from swc_runtime.terminal import printable

_EXIT_SECONDS = 1


class _Pipes(asyncio.SubprocessProtocol):
    def __init__(self, on_junk: Callable[[], None], on_close: Callable[[], None]) -> None:
        self.wire = Wire(self._write, lambda _: on_junk())
        self.exited = asyncio.Event()
        self._on_close = on_close
        self._errors = codecs.getincrementaldecoder("utf-8")("backslashreplace")

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        process = cast(asyncio.SubprocessTransport, transport)
        self.input = cast(asyncio.WriteTransport, process.get_pipe_transport(0))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        """Pass on the server's standard error, which may end up on a terminal."""
        with suppress(OSError):
            print(printable(self._errors.decode(data)), end="", file=sys.stderr, flush=True)

    async def hear(self, output: int) -> None:
        await drain(output, self.wire.feed)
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
    output, servers_end = os.pipe()
    try:
        process, pipes = await asyncio.get_running_loop().subprocess_exec(
            lambda: _Pipes(on_junk, on_close),
            *launch.argv,
            cwd=launch.cwd,
            env=dict(launch.variables),
            stdout=servers_end,
            start_new_session=True,
        )
    except BaseException:
        os.close(output)
        raise
    finally:
        os.close(servers_end)
    hearing = asyncio.create_task(pipes.hear(output))
    hearing.add_done_callback(lambda _: os.close(output))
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
            hearing.cancel()
        with anyio.move_on_after(_EXIT_SECONDS, shield=True):
            await pipes.exited.wait()
        process.close()
