"""What changed in a work tree between two moments, as git sees it.

A snapshot is the commit, and a mark for each file that differs from it. Without git, every file has a mark.
"""

import json
import os
import stat
from collections.abc import Iterator, Mapping, Sequence

from swc_runtime.effects.lines import changed_lines
from swc_runtime.engine.decision import Found, is_cache
from swc_runtime.engine.patterns import PathSet
from swc_runtime.engine.records import NamedTuple
from swc_runtime.git import git
from swc_runtime.project import git_root, state_folder
from swc_runtime.runs.digests import digest, file_stamp
from swc_runtime.runs.types import RunError

MOST_FILES_WITHOUT_GIT = 200_000
# Files are read, so that rewriting one as it was is no change, until this many bytes are spent. Each costs at
# least `_FILE_COST`. The rest are known by their stamps alone.
_READ_BUDGET = 16 << 20
_FILE_COST = 8 << 10
_MOST_PATHSPECS = 200
DIFF = (
    *("--literal-pathspecs", "-c", "diff.autoRefreshIndex=true", "-c", "core.quotePath=false"),
    *("diff", "--relative", "--no-renames", "--no-color", "--no-ext-diff", "--no-textconv"),
)
"""`git diff`, with the same answer whatever the user's settings are."""
_UNBORN = "(initial)"
_STATUS = ("status", "--porcelain=v2", "--branch", "--no-ahead-behind", "--untracked-files=all")
_LISTING = ("-z", "--no-renames", "--ignore-submodules=untracked")


class Mark(NamedTuple):
    """A file at one moment. `stamp` is empty if it is missing. `lines` has a checksum for each line."""

    tracked: bool
    stamp: str
    digest: str | None = None
    lines: str | None = None


class Snapshot(NamedTuple):
    """`commit` is None without git. It goes through JSON by way of `snapshot_from_json`."""

    commit: str | None
    marks: Mapping[str, Mark]


def snapshot(root: str, *, count_lines: bool = False) -> Snapshot:
    """Note how the files under `root` stand. With `count_lines`, edits of dirty files can be measured."""
    commit, files = _status(root) or (None, dict.fromkeys(_walk(root), True))
    marks, budget = {}, _READ_BUDGET
    for path in sorted(files, key=lambda path: not files[path]):
        marks[path], cost = _mark(os.path.join(root, path), files[path], budget, count_lines)
        budget -= cost
    return Snapshot(commit, marks)


def snapshot_from_json(text: str) -> Snapshot:
    commit, marks = json.loads(text)
    return Snapshot(commit, {path: Mark(*mark) for path, mark in marks.items()})


def changes(root: str, before: Snapshot) -> list[Found]:
    """List the files that differ from `before`. Staging or committing a file does not change it."""
    store = f"{os.path.relpath(os.path.realpath(state_folder()), root)}/"
    return [each for each in _changes(root, before) if not each.path.startswith(store)]


def _changes(root: str, before: Snapshot) -> list[Found]:
    found = [each for path, mark in before.marks.items() if (each := _since_mark(root, path, mark))]
    if before.commit is None:
        return found + [Found(path, "write", None, False) for path in _walk(root) if path not in before.marks]
    now = _status(root)
    if now is None:
        raise RunError(f"git can no longer read the repository in {root}.")
    commit, files = now
    fresh = [path for path in files if path not in before.marks]
    differing = [path for path in fresh if files[path]]
    others = {path: Found(path, "write", None, False) for path in fresh if not files[path]}
    if commit != before.commit or differing:
        few = commit == before.commit and len(differing) <= _MOST_PATHSPECS
        others |= {
            each.path: each for each in _since_commit(root, before.commit, differing if few else ["."])
        }
    return found + [each for path, each in others.items() if path not in before.marks]


def _status(root: str) -> tuple[str, dict[str, bool]] | None:
    """Return the commit, and whether each file that differs from it is tracked. None if git cannot tell."""
    top = git_root(root)
    output = top and git(root, *_STATUS, *_LISTING, "--", ".").output
    if not top or not output:
        return None
    skip = 0 if top == root else len(os.path.relpath(root, top)) + 1
    commit, files = _UNBORN, dict[str, bool]()
    for record in output.split("\0"):
        if record.startswith("# branch.oid "):
            commit = record.rpartition(" ")[2]
        elif record.startswith("? "):
            files.setdefault(record[2 + skip :].rstrip("/"), False)
        elif record.startswith(("1 ", "u ")):
            files[record.split(" ", 8 if record[0] == "1" else 10)[-1][skip:]] = True
    return commit, files


