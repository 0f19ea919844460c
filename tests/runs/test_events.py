"""Evidence and approvals: the agent's word is never enough."""

import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from swc_runtime.engine.wording import value_text
from swc_runtime.project import state_folder
from swc_runtime.runs.types import Caller, RunError, UnclearRequest


def measuring(command, kind="", options="", condition="ok", rules="allow Read", ask=""):
    return f"""
    workflow measuring
    evidence ok{kind} = {value_text(command)} {options}
    state testing {{
      {rules}
      on PASS -> done if {condition} {ask}
      on AGAIN -> testing
      on GIVE_UP -> failed
    }}
    final done
    failure failed
    """


def meanwhile(world, action):
    """Send PASS, and do `action` while its evidence, which waits for the file `go`, is measured."""

    def poll():
        if not (world.root / "go").exists():
            action()
            world.write("go", "")
        return False

    return world.runs.send(world.caller, "PASS", cancelled=poll)


WAITS = "until [ -e go ]; do sleep 0.01; done"


def test_a_false_claim_of_passing_tests_is_refused_with_the_failing_output(world):
    world.start(measuring(f"{shlex.quote(sys.executable)} -B -c 'from tests.test_calc import *; test_add()'"))

    assert "evidence, which swc measures" in world.send("PASS", ok=True)["message"]
    refusal = world.send("PASS", rationale="All tests pass.")
    assert (refusal["status"], refusal["evidence"]) == ("refused", {"ok": False})
    assert "assert add(1, 2) == 3" in refusal["message"]
    assert world.state["state"] == "testing"

    world.write("calc.py", "def add(a, b):\n    return a + b\n")
    assert world.send("PASS")["to"] == "done"
    assert [entry["value"] for entry in world.log("evidence")] == [False, True]


@pytest.mark.parametrize(
    ("command", "kind", "value"),
    [
        ("echo total; echo 91.5; echo warning >&2", "number", 91.5),
        ("printf ' 7\\r\\n\\n'", "int", 7),
        ("echo .5", "number", 0.5),
        ("echo 7.5", "int", None),
        ("echo NaN", "number", None),
        ("echo true", "number", None),
        ("echo 95; exit 1", "number", None),
        ("true", "string", None),
        ("printf 'a\\377'", "string", "a\ufffd"),
    ],
)
def test_a_value_is_the_last_line_of_output(world, command, kind, value):
    world.start(measuring(command, f": {kind}", condition="ok exists"))

    assert world.send("PASS")["evidence"] == {"ok": value}


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [("sleep 30", "within 1 seconds", "timed out"), ("no-such-program", "", "could not start")],
)
def test_a_command_that_gives_no_answer_is_not_false(world, command, options, cause):
    world.start(measuring(command, options=options, condition="not ok"))

    result = world.send("PASS")

    assert result["status"] == "refused" and cause in result["message"]


def test_a_measurement_reports_progress_and_can_be_cancelled(world):
    world.start(measuring("sleep 30"))
    reports = []

    result = world.runs.send(
        world.caller, "PASS", progress=lambda *r: reports.append(r), cancelled=lambda: bool(reports)
    )

    assert "was cancelled" in result["message"] and reports[0][0] == "ok"


