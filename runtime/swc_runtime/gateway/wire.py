"""JSON-RPC over a pair of pipes, a message a line, as a dispatcher for the SDK's client and server.

A proxied call crosses two of these. The SDK's own stdio transports hand each message through several tasks,
queues and threads, which took longer than judging the call.
"""

import asyncio
import logging
from collections.abc import Callable, Mapping
from itertools import count
from typing import Any, TypeAlias

import anyio
from anyio.abc import TaskStatus
from mcp.shared.dispatcher import CallOptions, OnNotify, OnNotifyIntercept, OnRequest, ProgressFnT
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from mcp.shared.jsonrpc_dispatcher import handler_exception_to_error_data, progress_token_from_params
from mcp.shared.transport_context import TransportContext
from mcp.types import CONNECTION_CLOSED, INTERNAL_ERROR, INVALID_REQUEST, PARSE_ERROR
from pydantic_core import to_json

from swc_runtime.gateway.lines import TOO_LONG, UNREADABLE, Lines, is_reply, outline, parsed
from swc_runtime.runs.types import Record

Params: TypeAlias = Mapping[str, Any] | None
Junk: TypeAlias = Callable[[Record], None]
"""Is told of a line that is not a message, by the JSON-RPC error that would answer it."""

_log = logging.getLogger(__name__)


class UnreadableAnswer(Exception):
    """The answer to a request came, and was dropped. The message says what it is."""


class Exchange:
    """The SDK's `DispatchContext`: how the handler of one inbound message speaks to its sender."""

    transport = TransportContext(kind="jsonrpc", can_send_request=True)
    message_metadata = None
    can_send_request = True

    def __init__(self, wire: "Wire", request_id: int | str | None, params: Params) -> None:
        self.request_id, self._token = request_id, progress_token_from_params(params)
        self.send_raw_request, self.notify = wire.send_raw_request, wire.notify

    @property
    def cancel_requested(self) -> anyio.Event:
        """Never set: a handler whose request is cancelled is cancelled itself."""
        return anyio.Event()

    async def progress(self, progress: float, total: float | None = None, message: str | None = None) -> None:
        if self._token is not None:
            fields = {"progressToken": self._token, "progress": progress, "total": total, "message": message}
            await self.notify("notifications/progress", {k: v for k, v in fields.items() if v is not None})


