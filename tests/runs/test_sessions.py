"""Which run a session is held to, from before its start to after its end."""

import pytest

from swc.running import open_runs
from swc_runtime.runs.types import Caller, RunError

CAREFUL = """
workflow careful
deny Read(".env")
state planning {
  "Look first."
  allow Read
  on READY -> editing
  on GIVE_UP -> failed
}
state editing {
  allow Read, Edit
  on DONE -> done
}
final done
failure failed
"""
OTHER = Caller("other")


def test_sessions_do_not_affect_each_other(world):
    world.start(CAREFUL, "other")
    world.start(CAREFUL)
    world.send("READY")

    assert [world.answer("Edit", caller=each) for each in (world.caller, OTHER)] == ["allow", "deny"]
    assert world.answer("WebFetch", caller=Caller("third")) == "allow"


def test_a_run_with_no_session_goes_to_the_next_that_a_person_prompts(world):
    world.runs.prompt(OTHER)
    world.start(CAREFUL, None)

    assert world.runs.prompt(OTHER, by_person=False) is None
    assert world.answer("Edit", caller=OTHER) == "allow"
    assert "Look first." in world.runs.prompt(world.caller)
    assert world.runs.prompt(OTHER) is None
    assert world.answer("Edit") == "deny"


def test_clearing_a_session_does_not_shake_off_its_run(world):
    world.start(CAREFUL)

    world.runs.session_cleared("session")

    assert world.answer("Edit", caller=OTHER) == "deny"
    world.runs.prompt(OTHER)
    assert world.state["session"] == "other"


def test_leaving_the_project_does_not_shake_off_the_run(world, tmp_path_factory):
    world.start(CAREFUL)
    world.runs = open_runs(str(tmp_path_factory.mktemp("elsewhere")))

    assert world.answer("Edit") == "deny"


def test_subagents_are_held_to_the_run_and_their_prompts_are_no_persons(world):
    world.start(CAREFUL)

    assert world.answer("Edit", caller=Caller("child", parent="session")) == "deny"
    assert world.answer("Edit", caller=Caller("grandchild", parent="child")) == "deny"
    world.send("GIVE_UP")
    world.runs.prompt(Caller("child"))
    assert world.answer("Edit", caller=Caller("child")) == "deny"


@pytest.mark.parametrize("release", ["prompt", "stop"])
def test_giving_up_unlocks_nothing_until_a_person_acts(world, release):
    world.write(".swc/workflows/careful.sw", CAREFUL)
    world.start(CAREFUL)
    world.send("GIVE_UP")
    world.runs.prompt(world.caller, by_person=False)

    assert [world.answer("Read"), world.answer("Read", ".env"), world.answer("Edit")] == [
        "allow",
        "deny",
        "deny",
    ]
    with pytest.raises(RunError, match="No other can start"):
        world.runs.start("careful", session="session", by_person=False)
    getattr(world.runs, release)(world.caller)
    assert world.answer("Edit") == "allow"


def test_a_new_start_after_a_final_holds_the_same_session_at_once(world):
    world.runs.prompt(world.caller)
    world.start(CAREFUL)
    world.send("GIVE_UP")

    world.start(CAREFUL, None)

    assert "planning" in world.before("Edit").reason


def test_the_agent_is_reminded_once_for_each_prompt(world):
    world.start(CAREFUL)

    assert "READY" in world.runs.stop_reminder(world.caller)
    assert world.runs.stop_reminder(world.caller) is None
    world.runs.prompt(world.caller)
    assert world.runs.stop_reminder(world.caller)


def test_a_paused_run_enforces_nothing_and_takes_no_event(world):
    world.start(CAREFUL)

    world.runs.pause(Caller())
    assert (world.answer("Edit"), world.send("READY")["status"]) == ("allow", "refused")
    world.runs.resume(Caller())
    assert world.answer("Edit") == "deny"


def test_the_default_starts_at_a_persons_prompt_and_refuses_while_it_cannot(world):
    world.write(".swc/config.toml", '\ufeffdefault = "careful"\r\n')

    assert "no workflow named `careful`" in world.runs.prompt(world.caller)
    assert world.answer("Read") == "deny"
    world.write(".swc/workflows/careful.sw", CAREFUL)
    assert "planning" in world.runs.prompt(world.caller)
    assert [world.answer("Read"), world.answer("Edit")] == ["allow", "deny"]


def test_with_no_run_only_the_policy_applies_and_its_edits_take_effect(world):
    world.write(".swc/config.toml", 'policy = ["policy.sw"]')
    world.write(".swc/policy.sw", 'deny WebFetch\nask Bash("git push")\n')

    assert [world.answer("WebFetch"), world.answer("Edit"), world.answer("Bash", "git push")] == [
        "deny",
        "allow",
        "ask",
    ]
    assert world.answer("Bash", "git push", can_ask=False) == "deny"
    world.runs.approve(Caller(), by="reviewer")
    assert [world.answer("Bash", "git push", can_ask=False) for _ in range(2)] == ["allow", "deny"]

    world.write(".swc/policy.sw", "deny Edit\n")
    assert [world.answer("WebFetch"), world.answer("Edit")] == ["allow", "deny"]
    world.write(".swc/policy.sw", "deny (")
    assert "policy.sw" in world.before("Read").reason


@pytest.mark.parametrize("settings", ['policies = ["a.sw"]', 'policy = "a.sw"', "policy = [", "default = 1"])
def test_settings_that_would_enforce_nothing_refuse_instead(world, settings):
    world.write(".swc/config.toml", settings)

    verdict = world.before("Read")

    assert verdict.answer == "deny" and "config.toml" in verdict.reason


def test_the_history_merges_a_projects_runs_with_those_that_work_there(world, another_world):
    other, source = another_world(), "workflow w\nstate a { on GO -> b }\nfinal b"
    ids = [
        each.start(source, session=f"s{n}", workdir=str(world.root))
        for n, each in enumerate((world, other, world, other))
    ]
    other.start(source, session="elsewhere")

    first = world.runs.store.history(str(world.root), 3)
    rest = world.runs.store.history(str(world.root), 3, first[-1]["started"])

    assert [run["id"] for run in first + rest] == ids[::-1]
