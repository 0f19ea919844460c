"""A work tree's uncommitted changes as a unified diff, new files included."""

import os
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import NamedTuple

from swc_runtime.runs.worktree import git

_MOST_LINES = 5000
_LONGEST_LINE = 2000
_LARGEST_NEW_FILE = 200_000
_DIFF = ("diff", "--relative", "--no-color", "--no-ext-diff", "--no-textconv", "--no-prefix")


class Patch(NamedTuple):
    """`note` says what the lines leave out."""

    lines: list[str]
    note: str = ""


def patch(root: str, only: Collection[str] | None = None) -> Patch:
    """Compare the files under `root`, or `only` some of them, with the last commit."""
    paths = ("--", *(only or ["."]))
    tracked = git(root, *_DIFF, "HEAD", *paths)
    # Before the first commit, every file is new.
    listed = ("--others", "--cached") if tracked is None else ("--others",)
    new = git(root, "ls-files", "-z", *listed, "--exclude-standard", *paths)
    if new is None:
        return Patch([], "This folder is not in a git repository, so there is nothing to compare it with.")
    added = (line for path in new.split("\0")[:-1] for line in _new_file(root, path))
    lines = list(islice(chain((tracked or "").split("\n")[:-1], added), _MOST_LINES + 1))
    shown = [line.removesuffix("\r")[:_LONGEST_LINE] for line in lines[:_MOST_LINES]]
    if len(lines) > _MOST_LINES or any(len(line) > _LONGEST_LINE for line in lines):
        return Patch(shown, "This is cut short. `git status` and `git diff HEAD` show all of it.")
    return Patch(shown, "" if lines else "Nothing differs from the last commit.")


def _new_file(root: str, path: str) -> Iterator[str]:
    full = os.path.join(root, path)
    yield f"diff --git {path} {path}"
    try:
        if os.path.islink(full):
            yield f"new link to {os.readlink(full)}"
        elif not os.path.isfile(full) or os.path.getsize(full) > _LARGEST_NEW_FILE:
            yield "new, and too large to show"
        else:
            with open(full, encoding="utf-8", newline="\n") as file:
                yield from ["new file", *("+" + line.removesuffix("\n") for line in file)]
    except UnicodeDecodeError:
        yield "new binary file"
    except OSError as error:
        yield f"new file that cannot be read: {error.strerror}"
