"""A fresh git worktree and branch for a run, which is left behind for review."""

import os
import re
import shlex
from typing import NamedTuple

from swc_runtime.git import git


class WorktreeError(Exception):
    """git could not make the worktree. The message is for a person."""


class Worktree(NamedTuple):
    """`path` is the project's own folder within the worktree."""

    path: str
    branch: str

    def farewell(self) -> str:
        review = f"git -C {shlex.quote(self.path)} status"
        return f"The work is in {self.path}, on the branch {self.branch}. Review it with `{review}`."


def open_worktree(root: str, label: str) -> Worktree:
    """Check out `HEAD` of the project at `root` on a new branch, in a folder beside its repository."""
    top = _git(root, "rev-parse", "--show-toplevel")
    _git(root, "rev-parse", "--verify", "HEAD", problem="the repository has no commit yet")
    name = f"{re.sub(r'[^A-Za-z0-9_]+', '-', label).strip('-') or 'run'}-{os.urandom(3).hex()}"
    folder = os.path.join(f"{top}.worktrees", name)
    _git(root, "worktree", "add", "--quiet", "-b", f"swc/{name}", folder, "HEAD")
    path = os.path.realpath(os.path.join(folder, os.path.relpath(root, top)))
    os.makedirs(path, exist_ok=True)
    return Worktree(path, f"swc/{name}")


def _git(root: str, *arguments: str, problem: str = "") -> str:
    answer = git(root, *arguments)
    if answer.output is None:
        raise WorktreeError(f"No worktree was made: {problem or answer.problem}")
    return answer.output.removesuffix("\n")
