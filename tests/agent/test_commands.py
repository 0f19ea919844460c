"""`swc run` and `swc watch`, as a person uses them."""

import json
import os
import pty
import signal
import socket
import subprocess
import threading

import pytest

from swc_runtime.agent.view import RunView
from swc_runtime.project import state_folder
from tests.agent.scripted import call, send
from tests.agent.test_loop import BUGFIX, FINISH, FIX, READ

ASKING = """workflow asking
state s {
  allow Read
  ask Edit
  on SHIP -> done ask "Ship it?"
  on GIVE_UP -> failed
}
final done
failure failed
"""


@pytest.fixture
def command(site, ollama):
    site.write("fix.sw", BUGFIX)
    return ["run", "fix.sw", "--task", "Mend add.", "--model", "m", "--ollama-url", ollama.url]


@pytest.fixture
def begin(site):
    """Start swc in the background, and end it after the test."""
    started = []

    def start(*arguments, stdin=subprocess.DEVNULL):
        pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen(["swc", *arguments], cwd=site.root, text=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def until(stream, words):
    return next(line for line in stream if words in line)


def test_json_is_the_runs_log_and_nothing_else(site, ollama, swc, command):
    ollama.script = [FIX, *FINISH]
    done = swc(*command, "--json", cwd=site.root)
    assert done.returncode == 0, done.stderr
    assert done.stdout == swc("log", "--json", cwd=site.root).stdout
    events = [json.loads(line)["event"] for line in done.stdout.splitlines()]
    assert events[:4] == ["started", "step_started", "llm_response", "guard_blocked"]
    assert events[-2:] == ["transition", "completed"]
    assert os.listdir(os.path.join(state_folder(), "conversations")) == []
    assert "READY: planning -> editing" in swc("watch", cwd=site.root).stdout


def test_a_bad_final_and_a_spent_budget_exit_with_1(site, ollama, swc, command):
    ollama.script = [READ, send("GIVE_UP", rationale="No \x1b[2Jidea.")]
    spent = swc(*command, "--max-steps", "1", cwd=site.root)
    assert (spent.returncode, "resumes it in `planning`" in spent.stderr) == (1, True)
    gave_up = swc(*command, cwd=site.root)
    assert (gave_up.returncode, "No \\x1b[2Jidea." in gave_up.stdout) == (1, True)


def test_ollama_being_down_loses_nothing(site, ollama, swc, command):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        down = swc(*command, "--ollama-url", f"http://127.0.0.1:{closed.getsockname()[1]}", cwd=site.root)
    assert (down.returncode, "ollama serve" in down.stderr) == (1, True)
    ollama.script = list(FINISH)
    resumed = swc(*command, cwd=site.root)
    assert "Resuming" in resumed.stderr
    assert "ollama serve" not in down.stdout + resumed.stdout
    assert ("started" in down.stdout, "started" in resumed.stdout) == (True, False)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_resumes_with_its_conversation(site, ollama, swc, command, begin, ending):
    asked, over, replies = threading.Event(), threading.Event(), [READ, send("READY")]
    ollama.script = lambda request: replies.pop(0) if replies else (asked.set(), over.wait(60), "")[-1]
    first = begin(*command)
    assert asked.wait(60)
    assert "Another `swc run`" in swc(*command, cwd=site.root).stderr
    first.send_signal(ending)
    assert first.wait(30) == (130 if ending == signal.SIGINT else -ending)
    over.set()
    ollama.script = [FIX, send("DONE")]
    assert swc(*command, cwd=site.root).returncode == 0
    assert "2\\t    return a - b" in json.dumps(ollama.requests[-2]["messages"])


def test_with_no_terminal_it_waits_for_swc_approve(site, ollama, swc, command, begin):
    site.write("fix.sw", ASKING)
    ollama.script = [FIX, FIX, send("SHIP"), send("SHIP")]
    process = begin(*command)
    for answer in (
        ["reject", "--reason", "not yet"],
        ["approve"],
        ["reject", "--reason", "look again"],
        ["approve"],
    ):
        until(process.stderr, "Waiting for")
        assert swc(*answer, cwd=site.root).returncode == 0
    assert process.wait(30) == 0
    assert ["not yet" in ollama.told(1), "Edited" in ollama.told(2), "look again" in ollama.told(3)] == [
        True
    ] * 3


def test_a_person_answers_at_the_terminal_beside_json(site, ollama, command, begin):
    site.write("fix.sw", ASKING)
    ollama.script = [send("SHIP")]
    keyboard, terminal = pty.openpty()
    process = begin(*command, "--json", stdin=terminal)
    until(process.stderr, "Approve?")
    os.write(keyboard, b"y\n")
    assert process.wait(30) == 0
    os.close(keyboard)
    os.close(terminal)


def test_one_state_in_a_worktree_with_routing(site, ollama, swc, command):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], [*identity, "commit", "-m", "Begin"]):
        subprocess.run(["git", *words], cwd=site.root, check=True, capture_output=True)
    site.write("routes.json", '\ufeff{"model_routing": {"editing": {"model": "routed", "skip": false}}}')
    ollama.script = [FIX, send("DONE")]
    done = swc(*command, "--worktree", "--state", "editing", "--config", "routes.json", cwd=site.root)
    assert done.returncode == 0, done.stderr
    assert {each["model"] for each in ollama.requests} == {"routed"}
    assert "a - b" in site.read("calc.py")
    assert "a + b" in next(site.root.parent.glob("project.worktrees/*/calc.py")).read_text()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--state", "plan"], "planning, editing"),
        (["--workdir", "absent"], "not a folder"),
        (["--config", "calc.py"], "cannot be read"),
        (["--config", "routes.json"], "`num_ctx` must be"),
    ],
)
def test_a_wrong_option_is_named(site, swc, command, options, words):
    site.write("routes.json", '{"model_routing": {"editing": {"num_ctx": "big"}}}')
    done = swc(*command, *options, cwd=site.root)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr


async def test_the_view_shows_the_run_and_takes_answers(site, monkeypatch):
    monkeypatch.setattr("swc_runtime.agent.view._READING_SECONDS", 0)
    site.start(ASKING.replace("ask Edit", "limit 5 calls"))
    site.work([READ, call("Write", file_path="[red]\x1b", content=""), send("SHIP")], on_question="return")
    view = RunView(site.runs, site.caller.run, "me")
    async with view.run_test(size=(80, 24)) as pilot:
        await pilot.pause()
        screen = view.export_screenshot().replace("&#160;", " ")
        for words in ("● s", "SHIP → done", "deny Write [red]\\x1b", "4 calls left", "Ship it?"):
            assert words in screen
        await pilot.press("r", *"again", "enter")
        assert site.log("rejected")[0]["reason"] == "again"
        site.runs.send(site.caller, "SHIP")
        while not view.query_one("#asking").display:
            await pilot.pause(0.05)
        await pilot.press("a")
    assert site.log("completed")[0]["success"]
