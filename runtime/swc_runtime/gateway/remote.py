"""A server at an address, over streamable HTTP."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import httpx2
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.jsonrpc_dispatcher import JSONRPCDispatcher
from mcp.shared.transport_context import TransportContext

from swc_runtime.gateway.launch import Launch
from swc_runtime.gateway.lines import LONGEST_LINE, TOO_LONG

JUNK = "sent something that is not MCP"
_KINDS = ("application/json", "text/event-stream")


class _Bounded(httpx2.AsyncByteStream):
    """A body that is one message. The SDK bounds the events of a stream, but would read this whole."""

    def __init__(self, body: object, on_failure: Callable[[str], None]) -> None:
        assert isinstance(body, httpx2.AsyncByteStream)
        self._body, self._on_failure = body, on_failure

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._body:
            if (size := size + len(chunk)) > LONGEST_LINE:
                self._on_failure(f"sent a message {TOO_LONG}")
                return
            yield chunk

    async def aclose(self) -> None:
        await self._body.aclose()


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
        elif not kind.lower().startswith("text/event-stream"):
            response.stream = _Bounded(response.stream, on_failure)

    hooks = {"response": [check]}
    async with (
        httpx2.AsyncClient(headers=dict(launch.headers), timeout=None, event_hooks=hooks) as http,
        streamable_http_client(launch.url, http_client=http, max_sse_event_size=LONGEST_LINE) as ends,
    ):
        yield JSONRPCDispatcher(*ends)
