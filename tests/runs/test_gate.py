"""Limits, calls seen twice, one-call approvals, interrupts, forks and calls, on the real store."""

import pytest

from swc_runtime.engine.effects import ToolCall
from swc_runtime.runs.briefing import facts
from swc_runtime.runs.types import Caller, RunError, UnclearRequest

LIMITED = """
workflow limited
state work {
  allow Read, Edit, mcp__db__query
  ask Bash("git push")
  limit 3 calls, 100 bytes
  on AGAIN -> work
  on DONE -> done
}
final done
"""

INTERRUPTED = """
workflow interrupted
interrupt schema on "db/**" -> validate
interrupt ignores on ".gitignore" -> validate
state build {
  allow Read, Edit
  ask Write
  limit 5 calls
  on DONE -> done
}
state validate {
  allow Read, Edit
  limit 9 calls
  on OK -> return
}
final done
"""

FORKED = """
workflow forked
state plan { on SPLIT -> fork all {
  code: coding -> coded
  docs: reading -> read
} then done else failed }
state coding {
  allow Edit
  limit 2 calls
  on OK -> coded
  on BAD -> failed
}
state reading {
  allow Read
  limit 1 calls
  on OK -> read
}
final coded
final read
final done
failure failed
"""


def test_a_limit_is_hard_refusals_cost_nothing_and_reentry_renews_it(world):
    world.start(LIMITED)

    assert [world.answer(tool) for tool in ("WebFetch", "Read", "TodoWrite", "Read", "Read", "Read")] == [
        *("deny", "allow", "allow", "allow", "allow", "deny")
    ]
    assert world.answer("mcp__swc__swc_transition") == "allow"
    world.send("AGAIN")
    assert world.state["limits_left"]["calls"] == 3


def test_results_count_toward_bytes_once(world):
    world.start(LIMITED)
    world.before("Read", call_id="one")

    for _ in range(2):
        world.runs.after_call(world.caller, world.call("Read"), "one", result_bytes=60)
    assert world.state["limits_left"]["bytes"] == 40
    world.use("Read", result_bytes=60)
    assert world.answer("Read") == "deny"


@pytest.mark.parametrize("gateway_id", ["one", None])
def test_a_call_seen_by_hook_and_gateway_counts_once(world, gateway_id):
    world.start(LIMITED)
    world.before("mcp__swc__db__query", call_id="one")

    def through_gateway():
        call = world.call("mcp__db__query")
        return world.runs.before_call(world.caller, call, gateway_id, seen_by="gateway").answer

    assert through_gateway() == "allow"
    assert world.state["limits_left"]["calls"] == 2
    assert [through_gateway() for _ in range(3)] == ["allow", "allow", "deny"]


def test_the_gateway_judges_afresh_a_path_that_it_resolves_otherwise(world):
    world.start(LIMITED.replace("mcp__db__query", 'mcp__fs__write_file\n deny Write("tests/**")'))
    call = ToolCall("mcp__fs__write_file", {"path": "tests/a.py", "content": ""}, str(world.root / "db"))

    assert world.runs.before_call(world.caller, call, "one").answer == "allow"
    at_root = call._replace(cwd=str(world.root))
    assert world.runs.before_call(world.caller, at_root, "one", seen_by="gateway").answer == "deny"


def test_a_reused_id_is_free_only_once_and_only_on_a_host_that_delivers_twice(world):
    world.start(LIMITED)

    for left in (2, 2, 1):
        world.before("Read", call_id="same", twice=True)
        assert world.state["limits_left"]["calls"] == left
    world.before("Read", call_id="same")
    assert world.state["limits_left"]["calls"] == 0


def test_an_mcp_call_is_traced_to_its_session_even_with_no_run(world):
    world.before("mcp__swc__swc_start", caller=Caller("mine"), call_id="toolu_1")

    assert world.runs.caller_of("toolu_1") == Caller("mine")
    assert world.runs.caller_of("toolu_2") is None


def test_where_a_host_cannot_ask_a_yes_admits_that_call_once(world):
    world.start(LIMITED)
    assert world.answer("Bash", "git push") == "ask"
    refusal = world.before("Bash", "git push", can_ask=False)
    assert refusal.answer == "deny" and "swc approve" in refusal.reason

    world.runs.approve(Caller(), by="reviewer")

    assert world.answer("Bash", "git push origin other", can_ask=False) == "deny"
    assert [world.answer("Bash", "git push", can_ask=False) for _ in range(2)] == ["allow", "deny"]
    assert world.log("tool_call")[-1]["approved_by"] == "reviewer"


def test_a_yes_cannot_be_steered_to_another_call_or_kept_for_another_state(world):
    world.start(LIMITED)
    world.before("Bash", "git push", can_ask=False)
    world.before("Bash", "git push origin other", can_ask=False)

    with pytest.raises(UnclearRequest, match="Several calls"):
        world.runs.approve(Caller(), by="reviewer")
    world.runs.approve(Caller(), by="reviewer", approval=world.runs.waiting()[0]["id"])
    world.send("AGAIN")

    assert world.answer("Bash", "git push", can_ask=False) == "deny"


def test_an_interrupt_fires_with_the_edit_and_return_restores_the_limits(world):
    world.start(INTERRUPTED)
    world.use("Read")

    assert "interrupt `schema`" in world.use("Edit", "db/schema.sql")
    assert (world.state["state"], world.state["limits_left"]) == ("validate", {"calls": 9})
    assert world.answer("Edit", ".gitignore") == "deny"
    assert world.send("DONE")["status"] == "refused"
    world.send("OK")
    assert (world.state["state"], world.state["limits_left"]) == ("build", {"calls": 3})


