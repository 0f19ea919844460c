"""Comparisons of numbers and text, in z3: which can be true together, and for what values.

A value is unset, a number, one of the literals that it is compared with, or some other text. Other text is
known only by which pieces it contains, so the solver needs no theory of strings.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from typing import Any

import z3

from swc.verify.report import Undecided
from swc.verify.sets import EVERYTHING, NOTHING, Set, Space
from swc_runtime.engine.automaton import Datum
from swc_runtime.engine.conditions import ORDERINGS, Compare, holds
from swc_runtime.engine.values import Data, Json, is_number, same

_EFFORT = 20_000_000
_QUESTION, _EFFORT_PER_UNIT = 300, 4
"""What a question costs of the budget, and how much of z3's own count takes as long as one unit of it."""

_UNSET, _NUMBER, _TEXT, _FIRST_LITERAL = range(4)


class Unknown:
    """One claim or piece of evidence, given every comparison that will be made with it."""

    def __init__(self, solver: "Solver", name: str, datum: Datum, comparisons: Sequence[Compare]) -> None:
        self._name = name
        self._context = context = solver.context
        self._sort = z3.FreshInt(ctx=context)
        self._number = z3.FreshInt(ctx=context) if datum.type == "int" else z3.FreshReal(ctx=context)
        self._literals: list[Json] = []
        for value in (value for each in comparisons for value in _members(each)):
            if (
                datum.admits(value)
                and not is_number(value)
                and not any(same(value, v) for v in self._literals)
            ):
                self._literals.append(value)
        if datum.type == "any" and None not in self._literals:
            self._literals.append(None)
        pieces = [each.value for each in comparisons if each.op == "contains" and isinstance(each.value, str)]
        self._pieces = {piece: z3.FreshBool(ctx=context) for piece in pieces}

        possible = {_UNSET: datum.starts_unset, _NUMBER: datum.admits(0), _TEXT: datum.admits("")}
        solver.require(self._sort >= 0, self._sort < _FIRST_LITERAL + len(self._literals))
        solver.require(*(self._sort != sort for sort, allowed in possible.items() if not allowed))
        for part, has_part in self._pieces.items():
            solver.require(
                *(z3.Implies(has, has_part) for whole, has in self._pieces.items() if part in whole)
            )
        if "" in self._pieces:
            solver.require(self._pieces[""])

    def formula(self, comparison: Compare) -> Any:
        """Return when `comparison` holds."""
        if comparison.op == "!=":
            return z3.And(self._sort != _UNSET, z3.Not(self.formula(comparison._replace(op="=="))))
        sorts = [
            i for i, v in enumerate(self._literals, _FIRST_LITERAL) if holds(comparison, {self._name: v})
        ]
        ways = [self._sort == sort for sort in sorts]
        if comparison.op == "exists":
            ways += [self._sort == _NUMBER, self._sort == _TEXT]
        elif comparison.op == "contains" and isinstance(comparison.value, str):
            ways.append(z3.And(self._sort == _TEXT, self._pieces[comparison.value]))
        elif comparison.op in ORDERINGS and is_number(comparison.value):
            compared = ORDERINGS[comparison.op](self._number, self._exactly(comparison.value))
            ways.append(z3.And(self._sort == _NUMBER, compared))
        for number in filter(is_number, _members(comparison)):
            ways.append(z3.And(self._sort == _NUMBER, self._number == self._exactly(number)))
        return ways[0] if len(ways) == 1 else z3.Or(*ways, self._context)

    def value(self, model: Any) -> Data:
        """Return the value in `model`, under its name, or nothing if it is unset."""
        sort = model.eval(self._sort, model_completion=True).as_long()
        if sort == _UNSET:
            return {}
        if sort == _NUMBER:
            number = Fraction(model.eval(self._number, model_completion=True).as_string())
            return {self._name: int(number) if number.denominator == 1 else float(number)}
        if sort == _TEXT:
            contained = [p for p, has in self._pieces.items() if z3.is_true(model.eval(has, True))]
            return {self._name: self._text_with(contained)}
        return {self._name: self._literals[sort - _FIRST_LITERAL]}

    def _text_with(self, contained: list[str]) -> str:
        """Make text that is no literal and contains just these pieces."""
        plain = " ".join(contained) or "other"
        if plain not in self._literals and [p for p in self._pieces if p in plain] == contained:
            return plain
        used = "".join([*self._pieces, *(each for each in self._literals if isinstance(each, str))])
        gap = next(chr(code) for code in count(0xA7) if chr(code) not in used)
        return gap + gap.join(contained)

    def _exactly(self, number: float) -> Any:
        return z3.RealVal(str(Fraction(number)), self._context)


class Solver:
    """Decides sets whose levels stand for comparisons: 0 where one is false, and 1 where it is true."""

    def __init__(self, space: Space) -> None:
        self._space, self._effort = space, 0
        self.context = z3.Context()
        self.meanings: dict[int, Any] = {}
        self._solver = z3.SimpleSolver(ctx=self.context)
        self._solver.set("rlimit", _EFFORT)
        self._formulas = {
            EVERYTHING: z3.BoolVal(True, self.context),
            NOTHING: z3.BoolVal(False, self.context),
        }

    def require(self, *facts: Any) -> None:
        self._solver.add(*facts)

    def has_values(self, points: Set) -> bool:
        """Tell whether any values lie in `points`."""
        answer = self._solver.check(self._formula(points))
        before, self._effort = self._effort, self._solver.statistics().get_key_value("rlimit count")
        self._space.spend(_QUESTION + (self._effort - before) // _EFFORT_PER_UNIT)
        if answer == z3.unknown:
            raise Undecided(f"the solver gave up on a condition ({self._solver.reason_unknown()})")
        return bool(answer == z3.sat)

    def model(self, points: Set) -> Any | None:
        """Return values that lie in `points`, or None if there are none."""
        return self._solver.model() if self.has_values(points) else None

    def _formula(self, points: Set) -> Any:
        if points not in self._formulas:
            if_false, if_true = points.parts
            formula = z3.If(self.meanings[points.level], self._formula(if_true), self._formula(if_false))
            self._formulas[points] = formula
        return self._formulas[points]


def _members(comparison: Compare) -> Sequence[Json]:
    """Return the literals that `comparison` tests for equality."""
    if comparison.op == "in":
        return comparison.value if isinstance(comparison.value, list) else []
    return [comparison.value] if comparison.op in ("==", "!=") else []
