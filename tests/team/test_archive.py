"""Runs move whole between the store under test and a SQLite one. A bad import changes nothing."""

import hashlib
import io
import json
import os
import shutil

import pytest

from swc_runtime.runs.archive import export_runs
from swc_runtime.runs.database import Sqlite
from swc_runtime.runs.importing import import_runs
from swc_runtime.runs.schema import SCHEMA, VERSION
from swc_runtime.runs.service import Runs
from swc_runtime.runs.store import Store
from swc_runtime.runs.types import Caller, RunError

MOVING = """
workflow moving
evidence here = "test -f calc.py"
state work {
  allow Read
  ask WebFetch
  limit 3 calls
  on CHECK -> work if here
  on SHIP -> done ask "Ship it? ✓"
}
final done
"""
TABLES = ("definitions", "log", "refusals", "calls", "asks", "sessions")


def other_store(world):
    return Store(Sqlite(str(world.root.with_name(f"{world.root.name}-other") / "runs.db"), SCHEMA, VERSION))


def contents(store):
    tables = {table: sorted(store.query(f"SELECT * FROM {table}"), key=repr) for table in TABLES}
    runs = store.history(None, 100)
    return tables, runs, [store.run(run["id"]).stored() | {"marker": None} for run in runs]


def exported(store):
    return "\n".join(export_runs(store, [run["id"] for run in store.history(None, 100)])) + "\n"


def busy(world):
    """Leave a finished run, and a live one with a subagent, a refusal, open calls and a question."""
    world.start(MOVING, session="past")
    world.runs.stop(Caller("past"))
    world.start(MOVING)
    world.runs.prompt(world.caller)
    world.before("Read", caller=Caller("child", "session"))
    world.before("Read", "naïve\udcff.py", caller=Caller("grandchild", "child"))
    world.before("Edit")
    world.before("WebFetch", "x", can_ask=False)


def resealed(text, change):
    lines = [json.dumps(each) for each in change([json.loads(line) for line in text.splitlines()[:-1]])]
    return "\n".join([*lines, json.dumps({"sha256": hashlib.sha256("".join(lines).encode()).hexdigest()})])


def test_runs_arrive_whole_and_a_repeated_import_changes_nothing(world):
    busy(world)
    there, text = other_store(world), exported(world.runs.store)

    assert import_runs(there, io.StringIO(text)) == {"added": 2}
    assert contents(there) == contents(world.runs.store)
    assert import_runs(there, io.StringIO(text)) == {"known": 2}
    assert contents(there) == contents(world.runs.store)


def test_a_run_goes_on_in_its_new_store_with_its_limits_and_can_come_back(world):
    busy(world)
    home, there = world.runs, other_store(world)
    stale = exported(home.store)
    import_runs(there, io.StringIO(stale))

    world.runs = Runs(home.project, home.compiler, there)
    assert [world.answer("Read", f"{n}.py") for n in range(2)] == ["allow", "deny"]
    assert "swc trust" in world.send("CHECK")["message"]
    for _ in range(520):
        world.before("Edit")
    world.send("SHIP")

    assert import_runs(there, io.StringIO(stale)) == {"known": 2}
    assert import_runs(home.store, io.StringIO(exported(there))) == {"updated": 1, "known": 1}
    assert contents(home.store) == contents(there)
    assert home.approve(world.caller, by="ada")["to"] == "done"


def test_a_run_that_went_two_ways_is_refused_with_all_beside_it(world):
    busy(world)
    home, there = world.runs, other_store(world)
    import_runs(there, io.StringIO(exported(home.store)))
    world.before("Read")
    world.runs = Runs(home.project, home.compiler, there)
    world.before("Edit")
    world.start(MOVING, session="new")
    before = contents(home.store)

    with pytest.raises(RunError, match="one way in this store"):
        import_runs(home.store, io.StringIO(exported(there)))

    assert contents(home.store) == before


def test_a_bad_archive_is_explained_and_changes_nothing(world):
    home = world.runs
    world.runs = Runs(home.project, home.compiler, other_store(world))
    busy(world)
    text, before = exported(world.runs.store), contents(home.store)

    def with_run(**fields):
        def change(records):
            records[-2]["run"] |= {key: change(records[-2]["run"][key]) for key, change in fields.items()}
            return records

        return resealed(text, change)

    damaged = [
        ("", "not written by"),
        ("[" * 100_000, "not written by"),
        (text.replace('"version":1', '"version":2', 1), "version 2"),
        (text[: len(text) // 2], "cut short"),
        (text.rpartition('{"sha256"')[0], "cut short"),
        (text.replace("stopped", "active"), "changed"),
        (resealed(text, lambda records: records[:-1]), "gap"),
        (resealed(text, lambda records: [records[0], *records[2:]]), "malformed"),
        (resealed(text, lambda records: [*records, 7]), "malformed"),
        (with_run(calls=lambda _: [[1]]), "malformed"),
        (with_run(body=lambda body: body | {"situation": None}), "malformed"),
        (with_run(body=lambda body: body | {"started": "never"}), "malformed"),
        (with_run(body=lambda body: body | {"project": ["a"]}), "malformed"),
    ]
    for archive, cause in damaged:
        with pytest.raises(RunError, match=cause):
            import_runs(home.store, io.StringIO(archive))
        assert contents(home.store) == before


def test_the_commands_take_an_archive_as_people_save_it(world, swc, tmp_path_factory):
    busy(world)
    path = tmp_path_factory.mktemp("archives") / "my runs.jsonl"
    there = {**os.environ, "SWC_HOME": str(path.parent), "SWC_STORE": ""}

    assert "Exported 2 runs" in swc("runs", "export", "-o", path).stderr
    assert path.stat().st_mode & 0o077 == 0
    path.write_text(path.read_text() + "\n", encoding="utf-8-sig", newline="\r\n")

    assert "Imported 2 runs" in swc("runs", "import", path, env=there).stdout
    assert swc("log", "--json", env=there).stdout == swc("log", "--json").stdout
    one = swc("runs", "export", world.run_id[:8]).stdout
    assert "already had 1" in swc("runs", "import", "-", input=one, env=there).stdout
    missing = swc("runs", "import", "nowhere")
    assert missing.returncode == 2 and "nowhere cannot be read" in missing.stderr


def test_a_copy_of_the_work_tree_is_not_measured_until_a_person_attaches_it(world, swc):
    world.start(MOVING)
    there = other_store(world)
    import_runs(there, io.StringIO(exported(world.runs.store)))
    world.runs = Runs(world.runs.project, world.runs.compiler, there)
    world.runs.trust_project()
    assert world.send("CHECK")["transitioned"]

    shutil.copytree(world.root.rename(f"{world.root}-original"), world.root)

    with pytest.raises(RunError, match="is not here"):
        world.send("CHECK")
    assert "swc runs attach" in world.before("Read").reason
    assert len(world.log("evidence")) == 1
    world.runs.attach(world.caller, by="ada")
    assert world.send("CHECK")["transitioned"]
