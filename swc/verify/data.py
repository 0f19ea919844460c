"""A workflow's data as dimensions, and its conditions as sets.

An integer var is a dimension as it stands. A boolean or a choice numbers its values. A claim or evidence of
any other type is *open*: each comparison with it is a scratch level, which `settle` removes by asking z3.
Where a proof has to remember an open value, its dimension numbers the *cells* that the proof tells apart.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

from swc.verify.report import Undecided
from swc.verify.sets import EVERYTHING, NOTHING, Dimension, Set, Space, below, pick
from swc_runtime.engine.automaton import Datum, Line, Workflow
from swc_runtime.engine.conditions import Compare, Condition, Junction, Not, comparisons, holds
from swc_runtime.engine.values import Data, Json, is_number
from swc_runtime.engine.wording import value_text

if TYPE_CHECKING:
    from swc.verify.solver import Solver, Unknown

_OUTCOMES = 4
_MOST_CELLS = 2_000
_OUT_OF_REACH = 1 << 64
"""No run takes this many steps, so a counter that moves both ways may be cut off that far out."""


class Variable:
    """One datum of one running workflow. One with a `twin` always has its value, and so its dimension."""

    def __init__(self, values: "Values", name: str, datum: Datum, amounts: Iterable[int] = ()) -> None:
        self._values = values
        self._amounts = set(amounts) - {0}
        self.name = self.role = name
        self.datum = datum
        self.twin: Variable | None = None
        self.is_counter = datum.kind == "var" and datum.type == "int"
        self.is_open = not self.is_counter and datum.type not in ("bool", "choice")
        self.initial: Data = {} if datum.starts_unset else {name: datum.initial}

    @cached_property
    def dimension(self) -> Dimension:
        if self.twin is not None:
            return self.twin.dimension
        if not self.is_counter:
            return self._values.space.dimension(0, len(self.cells) - 1, self.role)
        # Past its last literal, a counter that never turns back behaves alike whatever its value.
        bounds = [0, *(n for each in self._values.compared[self.name] for n in _numbers(each))]
        low, high = math.ceil(min(bounds)) - 1, math.floor(max(bounds)) + 1
        rises, falls = (any(amount * sign > 0 for amount in self._amounts) for sign in (1, -1))
        if rises and falls:
            far = _OUT_OF_REACH * max(-low, high, abs(self.index(self.initial)), *map(abs, self._amounts))
            low, high = -far, far
        return self._values.space.dimension(low if falls else None, high if rises else None, self.role)

    @cached_property
    def cells(self) -> list[Data]:
        """List a value for each index of the dimension. The starting value comes first."""
        if self.is_open:
            found = [self._values.example([self], points) for points in self._open_cells]
        else:
            found = [{self.name: value} for value in self.datum.choices or (False, True)]
            found += [{}] * self.datum.can_be_cleared
        if self.datum.kind == "evidence":
            return found
        return [self.initial, *(each for each in found if self._marks(each) != self._marks(self.initial))]

    @cached_property
    def link(self) -> Set:
        """Tie the dimension of an open value to the comparisons that its cells stand for."""
        space = self._values.space
        return space.union(
            space.intersection(
                [space.equals(self.dimension, index)]
                + [self._values.outcome(self, each, holds(each, cell)) for each in self._told_apart]
            )
            for index, cell in enumerate(self.cells)
        )

    @cached_property
    def unknown(self) -> "Unknown":
        from swc.verify.solver import Unknown

        return Unknown(self._values.solver, self.name, self.datum, self.comparisons)

    @property
    def comparisons(self) -> list[Compare]:
        return [*self._values.compared[self.name], *self._told_apart]

    def reserve(self) -> Dimension | None:
        """Give this its dimension now, if a proof may need one."""
        return self.dimension if not self.is_open or self._values.remembered.get(self.name) else None

    def index(self, data: Data) -> int:
        """Return the value that the dimension has for `data`."""
        if self.is_counter:
            value = data[self.name]
            assert is_number(value)
            return int(value)
        return [self._marks(cell) for cell in self.cells].index(self._marks(data))

    def converts_by_cell(self, other: Datum) -> bool:
        """Tell whether the values of each cell are all of the type of `other`, or none of them."""
        types = (self.datum.type, other.type)
        if types == ("string", "choice"):
            return all(Compare(self.name, "==", each) in self._told_apart for each in other.choices)
        return not self.is_open or other.type in ("any", self.datum.type) or types == ("int", "number")

    def describe(self, points: Set) -> str | None:
        """Say which values of this var are in `points`, a set over its dimension alone."""
        if points is EVERYTHING:
            return None
        if not self.is_counter:
            found = [cell for index, cell in enumerate(self.cells) if below(points, {points.level: index})]
            return f"{self.name} is always {' or '.join(value_text(cell[self.name]) for cell in found)}"
        low = None if points.parts[0] else points.cuts[0]
        high = None if points.parts[-1] else points.cuts[-1] - 1
        if low is None or high is None:
            ends = [f"at least {low}"] * (low is not None) + [f"at most {high}"] * (high is not None)
            return f"{self.name} is {ends[0]}" if ends else None
        gaps = ", with gaps" * (len(points.cuts) > 2)
        return (
            f"{self.name} is always {low}" if low == high else f"{self.name} stays from {low} to {high}{gaps}"
        )

    def _marks(self, data: Data) -> object:
        return [holds(each, data) for each in self._told_apart] if self.is_open else data.get(self.name)

    @cached_property
    def _told_apart(self) -> list[Compare]:
        told = self._values.remembered[self.name]
        if self.datum.kind == "evidence":
            # A few outcomes stand for all where evidence is held still, which only advice depends on.
            told = [*told, *self._values.compared[self.name][:_OUTCOMES]]
        return [*told, Compare(self.name, "exists"), Compare(self.name, "==")]

    @property
    def _open_cells(self) -> list[Set]:
        values, cells = self._values, [EVERYTHING]
        for each in self._told_apart:
            halves = (values.outcome(self, each, truth) for truth in (False, True))
            split = [values.space.both(cell, half) for half in halves for cell in cells]
            cells = list(filter(values.settle, split))
            if len(cells) > _MOST_CELLS:
                raise Undecided(f"over {_MOST_CELLS:,} kinds of value of `{self.name}` must be told apart")
        return cells


Store: TypeAlias = Mapping[str, Variable]
"""The data of one running workflow. Vars that no condition reads are left out."""


class Values:
    """The data of some workflows and their callees. Proofs may speak of `remembered` comparisons."""

    def __init__(self, flows: Iterable[Workflow], remembered: Iterable[Compare] = ()) -> None:
        self.space = Space()
        self.remembered = _by_name(remembered)
        in_lines = (
            each
            for flow in flows
            for state in flow.states.values()
            for _, _, line in state.lines()
            for each in comparisons(line.condition)
        )
        self.compared = _by_name([*in_lines, *(each for name in self.remembered.values() for each in name)])
        self._comparisons: dict[tuple[Variable, str], Set] = {}
        self._settled: dict[Set, Set] = {EVERYTHING: EVERYTHING, NOTHING: NOTHING}

    @cached_property
    def solver(self) -> "Solver":
        # Booleans, choices and counters never get here, and loading z3 takes longer than checking them.
        from swc.verify.solver import Solver

        return Solver(self.space)

    def store(self, flow: Workflow) -> dict[str, Variable]:
        amounts = defaultdict(set)
        for state in flow.states.values():
            for name, op, value in (each for _, _, line in state.lines() for each in line.sets):
                if op != "=":
                    amounts[name].add(int(value) if op == "+=" else -int(value))
        return {
            name: Variable(self, name, datum, amounts[name])
            for name, datum in flow.data.items()
            if self.compared.get(name) or datum.kind != "var"
        }

    def where(self, store: Store, condition: Condition | None) -> Set:
        """Return the points where `condition` holds, scratch levels included."""
        if condition is None:
            return EVERYTHING
        if isinstance(condition, Compare):
            return self.outcome(store[condition.name], condition, True)
        if isinstance(condition, Junction):
            parts = [self.where(store, part) for part in condition.parts]
            return self.space.intersection(parts) if condition.op == "and" else self.space.union(parts)
        inner = self.where(store, condition.inner)
        return self.space.without(EVERYTHING, inner) if isinstance(condition, Not) else inner

    def outcome(self, variable: Variable, comparison: Compare, truth: bool) -> Set:
        comparison = comparison._replace(name=variable.name)
        key = (variable, repr(comparison))
        if key not in self._comparisons:
            self._comparisons[key] = self._lower(variable, comparison)
        return self._comparisons[key] if truth else self.space.without(EVERYTHING, self._comparisons[key])

    def like(self, variable: Variable, data: Data) -> Set:
        """Return the points where no comparison can tell `variable` from its value in `data`."""
        if not variable.is_open:
            return self.space.equals(variable.dimension, variable.index(data))
        return self.space.intersection(
            self.outcome(variable, c, holds(c, data)) for c in variable.comparisons
        )

    def linked(self, points: Set, variables: Iterable[Variable]) -> Set:
        return self.space.intersection([points, *(each.link for each in variables if each.is_open)])

    def lasting(self, points: Set, named: Sequence[Variable], remembered: Sequence[Variable]) -> Set:
        """Reduce a condition on `named` to what it says of vars and of the `remembered` values."""
        points = self.settle(self.linked(points, (each for each in named if each in remembered)))
        for each in named:
            if not (each.datum.kind == "var" or each.is_open or each in remembered):
                points = self.space.forget(points, each.dimension.level)
        return points

    def settle(self, points: Set) -> Set:
        """Remove the scratch levels: keep the points for which some open values fit."""
        if points not in self._settled:
            if points.level < 0:
                parts = [self.settle(part) for part in points.parts]
                self._settled[points] = self.space.node(points.level, points.cuts, parts)
            else:
                self._settled[points] = EVERYTHING if self.solver.has_values(points) else NOTHING
        return self._settled[points]

    def example(self, variables: Sequence[Variable], points: Set) -> Data:
        """Return values of claims and evidence that lie in `points`. One that is unset is left out."""
        point = pick(self.settle(points))
        found: dict[str, Json] = {}
        unknowns = [each.unknown for each in variables if each.is_open]
        if unknowns:
            model = self.solver.model(below(points, point))
            found = {name: value for each in unknowns for name, value in each.value(model).items()}
        for each in variables:
            if not each.is_open:
                found |= each.cells[point.get(each.dimension.level, 0)]
        return found

    def _lower(self, variable: Variable, comparison: Compare) -> Set:
        space, name = self.space, variable.name
        if variable.is_open:
            level = space.scratch_level()
            self.solver.meanings[level] = variable.unknown.formula(comparison)
            return space.between(level, 1, None)
        if variable.is_counter:
            cuts = sorted({0, *(math.floor(n) + step for n in _numbers(comparison) for step in (0, 1))})
            samples: list[Data] = [{name: value} for value in (cuts[0] - 1, *cuts)]
        else:
            cuts, samples = list(range(1, len(variable.cells))), variable.cells
        parts = [EVERYTHING if holds(comparison, sample) else NOTHING for sample in samples]
        return space.node(variable.dimension.level, cuts, parts)


def named_in(lines: Iterable[Line]) -> list[str]:
    return list(dict.fromkeys(each.name for line in lines for each in comparisons(line.condition)))


def _numbers(comparison: Compare) -> list[float]:
    literals = comparison.value if isinstance(comparison.value, list) else [comparison.value]
    return [each for each in literals if is_number(each)]


def _by_name(found: Iterable[Compare]) -> defaultdict[str, list[Compare]]:
    names = defaultdict(list)
    for each in {repr(each): each for each in found}.values():
        names[each.name].append(each)
    return names
