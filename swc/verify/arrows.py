"""Arrows between the nodes of a graph, each with what it does to a set of points.

Every operation can be turned round, so one search serves both directions.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from swc.verify.sets import NOTHING, Dimension, Set, Space, support


class Keep(NamedTuple):
    """Go on only with these points."""

    points: Set


class Forget(NamedTuple):
    """Let a dimension take any value."""

    level: int


class Add(NamedTuple):
    dimension: Dimension
    amount: int


class Either(NamedTuple):
    """Do any one of these."""

    options: tuple["Operations", ...]


Operation: TypeAlias = Keep | Forget | Add | Either
Operations: TypeAlias = Sequence[Operation]


class Arrow(NamedTuple):
    """`edge` numbers what the arrow stands for. A `free` arrow finishes a step and adds none to a run."""

    source: int
    target: int
    operations: Operations
    edge: int = -1
    free: bool = True


def assign(space: Space, dimension: Dimension, value: int) -> Operations:
    return Forget(dimension.level), Keep(space.equals(dimension, value))


def apply(space: Space, operations: Operations, points: Set) -> Set:
    """Return where `operations` take `points`."""
    for operation in operations:
        if points is NOTHING:
            break
        if isinstance(operation, Keep):
            points = space.both(points, operation.points)
        elif isinstance(operation, Forget):
            points = space.forget(points, operation.level)
        elif isinstance(operation, Add):
            points = _add(space, points, *operation)
        else:
            points = space.union([apply(space, option, points) for option in operation.options])
    return points


def undo(operations: Operations) -> Operations:
    """Return the operations that lead from a set to all the points that `operations` can take into it."""
    return [_undone(operation) for operation in reversed(operations)]


def backwards(arrows: Iterable[Arrow], within: dict[int, Set]) -> list[Arrow]:
    """Turn `arrows` round, and keep them to the points `within` each node."""
    return [
        Arrow(target, source, [*undo(operations), Keep(within[source])], edge, free)
        for source, target, operations, edge, free in arrows
        if source in within
    ][::-1]


def flatten(operations: Operations) -> Iterator[Keep | Forget | Add]:
    for operation in operations:
        if isinstance(operation, Either):
            for option in operation.options:
                yield from flatten(option)
        else:
            yield operation


def tested(operations: Operations) -> set[int]:
    """Return the levels that decide whether `operations` let a point through."""
    return support(*(each.points for each in flatten(operations) if isinstance(each, Keep)))


def _undone(operation: Operation) -> Operation:
    if isinstance(operation, Add):
        return Add(operation.dimension, -operation.amount)
    return Either(tuple(map(undo, operation.options))) if isinstance(operation, Either) else operation


def _add(space: Space, points: Set, dimension: Dimension, amount: int) -> Set:
    points = space.shift(points, dimension.level, amount)
    for end in (dimension.low, dimension.high):
        if end is not None and (past := space.both(points, beyond := space.equals(dimension, end))):
            points = space.either(points, space.both(space.forget(past, dimension.level), beyond))
    return points
