"""Left to right within each row of a layered layout: first an order with few crossings, then positions."""

from bisect import bisect_right, insort
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from math import inf
from operator import attrgetter

_EFFORT = 200_000
"""Slots times sweeps. Small graphs get all the sweeps that help, and huge ones a few."""

_X = attrgetter("x")


class Slot:
    """Room for a node, a label or a passing arrow. `x` is its middle."""

    __slots__ = ("above", "below", "height", "is_node", "row", "width", "x")

    def __init__(self, row: int, width: float, height: float, is_node: bool = False) -> None:
        self.row, self.width, self.height, self.is_node = row, width, height, is_node
        self.above: list[Slot] = []
        self.below: list[Slot] = []
        self.x = 0.0


def arrange(slots: Sequence[Slot]) -> list[list[Slot]]:
    """Sort `slots` into rows, and set the `x` of each."""
    rows: list[list[Slot]] = [[] for _ in range(max(slot.row for slot in slots) + 1)]
    for slot in slots:
        rows[slot.row].append(slot)
    sweeps = max(2, min(40, _EFFORT // len(slots)))
    rows = _untangle(rows, sweeps // 2)
    spaced = [(row, list(accumulate(map(_distance, row, row[1:]), initial=0.0))) for row in rows]
    for row, offsets in spaced:
        _place(row, offsets, [(0.0, 1.0)] * len(row))
    for sweep in range(sweeps):
        for row, offsets in spaced[:: -1 if sweep % 2 else 1]:
            _place(row, offsets, map(_wish, row))
    return rows


def straighten(rows: list[list[Slot]], chains: Sequence[Sequence[Slot]]) -> None:
    """Line up each stretch of a chain that has the room, without moving anything else."""
    left = {b: a for row in rows for a, b in pairwise(row)}
    right = {a: b for b, a in left.items()}
    for chain in sorted(chains, key=len, reverse=True):
        stretches: list[tuple[list[Slot], float, float]] = []
        for slot in chain:
            low = left[slot].x + _distance(left[slot], slot) if slot in left else -inf
            high = right[slot].x - _distance(slot, right[slot]) if slot in right else inf
            members: list[Slot] = []
            if stretches and max(low, stretches[-1][1]) <= min(high, stretches[-1][2]):
                members, lowest, highest = stretches.pop()
                low, high = max(low, lowest), min(high, highest)
            members.append(slot)
            stretches.append((members, low, high))
        for members, low, high in stretches:
            x = min(max(sum(slot.x for slot in members) / len(members), low), high)
            for slot in members:
                slot.x = x


def _distance(left: Slot, right: Slot) -> float:
    """Give the least distance between the middles of two neighbours."""
    return (left.width + right.width) / 2 + (28 if left.is_node and right.is_node else 16)


def _untangle(rows: list[list[Slot]], sweeps: int) -> list[list[Slot]]:
    """Sort each row by where its neighbours are, downwards and upwards in turn, and keep the best."""
    for row in rows:
        _number(row)
    best, fewest = rows, inf
    for sweep in range(sweeps):
        upwards = sweep % 2 == 1
        for row in rows[:: -1 if upwards else 1]:
            if sweep % 4 > 1:
                row.reverse()  # Ties then fall the other way, which gets out of some dead ends.
            row.sort(key=_middle_below if upwards else _middle_above)
            _number(row)
        if (crossings := sum(map(_crossings, rows))) < fewest:
            best, fewest = [list(row) for row in rows], crossings
        if fewest == 0:
            break
    return best


def _number(row: list[Slot]) -> None:
    for index, slot in enumerate(row):
        slot.x = (index + 0.5) / len(row)


def _middle_above(slot: Slot) -> float:
    return sum(map(_X, slot.above)) / len(slot.above) if slot.above else slot.x


def _middle_below(slot: Slot) -> float:
    return sum(map(_X, slot.below)) / len(slot.below) if slot.below else slot.x


def _crossings(row: list[Slot]) -> int:
    ends: list[float] = []
    count = 0
    for slot in row:
        for end in sorted(map(_X, slot.below)):
            count += len(ends) - bisect_right(ends, end)
            insort(ends, end)
    return count


def _wish(slot: Slot) -> tuple[float, float]:
    """Give where `slot` would be in line with its neighbours, and how much that matters.

    A long arrow bends least if its own slots count most.
    """
    total, weights = slot.x * 0.01, 0.01
    for other in slot.above + slot.below:
        weight = 1 if slot.is_node or other.is_node else 6
        total += other.x * weight
        weights += weight
    return total / weights, weights


def _place(row: list[Slot], offsets: list[float], wishes: Iterable[tuple[float, float]]) -> None:
    """Put the slots as near their wishes as their least `offsets` allow, by pooling those that collide."""
    pools: list[tuple[float, float, int]] = []
    for (wish, weight), offset in zip(wishes, offsets, strict=False):
        pool = (wish - offset, weight, 1)
        while pools and pools[-1][0] > pool[0]:
            other = pools.pop()
            both = pool[1] + other[1]
            pool = ((pool[0] * pool[1] + other[0] * other[1]) / both, both, pool[2] + other[2])
        pools.append(pool)
    index = 0
    for base, _, size in pools:
        for _ in range(size):
            row[index].x = base + offsets[index]
            index += 1
