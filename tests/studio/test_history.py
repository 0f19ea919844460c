"""Runs, refusals and approvals, on a real store."""

import pytest

from swc.running import open_runs
from swc_runtime.project import state_folder
from swc_runtime.runs.types import Caller
from tests.runs.conftest import World

FLOW = """
workflow shipping
evidence green = "echo checked; test -f ready"
hide DEPLOY_KEY
state working {
  allow Read, Edit, Bash("make")
  ask Bash("git push")
  deny Edit("tests/**")
  on SHIP -> shipped if green ask "Ship it?"
}
final shipped
"""


@pytest.fixture
def world(studio):
    studio.world.start(FLOW)
    return studio.world


def ship(world, **data):
    world.write("ready", "")
    return world.runs.send(world.caller, "SHIP", data)["approval_id"]


def test_the_timeline_has_calls_refusals_and_evidence_output(studio, world):
    world.use("Read")
    world.before("Bash", "curl \x1b[2J\u202e")
    world.runs.send(world.caller, "SHIP", {})

    run = studio.get("run", run=world.run_id)

    events = [entry["event"] for entry in run["entries"]]
    assert events == ["started", "tool_call", "guard_blocked", "evidence", "event_refused"]
    assert "\\u202e" in run["entries"][2]["text"]
    assert (run["entries"][3]["output"], run["here"]) == ("checked", ["working"])
    assert [each["id"] for each in studio.get("runs")["runs"]] == [world.run_id]
    nodes = studio.get("graph", run=world.run_id)["graph"]["nodes"]
    assert [node["state"] for node in nodes] == [None, "working", "shipped"]


def test_a_long_log_comes_in_pages_that_leave_nothing_out(studio, world):
    with world.runs.changing(world.runs.find(world.caller)) as run:
        for _ in range(449):
            run.log("reminded")

    seen = [entry["seq"] for entry in studio.get("run", run=world.run_id)["entries"]]
    while seen[0] > 1:
        seen[:0] = [entry["seq"] for entry in studio.get("run", run=world.run_id, before=seen[0])["entries"]]

    assert seen == list(range(1, 451))
    assert [entry["seq"] for entry in studio.get("run", run=world.run_id, after=448)["entries"]] == [449, 450]


def test_rules_are_ranked_by_their_refusals(studio, world):
    world.before("WebFetch", "page")
    for _ in range(3):
        world.before("Edit", "tests/test_calc.py")

    found = studio.get("refusals")

    assert [each["total"] for each in found["rules"]] == [3, 1]
    assert "tests/**" in found["rules"][0]["rule"]


def test_an_approval_shows_its_grounds_and_records_who_gave_it(studio, world, monkeypatch):
    monkeypatch.setenv("DEPLOY_KEY", "sesame-1234")
    world.write("calc.py", "-- a comment\nsesame-1234\n")
    world.write("né w.txt", "fresh\n")
    world.write("ignored/cache", "unseen\n")
    (world.root / "link").symlink_to(world.root / "ignored/cache")
    approval = ship(world, why="done")

    [asked] = studio.get("waiting")["waiting"]
    rows = studio.get("work_tree", approval=approval)["rows"]
    assert (asked["question"], asked["evidence"], asked["claims"]) == (
        "Ship it?",
        ["green = true"],
        ['why = "done"'],
    )
    assert [text for look, text in rows if look == "file"] == ["calc.py", "link", "né w.txt", "ready"]
    assert [text for look, text in rows if look == "added"] == ["+-- a comment", "+[hidden]", "+fresh"]

    assert studio.post("answer", approval=approval, yes=True)["status"] == "moved"
    assert "approved by tester" in [entry["text"] for entry in studio.get("run", run=world.run_id)["entries"]]
    studio.post("answer", 409, approval=approval, yes=True)


def changed(studio, approval):
    return [text for look, text in studio.get("work_tree", approval=approval)["rows"] if look == "file"]


@pytest.mark.parametrize("has_commits", [True, False])
def test_the_diff_has_what_was_committed_during_the_run(studio, has_commits):
    world = studio.world
    if not has_commits:
        world.git("checkout", "--orphan", "fresh")
    world.start(FLOW)
    world.write("calc.py", "committed\n")
    world.commit()

    earlier = [] if has_commits else [".gitignore", "db/schema.sql", "tests/test_calc.py"]
    assert set(changed(studio, ship(world))) == {"calc.py", "ready", *earlier}


def test_a_long_diff_still_names_the_files_after_the_cut(studio, world):
    world.write("calc.py", "line\n" * 6000)
    world.write("db/schema.sql", "drop table t;\n")

    assert changed(studio, ship(world)) == ["calc.py", "db/schema.sql", "ready"]


def test_an_answer_counts_only_for_what_was_shown(studio, world):
    first = ship(world)
    assert "too soon" in studio.post("answer", approval=first, yes=False, reason="too soon")["message"]
    second = ship(world)

    studio.post("answer", 409, approval=first, yes=True)
    world.write("calc.py", "changed afterwards\n")
    assert studio.post("answer", approval=second, yes=True)["status"] == "refused"
    assert world.runs.find(world.caller).state == "working"


def test_one_call_is_approved_once(studio, world):
    assert world.answer("Bash", "git push", can_ask=False) == "deny"
    [asked] = studio.get("waiting")["waiting"]

    studio.post("answer", approval=asked["id"], yes=True)

    assert [world.answer("Bash", "git push", can_ask=False) for _ in range(2)] == ["allow", "deny"]


def test_held_changes_show_only_the_offending_files(studio, world):
    world.write("calc.py", "earlier\n")
    world.use("Bash", "make", does=lambda: world.write("tests/test_calc.py", "pass\n"))
    [asked] = studio.get("waiting")["waiting"]

    assert changed(studio, asked["id"]) == ["tests/test_calc.py"]


def test_another_projects_runs_are_out_of_reach(studio, tmp_path):
    other = World(tmp_path / "other", git=False)
    other.start(FLOW)
    approval = ship(other)

    assert studio.get("runs")["runs"] == studio.get("waiting")["waiting"] == []
    studio.get("run", 404, run=other.run_id)
    studio.post("answer", 409, approval=approval, yes=True)
    assert open_runs(str(other.root)).find(Caller()).pending


def test_a_damaged_store_is_reported_and_the_editor_still_works(studio):
    with open(f"{state_folder()}/runs.db", "w") as file:
        file.write("not a database, at any length" * 100)

    assert "damaged" in studio.get("runs", 503)["error"]
    assert studio.get("listing")["files"] == []
