"""The one function that runs git says what git printed, or why there is no answer."""

import os

from swc_runtime.git import git


def test_output_larger_than_a_pipe_comes_whole(world):
    world.write("long.txt", "naïve\n" * 100_000)
    world.commit()

    assert git(str(world.root), "show", "HEAD:long.txt") == ("naïve\n" * 100_000, "")


def test_a_failure_has_gits_own_words(world):
    output, problem = git(str(world.root), "show", "HEAD:missing.txt")

    assert output is None
    assert "missing.txt" in problem


def test_a_machine_without_git_is_told_so(world, monkeypatch):
    monkeypatch.setenv("PATH", str(world.root))

    assert git(str(world.root), "status") == (None, "git is not installed")


def test_git_is_ended_when_its_time_is_up(world):
    os.mkfifo(world.root / "silent")

    answer = git(str(world.root), "config", "--file", "silent", "--list", seconds=0.1)

    assert answer == (None, "git took more than 0.1 seconds")


def test_without_the_git_program_a_commands_own_report_holds_nothing(world, monkeypatch):
    monkeypatch.setenv("PATH", str(world.root))
    world.start('workflow job\nstate work { allow Bash("make")\non DONE -> done }\nfinal done')

    assert world.use("Bash", "make", lambda: world.write("report.txt", "first")) is None
    assert world.use("Bash", "make", lambda: world.write("report.txt", "second")) is None
    assert "held" in world.use("Bash", "make", lambda: world.write("calc.py", "changed"))
