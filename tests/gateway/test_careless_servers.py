"""Servers and clients that are written without an SDK, and what a proxied call needs of its run."""

import json
import sys

import pytest

from swc.running import open_runs
from swc_runtime.engine.effects import ToolCall
from swc_runtime.gateway.downstream import Downstream
from swc_runtime.gateway.launch import ServerFailure
from swc_runtime.runs.trust import server_text
from swc_runtime.runs.types import Caller
from tests.gateway.rig import BACKEND, call, served

GO = {"name": "swc_transition", "arguments": {"event": "GO"}}
CARELESS = r"""
import json, sys
results = {
    "initialize": {
        "protocolVersion": "2024-11-05",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "careless"},
    },
    "tools/list": {"tools": [{"name": "halved", "inputSchema": {}}, {"name": "bare"}]},
    "halved": {"content": [{"type": "text", "text": "cut \ud83d"}]},
    "bare": {"structuredContent": {"n": 1}},
}
for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = results[request.get("params", {}).get("name") or request["method"]]
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


def workflow(project, limit):
    return project.write(
        "w.sw", f"workflow w\nstate a {{\n allow mcp__*, Write\n limit {limit}\n on GO -> z\n}}\nfinal z\n"
    )


async def test_small_slips_cost_neither_the_server_nor_the_result(project):
    servers = project.servers(c={"command": sys.executable, "args": ["-c", CARELESS]})
    async with project.client(workflow(project, "3 calls"), *servers) as client:
        assert await served(client) == {"c__halved", "c__bare"}
        assert (await client.call_tool("c__halved", {})).content[0].text == "cut ?"
        assert await call(client, "c__bare") == {"n": 1}
        assert (await call(client, "swc_get_state"))["limits_left"] == {"calls": 1}


async def piped(project, arguments, *calls):
    """Send all the calls at once, and return their results."""
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "", "version": ""}}
    messages = [
        {"id": "hello", "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        *({"id": at, "method": "tools/call", "params": params} for at, params in enumerate(calls)),
    ]
    script = "".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages)
    output = await project.swc("serve", *arguments, input=script.encode())
    results = {each["id"]: each["result"] for each in map(json.loads, output.splitlines()) if "id" in each}
    return [results[at] for at in range(len(calls))]


async def test_calls_that_are_piped_in_together_take_effect_in_order(project):
    _, state = await piped(project, [workflow(project, "3 calls")], GO, {"name": "swc_get_state"})
    assert state["structuredContent"]["state"] == "z"


async def test_a_call_that_is_slow_to_judge_is_not_overtaken_by_an_event(project):
    project.write("notes.txt", "a line\n" * 500_000)
    write = {"name": "b__write_file", "arguments": {"path": "notes.txt", "content": "new"}}

    written, moved = await piped(
        project, [workflow(project, "3 calls"), *project.servers(b=BACKEND)], write, GO
    )

    assert not written.get("isError"), written
    assert moved["structuredContent"]["to"] == "z"


def test_no_server_is_started_in_another_machines_folder(project):
    servers = {"local": BACKEND, "remote": {"url": "https://tracker.example/mcp"}}
    with open_runs(str(project.root)) as runs:
        runs.trust(server_text(*each) for each in servers.items())
        built = runs.build_for_person(str(project.root / workflow(project, "3 calls")))
        run = runs.latest(Caller(run=runs.start_built(built)))
        downstream = Downstream(runs, servers, "1")
        assert downstream.launch("local", run).cwd == run.workdir
        run.marker = [str(project.root / "marker"), "theirs"]
        with pytest.raises(ServerFailure, match=r"`local`.*swc runs attach"):
            downstream.launch("local", run)
        assert downstream.launch("remote", run).url


@pytest.mark.parametrize(("limit", "is_settled"), [("3 calls", True), ("100 bytes", False)])
def test_a_call_is_settled_at_once_unless_its_result_counts(project, limit, is_settled):
    with open_runs(str(project.root)) as runs:
        built = runs.build_for_person(str(project.root / workflow(project, limit)))
        caller = Caller(run=runs.start_built(built))
        echo = ToolCall("mcp__b__echo", {}, str(project.root))
        verdict = runs.before_call(caller, echo, seen_by="gateway", is_last=True)
        assert (verdict.answer, verdict.is_settled) == ("allow", is_settled)
