"""JSON-RPC with a child process, a message a line, as a dispatcher for the SDK's client.

Every proxied call passes through here. The SDK's own transport takes several tasks and queues for each
message, gives a child variables that cannot be withheld, and lets a line grow without bound.
"""

import asyncio
import os
import signal
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from itertools import count
from typing import Any, NamedTuple, cast

import anyio
from anyio.abc import TaskGroup, TaskStatus
from mcp.shared.dispatcher import CallOptions, OnNotify, OnNotifyIntercept, OnRequest
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from mcp.types import CONNECTION_CLOSED, INTERNAL_ERROR
from pydantic_core import from_json, to_json

from swc_runtime.gateway.servers import Launch
from swc_runtime.runs.types import Record

LONGEST_LINE = 64 << 20
_EXIT_SECONDS = 1
_Params = Mapping[str, Any] | None


class _Inbound(NamedTuple):
    """As much of a dispatch context as the SDK's client reads."""

    request_id: Any


class Wire(asyncio.SubprocessProtocol):
    """`on_junk` is told of each line that is not a message, and `on_close` that no more will come."""

    def __init__(self, on_junk: Callable[[], None], on_close: Callable[[], None]) -> None:
        self._on_junk, self._on_close = on_junk, on_close
        self._ids = count(1)
        self._waiting: dict[object, asyncio.Future[Record]] = {}
        self._reports: dict[object, Callable[..., Any]] = {}
        self._partial = bytearray()
        self._inbox: asyncio.Queue[Record] = asyncio.Queue()
        self._undelivered = 0
        self.closed, self.exited = asyncio.Event(), asyncio.Event()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        process = cast(asyncio.SubprocessTransport, transport)
        self._input = cast(asyncio.WriteTransport, process.get_pipe_transport(0))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        *lines, rest = data.split(b"\n")
        if lines and self._partial:
            lines[0] = bytes(self._partial) + lines[0]
            self._partial.clear()
        self._partial += rest
        if len(self._partial) > LONGEST_LINE:
            self._partial.clear()
            self._on_junk()
        for line in lines:
            try:
                self._receive(from_json(line))
            except ValueError:
                if line.strip():
                    self._on_junk()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == 1:
            self.closed.set()

    def process_exited(self) -> None:
        self.exited.set()
        # Its last words may still be in the pipe, which a child of its own may hold open for ever.
        asyncio.get_running_loop().call_later(0.1, self.closed.set)

    async def send_raw_request(self, method: str, params: _Params, opts: CallOptions | None = None) -> Record:
        if self.closed.is_set():
            raise _closed()
        opts, params = opts or {}, dict(params or {})
        key = opts.get("request_id") or next(self._ids)
        if "on_progress" in opts:
            self._reports[key] = opts["on_progress"]
            params["_meta"] = {**params.get("_meta", {}), "progressToken": key}
        reply = self._waiting[key] = asyncio.get_running_loop().create_future()
        self._write({"id": key, "method": method, "params": params})
        try:
            return await reply
        except asyncio.CancelledError:
            if opts.get("cancel_on_abandon", True):
                self._write({"method": "notifications/cancelled", "params": {"requestId": key}})
            raise
        finally:
            del self._waiting[key]
            self._reports.pop(key, None)

    async def notify(self, method: str, params: _Params, opts: CallOptions | None = None) -> None:
        self._write({"method": method, "params": params or {}})

    async def run(
        self,
        on_request: OnRequest,
        on_notify: OnNotify,
        on_notify_intercept: OnNotifyIntercept | None = None,
        *,
        task_status: TaskStatus[None] = anyio.TASK_STATUS_IGNORED,
    ) -> None:
        try:
            async with anyio.create_task_group() as group:
                group.start_soon(self._deliver, group, on_request, on_notify, on_notify_intercept)
                task_status.started()
                await self.closed.wait()
                self._on_close()
                with anyio.move_on_after(_EXIT_SECONDS):
                    await self._inbox.join()
                group.cancel_scope.cancel()
        finally:
            self.closed.set()
            for reply in self._waiting.values():
                if not reply.done():
                    reply.set_exception(_closed())

    def _receive(self, message: Any) -> None:
        match message:
            case {"method": str()} if isinstance(message.get("params") or {}, dict):
                self._enqueue(message)
            case {"id": int() | str(), "result": dict()} | {
                "id": int() | str() | None,
                "error": {"code": int(), "message": str()},
            }:
                # A result must not overtake the progress that came before it.
                (self._enqueue if self._undelivered else self._settle)(message)
            case _:
                raise ValueError

    def _enqueue(self, message: Record) -> None:
        self._undelivered += 1
        self._inbox.put_nowait(message)

    def _settle(self, message: Record) -> None:
        reply = self._waiting.get(message["id"])
        if reply is None or reply.done():
            return
        if isinstance(message.get("result"), dict):
            reply.set_result(message["result"])
        else:
            error = message["error"]
            reply.set_exception(MCPError(error["code"], error["message"], error.get("data")))

    async def _deliver(
        self,
        group: TaskGroup,
        on_request: OnRequest,
        on_notify: OnNotify,
        intercept: OnNotifyIntercept | None,
    ) -> None:
        while True:
            message = await self._inbox.get()
            method, params = message.get("method"), message.get("params") or {}
            if not isinstance(method, str):
                self._settle(message)
            elif "id" in message:
                group.start_soon(self._answer, on_request, message)
            elif method == "notifications/progress":
                await self._report(params)
            elif not (intercept and intercept(method, params)):
                await on_notify(cast(Any, _Inbound(None)), method, params)
            self._undelivered -= 1
            self._inbox.task_done()

    async def _report(self, params: Record) -> None:
        match params:
            case {"progressToken": int(key), "progress": int() | float()} if key in self._reports:
                await self._reports[key](params["progress"], params.get("total"), params.get("message"))

    async def _answer(self, on_request: OnRequest, message: Record) -> None:
        key = message["id"]
        try:
            result = await on_request(cast(Any, _Inbound(key)), message["method"], message.get("params"))
            self._write({"id": key, "result": result})
        except (MCPError, ValueError) as error:
            code = error.code if isinstance(error, MCPError) else INTERNAL_ERROR
            self._write({"id": key, "error": {"code": code, "message": str(error)}})

    def _write(self, message: Record) -> None:
        if not self._input.is_closing():
            self._input.write(to_json({"jsonrpc": "2.0", **message}) + b"\n")


@asynccontextmanager
async def child(
    launch: Launch, on_junk: Callable[[], None], on_close: Callable[[], None]
) -> AsyncIterator[Wire]:
    """Run a server. Afterwards close its input, and a moment later end whatever is left of it."""
    process, wire = await asyncio.get_running_loop().subprocess_exec(
        lambda: Wire(on_junk, on_close),
        *launch.argv,
        cwd=launch.cwd,
        env=dict(launch.variables),
        stderr=None,
        start_new_session=True,
    )
    try:
        yield wire
    finally:
        cast(asyncio.WriteTransport, process.get_pipe_transport(0)).close()
        with anyio.move_on_after(_EXIT_SECONDS, shield=True):
            await wire.exited.wait()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.get_pid(), signal.SIGKILL)
        with anyio.move_on_after(_EXIT_SECONDS, shield=True):
            await wire.exited.wait()
        process.close()


def _closed() -> MCPError:
    return ConnectionClosedError(CONNECTION_CLOSED, "Connection closed")
