"""Differences as rows for the page: between two texts, and between a work tree and a commit."""

import difflib
import os
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import Literal, NamedTuple, TypeAlias

from swc_runtime.git import git
from swc_runtime.project import git_root
from swc_runtime.runs.worktree import DIFF, head

Look: TypeAlias = Literal["file", "note", "added", "removed", "same"]
Row: TypeAlias = tuple[Look, str]

_MOST_ROWS = 5000
_MOST_NAMES = 500
_LONGEST_ROW = 2000
_LARGEST_NEW_FILE = 200_000
_LOOKS: dict[str, Look] = {"+": "added", "-": "removed", " ": "same"}


class Patch(NamedTuple):
    """`note` says what the rows leave out."""

    rows: list[Row]
    note: str = ""


def between(old: str, new: str) -> list[Row]:
    return list(_rows(difflib.unified_diff(old.split("\n"), new.split("\n"), n=2, lineterm="")))


def since(root: str, base: str | None, only: Collection[str] | None = None) -> Patch:
    """Compare the files under `root`, or `only` some, new ones too, with `base` or else `HEAD`."""
    if not git_root(root):
        return Patch([], "This folder is not in a git repository, so there is nothing to compare it with.")
    paths = ("--", *(only or ["."]))
    new, problem = git(
        root, "--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard", *paths
    )
    base = base or head(root)
    if new is None or base is None:
        return Patch([], f"The changes cannot be shown: {problem}.")
    tracked = git(root, *DIFF, "--no-prefix", base, *paths).output
    if tracked is None:
        return Patch([], f"git cannot compare this folder with `{base[:12]}`, where the work began.")
    added = (row for path in new.split("\0")[:-1] for row in _new_file(root, path))
    every = chain(_rows(tracked.split("\n")[:-1]), added)
    rows = list(islice(every, _MOST_ROWS))
    shown = [(look, text.removesuffix("\r")[:_LONGEST_ROW]) for look, text in rows]
    if len(rows) < _MOST_ROWS and all(len(text) <= _LONGEST_ROW for _, text in rows):
        return Patch(shown, "" if rows else "No file has changed.")
    # One long file must not hide that the files after it have changed.
    shown += islice((row for row in every if row[0] == "file"), _MOST_NAMES)
    return Patch(shown, f"This is cut short. `git status` and `git diff {base[:12]}` show all of it.")


def _rows(unified: Iterable[str]) -> Iterator[Row]:
    in_heading = True
    for line in unified:
        if line.startswith("diff --git "):
            in_heading, twice = True, line.removeprefix("diff --git ")
            yield "file", twice[: len(twice) // 2]
        elif not (in_heading and line.startswith(("index ", "--- ", "+++ "))):
            in_heading = in_heading and not line.startswith("@@")
            yield _LOOKS.get(line[:1], "note"), line


def _new_file(root: str, path: str) -> Iterator[Row]:
    full = os.path.join(root, path)
    yield "file", path
    try:
        if os.path.islink(full):
            yield "note", f"new link to {os.readlink(full)}"
        elif not os.path.isfile(full) or os.path.getsize(full) > _LARGEST_NEW_FILE:
            yield "note", "new, and too large to show"
        else:
            with open(full, encoding="utf-8", newline="\n") as file:
                lines: list[Row] = [("added", "+" + line.removesuffix("\n")) for line in file]
            yield from [("note", "new file"), *lines]
    except UnicodeDecodeError:
        yield "note", "new binary file"
    except OSError as error:
        yield "note", f"new file that cannot be read: {error.strerror}"
