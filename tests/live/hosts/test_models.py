"""The model named in each request follows the state, within one conversation."""

import json
import threading
from pathlib import Path

import pytest

from tests.live.hosts.rig import BUG, FIX, URL, ClaudeCode, Codex, Opencode, Pi


def routed(host, finish="on DONE -> done if tests_pass"):
    small, large = host.models
    ladder = [
        {"model": "down", "health_url": f"{URL}/down"},
        {"model": large, "health_url": f"{URL}/healthy"},
    ]
    return f"""\
workflow routed
evidence tests_pass = "pytest -q"
allow Read
state planning {{
  model "{small}"
  on READY -> fixing
}}
state fixing {{
  allow Edit
  thinking "high"
  extra model_ladder = {json.dumps(ladder)}
  {finish}
}}
final done
"""


@pytest.mark.parametrize("host", [Opencode, Pi], ids=lambda host: host.name, indirect=True)
def test_a_plugin_switches_models_live(host, model):
    host.write("routed.sw", routed(host))
    host.swc("start", "routed.sw")
    ready, fix = host.send("READY"), host.edit("calc.py", BUG, FIX)

    host.prompt(model.play("fix", ready, fix, host.send("DONE")))

    assert [each.request["model"] for each in model.exchanges] == ["small", "large", "large", "usual"]
    assert model.request_for(fix)["reasoning_effort"] == "high"
    assert host.state() == "done"


def test_launch_drives_claude_code_in_a_worktree(tmp_path, model):
    host = ClaudeCode(tmp_path, model)
    host.write("routed.sw", routed(host))

    def in_worktree(make, *arguments):
        return lambda: make(next(tmp_path.glob("project.worktrees/*/calc.py")), *arguments)

    early, ready, done = host.shell("touch early"), host.send("READY"), host.send("DONE")
    steps = [in_worktree(host.look), early, ready, in_worktree(host.edit, BUG, FIX), done]

    printed = host.swc(
        "launch", "claude-code", "routed.sw", "--worktree", "--task", model.play("fix", *steps)
    )

    assert [each.request["model"].split("-")[1] for each in model.exchanges[:5]] == ["haiku"] * 3 + [
        "sonnet"
    ] * 2
    assert model.request_for(done)["output_config"]["effort"] == "high"
    assert "touch early" in json.dumps(model.request_for(done))
    assert "transitioned" in model.result_of(ready)
    [work] = map(Path, tmp_path.glob("project.worktrees/*"))
    assert (FIX in (work / "calc.py").read_text(), BUG in host.read("calc.py")) == (True, True)
    assert not (work / "early").exists()
    assert f"on the branch swc/{work.name}" in printed


@pytest.mark.parametrize("host", [Codex], ids=lambda host: host.name, indirect=True)
def test_launch_drives_codex_and_waits_for_a_person(host, model):
    host.write("routed.sw", routed(host, 'on DONE -> done if tests_pass ask "Ship it?"'))
    early = host.script("exec_command", {"cmd": "touch early"})
    fix = host.script("apply_patch", host.edit("calc.py", BUG, FIX).input)
    ready, done = (host.script("mcp__swc__swc_transition", {"event": event}) for event in ("READY", "DONE"))

    with host.started(
        "swc", "launch", "codex", "routed.sw", "--task", model.play("fix", early, ready, fix, done)
    ) as launch:
        assert any("Ship it?" in line for line in launch.stdout)
        host.swc("approve")
        assert "`routed` has completed" in launch.stdout.read()

    small, large = host.models
    assert [model.request_for(step)["model"] for step in (early, ready, fix, done)] == [
        small,
        small,
        large,
        large,
    ]
    assert model.request_for(fix)["reasoning"]["effort"] == "high"
    assert FIX in host.read("calc.py")
    assert not (host.project / "early").exists()
    assert host.swc("log", "--json").count('"guard_blocked"') == 1


def test_launch_halts_the_host_once_the_run_no_longer_holds_it(tmp_path, model):
    host = ClaudeCode(tmp_path, model)
    host.swc("init", "claude-code")
    halted = threading.Event()

    def pause_then_write():
        host.swc("pause")
        halted.wait(30)
        return host.shell("touch ungated")

    task = model.play("fix", host.shell("ls"), pause_then_write)
    printed = host.swc("launch", "claude-code", "bugfix", "--task", task, status=1)
    halted.set()

    assert "claude --resume" in printed
    assert not (host.project / "ungated").exists()
    # The project's own hooks and those that `swc launch` passes count a call once.
    assert json.loads(host.swc("status", "--json"))["limits_left"]["calls"] == 11
