"""A picture in Graphviz's DOT."""

from collections.abc import Iterable

from swc.graph.palette import edge_colour, node_colours, weight
from swc.graph.picture import Picture

_SHAPES = {
    "start": "shape=point, width=0.15",
    "working": "shape=box",
    "final": "shape=box, peripheries=2",
    "failure": "shape=octagon, peripheries=2",
    "call": "shape=component",
}


def render(picture: Picture) -> str:
    lines = ['node [fontname="Helvetica", fontsize=11]', 'edge [fontname="Helvetica", fontsize=10]']
    if picture.caption:
        lines.append(f'graph [fontname="Helvetica", labelloc=t, label={_text(picture.caption)}]')
    for node in picture.nodes:
        fill, outline = node_colours(node)
        style = "filled" + ",rounded" * (node.kind in ("working", "final")) + ",dashed" * node.dead
        shape = _SHAPES.get(node.kind, "shape=hexagon")
        lines.append(
            f"{node.key} [label={_text((node.title, *node.details))}, {shape}, "
            f'style="{style}", fillcolor="{fill}", color="{outline}", penwidth={weight(node)}]'
        )
    for edge in picture.edges:
        colour, style = edge_colour(edge), "dashed" if edge.dead or edge.indirect else "solid"
        lines.append(
            f"{edge.source} -> {edge.target} [label={_text(edge.label)}, "
            f'style={style}, color="{colour}", fontcolor="{colour}", penwidth={weight(edge)}]'
        )
    return f"digraph {_text([picture.title])} {{\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _text(lines: Iterable[str]) -> str:
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'
