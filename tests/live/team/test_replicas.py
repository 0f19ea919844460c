"""Real `swc serve --http` replicas and a real studio, on one PostgreSQL."""

import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import pytest
from mcp import Client, types
from mcp.client.oauth import BearerAuth

from swc.running import open_runs
from swc_runtime.runs import errands, markers, tokens
from swc_runtime.runs.types import Caller, RunError
from tests.gateway.rig import MODES, Project, call, refusal, until
from tests.studio.rig import serving

TEAM = """
workflow team
evidence ready = "pwd >> ../measured; while test -f ../slow; do sleep 0.1; done; test -f ready"
state work {
  allow Read
  limit 40 calls
  on NEXT -> review if ready
}
state review {
  allow Read
  on SHIP -> done ask "Ship it?"
  on AGAIN -> work
}
final done
"""
SERVE = ("team.sw", "--builtin-tools", "--wait", "0")


class Team(Project):
    def __init__(self, root):
        super().__init__(root)
        self.write("team.sw", TEAM)
        self.write("ready", "yes\n")
        self.runs = open_runs(str(root))
        self.ada = tokens.issue(self.runs.store, "ada", "person")
        self.bot = tokens.issue(self.runs.store, "bot", "agent")

    def log(self, event):
        [run] = self.runs.store.history(None, 10)
        return [entry.fields for entry in self.runs.store.log(run["id"]) if entry.event == event]

    def client(self, url, token=None, **options):
        return Client(url, auth=BearerAuth(token or self.bot), read_timeout_seconds=60, **options)


@pytest.fixture
def team(tmp_path):
    made = Team(tmp_path.resolve() / "project")
    with made.runs:
        yield made


def post(url, token, **options):
    return httpx.post(
        url, headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60, **options
    )


async def test_with_one_of_two_replicas_killed_the_run_goes_on_and_no_limit_is_exceeded(team):
    served = []

    async def read_until_refused(url):
        async with team.client(url) as client:
            while not (await client.call_tool("Read", {"file_path": "ready"})).is_error:
                served.append(url)
                if url == doomed_url and served.count(url) == 5:
                    doomed.kill()

    async def until_it_dies(url):
        with suppress(Exception):
            await read_until_refused(url)

    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        # They start at the same moment, and must still agree on one run.
        (doomed_url, doomed), (url, _) = pool.map(lambda _: stack.enter_context(team.http(*SERVE)), range(2))
        await asyncio.gather(
            *(each for _ in range(3) for each in (until_it_dies(doomed_url), read_until_refused(url)))
        )
        async with team.client(url) as client:
            assert (await call(client, "swc_transition", event="NEXT"))["to"] == "review"

    assert doomed.returncode == -9 and set(served) == {doomed_url, url}
    # A call that was admitted when its replica died stays counted.
    assert 37 <= len(served) <= len(team.log("tool_call")) == 40


async def test_a_replica_refuses_while_the_database_is_down_and_then_goes_on(team, server):
    with team.http(*SERVE) as (url, _):
        async with team.client(url) as client:
            await client.call_tool("Read", {"file_path": "ready"})

        server.crash()
        refused = post(url, team.bot, json={})
        server.start()

        assert refused.status_code == 503 and "cannot be reached" in refused.text
        async with team.client(url) as client:
            assert (await call(client, "swc_get_state"))["limits_left"]["calls"] == 39
    logs = "".join(path.read_text() for path in team.root.parent.glob("*.log"))
    assert "hunter2" not in logs + refused.text


async def test_only_a_persons_token_approves_in_a_form_or_in_the_studio(team):
    asked = []

    async def yes(context, params):
        asked.append(params.message)
        return types.ElicitResult(action="accept", content={"approve": True})

    with team.http(*SERVE) as (url, _), serving(team.root) as address:
        for mode in MODES:
            async with team.client(f"{url}?session={mode}", mode=mode, elicitation_callback=yes) as agent:
                await call(agent, "swc_transition", event="NEXT")
                waiting = await call(agent, "swc_transition", event="SHIP")
                assert waiting["status"] == "pending_approval" and not asked

        answer = {"approval": waiting["approval_id"], "yes": True}
        studio = f"{address.partition('/?')[0]}/api/answer"
        assert post(studio, team.bot, json=answer).status_code == 401
        assert post(studio, team.ada, json=answer).json()["status"] == "moved"
        async with team.client(f"{url}?session={MODES[0]}", team.ada, elicitation_callback=yes) as person:
            assert (await call(person, "swc_transition", event="SHIP"))["to"] == "done"

        tokens.revoke(team.runs.store, "ada")
        assert [post(each, team.ada, json=answer).status_code for each in (url, studio)] == [401, 401]

    assert [team.runs.find(Caller(mode)).answer["by"] for mode in MODES] == ["ada", "ada"]


