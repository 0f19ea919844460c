"""A condition as the canonical format can hold it: alternatives, each a list of single comparisons."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple, TypeAlias

from swc_runtime.engine.automaton import Datum
from swc_runtime.engine.conditions import (
    Compare,
    Condition,
    Junction,
    Named,
    Not,
    Operator,
    comparisons,
    holds,
)
from swc_runtime.engine.values import Json, is_number

MOST_ALTERNATIVES = 64
"""Multiplying conditions out can take exponential room. Past this, a part is left to the extension."""

Conjunction: TypeAlias = tuple[Condition, ...]
"""Each part is a comparison, `not x exists`, or a use of a guard that is one of those."""

_OPPOSITES: Mapping[Operator, Operator] = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class Alternatives(NamedTuple):
    """One of `options` holds whenever the condition does, and if `exact`, only then."""

    options: tuple[Conjunction, ...]
    exact: bool = True


_ALWAYS = Alternatives(((),))
INEXPRESSIBLE = Alternatives(((),), exact=False)


def is_single(condition: Condition) -> bool:
    """Tell whether one canonical guard can hold `condition`."""
    if isinstance(condition, Not):
        return isinstance(condition.inner, Compare) and condition.inner.op == "exists"
    return isinstance(condition, Compare)


class Expander:
    """Multiplies out conditions over the data of one workflow."""

    def __init__(self, data: Mapping[str, Datum]) -> None:
        self._data = data
        self._guards: dict[tuple[str, bool], Alternatives] = {}

    def expand(self, condition: Condition | None, negated: bool = False) -> Alternatives:
        if condition is None:
            return Alternatives(()) if negated else _ALWAYS
        if not negated and is_single(condition.inner if isinstance(condition, Named) else condition):
            return Alternatives(((condition,),))
        if isinstance(condition, Compare):
            return self._opposite(condition)
        if isinstance(condition, Not):
            return self.expand(condition.inner, not negated)
        if isinstance(condition, Junction):
            parts = [self.expand(part, negated) for part in condition.parts]
            return every(parts) if (condition.op == "and") != negated else _some(parts)
        key = (condition.name, negated)
        if key not in self._guards:
            self._guards[key] = self.expand(condition.inner, negated)
        return self._guards[key]

    def _opposite(self, comparison: Compare) -> Alternatives:
        """Negate a comparison. The format has no `not`, and its `not_exists` also holds for null."""
        name, op, value = comparison
        datum, missing = self._data[name], (Not(Compare(name, "exists")),)
        if op == "exists":
            return Alternatives((missing,))
        if op == "in" and isinstance(value, list):
            opposite = tuple(Compare(name, "!=", member) for member in value)
        elif op in ("==", "!=") or (op in _OPPOSITES and datum.type in ("int", "number")):
            opposite = (Compare(name, _OPPOSITES[op], value),)
        else:
            return INEXPRESSIBLE
        if not datum.starts_unset or (datum.kind, datum.type) == ("evidence", "bool"):
            return Alternatives((opposite,))
        return Alternatives((opposite, missing), datum.type != "any" or not holds(comparison, {name: None}))


def every(parts: Iterable[Alternatives]) -> Alternatives:
    options, exact = _ALWAYS
    for part in _runs_joined(parts):
        if len(options) * len(part.options) > MOST_ALTERNATIVES:
            exact = False
            continue
        joined = ({repr(each): each for each in (*one, *other)} for one in options for other in part.options)
        options = _needed(filter(_can_hold, (tuple(distinct.values()) for distinct in joined)))
        exact = exact and part.exact
    return Alternatives(options, exact)


def unshadowed(options: Sequence[Conjunction]) -> Iterator[int]:
    """Yield the index of each option, unless it has every part of an earlier one and so adds nothing."""
    kept: list[set[str]] = []
    for index, option in enumerate(options):
        parts = set(map(repr, option))
        if not any(map(parts.issuperset, kept)):
            kept.append(parts)
            yield index


def _runs_joined(parts: Iterable[Alternatives]) -> Iterator[Alternatives]:
    """Join neighbours that offer no choice, so that a long `and` is multiplied out in one step."""
    for lone, neighbours in groupby(parts, lambda part: len(part.options) == 1):
        run = list(neighbours)
        if lone:
            joined = tuple(each for part in run for each in part.options[0])
            yield Alternatives((joined,), all(part.exact for part in run))
        else:
            yield from run


def _some(parts: list[Alternatives]) -> Alternatives:
    options = [option for part in parts for option in part.options]
    if len(options) > MOST_ALTERNATIVES:
        return INEXPRESSIBLE
    return Alternatives(_needed(options), all(part.exact for part in parts))


def _needed(options: Iterable[Conjunction]) -> tuple[Conjunction, ...]:
    listed = list(options)
    return tuple(listed[index] for index in unshadowed(listed))


def _can_hold(conjunction: Conjunction) -> bool:
    """Tell whether any values may meet all the parts. Each part is about one datum, so samples settle it."""
    by_name: dict[str, list[Condition]] = {}
    for part in conjunction:
        by_name.setdefault(next(comparisons(part)).name, []).append(part)
    for name, parts in by_name.items():
        if 1 < len(parts) <= MOST_ALTERNATIVES:
            whole = Junction("and", tuple(parts))
            if not holds(whole, {}) and not any(holds(whole, {name: value}) for value in _samples(whole)):
                return False
    return True


def _samples(condition: Condition) -> list[Json]:
    """List a value from each class that the comparisons in `condition` tell apart."""
    literals: list[Json] = []
    for _, op, value in comparisons(condition):
        literals += value if op == "in" and isinstance(value, list) else [value]
    numbers = sorted(filter(is_number, literals))
    near = [number + step for number in numbers for step in (-1, 1, -number // 2, number)]
    fractional = [number for number in numbers if abs(number) < 2**53]
    between = [(low + high) / 2 for low, high in pairwise(fractional)]
    text = "".join(literal for literal in literals if isinstance(literal, str)) + "?"
    return [*literals, *near, *between, text]
