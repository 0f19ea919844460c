"""Plain graphs. A graph library takes longer to import than a usual workflow takes to check."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

Node = TypeVar("Node")


def components(links: Iterable[tuple[Node, Node]]) -> dict[Node, Node]:
    """Map each node to one that stands for all those on a cycle with it, by Kosaraju's algorithm.

    Components are listed whole, each before those that it leads to.
    """
    onward, back = defaultdict[Node, list[Node]](list), defaultdict[Node, list[Node]](list)
    for source, target in links:
        onward[source].append(target)
        back[target].append(source)
    finished, seen = [], set()
    waiting = [(node, False) for node in onward]
    while waiting:
        node, is_over = waiting.pop()
        if is_over:
            finished.append(node)
        elif node not in seen:
            seen.add(node)
            waiting += [(node, True), *((target, False) for target in onward[node])]
    leaders: dict[Node, Node] = {}
    for leader in reversed(finished):
        members = [leader]
        for node in members:
            if node not in leaders:
                leaders[node] = leader
                members += back[node]
    return leaders


def carried(links: Iterable[tuple[Node, Node]], flags: Mapping[Node, int]) -> defaultdict[Node, int]:
    """Give each node its own `flags`, as bits, and those of all the nodes that lead to it."""
    links = list(links)
    leaders = components(links)
    sources = defaultdict(list)
    for source, target in links:
        sources[target].append(leaders[source])
    bits: dict[Node, int] = defaultdict(int)
    for node, leader in leaders.items():
        bits[leader] |= flags.get(node, 0)
        for source in sources[node]:
            bits[leader] |= bits[source]
    return defaultdict(int, {node: bits[leader] for node, leader in leaders.items()})
