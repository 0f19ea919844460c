"""What only a database server can do: be down, be silent, hold a lock, and want a password."""

import json
import os
import signal
import threading
import traceback
from urllib.parse import quote

import pytest

from swc_runtime.runs import database, postgres
from swc_runtime.runs.service import Runs
from swc_runtime.runs.store import open_store
from swc_runtime.runs.types import StoreError
from tests.live.team.rig import PASSWORD, SWCS_CONNECTIONS, sql
from tests.runs import test_store
from tests.runs.test_store import RING, in_child

pytestmark = test_store.pytestmark

FIVE = RING.replace("LIMIT", "5")


def test_with_the_server_down_calls_are_refused_and_afterwards_nothing_is_lost(world, server, swc):
    world.start(FIVE)
    assert [world.answer("Read") for _ in range(3)] == ["allow"] * 3
    before = world.log()
    call = {"tool_name": "Read", "tool_input": {"file_path": "calc.py"}, "tool_use_id": "a"}
    payload = {"hook_event_name": "PreToolUse", "session_id": "session", "cwd": str(world.root), **call}

    server.crash()

    verdict = world.before("Read")
    assert verdict.answer == "deny" and "cannot be reached" in verdict.reason
    hook = swc("hook", "claude-code", input=json.dumps(payload))
    assert json.loads(hook.stdout)["hookSpecificOutput"]["permissionDecision"] == "deny"
    for command in (["status"], ["token", "list"], ["runs", "export"], ["init"]):
        failed = swc(*command)
        assert failed.returncode != 0 and "cannot be reached" in failed.stderr, command
        assert "hunter2" not in failed.stderr + hook.stdout and "Traceback" not in failed.stderr

    server.start()

    assert world.log() == before
    assert [world.answer("Read") for _ in range(3)] == ["allow", "allow", "deny"]


def test_a_restart_between_two_calls_refuses_neither(world, server):
    world.start(FIVE)

    server.crash()
    server.start()

    assert world.answer("Read") == "allow"


def test_a_change_that_loses_its_connection_is_undone_whole(world, url):
    world.start(FIVE)

    with pytest.raises(StoreError), world.runs.changing(world.runs.find(world.caller)) as run:
        run.log("half")
        world.runs.store.save(run)
        sql(url, "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory'")

    assert [entry["event"] for entry in world.log()] == ["started"]
    assert world.answer("Read") == "allow"


def test_a_failure_that_is_caught_within_a_change_still_fails_it(world):
    store = world.runs.store

    with pytest.raises(StoreError), store.transaction("key"):
        store.add_trust("/project", "command true")
        with pytest.raises(StoreError):
            store.query("SELECT 1 / 0")

    assert not store.is_trusted("/project", "command true")


def test_a_silent_server_is_given_up_on(world, server, monkeypatch):
    world.start(FIVE)

    with server.frozen(), monkeypatch.context() as patch:
        patch.setattr(postgres, "ANSWER_SECONDS", 0.3)
        verdict = world.before("Read")

    assert verdict.answer == "deny" and "cannot be reached" in verdict.reason
    assert world.state["limits_left"]["calls"] == 5


def test_a_held_lock_refuses_that_project_alone(world, another_world, monkeypatch):
    other = another_world()
    world.start(FIVE)
    other.start(FIVE, session="other")
    monkeypatch.setattr(database, "LOCK_SECONDS", 0.05)

    with open_store().transaction(str(world.root)):
        assert "is locked" in world.before("Read").reason
        assert other.answer("Read", caller=world.caller._replace(session="other")) == "allow"


def test_a_frozen_process_loses_its_lock(world, monkeypatch):
    world.start(FIVE)

    def freeze():
        monkeypatch.setattr(postgres, "ABANDONED_SECONDS", 0.5)
        with world.runs.store.transaction(str(world.root)):
            os.kill(os.getpid(), signal.SIGSTOP)

    child = in_child(world, freeze)
    os.waitpid(child, os.WUNTRACED)
    try:
        assert world.answer("Read") == "allow"
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def test_threads_that_come_and_go_share_a_connection(world, url):
    world.start(FIVE)

    for _ in range(20):
        thread = threading.Thread(target=world.before, args=["Read"])
        thread.start()
        thread.join()

    assert sql(url, f"SELECT count(*) FROM {SWCS_CONNECTIONS}") == [(1,)]


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("UPDATE version SET number = 99", "version 99"),
        ("UPDATE runs SET body = '{'", "damaged"),
        ("DROP TABLE version", "damaged"),
        ("DROP TABLE calls", "damaged"),
    ],
)
def test_a_damaged_store_refuses_and_is_not_replaced(world, url, statement, cause):
    world.start(FIVE)
    sql(url, statement)
    world.runs = Runs(world.runs.project, world.runs.compiler)

    verdict = world.before("Read")

    assert verdict.answer == "deny" and cause in verdict.reason
    assert sql(url, "SELECT count(*) FROM log") == [(1,)]


def test_the_log_masks_the_password(world, url):
    world.start(FIVE)

    world.before("Bash", f"psql {url}")
    world.before("Bash", f"psql {url.replace('127.0.0.1', 'localhost')}")

    assert len(world.log("guard_blocked")) == 2 and "hunter2" not in json.dumps(world.log())


def test_a_work_tree_without_git_or_settings_is_marked_and_gains_no_project_folder(world, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")

    world.start(FIVE, workdir=str(folder))

    assert world.runs.find(world.caller).has_work_tree()
    assert [path.name for path in folder.iterdir()] == [".swc-work-tree"]


def test_no_mistake_in_the_address_shows_the_password(url, monkeypatch):
    encoded = quote(PASSWORD, safe="")
    server = url.partition("@")[2]
    mistakes = [
        *(
            url.replace(encoded, bad)
            for bad in ("hunter2", "a@hunter2", "a/hunter2", "hunter2%zz", "hunter2%00")
        ),
        url.replace(encoded, "hunter2 x"),
        url.replace(encoded, "hunter2%ff"),
        url.replace("postgresql", "mysql"),
        url.replace("@", "/"),
        f"{url}x",
        f"{url}?colour=red",
        f"{url}?connect_timeout=soon",
        f"postgresql://{server}?user=swc&password=hunter2",
        f"postgresql://{server.partition('/')[0]}?password=a@hunter2",
        "password=hunter2",
    ]

    for mistake in mistakes:
        monkeypatch.setenv("SWC_STORE", mistake)
        with pytest.raises(StoreError, match="SWC_STORE") as failure:
            open_store().history(None, 1)

        assert "hunter2" not in "".join(traceback.format_exception(failure.value)), mistake
