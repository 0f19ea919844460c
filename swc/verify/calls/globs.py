"""Texts that match globs in which only `*` is special: names of tools and variables, and commands."""

from collections.abc import Iterable, Sequence
from itertools import chain, count

from swc_runtime.engine.patterns import name_matches


def fresh_letter(texts: Iterable[str]) -> str:
    """Return a letter that no glob among `texts` holds, and that is no word of any of them.

    Put for each `*` of a glob, it gives a text that another glob matches only by matching all such texts.
    """
    taken = {each for text in texts for each in (text if "*" in text else text.replace("-", " ").split())}
    return next(letter for letter in chain("xyzqjk", map(chr, count(0x4E00))) if letter not in taken)


def unify(first: str, second: str) -> str | None:
    """Return a glob whose texts match both, or None if no text does."""
    for one, other in ((first, second), (second, first)):
        if name_matches(other, one):
            return one
    if "*" not in first or "*" not in second:
        return None
    (head, *middle, tail), (other_head, *other_middle, other_tail) = first.split("*"), second.split("*")
    head, other_head = sorted((head, other_head), key=len)
    tail, other_tail = sorted((tail, other_tail), key=len)
    if not (other_head.startswith(head) and other_tail.endswith(tail)):
        return None
    return "*".join((other_head, *middle, *other_middle, other_tail))


def find_name(first: str, second: str, without: Sequence[str], letter: str) -> str | None:
    """Return a name that matches both globs and none of `without`. None means that there is none."""
    both = unify(first, second)
    if both is None:
        return None
    name = both.replace("*", letter)
    if not any(name_matches(glob, name) for glob in without):
        return name
    if both in (first, second):
        return None
    from swc.verify.calls import solver

    return solver.member(map(solver.glob, (first, second)), map(solver.glob, without))
