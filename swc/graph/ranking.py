"""How far down the page each node of a directed graph goes."""

from collections.abc import Sequence


def rank(nodes: Sequence[str], links: Sequence[tuple[str, str]]) -> dict[str, int]:
    """Number the nodes from 0, so that a link points down unless it closes a loop."""
    onward: dict[str, list[str]] = {node: [] for node in nodes}
    for source, target in links:
        onward[source].append(target)
    order = _depth_first_order(onward)
    place = {node: index for index, node in enumerate(order)}
    below: dict[str, list[str]] = {node: [] for node in nodes}
    pull = dict.fromkeys(nodes, 0)
    for link in links:
        upper, lower = sorted(link, key=place.__getitem__)
        if upper != lower:
            below[upper].append(lower)
            pull[upper] += 1
            pull[lower] -= 1
    ranks = dict.fromkeys(nodes, 0)
    for node in order:
        for lower in below[node]:
            ranks[lower] = max(ranks[lower], ranks[node] + 1)
    # A node with more links below than above shortens them by moving down. One with none goes last.
    last = max(ranks.values())
    for node in reversed(order):
        if pull[node] > 0:
            ranks[node] = min(ranks[lower] for lower in below[node]) - 1
        elif pull[node] == 0 and not below[node]:
            ranks[node] = last
    return ranks


def _depth_first_order(onward: dict[str, list[str]]) -> list[str]:
    """List the nodes so that only the links that close a loop point backwards."""
    finished: list[str] = []
    seen: set[str] = set()
    for root in onward:
        stack = [] if root in seen else [(root, iter(onward[root]))]
        seen.add(root)
        while stack:
            fresh = next((node for node in stack[-1][1] if node not in seen), None)
            if fresh is None:
                finished.append(stack.pop()[0])
            else:
                seen.add(fresh)
                stack.append((fresh, iter(onward[fresh])))
    return finished[::-1]
