"""A layered layout for any directed graph whose nodes and labels have sizes. It knows nothing of workflows.

Nodes take the even rows. An arrow has a slot of its own in every row that it crosses, and its label sits in
one of them, so no arrow runs through a node or a label.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from swc.graph.ranking import rank
from swc.graph.rows import Slot, arrange, straighten

Size: TypeAlias = tuple[float, float]
Point: TypeAlias = tuple[float, float]

MAX_SLOTS = 300_000
MARGIN = 20
_ROW_GAP = 24


class TooTangled(Exception):
    """The arrows cross more than `MAX_SLOTS` rows between them."""


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Link(NamedTuple):
    source: str
    target: str
    label: Size = (0, 0)


class Route(NamedTuple):
    """An arrow from its source to its target. It is upright at each point: join them as `path` does."""

    points: list[Point]
    label: Box

    @property
    def path(self) -> str:
        """Give the arrow as the data of an SVG path."""
        parts = [f"M{self.points[0][0]:.1f} {self.points[0][1]:.1f}"]
        for (x0, y0), (x1, y1) in pairwise(self.points):
            middle = (y0 + y1) / 2 if y0 != y1 else y0 + _ROW_GAP / 2
            curve = f"C{x0:.1f} {middle:.1f} {x1:.1f} {middle:.1f} {x1:.1f} {y1:.1f}"
            parts.append(f"V{y1:.1f}" if abs(x0 - x1) < 0.05 else curve)
        return "".join(parts)


class Layout(NamedTuple):
    """`routes` are in the order of the links."""

    width: float
    height: float
    boxes: dict[str, Box]
    routes: list[Route]


def lay_out(nodes: Mapping[str, Size], links: Sequence[Link]) -> Layout:
    """Place `nodes` from the top down, starting with the first. The same input gives the same layout."""
    ranks = rank(list(nodes), [(link.source, link.target) for link in links])
    if sum(2 * abs(ranks[link.source] - ranks[link.target]) for link in links) > MAX_SLOTS:
        raise TooTangled
    slots = {key: Slot(2 * ranks[key], *size, is_node=True) for key, size in nodes.items()}
    chains = [_chain(slots[link.source], slots[link.target], link.label) for link in links]
    everything = [*slots.values(), *(slot for chain in chains for slot in chain if not slot.is_node)]
    rows = arrange(everything)
    straighten(rows, [chain[1:-1] for chain in chains])

    shift = MARGIN - min(slot.x - slot.width / 2 for slot in everything)
    bands, top = [], float(MARGIN)
    for row in rows:
        bands.append((top, top + max((slot.height for slot in row), default=0)))
        top = bands[-1][1] + _ROW_GAP
    for slot in everything:
        slot.x += shift
    ports = _ports(chains)
    return Layout(
        max(slot.x + slot.width / 2 for slot in everything) + MARGIN,
        bands[-1][1] + MARGIN,
        {key: _box(slot, bands) for key, slot in slots.items()},
        [_route(chain, ports[index, 0], ports[index, -1], bands) for index, chain in enumerate(chains)],
    )


def _chain(source: Slot, target: Slot, label: Size) -> list[Slot]:
    """Give the slots that an arrow passes, its ends included. The label is in the second."""
    step = -1 if target.row < source.row else 1
    chain = [source, Slot(source.row + step, *label)]
    chain += [Slot(row, 0, 0) for row in range(source.row + 2 * step, target.row, step)]
    for one, other in pairwise(chain if source is target else [*chain, target]):
        upper, lower = (one, other)[::step]
        upper.below.append(lower)
        lower.above.append(upper)
    return [*chain, target]


def _ports(chains: list[list[Slot]]) -> dict[tuple[int, int], float]:
    """Spread the arrows on each side of a node, each as near to where it leads as its share allows."""
    sides: dict[tuple[Slot, bool], list[tuple[float, int, int]]] = defaultdict(list)
    for index, chain in enumerate(chains):
        for end, neighbour in ((0, chain[1]), (-1, chain[-2])):
            sides[chain[end], neighbour.row > chain[end].row].append((neighbour.x, index, -end))
    ports = {}
    for (node, _), ends in sides.items():
        share = node.width * 0.7 / len(ends)
        for place, (towards, index, end) in enumerate(sorted(ends)):
            middle = node.x + (place + 0.5 - len(ends) / 2) * share
            play = max(share / 2 - 8, 0)
            ports[index, -end] = min(max(towards, middle - play), middle + play)
    return ports


def _route(chain: list[Slot], leaves: float, arrives: float, bands: list[Point]) -> Route:
    source, label, target = chain[0], chain[1], chain[-1]
    if source is target:
        top, box = bands[label.row][0], _box(label, bands)
        turn = [(label.x - 6, top - 4), (label.x + 6, top - 4)]
        points = [*_stem(source, leaves, bands, True), *turn, *_stem(source, arrives, bands, True)[::-1]]
        return Route(points, box._replace(y=top + 6 if box.y > top + 6 else box.y))
    down = target.row > source.row
    points = _stem(source, leaves, bands, down)
    for slot in chain[1:-1]:
        points += [(slot.x, y) for y in bands[slot.row][:: 1 if down else -1]]
    points += _stem(target, arrives, bands, not down)[::-1]
    return Route(points, _box(label, bands))


def _stem(node: Slot, x: float, bands: list[Point], down: bool) -> list[Point]:
    """Go straight from a node's side to just past its row, so that an arrowhead stands upright."""
    box, (top, bottom) = _box(node, bands), bands[node.row]
    return [(x, box.y + box.height), (x, bottom + 5)] if down else [(x, box.y), (x, top - 5)]


def _box(slot: Slot, bands: list[Point]) -> Box:
    return Box(slot.x - slot.width / 2, (sum(bands[slot.row]) - slot.height) / 2, slot.width, slot.height)
