"""The servers behind the gateway: each is started when it is needed, and again after it fails."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import Any, Self

import anyio
from mcp.shared.exceptions import MCPError
from mcp.shared.subscriptions import ServerEvent, ToolsListChanged
from mcp.types import METHOD_NOT_FOUND

from swc_runtime.engine.automaton import State
from swc_runtime.gateway.link import START_SECONDS, Link
from swc_runtime.gateway.request import state_of
from swc_runtime.gateway.servers import Launch, ServerFailure, launch_of
from swc_runtime.runs.run import Run
from swc_runtime.runs.service import Runs
from swc_runtime.runs.trust import reaches_servers, server_text, variable_texts
from swc_runtime.runs.types import Elsewhere, Record

_MOST_LINKS = 8
_UNBOUND = State("")


class Downstream:
    """Nothing here judges a call. `problems` holds why each server that could not be listed was not."""

    def __init__(self, runs: Runs, servers: Mapping[str, Mapping[str, Any]], version: str) -> None:
        self._runs, self.servers, self._version = runs, servers, version
        self._links: dict[str, dict[Launch, Link]] = {name: {} for name in servers}
        self._launch = lru_cache(256)(self._launch_of)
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

    def link(self, launch: Launch) -> Link:
        links = self._links[launch.name]
        link = links.get(launch)
        if link is None or link.failure:
            for old in [each for each in links.values() if each.is_idle][: max(len(links) - _MOST_LINKS, 0)]:
                links.pop(old.launch).retire("was shut down")
            link = links[launch] = Link(launch, self._version, self.on_news)
            self._group.start_soon(link.hold)
        return link

    async def listings(
        self, method: str, run: Run | None, abilities: tuple[str, ...] = (), branch: str | None = None
    ) -> dict[str, list[Record]]:
        """Ask every server for a list at once. One that fails is left out."""
        asked = (self._listing(name, method, run, abilities, branch) for name in self.servers)
        found = await asyncio.gather(*asked)
        return {name: each for name, each in zip(self.servers, found, strict=True) if each is not None}

    async def _listing(
        self, name: str, method: str, run: Run | None, abilities: tuple[str, ...], branch: str | None
    ) -> list[Record] | None:
        try:
            link = self.link(self.launch(name, run, abilities, branch))
            since = anyio.current_time() if link.ready.is_set() else link.born
            with anyio.CancelScope(deadline=since + START_SECONDS):
                found = await link.listing(method)
                self.problems.pop(name, None)
                return found
            if link.ready.is_set():
                link.retire("did not answer")
            else:
                self._group.start_soon(self._announce_when_ready, link)
            raise ServerFailure(name, f"has not answered within {START_SECONDS} seconds.")
        except MCPError as error:
            if error.code == METHOD_NOT_FOUND:
                return []
            self.problems[name] = str(ServerFailure(name, f"refused {method}: {error}"))
        except ServerFailure as failure:
            self.problems[name] = str(failure)
        return None

    async def _announce_when_ready(self, link: Link) -> None:
        await link.ready.wait()
        if not link.failure:
            self.on_news(ToolsListChanged())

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
