"""`swc check --host`, and the manual's table, which come from the same data."""

import json
from pathlib import Path

from swc.render.hosts import manual_tables
from swc_runtime.hosts.catalogue import HOSTS
from swc_runtime.hosts.hook import ADAPTERS
from swc_runtime.hosts.setup.registry import SETUPS

WORKFLOW = """\
workflow job
state plan {
  allow Read, WebSearch
  model "small"
  on READY -> work
}
state work {
  allow Read, %s
  env MODE = "test"
  on DONE -> done
}
final done
"""


def test_the_manual_holds_the_current_tables():
    assert manual_tables() in (Path(__file__).parents[2] / "docs/hosts.md").read_text(encoding="utf-8")


def test_every_host_has_an_adapter_a_setup_and_an_entry():
    assert set(HOSTS) == set(ADAPTERS) == set(SETUPS)


def test_check_tells_what_a_host_enforces_of_this_workflow(project, swc):
    project.write("closed.sw", WORKFLOW % "Edit")
    project.write("open.sw", WORKFLOW % "WebSearch")

    text = swc("check", "closed.sw", "--host", "codex").stdout
    closed, opened = json.loads(swc("check", "closed.sw", "open.sw", "--host=codex", "--format=json").stdout)[
        "hosts"
    ]

    assert "advised: `env` (the agent is told), in work" in text
    assert "`limit`" not in text
    assert {rule["rule"]: rule["level"] for rule in closed["rules"]} == {
        "tools": "enforced",
        "events": "enforced",
        "env": "advised",
        "model": "advised",
    }
    assert ["web search" in " ".join(each["holes"]) for each in (closed, opened)] == [True, False]


def test_an_unknown_host_is_wrong_usage(swc):
    done = swc("check", "--host", "emacs")

    assert done.returncode == 2
    assert "the hosts are claude-code" in done.stderr
