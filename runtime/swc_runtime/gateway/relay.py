"""Carrying what a server says and asks during a call to the client that made it."""

import asyncio
import secrets
from collections.abc import Callable, Coroutine
from typing import Any, cast

import mcp.types as types
from mcp.shared.exceptions import MCPError
from mcp.shared.message import ServerMessageMetadata

from swc_runtime.gateway.link import Verbatim
from swc_runtime.gateway.request import InputRequired, Request
from swc_runtime.runs.types import Record

_ANSWER_SECONDS = 600


class Relay:
    """A client that can be sent requests, as under the handshake revisions."""

    def __init__(self, request: Request) -> None:
        self.request = request

    @property
    def identity(self) -> object:
        return self.request.client

    async def progress(self, progress: float, total: float | None, message: str | None) -> None:
        await self.request.context.session.report_progress(progress, total, message)

    async def log(self, params: types.LoggingMessageNotificationParams) -> None:
        if not self.request.is_modern:
            context = self.request.context
            note = types.LoggingMessageNotification(params=params)
            await context.session.send_notification(note, context.request_id)

    async def ask(self, method: str, params: Record) -> Record:
        context = self.request.context
        asked = cast(Any, types.Request[Record, str](method=method, params=params))
        related = ServerMessageMetadata(related_request_id=context.request_id)
        return (await context.session.send_request(asked, Verbatim, metadata=related)).root


class _Parked(Relay):
    """A 2026-07-28 client. Its request ends with the question, and the server's call waits for the repeat."""

    def __init__(self, request: Request, work: Callable[[Relay], Coroutine[Any, Any, Record]]) -> None:
        super().__init__(request)
        self.questions: asyncio.Queue[tuple[str, Record, asyncio.Future[Record]]] = asyncio.Queue()
        self.task = asyncio.create_task(work(self))

    async def ask(self, method: str, params: Record) -> Record:
        reply: asyncio.Future[Record] = asyncio.get_running_loop().create_future()
        self.questions.put_nowait((method, params, reply))
        return await reply


class Relays:
    """A parked call is a request open on one server's connection, so it alone lives in this process."""

    def __init__(self) -> None:
        self._parked: dict[str, tuple[_Parked, asyncio.Future[Record], asyncio.TimerHandle]] = {}

    async def during(self, request: Request, work: Callable[[Relay], Coroutine[Any, Any, Record]]) -> Record:
        if request.is_modern and request.abilities:
            return await self._next(_Parked(request, work))
        return await work(Relay(request))

    async def resume(self, request: Request) -> Record | None:
        """Carry on with the call that `request` repeats, if it is parked."""
        found = self._parked.pop(request.sealed(request.ticket), None) if request.ticket else None
        if found is None:
            return None
        parked, reply, expiry = found
        expiry.cancel()
        parked.request = request
        if not reply.done():
            if isinstance(request.reply, dict):
                reply.set_result(request.reply)
            else:
                reply.set_exception(MCPError(types.INVALID_REQUEST, "The client gave no answer."))
        return await self._next(parked)

    async def _next(self, parked: _Parked) -> Record:
        question = asyncio.create_task(parked.questions.get())
        try:
            await asyncio.wait((parked.task, question), return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            parked.task.cancel()
            raise
        finally:
            question.cancel()
        if parked.task.done():
            return parked.task.result()
        method, params, reply = question.result()
        ticket = secrets.token_urlsafe(24)
        seal = parked.request.sealed(ticket)
        expiry = asyncio.get_running_loop().call_later(_ANSWER_SECONDS, self._give_up, seal)
        self._parked[seal] = (parked, reply, expiry)
        raise InputRequired(method, params, ticket)

    def _give_up(self, seal: str) -> None:
        parked, reply, _ = self._parked.pop(seal)
        parked.task.cancel()
        if not reply.done():
            reply.set_exception(MCPError(types.INVALID_REQUEST, "The client gave no answer."))
