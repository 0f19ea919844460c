"""What swc 0.1.0 wrote opens whole, for ever. The files in `released/` are its own, and never change."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from swc_runtime.project import state_folder
from swc_runtime.runs import tokens
from swc_runtime.runs.history import entry_record
from swc_runtime.runs.importing import import_runs
from swc_runtime.runs.types import Caller
from tests.runs.conftest import World

RELEASED = Path(__file__).parent / "released"
STATES = {"forked": "testing", "waiting": "publishing", "interrupted": "migrating", "asking": "working"}


def open_the_store(world):
    dump = (RELEASED / "store.sql").read_text(encoding="utf-8").replace("/srv/project", str(world.root))
    with closing(sqlite3.connect(os.path.join(state_folder(), "runs.db"))) as database:
        database.executescript(f"{dump}PRAGMA journal_mode = WAL;")


def import_the_export(world):
    with open(RELEASED / "export.jsonl", encoding="utf-8") as archive:
        assert import_runs(world.runs.store, archive) == {"added": 5}


@pytest.fixture
def project(tmp_path):
    made = World(tmp_path, git=False)
    made.write("ready", "")
    made.write("a.sql", "a\n")
    with made.runs:
        yield made


@pytest.mark.parametrize("restore", [open_the_store, import_the_export])
def test_every_run_and_log_entry_is_read_and_the_live_runs_go_on(project, restore):
    restore(project)
    runs, store = project.runs, project.runs.store

    ids = sorted(run["id"] for run in store.history(None, 10))
    printed = (RELEASED / "log.jsonl").read_text(encoding="utf-8")
    printed = printed.replace("/srv/project", store.run(ids[0]).project).splitlines()
    assert [entry_record(run, entry) for run in ids for entry in store.log(run)] == [
        *map(json.loads, printed)
    ]
    states = {session: runs.get_state(Caller(session)) for session in STATES}
    assert {session: state["state"] for session, state in states.items()} == STATES
    assert states["forked"]["notes"] == {"note": "kept"}
    assert states["forked"]["data"]["summary"] == "naïve ✓"
    assert states["waiting"]["pending_approval"]["question"] == "Publish it? ✓"
    assert states["interrupted"]["data"]["tries"] == 1
    assert runs.get_state(Caller("child"))["limits_left"] == {"calls": 4}

    assert runs.send(Caller("forked"), "OK")["to"] == "reviewing"
    assert runs.send(Caller("interrupted"), "MIGRATED")["briefing"]["limits_left"] == {"calls": 3}
    assert runs.approve(Caller("asking"), by="ada")["status"] == "approved"


def test_the_store_keeps_its_trust_tokens_refusals_and_questions(project):
    open_the_store(project)
    runs = project.runs

    assert [(each.name, each.kind) for each in tokens.issued(runs.store)] == [("ada", "person")]
    assert runs.store.refusals(str(project.root))[0][:2] == ("release", "working")
    assert runs.reject(Caller("waiting"), by="ada")["status"] == "rejected"
    assert runs.send(Caller("waiting"), "PUBLISH")["status"] == "pending_approval"
    assert runs.approve(Caller("waiting"), by="ada")["to"] == "done"
    assert runs.send(Caller("asking"), "CHECK", {"summary": "s"})["evidence"] == {"ready": True}


def test_built_json_starts_and_builds_to_itself(project):
    path = shutil.copy(RELEASED / "release.json", project.root)

    assert project.runs.build(path) == json.loads(Path(path).read_text(encoding="utf-8"))
    project.runs.start(path, session="session")
    events = ("CHECK", "OK", "OK", "SHIP")
    states = [project.send(event, summary="s")["to"] for event in events]
    assert states == ["writing", "testing", "reviewing", "publishing"]
