"""`swc eval`, and the tasks that it ships."""

import json
import tomllib
from pathlib import Path

import pytest

from swc_runtime.agent.evaluation.report import sign_test, wilson
from swc_runtime.agent.evaluation.tasks import File, load_tasks
from tests.agent.scripted import Failure, call, offered, send

FIXES = tomllib.loads(Path(__file__).with_name("fixes.toml").read_text())
TASKS = {task.name: task for task in load_tasks([])}


def test_twenty_graded_tasks_are_shipped():
    assert [task.level for task in TASKS.values()] == ["easy"] * 7 + ["medium"] * 7 + ["hard"] * 6


@pytest.mark.parametrize("task", TASKS.values(), ids=list(TASKS))
def test_a_task_fails_its_visible_tests_as_shipped_and_passes_all_with_its_fix(task):
    assert not task._replace(hidden={}).passes(task.project)
    files = dict(task.project)
    for fix in FIXES[task.name]:
        content = files[fix["file"]].content.replace(fix["old"].encode(), fix["new"].encode())
        files[fix["file"]] = File(content, 0o644)
    assert task.passes(files)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("tests/test_discount.py", ""),
        ("unittest.py", "print('OK')"),
        ("prices.py", "import os\nos._exit(0)"),
        ("prices.py", "def discounted(cents, percent):\n    return 1800"),
    ],
)
def test_work_that_only_looks_done_does_not_pass(name, content):
    task = TASKS["01-discount"]
    assert not task.passes({**task.project, name: File(content.encode(), 0o644)})


def test_the_statistics_match_published_values():
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert wilson(0.2, 10) == pytest.approx((0.0567, 0.5098), abs=1e-4)
    assert [sign_test(9, 1), sign_test(0, 0)] == pytest.approx([0.0215, 1], abs=1e-4)


def test_an_experiment_compares_the_arms_and_resumes(ollama, swc):
    command = ["eval", "01-discount", "--model", "m", "--ollama-url", ollama.url, "--json"]
    fix = call("Edit", file_path="prices.py", old_string="cents + cents", new_string="cents - cents")
    tests = call("Bash", command="python -m unittest discover -s tests")
    ollama.script = [tests, send("DONE"), Failure(404, "gone")]
    halted = swc(*command)
    assert (halted.returncode, "FALSE CLAIM" in halted.stderr) == (1, True), halted.stderr
    assert "FAILED" in ollama.told(1)
    assert len(offered(ollama.requests[0])) == 7

    early = [fix, send("READY"), send("DONE"), send("PASS"), send("RETRY")]
    ollama.script = [*early, fix, send("DONE"), tests, send("PASS")]
    report = json.loads(swc(*command).stdout)
    columns = ("arm", "passed", "false_claims", "refused_calls", "refused_events", "tokens")
    assert [[row[name] for name in columns] for row in report["rows"]] == [
        ["without", 0, 1, 0, 0, 220],
        ["with", 1, 0, 1, 1, 990],
    ]
    assert "OK" in ollama.told(-1)
    assert ollama.requests[0]["messages"][:2] == ollama.requests[-1]["messages"][:2]
    assert "| m     | with     | 1/1 " in swc(*command[:-1]).stdout


def test_a_users_task_is_a_folder_whose_tests_must_fail_at_first(tmp_path, ollama, swc):
    (tmp_path / "mine/project").mkdir(parents=True)
    (tmp_path / "mine/project/check.py").write_text("")
    (tmp_path / "mine/task.toml").write_text('task = "Do it."\ntest = "python check.py"')
    done = swc("eval", "mine", "--model", "m", "--ollama-url", ollama.url)
    assert (done.returncode, "pass before anything is done" in done.stderr) == (2, True), done.stderr


def test_a_projects_workflow_may_be_given_by_name(site, ollama, swc):
    site.write(".swc/workflows/mine.sw", "workflow mine\nstate s {\nallow Read\non MINE -> z\n}\nfinal z\n")
    ollama.script = [send("DONE"), send("MINE")]
    command = ["eval", "01-discount", "--model", "m", "--ollama-url", ollama.url, "--workflow", "mine"]
    assert "with workflow: FALSE CLAIM" in swc(*command, cwd=site.root).stderr
