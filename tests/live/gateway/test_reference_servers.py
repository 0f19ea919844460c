"""The gateway in front of the MCP project's own servers, with the SDK's client and the Inspector."""

import json
import os
import subprocess

import mcp.types as types
import pytest

from tests.gateway.rig import MODES, SWC, TOKEN, call, refusal, served, until

WORKFLOW = """
workflow job
start reading
interrupt schema on "db/**" -> checking
hide *_SECRET
state reading {
  allow mcp__fs__read_text_file, mcp__fs__list_directory
  deny Read(".env")
  on READY -> editing
}
state editing {
  allow mcp__fs__*, Edit("src/**"), Write("src/**", "db/**")
  limit 3 lines
  on DONE -> trying
}
state checking {
  allow Read
  on OK -> return
}
state trying {
  allow mcp__all__*
  on DONE -> done
}
final done
"""
SERVERS = {
    "fs": {"command": "mcp-server-filesystem", "args": ["."]},
    "all": {"command": "mcp-server-everything"},
}


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize("mode", MODES)
async def test_the_filesystem_and_everything_servers(project, transport, mode):
    async def sample(context, params):
        return types.CreateMessageResult(
            role="assistant", content=types.TextContent(text="Sampled."), model="none"
        )

    project.write("src/a.py", "one\n")
    project.write(".env", "KEY=1\n")
    (project.root / "db").mkdir()
    arguments = (project.write("job.sw", WORKFLOW), *project.servers(**SERVERS))
    variables = {"DB_SECRET": "hunter2", "SHOWN": "yes"}
    async with project.client(
        *arguments, transport=transport, mode=mode, env=variables, sampling_callback=sample
    ) as client:
        await _files_are_judged(client, project.root)
        await call(client, "swc_transition", event="DONE")
        await _everything_passes_through(client)


async def _files_are_judged(client, root):
    assert await served(client) == {"fs__read_text_file", "fs__list_directory"}
    assert (await client.call_tool("fs__read_text_file", {"path": "src/a.py"})).structured_content == {
        "content": "one\n"
    }
    assert ".env" in await refusal(client, "fs__read_text_file", path=str(root / "src/../.env"))
    assert "READY" in await refusal(client, "fs__write_file", path="src/b.py", content="")

    await call(client, "swc_transition", event="READY")
    assert "fs__edit_file" in await served(client)
    edit = {"path": "src/a.py", "edits": [{"oldText": "one", "newText": "two"}]}
    assert not (await client.call_tool("fs__edit_file", edit)).is_error
    assert "3 lines" in await refusal(client, "fs__write_file", path="src/b.py", content="x\n" * 4)
    await refusal(client, "fs__move_file", source="src/a.py", destination="a.py")
    await refusal(client, "fs__write_file", path=".swc/config.toml", content="")
    assert {path.name: path.read_text() for path in root.rglob("*.py")} == {"a.py": "two\n"}

    fired = await client.call_tool("fs__write_file", {"path": "db/1.sql", "content": "x\n"})
    assert "checking" in fired.content[-1].text
    assert (root / "db/1.sql").exists()
    await call(client, "swc_transition", event="OK")


async def _everything_passes_through(client):
    heard = []

    async def hear(progress, total, message):
        heard.append((progress, total))

    assert {name.partition("__")[0] for name in await served(client)} == {"all"}
    shown = await call(client, "all__get-env")
    assert (shown["SHOWN"], "hunter2" in json.dumps(shown)) == ("yes", False)
    assert "image" in [part.type for part in (await client.call_tool("all__get-tiny-image")).content]
    weather = await client.call_tool("all__get-structured-content", {"location": "Chicago"})
    assert "temperature" in weather.structured_content
    assert "validation" in await refusal(client, "all__get-sum", a="one")
    await client.call_tool(
        "all__trigger-long-running-operation", {"duration": 0.3, "steps": 3}, progress_callback=hear
    )
    await until(lambda: heard == [(1, 3), (2, 3), (3, 3)])
    assert (
        "Sampled."
        in (await client.call_tool("all__trigger-sampling-request", {"prompt": "Hi"})).content[0].text
    )

    links = (await client.call_tool("all__get-resource-links", {"count": 2})).content[1:]
    for uri in (*(link.uri for link in links), (await client.list_resources()).resources[-1].uri):
        assert (await client.read_resource(uri)).contents[0].uri == uri
    assert "Oslo" in (await client.get_prompt("all__args-prompt", {"city": "Oslo"})).messages[0].content.text


async def test_a_path_means_to_the_judge_what_it_means_to_the_server(project):
    for folder in ("docs", "src"):
        (project.root / folder / "src").mkdir(parents=True)
    servers = project.servers(fs={"command": "mcp-server-filesystem", "args": ["docs", "src"]})
    async with project.client(project.write("job.sw", WORKFLOW), *servers) as client:
        await call(client, "swc_transition", event="READY")

        assert "docs/src/a.py" in await refusal(client, "fs__write_file", path="src/a.py", content="x")
        assert not (
            await client.call_tool("fs__write_file", {"path": "../src/a.py", "content": "x"})
        ).is_error
    assert list(project.root.rglob("a.py")) == [project.root / "src/a.py"]


def test_the_inspector_over_both_transports(project):
    def inspect(*words):
        done = subprocess.run(
            ["mcp-inspector", "--cli", *words], cwd=project.root, capture_output=True, text=True, check=False
        )
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def names(listing):
        return {tool["name"] for tool in listing["tools"]}

    arguments = [project.write("job.sw", WORKFLOW), *project.servers(fs=SERVERS["fs"])]
    entry = {"command": SWC, "args": ["serve", *arguments], "env": {"SWC_HOME": os.environ["SWC_HOME"]}}
    stdio = (
        "--config",
        project.write("mcp.json", json.dumps({"mcpServers": {"swc": entry}})),
        "--server",
        "swc",
    )
    calling = ("--method", "tools/call", "--tool-name")

    listed = names(inspect(*stdio, "--method", "tools/list", "--strict"))
    assert {"swc_transition", "fs__list_directory", "fs__write_file"} - listed == {"fs__write_file"}
    assert (
        inspect(*stdio, *calling, "swc_transition", "--tool-arg", "event=READY")["structuredContent"]["to"]
        == "editing"
    )

    with project.http(*arguments) as (url, _):
        http = (url, "--header", f"Authorization: Bearer {TOKEN}")
        assert "fs__write_file" in names(inspect(*http, "--method", "tools/list"))
        assert inspect(*http, *calling, "fs__write_file", "--tool-arg", "path=a.py", "content=x")["isError"]
        assert inspect(*http, "--method", "resources/read", "--uri", "swc://language")["contents"][0]["text"]
