"""The files that a search, or a change to a folder, would really reach."""

import os
from collections.abc import Callable, Iterator
from itertools import accumulate

from swc_runtime.effects.shell.braces import expand_braces
from swc_runtime.engine.patterns import PathSet
from swc_runtime.engine.programs.usage import Walk

GIT_SECONDS = 5


def files_of(walk: Walk) -> Iterator[str]:
    """Yield the absolute path of each file that the walk visits. Its own path must be absolute."""
    if not os.path.isdir(walk.path):
        yield walk.path
        return
    listed = _from_git(walk.path, *walk.git) if walk.git else None
    if listed is not None:
        yield from (os.path.normpath(os.path.join(walk.path, name)) for name in listed)
        return
    ignored: set[str] = set()
    if not walk.ignored or walk.git:
        options = ("--others", "--ignored", "--exclude-standard", "--directory")
        ignored.update(_from_git(walk.path, "ls-files", *options) or ())
    yield from _descend(walk, _selector(walk, ignored))


def _descend(walk: Walk, selects: Callable[[str, str], bool]) -> Iterator[str]:
    waiting, seen = [("", 1)], {os.path.realpath(walk.path)}
    while waiting:
        prefix, depth = waiting.pop()
        try:
            entries = list(os.scandir(os.path.join(walk.path, prefix)))
        except OSError:
            continue  # What swc cannot list, the program cannot list either.
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=walk.follows_links)
            name = prefix + entry.name + "/" * is_folder
            if (entry.is_symlink() and walk.skips_links and not walk.follows_links) or not selects(
                name, entry.name
            ):
                continue
            if not is_folder:
                yield entry.path
            elif depth != walk.depth and (real := os.path.realpath(entry.path)) not in seen:
                seen.add(real)
                waiting.append((name, depth + 1))


def _selector(walk: Walk, ignored: set[str]) -> Callable[[str, str], bool]:
    """Return the test of a path under the walk's folder. A folder's path ends in a slash."""
    globs = [
        (not glob.startswith("!"), _matcher(each))
        for glob in reversed(walk.globs)
        for each in expand_braces(glob.removeprefix("!"))
    ]
    only_named = any(wanted for wanted, _ in globs)

    def selects(path: str, name: str) -> bool:
        for wanted, matches in globs:
            if matches(path, wanted):
                return wanted
        if only_named and not path.endswith("/"):
            folders = accumulate(f"{each}/" for each in path.split("/")[:-1] if walk.whole_folders)
            return any(wanted and matches(each, wanted) for each in folders for wanted, matches in globs)
        return (walk.hidden or not name.startswith(".")) and path not in ignored

    return selects


def _matcher(glob: str) -> Callable[[str, bool], bool]:
    from fnmatch import fnmatchcase

    if "/" not in glob.rstrip("/"):
        return lambda path, _: (
            (path.endswith("/") or not glob.endswith("/"))
            and fnmatchcase(os.path.basename(path.rstrip("/")), glob.rstrip("/"))
        )
    exact, last = PathSet((glob,)), os.path.basename(glob.rstrip("/"))
    # Programs anchor a glob with a slash in different folders, so it selects by its last part alone.
    return lambda path, wanted: (
        not path.endswith("/") and fnmatchcase(os.path.basename(path), last)
        if wanted
        else exact.matches(path.rstrip("/"), folder=path.endswith("/"))
    )


def _from_git(folder: str, subcommand: str, *arguments: str) -> list[str] | None:
    """Return the names that a git command lists, or None if it fails."""
    import subprocess

    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", subcommand, "-z", *arguments]
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=GIT_SECONDS,
            check=True,
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    return [name for name in os.fsdecode(done.stdout).split("\0") if name]
