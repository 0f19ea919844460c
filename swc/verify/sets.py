"""Sets of points with integer coordinates, as decision diagrams over intervals.

A node cuts one dimension into intervals and holds, for each, a set over the dimensions below. Nodes are
shared, so equal sets are one object. A counter's range costs one node however long it is, and independent
dimensions cost their sum and not their product.
"""

import sys
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from swc.verify.report import Undecided

BUDGET = 12_000_000
"""The work allowed for one workflow, in units of one interval visited. It is no time, so machines agree."""

SPARE = 4_000_000
"""The further work that all optional computations share, such as the searches for shortest runs."""

_MEMO_SIZE = 300_000
_NEW_NODE = 4
"""What a new node costs besides. Nodes are never freed, so this makes the budget bound memory too."""
_LEAF = 1 << 40
_MOST_LEVELS = 4_000

# Sets are as deep as a workflow has values and comparisons, and are walked by recursion.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 3 * _MOST_LEVELS))


class Set:
    """`parts[i]` holds for values from `cuts[i - 1]` up to, and not including, `cuts[i]`."""

    __slots__ = ("cuts", "level", "parts")

    def __init__(self, level: int, cuts: tuple[int, ...] = (), parts: tuple["Set", ...] = ()) -> None:
        self.level = level
        self.cuts = cuts
        self.parts = parts

    def __bool__(self) -> bool:
        return self is not NOTHING


NOTHING = Set(_LEAF)
EVERYTHING = Set(_LEAF)


class Dimension(NamedTuple):
    """A coordinate. Values from `high` up count as one value, and so do values from `low` down."""

    level: int
    low: int | None = None
    high: int | None = None


Point: TypeAlias = Mapping[int, int]
"""A value for each level. One that is left out is 0."""

_Memo: TypeAlias = dict[tuple[object, ...], Set]


