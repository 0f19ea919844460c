"""Parts of a workflow in the exact form that `x-swc` keys hold. The engine's loader is the inverse."""

from collections.abc import Container
from typing import Any, TypeAlias

from swc.program import Action, Attempt, Given, Proof, Scenario, Send, Subject
from swc_runtime.engine.automaton import Call, Datum, Fork, Interrupt, Line, Return, Rule, Target
from swc_runtime.engine.conditions import Compare, Condition, Junction, Named, Not
from swc_runtime.engine.loading import OPERATORS

Object: TypeAlias = dict[str, Any]

_OPERATOR_NAMES = {operator: name for name, operator in OPERATORS.items()}


def present(fields: Object) -> Object:
    """Return `fields` without those that are None."""
    return {key: value for key, value in fields.items() if value is not None}


def condition_json(condition: Condition) -> Object:
    """Write a condition. One that a canonical guard can hold comes out as that guard, with a `field`."""
    if isinstance(condition, Compare):
        fields = {"field": condition.name, "op": _OPERATOR_NAMES[condition.op]}
        return fields if condition.op == "exists" else {**fields, "value": condition.value}
    if isinstance(condition, Named):
        return {"guard": condition.name}
    if isinstance(condition, Not):
        inner = condition_json(condition.inner)
        return {**inner, "op": "not_exists"} if inner.get("op") == "exists" else {"not": inner}
    return {"all" if condition.op == "and" else "any": list(map(condition_json, condition.parts))}


def rule_json(rule: Rule) -> str | Object:
    return {"tool": rule.tool, "scopes": list(rule.scopes)} if rule.scopes else rule.tool


def target_json(target: Target) -> Object:
    """Write a target. A call or a fork comes out in its canonical shape."""
    if isinstance(target, Return):
        return {"return": True}
    if not isinstance(target, Call | Fork):
        return {"target": target}
    onward = present({"on_complete": target.then, "on_fail": target.otherwise})
    if isinstance(target, Call):
        return present({"invoke": target.workflow, "input": dict(target.input) or None, **onward})
    branches = {each.name: {"initial": each.start, "terminal": each.final} for each in target.branches}
    return {"fork": {"branches": branches, "join": target.join, **onward}}


def line_json(line: Line) -> Object:
    sets = [{"var": each.name, "op": each.op, "value": each.value} for each in line.sets]
    condition = line.condition and condition_json(line.condition)
    return present({**target_json(line.target), "if": condition, "ask": line.ask, "set": sets or None})


def datum_json(datum: Datum) -> Object:
    """Write a declaration. Its starting value is in the canonical `context` alone."""
    fields: Object = {"kind": datum.kind, "type": list(datum.choices) or datum.type}
    if datum.kind == "evidence":
        fields |= present({"command": datum.command, "exits": datum.exits or None, "seconds": datum.seconds})
    if datum.env is not None:
        fields["env"] = dict(datum.env)
    return fields


def interrupt_json(interrupt: Interrupt) -> Object:
    return {"name": interrupt.name, "patterns": list(interrupt.patterns), "target": interrupt.target}


def proof_json(proof: Proof, guards: Container[str]) -> Object:
    """Write a proof. A guard on `approved` is not among the workflow's `guards`, and is written out."""

    def standing_alone(part: Condition) -> Condition:
        if isinstance(part, Named):
            return part if part.name in guards else standing_alone(part.inner)
        if isinstance(part, Junction):
            return Junction(part.op, tuple(map(standing_alone, part.parts)))
        return Not(standing_alone(part.inner)) if isinstance(part, Not) else part

    return present(
        {
            "form": proof.form,
            "subject": proof.subject and _subject_json(proof.subject),
            "after": proof.other and _subject_json(proof.other),
            "condition": proof.condition and condition_json(standing_alone(proof.condition)),
        }
    )


def scenario_json(scenario: Scenario) -> Object:
    return {"name": scenario.name, "steps": list(map(_action_json, scenario.actions))}


def _subject_json(subject: Subject) -> str | Object:
    if subject.kind == "tool":
        return {"tools": list(map(rule_json, subject.rules))}
    return {"state": subject.text} if subject.kind == "state" else subject.kind


def _action_json(action: Action) -> Object:
    if isinstance(action, Given):
        return {"given": action.name, "value": action.value}
    fields: Object
    if isinstance(action, Send):
        fields = {"send": action.event, "data": dict(action.data) or None, "refused": action.refused or None}
    elif isinstance(action, Attempt):
        fields = {"call": rule_json(action.call), "accepted": action.accepted, "lines": action.lines}
    else:
        fields = {"approved": action.approved}
    return present({**fields, "to": action.to})
