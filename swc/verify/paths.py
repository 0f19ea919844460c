"""From sets back to single runs: a shortest path to a goal."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from swc.verify.arrows import Add, Arrow, Either, Forget, Keep, Operation, Operations, apply, tested, undo
from swc.verify.report import Undecided
from swc.verify.search import Leap, Reached, by_source, spread
from swc.verify.sets import EVERYTHING, NOTHING, Point, Set, Space, below, pick, support

GOAL = -1
"""The node that a search looks for."""

LONGEST_RUN = 500_000
_SHORTEST_ALLOWANCE = 600_000
_MOST_LAYERS = 4_000


class Hop(NamedTuple):
    """An arrow taken. Every turn of a loop that was leapt over has the points of the first."""

    arrow: Arrow
    before: Point
    after: Point


def shortest_path(space: Space, arrows: Sequence[Arrow], seeds: Mapping[int, Set]) -> list[Hop] | None:
    """Find a path from `seeds` to GOAL with the fewest steps.

    Where the search by length would take too long, the path is read from the order of discovery instead.
    """
    try:
        with space.allowance(_SHORTEST_ALLOWANCE):
            return _refine(space, arrows, seeds)
    except Undecided:
        reached = spread(space, arrows, seeds)
        return path_to(reached, GOAL, pick(reached.at[GOAL])) if GOAL in reached.at else None


def path_to(reached: Reached, node: int, point: Point) -> list[Hop]:
    """Read from the history of a search how it first came to `point`."""
    space = reached.space
    hops: list[Hop] = []
    while True:
        history = reached.history[node]
        _, cause, before = history[bisect_left(history, True, key=lambda g: bool(below(g.points, point)))]
        if cause is None:
            return hops[::-1]
        if len(hops) + (cause.times * len(cause.loop) if isinstance(cause, Leap) else 1) > LONGEST_RUN:
            raise Undecided(f"the run that would show it has over {LONGEST_RUN:,} steps")
        if isinstance(cause, Leap):
            point = _plus(point, cause.amounts, -cause.times)
            turn = follow(space, cause.loop, space.only(point), space.only(_plus(point, cause.amounts, 1)))
            hops += turn[::-1] * cause.times
        else:
            earlier = pick(space.both(before, apply(space, undo(cause.operations), space.only(point))))
            hops.append(Hop(cause, earlier, point))
            node, point = cause.source, earlier


def midway(space: Space, hop: Hop, count: int) -> Point:
    """Return a point that `hop` can pass through after its first `count` operations."""
    head, tail = hop.arrow.operations[:count], hop.arrow.operations[count:]
    reachable = apply(space, head, space.only(hop.before))
    return pick(space.both(reachable, apply(space, undo(tail), space.only(hop.after))))


def follow(space: Space, arrows: Sequence[Arrow], start: Set, end: Set = EVERYTHING) -> list[Hop]:
    """Find points along `arrows` from `start` to `end`. The list is empty if there are none."""
    sets = [start]
    for arrow in arrows:
        sets.append(apply(space, arrow.operations, sets[-1]))
    last = space.both(sets.pop(), end)
    if not last:
        return []
    hops, point = [], pick(last)
    for arrow, points in zip(reversed(arrows), reversed(sets), strict=True):
        earlier = pick(space.both(points, apply(space, undo(arrow.operations), space.only(point))))
        hops.append(Hop(arrow, earlier, point))
        point = earlier
    return hops[::-1]


def _refine(space: Space, arrows: Sequence[Arrow], seeds: Mapping[int, Set]) -> list[Hop] | None:
    """Search with as few counters as will do: a shortest path that ignores some, and is real, is shortest."""
    counters = {
        each.dimension.level for arrow in arrows for each in arrow.operations if isinstance(each, Add)
    }
    ignored = counters - tested(
        [each for arrow in arrows if arrow.target == GOAL for each in arrow.operations]
    )
    while True:
        space.spend(4 * len(arrows))
        # Each rough arrow is numbered by its place in `arrows`.
        rough = [
            arrow._replace(operations=_ignoring(space, arrow.operations, ignored), edge=index)
            for index, arrow in enumerate(arrows)
        ]
        reached = _by_length(space, rough, {n: _blurred(space, s, ignored) for n, s in seeds.items()})
        if GOAL not in reached.at:
            return None
        path = [arrows[hop.arrow.edge] for hop in path_to(reached, GOAL, pick(reached.at[GOAL]))]
        if hops := follow(space, path, seeds[path[0].source]):
            return hops
        ignored -= tested([each for arrow in path for each in arrow.operations]) & ignored or ignored


def _by_length(space: Space, arrows: Sequence[Arrow], seeds: Mapping[int, Set]) -> Reached:
    reached = Reached(space, seeds)
    free = by_source(arrow for arrow in arrows if arrow.free)
    steps = by_source(arrow for arrow in arrows if not arrow.free)

    def advance(leaving: Mapping[int, list[Arrow]], frontier: Mapping[int, Set]) -> dict[int, Set]:
        found: dict[int, Set] = {}
        for node, points in frontier.items():
            space.spend(1 + len(leaving[node]))
            for arrow in leaving[node]:
                known = reached.at.get(arrow.target, NOTHING)
                fresh = space.without(apply(space, arrow.operations, points), known)
                if reached.add(arrow.target, fresh, arrow, points):
                    found[arrow.target] = space.either(found.get(arrow.target, NOTHING), fresh)
        return found

    layer = dict(reached.at)
    while layer and GOAL not in reached.at:
        space.spend(_SHORTEST_ALLOWANCE // _MOST_LAYERS)
        settling = layer
        while settling := advance(free, settling):
            layer |= {node: space.either(layer.get(node, NOTHING), more) for node, more in settling.items()}
        if GOAL not in reached.at:
            layer = advance(steps, layer)
    return reached


def _ignoring(space: Space, operations: Operations, levels: set[int]) -> Operations:
    if not levels:
        return operations
    kept: list[Operation] = []
    for each in operations:
        if isinstance(each, Keep):
            kept.append(Keep(_blurred(space, each.points, levels)))
        elif isinstance(each, Either | Forget) or each.dimension.level not in levels:
            kept.append(each)
    return kept


def _blurred(space: Space, points: Set, levels: set[int]) -> Set:
    for level in support(points) & levels:
        points = space.forget(points, level)
    return points


def _plus(point: Point, amounts: Mapping[int, int], times: int) -> Point:
    return {**point, **{level: point.get(level, 0) + amount * times for level, amount in amounts.items()}}
