"""The size of an edit: the larger of the lines that it adds and the lines that it removes."""

import os
from collections.abc import Iterable

from swc_runtime.effects.effort import CHARACTERS_A_STEP, WORD, Effort
from swc_runtime.engine.wording import plain

MAX_BYTES = 16 << 20
"""A larger file is not read, nor any once a call has read this much. The size of a change is then unknown."""

MAX_COMPARED_LINES = 20_000
"""Past this many between the first change and the last, all of them count as changed."""


def text_of(path: str) -> str | None:
    """Return a file's text, which is empty if there is no such file, or None if it cannot be had."""
    if not os.path.exists(path):
        return ""
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > MAX_BYTES:
            return None
        with open(path, "rb") as file:
            return file.read().decode(errors="replace")
    except OSError:
        return None


def _lines(text: str) -> list[str]:
    return plain(text).removesuffix("\n").split("\n") if text else []


def changed_lines(before: str | None, after: str | None) -> int | None:
    """Measure the shortest diff between two texts. An unknown text gives an unknown size."""
    return None if before is None or after is None else _distance(before, after)


def replaced_lines(text: str | None, replacements: Iterable[tuple[str, str, bool]], effort: Effort) -> int:
    """Measure replacements, each an old text, a new one, and whether it applies everywhere."""
    before = after = plain(text or "")
    unplaced = 0
    for old, new, everywhere in replacements:
        effort.spend(WORD + len(after) // 500)
        if found := old and after.count(plain(old)):
            effort.spend(found * len(new) // CHARACTERS_A_STEP if everywhere else 0)
            after = after.replace(plain(old), plain(new), -1 if everywhere else 1)
        else:
            effort.spend(len(after) // CHARACTERS_A_STEP if everywhere or not old else 0)
            # Some hosts match loosely, so an old text that is not found may still be replaced.
            places = " ".join(after.split()).count(" ".join(old.split())) if everywhere and old.strip() else 1
            unplaced += _distance(old or after, new) * max(places, 1)
    return _distance(before, after) + unplaced


def _distance(before: str, after: str) -> int:
    if before == after:
        return 0
    old, new = _lines(before), _lines(after)
    if not old or not new:
        return len(old) + len(new)
    for _ in ("from the end", "from the start"):
        while old and new and old[-1] == new[-1]:
            del old[-1], new[-1]
        old.reverse()
        new.reverse()
    longer = max(len(old), len(new))
    return longer - (_common(old, new) if longer <= MAX_COMPARED_LINES else 0)


def _common(old: list[str], new: list[str]) -> int:
    """Return the length of the longest common subsequence, with one bit for each old line."""
    places: dict[str, int] = dict.fromkeys(new, 0)
    for index, line in enumerate(old):
        if line in places:
            places[line] |= 1 << index
    unmatched = everything = (1 << len(old)) - 1
    for line in new:
        matched = unmatched & places[line]
        unmatched = ((unmatched + matched) | (unmatched - matched)) & everything
    return len(old) - unmatched.bit_count()
