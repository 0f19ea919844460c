"""Parts of a workflow in the author's own notation, for refusals, diagnostics and the formatter."""

import json
import re

from swc_runtime.engine.automaton import Call, Datum, Return, Rule, Target
from swc_runtime.engine.conditions import Compare, Condition, Junction, Named, Not
from swc_runtime.engine.values import Json


def value_text(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def name_text(name: str) -> str:
    """Write a name, in backticks unless it is plain."""
    return name if re.fullmatch(r"\w+(?:-+\w+)*", name) else f"`{name}`"


def type_text(datum: Datum) -> str:
    return " | ".join(map(value_text, datum.choices)) if datum.type == "choice" else datum.type


def rule_text(rule: Rule) -> str:
    return f"{rule.tool}({', '.join(map(value_text, rule.scopes))})" if rule.scopes else rule.tool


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


def _operand(condition: Condition) -> str:
    return f"({condition_text(condition)})" if isinstance(condition, Junction) else condition_text(condition)


def _comparison(comparison: Compare) -> str:
    name = name_text(comparison.name)
    if comparison.op == "==" and comparison.value is True:
        return name
    if comparison.op == "exists":
        return f"{name} exists"
    return f"{name} {comparison.op} {value_text(comparison.value)}"
