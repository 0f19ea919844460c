"""`swc init`, on settings as people save them."""

import json
import subprocess
import tomllib
from pathlib import Path

import pytest

from swc_runtime.hosts.claude_code import KINDS
from swc_runtime.hosts.setup import hook_files
from swc_runtime.hosts.setup.claude_code import PERSONAL, SERVER
from swc_runtime.hosts.setup.files import Draft, SettingsError
from swc_runtime.hosts.setup.registry import SETUPS
from swc_runtime.hosts.setup.scaffold import PROJECT_FILE, scaffold
from swc_runtime.hosts.setup.suites import find_suite
from swc_runtime.json_text import parse

THEIRS = '{"hooks": [{"type": "command", "command": "./lint.sh"}]}'
SAVED = {
    ".claude/settings.json": f'{{\n    "model": "é",\n    "hooks": {{"PreToolUse": [{THEIRS}]}}\n}}\n',
    ".mcp.json": '{"mcpServers": {"docs": {"command": "docs"}}}',
    ".codex/hooks.json": f'{{\n\t"hooks": {{\n\t\t"Stop": [\n\t\t\t{THEIRS}\n\t\t]\n\t}}\n}}\n',
    ".codex/config.toml": '# Ours.\nmodel = "m"  # quick\n\n[mcp_servers.a]\nurl = "a"\n\n[tui]\nx = 1\n',
    "opencode.jsonc": '// Ours.\n{\n  "$schema": "s",\n  "permission": {\n    "*": "ask", // x\n  },\n}\n',
    ".claude/settings.local.json": '{"permissions": {"allow": ["Bash(ls)"]}}\n',
    ".pi/mcp.json": '{\n  "mcpServers": {\n    "docs": {"command": "docs"}\n  }\n}\n',
    ".cursor/hooks.json": '{\n  "version": 1, /* ours */\n  "hooks": {"stop": [{"command": "x"}]}\n}\n',
}


