"""Telling clients that their lists have changed, whichever process moved the run."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import anyio
import mcp.types as types
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler
from mcp.shared.subscriptions import (
    PromptsListChanged,
    ResourcesListChanged,
    ResourceUpdated,
    ServerEvent,
    ToolsListChanged,
    event_to_notification,
)

from swc_runtime.gateway.binding import Binding
from swc_runtime.gateway.offers import Offers
from swc_runtime.gateway.request import Client, Request
from swc_runtime.gateway.setup import Setup
from swc_runtime.project import ProjectError
from swc_runtime.runs.types import RunError

_POLL_SECONDS = 0.5
_SEND_SECONDS = 2


class _Audience:
    """`seen` holds what its lists were last made from, and `uris` the resources that it follows."""

    def __init__(
        self, client: Client, send: Callable[[ServerEvent], Awaitable[None]], seen: dict[ServerEvent, object]
    ) -> None:
        self.client, self.send, self.seen = client, send, seen
        self.uris: set[str] = set()


class Announcer:
    def __init__(self, setup: Setup, binding: Binding, offers: Offers) -> None:
        self._binding, self._offers = binding, offers
        self._has_servers, self._has_tools = bool(setup.servers), bool(setup.servers or setup.builtins)
        self._connected: dict[str, _Audience] = {}
        self._listening: set[_Audience] = set()
        self._news: dict[ServerEvent, int] = {}
        self._updates: list[ResourceUpdated] = []
        self._wake = asyncio.Event()

    async def meet(self, request: Request) -> None:
        """Remember a client of the handshake revisions, which may be sent news at any time."""
        if request.is_modern or not request.context.session.can_send_request:
            return
        if audience := self._connected.get(request.client.connection):
            audience.client = request.client
            return
        audience = _Audience(request.client, partial(_notify, request), await self._basis(request.client))
        self._connected.setdefault(request.client.connection, audience)

    def forget(self, is_open: Callable[[str], bool]) -> None:
        self._connected = {name: each for name, each in self._connected.items() if is_open(name)}

    def follow(self, request: Request, uri: str, *, wanted: bool) -> bool:
        """Note that a client does or does not follow a resource, and tell whether any client still does."""
        if audience := self._connected.get(request.client.connection):
            (audience.uris.add if wanted else audience.uris.discard)(uri)
        return any(uri in each.uris for each in self._audiences())

    async def listen(self, request: Request, params: types.SubscriptionsListenRequestParams) -> types.Result:
        """Serve a 2026-07-28 client, which gets news only while this request is open."""
        bus = InMemorySubscriptionBus()
        audience = _Audience(request.client, bus.publish, await self._basis(request.client))
        audience.uris.update(params.notifications.resource_subscriptions or ())
        self._listening.add(audience)
        try:
            return await ListenHandler(bus)(request.context, params)
        finally:
            self._listening.discard(audience)

    def hear(self, event: ServerEvent) -> None:
        if isinstance(event, ResourceUpdated):
            self._updates.append(event)
        else:
            self._news[event] = self._news.get(event, 0) + 1
        self._wake.set()

    async def refresh(self, request: Request) -> None:
        """Announce what a call changed before its result goes out, so that the next turn has the new list."""
        for audience in self._audiences():
            if audience.client.connection == request.client.connection:
                await self._update(audience, None if request.is_modern else request)

    async def watch(self) -> None:
        while True:
            with anyio.move_on_after(_POLL_SECONDS):
                await self._wake.wait()
            self._wake.clear()
            updates, self._updates = self._updates, []
            for audience in self._audiences():
                with anyio.move_on_after(_SEND_SECONDS):
                    await self._update(audience, None)
                    for event in {event for event in updates if event.uri in audience.uris}:
                        await audience.send(event)

    def _audiences(self) -> list[_Audience]:
        return [*self._connected.values(), *self._listening]

    async def _update(self, audience: _Audience, during: Request | None) -> None:
        now = await self._basis(audience.client)
        seen, audience.seen = audience.seen, now or audience.seen
        send = partial(_notify, during, related=True) if during else audience.send
        for event, basis in audience.seen.items():
            if seen.get(event) != basis:
                await send(event)

    async def _basis(self, client: Client) -> dict[ServerEvent, object]:
        """Sum up what each list depends on. While the store cannot be read, nothing is known to change."""
        with suppress(RunError, ProjectError, OSError):
            rules = None
            if self._has_tools and (state := await self._offers.rules(await self._binding.run_of(client))):
                rules = (state.kind, state.allow, state.ask, state.deny, state.limits, state.hide, state.env)
            served = rules if self._has_servers else None
            bases: dict[ServerEvent, object] = {
                ToolsListChanged(): None if self._offers.is_fixed(client) else rules,
                ResourcesListChanged(): served,
                PromptsListChanged(): (served, self._binding.workflows()),
            }
            return {event: (basis, self._news.get(event)) for event, basis in bases.items()}
        return {}


async def _notify(request: Request, event: ServerEvent, *, related: bool = False) -> None:
    context = request.context
    await context.session.send_notification(
        event_to_notification(event, {}), context.request_id if related else None
    )
