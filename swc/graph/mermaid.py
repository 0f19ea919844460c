"""A picture as a Mermaid flowchart."""

import re
from collections import defaultdict
from collections.abc import Iterable

from swc.graph.palette import INK, edge_colour, node_colours, weight
from swc.graph.picture import Picture

_SHAPES = {
    "start": ("((", "))"),
    "working": ("(", ")"),
    "final": ("([", "])"),
    "failure": ("([", "])"),
    "call": ("[[", "]]"),
}


def render(picture: Picture) -> str:
    lines = []
    node_styles: dict[str, list[str]] = defaultdict(list)
    for node in picture.nodes:
        opening, closing = _SHAPES.get(node.kind, ("{{", "}}"))
        title = f"{node.title} (failure)" if node.kind == "failure" else node.title
        lines.append(f"{node.key}{opening}{_text((title, *node.details))}{closing}")
        fill, outline = node_colours(node)
        dashes = ",stroke-dasharray:5 4" if node.dead else ""
        node_styles[f"fill:{fill},stroke:{outline},stroke-width:{weight(node)}px,color:{INK}{dashes}"].append(
            node.key
        )
    if picture.caption:
        lines.append(f"caption[{_text(picture.caption)}]")
    edge_styles: dict[str, list[str]] = defaultdict(list)
    for index, edge in enumerate(picture.edges):
        arrow = "-.->" if edge.dead or edge.indirect else "-->"
        lines.append(f"{edge.source} {arrow}{f'|{_text(edge.label)}|' if edge.label else ''} {edge.target}")
        if edge.traced or edge.dead or edge.asks:
            edge_styles[f"stroke:{edge_colour(edge)},stroke-width:{weight(edge)}px"].append(str(index))
    for index, (style, keys) in enumerate(node_styles.items()):
        lines += [f"classDef look{index} {style}", f"class {','.join(keys)} look{index}"]
    lines += [f"linkStyle {','.join(indexes)} {style}" for style, indexes in edge_styles.items()]
    return "flowchart TD\n" + "".join(f"  {line}\n" for line in lines)


def _text(lines: Iterable[str]) -> str:
    """Quote a label. Mermaid reads HTML, Markdown, formulas, icons and directives even inside quotes."""
    active = r"""["#$%&*:;<>@\[\\\]`|~]|(?<![^\W_])_|_(?![^\W_])|^[-+]|(?<=direction) |(?<=^\d)[.)]"""
    escaped = (re.sub(active, lambda found: f"#{ord(found[0])};", line) for line in lines)
    return f'"{"<br>".join(escaped) or " "}"'
