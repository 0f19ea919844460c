"""Calls of a server's tools. Each is judged before it is passed on, and counted after."""

import json
import os
from collections.abc import Awaitable, Callable
from functools import partial

from swc_runtime.engine.effects import ToolCall
from swc_runtime.engine.tools import acts_like
from swc_runtime.gateway.consent import Consent
from swc_runtime.gateway.downstream import Downstream
from swc_runtime.gateway.relay import Relays
from swc_runtime.gateway.request import Request, text_result
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Record, RunError, Verdict

_PATHS = ("path", "paths", "source", "destination")
_RESERVED = ("io.modelcontextprotocol/", "progressToken")


class Calls:
    def __init__(self, runs: Runs, downstream: Downstream, consent: Consent) -> None:
        self._runs, self._downstream, self._consent = runs, downstream, consent
        self._relays = Relays()

    async def call(self, request: Request, server: str, tool: str, arguments: Record) -> Record:
        if (resumed := await self._relays.resume(request)) is not None:
            return resumed
        name = f"mcp__{server}__{tool}"
        launch = self._downstream.launch(server, request.run, request.abilities)
        folder = launch.served_folder() if acts_like(name) else None
        call = ToolCall(name, arguments, folder or launch.cwd)
        meta = {
            key: each
            for key, each in request.params.get("_meta", {}).items()
            if not key.startswith(_RESERVED)
        }
        params = {"name": tool, "arguments": _anchored(arguments, folder), "_meta": meta}

        if refusal := await self.admission(request, call):
            return text_result(refusal, failed=True)
        if request.run and request.run.hidden:
            # The run may have moved since the request came, to a state that hides more.
            launch = self._downstream.launch(server, self._runs.find(request.caller), request.abilities)
        link = self._downstream.link(launch)
        return await self._relays.during(
            request,
            lambda relay: self.counted(request, call, partial(link.request, "tools/call", params, relay)),
        )

    async def admission(self, request: Request, call: ToolCall) -> str | None:
        """Have a call judged, and a person asked if the state wants that. Return why it is refused, if so."""
        judge = partial(self._runs.before_call, request.caller, call, can_ask=False, seen_by="gateway")

        async def attempt() -> Verdict:
            return judge()

        verdict = await self._consent.obtain(request, attempt)
        return None if verdict.answer == "allow" else verdict.reason

    async def counted(
        self, request: Request, call: ToolCall, send: Callable[[], Awaitable[Record]]
    ) -> Record:
        """Make a call that was admitted, and add to its result whatever the agent must be told."""
        result: Record = {"isError": True}
        try:
            result = await send()
        finally:
            failed, size = bool(result.get("isError")), _size(result)
            try:
                notice = self._runs.after_call(request.caller, call, failed=failed, result_bytes=size)
            except RunError as error:
                # The call has had its effect, so its result must not be lost.
                notice = f"swc could not record this result. Tell the person: {error}"
        if notice and "content" in result:
            return {**result, "content": [*result["content"], *text_result(notice)["content"]]}
        return result


def _anchored(arguments: Record, folder: str | None) -> Record:
    """Make paths absolute. A server with several folders may choose another than the one that was judged."""
    if folder is None:
        return arguments

    def anchor(value: object) -> object:
        if isinstance(value, list):
            return list(map(anchor, value))
        is_relative = isinstance(value, str) and not value.startswith(("~/", "file://")) and value != "~"
        return os.path.join(folder, str(value)) if is_relative else value

    return {key: anchor(value) if key in _PATHS else value for key, value in arguments.items()}


def _size(result: Record) -> int:
    parts = [part.get("resource", part) for part in result.get("content", result.get("contents", ()))]
    texts = [part.get("text") or part.get("data") or part.get("blob") or "" for part in parts]
    # Structured content usually repeats the text, and a model is shown one or the other.
    structured = len(json.dumps(result["structuredContent"])) if "structuredContent" in result else 0
    return sum(len(str(text).encode()) for text in texts) or structured
