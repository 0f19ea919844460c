"""A server at an address, over streamable HTTP."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import httpx2
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.jsonrpc_dispatcher import JSONRPCDispatcher
from mcp.shared.transport_context import TransportContext

from swc_runtime.gateway.launch import Launch
from swc_runtime.gateway.lines import LONGEST_LINE

JUNK = "sent something that is not MCP"
_KINDS = ("application/json", "text/event-stream")


@asynccontextmanager
async def remote(
    launch: Launch, has_session: Callable[[], bool], on_failure: Callable[[str], None]
) -> AsyncIterator[JSONRPCDispatcher[TransportContext]]:
    """`on_failure` is told of the responses that the SDK turns into errors like the server's own."""

    async def check(response: httpx2.Response) -> None:
        status, kind = response.status_code, response.headers.get("content-type", "")
        if response.request.method != "POST":
            return
        is_forgotten = status in (400, 404) and has_session()
        if status in (401, 403) or status >= 500 or is_forgotten:
            on_failure(f"answered with HTTP status {status}")
        elif status == 200 and kind and not kind.lower().startswith(_KINDS):
            on_failure(JUNK)

    hooks = {"response": [check]}
    async with (
        httpx2.AsyncClient(headers=dict(launch.headers), timeout=None, event_hooks=hooks) as http,
        streamable_http_client(launch.url, http_client=http, max_sse_event_size=LONGEST_LINE) as ends,
    ):
        yield JSONRPCDispatcher(*ends)
