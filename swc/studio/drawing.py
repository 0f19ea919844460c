"""A workflow as shapes with coordinates, for the page to draw."""

import math
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from swc.compiler import Compilation
from swc.graph.layout import MARGIN, Box, Point, Route, TooTangled
from swc.graph.picture import Edge, Node, Picture, picture
from swc.graph.svg import arrange
from swc.studio.positions import positions
from swc.syntax import tree
from swc_runtime.runs.types import Record
from swc_runtime.terminal import one_line

_BEND = 110
"""How far apart the arrows between two dragged states bow."""

_arranged = lru_cache(8)(arrange)
"""Most edits, and every drag, leave the picture as it was."""


def drawing(compiled: Compilation) -> Record | None:
    """Lay out a file. `rough` says that it has mistakes of syntax or names. None is for too many arrows."""
    file = compiled.trees.get(compiled.file, tree.File(()))
    shown = picture(compiled.program, brief=True) if compiled.program else _rough(file)
    try:
        layout = _arranged(shown._replace(edges=tuple(edge._replace(span=None) for edge in shown.edges)))
    except TooTangled:
        return None
    boxes = layout.boxes | _dragged(shown, layout.boxes, positions(file))
    between: Counter[tuple[str, str]] = Counter()
    joined = {(edge.source, edge.target) for edge in shown.edges}
    edges = []
    for edge, route in zip(shown.edges, layout.routes, strict=True):
        was, now = ((each[edge.source], each[edge.target]) for each in (layout.boxes, boxes))
        shifts = {(round(new.x - old.x), round(new.y - old.y)) for old, new in zip(was, now, strict=True)}
        if len(shifts) == 1:
            shape = _routed(route, *shifts.pop())
        else:
            between[edge.source, edge.target] += 1
            has_twin = (edge.target, edge.source) in joined
            shape = _direct(*now, route.label, between[edge.source, edge.target] - (0.4 if has_twin else 1))
        line = edge.span.line if edge.span and edge.span.file == compiled.file else None
        facts = {name: getattr(edge, name) for name in ("source", "target", "label", "asks", "indirect")}
        edges.append({**facts, **shape, "line": line})
    return {
        "nodes": [{**node._asdict(), "box": _rounded(boxes[node.key])} for node in shown.nodes],
        "edges": edges,
        "extent": _extent([*boxes.values(), *(Box(*edge["box"]) for edge in edges)]),
        "rough": compiled.program is None,
        "dragged": boxes != layout.boxes,
    }


def _rough(file: tree.File) -> Picture:
    """Picture the states and plain transitions of a file that does not resolve."""
    states = {node.name.text: node for node in file.statements if isinstance(node, tree.State)}
    keys = {name: f"s{index}" for index, name in enumerate(states)}
    nodes = [
        Node(keys[name], "working" if node.kind == "state" else node.kind, one_line(name[:60]), state=name)
        for name, node in states.items()
    ]
    edges = [
        Edge(keys[name], keys[rule.target.text], (one_line(rule.event.text[:40]),), span=rule.span)
        for name, node in states.items()
        for rule in node.rules
        if isinstance(rule, tree.On) and isinstance(rule.target, tree.Name) and rule.target.text in keys
    ]
    starts = [node.state.text for node in file.statements if isinstance(node, tree.Start)]
    first = [Edge("start", keys[name]) for name in (*starts, *states) if name in keys][:1]
    return Picture("", (Node("start", "start", ""), *nodes), (*first, *edges))


def _dragged(shown: Picture, boxes: Mapping[str, Box], middles: Mapping[str, Point]) -> dict[str, Box]:
    moved = {
        node.key: _around(middles[node.state], boxes[node.key])
        for node in shown.nodes
        if node.state is not None and node.state in middles
    }
    for first in (edge.target for edge in shown.edges if edge.source == "start" and edge.target in moved):
        dot, old, new = boxes["start"], boxes[first], moved[first]
        moved["start"] = dot._replace(x=dot.x + new.x - old.x, y=dot.y + new.y - old.y)
    return moved


def _routed(route: Route, dx: float, dy: float) -> Record:
    points = [(x + dx, y + dy) for x, y in route.points]
    (_, before), (x, y) = points[-2:]
    back = (x, y + (4 if before > y else -4))
    label = route.label._replace(x=route.label.x + dx, y=route.label.y + dy)
    path = route._replace(points=[*points[:-1], back]).path
    return {"path": path, "head": _head(back, (x, y)), "box": _rounded(label)}


def _direct(source: Box, target: Box, label: Box, bend: float) -> Record:
    """Join two boxes by one curve, which bows to its left by `bend`."""
    (x0, y0), (x1, y1) = _middle(source), _middle(target)
    bow = bend * _BEND / (math.hypot(x1 - x0, y1 - y0) or 1)
    control = (x0 + x1) / 2 + (y1 - y0) * bow, (y0 + y1) / 2 - (x1 - x0) * bow
    start, end = _border(source, control), _border(target, control)
    x, y = ((a + 2 * b + c) / 4 for a, b, c in zip(start, control, end, strict=True))
    path = "M{:.1f} {:.1f}Q{:.1f} {:.1f} {:.1f} {:.1f}".format(*start, *control, *end)
    return {"path": path, "head": _head(control, end), "box": _rounded(_around((x, y), label))}


def _head(tail: Point, tip: Point) -> str:
    angle = math.atan2(tail[1] - tip[1], tail[0] - tip[0])
    barbs = [
        (tip[0] + 10 * math.cos(turn), tip[1] + 10 * math.sin(turn)) for turn in (angle - 0.42, angle + 0.42)
    ]
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in (tip, *barbs)) + "z"


def _border(box: Box, towards: Point) -> Point:
    x, y = _middle(box)
    dx, dy = towards[0] - x, towards[1] - y
    reach = max(2 * abs(dx) / box.width, 2 * abs(dy) / box.height) or 1
    return x + dx / reach, y + dy / reach


def _middle(box: Box) -> Point:
    return box.x + box.width / 2, box.y + box.height / 2


def _around(middle: Point, size: Box) -> Box:
    return size._replace(x=middle[0] - size.width / 2, y=middle[1] - size.height / 2)


def _extent(boxes: list[Box]) -> list[float]:
    left, top = min(box.x for box in boxes) - MARGIN, min(box.y for box in boxes) - MARGIN
    right = max(box.x + box.width for box in boxes) + MARGIN
    bottom = max(box.y + box.height for box in boxes) + MARGIN
    return _rounded(Box(left, top, right - left, bottom - top))


def _rounded(box: Box) -> list[float]:
    return [round(each, 1) for each in box]
