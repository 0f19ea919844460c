"""The servers behind the gateway: what they are given, what their calls do, and how they fail."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import mcp.types as types
import pytest
from mcp import MCPError

from tests.gateway.rig import BACKEND, call, connect, is_over, refusal, served, until

OPEN = "workflow open\nstart a\nstate a {\n allow mcp__*\n on GO -> done\n}\nfinal done\n"
GUARDED = """
workflow guarded
start a
interrupt schema on "db/**" -> reviewing
state a {
  allow mcp__b__*, Write("src/**", "db/**")
  deny Read(".env")
  limit 2 files
  on GO -> hiding
}
state reviewing {
  allow Read
  on OK -> return
}
state hiding {
  allow mcp__b__process, mcp__needy__*
  hide *_SECRET, HOME
  env STAGE = "test"
  on GO -> closed
}
state closed {
  allow Read
  on GO -> done
}
final done
"""


def backend(*arguments, **more):
    return {**BACKEND, "args": [*BACKEND["args"], *arguments], **more}


@contextmanager
def http_backend(port=0):
    command = [sys.executable, *backend("http", str(port))["args"]]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield int(process.stdout.readline())
        finally:
            process.kill()


async def test_a_failing_server_is_named_and_started_again(project):
    servers = project.servers(
        b=backend(timeout=12),
        missing={"command": "no-such-program"},
        quitter={"command": sys.executable, "args": ["-c", ""]},
        mute={"command": "sleep", "args": ["600"], "timeout": 1},
        noisy={"command": "sh", "args": ["-c", "echo Hello; exec sleep 600"], "timeout": 1},
    )
    async with project.client(project.write("open.sw", OPEN), *servers) as client:
        assert {name.partition("__")[0] for name in await served(client)} == {"b"}
        assert len((await call(client, "swc_get_state"))["server_problems"]) == 4
        causes = {"missing": "no-such-program", "quitter": "exited", "mute": "not answer", "noisy": "not MCP"}
        for name, cause in causes.items():
            said = await refusal(client, f"{name}__anything")
            assert f"`{name}`" in said
            assert cause in said

        pids = {(await call(client, "b__process"))["pid"]}
        assert not (await client.call_tool("b__babble", {"then_answer": True})).is_error
        assert (await call(client, "b__process"))["pid"] in pids
        for tool, cause in (("crash", "exited"), ("hang", "did not answer")):
            assert f"`b` {cause}" in await refusal(client, f"b__{tool}")
            pids.add((await call(client, "b__process"))["pid"])
        assert len(pids) == 3
        assert (await call(client, "swc_transition", event="GO"))["is_final"]


async def test_writes_are_effects_and_hidden_variables_stay_behind(project):
    servers = project.servers(
        b=backend(env={"COPY": "${DB_SECRET}", "OWN_SECRET": "s", "PLAIN": "${UNSET:-usual}"}),
        needy=backend("${DB_SECRET}"),
    )
    variables = {"DB_SECRET": "hunter2", "SWC_TOKEN": "ours"}
    async with project.client(project.write("guarded.sw", GUARDED), *servers, env=variables) as client:

        def write(path):
            return client.call_tool("b__write_file", {"path": path, "content": "x"})

        for path in ("README", "src/../README", ".swc/config.toml"):
            assert (await write(path)).is_error
        assert not (await write("src/a")).is_error
        assert "reviewing" in (await write("db/b")).content[-1].text
        await call(client, "swc_transition", event="OK")
        assert "2 files" in (await write("src/c")).content[0].text
        assert [path.name for path in project.root.glob("[sd]*/*")] in (["a", "b"], ["b", "a"])
        with pytest.raises(MCPError, match=r"\.env"):
            await client.read_resource((project.root / ".env").as_uri())

        shown = (await call(client, "b__process"))["env"]
        assert (shown["COPY"], shown["PLAIN"], "SWC_TOKEN" in shown) == ("hunter2", "usual", False)
        await call(client, "swc_transition", event="GO")
        shown = (await call(client, "b__process"))["env"]
        assert not {"DB_SECRET", "OWN_SECRET", "COPY", "HOME"} & shown.keys()
        assert shown["STAGE"] == "test"
        assert "DB_SECRET, which this state hides" in await refusal(client, "needy__process")

        await call(client, "swc_transition", event="GO")
        assert all(each.uri.startswith("swc://") for each in (await client.list_resources()).resources)
        for attempt in (client.read_resource("notes://first"), client.get_prompt("b__greet", {"who": "you"})):
            with pytest.raises(MCPError, match="this state"):
                await attempt


async def test_configured_servers_wait_for_trust_and_obey_the_policy(project):
    entry = "".join(f"{key} = {json.dumps(value)}\n" for key, value in BACKEND.items())
    project.write(".swc/config.toml", f'policy = ["policy.sw"]\n[servers.b]\n{entry}')
    project.write(".swc/policy.sw", "deny mcp__b__crash\n")
    changes = []

    async def hear(message):
        changes.append(message)

    async with project.client(mode="legacy", message_handler=hear) as client:
        assert await served(client) == set()
        assert "swc trust" in await refusal(client, "b__echo")
        await project.swc("trust")
        assert {"b__echo", "b__crash", "b__grown"} & await served(client) == {"b__echo"}
        assert "deny mcp__b__crash" in await refusal(client, "b__crash")

        await client.call_tool("b__grow")
        await until(lambda: changes)
        assert "b__grown" in await served(client)

        changes.clear()
        await project.swc("start", project.write("guarded.sw", GUARDED))
        await until(lambda: changes)


async def test_servers_over_http_and_of_the_latest_revision(project):
    async def elicit(context, params):
        return types.ElicitResult(action="accept", content={"colour": "blue"})

    with ExitStack() as first:
        port = first.enter_context(http_backend())
        servers = project.servers(web={"url": f"http://127.0.0.1:{port}/mcp"}, new=backend("modern"))
        async with project.client(*servers, mode="legacy", elicitation_callback=elicit) as client:
            assert {"web__echo", "new__write_file"} <= await served(client)
            for server in ("web", "new"):
                assert await call(client, f"{server}__ask") == {"colour": "blue"}
                assert (await client.call_tool(f"{server}__rich")).structured_content == {"size": [1, None]}

            first.close()
            assert "`web`" in await refusal(client, "web__echo")
            with http_backend(port):
                assert await call(client, "web__echo", again=True) == {"again": True}


class Endless(BaseHTTPRequestHandler):
    def do_POST(self):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        with suppress(OSError):
            for _ in range(200):
                self.wfile.write(b" " * (1 << 20))


async def test_an_answer_over_http_is_not_read_past_the_limit(project):
    with ThreadingHTTPServer(("127.0.0.1", 0), Endless) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        servers = project.servers(web={"url": f"http://127.0.0.1:{server.server_port}/mcp"})
        async with project.client(*servers) as client:
            assert "`web` sent a message larger than 64 MiB" in await refusal(client, "web__echo")
        server.shutdown()


async def test_a_frozen_server_is_replaced_when_a_client_gives_up_and_none_is_left_behind(project):
    with project.http(*project.servers(b=BACKEND)) as (url, gateway):
        async with connect(url, mode="legacy") as client:
            frozen = (await call(client, "b__process"))["pid"]
            os.kill(frozen, signal.SIGSTOP)
            with pytest.raises(MCPError, match="timed out"):
                await client.call_tool("b__echo", read_timeout_seconds=1)
            await until(lambda: is_over(frozen))

            second = (await call(client, "b__process"))["pid"]
            os.kill(second, signal.SIGSTOP)
    assert (gateway.returncode, is_over(second)) == (0, True)
