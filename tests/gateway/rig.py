"""Running the real `swc serve` in a project, and reaching it with the SDK's client."""

import json
import os
import re
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters
from mcp.client.oauth import BearerAuth

SWC = str(Path(sys.executable).parent / "swc")
BACKEND = {"command": sys.executable, "args": [str(Path(__file__).with_name("backend.py"))]}
TOKEN = "a-token-for-tests"
MODES = ("legacy", "auto")
"""The client's names for the handshake revisions and for 2026-07-28."""


class Project:
    def __init__(self, root):
        self.root = root
        (root / ".swc" / "workflows").mkdir(parents=True)

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)
        return name

    def servers(self, **entries):
        return "--servers", self.write("servers.json", json.dumps({"mcpServers": entries}))

    async def swc(self, *arguments, input=b"\n"):
        done = await anyio.run_process([SWC, *arguments], cwd=self.root, input=input)
        return done.stdout.decode()

    @asynccontextmanager
    async def client(self, *arguments, transport="stdio", env=(), **options):
        if transport == "stdio":
            launch = StdioServerParameters(
                command=SWC, args=["serve", *arguments], cwd=self.root, env={**os.environ, **dict(env)}
            )
            async with Client(launch, read_timeout_seconds=60, **options) as client:
                yield client
        else:
            with self.http(*arguments, env=env) as (url, _):
                async with connect(url, **options) as client:
                    yield client

    @contextmanager
    def http(self, *arguments, port=0, env=()):
        command = [SWC, "serve", "--http", "--port", str(port), *arguments]
        variables = {**os.environ, "SWC_TOKEN": TOKEN, **dict(env)}
        log = self.root.parent / f"{self.root.name}-{os.urandom(4).hex()}.log"
        with (
            log.open("w") as errors,
            subprocess.Popen(command, cwd=self.root, env=variables, stderr=errors) as process,
        ):
            try:
                while not (found := re.search(r"http://\S+/mcp", log.read_text())):
                    assert _is_running(process), log.read_text()
                yield found[0], process
            finally:
                process.terminate()
        assert "Traceback" not in log.read_text(), log.read_text()


def connect(url, **options):
    return Client(url, auth=BearerAuth(TOKEN), read_timeout_seconds=60, **options)


async def call(client, tool, meta=None, /, **arguments):
    """Call a tool that must succeed, and return its JSON."""
    result = await client.call_tool(tool, arguments, meta=meta)
    assert not result.is_error, result.content
    return json.loads(result.content[0].text)


async def refusal(client, tool, meta=None, /, **arguments):
    result = await client.call_tool(tool, arguments, meta=meta)
    assert result.is_error, result.content
    return result.content[0].text


async def served(client):
    """Name the listed tools that are not swc's own, once every server has answered."""
    with anyio.fail_after(60):
        while True:
            names = {tool.name for tool in (await client.list_tools()).tools}
            if "has not answered yet" not in str(await client.call_tool("swc_get_state")):
                return {name for name in names if not name.startswith("swc_")}
            await anyio.sleep(0.2)


async def until(condition):
    with anyio.fail_after(30):
        while not condition():
            await anyio.sleep(0.05)


def is_over(pid):
    listed = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, check=False)
    return listed.stdout.strip()[:1] in (b"", b"Z")


def _is_running(process):
    try:
        process.wait(0.05)
    except subprocess.TimeoutExpired:
        return True
    return False