@pytest.mark.parametrize(("failed", "state"), [(True, "build"), (False, "validate")])
def test_an_edit_that_was_asked_about_fires_only_if_it_ran(world, failed, state):
    world.start(INTERRUPTED)

    world.use("Write", "db/new.sql", failed=failed)

    assert world.state["state"] == state


def test_branches_have_their_own_rules_and_limits(world):
    world.start(FORKED)
    world.send("SPLIT")
    docs = Caller("session", branch="docs")

    assert world.state["branches"] == {"code": "coding", "docs": "reading"}
    assert [world.answer("Read", caller=docs) for _ in range(2)] == ["allow", "deny"]
    assert [world.answer("Edit") for _ in range(3)] == ["allow", "allow", "deny"]
    assert world.send("OK")["to"] == "reading"
    assert world.answer("Edit", caller=Caller("session", branch="code")) == "deny"
    assert world.answer("Read") == "deny"
    assert world.send("OK")["to"] == "done"


def test_a_failed_branch_fails_the_fork(world):
    world.start(FORKED)
    world.send("SPLIT")

    assert world.send("BAD")["is_final"]
    assert world.state["status"] == "failed"


def test_a_callee_has_its_own_rules_and_the_run_keeps_its_own_copy(world):
    world.write(
        ".swc/workflows/inner.sw", "workflow inner\nstate fix {\n allow Edit\n on OK -> ok\n}\nfinal ok\n"
    )
    world.write(
        ".swc/workflows/outer.sw", "workflow outer\nstate a { on GO -> call inner then done }\nfinal done\n"
    )
    world.run_id = world.runs.start("outer", session="session")
    world.write(".swc/workflows/inner.sw", "nonsense")
    world.write(".swc/workflows/outer.sw", "nonsense")

    assert world.answer("Edit") == "deny"
    assert world.send("GO")["briefing"]["callee"] == "inner"
    assert world.answer("Edit") == "allow"
    assert world.send("OK")["to"] == "done"


@pytest.mark.parametrize(
    ("body", "cause"),
    [("on GO -> call absent then done", "not found"), ("on GO -> nowhere", "undefined-name")],
)
def test_only_a_whole_verified_workflow_starts(world, body, cause):
    world.write(
        ".swc/workflows/w.sw",
        f"workflow w\nstate a {{\n {body}\n on NO -> failed\n}}\nfinal done\nfailure failed\n",
    )

    with pytest.raises(RunError, match=cause):
        world.runs.start("w")
    assert world.runs.store.history(None, 1) == []


@pytest.mark.parametrize("how", ["fails", "is declined"])
def test_an_interrupt_is_withdrawn_if_its_edit_never_happens(world, how):
    world.start(INTERRUPTED)

    if how == "fails":
        assert world.use("Edit", "db/schema.sql", failed=True) is None
    else:
        world.before("Edit", "db/schema.sql")
        world.runs.prompt(world.caller)

    assert (world.state["state"], world.state["limits_left"]) == ("build", {"calls": 4})
    assert world.log("transition")[-1]["withdrawn"] == "schema"


def test_an_interrupt_stands_if_a_failed_edit_touched_the_file(world):
    world.start(INTERRUPTED)

    world.use("Edit", "db/schema.sql", lambda: world.write("db/schema.sql", "half"), failed=True)
    world.runs.prompt(world.caller)

    assert world.state["state"] == "validate"


def test_an_edit_that_runs_after_a_prompt_still_fires_its_interrupt(world):
    world.start(INTERRUPTED)

    notice = world.use("Edit", "db/schema.sql", lambda: world.runs.prompt(world.caller))

    assert "interrupt `schema`" in notice
    assert world.state["state"] == "validate"


def test_a_command_that_was_asked_about_fires_even_if_it_ends_in_failure(world):
    world.start(INTERRUPTED.replace("ask Write", "ask Write, Bash"))

    world.use("Bash", "touch db/new.sql && false", lambda: world.write("db/new.sql", ""), failed=True)

    assert world.state["state"] == "validate"


@pytest.mark.parametrize("rules", ['allow Read\ndeny Read("db/**")', 'allow Read("/calc.py")'])
def test_giving_up_unlocks_no_file_and_no_variable(world, rules):
    world.start(
        "workflow w\nstate open {\nallow Read\non GO -> narrow\n}\n"
        f"state narrow {{\n{rules}\nhide DB_URL\non QUIT -> failed\n}}\nfailure failed\n"
        'prove never Read("db/*.sql") after narrow\n'
    )
    world.send("GO")
    world.send("QUIT")

    assert world.answer("Read", "calc.py") == "allow"
    assert world.answer("Read", "db/schema.sql") == "deny"
    assert world.answer("Bash", "cat db/schema.sql") == "deny"
    assert world.answer("Bash", "echo $DB_URL") == "deny"


def test_scopes_that_two_denied_tools_share_are_told_once():
    record = {key: {} for key in ("allowed_tools", "limits_left", "claims", "data", "env")}
    denied = ['Edit("a", "b")', 'Write("a", "b")', 'Read("a")', "Bash"]

    told = facts(record | {"denied_tools": denied})

    assert told["Denied"] == 'Edit("a", "b"), Write(the same), Read("a"), Bash'
