"""The gateway: a proxied call beside a direct one and FastMCP's proxy, then many HTTP clients at once.

The server and the client are the SDK's. Each side is a process of its own, and all traffic stays on loopback.
"""

import asyncio
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack
from pathlib import Path

from mcp import Client, StdioServerParameters

from benchmarks.harness import SWC, percentile, table
from swc.running import open_runs

ROUNDS, CALLS_A_ROUND = 20, 25
CLIENTS, CALLS_A_CLIENT = 50, 400
TOKEN = os.urandom(16).hex()

SERVER = """
import anyio, mcp.types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

async def list_tools(context, params):
    tools = [types.Tool(name=name, input_schema={"type": "object"}) for name in ("even", "odd")]
    return types.ListToolsResult(tools=tools)

async def call_tool(context, params):
    return types.CallToolResult(content=[types.TextContent(text="x" * params.arguments.get("size", 2))])

async def serve():
    server = Server("noop", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())

anyio.run(serve)
"""
FASTMCP = """
import json
from fastmcp.server import create_proxy
create_proxy(json.load(open("servers.json"))).run(show_banner=False, log_level="ERROR")
"""
WORKFLOW = """
workflow halves
start even
state even {
  allow mcp__noop__even
  limit 1000000 calls
  on NEXT -> odd
}
state odd {
  allow mcp__noop__odd
  limit 1000000 calls
  on NEXT -> done
}
final done
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        (project / "halves.sw").write_text(WORKFLOW)
        (project / "noop.py").write_text(SERVER)
        servers = {"noop": {"command": sys.executable, "args": [str(project / "noop.py")]}}
        (project / "servers.json").write_text(json.dumps({"mcpServers": servers}))
        rows = [row for mode in ("legacy", "auto") for row in asyncio.run(_latencies(project, mode))]
        table(["Revision", "Result", "Path", "Median ms", "95th ms", "Times direct", "Times swc"], rows)
        header = ["HTTP clients", "Calls", "Errors", "Misjudged", "Calls a second", "MB at 25%", "MB at 100%"]
        table(header, [_under_load(project)])


async def _latencies(project: Path, mode: str) -> list[list[object]]:
    paths = {
        "direct": ([sys.executable, "noop.py"], "even"),
        "through `cat`, unread": (["sh", "-c", 'cat | "$0" noop.py | cat', sys.executable], "even"),
        "swc": ([SWC, "serve", "halves.sw", "--servers", "servers.json"], "noop__even"),
        "FastMCP, no policy": ([sys.executable, "-c", FASTMCP], "even"),
    }
    rows: list[list[object]] = []
    async with AsyncExitStack() as stack:
        clients = {}
        for name, ((command, *arguments), _) in paths.items():
            launch = StdioServerParameters(command=command, args=arguments, cwd=project, env=dict(os.environ))
            clients[name] = await stack.enter_async_context(Client(launch, mode=mode))
        for label, size, rounds in (("no-op", 2, ROUNDS), ("1 MB", 1 << 20, ROUNDS // 4)):
            times: dict[str, list[float]] = {name: [] for name in paths}
            for _ in range(rounds):
                for name, client in clients.items():
                    times[name] += await _timed(client, paths[name][1], size)
            medians = {name: statistics.median(each) for name, each in times.items()}
            for name, median in medians.items():
                ratios = [median / medians["direct"], median / medians["swc"]]
                revision = clients[name].protocol_version
                rows.append([revision, label, name, median, percentile(times[name], 0.95), *ratios])
    return rows


async def _timed(client: Client, tool: str, size: int) -> list[float]:
    times = []
    for _ in range(CALLS_A_ROUND + 1):
        began = time.perf_counter()
        result = await client.call_tool(tool, {"size": size})
        times.append((time.perf_counter() - began) * 1000)
        assert not result.is_error, result.content
    return times[1:]


def _under_load(project: Path) -> list[object]:
    command = [SWC, "serve", "halves.sw", "--servers", "servers.json", "--http", "--port", "0"]
    variables = {**os.environ, "SWC_TOKEN": TOKEN}
    with subprocess.Popen(command, cwd=project, env=variables, stderr=subprocess.PIPE, text=True) as gateway:
        try:
            assert gateway.stderr
            port = int(re.findall(r":(\d+)/mcp", gateway.stderr.readline())[0])
            began = time.perf_counter()
            tally, megabytes = asyncio.run(asyncio.wait_for(_crowd(port, gateway.pid), 600))
            seconds = time.perf_counter() - began
        finally:
            gateway.terminate()
    with open_runs(str(project)) as runs:
        for number in range(CLIENTS):
            (run,) = runs.store.session_runs(f"client-{number}")
            tally["misjudged"] += abs(run.visit(run.place()).usage.calls - tally[f"admitted {number}"])
    return [
        CLIENTS,
        tally["calls"],
        tally["errors"],
        tally["misjudged"],
        tally["calls"] / seconds,
        *megabytes,
    ]


async def _crowd(port: int, pid: int) -> tuple[Counter[str], list[float]]:
    """Half of the runs are in each state, and every tenth call is of the other half's tool."""
    tally, megabytes, total = Counter[str](), list[float](), CLIENTS * CALLS_A_CLIENT

    async def work(number: int) -> None:
        client = _BareClient(*await asyncio.open_connection("127.0.0.1", port), f"client-{number}")
        if number % 4 < 2:
            await client.shake_hands()
        if number % 2:
            await client.call("swc_transition", {"event": "NEXT"})
        for turn in range(CALLS_A_CLIENT):
            is_foreign = turn % 10 == 9
            result = await client.call(("noop__even", "noop__odd")[(number + is_foreign) % 2], {})
            is_refused = "is not available" in json.dumps(result)
            tally["calls"] += 1
            tally["errors"] += result is None or (bool(result.get("isError")) and not is_refused)
            tally["misjudged"] += is_refused != is_foreign
            tally[f"admitted {number}"] += not is_refused
            if tally["calls"] in (total // 4, total):
                megabytes.append(int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024)
        client.writer.close()

    await asyncio.gather(*map(work, range(CLIENTS)))
    return tally, megabytes


class _BareClient:
    """MCP on one kept connection. The SDK's HTTP client is so slow that it would set the pace."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, session: str) -> None:
        self.reader, self.writer, self._session = reader, writer, session
        self._mcp_session: str | None = None
        self._sent = 0

    async def shake_hands(self) -> None:
        params = {
            "protocolVersion": "2025-11-25",
            "capabilities": {},
            "clientInfo": {"name": "", "version": ""},
        }
        head, _ = await self._post({"id": 0, "method": "initialize", "params": params}, {})
        self._mcp_session = re.findall(r"mcp-session-id: (\S+)", head)[0]
        await self._post({"method": "notifications/initialized"}, {"Mcp-Session-Id": self._mcp_session})

    async def call(self, tool: str, arguments: dict[str, str]) -> dict[str, object] | None:
        params: dict[str, object] = {"name": tool, "arguments": arguments}
        if self._mcp_session:
            headers = {"Mcp-Session-Id": self._mcp_session, "Mcp-Protocol-Version": "2025-11-25"}
        else:
            headers = {"Mcp-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": tool}
            envelope = {"protocolVersion": "2026-07-28", "clientCapabilities": {}}
            params["_meta"] = {f"io.modelcontextprotocol/{key}": value for key, value in envelope.items()}
        self._sent += 1
        _, body = await self._post({"id": self._sent, "method": "tools/call", "params": params}, headers)
        result: dict[str, object] | None = json.loads(re.findall(r"\{.*\}", body)[-1]).get("result")
        return result

    async def _post(self, message: dict[str, object], headers: dict[str, str]) -> tuple[str, str]:
        body = json.dumps({"jsonrpc": "2.0", **message})
        fields = {
            "Host": "127.0.0.1",
            "Authorization": f"Bearer {TOKEN}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "Content-Length": len(body),
            "Swc-Session": self._session,
            **headers,
        }
        lines = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        self.writer.write(f"POST /mcp HTTP/1.1\r\n{lines}\r\n{body}".encode())
        head = (await self.reader.readuntil(b"\r\n\r\n")).decode()
        if length := re.search(r"content-length: (\d+)", head):
            return head, (await self.reader.readexactly(int(length[1]))).decode()
        return head, (await self.reader.readuntil(b"\r\n0\r\n\r\n")).decode()
