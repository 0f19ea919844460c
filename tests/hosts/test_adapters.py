"""Cursor's documented payloads, and those that the opencode and Pi plugins forward."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


@pytest.fixture
def cursor(project):
    def send(event, host="cursor", **fields):
        common = {"conversation_id": "s1", "cursor_version": "3", "workspace_roots": [str(project.root)]}
        return project.hook(host, {"hook_event_name": event, **common, **fields})

    return send


@pytest.fixture
def opencode(project):
    def send(hook, tool=None, arguments=None, session="s1", **context):
        objects = {"input": {"sessionID": session, "tool": tool}, "output": {"args": arguments}}
        return project.hook(
            "opencode", {"hook": hook, **objects, "context": {"cwd": str(project.root), **context}}
        )

    return send


def test_cursor_always_gets_an_answer(project, cursor):
    project.start('"Mind the gap."\nallow Read')

    assert cursor("preToolUse", tool_name="Read", tool_input={"path": "calc.py"}) == {"permission": "allow"}
    for tool in ("Write", "Delete"):
        refused = cursor("preToolUse", tool_name=tool, tool_input={"file_path": "calc.py", "content": ""})
        assert refused["permission"] == "deny"
        assert "`work`" in refused["agent_message"]
    assert cursor("preToolUse")["permission"] == "deny"
    assert cursor("beforeSubmitPrompt", prompt="go") == {"continue": True}
    assert "Mind the gap." in cursor("sessionStart")["additional_context"]
    assert cursor("stop", status="aborted") == {}
    assert "not reached a final" in cursor("stop", status="completed")["followup_message"]


def test_cursors_write_of_a_file_that_exists_may_pass_as_an_edit(project, cursor):
    project.write("docs/a.md", "")
    project.start('allow Edit("*.py"), Write("docs/**")\ndeny Edit("tests/**")\nlimit 1 lines')

    def passes(path, content="one\nthree\n"):
        answer = cursor("preToolUse", tool_name="Write", tool_input={"file_path": path, "content": content})
        return answer["permission"] == "allow"

    assert not passes("new.py", "")
    assert not passes("tests/test_calc.py", "")
    assert not passes("calc.py", "three\nfour\n")
    assert passes("calc.py")
    assert passes("docs/a.md", "")


def test_cursors_other_ways_to_read_pass_where_reading_does(project, cursor):
    project.start("allow Read, Grep, Glob")

    for tool in ("ReadLints", "SemanticSearch"):
        assert cursor("preToolUse", tool_name=tool, tool_input={}) == {"permission": "allow"}
    assert cursor("beforeMCPExecution", tool_name="swc_get_state", tool_input="") == {"permission": "allow"}


def test_cursors_deliveries_of_one_call_count_once(project, cursor):
    project.start("allow Read\nlimit 2 calls")

    def deliver(number):
        call = {"tool_name": "Shell", "tool_input": {"command": "ls", "working_directory": "tests"}}
        return {
            cursor("preToolUse", **call, tool_use_id=number)["permission"],
            cursor("preToolUse", "claude-code", **call, tool_use_id=number)["permission"],
            cursor("beforeShellExecution", command="ls", cwd=f"{project.root}/tests")["permission"],
        }

    assert [deliver(number) for number in "123"] == [{"allow"}, {"allow"}, {"deny"}]


def test_cursors_mcp_calls_get_their_server_back(project, cursor):
    servers = {"docs": {"command": "docs", "args": ["--quiet"]}, "prod": {"url": "https://prod.invalid"}}
    project.write(".cursor/mcp.json", json.dumps({"mcpServers": servers}))
    project.start("allow mcp__docs__*")

    def permission(**where):
        return cursor("beforeMCPExecution", tool_name="query", tool_input="{}", **where)["permission"]

    assert cursor("preToolUse", tool_name="MCP:query", tool_input={})["permission"] == "allow"
    assert permission(command="docs --quiet") == "allow"
    assert permission(url="https://prod.invalid") == "deny"
    assert permission() == "deny"
    assert cursor("preToolUse", tool_name="MCP:swc_transition", tool_input={})["permission"] == "allow"


@pytest.mark.parametrize("text", ["{", "[]", '{"mcpServers": []}', '{"mcpServers": {"docs": 1}}'])
def test_a_refusal_over_cursors_list_of_servers_names_the_file(project, cursor, text):
    project.write(".cursor/mcp.json", text)
    project.start("allow mcp__docs__*")

    answer = cursor("preToolUse", tool_name="MCP:query", tool_input={})

    assert answer["permission"] == "deny"
    assert ".cursor/mcp.json" in answer["agent_message"]


def test_opencodes_tools_are_named_as_in_workflows(project, opencode):
    project.start('allow mcp__my-docs__get*, Edit("src/**"), Write("src/**"), Bash')

    def objection(tool, **arguments):
        return opencode("tool.execute.before", tool, arguments, servers=["my-docs", "apply", "swc"])[
            "objection"
        ]

    assert objection("my-docs_get_page") is None
    assert objection("my-docs_delete") == "deny"
    assert objection("swc_swc_transition") is None
    assert (
        objection("apply_patch", patchText="*** Begin Patch\n*** Add File: src/a\n+a\n*** End Patch") is None
    )
    assert objection("bash", command="touch a", workdir="src") is None
    assert objection("bash", command="touch a") == "deny"


def test_opencodes_subagent_is_held_to_its_parents_run(project, opencode):
    project.start("allow Read, Agent")
    write = ("tool.execute.before", "write", {"filePath": "a", "content": ""})

    assert opencode(*write, session="child", parentId="s1")["objection"] == "deny"
    assert opencode(*write, session="stranger")["objection"] is None


@pytest.mark.parametrize("path", ["~/tests/a.py", "file://{root}/tests/%61.py", "link/../tests/a.py"])
def test_pis_paths_are_expanded_as_pi_will(project, monkeypatch, path):
    monkeypatch.setenv("HOME", str(project.root))
    project.write("src/deep/a.py", "")
    (project.root / "link").symlink_to("src/deep")
    project.start('allow Write\ndeny Write("/tests/**")')
    event = {"toolName": "write", "input": {"path": path.format(root=project.root), "content": ""}}

    reply = project.hook("pi", {"hook": "tool_call", "event": event, "context": {"sessionId": "s1"}})

    assert "tests/a.py" in reply["text"]


def test_a_plugin_is_told_what_to_hide_and_set(project, opencode, monkeypatch):
    monkeypatch.setenv("API_TOKEN", "x")
    project.start('allow Read\nhide *_TOKEN\nenv MODE = "test"\nmodel "a/b"\nthinking "low"')

    view = opencode("look", tools=["read", "bash", "edit", "todowrite", "webfetch"])["view"]

    assert view["hidden"] == ["edit", "webfetch"]
    assert ("API_TOKEN" in view["unset"], view["env"]) == (True, {"MODE": "test"})
    assert [(each["model"], each["thinking"]) for each in view["routes"]] == [("a/b", "low")]


def test_a_state_that_only_creates_files_keeps_the_patch_tool(project, opencode):
    project.start("allow Write")

    assert opencode("look", tools=["edit", "apply_patch"])["view"]["hidden"] == ["edit"]


def test_a_ladder_skips_the_models_that_are_down(project, opencode):
    class Health(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path == "/up" else 503)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Health) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        down, up = (
            {"model": name, "effort": "high", "health_url": f"http://127.0.0.1:{server.server_port}/{name}"}
            for name in ("down", "up")
        )
        try:
            project.start(f"allow Read\nextra model_ladder = {json.dumps([down, up, 'last'])}")
            some = opencode("route")["view"]
            project.start(f"allow Read\nextra model_ladder = {json.dumps([down])}")
            none = opencode("route")["view"]
        finally:
            server.shutdown()

    assert [(each["model"], each["thinking"]) for each in some["routes"]] == [("up", "high"), ("last", None)]
    assert none["routes"] == []
    assert "down" in none["problem"]
