"""The MCP conformance suite's server scenarios, through the gateway, with a run enforced."""

import json
import re
import socket
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import anyio
import httpx2
import uvicorn
from starlette.requests import Request
from starlette.responses import StreamingResponse

from tests.gateway.rig import TOKEN

WORKFLOW = "workflow open\nstart a\nstate a {\n allow mcp__c__*\n on GO -> done\n}\nfinal done\n"
NOT_OFFERED = {"server-sse-polling"}
"""Closing a stream in the middle of a call, for the client to resume, is optional."""


@asynccontextmanager
async def translated(url):
    """The suite sends no token and knows bare names. Add only the token and the server's prefix."""

    async def forward(scope, receive, send):
        request = Request(scope, receive)
        body = re.sub(rb'"name":"(test_|json_schema)', rb'"name":"c__\1', await request.body())
        headers = {key: value for key, value in request.headers.items() if key != "content-length"}
        headers["authorization"] = f"Bearer {TOKEN}"
        async with http.stream(request.method, url, content=body, headers=headers) as reply:
            chunks = (chunk.replace(b'"c__', b'"') async for chunk in reply.aiter_raw())
            kept = {
                key: reply.headers[key] for key in ("content-type", "mcp-session-id") if key in reply.headers
            }
            await StreamingResponse(chunks, reply.status_code, kept)(scope, receive, send)

    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(
        uvicorn.Config(forward, lifespan="off", log_config=None, timeout_graceful_shutdown=1)
    )
    async with httpx2.AsyncClient(timeout=60) as http, anyio.create_task_group() as group:
        group.start_soon(server.serve, [listener])
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        server.should_exit = True


async def test_every_server_scenario_passes(project, tmp_path):
    subject = {
        "command": sys.executable,
        "args": ["-W", "ignore", str(Path(__file__).with_name("subject.py"))],
    }
    with project.http(project.write("open.sw", WORKFLOW), *project.servers(c=subject)) as (url, _):
        async with translated(url) as front:
            command = ["conformance", "server", "--url", front, "--suite", "all", "-o", tmp_path / "results"]
            await anyio.run_process(command, cwd=tmp_path, check=False)

    results = {
        re.sub(r"^server-|-\d{4}-\d\d-\d\dT.*", "", path.parent.name): json.loads(path.read_text())
        for path in (tmp_path / "results").glob("*/checks.json")
    }
    assert len(results) == 32
    for name in results.keys() - NOT_OFFERED:
        assert {check["status"] for check in results[name]} - {"INFO"} == {"SUCCESS"}, results[name]
