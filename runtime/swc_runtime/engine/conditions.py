"""Conditions over a run's data, and their evaluator.

Conditions are tuples, so Python holds `x == true` equal to `x == 1`. Key caches by `repr`.
"""

import operator
from collections.abc import Iterator
from typing import Literal, TypeAlias

from swc_runtime.engine.records import NamedTuple
from swc_runtime.engine.values import Data, Json, is_number, same

Operator: TypeAlias = Literal["==", "!=", "<", "<=", ">", ">=", "in", "contains", "exists"]


class Compare(NamedTuple):
    """One value against a literal. A bare boolean `x` is `Compare("x", "==", True)`."""

    name: str
    op: Operator
    value: Json = None


class Not(NamedTuple):
    inner: "Condition"


class Junction(NamedTuple):
    op: Literal["and", "or"]
    parts: tuple["Condition", ...]


class Named(NamedTuple):
    """A use of a `guard`. It carries its definition, so that a condition stands alone."""

    name: str
    inner: "Condition"


Condition: TypeAlias = Compare | Not | Junction | Named

ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def holds(condition: Condition, data: Data) -> bool:
    """Evaluate `condition`. Every comparison with an unset value is false, `!=` too."""
    if isinstance(condition, Compare):
        return condition.name in data and _compares(data[condition.name], condition.op, condition.value)
    if isinstance(condition, Junction):
        results = (holds(part, data) for part in condition.parts)
        return all(results) if condition.op == "and" else any(results)
    return holds(condition.inner, data) != isinstance(condition, Not)


def comparisons(condition: Condition | None) -> Iterator[Compare]:
    """Yield every comparison in `condition`, in the order written."""
    if isinstance(condition, Compare):
        yield condition
    elif isinstance(condition, Junction):
        for part in condition.parts:
            yield from comparisons(part)
    elif condition is not None:
        yield from comparisons(condition.inner)


def _compares(value: Json, op: Operator, literal: Json) -> bool:
    if op in ORDERINGS:
        return is_number(value) and is_number(literal) and bool(ORDERINGS[op](value, literal))
    if op == "exists":
        return value is not None
    if op == "in":
        return isinstance(literal, list) and any(same(value, member) for member in literal)
    if op == "contains":
        return isinstance(value, str) and isinstance(literal, str) and literal in value
    return same(value, literal) == (op == "==")
