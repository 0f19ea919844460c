"""A person's commands, as real processes."""

import json
import subprocess
import sys

import pytest

from swc_runtime.terminal import one_line, printable

SHIP = """
workflow ship
evidence green = "grep -q + calc.py || { printf '1 failed\\\\033[2J'; false; }"
claim risk: "low" | "high"
state testing {
  allow Read
  on PASS -> done if green ask "Ship it?"
  on GIVE_UP -> failed
}
final done
failure failed
"""


def test_a_run_from_start_to_end(world, swc):
    world.write("ship.sw", SHIP)
    assert json.loads(swc("status", "--json").stdout)["state"] is None
    assert swc("start", "ship.sw").returncode == 0

    refused = swc("send", "PASS", cwd=world.root / "db")
    assert refused.returncode == 1 and "1 failed\\x1b[2J" in refused.stderr

    world.write("calc.py", "a + b")
    assert "Ship it?" in swc("send", "PASS", "--data", '{"risk": "low"}').stdout
    assert "measured: green = true" in swc("status").stdout
    assert swc("approve").returncode == 0

    status = json.loads(swc("status", "--json").stdout)
    assert [status[key] for key in ("workflow", "state", "is_final", "pending_approval")] == [
        "ship",
        "done",
        True,
        None,
    ]
    assert [json.loads(line)["event"] for line in swc("log", "--json", "--follow").stdout.splitlines()] == [
        *(
            "started",
            "evidence",
            "event_refused",
            "evidence",
            "approval_gate",
            "approved",
            "transition",
            "completed",
        )
    ]
    assert "PASS: testing -> done" in swc("log", status["run_id"][:6]).stdout
    assert "completed" in swc("runs").stdout


def test_a_workflow_started_by_name_waits_for_trust(world, swc):
    world.write(".swc/workflows/ship.sw", SHIP)
    world.write(".swc/workflows/library.sw", "deny WebFetch")

    assert "swc trust" in swc("start", "ship").stderr
    trusted = swc("trust")

    assert "grep -q" in trusted.stdout and not trusted.stderr
    assert "1 failed" in swc("send", "PASS").stderr


def test_several_live_runs_must_be_told_apart(world, swc):
    first, second = world.start(SHIP, "a"), world.start(SHIP, "b")

    unclear = swc("stop")
    assert unclear.returncode == 2 and first in unclear.stderr and "--run" in unclear.stderr
    assert swc("stop", "--run", first).returncode == 0
    assert [second in swc(verb).stdout for verb in ("pause", "resume")] == [True, True]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["start", "absent"], 2, "no workflow named `absent`"),
        (["start", "absent.sw"], 2, "absent.sw"),
        (["send", "PASS", "--data", "[1]"], 2, "JSON object"),
        (["send", "PASS"], 1, "has no run"),
        (["reject"], 1, "Nothing is waiting"),
        (["log", "zzz"], 2, "No run has"),
    ],
)
def test_bad_requests_name_their_cause(swc, arguments, status, cause):
    result = swc(*arguments)

    assert result.returncode == status and cause in result.stderr and "Traceback" not in result.stderr


def test_status_send_and_approve_load_no_compiler():
    script = "import sys, swc.cli.status, swc.cli.send, swc.cli.answer; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()

    assert not {"swc.compiler", "lark", "z3", "pydantic", "networkx", "tree_sitter"} & set(loaded)


def test_text_cannot_drive_the_terminal():
    assert printable("a\x1b[2J\r\n\tb\u202e\x9b\ud800") == "a\\x1b[2J\n\tb\\u202e\\x9b\\ud800"
    assert one_line("a\nb\rc") == "a\\nb\\x0dc"
