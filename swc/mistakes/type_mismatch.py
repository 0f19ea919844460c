"""A value or a name is of the wrong kind for its place.

A comparison with a value that the type does not have could never come out as intended. Who may set a value
is part of its type too: `set` changes only a `var`, and `with` only a `claim`.

```sw error
workflow triage

claim risk: "low" | "high"

state sorting {
  allow Read
  on ESCALATE -> escalated if risk == "hihg"
  on CLOSE -> closed
}

failure escalated
final closed
```

Use a value of the type, or change the type.

```sw
workflow triage

claim risk: "low" | "high"

state sorting {
  allow Read
  on ESCALATE -> escalated if risk == "high"
  on CLOSE -> closed
}

failure escalated
final closed
```
"""

from swc.diagnostics import Diagnostic, Fix
from swc.mistakes.undefined_name import nearest
from swc.syntax import tree
from swc_runtime.engine.automaton import Datum
from swc_runtime.engine.conditions import ORDERINGS
from swc_runtime.engine.values import is_number
from swc_runtime.engine.wording import type_text, value_text

_VALUES = {
    "bool": "`true` or `false`",
    "int": "a whole number",
    "number": "a number",
    "string": "text in quotes",
    "choice": "one of its choices",
}
_LONGEST_SHOWN = 60


def wrong_value(name: str, datum: Datum, literal: tree.Value) -> Diagnostic:
    value = literal.value
    shown = value_text(value)
    shown = shown if len(shown) <= _LONGEST_SHOWN else f"{shown[:_LONGEST_SHOWN]}..."
    message = f"`{name}` is {type_text(datum)}, so it cannot be {shown}"
    problem = Diagnostic("type-mismatch", literal.span, message, f"write {_VALUES[datum.type]}")
    if value is None and datum.kind != "var":
        advice = f"with no starting value it is unset, and `not {name} exists` tests for that"
        return problem._replace(help=advice)
    if isinstance(value, str) and (meant := nearest(value, datum.choices)) is not None:
        written = value_text(meant)
        return problem._replace(
            help=f"did you mean {written}?", fixes=(Fix(f"Change to {written}", literal.span, written),)
        )
    return problem


def not_a_condition(name: tree.Name, datum: Datum) -> Diagnostic:
    example = f"== {value_text(datum.choices[0])}" if datum.choices else "exists"
    example = "> 0" if datum.type in ("int", "number") else example
    message = f"`{name.text}` is {type_text(datum)}, and only a bool is a condition by itself"
    return Diagnostic("type-mismatch", name.span, message, f"compare it, such as `{name.text} {example}`")


def comparison_problem(node: tree.Compare, datum: Datum) -> Diagnostic | None:
    """Check one comparison. A value of type `any` may be compared with anything, as in Statewright."""
    name, literal = node.name.text, node.value
    if literal is None or datum.type == "any":
        return None
    if node.op in ORDERINGS or node.op == "contains":
        numeric = node.op != "contains"
        needs = "numbers" if numeric else "text"
        if datum.type not in (("int", "number") if numeric else ("string", "choice")):
            message = f"`{node.op}` compares {needs}, but `{name}` is {type_text(datum)}"
            return Diagnostic("type-mismatch", node.span, message, "compare it with `==`, `!=` or `in`")
        if not (is_number(literal.value) if numeric else isinstance(literal.value, str)):
            advice = f"write {_VALUES['number' if numeric else 'string']}"
            return Diagnostic("type-mismatch", literal.span, f"`{node.op}` compares only {needs}", advice)
        return None
    if node.op != "in":
        return None if datum.admits(literal.value) else wrong_value(name, datum, literal)
    if not isinstance(literal.value, list):
        return Diagnostic("type-mismatch", literal.span, "`in` takes a list", "put the values in `[ ]`")
    strays = (tree.Value(each, literal.span) for each in literal.value if not datum.admits(each))
    return next((wrong_value(name, datum, stray)._replace(fixes=()) for stray in strays), None)
