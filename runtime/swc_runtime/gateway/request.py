"""One MCP request, with the run that it is bound to, and the shapes of an answer."""

import asyncio
import json
import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, TypeVar

import anyio.to_thread
from mcp.server.context import ServerRequestContext
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from swc_runtime.engine.automaton import State
from swc_runtime.gateway.setup import Cancelled
from swc_runtime.runs.digests import digest
from swc_runtime.runs.run import Run
from swc_runtime.runs.types import Caller, Progress, Record

Context: TypeAlias = ServerRequestContext[Any, Any]
_PROGRESS_SECONDS = 1
_INPUT = "answer"
_Result = TypeVar("_Result")


class InputRequired(Exception):
    """The client must meet a request and then repeat its call with `ticket`, as 2026-07-28 has it."""

    def __init__(self, method: str, params: Record, ticket: str) -> None:
        requests = {_INPUT: {"method": method, "params": params}}
        self.result = {"resultType": "input_required", "inputRequests": requests, "requestState": ticket}


class Client(NamedTuple):
    """Who sent a request.

    `session` is the host's, if the client named one. `connection` stands in for it over HTTP, and is ""
    over stdio. `principal` is whose token it carried, and `is_agent` that it was issued to an agent.
    """

    name: str
    session: str | None
    connection: str
    principal: str
    is_agent: bool = False


class Request(NamedTuple):
    """`run` is as it was when the request arrived."""

    context: Context
    client: Client
    caller: Caller
    run: Run | None

    @property
    def is_modern(self) -> bool:
        """Tell whether this is of 2026-07-28 or later, where a server cannot send requests."""
        return self.context.protocol_version in MODERN_PROTOCOL_VERSIONS

    @property
    def params(self) -> Record:
        return dict(self.context.params or {})

    @property
    def abilities(self) -> tuple[str, ...]:
        """Name what the client can be asked for: `elicitation` by a form, and `sampling`."""
        able = self.context.session.client_capabilities
        if able is None:
            return ()
        has_forms = able.elicitation and (able.elicitation.form is not None or able.elicitation.url is None)
        return ("elicitation",) * bool(has_forms) + ("sampling",) * (able.sampling is not None)

    @property
    def ticket(self) -> str | None:
        """Return the ticket of the `InputRequired` that this call repeats."""
        return (self.context.params or {}).get("requestState")

    @property
    def reply(self) -> Any:
        return (self.params.get("inputResponses") or {}).get(_INPUT)

    def sealed(self, ticket: str) -> str:
        """Tie a ticket to this call by this client, so that it answers no other."""
        call = [ticket, self.client, self.params.get("name"), self.params.get("arguments") or {}]
        return digest(json.dumps(call, sort_keys=True).encode())

    async def at_length(self, work: Callable[[Progress, Cancelled], _Result]) -> _Result:
        """Do blocking `work` on a thread. Its progress reaches the client, and the client can cancel it."""
        began, abandoned, doing = time.monotonic(), threading.Event(), "Working"

        def progress(evidence: str, seconds: float) -> None:
            nonlocal doing
            doing = f"Measuring {evidence}"

        async def report() -> None:
            while True:
                await anyio.sleep(_PROGRESS_SECONDS)
                await self.context.session.report_progress(round(time.monotonic() - began, 1), None, doing)

        reporter = asyncio.create_task(report())
        try:
            # With a limiter of its own, an hour of one client's tests keeps no other waiting for a thread.
            return await anyio.to_thread.run_sync(
                work, progress, abandoned.is_set, abandon_on_cancel=True, limiter=anyio.CapacityLimiter(1)
            )
        finally:
            abandoned.set()
            reporter.cancel()


def state_of(run: Run | None, branch: str | None = None) -> State | None:
    """Return the state that a run holds its agent to, if it is enforced."""
    return run.place(branch).state if run and run.is_enforced else None


def text_result(text: str, *, failed: bool = False) -> Record:
    # The wire is UTF-8, which has no place for the lone surrogates of a path that is not.
    return {"content": [{"type": "text", "text": text.encode(errors="replace").decode()}], "isError": failed}


def json_result(record: Record, *, failed: bool = False) -> Record:
    result = text_result(json.dumps(record, ensure_ascii=False, separators=(",", ":")), failed=failed)
    return {**result, "structuredContent": json.loads(result["content"][0]["text"])}
