"""JSON values as workflows compare them: `1 == 1.0`, and `true` is no number."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias, TypeGuard

Json: TypeAlias = "bool | int | float | str | Sequence[Json] | Mapping[str, Json] | None"
Data: TypeAlias = Mapping[str, Json]
"""Values by name. A name that is absent is unset."""


def is_number(value: Json) -> TypeGuard[int | float]:
    """Tell whether `value` is a finite number."""
    return type(value) is int or (type(value) is float and value - value == 0)


def filled_text(value: object) -> str | None:
    """Return `value` if it is text, and not empty."""
    return value if isinstance(value, str) and value else None


def same(left: Json, right: Json) -> bool:
    """Compare two values deeply."""
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(value, right[key]) for key, value in left.items())
    return isinstance(left, bool) == isinstance(right, bool) and left == right