def head(root: str) -> str | None:
    """Return the last commit, or before the first the empty tree. None if git cannot tell."""
    if not git_root(root):
        return None
    return (git(root, "rev-parse", "--verify", "HEAD").output or _empty_tree(root)).strip() or None


def _empty_tree(root: str) -> str:
    return (git(root, "hash-object", "-t", "tree", os.devnull).output or "").strip()


def _since_commit(root: str, commit: str, paths: Sequence[str]) -> Iterator[Found]:
    if commit == _UNBORN:
        commit = _empty_tree(root)
    output, problem = git(root, *DIFF, "--raw", "--numstat", *_LISTING, commit, "--", *paths)
    if output is None:
        raise RunError(f"git cannot compare {root} with the commit {commit}: {problem}")
    records, letters = iter(output.split("\0")[:-1]), {}
    for record in records:
        if record.startswith(":"):
            letters[next(records)] = record[-1]
            continue
        added, removed, path = record.split("\t", 2)
        lines = max(int(added), int(removed)) if added.isdigit() else None
        yield Found(path, "edit" if letters[path] == "M" else "write", lines, letters[path] != "A")


def _since_mark(root: str, path: str, before: Mark) -> Found | None:
    full = os.path.join(root, path)
    if _mark(full, before.tracked, 0, False)[0].stamp == before.stamp:
        return None
    now, _ = _mark(full, before.tracked, _READ_BUDGET, count_lines=True)
    if before.digest is not None and now.digest == before.digest:
        return None
    lines = changed_lines(before.lines, now.lines)
    return Found(path, "edit" if before.stamp and now.stamp else "write", lines, before.tracked)


def _mark(path: str, tracked: bool, budget: int, count_lines: bool) -> tuple[Mark, int]:
    """Return a file's mark, and how much of `budget` was spent on reading it."""
    try:
        status = os.lstat(path)
    except OSError:
        return Mark(tracked, "", None, ""), 0
    if stat.S_ISDIR(status.st_mode):
        # git lists a folder only if it is a submodule, which stands for all that differs in it, or a clone.
        inner = snapshot(path) if tracked and git_root(path) == path else Snapshot(None, {})
        summary = [
            inner.commit,
            *((name, m.digest or m.stamp) for name, m in inner.marks.items() if m.tracked),
        ]
        return Mark(tracked, digest(ascii(summary).encode())), 0
    mark, cost = Mark(tracked, file_stamp(status)), max(status.st_size, _FILE_COST)
    if cost > budget or not stat.S_ISREG(status.st_mode):
        return mark, 0
    try:
        with open(path, "rb") as file:
            content = file.read()
    except OSError:
        return mark, 0
    mark = mark._replace(digest=f"{digest(content)}{status.st_mode & stat.S_IXUSR}")
    if count_lines:
        from zlib import crc32

        mark = mark._replace(lines="".join(f"{crc32(line):x}\n" for line in content.splitlines()))
    return mark, cost


def _walk(root: str) -> list[str]:
    """List the files under `root` but for caches, virtual environments and what its `.gitignore` names."""
    paths: list[str] = []
    ignored = _ignored(root)
    for folder, folders, names in os.walk(root):
        if folder != root and ("CACHEDIR.TAG" in names or "pyvenv.cfg" in names):
            folders.clear()
            continue
        prefix = "" if folder == root else f"{os.path.relpath(folder, root)}/"
        folders[:] = [
            n
            for n in folders
            if n not in (".git", ".hg", ".svn")
            and not is_cache(f"{prefix}{n}/_")
            and not ignored.matches(prefix + n, folder=True)
        ]
        paths += (path for name in names if not is_cache(path := prefix + name) and not ignored.matches(path))
        if len(paths) > MOST_FILES_WITHOUT_GIT:
            raise RunError(
                f"{root} has over {MOST_FILES_WITHOUT_GIT:,} files and no git repository, so swc cannot tell "
                "what a command changes. Run `git init` there, or `swc init` in the project's own folder."
            )
    return paths


def _ignored(root: str) -> PathSet:
    try:
        with open(os.path.join(root, ".gitignore"), encoding="utf-8-sig", errors="replace") as file:
            return PathSet(tuple(line for line in file.read().splitlines() if not line.startswith("#")))
    except OSError:
        return PathSet(())
