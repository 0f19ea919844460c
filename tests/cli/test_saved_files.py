"""Settings and JSON as editors and word processors leave them."""

import json

import pytest

from swc_runtime.gateway.servers import read_servers

JSON = '{\n  "mcpServers": {"é": {}}\n}\n'
TOML = '# é\ndefault = "w"\n'
READERS = {
    "workflow.json": (JSON, ["check", "workflow.json"]),
    "servers.json": (JSON, ["serve", "--servers", "servers.json"]),
    ".claude/settings.json": (JSON, ["init", "claude-code"]),
    ".codex/config.toml": (TOML, ["init", "codex"]),
    ".swc/config.toml": (TOML, ["serve"]),
}
DAMAGE = {
    "smart quote": lambda text: text.replace('"', "\N{LEFT DOUBLE QUOTATION MARK}").encode(),
    "no-break space": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}").encode(),
    "not UTF-8": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("cause", DAMAGE)
@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_is_named_with_the_cause_and_left_alone(tmp_path, swc, name, cause):
    text, command = READERS[name]
    file, content = tmp_path / name, DAMAGE[cause](text)
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(content)

    result = swc(*command)

    assert result.returncode in (1, 2)
    assert name in result.stdout + result.stderr
    assert cause in result.stdout + result.stderr
    assert file.read_bytes() == content


@pytest.mark.parametrize("name", READERS)
def test_a_file_pasted_with_its_markdown_fence_is_told_so(tmp_path, swc, name):
    text, command = READERS[name]
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(f"```\n{text}```\n", encoding="utf-8")

    result = swc(*command)

    assert "Markdown" in result.stdout + result.stderr


@pytest.mark.parametrize("cause", DAMAGE)
def test_checking_a_folder_does_not_pass_over_a_damaged_workflow(tmp_path, swc, cause):
    (tmp_path / "workflow.json").write_bytes(DAMAGE[cause]('{"id": "é", "initial": "a", "states": {}}'))
    (tmp_path / "other.json").write_bytes(DAMAGE[cause](JSON))

    result = swc("check")

    assert result.returncode == 1
    assert cause in result.stdout
    assert "other.json" not in result.stdout


def test_a_servers_file_may_be_as_loose_as_a_host_allows(tmp_path):
    text = '// Ours.\n{\n\t"mcpServers": {"a": {"url": "https://example.com//a"}, /* off */},\n}'
    (tmp_path / "mcp.json").write_text(text, encoding="utf-8-sig", newline="\r\n")

    assert read_servers(str(tmp_path / "mcp.json")) == {"a": {"url": "https://example.com//a"}}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        pytest.param(lambda file: file.symlink_to("moved.toml"), "No such file", id="broken link"),
        pytest.param(lambda file: file.write_text("a = " + "[" * 5000), "nested too deeply", id="nesting"),
        pytest.param(lambda file: file.symlink_to("/dev/zero"), "200,000 characters", id="endless"),
        pytest.param(lambda file: file.write_text("a" + ".a" * 50_000 + " = 1"), "500 dots", id="dotted"),
        pytest.param(
            lambda file: file.write_text('[servers.a]\ncommand = "a"\npolicy = ["std.safety"]'),
            "`policy` is under [servers.a]",
            id="under a table",
        ),
    ],
)
def test_settings_that_cannot_be_read_are_never_taken_for_no_policy(tmp_path, swc, make, cause):
    (tmp_path / ".swc").mkdir()
    make(tmp_path / ".swc/config.toml")
    event = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(tmp_path)}
    call = {"tool_name": "WebFetch", "tool_input": {}}

    answer = json.loads(swc("hook", "claude-code", input=json.dumps(event | call)).stdout)

    assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert cause in answer["hookSpecificOutput"]["permissionDecisionReason"]
