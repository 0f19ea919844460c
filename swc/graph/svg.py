"""A picture as SVG. Its type is monospaced, so that sizes are known without measuring a font."""

import unicodedata
from collections.abc import Iterator, Sequence
from html import escape

from swc.graph.layout import MARGIN, Box, Layout, Link, Route, Size, lay_out
from swc.graph.palette import FAINT, INK, PAPER, TRACE, edge_colour, node_colours, weight
from swc.graph.picture import Edge, Node, Picture

_FONT = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace"
_SMALL, _LARGE = 11, 14
_LINE = 14
_ADVANCE = 0.61
"""The width of a character, as a share of the font's size."""

_DASHED = ' stroke-dasharray="5 4"'


def arrange(picture: Picture) -> Layout:
    """Lay out `picture` with room for its text. Raises `layout.TooTangled`."""
    links = [Link(edge.source, edge.target, _label_size(edge)) for edge in picture.edges]
    return lay_out({node.key: _node_size(node) for node in picture.nodes}, links)


def render(picture: Picture) -> str:
    layout = arrange(picture)
    heading = len(picture.caption) * _LINE + MARGIN * bool(picture.caption)
    width = round(max(layout.width, _width(picture.caption, _SMALL) + 2 * MARGIN))
    height = round(layout.height + heading)
    routed = sorted(zip(picture.edges, layout.routes, strict=True), key=lambda pair: pair[0].traced)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
        f'viewBox="0 0 {width} {height}" font-family="{_FONT}" font-size="{_SMALL}" text-anchor="middle">',
        f"<title>{_escaped(picture.title)}</title>",
        f'<rect width="{width}" height="{height}" fill="{PAPER}"/>',
        *_text(picture.caption, width / 2, MARGIN, TRACE),
        f'<g transform="translate({(width - layout.width) / 2:.1f} {heading})">',
        *(_arrow(edge, route) for edge, route in routed),
        *(part for edge, route in routed for part in _label(edge, route.label)),
        *(part for node in picture.nodes for part in _node(node, layout.boxes[node.key])),
        "</g>",
        "</svg>",
    ]
    return "".join(f"{part}\n" for part in parts)


def _node(node: Node, box: Box) -> Iterator[str]:
    fill, outline = node_colours(node)
    radius = {"start": 7, "working": 7, "final": 17, "failure": 4}.get(node.kind, 0)
    look = f'fill="{fill}" stroke="{outline}" stroke-width="{weight(node)}"{_DASHED * node.dead}'
    classes = node.kind + " dead" * node.dead + " traced" * node.traced
    yield f'<g id="{node.key}" class="node {classes}">'
    yield f'<rect {_placed(box)} rx="{radius}" {look}/>'
    if node.kind in ("final", "failure"):
        inner = Box(box.x + 4, box.y + 4, box.width - 8, box.height - 8)
        yield f'<rect {_placed(inner)} rx="{radius - 4}" fill="none" stroke="{outline}"/>'
    middle = box.x + box.width / 2
    if node.title:
        style = f'font-size="{_LARGE}" font-weight="bold" fill="{FAINT if node.dead else INK}"'
        yield f'<text x="{middle:.1f}" y="{box.y + 22:.1f}" {style}>{_escaped(node.title)}</text>'
    yield from _text(node.details, middle, box.y + 27, FAINT if node.dead else INK)
    yield "</g>"


def _arrow(edge: Edge, route: Route) -> str:
    colour = edge_colour(edge)
    (_, before), (x, y) = route.points[-2:]
    back = 9 if before > y else -9
    shaft = route._replace(points=[*route.points[:-1], (x, y + back / 2)]).path
    stroke = f'stroke="{colour}" stroke-width="{weight(edge)}"{_DASHED * (edge.dead or edge.indirect)}'
    classes = " asks" * edge.asks + " dead" * edge.dead + " traced" * edge.traced
    return (
        f'<g class="edge{classes}"><path d="{shaft}" fill="none" {stroke}/>'
        f'<path d="M{x:.1f} {y:.1f}l-4.5 {back}h9z" fill="{colour}"/></g>'
    )


def _label(edge: Edge, box: Box) -> Iterator[str]:
    if edge.label:
        yield f'<rect {_placed(box)} fill="{PAPER}"/>'
        yield from _text(edge.label, box.x + box.width / 2, box.y + 2, edge_colour(edge))


def _text(lines: Sequence[str], middle: float, top: float, colour: str) -> Iterator[str]:
    for index, line in enumerate(lines):
        baseline = top + _SMALL + index * _LINE
        yield f'<text x="{middle:.1f}" y="{baseline:.1f}" fill="{colour}">{_escaped(line)}</text>'


def _node_size(node: Node) -> Size:
    if node.kind == "start":
        return 14, 14
    return max(_width([node.title], _LARGE), _width(node.details, _SMALL)) + 28, 34 + len(
        node.details
    ) * _LINE


def _label_size(edge: Edge) -> Size:
    return (_width(edge.label, _SMALL) + 4, len(edge.label) * _LINE + 4) if edge.label else (0, 0)


def _width(lines: Sequence[str], size: int) -> float:
    columns = (sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in line) for line in lines)
    return max(columns, default=0) * size * _ADVANCE


def _placed(box: Box) -> str:
    return f'x="{box.x:.1f}" y="{box.y:.1f}" width="{box.width:.1f}" height="{box.height:.1f}"'


def _escaped(text: str) -> str:
    """Escape text for XML, which has no way at all to write U+FFFE or U+FFFF."""
    return escape(text, quote=False).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