def test_a_command_leaves_no_process_behind(world):
    os.mkfifo(world.root / "pipe")
    reader = os.open(world.root / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    world.start(measuring("exec 3>pipe; (sleep 5; echo alive >&3) & true"))

    assert world.send("PASS")["transitioned"]

    os.set_blocking(reader, True)
    assert os.read(reader, 99) == b""
    os.close(reader)


def test_hidden_variables_are_absent_and_their_values_stay_out_of_the_store(world, monkeypatch):
    monkeypatch.setenv("PROD_URL", "postgres://s3cret")
    world.write("leak.txt", "url postgres://s3cret")
    rules = 'allow Read, Bash\nhide PROD_*\nenv MODE = "test"'
    world.start(measuring('echo "[$PROD_URL][$MODE]"; cat leak.txt; false', rules=rules))

    assert world.send("PASS")["output"]["ok"] == "[][test]\nurl [hidden]"
    world.before("Bash", "psql postgres://s3cret")
    world.before("Bash", "PROD_KEY=s3cret make")
    world.before("Bash", "cat > a.py <<EOF\ns3cret contents\nEOF")
    world.before("Bash", "echo 's3cret contents' > a.py")

    world.runs.store.close()
    assert b"s3cret" not in b"".join(each.read_bytes() for each in Path(state_folder()).iterdir())


def test_no_lock_is_held_and_a_run_that_moved_refuses_the_measurement(world):
    world.start(measuring(WAITS))

    result = meanwhile(world, lambda: world.send("AGAIN"))

    assert result["status"] == "refused" and "moved" in result["message"]


def test_a_tracked_file_that_changes_during_the_measurement_refuses_it(world):
    world.start(measuring(WAITS))

    assert "calc.py changed" in meanwhile(world, lambda: world.write("calc.py", "changed"))["message"]
    assert world.send("PASS")["transitioned"]


def test_without_git_an_admitted_edit_refuses_the_measurement(another_world):
    world = another_world(git=False)
    world.start(measuring(f"{WAITS}; echo run >> calc.py", rules="allow Edit"))

    assert meanwhile(world, lambda: world.use("Edit"))["status"] == "refused"
    assert world.send("PASS")["transitioned"]


def test_commands_run_only_once_their_exact_text_is_trusted(world):
    world.write(".swc/workflows/w.sw", measuring("touch ran"))
    world.runs.start("w", session="session")

    assert "swc trust" in world.send("PASS")["message"]
    assert not (world.root / "ran").exists()
    assert world.runs.trust_project() == ["command touch ran"]
    assert world.send("PASS")["transitioned"]

    world.write(".swc/workflows/w.sw", measuring("touch ran", rules='env PATH = "bin"'))
    world.runs.start("w", session="session")
    assert 'env PATH = "bin"' in world.send("PASS")["message"]


def test_while_a_transition_waits_nothing_else_goes(world):
    world.start(measuring("true", ask='ask "Ship it?"'))

    waiting = world.send("PASS")

    assert waiting["status"] == "pending_approval"
    assert world.state["pending_approval"]["evidence"] == {"ok": True}
    assert world.answer("Read") == "deny"
    assert world.send("GIVE_UP")["status"] == "refused"
    assert world.send("PASS", approved=True)["approval_id"] == waiting["approval_id"]
    assert world.runs.stop_reminder(world.caller) is None
    assert world.runs.approve(Caller(), by="reviewer")["to"] == "done"
    assert world.log("approved")[0]["by"] == "reviewer"


def test_a_rejection_changes_nothing_and_an_old_id_answers_nothing(world):
    world.start(measuring("true", ask="ask"))
    before, first = world.state, world.send("PASS")

    world.runs.reject(Caller(), by="reviewer", reason="Not on Fridays.")

    assert world.state | {"last_answer": None} == before
    assert "Not on Fridays." in world.runs.briefing(world.caller)
    world.send("PASS")
    with pytest.raises(RunError, match="Nothing with the id"):
        world.runs.approve(Caller(), by="reviewer", approval=first["approval_id"])


@pytest.mark.parametrize("git", [True, False])
def test_a_yes_does_not_cover_files_changed_since_the_question(another_world, git):
    world = another_world(git=git)
    world.start(measuring("true", ask="ask"))
    world.send("PASS")
    world.write("calc.py", "changed")

    assert world.runs.approve(Caller(), by="reviewer")["status"] == "refused"
    assert (world.state["state"], world.state["pending_approval"]) == ("testing", None)


@pytest.mark.parametrize(
    "value", [float("nan"), "x" * 300_000, json.loads("[" * 70 + "]" * 70)], ids=["nan", "long", "deep"]
)
def test_unreasonable_data_is_refused_at_once(world, value):
    world.start(measuring("true"))

    with pytest.raises(UnclearRequest, match="data"):
        world.send("AGAIN", note=value)


@pytest.mark.parametrize("form", ["job.sw", "job.json", "outer.sw"])
def test_a_workflow_cannot_bend_what_the_policy_measures(world, form):
    world.write(".swc/config.toml", 'policy = ["policy.sw"]\n')
    world.write(".swc/policy.sw", 'env MODE = "strict"\nevidence seen: string = "echo $MODE/$EXTRA"\n')
    world.write(
        "job.sw",
        """workflow job
        evidence own: string = "echo $MODE/$EXTRA"
        env EXTRA = "extra"
        state work {
          env MODE = "lax"
          on DONE -> done if seen exists and own exists
        }
        final done""",
    )
    world.write("job.json", json.dumps(world.runs.build(str(world.root / "job.sw"))))
    world.write("outer.sw", "workflow outer\nstate s { on GO -> call job then done }\nfinal done\n")
    world.runs.start(str(world.root / form), session="session")
    world.send("GO")

    assert world.send("DONE")["evidence"] == {"seen": "strict/", "own": "lax/extra"}
    assert world.runs.untrusted(['env MODE = "strict"']) == []


def test_a_yes_to_a_pause_is_kept_or_lost_with_the_pause(world, monkeypatch):
    world.start("workflow job\nstate work { on DONE -> done }\nfinal done")
    asked = world.runs.propose(world.caller, "pause", None)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(world.runs, "pause", lambda *_, **__: 1 / 0)
        world.runs.approve(world.caller, by="ada")

    assert [each["id"] for each in world.runs.waiting()] == [asked]
    assert world.runs.approve(world.caller, by="ada")["message"] == "The run is paused."


def test_the_limits_of_data_count_bytes_and_brackets(world):
    world.start("workflow job\nstate work { on AGAIN -> work\non DONE -> done }\nfinal done")
    nested = json.loads("[" * 63 + "1" + "]" * 63)

    assert world.send("AGAIN", note="日" * 87_000, nested=nested)["status"] == "moved"
    for data, cause in (("日" * 88_000, "bytes"), ([0] * 300_000, "bytes"), ([nested], "nested")):
        with pytest.raises(UnclearRequest, match=cause):
            world.send("AGAIN", note=data)
    with pytest.raises(UnclearRequest, match="name may have at most 1,000"):
        world.send("A" * 1001)
