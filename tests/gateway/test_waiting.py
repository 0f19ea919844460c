"""What is slow or stuck holds up only the requests that need it."""

import sqlite3
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import anyio
import pytest

from swc.running import open_runs
from swc_runtime.gateway.downstream import Downstream
from swc_runtime.project import state_folder
from swc_runtime.runs.trust import server_text
from swc_runtime.runs.types import WouldWait
from tests.gateway.rig import BACKEND, call, served, until

WORKFLOW = """
workflow w
state a {
  allow Read
  on GO -> b
}
state b {
  allow mcp__*
  limit 5 calls
  on GO -> z
}
final z
"""
HELD_BACK = {
    "command": "sh",
    "args": [
        "-c",
        'touch started; until [ -e go ]; do sleep 0.1; done; exec "$@"',
        "sh",
        sys.executable,
        *BACKEND["args"],
    ],
}


@contextmanager
def locked_store():
    with closing(sqlite3.connect(Path(state_folder(), "runs.db"), isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_a_call_that_waits_for_the_store_holds_up_no_other(project, transport):
    arguments = (project.write("w.sw", WORKFLOW), *project.servers(b=BACKEND))
    async with project.client(*arguments, transport=transport) as client:
        await call(client, "swc_transition", event="GO")
        await call(client, "b__echo")
        async with anyio.create_task_group() as group:
            with locked_store():
                # If this stalled the gateway, it would be refused before the lock was let go.
                group.start_soon(call, client, "b__echo")
                await anyio.sleep(0.2)
                assert (await call(client, "swc_get_state"))["limits_left"] == {"calls": 4}
        assert (await call(client, "swc_get_state"))["limits_left"] == {"calls": 3}


def test_only_work_that_is_wanted_at_once_gives_up_on_a_lock(project):
    with open_runs(str(project.root)) as runs:
        runs.trust(["first"])
        with locked_store():
            assert runs.store.at_once(lambda: runs.untrusted(["first", "second"])) == ["second"]
            with pytest.raises(WouldWait):
                runs.store.at_once(lambda: runs.trust(["second"]))
        assert runs.store.query("PRAGMA busy_timeout") == [(5000,)]
        runs.store.at_once(lambda: runs.trust(["second"]))
        assert runs.untrusted(["second"]) == []


async def test_a_silent_server_is_left_out_and_is_announced_when_it_answers(project):
    news = []
    with open_runs(str(project.root)) as runs:
        runs.trust([server_text("slow", HELD_BACK)])
        async with Downstream(runs, {"slow": HELD_BACK}, "1").running() as downstream:
            downstream.on_news = news.append
            assert await downstream.listings("tools/list", None, seconds=0.3) == {}
            assert "`slow` has not answered yet" in downstream.problems["slow"]

            project.write("go", "")
            await until(lambda: news)
            assert "echo" in {
                tool["name"] for tool in (await downstream.listings("tools/list", None))["slow"]
            }
            assert (len(news), downstream.problems) == (1, {})


async def test_the_first_list_starts_the_servers_that_a_later_state_needs(project):
    project.write("go", "")
    async with project.client(project.write("w.sw", WORKFLOW), *project.servers(slow=HELD_BACK)) as client:
        assert await served(client) == set()
        assert (project.root / "started").exists()


def test_a_commit_that_would_wait_lets_go_of_the_store(project):
    with open_runs(str(project.root)) as runs:
        runs.trust(["first"])
        runs.store.query("PRAGMA journal_mode = DELETE")
        with closing(sqlite3.connect(Path(state_folder(), "runs.db"), isolation_level=None)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM version").fetchall()
            with pytest.raises(WouldWait):
                runs.store.at_once(lambda: runs.trust(["second"]))
        with locked_store():
            assert runs.untrusted(["second"]) == ["second"]


async def test_trust_is_not_looked_up_on_the_loop_if_the_store_would_wait(project, monkeypatch):
    def would_wait(work):
        raise WouldWait

    threads = []
    with open_runs(str(project.root)) as runs:
        monkeypatch.setattr(runs.store, "at_once", would_wait)
        monkeypatch.setattr(
            runs, "untrusted", lambda texts: threads.append(threading.current_thread()) or texts
        )
        async with Downstream(runs, {"b": BACKEND}, "1").running() as downstream:
            assert await downstream.listings("tools/list", None) == {}

    assert len(threads) == 1
    assert threading.current_thread() not in threads
