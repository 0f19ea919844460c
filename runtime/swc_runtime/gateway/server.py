"""The gateway as a server of the MCP SDK: each request is bound to its run and handed to the right part."""

import gc
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

import anyio
import mcp.types as types
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.models import InitializationOptions
from mcp.shared.exceptions import MCPError

from swc_runtime.engine.wording import shortened
from swc_runtime.gateway.announcer import Announcer
from swc_runtime.gateway.binding import SESSION_ARGUMENT, Binding
from swc_runtime.gateway.calls import Calls
from swc_runtime.gateway.consent import Consent
from swc_runtime.gateway.downstream import Downstream
from swc_runtime.gateway.launch import ServerFailure
from swc_runtime.gateway.link import LISTS
from swc_runtime.gateway.offers import Offers
from swc_runtime.gateway.own_tools import OwnTools
from swc_runtime.gateway.request import Context, InputRequired, Request, json_result, text_result
from swc_runtime.gateway.setup import Setup
from swc_runtime.project import ProjectError
from swc_runtime.runs.run import Run
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Record, RunError

_INSTRUCTIONS = (
    "swc holds you to a workflow. {prefix}_get_state tells what to do and which tools are allowed; "
    "{prefix}_transition moves on."
)
_COMPLETE = {"resultType": "complete"}
"""2026-07-28 requires this of a result, and the SDK takes it out again for the handshake revisions."""
_LONGEST_NAME = 200
_REFUSALS = (RunError, ProjectError, ServerFailure)


class Gateway(Server[Any]):
    def __init__(self, runs: Runs, setup: Setup, *, over_http: bool = False) -> None:
        super().__init__(
            "swc",
            version=setup.version,
            instructions=_INSTRUCTIONS.format(prefix=setup.prefix),
            # No argument is ever read from a header, and without this each call would list every tool.
            get_tool_input_schema=lambda _: None,
        )
        self.middleware.clear()
        self._builtins = {tool["name"]: tool for tool in setup.builtins}
        self._binding = binding = Binding(runs, setup, over_http=over_http)
        self._downstream = downstream = Downstream(runs, setup.servers, setup.version)
        consent = Consent(runs, setup.wait)
        self._own = OwnTools(runs, setup, binding, consent, downstream.problems)
        self._calls = Calls(runs, downstream, consent, setup)
        self._offers = offers = Offers(runs, setup, binding, downstream, self._calls)
        self.announcer = Announcer(setup, binding, offers)
        downstream.on_news = self.announcer.hear

        self.add_request_handler("tools/call", types.CallToolRequestParams, self._call_tool)
        self.add_request_handler("subscriptions/listen", types.SubscriptionsListenRequestParams, self._listen)
        lists = {
            "tools/list": self._tools,
            "prompts/list": offers.prompts,
            "resources/list": offers.resources,
            "resources/templates/list": offers.templates,
        }
        for method, source in lists.items():
            self.add_request_handler(method, types.RequestParams, partial(self._list, LISTS[method], source))
        others: dict[str, Callable[[Request], Awaitable[Record]]] = {
            "prompts/get": offers.prompt,
            "resources/read": offers.read,
            "resources/subscribe": partial(self._subscribe, wanted=True),
            "resources/unsubscribe": partial(self._subscribe, wanted=False),
            "completion/complete": offers.complete,
            "logging/setLevel": self._set_level,
        }
        for method, handler in others.items():
            self.add_request_handler(method, types.RequestParams, partial(self._serve, handler))

    def create_initialization_options(self, *_: object, **__: object) -> InitializationOptions:
        return super().create_initialization_options(NotificationOptions(True, True, True))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Keep the servers and the announcements going. Requests must be served within this."""
        async with self._downstream.running(), anyio.create_task_group() as group:
            group.start_soon(self.announcer.watch)
            # Otherwise each full collection walks all that the imports made, in the middle of some call.
            gc.freeze()
            gc.enable()
            yield
            group.cancel_scope.cancel()

    async def _call_tool(self, context: Context, params: types.CallToolRequestParams) -> Record:
        name = params.name
        arguments = {key: value for key, value in (params.arguments or {}).items() if key != SESSION_ARGUMENT}
        # Briefings name a tool as the workflow does, and a model may call it so.
        server, _, tool = name.removeprefix("mcp__").partition("__")
        is_own = name in self._own.definitions
        try:
            request = await self._binding.request(context)
            await self.announcer.meet(request)
            if is_own:
                result = await self._own.call(request, name, arguments)
            elif name in self._builtins:
                result = await self._calls.call_builtin(request, name, arguments)
            elif tool and server in self._downstream.servers:
                result = await self._calls.call(request, server, tool, arguments)
            else:
                raise RunError(f"No tool is named `{shortened(name, _LONGEST_NAME)}`.")
        except InputRequired as wish:
            return wish.result
        except _REFUSALS as error:
            refusal = {"status": "refused", "message": str(error)}
            result = json_result(refusal, failed=True) if is_own else text_result(str(error), failed=True)
            return result | _COMPLETE
        if is_own or _can_interrupt(request.run):
            await self.announcer.refresh(request)
        return result | _COMPLETE

    async def _tools(self, request: Request) -> list[Record]:
        own = [definition.listing(name) for name, definition in self._own.definitions.items()]
        try:
            return await self._offers.tools(request, [*own, *self._builtins.values()])
        except _REFUSALS:
            # A call of one of these tells the agent what is wrong.
            return own

    async def _list(
        self, key: str, source: Callable[[Request], Awaitable[list[Record]]], context: Context, _: object
    ) -> Record:
        try:
            request = await self._binding.request(context)
        except RunError:
            # Hosts drop a server whose lists fail. Each use of what is listed is bound and judged again.
            request = await self._binding.unbound(context)
        return await self._answer(request, lambda request: _under(key, source(request)))

    async def _serve(
        self, handler: Callable[[Request], Awaitable[Record]], context: Context, _: object
    ) -> Record:
        try:
            return await self._answer(await self._binding.request(context), handler)
        except RunError as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from error

    async def _answer(self, request: Request, handler: Callable[[Request], Awaitable[Record]]) -> Record:
        await self.announcer.meet(request)
        try:
            result = await handler(request)
        except InputRequired as wish:
            return wish.result
        except _REFUSALS as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from error
        # What a state allows must not be cached into the next.
        return {**result, **_COMPLETE, "ttlMs": 0, "cacheScope": "private"} if request.is_modern else result

    async def _listen(self, context: Context, params: types.SubscriptionsListenRequestParams) -> types.Result:
        request = await self._binding.unbound(context)
        for uri in params.notifications.resource_subscriptions or ():
            with suppress(MCPError, *_REFUSALS):
                link = await self._offers.holder(await self._binding.request(context), uri)
                await link.request("resources/subscribe", {"uri": uri})
        return await self.announcer.listen(request, params)

    async def _subscribe(self, request: Request, *, wanted: bool) -> Record:
        uri = request.params["uri"]
        link = await self._offers.holder(request, uri)
        if self.announcer.follow(request, uri, wanted=wanted) == wanted:
            await link.request(request.context.method, {"uri": uri})
        return {}

    async def _set_level(self, request: Request) -> Record:
        for link in await self._offers.links(request):
            with suppress(MCPError, ServerFailure):
                await link.request("logging/setLevel", {"level": request.params["level"]})
        return {}


def _can_interrupt(run: Run | None) -> bool:
    return run is not None and bool(run.flow.interrupts or run.flow.callees)


async def _under(key: str, found: Awaitable[list[Record]]) -> Record:
    return {key: await found}
