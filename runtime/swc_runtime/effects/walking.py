"""The files that a search, or a change to a folder, would really reach."""

import os
from collections.abc import Callable, Iterator
from itertools import accumulate

from swc_runtime.effects.effort import FILE, GIT
from swc_runtime.effects.shell.braces import expand_braces
from swc_runtime.effects.shell.globs import matcher
from swc_runtime.engine.patterns import PathSet
from swc_runtime.engine.programs.usage import Walk
from swc_runtime.git import git

GIT_SECONDS = 5

_Spend = Callable[[int], None]
_Test = Callable[[str, str], object]
"""Is given a path under a walk's folder, which for a folder ends in a slash, and its last name."""


def files_of(walk: Walk) -> Iterator[str]:
    """Yield the absolute path of each file that the walk visits. Its own path must be absolute."""
    return (path for path, _ in visit(walk, lambda _: None))


def visit(walk: Walk, spend: _Spend) -> Iterator[tuple[str, bool]]:
    """Yield each of those files, and whether it may be reached through a link. `spend` is told the work."""
    if not os.path.isdir(walk.path):
        yield walk.path, os.path.islink(walk.path)
        return
    listed = _from_git(walk.path, spend, *walk.git) if walk.git else None
    if listed is not None:
        for name in listed:
            spend(4)
            path = os.path.normpath(os.path.join(walk.path, name))
            yield path, os.path.islink(path)
        return
    ignored: set[str] = set()
    if not walk.ignored or walk.git:
        options = ("--others", "--ignored", "--exclude-standard", "--directory")
        ignored.update(_from_git(walk.path, spend, "ls-files", *options) or ())
    yield from _descend(walk, ignored, spend)


def _descend(walk: Walk, ignored: set[str], spend: _Spend) -> Iterator[tuple[str, bool]]:
    globs = []
    for glob in reversed(walk.globs):
        wanted = not glob.startswith("!")
        for each in expand_braces(glob.removeprefix("!")):
            globs.append((wanted, _matcher(each, wanted, spend)))
    selects = _selector(walk, globs, ignored)
    waiting, seen = [("", 1, False)], {os.path.realpath(walk.path)}
    while waiting:
        prefix, depth, behind_link = waiting.pop()
        spend(FILE)
        for entry in _entries(os.path.join(walk.path, prefix)):
            spend(2 + len(globs))
            is_link = entry.is_symlink()
            is_folder = (
                os.path.isdir(entry) if is_link and walk.follows_links else not is_link and entry.is_dir()
            )
            name = prefix + entry.name + "/" * is_folder
            if (is_link and walk.skips_links and not walk.follows_links) or not selects(name, entry.name):
                continue
            if not is_folder:
                yield entry.path, behind_link or is_link
            elif depth != walk.depth and (not walk.follows_links or _is_new(entry.path, seen)):
                waiting.append((name, depth + 1, behind_link or is_link))


def _entries(folder: str) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            yield from entries
    except OSError:
        return  # What swc cannot list, the program cannot list either.


def _is_new(folder: str, seen: set[str]) -> bool:
    real = os.path.realpath(folder)
    is_new = real not in seen
    seen.add(real)
    return is_new


def _selector(walk: Walk, globs: list[tuple[bool, _Test]], ignored: set[str]) -> _Test:
    """Return the test of whether the walk takes in a path. The first of `globs` that matches decides."""
    including = [matches for wanted, matches in globs if wanted]

    def selects(path: str, name: str) -> bool:
        for wanted, matches in globs:
            if matches(path, name):
                return wanted
        if including and not path.endswith("/"):
            if not walk.whole_folders:
                return False
            names = path.split("/")[:-1]
            folders = zip(accumulate(f"{each}/" for each in names), names, strict=True)
            return any(matches(*folder) for folder in folders for matches in including)
        return (walk.hidden or not name.startswith(".")) and path not in ignored

    return selects


def _matcher(glob: str, wanted: bool, spend: _Spend) -> _Test:
    last = matcher(os.path.basename(glob.rstrip("/")), spend)
    if "/" not in glob.rstrip("/"):
        return lambda path, name: last(name) and (path.endswith("/") or not glob.endswith("/"))
    if wanted:
        # Programs anchor a glob with a slash in different folders, so it selects by its last part alone.
        return lambda path, name: last(name) and not path.endswith("/")
    spend(FILE * len(glob))
    exact = PathSet((glob,))
    return lambda path, _: exact.matches(path.rstrip("/"), folder=path.endswith("/"))


def _from_git(folder: str, spend: _Spend, subcommand: str, *arguments: str) -> list[str] | None:
    """Return the names that a git command lists, or None if it fails."""
    spend(GIT)
    output = git(folder, subcommand, "-z", *arguments, seconds=GIT_SECONDS).output
    return None if output is None else [name for name in output.split("\0") if name]
