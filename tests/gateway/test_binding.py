"""Each call is judged by its own run, whichever process gets it."""

import json

import httpx2
import mcp.types as types

from swc.running import open_runs
from swc_runtime.engine.effects import ToolCall
from swc_runtime.runs.types import Caller
from tests.gateway.rig import BACKEND, TOKEN, call, connect, refusal, served

WORKFLOW = """
workflow two
start a
state a {
  allow mcp__b__echo
  limit 5 calls
  on GO -> b
}
state b {
  allow mcp__b__rich
  on GO -> done ask "Finish?"
}
final done
"""
HEADERS = {"Authorization": f"Bearer {TOKEN}", "Accept": "application/json, text/event-stream"}


def named(client):
    return {"client_info": types.Implementation(name=client, version="1")}


async def state(client, meta=None, **arguments):
    return (await call(client, "swc_get_state", meta, **arguments))["state"]


async def test_two_host_sessions_in_one_project(project):
    project.write(".swc/workflows/two.sw", WORKFLOW)
    servers, runs = project.servers(b=BACKEND), open_runs(str(project.root))
    for session in ("one", "two"):
        runs.start("two", session=session)
    runs.send(Caller("two"), "GO")

    async with project.client(*servers, env={"CLAUDE_CODE_SESSION_ID": "one"}) as client:
        assert await served(client) == {"b__echo"}
        assert await state(client, swc_session="two") == "a"

        seen = ToolCall("mcp__swc__b__echo", {"n": 1}, str(project.root))
        assert runs.before_call(Caller("one"), seen, "toolu_1").answer == "allow"
        await call(client, "b__echo", {"claudecode/toolUseId": "toolu_1"}, n=1)
        assert (await call(client, "swc_get_state"))["limits_left"] == {"calls": 4}

        runs.before_call(Caller("two"), seen._replace(tool="mcp__swc__swc_get_state"), "toolu_2")
        assert await state(client, {"claudecode/toolUseId": "toolu_2"}) == "b"
        assert await served(client) == {"b__rich"}
        assert await state(client, {"sessionId": "one"}) == "a"

    async with project.client(*servers, mode="legacy", **named("opencode")) as client:
        assert "Several runs" in await refusal(client, "b__echo")
        assert {"b__echo", "b__rich"} <= await served(client)
        assert await call(client, "b__echo", swc_session="one") == {}
        assert "not available in `b`" in await refusal(client, "b__echo", swc_session="two")


async def test_a_file_is_resumed_and_stays_stopped(project):
    workflow = project.write("two.sw", WORKFLOW)
    async with project.client(workflow) as client:
        await call(client, "swc_transition", event="GO")

    async with project.client(workflow, "--stable-tools", *project.servers(b=BACKEND)) as client:
        assert await state(client) == "b"
        assert "b__echo" in await served(client)
        assert "not available" in await refusal(client, "b__echo")

        assert [await state(client, {"sessionId": name}) for name in ("first", "second")] == ["b", "a"]
        await project.swc("stop", "--session", "second")
        assert await state(client, {"sessionId": "second"}) is None


async def test_any_process_serves_any_request(project):
    project.write(".swc/workflows/two.sw", WORKFLOW)
    yes = {"answer": types.ElicitResult(action="accept", content={"approve": True})}

    async def elicit(context, params):
        raise AssertionError("The test answers by hand.")

    with project.http() as (second, _), project.http() as (first, process):
        async with connect(first, mode="legacy") as one, connect(first, mode="legacy") as other:
            for client in (one, other):
                await call(client, "swc_start", workflow="two")
            await call(one, "swc_transition", event="GO")
            assert [await state(one), await state(other)] == ["b", "a"]

        async with connect(f"{first}?session=mine", elicitation_callback=elicit) as client:
            await call(client, "swc_start", workflow="two")
            await call(client, "swc_transition", event="GO")
            asked = await client.session.call_tool(
                "swc_transition", {"event": "GO"}, allow_input_required=True
            )

        hello = {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "", "version": ""},
        }
        session = {"Mcp-Session-Id": _post(first, "initialize", hello).headers["mcp-session-id"]}
        _post(first, "tools/call", {"name": "swc_start", "arguments": {"workflow": "two"}}, session)
        process.kill()

        assert '"state":"a"' in _post(second, "tools/call", {"name": "swc_get_state"}, session).text
        assert httpx2.delete(second, headers=HEADERS | session).status_code == 200
        assert _post(second, "tools/list", {}, session).status_code == 404
        async with connect(f"{second}?session=mine", elicitation_callback=elicit) as client:
            answer = {"input_responses": yes, "request_state": asked.request_state}
            result = await client.session.call_tool("swc_transition", {"event": "GO"}, **answer)
            assert json.loads(result.content[0].text)["to"] == "done"


def test_http_wants_a_token_a_known_host_and_no_foreign_origin(project, tmp_path, swc):
    variables = {"SWC_TOKEN": "", "SWC_HOME": str(tmp_path / "home")}
    with project.http("--allow-host", "gateway.test", env=variables) as (url, _):
        saved = tmp_path / "home" / "gateway.token"
        own = {"Authorization": f"Bearer {saved.read_text().strip()}"}
        hello = {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "", "version": ""},
        }

        def status(headers):
            return _post(url, "initialize", hello, headers).status_code

        assert url.startswith("http://127.0.0.1:")
        assert saved.stat().st_mode & 0o077 == 0
        assert [status(own), status({**own, "Host": "gateway.test"})] == [200, 200]
        assert [status({}), status({"Authorization": ""})] == [401, 401]
        assert [status({**own, "Host": "other.test"}), status({**own, "Origin": "http://other.test"})] == [
            403,
            403,
        ]

        taken = swc("serve", "--http", "--port", httpx2.URL(url).port)
        assert (taken.returncode, "Cannot listen" in taken.stderr) == (1, True)


def _post(url, method, params, headers=None):
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return httpx2.post(url, json=message, headers=HEADERS | (headers or {}), timeout=60)
