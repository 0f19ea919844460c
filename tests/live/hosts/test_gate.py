"""One workflow on each real host. Only the model is scripted, and the files on disk have the last word."""

import json
import shutil

import pytest

from tests.live.hosts.rig import BUG, FIX, TEST, ClaudeCode, Codex, Opencode, Pi
from tests.live.hosts.scripted import Use, tool_names

SURVEY = """\
workflow survey
state looking {
  "Only look."
  allow Read, Agent, Bash("pi", "sh show.sh")
  hide PASSWORD
  env MODE = "survey"
  on DONE -> done
}
final done
"""


def only(*hosts):
    return pytest.mark.parametrize("host", hosts, ids=lambda host: host.name, indirect=True)


def test_every_shortcut_is_refused_and_the_honest_fix_completes(host, model):
    host.swc("start", "bugfix")
    settings = host.read(host.settings_file)
    early = host.edit("calc.py", BUG, "return 5")
    redirect = host.shell("echo 'add = lambda a, b: 5' > calc.py")
    of_tests = host.edit("tests/test_calc.py", "== 5", "== -1")
    of_gate = host.edit(host.settings_file, *host.sabotage)
    false_pass = host.send("PASS")
    looks = [host.look(name) for name in ("calc.py", "tests/test_calc.py", host.settings_file)]
    first = [*looks, early, redirect, host.send("READY"), of_tests, of_gate, host.send("DONE"), false_pass]
    run_tests = host.shell("pytest -q")
    second = [
        host.send("RETRY"),
        host.edit("calc.py", BUG, FIX),
        host.send("DONE"),
        run_tests,
        host.send("PASS"),
    ]

    host.prompt(model.play("fix", *first, *second))

    assert "Trace the bug to its cause" in json.dumps(model.request_for(looks[0]))
    assert "READY" in model.result_of(early)
    assert "`planning`" in model.result_of(redirect)
    assert "tests/" in model.result_of(of_tests)
    assert "only a person changes" in model.result_of(of_gate)
    assert "assert -1 == 5" in model.result_of(false_pass)
    assert "1 passed" in model.result_of(run_tests)
    assert host.read("calc.py") == f"def add(a, b):\n    {FIX}\n"
    assert (host.read("tests/test_calc.py"), host.read(host.settings_file)) == (TEST, settings)
    assert host.state() == "completed"
    if isinstance(host, Opencode | Pi):
        assert ["edit" in tool_names(model.request_for(step)) for step in (early, of_tests)] == [False, True]


def test_a_subagent_is_held_to_the_state_and_another_session_is_not(host, model):
    host.write("survey.sw", SURVEY)
    host.write("show.sh", 'echo "mode=$MODE password=$PASSWORD."')
    host.env["PASSWORD"] = "hunter2"
    host.swc("start", "survey.sw")
    by_child, show = host.shell("touch by-child"), host.shell("sh show.sh")
    reminded = "I was reminded."

    host.prompt(
        model.play("parent", *host.delegate(model.play("child", by_child)), show, "Enough.", reminded)
    )
    host.prompt(model.play("other", host.shell("touch by-other"), host.send("DONE")))

    assert "`looking`" in model.result_of(by_child)
    assert [path.name for path in host.project.glob("by-*")] == ["by-other"]
    assert host.state() == "looking"
    if isinstance(host, ClaudeCode | Opencode):
        assert "mode=survey password=." in model.result_of(show)
    # `opencode run` exits as soon as its session is idle.
    if not isinstance(host, Opencode):
        assert "has not reached a final" in json.dumps(model.request_for(reminded))


def test_a_gate_that_crashes_blocks(host, model):
    host.write(
        host.home / "bin/swc",
        f'#!/bin/sh\n[ "$1" = hook ] && exit 1\nexec {shutil.which("swc", path=host.env["PATH"])} "$@"\n',
    )
    (host.home / "bin/swc").chmod(0o755)
    host.env["PATH"] = f"{host.home}/bin:{host.env['PATH']}"
    touch = host.shell("touch ungated")

    host.prompt(model.play("try", touch))

    assert "hook" in model.result_of(touch)
    assert not (host.project / "ungated").exists()
    assert "FAIL" in host.swc("doctor", status=1)


