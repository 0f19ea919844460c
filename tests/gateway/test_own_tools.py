"""swc's own tools, resources and prompts."""

import json
import os
import subprocess

import anyio
import mcp.types as types
import pytest
from mcp import Client, MCPError
from mcp.client.oauth import BearerAuth

from swc_runtime.runs.store import open_store
from swc_runtime.runs.tokens import issue
from tests.agent import scripted
from tests.gateway.rig import SWC, call, is_over, refusal, served, until

GATED = """
workflow gated
start a
state a {
  allow Read, Glob
  ask Write
  on GO -> b ask "Go on?"
}
state b {
  allow Read
  on GO -> done ask "Finish?"
}
final done
"""
MEASURED = """
workflow {name}
evidence ready = "{command}"
start a
state a {{
  allow Read
  on GO -> done if ready
}}
final done
"""


async def test_an_agent_writes_a_workflow_and_a_person_trusts_it(project):
    source = MEASURED.format(name="mine", command="touch ran")
    async with project.client() as client:
        assert (await call(client, "swc_get_state"))["state"] is None
        assert "swc_start" in await refusal(client, "swc_transition", event="GO")
        assert "state" in (await client.read_resource("swc://language")).contents[0].text
        assert "$schema" in json.loads((await client.read_resource("swc://schema")).contents[0].text)

        broken = source.replace("-> done", "-> dnoe")
        told = json.loads(await refusal(client, "swc_create_workflow", name="mine", source=broken))
        assert [(each["code"], each["line"]) for each in told["diagnostics"]] == [("undefined-name", 7)]
        assert "letters" in await refusal(client, "swc_create_workflow", name="../mine", source=source)
        assert "`workflow`" in await refusal(
            client, "swc_create_workflow", name="mine", source="tools T = Read"
        )
        assert not os.listdir(project.root / ".swc/workflows")

        assert (await call(client, "swc_create_workflow", name="mine", source=source))["saved"]
        assert "already" in await refusal(client, "swc_create_workflow", name="Mine", source=GATED)
        built = await project.swc("build", ".swc/workflows/mine.sw")
        await call(client, "swc_create_workflow", name="built", source=json.loads(built))
        assert (await call(client, "swc_list_workflows"))["workflows"] == ["built", "mine"]
        prompt = await client.get_prompt("mine", {"task": "Fix it."})
        assert prompt.messages[0].content.text.endswith("Fix it.")

        assert "no workflow" in await refusal(client, "swc_start", workflow=project.write("loose.sw", GATED))
        assert (await call(client, "swc_start", workflow="mine"))["state"] == "a"
        assert "No other can start" in await refusal(client, "swc_start", workflow="built")
        assert "swc trust" in await refusal(client, "swc_transition", event="GO")
        assert not (project.root / "ran").exists()
        await project.swc("trust")
        assert (await call(client, "swc_transition", event="GO"))["evidence"] == {"ready": True}


async def test_a_client_without_forms_waits_for_the_terminal(project):
    async def approve():
        while not (status := json.loads(await project.swc("status", "--json")))["pending_approval"]:
            if status["pending_calls"]:
                break
        await project.swc("approve")

    arguments = (project.write("gated.sw", GATED), "--wait", "60", "--builtin-tools")
    async with project.client(*arguments) as client, anyio.create_task_group() as group:
        assert await served(client) >= {"Read", "Glob", "Write"}
        assert "Edit" not in await served(client)
        group.start_soon(approve)
        assert not (await client.call_tool("Write", {"file_path": "new.txt", "content": "text"})).is_error
        assert (project.root / "new.txt").read_text() == "text"

        group.start_soon(approve)
        assert (await call(client, "swc_transition", event="GO"))["briefing"]["state"] == "b"
        assert "not available" in await refusal(client, "Write", file_path="other.txt", content="")

        group.start_soon(approve)
        assert (await call(client, "swc_pause", reason="stuck"))["paused"]


async def test_nothing_that_the_model_sends_is_an_answer(project):
    async def unanswered(context, params):
        return types.ElicitResult(action="cancel")

    arguments = (project.write("gated.sw", GATED), "--wait", "0")
    async with project.client(*arguments, elicitation_callback=unanswered) as client:
        yes = {"answer": types.ElicitResult(action="accept", content={"approve": True})}

        def send(tool, arguments, **more):
            return client.session.call_tool(tool, arguments, allow_input_required=True, **more)

        assert "no argument `approve`" in await refusal(client, "swc_transition", event="GO", approve=True)
        for_stopping = (await send("swc_deactivate", {})).request_state
        asked = await send("swc_transition", {"event": "GO", "data": {"approve": True}}, input_responses=yes)
        for ticket in ("made-up", for_stopping, asked.request_state):
            with pytest.raises(MCPError, match="requestState"):
                await send("swc_transition", {"event": "GO"}, input_responses=yes, request_state=ticket)
        state = await call(client, "swc_get_state")
        assert (state["state"], state["enforced"]) == ("a", True)

        await project.swc("reject")
        assert (await call(client, "swc_deactivate"))["status"] == "pending_approval"
        await project.swc("approve")
        assert not (await call(client, "swc_get_state"))["enforced"]