def files(root):
    found = (path for path in root.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {str(path.relative_to(root)): path.read_bytes() for path in found}


def change(root, action, hosts=SETUPS):
    draft = Draft(str(root))
    for name in hosts:
        getattr(SETUPS[name](draft), action)()
    draft.save()
    return draft.changes


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return new[: len(old)] == old if isinstance(old, list) else new == old


def test_init_gives_a_gate_that_can_be_committed_repeated_and_removed(project, swc):
    project.write("package.json", '{"scripts": {"test": "vitest"}}')
    before = files(project.root)

    assert swc("init", *SETUPS, cwd=project.root / "tests").returncode == 0
    after = files(project.root)
    assert b'evidence tests_pass = "npm test"' in after[PROJECT_FILE]
    assert not [
        name for name, text in after.items() if str(project.root).encode() in text or b".venv/" in text
    ]
    started = swc("start", "bugfix")
    assert (started.returncode, started.stderr) == (0, "")

    assert "up to date" in swc("init", *SETUPS).stdout
    assert files(project.root) == after

    swc("init", "--remove")
    assert {
        name: text for name, text in files(project.root).items() if not name.startswith(".swc/")
    } == before
    assert not (project.root / ".opencode").exists()


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")], ids=["plain", "windows"])
def test_settings_lose_nothing_and_come_back_as_they_were(project, mark, newline):
    for name, text in SAVED.items():
        project.write(name, mark + text.replace("\n", newline))

    change(project.root, "install")

    for name, text in SAVED.items():
        read = tomllib.loads if name.endswith(".toml") else lambda text: parse(text, comments=True)
        now = (project.root / name).read_bytes().decode()
        assert "swc" in now
        assert holds(read(now), read(text))
        assert now.count("\n") == now.count(newline)
    assert change(project.root, "install") == {}
    change(project.root, "remove")
    for name, text in SAVED.items():
        assert (project.root / name).read_bytes().decode() == text.replace("\n", newline)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": 1\n// no\n}', "line 2 has a comment"),
        ("[]", "must hold a JSON object"),
        ('{"hooks": []}', "`hooks` must be a table"),
        ('{"hooks": {"Stop": {}}}', "`Stop` must be a list"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_settings_are_named(project, text, cause):
    project.write(".claude/settings.json", text)

    with pytest.raises(SettingsError, match=f"settings.json.*{cause}"):
        change(project.root, "install")


def test_a_mark_that_would_make_codex_ignore_its_hooks_is_dropped(project):
    change(project.root, "install", ["codex"])
    path = project.root / ".codex/hooks.json"
    clean = path.read_bytes()
    path.write_bytes(b"\xef\xbb\xbf" + clean)

    change(project.root, "install", ["codex"])

    assert path.read_bytes() == clean


def test_the_users_server_is_kept_but_outwaits_evidence(project):
    project.write(".codex/config.toml", '[mcp_servers.swc]\ncommand = "/opt/swc"\ntool_timeout_sec = 60\n')

    change(project.root, "install", ["codex"])

    server = tomllib.loads((project.root / ".codex/config.toml").read_text())["mcp_servers"]["swc"]
    assert (server["command"], server["tool_timeout_sec"]) == ("/opt/swc", hook_files.TOOL_SECONDS)


def test_one_bad_file_stops_every_change(project, swc):
    project.write(".codex/config.toml", "model = ")
    before = files(project.root)

    done = swc("init", "claude-code", "codex")

    assert (done.returncode, files(project.root)) == (2, before)
    assert done.stderr.startswith("error: .codex/config.toml")


def test_a_linked_private_file_stays_so(project):
    project.write("shared.json", '{"model": "m"}')
    (project.root / "shared.json").chmod(0o600)
    (project.root / ".claude").mkdir()
    (project.root / ".claude/settings.json").symlink_to("../shared.json")

    change(project.root, "install", ["claude-code"])

    assert "swc hook" in (project.root / "shared.json").read_text()
    assert (project.root / "shared.json").stat().st_mode & 0o777 == 0o600


def test_a_weakened_handler_is_mended_in_place(project):
    weak = {"type": "command", "command": "/opt/bin/swc hook", "timeout": 7, "async": True}
    project.write(".claude/settings.json", json.dumps({"hooks": {"PreToolUse": [{"hooks": [weak]}]}}))

    change(project.root, "install", ["claude-code"])

    [group] = json.loads((project.root / ".claude/settings.json").read_text())["hooks"]["PreToolUse"]
    assert group["hooks"] == [
        {"type": "command", "command": "/opt/bin/swc hook", "timeout": 7, "onFailure": "block"}
    ]


def test_removal_moves_none_of_codexs_hooks_since_their_trust_goes_by_position(project):
    change(project.root, "install", ["omx"])
    path = project.root / ".codex/hooks.json"
    settings = json.loads(path.read_text())
    settings["hooks"]["Stop"].append(json.loads(THEIRS))
    path.write_text(json.dumps(settings))

    change(project.root, "remove", ["omx"])

    assert json.loads(path.read_text()) == {"hooks": {"Stop": [{"hooks": []}, json.loads(THEIRS)]}}


@pytest.mark.parametrize("permission", ["ask", {"***": "deny", "*": "ask"}])
def test_opencodes_lock_comes_last(project, permission):
    project.write("opencode.json", json.dumps({"permission": permission}))

    change(project.root, "install", ["opencode"])

    settings = json.loads((project.root / "opencode.json").read_text())
    assert list(settings["permission"].items()) == [("*", "ask"), ("***", "deny")]


def test_opencodes_agents_are_locked_too_and_no_rule_of_the_users_is_lost(project):
    rules = {"**": "ask", "bash": "allow"}
    theirs = {"$schema": "s", "permission": rules, "agent": {"build": {"permission": rules}, "plan": {}}}
    project.write("opencode.json", json.dumps(theirs))

    change(project.root, "install", ["opencode"])
    agents = json.loads((project.root / "opencode.json").read_text())["agent"]
    change(project.root, "remove")

    assert agents == {"build": {"permission": {**rules, "***": "deny"}}, "plan": {}}
    assert json.loads((project.root / "opencode.json").read_text()) == theirs


def test_another_server_called_swc_is_neither_taken_over_nor_removed(project):
    project.write(".mcp.json", '{"mcpServers": {"swc": {"command": "npx", "args": ["swc-mcp"]}}}')

    with pytest.raises(SettingsError, match="another MCP server called `swc`"):
        change(project.root, "install")
    assert change(project.root, "remove") == {}


def test_a_gateway_that_is_reached_over_http_gets_no_command(project):
    project.write(".codex/config.toml", '[mcp_servers.swc]\nurl = "https://swc.invalid/mcp"\n')

    change(project.root, "install", ["codex"])

    server = tomllib.loads((project.root / ".codex/config.toml").read_text())["mcp_servers"]["swc"]
    assert ("command" in server, server["tool_timeout_sec"]) == (False, hook_files.TOOL_SECONDS)


def test_claude_codes_personal_settings_repeat_the_gate_and_stay_out_of_git(project):
    handler = {"type": "command", "command": "/opt/swc hook claude-code"}
    project.write(".claude/settings.json", json.dumps({"hooks": {"PreToolUse": [{"hooks": [handler]}]}}))
    exclude = project.root / ".git/info/exclude"
    before = exclude.read_text()

    change(project.root, "install", ["claude-code"])

    personal = json.loads((project.root / PERSONAL).read_text())
    assert hook_files.gate_command(personal) == handler["command"]
    assert subprocess.call(["git", "check-ignore", "--quiet", PERSONAL]) == 0
    change(project.root, "remove")
    assert exclude.read_text() == before


def test_with_no_host_named_those_in_use_are_set_up(project, swc, only_swc):
    project.write("CLAUDE.md", "")
    (only_swc / "pi").touch(0o755)

    swc("init")

    made = {
        name
        for name in (".claude", ".codex", ".opencode", ".pi", ".cursor")
        if (project.root / name).exists()
    }
    assert made == {".claude", ".pi"}


@pytest.mark.parametrize(
    ("contents", "command"),
    [
        ({"package.json": '{"scripts": {"test": "jest"}}', "pnpm-lock.yaml": ""}, "pnpm test"),
        ({"package.json": '{"scripts": {"test": "echo no test specified"}}', "go.mod": ""}, "go test ./..."),
        ({"Cargo.toml": ""}, "cargo test"),
        ({"tests/test_a.py": "", "uv.lock": ""}, "uv run pytest -q"),
        ({"pyproject.toml": ""}, "pytest -q"),
        ({"calc.py": "", "tests/test_calc.py": ""}, "pytest -q -o pythonpath=."),
        ({"Makefile": "all:\ntest: all\n"}, "make test"),
        ({"Makefile": "test := 1\n"}, None),
    ],
)
def test_the_test_command_is_found(tmp_path, contents, command):
    draft = Draft(str(tmp_path))
    for name, text in contents.items():
        draft.write(name, text)
    draft.save()

    suite = find_suite(draft)

    assert (suite and suite.command) == command


def test_a_test_program_that_is_not_installed_is_pointed_out(project, swc, only_swc):
    assert "`pytest` is not on the PATH" in swc("init", "claude-code").stdout
    assert "`pytest` is not on the PATH" in swc("doctor").stdout
    assert "not on the PATH" not in swc("init", "--test", "cd tests && git status").stdout


def test_workflows_are_the_users_once_written(project):
    draft = Draft(str(project.root))
    scaffold(draft)
    draft.save()
    (project.root / ".swc/workflows/review.sw").unlink()
    project.write(".swc/workflows/bugfix.sw", "mine")

    again = Draft(str(project.root))
    scaffold(again, 'cd a && CI=1 tox -e "py\\1"')

    assert list(again.changes) == [PROJECT_FILE]
    assert 'tools Tests = Bash("tox -e ' in again.changes[PROJECT_FILE]
    assert 'evidence tests_pass = "cd a && CI=1 tox -e \\"py\\\\1\\""' in again.changes[PROJECT_FILE]


def test_the_plugin_holds_the_gate_that_init_writes():
    plugin = Path(__file__).parents[2] / "plugins/claude-code"

    assert json.loads((plugin / "hooks/hooks.json").read_text()) == {
        "hooks": hook_files.grouped("claude-code", KINDS)
    }
    assert json.loads((plugin / "servers.json").read_text()) == {"mcpServers": {"swc": SERVER}}
