"""Serving over streamable HTTP, behind the Host, Origin and token checks."""

import os
import secrets
import signal
import socket
from collections.abc import Callable, Collection
from contextlib import nullcontext, suppress
from functools import partial

import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import Message, Receive, Scope, Send

from swc_runtime.doorkeeper import Doorkeeper, Identify
from swc_runtime.gateway.binding import connection_name
from swc_runtime.gateway.server import Gateway
from swc_runtime.gateway.unblocked import unblocked
from swc_runtime.project import state_folder
from swc_runtime.runs.digests import digest
from swc_runtime.runs.errands import taking_errands
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import RunError, StoreError

PATH = "/mcp"
_LARGEST_BODY = 32 << 20
_SESSION_SECONDS = 30 * 24 * 3600
_HEADER = "mcp-session-id"
_NO_SESSION = {"jsonrpc": "2.0", "id": None, "error": {"code": -32600, "message": "Session not found"}}


class _Sessions(StreamableHTTPSessionManager):
    def holds(self, session: str) -> bool:
        return session in self._server_instances


class _Endpoint:
    """The SDK keeps a handshake session in memory, so the store remembers each one too.

    A session that another process began, or that outlived this one's predecessor, is served a request at a
    time. It keeps its run, and loses only announcements and forms.
    """

    def __init__(self, runs: Runs, gateway: Gateway) -> None:
        self._runs, self._gateway = runs, gateway
        self.held = _Sessions(gateway, max_request_body_size=_LARGEST_BODY)
        self.adopted = _Sessions(gateway, stateless=True, max_request_body_size=_LARGEST_BODY)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._route(scope, receive, send)
        except StoreError as error:
            await PlainTextResponse(str(error), 503)(scope, receive, send)

    async def _route(self, scope: Scope, receive: Receive, send: Send) -> None:
        store, holder = self._runs.store, scope["state"]["holder"]
        session = Headers(scope=scope).get(_HEADER)

        async def note_session(message: Message) -> None:
            if begun := Headers(raw=message.get("headers", [])).get(_HEADER):
                await self._write(partial(store.put_ticket, _key(holder, begun), {}, _SESSION_SECONDS))
                self._gateway.announcer.forget(lambda name: self.held.holds(name.rpartition(":")[2]))
            await send(message)

        if scope["path"].rstrip("/") != PATH:
            await PlainTextResponse(f"The MCP endpoint is {PATH}.\n", 404)(scope, receive, send)
        elif session is None:
            await self.held.handle_request(scope, receive, note_session)
        elif await unblocked(self._runs, partial(store.ticket, _key(holder, session))) is None:
            await JSONResponse(_NO_SESSION, 404)(scope, receive, send)
        else:
            if scope["method"] == "DELETE":
                await self._write(partial(store.drop_ticket, _key(holder, session)))
            if self.held.holds(session):
                await self.held.handle_request(scope, receive, send)
            elif scope["method"] == "DELETE":
                await PlainTextResponse("")(scope, receive, send)
            else:
                await self.adopted.handle_request(scope, receive, send)

    async def _write(self, change: Callable[[], None]) -> None:
        def write() -> None:
            with self._runs.store.transaction(self._runs.project.root, flush=False):
                change()

        await unblocked(self._runs, write)


async def serve_http(
    runs: Runs, gateway: Gateway, listener: socket.socket, identify: Identify, hosts: Collection[str]
) -> None:
    endpoint = _Endpoint(runs, gateway)
    config = uvicorn.Config(
        Doorkeeper(endpoint, identify, hosts),
        lifespan="off",
        ws="none",
        proxy_headers=False,
        log_config=None,
        access_log=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    # Uvicorn raises the signal again once it has stopped, which would leave the servers behind it running.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    async with gateway.running(), endpoint.held.run(), endpoint.adopted.run():
        with taking_errands(runs) if runs.store.is_shared else nullcontext():
            await server.serve([listener])


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise RunError(f"Cannot listen on {host} at port {port}: {error.strerror}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def saved_token() -> tuple[str, str]:
    """Return the user's own token, made on first use so that it outlives a restart, and its file."""
    path = os.path.join(state_folder(), "gateway.token")
    draft = f"{path}.{os.getpid()}"
    try:
        os.makedirs(state_folder(), mode=0o700, exist_ok=True)
        with open(draft, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(f"{secrets.token_urlsafe(32)}\n")
        with suppress(FileExistsError):
            os.link(draft, path)
        os.unlink(draft)
        with open(path, encoding="utf-8-sig") as file:
            token = file.read().strip()
    except (OSError, ValueError) as error:
        raise RunError(f"The token in {path} cannot be used: {error}") from error
    if not token:
        raise RunError(f"{path} is empty. Delete it, and a new token is made.")
    return token, path


def _key(holder: str, session: str) -> str:
    return digest(connection_name(holder, session).encode())
