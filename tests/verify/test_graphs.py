"""The graph algorithms, against networkx."""

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from swc.verify.graphs import carried, components

links = st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8)), max_size=20)


@given(links)
def test_components_are_those_of_networkx(links):
    leaders = components(links)

    parts = {frozenset(node for node in leaders if leaders[node] == leader) for leader in leaders.values()}
    assert parts == set(map(frozenset, nx.strongly_connected_components(nx.DiGraph(links))))


@given(links)
def test_each_node_carries_the_flags_of_all_that_lead_to_it(links):
    graph = nx.DiGraph(links)

    bits = carried(links, {node: 1 << node for node in graph})

    assert bits == {node: sum(1 << each for each in {node, *nx.ancestors(graph, node)}) for node in graph}