async def test_an_agents_token_cannot_act_on_anothers_run(team):
    rival = tokens.issue(team.runs.store, "rival", "agent")
    team.runs.start(str(team.root / "team.sw"), session="prepared")

    with team.http(*SERVE) as (url, _):
        for session, first in (
            ("prepared", team.ada),
            ("prepared", team.bot),
            ("bots", team.bot),
            ("adas", team.ada),
        ):
            async with team.client(f"{url}?session={session}", first) as client:
                assert (await call(client, "swc_get_state"))["state"] == "work"
        async with team.client(url, rival) as client:
            for session in ("prepared", "bots", "adas", "mcp:bot:"):
                meta = {"sessionId": session}
                assert "Name a" in await refusal(client, "swc_transition", meta, event="NEXT")
                assert "Name a" in await refusal(client, "Read", meta, file_path="ready")
            assert (await call(client, "swc_transition", {"sessionId": "rivals"}, event="NEXT"))[
                "to"
            ] == "review"
        async with team.client(f"{url}?session=bots", team.ada) as person:
            assert (await call(person, "swc_get_state"))["limits_left"]["calls"] == 40


def move_away(team, monkeypatch):
    """Have this process find the marker of a copy of the project, as another machine would."""
    copy, is_marked = shutil.copytree(team.root, team.root.with_name("copy")), markers.is_marked

    def in_the_copy(workdir, marker):
        return is_marked(workdir, [marker[0].replace(str(team.root), str(copy)), marker[1]])

    monkeypatch.setattr(markers, "is_marked", in_the_copy)


async def test_evidence_and_approvals_are_passed_to_the_replica_that_has_the_work_tree(team, monkeypatch):
    with team.http(*SERVE):
        move_away(team, monkeypatch)
        monkeypatch.setenv("PATH", "/nothing-runs-here")

        moved = team.runs.send(Caller(), "NEXT")
        assert (moved["to"], moved["evidence"]) == ("review", {"ready": True})
        assert team.runs.send(Caller(), "SHIP")["status"] == "pending_approval"
        team.write("ready", "changed after the question\n")
        assert "does not count" in team.runs.approve(Caller(), by="ada")["message"]
        team.runs.send(Caller(), "SHIP")
        assert team.runs.approve(Caller(), by="ada")["to"] == "done"

    assert (team.root.parent / "measured").read_text() == f"{team.root}\n"
    assert team.runs.store.query("SELECT * FROM errands") == []


async def test_when_the_replica_with_the_work_tree_dies_the_event_is_not_taken(team, monkeypatch):
    slow = team.root.parent / "slow"
    slow.touch()
    with team.http(*SERVE) as (_, replica):
        move_away(team, monkeypatch)
        monkeypatch.setattr(errands, "SILENCE_SECONDS", 3)
        sending = asyncio.create_task(asyncio.to_thread(team.runs.send, Caller(), "NEXT"))
        await until((team.root.parent / "measured").exists)
        replica.kill()
    slow.unlink()

    with pytest.raises(RunError, match="did not finish"):
        await sending
    assert team.log("transition") == []


async def test_a_replica_with_another_folder_at_the_same_path_never_uses_it(team, monkeypatch):
    team.runs.start(str(team.root / "team.sw"))
    shutil.copytree(team.root.rename(team.root.with_name("original")), team.root)

    with team.http(*SERVE) as (url, _):
        async with team.client(url) as client:
            assert (await call(client, "swc_get_state"))["state"] == "work"
            assert "is not here" in await refusal(client, "Read", file_path="ready")
        monkeypatch.setattr(errands, "SILENCE_SECONDS", 1)
        with pytest.raises(RunError, match=r"is not here.*nothing changed"):
            team.runs.send(Caller(), "NEXT")

    assert not (team.root.parent / "measured").exists()
