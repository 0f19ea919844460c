"""Where a run can be left with no way to a final."""

from collections.abc import Callable, Iterator

from swc.diagnostics import Step
from swc.program import Program
from swc.verify.arrows import Arrow, Keep, apply, backwards
from swc.verify.model import Model
from swc.verify.paths import GOAL
from swc.verify.places import Edge, Place
from swc.verify.replay import Replay
from swc.verify.search import spread
from swc.verify.sets import NOTHING, Set
from swc_runtime.engine.situation import Worker


def stranded(plain: Model, model: Model, usable: Callable[[Edge], bool]) -> dict[int, Set]:
    """Return the points that runs reach and from which the `usable` edges of `model` reach no final."""
    space, reached = plain.space, plain.reached.at
    finals = [p.node for p in plain.machine.places if not p.is_working]
    arrows = backwards((arrow for edge, arrow in _in_turn(plain, model) if usable(edge)), reached)
    seeds = {node: reached.get(node, NOTHING) for node in finals}
    # A missing `else` has its own message, or belongs to a call that was not found.
    for edge, arrow in plain.live:
        if edge.fault == "no-else":
            seeds[arrow.source] = reached[arrow.source]
    # Callers go first. A callee would otherwise be walked for each call of it, at every level of calls.
    scopes = enumerate(plain.machine.scopes)
    tiers = {place.node: tier for tier, scope in scopes for place in scope.places.values()}
    able = spread(space, arrows, seeds, -1, tiers).at
    lost = {node: space.without(points, able.get(node, NOTHING)) for node, points in reached.items()}
    return {node: points for node, points in lost.items() if points and node >= 0}


def traps(plain: Model, model: Model, lost: dict[int, Set]) -> Iterator[list[tuple[Place, Set]]]:
    """Group the places of `lost`, leaving out those that only lead to others: one group for each cause."""
    space, machine = plain.space, plain.machine
    at = {place: space.both(lost.get(place.node, NOTHING), machine.turn(place)) for place in machine.places}
    at = {place: points for place, points in at.items() if points}
    if not at:
        return
    import networkx as nx

    graph: nx.DiGraph[Place] = nx.DiGraph()
    graph.add_nodes_from(at)
    for edge, arrow in _in_turn(plain, model):
        onward = apply(space, arrow.operations, lost.get(arrow.source, NOTHING))
        if edge.target is not None and space.both(onward, lost.get(arrow.target, NOTHING)):
            graph.add_edge(edge.source, edge.target)
    groups = [[place for place in at if place in part] for part in nx.attracting_components(graph)]
    for group in sorted(filter(None, groups), key=lambda group: group[0].node) or [list(at)]:
        yield [(place, at[place]) for place in group]


def run_into(
    plain: Model, program: Program, group: list[tuple[Place, Set]]
) -> tuple[Worker, tuple[Step, ...]]:
    """Return a shortest run into one of the places of `group`, and the worker that it strands."""
    goals = [Arrow(place.node, GOAL, [Keep(points)]) for place, points in group]
    path = plain.shortest_run(goals)
    place = next(place for goal, (place, _) in zip(goals, group, strict=True) if goal is path[-1].arrow)
    assert place.state is not None
    replay = Replay(plain, program).follow(path)
    worker = replay.worker(place.scope, place.state)
    return worker, tuple(replay.trace)


def _in_turn(plain: Model, model: Model) -> Iterator[tuple[Edge, Arrow]]:
    """Yield the live moves as hosts offer them: a branch moves only when those before it are over."""
    for edge, live in plain.live:
        arrow = model.arrows[live.edge]
        if edge.step and edge.source.scope.strand is not None:
            arrow = arrow._replace(operations=[Keep(plain.machine.turn(edge.source)), *arrow.operations])
        yield edge, arrow
