"""`swc doctor` finds a gate that is installed and does not work."""

import json
import os
from pathlib import Path

import pytest

from swc_runtime.hosts.setup.doctor import examine
from swc_runtime.hosts.setup.files import Draft
from swc_runtime.hosts.setup.registry import SETUPS


@pytest.fixture
def installed(project, only_swc):
    def install(name):
        draft = Draft(str(project.root))
        SETUPS[name](draft).install()
        draft.save()
        return SETUPS[name](Draft(str(project.root)))

    return install


def problems(findings):
    return " ".join(finding.problem for finding in findings)


def trust(project):
    project.write(Path.home() / ".pi/agent/trust.json", json.dumps({str(project.root.parent): True}))
    project.write(
        Path.home() / ".codex/config.toml",
        f'[projects."{project.root}"]\ntrust_level = "trusted"\n'
        f'[hooks.state."{project.root}/.codex/hooks.json:pre_tool_use:0:0"]\ntrusted_hash = "sha256:0"\n',
    )


def test_each_hosts_gate_refuses_once_it_is_trusted(project, swc, installed):
    assert "swc init HOST" in swc("doctor").stdout
    for name in SETUPS:
        installed(name)
    assert "not trusted" in problems(installed("pi").findings())
    assert "hooks are not trusted" in problems(installed("codex").findings())
    trust(project)

    done = swc("doctor")

    assert (done.returncode, done.stdout.count("a forbidden call was refused")) == (0, 5), done.stdout
    assert "has no run" in swc("status").stdout


@pytest.mark.parametrize(
    ("host", "name", "text", "problem"),
    [
        ("claude-code", ".claude/settings.local.json", '{"disableAllHooks": true}', "disableAllHooks"),
        (
            "claude-code",
            "~/.claude/settings.json",
            '{"disabledMcpjsonServers": ["swc"]}',
            "turns the MCP server",
        ),
        ("codex", "~/.codex/config.toml", "[features]\nhooks = false", "switches hooks off"),
        ("opencode", "opencode.json", '{"mcp": {"swc": {"enabled": false}}}', "switches the MCP server"),
        ("omx", ".gitignore", ".codex/*", "git ignores"),
    ],
)
def test_a_switch_that_turns_the_gate_off_is_found(project, installed, host, name, text, problem):
    setup = installed(host)
    trust(project)
    assert problems(setup.findings()) == ""

    project.write(Path(name).expanduser(), text)

    assert problem in problems(setup.findings())


def test_a_hook_that_makes_codex_discard_the_file_is_found(project, installed):
    project.write(".codex/hooks.json", '{"hooks": {"Stop": [{"hooks": [{"type": "http", "url": "x"}]}]}}')

    assert "discards all" in problems(installed("codex").findings())


def test_claude_codes_personal_settings_matter_only_in_a_subfolder(project, installed, monkeypatch):
    setup = installed("claude-code")
    (project.root / ".claude/settings.local.json").unlink()
    assert setup.outdated() == []

    monkeypatch.chdir("tests")

    assert setup.outdated() == [".claude/settings.local.json"]


def test_claude_codes_plugin_counts_as_its_gate(project):
    project.write(Path.home() / ".claude/settings.json", '{"enabledPlugins": {"swc@swc": true}}')
    setup = SETUPS["claude-code"](Draft(str(project.root)))
    assert (setup.command(), setup.outdated()) == ("swc hook claude-code", [])

    project.write(".claude/settings.json", '{"enabledPlugins": {"swc@swc": false}}')
    assert setup.command() is None


def test_a_changed_plugin_an_old_host_and_a_missing_swc_are_all_found(project, installed, only_swc):
    setup = installed("opencode")
    project.write(setup.plugin, (project.root / setup.plugin).read_text() + "}")
    project.write(only_swc / "opencode", "#!/bin/sh\necho 2.0.1")
    (only_swc / "opencode").chmod(0o755)
    (only_swc / "swc").unlink()

    found = problems(examine(setup, setup.command()))

    assert all(part in found for part in (setup.plugin, "opencode 2.0.1", "not on the PATH"))


def test_a_gateway_that_cannot_start_is_found(project, installed):
    project.write(".mcp.json", '{"mcpServers": {"swc": {"command": "/gone/swc"}}}')
    setup = installed("claude-code")

    assert "`/gone/swc` is not" in problems(examine(setup, setup.command()))


def test_a_gate_that_lets_everything_through_is_found(project, installed, only_swc):
    setup = installed("cursor")
    (only_swc / "swc").unlink()
    project.write(only_swc / "swc", "#!/bin/sh\n")
    (only_swc / "swc").chmod(0o755)

    assert "let a forbidden call through" in problems(examine(setup, setup.command()))


def test_a_damaged_store_and_unreadable_settings_exit_1(project, swc):
    project.write(Path(os.environ["SWC_HOME"], "runs.db"), "damaged" * 100)
    project.write(".claude/settings.json", "{,}")

    done = swc("doctor")

    assert done.returncode == 1
    assert "FAIL project: The run store" in done.stdout
    assert "FAIL claude-code: .claude/settings.json" in done.stdout
