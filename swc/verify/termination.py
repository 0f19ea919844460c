"""Whether every run ends."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from swc.verify.arrows import (
    Add,
    Arrow,
    Forget,
    Keep,
    Operations,
    apply,
    assign,
    backwards,
    flatten,
    tested,
    undo,
)
from swc.verify.machine import Machine
from swc.verify.model import Model, Observer
from swc.verify.paths import GOAL, Hop, shortest_path
from swc.verify.places import Edge, Fired, Mark, Passed, Place, Scope, Sent
from swc.verify.search import spread
from swc.verify.sets import NOTHING, Dimension, Set, pick

_Move: TypeAlias = tuple[Edge, Arrow]


class Lasso(NamedTuple):
    """A way to a loop, and one turn of it. The turn can be repeated for ever."""

    model: Model
    lead: list[Hop]
    loop: list[Hop]


class InterruptBudget(Observer):
    """Each interrupt takes a call, and `return` gives none back, so a limit on calls bounds them."""

    def __init__(self, machine: Machine) -> None:
        self._space = machine.space
        self._fired: dict[Scope, Dimension] = defaultdict(machine.space.dimension)

    def effect(self, mark: Mark) -> Operations:
        if isinstance(mark, Fired) and mark.state.limits.calls is not None:
            fired = self._fired[mark.scope]
            return Keep(self._space.between(fired.level, None, mark.state.limits.calls - 1)), Add(fired, 1)
        if not isinstance(mark, Passed) or mark.how != "entered" or not mark.scope.suspended:
            return ()
        fresh = mark.state.name in mark.scope.ordinary
        return assign(self._space, self._fired[mark.scope], 0) if fresh else ()


def find_lasso(plain: Model) -> Lasso | None:
    """Find a run that never ends. None is a proof that there is none."""
    machine = plain.machine
    interrupted = any(isinstance(edge.cause, Fired) for edge in machine.edges)
    model = Model(machine, InterruptBudget(machine)) if interrupted else plain
    waiting = [[(edge, arrow) for edge, arrow in model.live if edge.target is not None]]
    while waiting:
        for moves in _cycles(machine, waiting.pop()):
            endless = _without_finite(model, moves)
            if len(endless) < len(moves):
                waiting.append(endless)
            elif core := _endless_points(model, moves):
                return _lasso(model, moves, core)
    return None


def _is_transition(edge: Edge) -> bool:
    return edge.step and isinstance(edge.cause, Sent) and edge.cause.is_transition


def _cycles(machine: Machine, moves: Sequence[_Move]) -> Iterator[list[_Move]]:
    """Yield the groups of moves that lie on common cycles of places, if a transition is among them."""
    import networkx as nx

    def grouped(edges: Iterator[Edge]) -> dict[Place, int]:
        graph: nx.DiGraph[Place] = nx.DiGraph(link for edge in edges for link in _links(machine, edge))
        return {place: n for n, part in enumerate(nx.strongly_connected_components(graph)) for place in part}

    everywhere = grouped(edge for edge, _ in moves)
    # A `return` leads back to where its interrupt began, so it closes no cycle of ordinary states.
    returns = {id(e) for e, _ in moves if e.step and isinstance(e.cause, Sent) and not e.cause.is_transition}
    direct = grouped(edge for edge, _ in moves if id(edge) not in returns) if returns else everywhere
    groups = defaultdict(list)
    for edge, arrow in moves:
        source, target = _links(machine, edge)[0]
        state = source.state if source.scope is machine.root else None
        is_ordinary = _is_transition(edge) and state is not None and state.name in machine.root.ordinary
        part = direct if is_ordinary else everywhere
        if part[source] == part[target]:
            groups[everywhere[source]].append((edge, arrow))
    return (group for group in groups.values() if any(_is_transition(edge) for edge, _ in group))


def _links(machine: Machine, edge: Edge) -> list[tuple[Place, Place]]:
    """List the places that `edge` connects: its own ends first, then the starts of any branches."""
    assert edge.target is not None
    if edge.cause is None and edge.source is not machine.start:
        return [(edge.source, edge.source)]
    entries = (item for item in edge.items if isinstance(item, Passed) and item.how == "entered")
    starts = [each.scope.places.get(each.state.name) for each in entries if each.scope.parent is not None]
    return [(edge.source, edge.target), *((edge.source, place) for place in starts if place is not None)]


def _without_finite(model: Model, moves: list[_Move]) -> list[_Move]:
    """Drop the moves that push a counter one way for good, since they stop short of its end."""
    ways: dict[int, set[int]] = defaultdict(set)
    for each in (each for _, arrow in moves for each in flatten(arrow.operations)):
        if isinstance(each, Forget):
            ways[each.level] |= {1, -1}
        elif isinstance(each, Add) and each.amount:
            ways[each.dimension.level].add(1 if each.amount > 0 else -1)

    def is_finite(arrow: Arrow) -> bool:
        for each in arrow.operations:
            if isinstance(each, Add) and each.amount and len(ways[each.dimension.level]) == 1:
                end = each.dimension.high if each.amount > 0 else each.dimension.low
                at_end = NOTHING if end is None else model.space.equals(each.dimension, end)
                if not model.space.both(model.reached.at[arrow.source], _leading_to(model, arrow, at_end)):
                    return True
        return False

    return [(edge, arrow) for edge, arrow in moves if not is_finite(arrow)]


def _leading_to(model: Model, arrow: Arrow, points: Set) -> Set:
    """Return the points among `points` from which `arrow` leads among `points` again."""
    return model.space.both(points, apply(model.space, undo(arrow.operations), points))


def _endless_points(model: Model, moves: list[_Move]) -> dict[int, Set]:
    """Return the reachable points from which `moves` can make one more transition, for ever."""
    space = model.space
    core = {arrow.source: model.reached.at[arrow.source] for _, arrow in moves}
    while True:
        seeds: dict[int, Set] = defaultdict(lambda: NOTHING)
        space.spend(len(moves))
        for back in backwards((arrow for edge, arrow in moves if _is_transition(edge)), core):
            earlier = apply(space, back.operations, core.get(back.source, NOTHING))
            seeds[back.target] = space.either(seeds[back.target], earlier)
        others = backwards((arrow for edge, arrow in moves if not _is_transition(edge)), core)
        smaller = spread(space, others, seeds, -1).at
        if smaller == core:
            return core
        core = smaller


def _lasso(model: Model, moves: list[_Move], core: dict[int, Set]) -> Lasso:
    space, machine = model.space, model.machine
    stable = {place.node for place in machine.places}
    # Values that no move here tests may go on changing without ending the loop.
    levels = tested([each for _, arrow in moves for each in arrow.operations])
    moved = space.dimension(0, 1)
    inside = [
        arrow._replace(operations=[*arrow.operations, *assign(space, moved, 1)])
        if _is_transition(edge)
        else arrow
        for edge, arrow in moves
    ]
    ahead = {node: points for node, points in core.items() if node in stable}
    while True:
        goals = [Arrow(node, GOAL, [Keep(points)]) for node, points in ahead.items()]
        lead = model.shortest_run(goals)
        node, point = lead[-1].arrow.source, lead[-1].before
        seeds = {node: space.only({**point, moved.level: 0})}
        again = Arrow(node, GOAL, [Keep(space.only(point, levels)), Keep(space.equals(moved, 1))])
        onward = spread(space, inside, seeds)
        if onward.through(again):
            return Lasso(model, lead, shortest_path(space, [*inside, again], seeds) or [])
        # This point only leads to a loop. Try among those that it leads to, the latest found first.
        ahead = {}
        for node in stable & onward.at.keys() & core.keys():
            later = space.both(space.both(onward.at[node], space.equals(moved, 1)), core[node])
            earlier = [space.without(later, growth.points) for growth in onward.history[node][-2:-1]]
            if later := next(filter(None, earlier), later):
                ahead[node] = space.forget(space.only(pick(later)), moved.level)