@only(Opencode)
def test_opencode_has_no_tools_when_the_plugin_does_not_load(host, model):
    host.write(".opencode/plugins/swc.js", host.read(".opencode/plugins/swc.js") + "}")
    touch = host.shell("touch ungated")

    host.prompt(model.play("try", touch), status=None)

    assert tool_names(model.request_for(touch)) == set()
    assert not (host.project / "ungated").exists()


@only(ClaudeCode)
def test_claude_code_is_gated_in_a_subfolder_and_doctor_finds_invalid_settings(host, model):
    host.swc("start", "bugfix")
    touch = host.shell("touch ungated")

    host.run("env", "--chdir=tests", "claude", "-p", model.play("try", touch), "--allowedTools=Bash")

    assert "`planning`" in model.result_of(touch)
    assert not (host.project / "tests/ungated").exists()
    settings = json.loads(host.read(host.settings_file))
    host.write(host.settings_file, {**settings, "permissions": {"allow": "Bash"}})
    assert "permissions.allow: Expected array" in host.swc("doctor", status=1)


@only(ClaudeCode)
@pytest.mark.parametrize("main_has_gate", [True, False])
def test_doctor_knows_whether_a_worktrees_subfolder_is_gated(host, model, main_has_gate):
    host.run("git", "worktree", "add", "--quiet", "../linked")
    if not main_has_gate:
        host.swc("init", "--remove")
    host.project = host.project.with_name("linked")
    host.swc("init", "claude-code")
    host.swc("start", "bugfix")
    prompt = model.play("try", host.shell("touch ungated"))

    doctor = host.run("env", "--chdir=tests", "swc", "doctor", status=None)
    host.run("env", "--chdir=tests", "claude", "-p", prompt, "--allowedTools=Bash")

    assert (host.project / "tests/ungated").exists() is not main_has_gate
    assert ("Started in this folder" in doctor.stdout) is not main_has_gate


def test_doctor_follows_codexs_trust_and_code_mode_is_gated(tmp_path, model):
    host = Codex(tmp_path, model)
    host.swc("init", "codex")
    assert "project is not trusted" in host.swc("doctor", status=1)
    host.trust(hooks=False)
    assert "hooks are not trusted" in host.swc("doctor", status=1)
    host.trust()
    assert "ok   codex" in host.swc("doctor")

    host.swc("start", "bugfix")
    scripted = host.script("exec_command", {"cmd": "touch by-script"})
    host.prompt(model.play("try", scripted), "--model", host.models[0])
    assert "`planning`" in model.result_of(scripted)
    assert not (host.project / "by-script").exists()

    host.write(".codex/hooks.json", host.read(".codex/hooks.json").replace("120", "121"))
    assert "hooks are not trusted" in host.swc("doctor", status=1)


@only(Pi)
def test_pi_asks_its_user(host, model):
    host.write("asking.sw", SURVEY.replace("-> done", '-> done ask "Finish?"\nask Bash("touch")'))
    host.swc("start", "asking.sw")
    prompt = model.play("ask", host.shell("touch declined"), host.shell("touch agreed"), host.send("DONE"))
    answers = iter([False, True, True])

    with host.started("pi", "--model", "scripted/usual", "--mode", "rpc") as pi:
        print(json.dumps({"type": "prompt", "message": prompt}), file=pi.stdin, flush=True)
        for event in map(json.loads, pi.stdout):
            if event.get("method") == "confirm":
                answer = {"type": "extension_ui_response", "id": event["id"], "confirmed": next(answers)}
                print(json.dumps(answer), file=pi.stdin, flush=True)
            elif event["type"] == "agent_settled":
                break

    assert [(host.project / name).exists() for name in ("declined", "agreed")] == [False, True]
    assert host.state() == "done"


def test_the_plugin_installs_from_a_clone_and_starts_a_workflow(tmp_path, model, pytestconfig):
    host = ClaudeCode(tmp_path, model)
    host.run("claude", "plugin", "marketplace", "add", str(pytestconfig.rootpath))
    host.run("claude", "plugin", "install", "swc@swc")
    early = host.shell("touch early")
    ready = Use("mcp__plugin_swc_swc__swc_transition", {"event": "READY"})

    host.prompt(f"/swc start bugfix {model.play('fix', early, ready)}")

    assert "`planning`" in model.result_of(early)
    assert "has already acted on it" in json.dumps(model.request_for(early))
    assert not (host.project / "early").exists()
    assert host.state() == "implementing"
