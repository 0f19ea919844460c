"""Tokens: made once, kept as hashes, revoked at once, and an agent's never approves."""

import json
import os
import subprocess
import sys

import pytest

from swc_runtime.runs import tokens
from swc_runtime.runs.tokens import Holder
from swc_runtime.runs.types import RunError

ASKING = """
workflow asking
state work {
  allow *
  on SHIP -> done ask "Ship it?"
}
final done
"""


def test_a_token_is_shown_once_listed_and_revoked(world, swc):
    token = swc("token", "create", "Zoë", "--person").stdout.strip()
    bot = tokens.issue(world.runs.store, "bot", "agent")

    assert tokens.holder_of(world.runs.store, token) == Holder("Zoë", True)
    assert token[-20:] not in repr(world.runs.store.query("SELECT * FROM tokens"))
    assert swc("token", "revoke", "Zoë").returncode == 0

    assert tokens.holder_of(world.runs.store, token) is None
    assert tokens.holder_of(world.runs.store, bot) == Holder("bot", False)
    listed = map(json.loads, swc("token", "list", "--json").stdout.splitlines())
    assert [(each["name"], each["kind"], bool(each["revoked"])) for each in listed] == [
        ("Zoë", "person", True),
        ("bot", "agent", False),
    ]


def test_a_token_cannot_be_passed_off_as_another(world):
    store = world.runs.store
    token = tokens.issue(store, "bot", "agent")
    [(hashed,)] = store.query("SELECT digest FROM tokens")

    for forged in (token.replace("agent", "person"), token[:-1], hashed, "", "swc_agent_\0\ud800"):
        assert tokens.holder_of(store, forged) is None


def test_a_name_has_one_token_and_keeps_its_kind(world):
    store = world.runs.store
    tokens.issue(store, "ada", "person")

    with pytest.raises(RunError, match="has a token"):
        tokens.issue(store, "Ada", "person")
    tokens.revoke(store, "ada")
    with pytest.raises(RunError, match="no token to revoke"):
        tokens.revoke(store, "ada")
    with pytest.raises(RunError, match="another kind"):
        tokens.issue(store, "ada", "agent")
    assert tokens.holder_of(store, tokens.issue(store, "ada", "person")) == Holder("ada", True)


@pytest.mark.parametrize("name", ["", " ada", "a:b", "a\nb", "\x1b[2J", "a" * 101])
def test_a_name_that_would_mislead_is_refused(world, name):
    with pytest.raises(RunError, match="A name has"):
        tokens.issue(world.runs.store, name, "person")


def test_the_kind_of_a_token_is_never_assumed(swc):
    refused = swc("token", "create", "ada")

    assert refused.returncode == 2 and "--person" in refused.stderr and not refused.stdout


def test_at_the_command_line_only_a_persons_token_approves_and_the_log_names_them(world, swc):
    ada, bot = (tokens.issue(world.runs.store, *each) for each in (("ada", "person"), ("bot", "agent")))
    world.start(ASKING)
    world.send("SHIP")

    for command in (["approve"], ["stop"], ["token", "create", "me", "--person"]):
        refused = swc(*command, env={**os.environ, "SWC_TOKEN": bot})
        assert refused.returncode == 1 and "the agent bot's" in refused.stderr
    assert swc("approve", env={**os.environ, "SWC_TOKEN": ada}).returncode == 0

    assert [entry["by"] for entry in world.log("approved")] == ["ada"]


def test_even_allow_everything_keeps_the_agent_from_tokens_and_imports(world):
    world.start(ASKING)
    refused = [
        "swc token create me --person",
        "swc token list",
        "swc runs import a.jsonl",
        "swc runs --limit 5 import a.jsonl",
        "swc runs --json -- import a.jsonl",
        "cat a.jsonl | uv run swc runs import -",
        "python -m swc runs import a.jsonl",
        "swc runs $WHAT a.jsonl",
        """python -c 'import subprocess; subprocess.run(["swc", "runs", "import", "a"])'""",
        "swc runs attach abc",
        "swc runs export -o .swc/config.toml",
    ]

    assert [line for line in refused if world.answer("Bash", line) != "deny"] == []
    assert {world.answer("Bash", line) for line in ("swc runs --limit 5", "swc runs export")} == {"allow"}


def test_swcs_own_credentials_reach_neither_the_agent_nor_evidence_nor_the_log(world, monkeypatch):
    monkeypatch.setenv("SWC_TOKEN", "a-long-secret")
    world.start(
        'workflow leaky\nevidence seen = "echo [$SWC_TOKEN$SWC_STORE]; false"\n'
        "state work { allow *\n on GO -> done if seen\n on QUIT -> done }\nfinal done\n"
    )

    assert world.answer("Bash", "echo $SWC_TOKEN") == world.answer("Bash", "env") == "deny"
    assert world.send("GO")["output"] == {"seen": "[]"}
    world.before("Bash", "echo a-long-secret")
    assert "a-long-secret" not in json.dumps(world.log())


def test_without_psycopg_the_message_says_what_to_install(tmp_path):
    program = "import sys; sys.modules['psycopg'] = None; from swc.__main__ import main; main()"
    env = {**os.environ, "SWC_STORE": "postgresql://swc:hunter2@127.0.0.1/swc"}

    done = subprocess.run(
        [sys.executable, "-c", program, "runs"],
        cwd=tmp_path,
        env=env,
        capture_output=True,
        text=True,
        check=False,
    )

    assert done.returncode == 1 and ".[postgres]" in done.stderr
    assert "hunter2" not in done.stderr and "Traceback" not in done.stderr