class Space:
    """The dimensions of one analysis, its shared nodes and its budget."""

    def __init__(self) -> None:
        self.dimensions: dict[int, Dimension] = {}
        self._roles: dict[str, list[int]] = {}
        self._twins: dict[str, list[int]] = {}
        self._levels = self.work = 0
        self._budget, self._spare = BUDGET, SPARE
        self._nodes: _Memo = {}
        self._both: _Memo = {}
        self._either: _Memo = {}
        self._without: _Memo = {}
        self._changed: _Memo = {}

    def dimension(self, low: int | None = None, high: int | None = None, role: str = "") -> Dimension:
        """Add a dimension above the others. Its level is negative."""
        self._count_level()
        if self._twins.get(role):
            level = self._twins[role].pop(0) - 1
        else:
            level = -2 * (len(self.dimensions) + 1)
            self._roles.setdefault(role, []).append(level)
        self.dimensions[level] = Dimension(level, low, high)
        return self.dimensions[level]

    def scratch_level(self) -> int:
        """Add a level below every dimension, for a value that is removed again before sets are spread."""
        return _LEAF - self._count_level()

    def _count_level(self) -> int:
        self._levels += 1
        if self._levels > _MOST_LEVELS:
            raise Undecided(f"it has over {_MOST_LEVELS:,} distinct values and comparisons to follow")
        return self._levels

    def begin_twins(self) -> None:
        """Put each new dimension beside an earlier one of the same role.

        Two dimensions that keep equal values are cheap side by side, and multiply the set's size if apart.
        """
        self._twins, self._roles = self._roles, {}

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self._budget:
            raise Undecided("it has too many combinations of states and data to follow")

    @contextmanager
    def allowance(self, work: int) -> Iterator[None]:
        """Give an optional computation a budget of its own, which the main one does not pay for."""
        saved = self.work, self._budget
        self.work, self._budget = 0, min(work, self._spare)
        try:
            self.spend(1)
            yield
        finally:
            self._spare -= self.work
            self.work, self._budget = saved

    def between(self, level: int, low: int | None, high: int | None) -> Set:
        """Return the points whose value at `level` is from `low` to `high`, both included."""
        if low is None:
            return EVERYTHING if high is None else self.node(level, [high + 1], [EVERYTHING, NOTHING])
        if high is None:
            return self.node(level, [low], [NOTHING, EVERYTHING])
        return self.node(level, [low, high + 1], [NOTHING, EVERYTHING, NOTHING]) if low <= high else NOTHING

    def equals(self, dimension: Dimension, value: int) -> Set:
        level, low, high = dimension
        if high is not None and value >= high:
            return EVERYTHING if low == high else self.between(level, high, None)
        if low is not None and value <= low:
            return self.between(level, None, low)
        return self.between(level, value, value)

    def only(self, point: Point, levels: Iterable[int] | None = None) -> Set:
        """Return the points that agree with `point` at `levels`, by default all."""
        chosen = sorted(self.dimensions if levels is None else levels, reverse=True)
        return self.intersection(self.equals(self.dimensions[level], point.get(level, 0)) for level in chosen)

    def both(self, a: Set, b: Set) -> Set:
        if a is b or b is EVERYTHING or a is NOTHING:
            return a
        return b if a is EVERYTHING or b is NOTHING else self._merge(self.both, self._both, a, b)

    def either(self, a: Set, b: Set) -> Set:
        if a is b or b is NOTHING or a is EVERYTHING:
            return a
        return b if a is NOTHING or b is EVERYTHING else self._merge(self.either, self._either, a, b)

    def without(self, a: Set, b: Set) -> Set:
        if a is b or b is EVERYTHING or a is NOTHING:
            return NOTHING
        return a if b is NOTHING else self._merge(self.without, self._without, a, b)

    def intersection(self, sets: Iterable[Set]) -> Set:
        result = EVERYTHING
        for each in sets:
            result = self.both(each, result)
        return result

    def union(self, sets: Iterable[Set]) -> Set:
        result = NOTHING
        for each in sets:
            result = self.either(each, result)
        return result

    def forget(self, points: Set, level: int) -> Set:
        """Let `points` take any value at `level`."""
        return self._change(points, level, None)

    def onto(self, points: Set, level: int) -> Set:
        """Return the values that `points` have at `level`, with every other dimension free."""
        for other in sorted(support(points) - {level}):
            points = self.forget(points, other)
        return points

    def shift(self, points: Set, level: int, amount: int) -> Set:
        """Add `amount` at `level`, with no regard for the dimension's ends."""
        return self._change(points, level, amount)

    def node(self, level: int, cuts: Iterable[int], parts: list[Set]) -> Set:
        """Return the one set with these intervals."""
        kept_cuts, kept = [], [parts[0]]
        for cut, part in zip(cuts, parts[1:], strict=True):
            if part is not kept[-1]:
                kept_cuts.append(cut)
                kept.append(part)
        self.spend(len(parts) + 2)
        if not kept_cuts:
            return kept[0]
        key = (level, tuple(kept_cuts), tuple(kept))
        found = self._nodes.get(key)
        if found is None:
            self.work += _NEW_NODE
            found = self._nodes[key] = Set(*key)
        return found

    def _merge(self, combine: Callable[[Set, Set], Set], memo: _Memo, a: Set, b: Set) -> Set:
        found = memo.get((a, b))
        if found is not None:
            return found
        if a.level < b.level:
            found = self.node(a.level, a.cuts, [combine(part, b) for part in a.parts])
        elif b.level < a.level:
            found = self.node(b.level, b.cuts, [combine(a, part) for part in b.parts])
        else:
            cuts = sorted({*a.cuts, *b.cuts})
            parts = [combine(a.parts[0], b.parts[0])]
            parts += [
                combine(a.parts[bisect_right(a.cuts, cut)], b.parts[bisect_right(b.cuts, cut)])
                for cut in cuts
            ]
            found = self.node(a.level, cuts, parts)
        return _remember(memo, (a, b), found)

    def _change(self, points: Set, level: int, amount: int | None) -> Set:
        if points.level > level:
            return points
        found = self._changed.get((points, level, amount))
        if found is not None:
            return found
        if points.level < level:
            parts = [self._change(part, level, amount) for part in points.parts]
            found = self.node(points.level, points.cuts, parts)
        elif amount is None:
            found = self.union(points.parts)
        else:
            found = self.node(level, [cut + amount for cut in points.cuts], list(points.parts))
        return _remember(self._changed, (points, level, amount), found)


def pick(points: Set) -> dict[int, int]:
    """Return a member of `points`, with each value as near to 0 as those above it allow."""
    point = {}
    while points is not EVERYTHING:
        lows, highs = (None, *points.cuts), (*points.cuts, None)
        choices = [
            (_nearest_zero(low, high), part)
            for low, high, part in zip(lows, highs, points.parts, strict=True)
            if part
        ]
        point[points.level], points = min(choices, key=lambda choice: abs(choice[0]))
    return point


def below(points: Set, point: Point) -> Set:
    """Fix every dimension to its value in `point`. What is left is over scratch levels, if any."""
    while points.level < 0:
        points = points.parts[bisect_right(points.cuts, point.get(points.level, 0))]
    return points


def support(*sets: Set) -> set[int]:
    """Return the levels that membership of `sets` depends on."""
    seen, waiting = set(sets), list(sets)
    while waiting:
        fresh = set(waiting.pop().parts) - seen
        seen |= fresh
        waiting += fresh
    return {each.level for each in seen if each.parts}


def _nearest_zero(low: int | None, end: int | None) -> int:
    if low is not None and low > 0:
        return low
    return end - 1 if end is not None and end <= 0 else 0


def _remember(memo: _Memo, key: tuple[object, ...], value: Set) -> Set:
    if len(memo) > _MEMO_SIZE:
        memo.clear()
    memo[key] = value
    return value
