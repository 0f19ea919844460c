"""Patterns and globs as z3's regular expressions. Imported only for what plain reasoning cannot settle."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import z3

from swc.verify.calls import patience
from swc.verify.report import Undecided
from swc_runtime.engine.patterns import OneOf, PathSet, Pattern, Segment

Language: TypeAlias = Any

_TOO_SLOW = "the solver could not compare its patterns in time"

_SORT = z3.ReSort(z3.StringSort())
_ANYTHING, _CHARACTER, _NOTHING = z3.Full(_SORT), z3.AllChar(_SORT), z3.Empty(_SORT)


def member(within: Iterable[Language], without: Iterable[Language]) -> str | None:
    """Return a text that is in all of `within` and none of `without`. None means that there is none."""
    shared = patience.seconds_left.get()
    seconds = patience.SECONDS if shared is None else shared
    if seconds <= 0:
        raise Undecided(_TOO_SLOW)
    text = z3.String("text")
    solver = z3.SimpleSolver()
    solver.set("timeout", math.ceil(seconds * 1000))
    solver.add(z3.InRe(text, z3.Intersect(*within, z3.Complement(union(without)))))
    answer = solver.check()
    if shared is not None:
        patience.seconds_left.set(shared - getattr(solver.statistics(), "time", 0))
    if answer == z3.unknown:
        raise Undecided(_TOO_SLOW)
    if answer == z3.unsat:
        return None
    escaped = solver.model().eval(text, model_completion=True).as_string()
    return re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), escaped)


def union(languages: Iterable[Language]) -> Language:
    return z3.Union(_NOTHING, *languages)


def literal(text: str) -> Language:
    # z3 reads `\u` in a string as an escape.
    return z3.Re(z3.StringVal(text.replace("\\", "\\u{5c}")))


def glob(text: str) -> Language:
    first, *rest = map(literal, text.split("*"))
    return _concat([first, *(part for piece in rest for part in (_ANYTHING, piece))])


def any_path() -> Language:
    """Return the resolved paths. Here and in `paths`, each has a `/` after it."""
    name = z3.Diff(_name(), z3.Union(literal("./"), literal("../")))
    return z3.Concat(z3.Option(literal("/")), z3.Plus(name))


def paths(path_set: PathSet) -> Language:
    language = _NOTHING
    for pattern in path_set.patterns:
        language = (z3.Diff if pattern.negated else z3.Union)(language, _pattern(pattern))
    return language


def _pattern(pattern: Pattern) -> Language:
    parts = [z3.Star(_name()) if each is None else _segment(each) for each in pattern.segments]
    return _concat([*parts, *([_CHARACTER] if pattern.folder else []), _ANYTHING])


def _segment(segment: Segment) -> Language:
    if all(isinstance(token, str) for token in segment):
        return literal("".join(map(str, segment)) + "/")
    if all(token is None for token in segment):
        return _name()
    return _concat([*map(_token, segment), literal("/")])


def _token(token: str | OneOf | None) -> Language:
    if token is None:
        return z3.Star(_in_name())
    if isinstance(token, str):
        return literal(token)
    members = union(z3.Range(low, high) for low, high in token.ranges)
    return (z3.Diff if token.negated else z3.Intersect)(_in_name(), members)


def _name() -> Language:
    return z3.Concat(z3.Plus(_in_name()), literal("/"))


def _in_name() -> Language:
    return z3.Union(z3.Range("\x01", "."), z3.Range("0", "\U0002ffff"))


def _concat(parts: Sequence[Language]) -> Language:
    return z3.Concat(*parts) if len(parts) > 1 else parts[0]
