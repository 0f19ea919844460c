"""Words for refusals and diagnostics: parts of a workflow in the author's own notation, counts and lists."""

import json
import re
from collections.abc import Sequence

from swc_runtime.engine.automaton import Call, Datum, Return, Rule, Target
from swc_runtime.engine.conditions import Compare, Condition, Junction, Named, Not
from swc_runtime.engine.values import Json


def plain(text: str) -> str:
    """Drop a byte-order mark, and end every line with a line feed."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def value_text(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def name_text(name: str) -> str:
    """Write a name, in backticks unless it is plain."""
    return name if re.fullmatch(r"\w+(?:-+\w+)*", name) else f"`{name}`"


def type_text(datum: Datum) -> str:
    return " | ".join(map(value_text, datum.choices)) if datum.type == "choice" else datum.type


def rule_text(rule: Rule, most: int | None = None) -> str:
    """Write a rule, with at `most` so many of its scopes."""
    scopes = [value_text(scope) for scope in rule.scopes]
    return f"{rule.tool}({some_of(scopes, most or len(scopes))})" if scopes else rule.tool


def target_text(target: Target) -> str:
    """Name a target briefly."""
    if isinstance(target, str):
        return target
    if isinstance(target, Return):
        return "return"
    if isinstance(target, Call):
        return f"call {target.workflow} then {target.then}"
    return f"fork {target.join} {{{', '.join(branch.name for branch in target.branches)}}} then {target.then}"


def condition_text(condition: Condition) -> str:
    if isinstance(condition, Named):
        return name_text(condition.name)
    if isinstance(condition, Not):
        return f"not {_operand(condition.inner)}"
    if isinstance(condition, Junction):
        return f" {condition.op} ".join(map(_operand, condition.parts))
    return _comparison(condition)


def counted(number: int, noun: str) -> str:
    """Write "1 file" or "2,000 files"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def series(words: Sequence[str], conjunction: str) -> str:
    """Write "a, b or c"."""
    return f" {conjunction} ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def some_of(words: Sequence[str], most: int) -> str:
    """Write "a, b and 7 more"."""
    return ", ".join(words[:most]) + (f" and {len(words) - most} more" if len(words) > most else "")


def shortened(text: str, most: int) -> str:
    """Keep `most` characters, and mark the cut."""
    return text if len(text) <= most else f"{text[:most]}…"


def _operand(condition: Condition) -> str:
    return f"({condition_text(condition)})" if isinstance(condition, Junction) else condition_text(condition)


def _comparison(comparison: Compare) -> str:
    name = name_text(comparison.name)
    if comparison.op == "==" and comparison.value is True:
        return name
    if comparison.op == "exists":
        return f"{name} exists"
    return f"{name} {comparison.op} {value_text(comparison.value)}"
