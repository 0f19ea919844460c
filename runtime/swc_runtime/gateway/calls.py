"""Calls of the servers' tools and the built-in ones. Each is judged before it is made, and counted after."""

import json
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from functools import partial

import anyio

from swc_runtime.engine.effects import ToolCall
from swc_runtime.engine.tools import acts_like
from swc_runtime.gateway.consent import Consent
from swc_runtime.gateway.downstream import Downstream
from swc_runtime.gateway.relay import Relays
from swc_runtime.gateway.request import Request, text_result
from swc_runtime.gateway.setup import Outcome, Setup
from swc_runtime.gateway.unblocked import on_thread, unblocked
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Record, RunError

on_judged = ContextVar[Callable[[], None]]("on judged", default=lambda: None)
"""Is called once the current request's call has been judged, so that a transport can keep calls in order."""

_RESERVED = ("io.modelcontextprotocol/", "progressToken")


class Calls:
    def __init__(self, runs: Runs, downstream: Downstream, consent: Consent, setup: Setup) -> None:
        self._workshop, self._prefix = setup.workshop, setup.prefix
        self._runs, self._downstream, self._consent = runs, downstream, consent
        self._relays = Relays()

    async def call(self, request: Request, server: str, tool: str, arguments: Record) -> Record:
        if (resumed := await self._relays.resume(request)) is not None:
            return resumed
        launch = await self._downstream.prepare(server, request.run, request.abilities)
        call = launch.call(tool, arguments)
        meta = {
            key: each
            for key, each in request.params.get("_meta", {}).items()
            if not key.startswith(_RESERVED)
        }
        params = {"name": tool, "arguments": launch.anchored(tool, arguments), "_meta": meta}

        admitted = await self.admission(request, call)
        if admitted.failed:
            return text_result(admitted.text, failed=True)
        if request.run and request.run.hidden:
            # The run may have moved since the request came, to a state that hides more.
            run = await unblocked(self._runs, partial(self._runs.find, request.caller))
            launch = await self._downstream.prepare(server, run, request.abilities)
        send = partial(self._downstream.link(launch).request, "tools/call", params)
        return await self._relays.during(
            request, lambda relay: self.counted(request, call, admitted, partial(send, relay))
        )

    async def call_builtin(self, request: Request, name: str, arguments: Record) -> Record:
        use = partial(self._workshop.use_builtin, request.caller, name, arguments)
        outcome = await self._consent.obtain(
            request, partial(request.at_length, lambda _, cancelled: use(cancelled))
        )
        return text_result(
            self._reworded(outcome.text) if outcome.failed else outcome.text, failed=outcome.failed
        )

    async def admission(self, request: Request, call: ToolCall) -> Outcome:
        """Have a call judged, and a person asked if the state wants that."""

        before = partial(
            self._runs.before_call,
            request.caller,
            call,
            can_ask=False,
            seen_by="gateway",
            is_last=True,
            found=request.run,
        )

        async def judge() -> Outcome:
            # Judging a file tool may read files, walk folders and ask git.
            verdict = await (on_thread(before) if acts_like(call.tool) else unblocked(self._runs, before))
            on_judged.get()()
            return Outcome(verdict.reason, verdict.answer != "allow", verdict.approval, verdict.is_settled)

        outcome = await self._consent.obtain(request, judge)
        return outcome._replace(text=self._reworded(outcome.text))

    async def counted(
        self, request: Request, call: ToolCall, admitted: Outcome, send: Callable[[], Awaitable[Record]]
    ) -> Record:
        """Make a call that was admitted, and add to its result whatever the agent must be told."""
        if admitted.is_settled:
            return await send()
        result: Record = {"isError": True}
        try:
            result = await send()
        finally:
            with anyio.CancelScope(shield=True):
                notice = await unblocked(self._runs, partial(self._count, request, call, result))
        if notice and "content" in result:
            result["content"] += text_result(self._reworded(notice))["content"]
        return result

    def _reworded(self, text: str) -> str:
        return text.replace("swc_transition", f"{self._prefix}_transition")

    def _count(self, request: Request, call: ToolCall, result: Record) -> str | None:
        try:
            failed = bool(result.get("isError"))
            return self._runs.after_call(request.caller, call, failed=failed, result_bytes=_size(result))
        except RunError as error:
            # The call has had its effect, so its result must not be lost.
            return f"swc could not record this result. Tell the person: {error}"


def _size(result: Record) -> int:
    parts = [part.get("resource", part) for part in result.get("content") or result.get("contents") or ()]
    texts = [part.get("text") or part.get("data") or part.get("blob") or "" for part in parts]
    # Structured content usually repeats the text, and a model is shown one or the other.
    structured = len(json.dumps(result["structuredContent"])) if "structuredContent" in result else 0
    return sum(len(str(text).encode()) for text in texts) or structured
