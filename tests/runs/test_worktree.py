"""What a script changes out of sight counts as an edit."""

import os
from functools import partial

import pytest

from swc.running import open_runs
from swc_runtime.runs.types import Caller
from swc_runtime.runs.worktree import changes, snapshot

SCRIPTED = """
workflow scripted
interrupt schema on "db/**" -> validate
deny Edit("tests/**")
state editing {
  allow Read, Edit, Write, Bash
  limit 5 lines, 2 files
  on TEST -> testing
}
state testing {
  allow Read, Bash("pytest")
  on DONE -> done
}
state validate { on OK -> return }
final done
"""


@pytest.fixture(params=["git", "no git"])
def testing(request, another_world):
    world = another_world(git=request.param == "git")
    world.start(SCRIPTED)
    world.send("TEST")
    return world


def found(world, action, root=None):
    root = str(root or world.root)
    before = snapshot(root, count_lines=True)
    action()
    return {each.path: (each.how, each.lines, each.tracked) for each in changes(root, before)}


def test_a_forbidden_change_holds_the_run_and_is_never_reverted(testing):
    notice = testing.use("Bash", "pytest", lambda: testing.write("calc.py", "changed"))

    assert "calc.py" in notice
    assert testing.state["pending_approval"]["files"] == ["calc.py"]
    assert testing.answer("Read") == "deny"
    assert testing.send("DONE")["status"] == "refused"
    testing.runs.approve(Caller(), by="reviewer")
    assert testing.answer("Read") == "allow"
    assert (testing.root / "calc.py").read_text() == "changed"


def test_a_rejection_lifts_the_hold_only_once_the_files_are_restored(testing):
    original = (testing.root / "calc.py").read_text()
    testing.use("Bash", "pytest", lambda: testing.write("calc.py", "changed"))

    assert testing.runs.reject(Caller(), by="reviewer")["status"] == "pending_approval"
    testing.write("calc.py", original)
    assert testing.runs.reject(Caller(), by="reviewer")["status"] == "rejected"
    assert testing.answer("Read") == "allow"


def test_caches_reports_and_files_rewritten_as_they_were_are_no_edit(testing):
    testing.write("calc.py", "already dirty")

    def run_tests():
        for path in ("tests/__pycache__/a.pyc", ".pytest_cache/v", "report.xml", "ignored/a"):
            testing.write(path, "output")
        testing.write("calc.py", "already dirty")

    assert testing.use("Bash", "pytest", run_tests) is None


@pytest.mark.parametrize("path", ["tests/conftest.py", ".swc/workflows/mine.sw"])
def test_a_new_file_counts_where_a_rule_names_it(testing, path):
    assert path in testing.use("Bash", "pytest", lambda: testing.write(path, "new"))


@pytest.mark.parametrize("reported", [True, False])
def test_a_background_or_unreported_command_is_looked_at_before_the_next_event(testing, reported):
    testing.use("Bash", "pytest", running=True) if reported else testing.before("Bash", "pytest")
    testing.write("calc.py", "changed")

    assert "calc.py" in testing.send("DONE")["message"]
    assert testing.state["state"] == "testing"


def test_a_persons_edit_after_a_declined_command_is_not_the_agents(testing):
    testing.before("Bash", "pytest")
    testing.write("calc.py", "by hand")
    testing.runs.prompt(testing.caller)

    assert testing.send("DONE")["transitioned"]


def test_a_permitted_change_counts_toward_limits_and_fires_interrupts(world):
    world.start(SCRIPTED)

    assert world.use("Bash", "./generate", lambda: world.write("calc.py", "1\n")) is None
    assert world.state["limits_left"]["files"] == 1
    assert "interrupt `schema`" in world.use("Bash", "./generate", lambda: world.write("db/new.sql", "1\n"))
    world.send("OK")
    assert "held" in world.use("Bash", "./generate", lambda: world.write("calc.py", "1\n" * 20))


def test_approving_a_hold_does_not_waive_an_interrupt(world):
    world.start(SCRIPTED)
    world.use("Bash", "./generate", lambda: world.write("db/schema.sql", "1\n" * 20))

    world.runs.approve(Caller(), by="reviewer")

    assert world.state["state"] == "validate"


def test_an_edit_made_beside_a_command_is_not_counted_again(world):
    world.start(SCRIPTED)

    def edit():
        world.use("Edit", "db/schema.sql", lambda: world.write("db/schema.sql", "changed"))

    assert world.use("Bash", "./slow", edit) is None
    assert (world.state["state"], world.state["pending_approval"]) == ("validate", None)


def test_staging_and_committing_change_nothing(world):
    world.write("calc.py", "dirty")
    world.write("new.py", "untracked")
    (world.root / "db/schema.sql").unlink()

    assert found(world, world.commit) == {}


def test_a_commit_hides_no_change(world):
    def sneak():
        world.write("calc.py", "1\n2\n3\n")
        world.write("odd name\t*é.py", "new\n")
        (world.root / "db/schema.sql").unlink()
        world.commit()

    assert found(world, sneak) == {
        "calc.py": ("edit", 3, True),
        "odd name\t*é.py": ("write", 1, False),
        "db/schema.sql": ("write", 1, True),
    }


def test_a_dirty_file_that_is_reverted_or_backdated_has_changed(world):
    world.write("calc.py", "dirty\n")
    status = (world.root / "calc.py").stat()

    def backdate():
        world.write("calc.py", "other\n")
        os.utime(world.root / "calc.py", ns=(status.st_atime_ns, status.st_mtime_ns))

    assert found(world, backdate) == {"calc.py": ("edit", 1, True)}
    assert found(world, lambda: world.git("checkout", "calc.py")) == {"calc.py": ("edit", 2, True)}


def test_a_project_below_the_top_of_its_repository_sees_only_its_own_files(world):
    def change_both():
        world.write("calc.py", "outside")
        world.write("db/schema.sql", "inside\n")

    assert found(world, change_both, world.root / "db") == {"schema.sql": ("edit", 1, True)}


def test_a_first_commit_is_compared_too(another_world):
    world = another_world(git=False)
    world.git("init", "-q")

    assert found(world, lambda: (world.write("new.py", "1\n"), world.commit())) == {
        "new.py": ("write", 1, False)
    }


def test_losing_the_repository_holds_the_run(world):
    world.start(SCRIPTED)

    assert "held" in world.use("Bash", "./script", (world.root / ".git/HEAD").unlink)


def test_a_run_in_another_worktree_is_judged_and_compared_there(world, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("trees").resolve() / "branch"
    world.git("worktree", "add", "-q", str(elsewhere))
    world.start(SCRIPTED, workdir=str(elsewhere))
    world.root, world.runs = elsewhere, open_runs(str(elsewhere))

    assert world.answer("Edit", "tests/test_calc.py") == "deny"
    assert world.runs.find(Caller()).id == world.run_id
    assert "held" in world.use("Bash", "./script", lambda: world.write("tests/test_calc.py", ""))


def test_a_report_that_each_test_run_rewrites_is_no_edit(testing):
    for text in ("first", "second"):
        assert testing.use("Bash", "pytest", partial(testing.write, "report.xml", text)) is None


def test_an_ignored_file_is_no_edit_even_if_it_was_there_before(testing):
    testing.write("ignored/out.js", "old")

    assert testing.use("Bash", "pytest", lambda: testing.write("ignored/out.js", "rebuilt")) is None
