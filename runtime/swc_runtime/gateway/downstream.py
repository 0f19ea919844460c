"""The servers behind the gateway: each is started when it is needed, and again after it fails."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from functools import lru_cache, partial
from typing import Any, Self, TypeAlias

import anyio
from mcp.shared.subscriptions import PromptsListChanged, ResourcesListChanged, ServerEvent, ToolsListChanged

from swc_runtime.engine.automaton import State
from swc_runtime.engine.permissions import reaches_servers
from swc_runtime.gateway.launch import Launch, ServerFailure, launch_of
from swc_runtime.gateway.link import START_SECONDS, Link
from swc_runtime.gateway.request import state_of
from swc_runtime.gateway.unblocked import unblocked
from swc_runtime.runs.run import Run
from swc_runtime.runs.service import Runs
from swc_runtime.runs.trust import server_text, variable_texts
from swc_runtime.runs.types import Elsewhere, Record

_MOST_LINKS = 8
_UNBOUND = State("")
_CHANGES: dict[str, ServerEvent] = {
    "tools": ToolsListChanged(),
    "prompts": PromptsListChanged(),
    "resources": ResourcesListChanged(),
}
_Listing: TypeAlias = list[Record] | None


class Downstream:
    """Nothing here judges a call. `problems` holds why each server that could not be listed was not."""

    def __init__(self, runs: Runs, servers: Mapping[str, Mapping[str, Any]], version: str) -> None:
        self._runs, self.servers, self._version = runs, servers, version
        self._links: dict[str, dict[Launch, Link]] = {name: {} for name in servers}
        self._launch = lru_cache(256)(self._launch_of)
        self._late: dict[tuple[Launch, str], asyncio.Task[_Listing]] = {}
        """The lists that were not waited for. Each is kept for whoever asks next."""
        self._silent_since: dict[str, float] = {}
        self.problems: dict[str, str] = {}
        self.on_news: Callable[[ServerEvent], None] = lambda event: None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Self]:
        async with anyio.create_task_group() as self._group:
            try:
                yield self
            finally:
                self._group.cancel_scope.cancel()

    def launch(
        self, name: str, run: Run | None, abilities: tuple[str, ...] = (), branch: str | None = None
    ) -> Launch:
        """Return what the server is given in the state that `run` is in."""
        state = state_of(run, branch) or _UNBOUND
        workdir = run.workdir if run else self._runs.project.root
        if run and "command" in self.servers[name] and not run.has_work_tree():
            raise ServerFailure(name, f"was not started. {Elsewhere(run.id, workdir)}")
        env = tuple(state.env.items()) if state.env and reaches_servers(state) else ()
        return self._launch(name, state.hide, env, workdir, abilities)

    async def prepare(
        self, name: str, run: Run | None, abilities: tuple[str, ...] = (), branch: str | None = None
    ) -> Launch:
        """Do as `launch` does, from the event loop: it may ask the store what is trusted."""
        return await unblocked(self._runs, partial(self.launch, name, run, abilities, branch))

    def link(self, launch: Launch) -> Link:
        links = self._links[launch.name]
        link = links.get(launch)
        if link is None or link.failure:
            for old in [each for each in links.values() if each.is_idle][: max(len(links) - _MOST_LINKS, 0)]:
                links.pop(old.launch).retire("was shut down")
            link = links[launch] = Link(launch, self._version, self._hear)
            self._group.start_soon(link.hold)
        return link

    async def listings(
        self,
        method: str,
        run: Run | None,
        abilities: tuple[str, ...] = (),
        branch: str | None = None,
        seconds: float = START_SECONDS,
    ) -> dict[str, list[Record]]:
        """Ask every server for a list at once. One that fails, or is silent for `seconds`, is left out."""

        async def listing(name: str) -> _Listing:
            try:
                return await self._within(seconds, await self.prepare(name, run, abilities, branch), method)
            except ServerFailure as failure:
                self.problems[name] = str(failure)
                return None

        found = await asyncio.gather(*map(listing, self.servers))
        return {name: each for name, each in zip(self.servers, found, strict=True) if each is not None}

    async def _within(self, seconds: float, launch: Launch, method: str) -> _Listing:
        """The time runs from when the server first fell silent, so it holds up one list and not each."""
        key, now = (launch, method), anyio.current_time()
        asked = self._late.get(key) or asyncio.create_task(self._ask(self.link(launch), method))
        since = self._silent_since.get(launch.name, now)
        await asyncio.wait([asked], timeout=max(since + seconds - now, 0))
        if asked.done():
            self._late.pop(key, None)
            return asked.result()
        self._late[key], self._silent_since[launch.name] = asked, since
        raise ServerFailure(launch.name, "has not answered yet. It will be listed when it does.")

    async def _ask(self, link: Link, method: str) -> _Listing:
        key, name = (link.launch, method), link.launch.name
        try:
            found = await link.listing(method)
        except ServerFailure as failure:
            self.problems[name] = str(failure)
            self._late.pop(key, None)
            return None
        self.problems.pop(name, None)
        self._silent_since.pop(name, None)
        if key in self._late:
            self.on_news(_CHANGES[method.partition("/")[0]])
        return found

    def _hear(self, event: ServerEvent) -> None:
        self._late = {key: asked for key, asked in self._late.items() if not asked.done()}
        self.on_news(event)

    def _launch_of(
        self,
        name: str,
        hide: tuple[str, ...],
        env: tuple[tuple[str, str], ...],
        workdir: str,
        abilities: tuple[str, ...],
    ) -> Launch:
        entry, state = self.servers[name], State("", hide=hide, env=dict(env))
        # A variable such as `NODE_OPTIONS` decides what runs as much as the command does.
        if untrusted := self._runs.untrusted([server_text(name, entry), *variable_texts(state)]):
            what = "it" if untrusted[0].startswith("server") else f"`{untrusted[0]}`"
            advice = "Ask the person to run `swc trust`."
            raise ServerFailure(name, f"was not started, for nobody has trusted {what}. {advice}")
        return launch_of(name, entry, state, workdir)._replace(abilities=abilities)
