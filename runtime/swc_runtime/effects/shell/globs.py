"""Pathname expansion: the files that `src/*.py` stands for."""

import os
import re
from collections.abc import Callable
from fnmatch import translate

from swc_runtime.effects.effort import FILE, Effort

MAX_MATCHES = 5_000


def matches_of(marked: str, folder: str, effort: Effort) -> list[str] | None:
    """Return the paths that a glob matches, or None if they are too many to take one by one.

    A character after a backslash stands for itself. `glob.glob` cannot be stopped while it finds nothing.
    """
    pattern = re.sub(r"\[[^\]]*\[:\w+:\][^\]]*\]", "?", marked).replace("[^", "[!")
    pattern = re.sub(r"\\([*?\[])|\\(.)", lambda found: found[2] or f"[{found[1]}]", pattern, flags=re.DOTALL)
    paths = [""]
    for index, name in enumerate(pattern.split("/")):
        starts = [f"{path}/" for path in paths] if index else paths
        effort.spend(FILE * len(starts))
        if set(name).isdisjoint("*?["):
            paths = [start + name for start in starts if os.path.lexists(os.path.join(folder, start + name))]
            continue
        matches, paths = matcher(name, effort.spend), []
        for start in starts:
            names = _names(os.path.join(folder, start))
            effort.spend(len(names))
            paths += [start + each for each in names if matches(each) and (each[0] != "." or name[0] == ".")]
            if len(paths) > MAX_MATCHES:
                return None
    return sorted(paths)


def matcher(glob: str, spend: Callable[[int], None]) -> Callable[[str], object]:
    """Return the test of a whole name against a glob."""
    # A bracket that is never closed is looked for to the end each time.
    spend(len(glob) * (FILE + glob.count("[") // 10))
    return re.compile(translate(glob)).match


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
