"""The colours of a picture. No meaning rests on colour alone: each also has a word, a shape or a dash."""

from swc.graph.picture import Edge, Node

PAPER = "#ffffff"
INK = "#1f2937"
FAINT = "#6b7280"
TRACE = "#d6208f"

_NODES = {
    "start": (INK, INK),
    "working": ("#eff6ff", "#3b6fb6"),
    "final": ("#ecfdf3", "#1a7f45"),
    "failure": ("#fef2f2", "#b42318"),
}


def node_colours(node: Node) -> tuple[str, str]:
    """Give the fill and the outline."""
    fill, outline = ("#f3f4f6", FAINT) if node.dead else _NODES.get(node.kind, ("#f5f3ff", "#6d4fc2"))
    return fill, TRACE if node.traced else outline


def edge_colour(edge: Edge) -> str:
    if edge.traced:
        return TRACE
    if edge.dead:
        return "#8b929e"
    return "#b45309" if edge.asks else "#374151"


def weight(part: Node | Edge) -> float:
    if part.traced:
        return 3
    return 2 if isinstance(part, Edge) and part.asks else 1.2