async def test_an_agents_token_is_shown_no_form(project):
    async def eager(context, params):
        return types.ElicitResult(action="accept", content={"approve": True})

    store = open_store()
    with project.http(project.write("gated.sw", GATED), "--wait", "0") as (url, _):
        for kind, status in (("agent", "pending_approval"), ("person", "moved")):
            async with Client(
                url, auth=BearerAuth(issue(store, kind, kind)), elicitation_callback=eager
            ) as client:
                assert (await call(client, "swc_transition", event="GO"))["status"] == status


async def test_long_evidence_reports_progress_and_can_be_cancelled(project):
    heard = []

    async def hear(progress, total, message):
        heard.append(message)

    workflow = project.write("slow.sw", MEASURED.format(name="slow", command="echo $$ > pid; exec sleep 60"))
    async with project.client(workflow) as client:
        async with anyio.create_task_group() as group:
            group.start_soon(
                lambda: client.call_tool("swc_transition", {"event": "GO"}, progress_callback=hear)
            )
            await until(lambda: "Measuring ready" in heard)
            assert (await call(client, "swc_get_state"))["state"] == "a"
            group.cancel_scope.cancel()
        pid = (project.root / "pid").read_text().strip()
        await until(lambda: is_over(pid))
        assert (await call(client, "swc_get_state"))["state"] == "a"


async def test_a_state_is_handed_to_a_local_model(project):
    workflow = project.write("quick.sw", MEASURED.format(name="quick", command="true"))
    with scripted.ScriptedOllama() as ollama:
        ollama.script = [scripted.call("Read", file_path="quick.sw"), scripted.send("GO")]
        async with project.client(workflow, env={"OLLAMA_HOST": ollama.url}) as client:
            assert "model" in await refusal(client, "swc_run_agent", task="Look.")
            report = await call(client, "swc_run_agent", task="Look.", model="small")

    assert (report["from"], report["to"], report["briefing"]["is_final"]) == ("a", "done", True)


async def test_statewrights_names(project):
    project.write(".swc/workflows/gated.sw", GATED)
    async with project.client("--prefix", "statewright", mode="legacy") as client:
        assert all(tool.name.startswith("statewright_") for tool in (await client.list_tools()).tools)
        await call(client, "statewright_load_workflow", name="gated")
        assert (await call(client, "statewright_get_state"))["state"] == "a"
        assert "`event`" in await refusal(client, "statewright_transition", event=1)
        assert "No tool" in await refusal(client, "swc_get_state")


@pytest.mark.parametrize("through_files", [False, True])
def test_standard_output_carries_only_the_protocol(project, through_files):
    hello = {
        "protocolVersion": "2024-11-05",
        "capabilities": {},
        "clientInfo": {"name": "sh", "version": "1"},
    }
    requests = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "no/such"},
        {"id": 3, "method": "tools/call", "params": []},
        {
            "id": "4",
            "method": "tools/call",
            "params": {"name": "swc_transition", "arguments": {"event": "GO"}},
        },
    ]
    text = "not json\r\n\r\n" + "\r\n".join(json.dumps({"jsonrpc": "2.0", **each}) for each in requests)
    command = [SWC, "serve", project.write("loud.sw", MEASURED.format(name="loud", command="echo noise"))]
    if through_files:
        with (
            open(project.root / project.write("in", text)) as given,
            open(project.root / "out", "w") as taken,
        ):
            subprocess.run(command, cwd=project.root, stdin=given, stdout=taken, check=True)
        output = (project.root / "out").read_text()
    else:
        output = subprocess.check_output(command, cwd=project.root, input=text, text=True)

    replies = {reply["id"]: reply for reply in map(json.loads, output.splitlines())}
    assert [replies[key]["error"]["code"] for key in (None, 2, 3)] == [-32700, -32601, -32602]
    assert replies[1]["result"]["protocolVersion"] == "2024-11-05"
    assert json.loads(replies["4"]["result"]["content"][0]["text"])["to"] == "done"


@pytest.mark.parametrize(
    ("servers", "cause"),
    [
        ("{", "cannot be read"),
        ('{"a": {"command": "x"}}', "mcpServers"),
        ('{"mcpServers": {"a__b": {"command": "x"}}}', "needs a name"),
        ('{"mcpServers": {"a": {}}}', "`command` or a `url`"),
        ('{"mcpServers": {"a": {"command": "x", "args": "y"}}}', "`args`"),
    ],
)
def test_a_bad_servers_file_is_named(project, swc, servers, cause):
    done = swc("serve", "--servers", project.write("servers.json", servers), cwd=project.root)

    assert (done.returncode, done.stdout) == (2, "")
    assert "servers.json" in done.stderr
    assert cause in done.stderr