class Wire:
    """Whoever owns the pipes calls `feed` with what arrives, and sets `closed` when no more will.

    Without `on_junk`, a line that is not a message is answered with an error.
    """

    def __init__(self, write: Callable[[bytes], object], on_junk: Junk | None = None) -> None:
        self._write, self._on_junk = write, on_junk or self.send
        self._ids = count(1)
        self._waiting: dict[object, asyncio.Future[Record]] = {}
        self._reports: dict[object, ProgressFnT] = {}
        self.feed = Lines(self._take).feed
        self._inbox: asyncio.Queue[Record] = asyncio.Queue()
        self._undelivered = 0
        self._on_request: OnRequest | None = None
        self.answering: dict[object, asyncio.Task[None]] = {}
        """The requests that are being handled, by id. Each task is named for its method."""
        self.closed = asyncio.Event()

    def send(self, message: Record) -> None:
        self._write(to_json({"jsonrpc": "2.0", **message}) + b"\n")

    async def send_raw_request(self, method: str, params: Params, opts: CallOptions | None = None) -> Record:
        if self.closed.is_set():
            raise _closed()
        opts, params = opts or {}, dict(params or {})
        key = opts.get("request_id") or next(self._ids)
        if "on_progress" in opts:
            self._reports[key] = opts["on_progress"]
            params["_meta"] = {**params.get("_meta", {}), "progressToken": key}
        reply: asyncio.Future[Record] = asyncio.get_running_loop().create_future()
        self._waiting[key] = reply
        try:
            self.send({"id": key, "method": method, "params": params})
            return await reply
        except asyncio.CancelledError:
            if opts.get("cancel_on_abandon", True):
                self.send({"method": "notifications/cancelled", "params": {"requestId": key}})
            raise
        finally:
            del self._waiting[key]
            self._reports.pop(key, None)

    async def notify(self, method: str, params: Params, opts: CallOptions | None = None) -> None:
        self.send({"method": method, "params": params or {}})

    async def run(
        self,
        on_request: OnRequest,
        on_notify: OnNotify,
        on_notify_intercept: OnNotifyIntercept | None = None,
        *,
        task_status: TaskStatus[None] = anyio.TASK_STATUS_IGNORED,
    ) -> None:
        self._on_request = on_request
        delivery = asyncio.create_task(self._deliver(on_notify, on_notify_intercept))
        try:
            task_status.started()
            await self.closed.wait()
            with anyio.move_on_after(1):
                await self._inbox.join()
        finally:
            self.closed.set()
            for task in (delivery, *self.answering.values()):
                task.cancel()
            for reply in self._waiting.values():
                if not reply.done():
                    reply.set_exception(_closed())

    def _take(self, line: bytes, is_whole: bool) -> None:
        if not is_whole:
            return self._drop(line, INVALID_REQUEST, TOO_LONG)
        try:
            message = parsed(line)
        except (ValueError, RecursionError):
            return None if line.isspace() else self._drop(line, PARSE_ERROR, UNREADABLE)
        if not isinstance(message, dict):
            return self._refuse({})
        if not isinstance(message.get("params") or {}, dict):
            return self._refuse(message)
        return self._receive(message)

    def _drop(self, line: bytes, code: int, fault: str) -> None:
        """Tell whoever waits for a message that cannot be taken."""
        message = outline(line)
        reply = self._waiting.get(message["id"]) if message.keys() & {"result", "error"} else None
        if reply and not reply.done():
            reply.set_exception(UnreadableAnswer(fault))
        else:
            self._refuse(message, code, f"The message is {fault}.")

    def _refuse(self, message: Record, code: int = INVALID_REQUEST, why: str = "Invalid request") -> None:
        key = message.get("id")
        self._on_junk(
            {"id": key if type(key) in (int, str) else None, "error": {"code": code, "message": why}}
        )

    def _receive(self, message: Record) -> None:
        key, method = message.get("id"), message.get("method")
        has_id = type(key) in (int, str)
        if isinstance(method, str) and has_id and key not in self.answering:
            self.answering[key] = asyncio.create_task(self._answer(message), name=method)
        elif isinstance(method, str) and "id" not in message:
            self._enqueue(message)
        elif method is None and has_id and is_reply(message):
            # A result must not overtake the progress that came before it.
            (self._enqueue if self._undelivered else self._settle)(message)
        elif not is_reply(message):
            self._refuse(message)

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

    async def _deliver(self, on_notify: OnNotify, intercept: OnNotifyIntercept | None) -> None:
        while True:
            message = await self._inbox.get()
            method, params = message.get("method"), message.get("params") or {}
            try:
                if method is None:
                    self._settle(message)
                elif not (intercept and intercept(method, params)) and not await self._heed(method, params):
                    await on_notify(Exchange(self, None, None), method, params)
            except Exception:
                _log.exception("The notification %r was dropped.", method)
            self._undelivered -= 1
            self._inbox.task_done()

    async def _heed(self, method: str, params: Record) -> bool:
        """Act on a notification that is about a request, and tell whether it was one."""
        match method, params:
            case "notifications/progress", {"progressToken": int(key), "progress": int() | float()}:
                if report := self._reports.get(key):
                    await report(params["progress"], params.get("total"), params.get("message"))
            case "notifications/cancelled", {"requestId": int() | str()}:
                if task := self.answering.get(params["requestId"]):
                    task.cancel()
                    task.add_done_callback(lambda _: self.answering.pop(params["requestId"], None))
            case _:
                return False
        return True

    async def _answer(self, message: Record) -> None:
        assert self._on_request
        key, params = message["id"], message.get("params")
        try:
            result = await self._on_request(Exchange(self, key, params), message["method"], params)
            self.send({"id": key, "result": result})
        except Exception as cause:
            if error := handler_exception_to_error_data(cause):
                self.send({"id": key, "error": error.model_dump(exclude_none=True)})
            else:
                _log.exception("The request %r failed.", message["method"])
                self.send({"id": key, "error": {"code": INTERNAL_ERROR, "message": "Internal error"}})
        finally:
            self.answering.pop(key, None)


def _closed() -> MCPError:
    return ConnectionClosedError(CONNECTION_CLOSED, "Connection closed")
