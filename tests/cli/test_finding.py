"""How commands find what they are given: other commands, workflows and the project."""

import subprocess

import pytest

from tests.cli.test_output import WORKFLOW


@pytest.fixture
def project(tmp_path):
    (tmp_path / ".swc/workflows").mkdir(parents=True)
    (tmp_path / ".swc/workflows/mine.sw").write_text(WORKFLOW)
    (tmp_path / "src").mkdir()
    return tmp_path


def test_a_mistyped_command_gets_a_suggestion(swc):
    assert "Did you mean 'status'" in swc("stauts").stderr


@pytest.mark.parametrize(
    "line",
    ["check {}", "test {}", "build {}", "graph {}", "fmt --check {}", "diff {} {}", "explain {} a Read"],
)
def test_a_name_stands_for_the_file_of_the_projects_workflow(swc, project, line):
    by_name, by_path = (
        swc(*line.replace("{}", given).split(), cwd=project / "src")
        for given in ("mine", "../.swc/workflows/mine.sw")
    )

    assert (by_name.returncode, by_name.stdout) == (0, by_path.stdout)


def test_a_library_is_not_offered_as_a_workflow(swc, project):
    (project / ".swc/workflows/shared.sw").write_text("# No workflow here.\ntools Looking = Read\n")

    assert swc("start", "mien").stderr.endswith("It has mine.\n")


def test_a_folder_goes_before_a_workflow_of_its_name(swc, project):
    (project / "mine").mkdir()
    (project / "mine/other.sw").write_text(WORKFLOW)

    assert swc("check", "mine").stdout.startswith("mine/other.sw: ok")


@pytest.mark.parametrize("line", ["init", "doctor", "status", "check mine"])
def test_a_working_folder_that_is_gone_is_named_as_the_cause(project, line):
    script = f"rmdir ../src && swc {line}"

    done = subprocess.run(
        ["sh", "-c", script], cwd=project / "src", capture_output=True, text=True, check=False
    )

    assert (done.returncode, done.stderr) == (2, "error: The working folder no longer exists.\n")
