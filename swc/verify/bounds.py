"""The most transitions and tool calls that any run can take."""

from collections import defaultdict
from collections.abc import Iterator

from swc.verify.arrows import Add, Arrow, Forget, Keep, Operations, assign, tested
from swc.verify.machine import Machine
from swc.verify.model import Model
from swc.verify.places import LOST, WON, Begun, Edge, Mark, Passed, Sent, Strand
from swc.verify.report import Bounds, Undecided
from swc.verify.search import spread
from swc.verify.sets import NOTHING, Set
from swc.verify.termination import InterruptBudget, find_lasso

_ALLOWANCE = 1_200_000


def find_bounds(plain: Model) -> Bounds | None:
    """Return the longest run's counts, if calls are limited everywhere, it ends, and counting is quick."""
    limits = [each.state.limits.calls for each in plain.passed if each.state.has_tools]
    if not limits or None in limits:
        return None
    try:
        with plain.space.allowance(_ALLOWANCE):
            return None if find_lasso(plain) else Bounds(_most(plain, False), _most(plain, True))
    except Undecided:
        return None


class _Tally(InterruptBudget):
    """Adds up transitions or calls. Every smaller total is kept too, so only the largest matters."""

    def __init__(self, machine: Machine, of_calls: bool) -> None:
        super().__init__(machine)
        self._of_calls = of_calls
        self.total = machine.space.dimension()

    def effect(self, mark: Mark) -> Operations:
        amount = 0
        if isinstance(mark, Begun) and mark.source is None:
            return [Keep(self._space.between(self.total.level, None, 0))]
        if isinstance(mark, Sent) and not self._of_calls:
            amount = int(mark.is_transition)
        elif isinstance(mark, Passed) and self._of_calls and mark.how == "entered" and mark.state.has_tools:
            amount = mark.state.limits.calls or 0
        return [*super().effect(mark), *([Add(self.total, amount)] if amount else [])]


class _OneAtATime:
    """Lets one branch at a time be under way, which spares the count the mixtures of their places.

    Any run can be put in that order: the branches that the join cancels are set aside one after another,
    as if they had ended in the way that decides nothing, and the branch that decides goes last.
    """

    def __init__(self, machine: Machine) -> None:
        self._machine, self._space = machine, machine.space
        self._set_aside, self._working = self._space.dimension(0, 1), self._space.dimension(0)
        self._idle = assign(self._space, self._working, 0)

    def arrows(self, model: Model, live: list[tuple[Edge, Arrow]]) -> Iterator[Arrow]:
        for edge, plain in live:
            arrow = model.arrows[plain.edge]
            yield arrow._replace(operations=[*self._order(edge), *arrow.operations])
        for split in self._machine.splits.values():
            for number, strand in enumerate(split.strands, 1):
                operations = [
                    Keep(self._space.equals(self._working, number)),
                    *assign(self._space, strand.at, WON if split.fork.join == "all" else LOST),
                    *assign(self._space, self._set_aside, 1),
                    *self._idle,
                ]
                yield Arrow(split.node, split.node, operations)

    def _may_start(self, strand: Strand) -> Set:
        """Branches start in order, except that one may be left to go last."""
        space, strands = self._space, strand.split.strands
        earlier = [self._machine.finished(each) for each in strands[: strands.index(strand)]]
        later = [self._machine.finished(each) for each in strands[len(earlier) + 1 :]]
        but_one = (space.intersection(each for each in earlier if each is not left) for left in earlier)
        in_order = space.without(space.union([space.intersection(earlier), *but_one]), space.union(later))
        last = space.intersection([*earlier, *later])
        return space.both(space.equals(self._working, 0), space.either(in_order, last))

    def _order(self, edge: Edge) -> Operations:
        space, strand = self._space, edge.source.scope.strand
        if strand is not None:
            number = strand.split.strands.index(strand) + 1
            mine = Keep(space.either(self._may_start(strand), space.equals(self._working, number)))
            ends = edge.target is strand.split.joining
            return [mine, *(self._idle if ends else assign(space, self._working, number))]
        for split in self._machine.splits.values():
            if edge.target is split.joining:
                return [*self._idle, *assign(space, self._set_aside, 0)]
            if edge.source is split.joining and edge.cause is not None:
                deciding = LOST if split.fork.join == "all" else WON
                decided = space.union(space.equals(each.at, deciding) for each in split.strands)
                return [Keep(space.either(decided, space.equals(self._set_aside, 0)))]
        return ()


def _most(plain: Model, of_calls: bool) -> int:
    space, machine = plain.space, plain.machine
    tally = _Tally(machine, of_calls)
    arrows = _OneAtATime(machine).arrows(Model(machine, tally), plain.live)
    reached = spread(space, _forgetting_the_past(list(arrows), tally.total.level), plain.seeds).at
    totals = space.union(reached.get(place.node, NOTHING) for place in machine.places)
    return space.onto(totals, tally.total.level).cuts[-1] - 1


def _forgetting_the_past(arrows: list[Arrow], total: int) -> Iterator[Arrow]:
    """Drop each value once no later arrow tests it. Else the set would pair each with a total."""
    ahead: dict[int, set[int]] = defaultdict(lambda: {total})
    arriving = defaultdict(list)
    for arrow in arrows:
        ahead[arrow.source] |= tested(arrow.operations)
        arriving[arrow.target].append(arrow.source)
    waiting = sorted(ahead)
    while waiting:
        node = waiting.pop()
        for source in arriving[node]:
            if not ahead[node] <= ahead[source]:
                ahead[source] |= ahead[node]
                waiting.append(source)
    for arrow in arrows:
        past = sorted(ahead[arrow.source] - ahead[arrow.target])
        yield arrow._replace(operations=[*arrow.operations, *map(Forget, past)])
