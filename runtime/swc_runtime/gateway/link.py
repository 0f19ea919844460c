"""One connection to a server behind the gateway, from its start until it fails or is no longer needed."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial
from typing import Any

import anyio
import mcp.types as types
from mcp.client import MCPMessage, SendNext
from mcp.client.session import ClientSession, IncomingMessage
from mcp.client.subscriptions import listen
from mcp.shared.dispatcher import CallOptions, Dispatcher, ProgressFnT
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from mcp.shared.subscriptions import ServerEvent, event_from_wire
from mcp.types.methods import validate_server_result
from pydantic import RootModel, ValidationError

from swc_runtime.gateway.child import child
from swc_runtime.gateway.launch import Launch, ServerFailure
from swc_runtime.gateway.pending import Asker, Pending
from swc_runtime.gateway.remote import JUNK, remote
from swc_runtime.gateway.slips import mend
from swc_runtime.gateway.wire import UnreadableAnswer
from swc_runtime.runs.types import Record

LISTS = {
    "tools/list": "tools",
    "prompts/list": "prompts",
    "resources/list": "resources",
    "resources/templates/list": "resourceTemplates",
}
START_SECONDS = 15
"""How long a list waits for a server to start. Some clients never ask again."""
_JUNK_SECONDS = 5
"""Many servers print a banner and then work, so junk is a failure only when no answer follows it."""
_PING_SECONDS = 5
_MOST_PAGES = 1000
_MOST_ROUNDS = 20


class Verbatim(RootModel[Record]):
    """A result that is passed on as it came."""


class Link:
    """After a `failure` it takes no new request. `on_news` is told what the server announces."""

    def __init__(self, launch: Launch, version: str, on_news: Callable[[ServerEvent], None]) -> None:
        self.launch, self._version, self._on_news = launch, version, on_news
        self.failure: str | None = None
        self.ready, self._unneeded, self._doubted = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._pending = Pending(launch.seconds)
        self._lists: dict[str, list[Record]] = {}
        self._heard_junk = False
        self._is_modern = False

    @property
    def is_idle(self) -> bool:
        return not self._pending

    async def hold(self) -> None:
        """Keep the connection open. Whatever goes wrong with it ends here."""
        try:
            async with self._dispatcher() as self._peer, self._client(self._peer) as self._session:
                await self._patiently(None, lambda _: self._greet())
                self.ready.set()
                async with anyio.create_task_group() as group:
                    group.start_soon(self._probe)
                    if self._is_modern:
                        group.start_soon(self._listen)
                    await self._unneeded.wait()
                    group.cancel_scope.cancel()
        except Exception as error:
            verb = "was lost" if self.ready.is_set() else "could not be started"
            self.retire(f"{verb}: {_cause(error)}")
        finally:
            self.retire("was shut down")

    def retire(self, why: str) -> None:
        """Take no more requests, and close once those under way have ended."""
        self.failure = self.failure or why
        self.ready.set()
        if not self._pending:
            self._unneeded.set()

    async def request(self, method: str, params: Record, asker: Asker | None = None) -> Record:
        """Return the server's result, or raise its own error as `MCPError`, or `ServerFailure`."""
        await self._connected()
        sent = params
        for _ in range(_MOST_ROUNDS):
            result = await self._patiently(asker, partial(self._send, method, sent))
            if result.get("resultType") != "input_required" or asker is None:
                return _bare(result)
            asked = result.get("inputRequests") or {}
            replies = {
                key: await asker.ask(each["method"], each.get("params", {})) for key, each in asked.items()
            }
            state = {"requestState": result["requestState"]} if result.get("requestState") else {}
            sent = {**params, "inputResponses": replies, **state}
        raise ServerFailure(self.launch.name, f"asked for input more than {_MOST_ROUNDS} times in one call.")

    async def listing(self, method: str) -> list[Record]:
        """Return every page of one of `LISTS`. It is kept if the server says that it announces changes."""
        await self._connected()
        able = getattr(self._session.server_capabilities, method.partition("/")[0], None)
        if able is None or method in self._lists:
            return self._lists.get(method, [])
        lists, found, params = self._lists, [], Record()
        for _ in range(_MOST_PAGES):
            try:
                page = await self.request(method, params)
            except MCPError as error:
                if error.code == types.METHOD_NOT_FOUND:
                    return []
                raise ServerFailure(self.launch.name, f"refused {method}: {error}") from error
            found += page[LISTS[method]]
            if not page.get("nextCursor"):
                if able.list_changed:
                    lists[method] = found
                return found
            params = {"cursor": page["nextCursor"]}
        raise ServerFailure(self.launch.name, f"lists more than {_MOST_PAGES} pages.")

    async def _connected(self) -> None:
        await self.ready.wait()
        if self.failure:
            raise self._failed()

    async def _patiently(
        self, asker: Asker | None, work: Callable[[ProgressFnT], Awaitable[Record]]
    ) -> Record:
        """Wait for `work` for as long as the server shows signs of life."""
        scope = anyio.CancelScope(deadline=anyio.current_time() + self.launch.seconds)

        async def report(progress: float, total: float | None, message: str | None) -> None:
            scope.deadline = anyio.current_time() + self.launch.seconds
            if asker:
                await asker.progress(progress, total, message)

        self._pending[scope] = asker
        try:
            with scope:
                result = await work(report)
                self._heard_junk = False
                return result
            silent = f"did not answer within {self.launch.seconds:g} seconds"
            self.retire(JUNK if self._heard_junk else silent)
        except ConnectionClosedError:
            self.retire("closed the connection" if self.launch.url else "exited")
        except UnreadableAnswer as fault:
            raise ServerFailure(self.launch.name, f"gave an answer that is {fault}.") from None
        except ValidationError:
            self.retire("gave an answer that is not valid MCP")
        except MCPError as error:
            if self.launch.url and error.code == types.PARSE_ERROR:
                self.retire(JUNK)
            if not self.failure:
                raise
        except asyncio.CancelledError:
            self._doubted.set()
            raise
        finally:
            del self._pending[scope]
            if self.failure:
                self.retire(self.failure)
        raise self._failed()

    async def _send(self, method: str, params: Record, report: ProgressFnT | None) -> Record:
        if self._is_modern:
            request = types.Request[Record, str](method=method, params=params)
            return (await self._session.send_request(request, Verbatim, progress_callback=report)).root
        version = self._session.protocol_version or ""
        options: CallOptions = {"headers": {"mcp-protocol-version": version}}
        if report:
            options["on_progress"] = report
        result = mend(method, await self._peer.send_raw_request(method, params, options))
        validate_server_result(method, version, result)
        return result

    async def _greet(self) -> Record:
        """Try the handshake first: nearly every server knows it, and some never answer `server/discover`."""
        try:
            await self._session.initialize()
        except MCPError as refusal:
            try:
                await self._session.discover()
            except MCPError:
                raise refusal from None
            self._is_modern = True
            # The SDK learns from this which arguments the server wants as headers.
            with suppress(MCPError):
                await self._session.list_tools()
        return {}

    async def _probe(self) -> None:
        """Find out whether the server has frozen, when a client gives up on a call first."""
        while await self._doubted.wait():
            with anyio.move_on_after(_PING_SECONDS) as patience, suppress(MCPError, ValidationError):
                await self._send("tools/list" if self._is_modern else "ping", {}, None)
            if patience.cancelled_caught:
                self.retire("stopped answering")
            self._doubted.clear()

    async def _listen(self) -> None:
        with suppress(Exception):
            async with listen(
                self._session, tools_list_changed=True, prompts_list_changed=True, resources_list_changed=True
            ) as events:
                async for event in events:
                    self._hear(event)

    def _dispatcher(self) -> AbstractAsyncContextManager[Dispatcher[Any]]:
        if self.launch.url:
            return remote(self.launch, lambda: self.ready.is_set() and not self._is_modern, self.retire)
        return child(self.launch, self._on_junk, lambda: self.retire("exited"))

    def _client(self, dispatcher: Dispatcher[Any]) -> ClientSession:
        # Roots are never offered: a filesystem server would take them in place of the folders it was given.
        return ClientSession(
            dispatcher=dispatcher,
            client_info=types.Implementation(name="swc", version=self._version),
            message_handler=self._on_message,
            middleware=[_mending],
            elicitation_callback=self._pending.elicit if "elicitation" in self.launch.abilities else None,
            elicitation_capabilities=types.ElicitationCapability(form=types.FormElicitationCapability()),
            sampling_callback=self._pending.sample if "sampling" in self.launch.abilities else None,
        )

    async def _on_message(self, message: IncomingMessage) -> None:
        if isinstance(message, Exception):
            self._on_junk()
        elif isinstance(message, types.LoggingMessageNotification):
            if asker := self._pending.sole_asker():
                await asker.log(message.params)
        elif event := event_from_wire(message.method, message.model_dump().get("params")):
            self._hear(event)

    def _hear(self, event: ServerEvent) -> None:
        # A new table, so that a listing that is under way cannot put a stale one back.
        self._lists = {}
        self._on_news(event)

    def _on_junk(self) -> None:
        self._heard_junk = True
        self._pending.hurry(_JUNK_SECONDS if self.ready.is_set() else START_SECONDS)

    def _failed(self) -> ServerFailure:
        return ServerFailure(self.launch.name, f"{self.failure}. The next call will start it again.")


async def _mending(message: MCPMessage[ClientSession], call_next: SendNext) -> Record:
    return mend(message.method, await call_next(message))


def _bare(result: Record) -> Record:
    """Drop what belongs to the server's revision and identity, which need not be the gateway's."""
    bare = {key: value for key, value in result.items() if key not in ("resultType", "ttlMs", "cacheScope")}
    if meta := bare.pop("_meta", None):
        bare["_meta"] = {key: value for key, value in meta.items() if key != types.SERVER_INFO_META_KEY}
    return bare


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error).rstrip(".") or type(error).__name__
