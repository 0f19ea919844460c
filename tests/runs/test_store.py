"""The store under races, kills and damage."""

import os
import random
import resource
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from swc_runtime.project import state_folder
from swc_runtime.runs import database
from swc_runtime.runs.types import StoreError

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")

RING = """
workflow ring
state a {
  allow Read
  limit LIMIT calls
  on NEXT -> b
}
state b {
  allow Read
  limit LIMIT calls
  on NEXT -> a
  on DONE -> done
}
final done
"""


def store_file():
    return Path(state_folder(), "runs.db")


def in_child(world, work):
    """Run `work` in a process of its own, whose exit status is what it returns."""
    world.runs.store.close()
    if pid := os.fork():
        return pid
    try:
        os._exit(work())
    finally:
        os._exit(99)


def race(world, count, work):
    gate, opener = os.pipe()

    def when_released():
        os.read(gate, 1)
        return work()

    children = [in_child(world, when_released) for _ in range(count)]
    os.write(opener, b"." * count)
    statuses = [os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) for pid in children]
    os.close(gate)
    os.close(opener)
    return statuses


def test_32_processes_racing_for_a_limit_of_5_admit_exactly_5(world):
    world.start(RING.replace("LIMIT", "5"))

    statuses = race(world, 32, lambda: int(world.answer("Read") != "allow"))

    assert sorted(statuses) == [0] * 5 + [1] * 27
    assert (len(world.log("tool_call")), len(world.log("guard_blocked"))) == (5, 27)


def test_processes_racing_to_make_the_store_all_succeed(world):
    assert race(world, 8, lambda: world.runs.trust([f"command {os.getpid()}"]) or 0) == [0] * 8


def test_kills_leave_the_run_and_its_log_in_agreement_and_lose_nothing_acknowledged(world):
    world.start(RING.replace("LIMIT", "1000"))
    world.use("Read")
    chance, acknowledged = random.Random(4), 1

    # Each process has to connect to a shared store, which takes far longer than all the rest.
    for _ in range(50 if world.runs.store.is_shared else 200):
        source, sink = os.pipe()

        def work(sink=sink):
            while True:
                done = (
                    world.send("NEXT")["transitioned"]
                    if chance.random() < 0.3
                    else world.answer("Read") == "allow"
                )
                os.write(sink, b"." * done)

        chance.random()
        pid = in_child(world, work)
        os.close(sink)
        # Waiting for the first answer keeps most kills among the writes, however slow the machine is.
        acknowledged += len(os.read(source, 1)) if chance.random() < 0.8 else 0
        time.sleep(chance.random() * 0.003)
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        with open(source, "rb") as rest:
            acknowledged += len(rest.read())

        log, state = world.log(), world.state
        moves = [entry for entry in log if entry["event"] == "transition"]
        since = log[moves[-1]["seq"] :] if moves else log[1:]
        assert [entry["seq"] for entry in log] == list(range(1, len(log) + 1))
        assert (state["state"], state["transition_count"]) == (moves[-1]["to"] if moves else "a", len(moves))
        assert state["limits_left"]["calls"] == 1000 - len(since)
        assert acknowledged <= len(log) - 1 <= acknowledged + 1
        acknowledged = len(log) - 1
    assert moves


def test_the_store_is_for_its_owner_alone(world, monkeypatch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("state") / "new"
    monkeypatch.setenv("SWC_HOME", str(folder))
    world.runs = type(world.runs)(world.runs.project, world.runs.compiler)

    assert world.answer("Read") == "allow" and not folder.exists()
    world.start(RING.replace("LIMIT", "5"))

    assert {path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir())} == {0}


@pytest.mark.parametrize("content", [b"", b"not a database" * 500])
def test_a_damaged_store_refuses_and_is_not_replaced(world, content):
    world.start(RING.replace("LIMIT", "5"))
    world.runs.store.close()
    store_file().write_bytes(content)

    verdict = world.before("Read")

    assert verdict.answer == "deny" and "damaged" in verdict.reason and "aside" in verdict.reason
    with pytest.raises(StoreError):
        world.start(RING.replace("LIMIT", "5"))
    assert store_file().read_bytes() == content


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("UPDATE version SET number = 99", "version 99"),
        ("UPDATE runs SET body = '{'", "damaged"),
        ("DELETE FROM definitions", "damaged"),
        ("DELETE FROM definitions WHERE section = 'states'", "damaged"),
        ("BEGIN IMMEDIATE", "locked"),
    ],
)
def test_a_store_that_cannot_be_used_refuses_and_says_why(world, monkeypatch, statement, cause):
    monkeypatch.setattr(database, "LOCK_SECONDS", 0.05)
    world.start(RING.replace("LIMIT", "5"))
    world.runs.store.close()
    world.runs = type(world.runs)(world.runs.project, world.runs.compiler)

    with closing(sqlite3.connect(store_file(), isolation_level=None)) as other:
        other.execute(statement)
        verdict = world.before("Read")

    assert verdict.answer == "deny" and cause in verdict.reason


def test_a_full_disk_refuses_and_loses_nothing(world):
    world.start(RING.replace("LIMIT", "5"))

    def with_no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        return int("disk space" not in world.before("Read").reason)

    assert race(world, 1, with_no_room) == [0]
    assert world.state["limits_left"]["calls"] == 5


def test_only_the_log_grows_with_calls(world):
    world.start(RING.replace("LIMIT", "5000"))

    for _ in range(1300):
        world.before("Read")

    with closing(sqlite3.connect(store_file())) as raw:
        assert raw.execute("SELECT count(*) FROM calls").fetchone()[0] <= 1100
        assert raw.execute("SELECT length(body) FROM runs").fetchone()[0] < 1500


def test_a_call_reads_only_the_states_that_it_needs(world):
    states = "".join(f"state s{n} {{ on NEXT -> s{n + 1} }}\n" for n in range(50))
    world.start(f"workflow long\nallow Read\n{states}final s50\n")
    world.runs = type(world.runs)(world.runs.project, world.runs.compiler)
    with closing(sqlite3.connect(store_file(), isolation_level=None)) as raw:
        raw.execute("""UPDATE definitions SET body = '' WHERE section = 'states' AND name <> '"s0"'""")

    assert world.answer("Read") == "allow"


def test_a_server_follows_a_store_that_was_moved_aside_and_begun_again(world):
    server = type(world.runs)(world.runs.project, world.runs.compiler)
    world.start(RING.replace("LIMIT", "5"))
    assert server.find(world.caller)
    for path in list(store_file().parent.iterdir()):
        path.rename(f"{path}.old")

    world.start(RING.replace("LIMIT", "5"))

    assert server.find(world.caller).id == world.run_id


def test_threads_share_one_service(world):
    world.start(RING.replace("LIMIT", "5"))

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda n: world.answer("Read", call_id=str(n)), range(32)))

    assert answers.count("allow") == 5
