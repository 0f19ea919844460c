"""The project's MCP servers, reached through the gateway's client from the loop's threads."""

import json
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import wait
from contextlib import ExitStack
from typing import TYPE_CHECKING, TypeVar

from swc_runtime.agent.tools.catalogue import Tool, ToolError
from swc_runtime.engine.effects import ToolCall
from swc_runtime.engine.permissions import reaches_servers
from swc_runtime.engine.situation import Worker
from swc_runtime.gateway.launch import ServerFailure
from swc_runtime.gateway.servers import usable_servers
from swc_runtime.runs.run import Run
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Record

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal

    from swc_runtime.gateway.downstream import Downstream

_T = TypeVar("_T")
_POLL_SECONDS = 0.1


class Servers:
    """The MCP library takes a second to import, so nothing starts until a state allows a server's tool."""

    def __init__(self, runs: Runs) -> None:
        self._runs = runs
        self._entries = usable_servers(runs.project.config().servers, runs.project.config_file)
        self._stack, self._lock = ExitStack(), threading.Lock()
        self._opened: tuple[BlockingPortal, Downstream] | None = None

    def close(self) -> None:
        self._stack.close()

    def tools(self, run: Run, worker: Worker) -> tuple[list[Tool], list[str]]:
        """List the servers' tools under the names that workflows use, and why any server is missing."""
        if not self._entries or not reaches_servers(worker.state):
            return [], []
        portal, downstream = self._open()
        listings = portal.call(downstream.listings, "tools/list", run, (), worker.branch)
        tools = [
            Tool(f"mcp__{server}__{each['name']}", each.get("description") or "", each["inputSchema"])
            for server, found in listings.items()
            for each in found
        ]
        return tools, list(downstream.problems.values())

    def prepare(
        self, run: Run, branch: str | None, call: ToolCall, room: int, cancelled: Callable[[], bool]
    ) -> tuple[ToolCall, Callable[[], str]]:
        """Return the call as it must be judged, and what carries it out."""
        from mcp.shared.exceptions import MCPError

        _, downstream = self._open()
        _, server, tool = call.tool.split("__", 2)
        launch = downstream.launch(server, run, (), branch)
        params = {"name": tool, "arguments": launch.anchored(tool, call.arguments)}

        async def send() -> Record:
            return await downstream.link(launch).request("tools/call", params)

        def action() -> str:
            try:
                result = self._awaited(send, cancelled)
            except (MCPError, ServerFailure) as error:
                raise ToolError(str(error)) from error
            text = _text(result)
            text = text if len(text) <= room else f"{text[:room]}\n[The rest is left out.]"
            if result.get("isError"):
                raise ToolError(text)
            return text

        return launch.call(tool, call.arguments), action

    def _awaited(self, send: Callable[[], Awaitable[_T]], cancelled: Callable[[], bool]) -> _T:
        future = self._open()[0].start_task_soon(send)
        while not wait([future], _POLL_SECONDS).done:
            if cancelled():
                future.cancel()
                raise ToolError("The call was cancelled.")
        return future.result()

    def _open(self) -> tuple["BlockingPortal", "Downstream"]:
        from importlib.metadata import version

        from anyio.from_thread import start_blocking_portal

        from swc_runtime.gateway.downstream import Downstream

        with self._lock:
            if self._opened is None:
                portal = self._stack.enter_context(start_blocking_portal())
                running = Downstream(self._runs, self._entries, version("swc-lang")).running()
                self._opened = portal, self._stack.enter_context(portal.wrap_async_context_manager(running))
            return self._opened


def _text(result: Record) -> str:
    parts = (part.get("resource", part) for part in result.get("content", ()))
    text = "\n".join(part.get("text") or f"[{part.get('type', 'data')}, not shown]" for part in parts)
    return text or json.dumps(result.get("structuredContent", "Done."))
