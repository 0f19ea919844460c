"""`swc launch` before it reaches a host, and its worktree. tests/live drives the hosts themselves."""

import subprocess
from pathlib import Path

import pytest

from swc_runtime.hosts.launch.branch import WorktreeError, open_worktree


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("pi", "job"), "can be launched"),
        (("codex", "jbo"), "It has job"),
        (("codex", "job"), "not on the PATH"),
    ],
)
def test_nothing_is_made_for_a_launch_that_cannot_begin(project, swc, only_swc, arguments, cause):
    project.start("allow Read")

    done = swc("launch", *arguments, "--task", "Fix it", "--worktree")

    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert not Path(f"{project.root}.worktrees").exists()


def test_a_host_that_dies_is_quoted(project, swc, only_swc):
    project.start("allow Read")
    project.write(only_swc / "codex", "#!/bin/sh\necho 'Not logged in' >&2\nexit 3\n")
    (only_swc / "codex").chmod(0o755)

    done = swc("launch", "codex", "job", "--task", "Fix it")

    assert (done.returncode, done.stderr) == (1, "error: `codex` ended with status 3. Not logged in\n")


def test_a_worktree_holds_the_projects_own_folder_on_a_new_branch(project):
    with pytest.raises(WorktreeError, match="no commit"):
        open_worktree(str(project.root), "job")
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", *author, "commit", "-qm", "Begin"], check=True)

    path, branch = open_worktree(str(project.root / "tests"), "--my job/../é")

    assert [each.name for each in Path(path).iterdir()] == ["test_calc.py"]
    assert branch.startswith("swc/my-job-")
    assert subprocess.check_output(["git", "branch", "--show-current"], cwd=path, text=True) == f"{branch}\n"
