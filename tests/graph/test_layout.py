"""What the layout promises for any graph."""

from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from swc.graph.layout import Link, TooTangled, lay_out

SIZES = st.tuples(st.integers(14, 200), st.integers(14, 80))


@st.composite
def graphs(draw):
    nodes = {f"n{index}": size for index, size in enumerate(draw(st.lists(SIZES, min_size=1, max_size=10)))}
    names = st.sampled_from(list(nodes))
    return nodes, draw(st.lists(st.builds(Link, names, names, st.just((0, 0)) | SIZES), max_size=20))


def overlap(a, b):
    return a.x < b.x + b.width and b.x < a.x + a.width and a.y < b.y + b.height and b.y < a.y + a.height


@given(graphs())
def test_nodes_and_labels_are_on_the_page_and_never_overlap(graph):
    layout = lay_out(*graph)

    boxes = [*layout.boxes.values(), *(route.label for route in layout.routes if route.label.width)]
    assert all(0 <= b.x <= layout.width - b.width and 0 <= b.y <= layout.height - b.height for b in boxes)
    assert not any(overlap(a, b) for a, b in combinations(boxes, 2))
    assert lay_out(*graph) == layout


@given(graphs())
def test_an_arrow_joins_its_two_nodes_and_passes_through_none(graph):
    layout = lay_out(*graph)

    for link, route in zip(graph[1], layout.routes, strict=True):
        for key, (x, y) in ((link.source, route.points[0]), (link.target, route.points[-1])):
            box = layout.boxes[key]
            assert box.x < x < box.x + box.width and y in (box.y, box.y + box.height)
        for (x0, y0), (x1, y1) in pairwise(route.points):
            swept = route.label._make((min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0)))
            assert not any(overlap(swept, box) for box in layout.boxes.values())


def test_a_long_chain_runs_straight_down_in_order():
    nodes = {str(index): (50, 20) for index in range(3000)}

    boxes = list(lay_out(nodes, [Link(*pair) for pair in pairwise(nodes)]).boxes.values())

    assert all(a.y < b.y and abs(a.x - b.x) < 1 for a, b in pairwise(boxes))


def test_too_many_long_arrows_are_refused():
    nodes = {str(index): (50, 20) for index in range(1000)}

    with pytest.raises(TooTangled):
        lay_out(nodes, [*(Link(*pair) for pair in pairwise(nodes)), *(Link(key, "0") for key in nodes)])
