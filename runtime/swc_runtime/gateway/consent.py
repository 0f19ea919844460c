"""Getting a person's answer: in the client's own form where it has one, else from `swc approve`."""

import os
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import anyio
import anyio.to_thread
from mcp.shared.exceptions import MCPError
from mcp.types import INVALID_PARAMS
from pydantic import ValidationError

from swc_runtime.gateway.request import InputRequired, Request
from swc_runtime.gateway.setup import Outcome
from swc_runtime.gateway.unblocked import unblocked
from swc_runtime.runs.briefing import question_text
from swc_runtime.runs.service import Runs
from swc_runtime.runs.tokens import holder_of, is_issued
from swc_runtime.runs.types import Record, RunError

_POLL_SECONDS = 0.2
_TICKET_SECONDS = 24 * 3600
# A form with no field would do, but Codex accepts those without showing them when it has full access.
_FORM = {
    "type": "object",
    "properties": {"approve": {"type": "boolean", "title": "Approve"}},
    "required": ["approve"],
}
_DECLINES_UNASKED = ("codex-mcp-client",)


class Consent:
    """What a repeated call needs is kept in the store, under a ticket that only the client is given."""

    def __init__(self, runs: Runs, wait: float) -> None:
        self._runs, self._wait = runs, wait

    async def seek(self, request: Request, pending: Record) -> None:
        """Have the question `pending["approval_id"]` answered, if that can be done now.

        May raise `InputRequired`. The call that the client then repeats gets `pending` back from `resume`.
        """
        asked = await self._question(request, pending)
        if asked is None:
            return
        message = f"swc asks: {question_text(asked)}"
        has_form = "elicitation" in request.abilities and await self._person(request) is not None
        if has_form and request.is_modern:
            ticket = secrets.token_urlsafe(24)
            await unblocked(self._runs, partial(self._keep, request.sealed(ticket), pending))
            params = {"mode": "form", "message": message, "requestedSchema": _FORM}
            raise InputRequired("elicitation/create", params, ticket)
        if has_form and request.context.session.can_send_request:
            await self._answer(request, pending, await self._elicit(request, pending, message))
        await self._linger(request, pending)

    async def resume(self, request: Request) -> Record | None:
        """Take the answer that a repeated call carries. Return None if the call is a fresh one."""
        ticket = request.ticket
        if ticket is None:
            return None
        pending = await unblocked(self._runs, partial(self._redeem, request.sealed(ticket)))
        if pending is None:
            raise MCPError(INVALID_PARAMS, "This requestState is not one that swc gave for this call.")
        await self._answer(request, pending, request.reply)
        await self._linger(request, pending)
        return pending

    async def obtain(self, request: Request, attempt: Callable[[], Awaitable[Outcome]]) -> Outcome:
        """Attempt a call. If it is refused for want of a yes, seek one and attempt it again."""
        pending = await self.resume(request)
        if pending is None:
            outcome = await attempt()
            if outcome.approval is None:
                return outcome
            pending = {"approval_id": outcome.approval, "reason": outcome.text}
            await self.seek(request, pending)
        if await self.is_waiting(request, pending):
            return Outcome(pending["reason"], failed=True)
        if not await unblocked(
            self._runs, partial(self._runs.is_granted, request.caller, pending["approval_id"])
        ):
            return Outcome("A person said no to this call.", failed=True)
        return await attempt()

    async def is_waiting(self, request: Request, pending: Record) -> bool:
        return await self._question(request, pending) is not None

    def _keep(self, seal: str, pending: Record) -> None:
        with self._runs.store.transaction(self._runs.project.root):
            self._runs.store.put_ticket(seal, pending, _TICKET_SECONDS)

    def _redeem(self, seal: str) -> Record | None:
        store = self._runs.store
        with store.transaction(self._runs.project.root):
            pending = store.ticket(seal)
            store.drop_ticket(seal)
        return pending

    async def _question(self, request: Request, pending: Record) -> Record | None:
        waiting = await unblocked(self._runs, partial(self._runs.waiting, request.caller))
        return next((each for each in waiting if each["id"] == pending["approval_id"]), None)

    async def _person(self, request: Request) -> str | None:
        """Name who answers this client's forms, or nobody if it holds an agent's token."""
        http = request.context.request
        token = http.state.token if http else os.environ.get("SWC_TOKEN", "").strip()
        if not is_issued(token):
            return f"the user of {request.client.name or 'an MCP client'}"
        holder = await unblocked(self._runs, partial(holder_of, self._runs.store, token))
        return holder.name if holder and holder.is_person else None

    async def _elicit(self, request: Request, pending: Record, message: str) -> Record | None:
        """Show the form until it is answered, or until the person answers somewhere else."""
        context, reply = request.context, None

        async def watch() -> None:
            with suppress(RunError):
                await self._until_answered(request, pending)
            group.cancel_scope.cancel()

        async with anyio.create_task_group() as group:
            group.start_soon(watch)
            with suppress(MCPError, ValidationError):
                reply = await context.session.elicit_form(message, _FORM, context.request_id)
            group.cancel_scope.cancel()
        return reply.model_dump() if reply else None

    async def _answer(self, request: Request, pending: Record, reply: object) -> None:
        match reply:
            case {"action": "accept", "content": {"approve": bool(yes)}}:
                answer = self._runs.approve if yes else self._runs.reject
            case {"action": "decline"} if request.client.name not in _DECLINES_UNASKED:
                answer = self._runs.reject
            case _:
                return
        if (by := await self._person(request)) and await self.is_waiting(request, pending):
            await anyio.to_thread.run_sync(
                partial(answer, request.caller, by=by, approval=pending["approval_id"])
            )

    async def _linger(self, request: Request, pending: Record) -> None:
        with anyio.move_on_after(self._wait):
            await self._until_answered(request, pending)

    async def _until_answered(self, request: Request, pending: Record) -> None:
        while await self.is_waiting(request, pending):
            await anyio.sleep(_POLL_SECONDS)
