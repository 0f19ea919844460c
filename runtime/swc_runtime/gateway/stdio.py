"""Serving over standard input and output, which carry nothing but the protocol."""

import asyncio
import json
import os
import signal
import stat
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import anyio
from mcp.server.connection import Connection, NotifyOnlyOutbound
from mcp.server.runner import ServerRunner
from mcp.shared.dispatcher import DispatchContext
from mcp.shared.exceptions import MCPError
from mcp.shared.inbound import InboundLadderRejection, classify_inbound_request
from mcp.types import (
    CLIENT_CAPABILITIES_META_KEY,
    CLIENT_INFO_META_KEY,
    PROTOCOL_VERSION_META_KEY,
)

from swc_runtime.engine.tools import is_own
from swc_runtime.gateway.calls import on_judged
from swc_runtime.gateway.pipes import drain, widen
from swc_runtime.gateway.server import Gateway
from swc_runtime.gateway.wire import Params, Wire
from swc_runtime.runs.types import Record

_LAST_ANSWERS_SECONDS = 10
_ORDER_SECONDS = 2
_ENVELOPE = (PROTOCOL_VERSION_META_KEY, CLIENT_INFO_META_KEY, CLIENT_CAPABILITIES_META_KEY)


async def serve_stdio(gateway: Gateway) -> None:
    async with _own_output() as write, gateway.running(), anyio.create_task_group() as group:
        wire = Wire(write)
        families = _Families(gateway, wire)
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, wire.closed.set)
        await group.start(wire.run, families.on_request, families.handshake.on_notify)
        group.start_soon(_read_input, wire)
        await wire.closed.wait()
        group.cancel_scope.cancel()


class _Families:
    """Each request says which family of revision it is of: 2026-07-28 has an envelope in its `_meta`."""

    def __init__(self, gateway: Gateway, wire: Wire) -> None:
        self._gateway, self._wire = gateway, wire
        self.handshake: ServerRunner[Any] = ServerRunner(gateway, Connection.for_loop(wire), {})
        self._modern = self.handshake
        self._envelope: list[object] = []
        self._moves: set[asyncio.Task[None]] = set()
        self._judged = asyncio.Event()
        """Whether the latest call of a server's tool has been judged."""
        self._judged.set()

    async def on_request(self, exchange: DispatchContext[Any], method: str, params: Params) -> Record:
        if method.startswith("tools/"):
            await self._keep_order(exchange, str((params or {}).get("name")))
        meta = (params or {}).get("_meta")
        if method == "initialize" or not isinstance(meta, dict) or PROTOCOL_VERSION_META_KEY not in meta:
            return await self.handshake.on_request(exchange, method, params)
        if (envelope := [meta.get(key) for key in _ENVELOPE]) != self._envelope:
            route = classify_inbound_request({"method": method, "params": params})
            if isinstance(route, InboundLadderRejection):
                raise MCPError(route.code, route.message, route.data)
            connection = Connection.from_envelope(
                route.protocol_version,
                route.client_info,
                route.client_capabilities,
                outbound=NotifyOnlyOutbound(self._wire),
            )
            self._modern, self._envelope = ServerRunner(self._gateway, connection, {}), envelope
        return await self._modern.on_request(exchange, method, params)

    async def _keep_order(self, exchange: DispatchContext[Any], tool: str) -> None:
        """A call sent right behind an event is meant for the next state, and one ahead of it for this one."""
        task, earlier, ahead = self._wire.answering[exchange.request_id], [*self._moves], self._judged
        is_proxied = "__" in tool
        if is_own(tool):
            self._moves.add(task)
            task.add_done_callback(self._moves.discard)
        elif is_proxied:
            judged = self._judged = asyncio.Event()
            on_judged.set(judged.set)
            task.add_done_callback(lambda _: judged.set())
        if not ahead.is_set() and (is_proxied or tool.endswith("_transition")):
            with anyio.move_on_after(_ORDER_SECONDS):
                await ahead.wait()
        if earlier:
            await asyncio.wait(earlier, timeout=_ORDER_SECONDS)


@asynccontextmanager
async def _own_output() -> AsyncIterator[Callable[[bytes], object]]:
    """Keep standard output for the protocol. Whatever else is printed goes to standard error."""
    with open(os.dup(1), "wb", buffering=0) as output:
        os.dup2(2, 1)
        mode = os.fstat(output.fileno()).st_mode
        if output.isatty():
            # JSON may hold some control characters as they are, and a terminal would obey them.
            yield lambda line: output.write(f"{json.dumps(json.loads(line))}\n".encode())
            return
        if not (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)):
            yield output.write
            return
        pipe, _ = await asyncio.get_running_loop().connect_write_pipe(asyncio.Protocol, output)

        def write(line: bytes) -> None:
            if not pipe.is_closing():
                widen(output.fileno(), len(line))
                pipe.write(line)

        yield write
        with anyio.move_on_after(_LAST_ANSWERS_SECONDS):
            while pipe.get_write_buffer_size() and not pipe.is_closing():
                await anyio.sleep(0.01)
        pipe.close()


async def _read_input(wire: Wire) -> None:
    """Feed the wire until the input ends, and then answer what a script piped in."""
    await drain(0, wire.feed)
    wire.feed(b"\n")
    if last := [task for task in wire.answering.values() if task.get_name() != "subscriptions/listen"]:
        await asyncio.wait(last, timeout=_LAST_ANSWERS_SECONDS)
    wire.closed.set()
