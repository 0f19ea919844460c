"""Keeps each var in the sets only between its first use and its last.

A long workflow has a counter for each stage. Without this, every step would walk past all of them.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush

from swc.verify.arrows import Forget, Operation, Operations, assign
from swc.verify.data import Store, Values, Variable, named_in
from swc.verify.places import Edge, Sent

_MOST_AT_ONCE = 32
"""Where more vars than this begin or end on one edge, it is cheaper to keep them throughout."""


class Lifetimes:
    """A var that a proof names is needed everywhere, and a callee's ends with its call."""

    def __init__(self, values: Values, store: Store, edges: Sequence[Edge]) -> None:
        """The first of `edges` starts the run, and sets every var of `store`."""
        self._space = values.space
        declared = (each for each in store.values() if each.datum.kind == "var")
        self._vars = [each for each in declared if not values.remembered.get(each.name)]
        bits = {each.name: 1 << index for index, each in enumerate(self._vars)}
        start, edges = edges[0].source, edges if bits else []
        used: dict[int, int] = defaultdict(int)
        for edge in edges:
            if isinstance(sent := edge.cause, Sent) and sent.scope.store is store:
                for name in (*named_in([sent.line]), *(each.name for each in sent.line.sets)):
                    used[edge.source.node] |= bits.get(name, 0)
        links = [(edge.source.node, edge.target.node) for edge in edges if edge.target is not None]
        before, after = _carried(links, used, 1), _carried([(b, a) for a, b in links], used, -1)
        self._alive = defaultdict(int, {node: before[node] & after[node] for node in before})
        self._changing = sum(bits.values())
        for source, target in links[1:]:
            if (changed := self._alive[source] ^ self._alive[target]).bit_count() > _MOST_AT_ONCE:
                self._changing &= ~changed
        self._alive[start.node] = self._changing

    def changes(self, edge: Edge) -> Operations:
        """Return what ends the lives of some vars after `edge`, and gives others their starting values."""
        if edge.target is None:
            return ()
        before, after = self._alive[edge.source.node], self._alive[edge.target.node]
        if before == after:
            return ()
        operations: list[Operation] = [Forget(each.dimension.level) for each in self._among(before & ~after)]
        for each in self._among(after & ~before):
            operations += assign(self._space, each.dimension, each.index(each.initial))
        return operations

    def _among(self, bits: int) -> Iterator[Variable]:
        """Yield the latest declared first, since they lie nearest to the top of a set."""
        bits &= self._changing
        while bits:
            index = bits.bit_length() - 1
            yield self._vars[index]
            bits ^= 1 << index


def _carried(links: list[tuple[int, int]], own: Mapping[int, int], order: int) -> defaultdict[int, int]:
    """Give each node its `own` bits and those of all that lead to it. With `order` -1, high ones go first."""
    onward = defaultdict(list)
    for source, target in links:
        onward[source].append(target)
    bits, waiting = defaultdict(int, own), sorted(node * order for node in own)
    queued = set(own)
    while waiting:
        queued.remove(node := heappop(waiting) * order)
        for target in onward[node]:
            if bits[node] & ~bits[target]:
                bits[target] |= bits[node]
                if target not in queued:
                    queued.add(target)
                    heappush(waiting, target * order)
    return bits
