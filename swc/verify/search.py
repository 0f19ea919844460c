"""Spreading sets of points along arrows until nothing new is found."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from heapq import heappop, heappush
from typing import NamedTuple

from swc.verify.arrows import Add, Arrow, Forget, apply, flatten, undo
from swc.verify.sets import NOTHING, Set, Space, pick
from swc_runtime.engine.automaton import EMPTY

_PATIENCE = 6
"""How often a node may grow before the search looks for a loop to run through at once."""


class Leap(NamedTuple):
    """`times` turns of a loop, each of which adds `amounts` by level and changes nothing else."""

    loop: list[Arrow]
    amounts: dict[int, int]
    times: int


class Growth(NamedTuple):
    """A node's set grew to `points`, by way of `cause` from the points `before`. A seed has no cause."""

    points: Set
    cause: Arrow | Leap | None = None
    before: Set = NOTHING


class Reached:
    """The points found at each node, and the history that a path to any of them can be read from."""

    def __init__(self, space: Space, seeds: Mapping[int, Set]) -> None:
        self.space = space
        self.at = {node: points for node, points in seeds.items() if points}
        self.history = defaultdict(list, {node: [Growth(points)] for node, points in self.at.items()})

    def add(self, node: int, points: Set, cause: Arrow | Leap, before: Set) -> bool:
        """Take in `points`, and tell whether any is new."""
        known = self.at.get(node, NOTHING)
        grown = self.space.either(known, points)
        if grown is not known:
            self.at[node] = grown
            self.history[node].append(Growth(grown, cause, before))
        return grown is not known

    def through(self, arrow: Arrow) -> Set:
        """Return the points that `arrow` leads to from those found."""
        return apply(self.space, arrow.operations, self.at.get(arrow.source, NOTHING))


def by_source(arrows: Iterable[Arrow]) -> dict[int, list[Arrow]]:
    leaving = defaultdict(list)
    for arrow in arrows:
        leaving[arrow.source].append(arrow)
    return leaving


def spread(
    space: Space,
    arrows: Iterable[Arrow] | dict[int, list[Arrow]],
    seeds: Mapping[int, Set],
    order: int = 1,
    tiers: Mapping[int, int] = EMPTY,
) -> Reached:
    """Find every point that `arrows` lead to from `seeds`. Low nodes go first, or with `order` -1, high.

    Arrows may be given by source, in a dictionary that makes them only for the nodes asked for.
    A node with a tier in `tiers` waits for those of lower tiers.
    """
    reached = Reached(space, seeds)
    leaving = arrows if isinstance(arrows, dict) else by_source(arrows)
    last: dict[int, Arrow] = {}
    growths: dict[int, int] = defaultdict(int)
    # A node's arrows take turns, and each is due once more after the node grows.
    due: dict[int, int] = defaultdict(int)
    turns: dict[int, int] = defaultdict(int)
    queue: list[tuple[int, int]] = []

    def wake(node: int) -> None:
        if not due[node] and leaving[node]:
            heappush(queue, (tiers.get(node, 0), node * order))
        due[node] = len(leaving[node])

    for node in reached.at:
        wake(node)
    while queue:
        node = queue[0][1] * order
        arrow, before = leaving[node][turns[node] % len(leaving[node])], reached.at[node]
        turns[node] += 1
        due[node] -= 1
        if not due[node]:
            heappop(queue)
        space.spend(2 + len(arrow.operations))
        if reached.add(arrow.target, apply(space, arrow.operations, before), arrow, before):
            last[arrow.target] = arrow
            growths[arrow.target] += 1
            wake(arrow.target)
            if growths[arrow.target] > _PATIENCE and (loop := _loop_behind(arrow.target, last, growths)):
                _run_through(reached, loop)
                wake(loop[0].source)
    return reached


def _loop_behind(node: int, last: Mapping[int, Arrow], growths: dict[int, int]) -> list[Arrow]:
    """Follow the latest growth back from `node` to the loop that feeds it, if there is one."""
    walked: dict[int, Arrow] = {}
    while node in last and node not in walked:
        growths[node] = 0
        walked[node] = last[node]
        node = last[node].source
    if node not in walked:
        return []
    return list(walked.values())[list(walked).index(node) :][::-1]


def _run_through(reached: Reached, loop: list[Arrow]) -> None:
    """Add what any number of turns of a counting loop leads to, doubling the number each time."""
    space, node = reached.space, loop[0].source
    operations = [operation for arrow in loop for operation in arrow.operations]
    fixed = {each.level for each in flatten(operations) if isinstance(each, Forget)}
    amounts: dict[int, int] = defaultdict(int)
    for each in operations:
        if isinstance(each, Add) and each.dimension.level not in fixed:
            amounts[each.dimension.level] += each.amount
    if not any(amounts.values()):
        return
    fresh = space.without(apply(space, operations, reached.at[node]), reached.at[node])
    if not fresh:
        return

    # A turn is a plain shift only for points that come back with the same values where the loop
    # overwrites them, and whose counters stay clear of their ends. One new point shows which to follow.
    sample = pick(fresh)
    clear = {level: _clear_of_ends(space, level) for level in amounts}
    fixed |= {level for level in amounts if not space.both(clear[level], space.only(sample, [level]))}
    amounts = {level: amount for level, amount in amounts.items() if level not in fixed}
    steady = space.intersection([space.only(sample, fixed), *(clear[level] for level in amounts)])
    able = space.both(steady, apply(space, undo(operations), steady))

    times = 1
    while reached.add(
        node,
        _moved(space, space.both(reached.at[node], able), amounts, times),
        Leap(loop, amounts, times),
        able,
    ):
        able = space.both(able, _moved(space, able, amounts, -times))
        times *= 2


def _clear_of_ends(space: Space, level: int) -> Set:
    _, low, high = space.dimensions[level]
    return space.between(level, None if low is None else low + 1, None if high is None else high - 1)


def _moved(space: Space, points: Set, amounts: Mapping[int, int], times: int) -> Set:
    for level, amount in amounts.items():
        points = space.shift(points, level, amount * times)
    return points
