"""What every client can count on, in both families of revision and on both transports."""

import json
from contextlib import AsyncExitStack

import anyio
import mcp.types as types
import pytest
from mcp import MCPError

from tests.gateway.rig import BACKEND, MODES, call, refusal, served, until

pytestmark = [pytest.mark.parametrize("transport", ["stdio", "http"]), pytest.mark.parametrize("mode", MODES)]

WORKFLOW = """
workflow job
claim note: string
start looking
state looking {
  "Look first."
  allow mcp__b__echo
  limit 2 calls
  on READY -> working
}
state working {
  allow mcp__b__*, mcp__c__fail
  ask mcp__b__process
  on SHIP -> shipped ask "Ship it?"
}
final shipped
"""


class Person:
    """Answers each form with the next of `answers`, and hears the server's announcements."""

    def __init__(self):
        self.answers, self.asked, self.changes = [], [], 0

    async def elicit(self, context, params):
        self.asked.append(params.message)
        answer = self.answers.pop(0)
        is_action = isinstance(answer, str)
        return types.ElicitResult(
            action=answer if is_action else "accept", content=None if is_action else answer
        )

    async def hear(self, message):
        self.changes += isinstance(message, types.ToolListChangedNotification)


async def test_a_whole_run(project, transport, mode):
    person, arguments = (
        Person(),
        (project.write("job.sw", WORKFLOW), *project.servers(b=BACKEND), "--wait", "0"),
    )
    options = {"elicitation_callback": person.elicit, "message_handler": person.hear}
    async with AsyncExitStack() as stack:
        client = await stack.enter_async_context(
            project.client(*arguments, transport=transport, mode=mode, **options)
        )
        assert (client.protocol_version == "2026-07-28") == (mode == "auto")
        if mode == "auto":
            await stack.enter_async_context(client.listen(tools_list_changed=True))

        await _is_held_to_the_first_state(client)
        moved = await call(client, "swc_transition", event="READY", data={"note": "seen"})
        assert (moved["from"], moved["to"], moved["briefing"]["data"]) == (
            "looking",
            "working",
            {"note": "seen"},
        )
        await until(lambda: person.changes)

        await _results_pass_through(client)
        await _progress_and_cancellation_pass_through(client, project)
        await _resources_and_prompts_pass_through(client)
        await _questions_reach_the_person(client, person)

        assert await served(client) == set()
        assert json.loads(await project.swc("status", "--json"))["state"] == "shipped"


async def _is_held_to_the_first_state(client):
    state = await client.call_tool("swc_get_state")
    assert state.structured_content == json.loads(state.content[0].text)
    assert state.structured_content["instructions"] == "Look first."
    assert await served(client) == {"b__echo"}

    assert "send READY" in await refusal(client, "b__rich")
    assert "READY" in await refusal(client, "swc_transition", event="SHIP")
    assert await call(client, "b__echo", word="é\u2028") == {"word": "é\u2028"}
    assert await call(client, "b__echo") == {}
    assert "2 calls" in await refusal(client, "b__echo")


async def _results_pass_through(client):
    assert {"b__echo", "b__write_file"} - await served(client) == {"b__write_file"}
    assert len(await served(client)) == 10

    rich = await client.call_tool("b__rich")
    assert (rich.content[0].mime_type, rich.structured_content) == ("image/png", {"size": [1, None]})
    assert rich.meta["example/kept"] == 1
    assert await refusal(client, "b__fail") == "It failed."
    with pytest.raises(MCPError) as raised:
        await client.call_tool("b__fail", {"protocol": True})
    assert (raised.value.code, raised.value.data) == (-32050, {"item": 7})


async def _progress_and_cancellation_pass_through(client, project):
    heard, mark = [], project.root / "cancelled"

    async def hear(*report):
        heard.append(report)

    await client.call_tool("b__work", {"steps": 3}, progress_callback=hear)
    await until(lambda: len(heard) == 3)
    assert heard == [(step, 3, f"step {step}") for step in (1, 2, 3)]

    async with anyio.create_task_group() as group:
        arguments = {"steps": 2, "seconds": 60, "mark": str(mark)}
        group.start_soon(lambda: client.call_tool("b__work", arguments, progress_callback=hear))
        await until(lambda: len(heard) == 4)
        group.cancel_scope.cancel()
    await until(mark.exists)


async def _resources_and_prompts_pass_through(client):
    assert "notes://first" in [each.uri for each in (await client.list_resources()).resources]
    assert (await client.read_resource("notes://first")).contents[0].text == "A note."
    assert [each.name for each in (await client.list_prompts()).prompts] == ["job", "b__greet"]
    assert (await client.get_prompt("b__greet", {"who": "you"})).messages[0].content.text == "Hello, you."


async def _questions_reach_the_person(client, person):
    person.answers += [{"colour": "red"}, "decline", {"approve": True}]
    assert await call(client, "b__ask") == {"colour": "red"}
    assert "said no" in await refusal(client, "b__process")
    assert "pid" in await call(client, "b__process")

    person.answers += [{"approve": False}, "cancel", {"approve": True}]
    assert "rejected" in await refusal(client, "swc_transition", event="SHIP")
    assert (await call(client, "swc_transition", event="SHIP"))["status"] == "pending_approval"
    assert "waiting" in await refusal(client, "b__echo")
    assert (await call(client, "swc_transition", event="SHIP"))["to"] == "shipped"
    assert "Ship it?" in person.asked[-1]
    assert not person.answers
