"""Who may speak to one of swc's HTTP servers: the right Host, no foreign Origin, and a token.

There is no cookie, because a browser sends cookies to every port of a host, an agent's own server included.
"""

import hmac
import re
import sys
from collections.abc import Callable, Collection
from typing import TypeAlias

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from swc_runtime.runs.types import StoreError
from swc_runtime.terminal import printable

LOOPBACK = ("127.0.0.1", "localhost", "[::1]")

Identify: TypeAlias = Callable[[str], str | None]
"""Says whose token this is, or None for nobody's. It may block, and raise `StoreError`."""


def sole_holder(token: str, name: str) -> Identify:
    """Know one token, which is `name`'s."""
    expected = token.encode()
    return lambda given: name if hmac.compare_digest(given.encode(errors="replace"), expected) else None


class Doorkeeper:
    """ASGI middleware. Whoever passes is named in `request.state.holder`, with `request.state.token`.

    `hosts` are the names, without ports, that the server goes by. The token comes as `Authorization: Bearer`,
    or with `in_query` as the `token` of a GET, which is all that a browser's address bar can send.
    """

    def __init__(
        self, app: ASGIApp, identify: Identify, hosts: Collection[str] = LOOPBACK, *, in_query: bool = False
    ) -> None:
        self._app = app
        self._identify = identify
        self._hosts = {host.lower() for host in hosts}
        self._in_query = in_query

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else await self._refusal(HTTPConnection(scope))
        await (refusal or self._app)(scope, receive, send)

    async def _refusal(self, request: HTTPConnection) -> PlainTextResponse | None:
        host = request.headers.get("host", "").lower()
        if re.sub(r":[0-9]+\Z", "", host) not in self._hosts:
            return PlainTextResponse("This server does not go by that Host.\n", 403)
        own = (f"http://{host}", f"https://{host}")
        if any(origin.lower() not in own for origin in request.headers.getlist("origin")):
            return PlainTextResponse("Requests from another Origin are refused.\n", 403)
        token = self._token(request)
        try:
            holder = await run_in_threadpool(self._identify, token) if token else None
        except StoreError as error:
            # Nobody is known yet, so where the store is stays in the server's own output.
            print(f"error: {printable(str(error))}", file=sys.stderr, flush=True)
            message = "The run store cannot be reached, so no token can be checked. Try again later.\n"
            return PlainTextResponse(message, 503)
        if holder is None:
            message = "This needs a valid token. The server printed its address and token when it started.\n"
            return PlainTextResponse(message, 401, {"WWW-Authenticate": "Bearer"})
        request.state.holder, request.state.token = holder, token
        return None

    def _token(self, request: HTTPConnection) -> str:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return token.strip()
        is_link = self._in_query and request.scope.get("method") in ("GET", "HEAD")
        return request.query_params.get("token", "") if is_link else ""
