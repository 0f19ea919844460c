"""What a workflow asks for that only swc's runtime enforces."""

from collections.abc import Iterator
from typing import NamedTuple

from swc.canonical.alternatives import Expander
from swc.canonical.tool_fields import tool_fields
from swc.canonical.transitions import ways
from swc_runtime.engine.automaton import Call, Fork, Line, Rule, State, Workflow
from swc_runtime.engine.loading import FAILURES, plain_rules
from swc_runtime.engine.tools import canonical
from swc_runtime.engine.values import Json
from swc_runtime.engine.wording import condition_text, rule_text, some_of, type_text

_STATES_NAMED = 5
_SCOPES_NAMED = 3
_META_TYPES = {
    **dict.fromkeys(("task_type", "default_model", "approval_mode"), str),
    **dict.fromkeys(("requires_human_approval", "capture_output", "enabled", "debug"), bool),
    **dict.fromkeys(("classifier_policy", "workspace", "preview", "promotion"), dict),
    "estimated_steps": int,
}


class Extension(NamedTuple):
    """`text` names it and says what Statewright does instead.

    It is `needed` if a run without it could do more, or would go another way. The rest only validate
    or widen, and the canonical fields alone are then at least as strict.
    """

    text: str
    needed: bool = True


def extensions(flow: Workflow) -> list[Extension]:
    """List the extensions of `flow` and of its callees. One that several states share is listed once."""
    expander = Expander(flow.data)
    places: dict[tuple[str, str, bool], list[str]] = {}
    for state in flow.states.values():
        for found in dict.fromkeys((*_of_rules(state), *_of_events(state, expander))):
            places.setdefault(found, []).append(state.name)
    listed = list(_of_declarations(flow))
    for (what, instead, needed), states in places.items():
        listed.append(Extension(f"{what} in {_states_text(states)}: {instead}", needed))
    for name, callee in flow.callees.items():
        listed.append(
            Extension(f"`call {name}`: Statewright needs that workflow built and loaded too", False)
        )
        listed += (Extension(f"in `{name}`, {each.text}", each.needed) for each in extensions(callee))
    return list(dict.fromkeys(listed))


def takes_meta(key: str, value: Json) -> bool:
    """Tell whether Statewright would load a workflow with this entry of `meta`."""
    if key == "danger_level":
        return value in (None, "safe", "moderate", "dangerous")
    return value is None or type(value) is _META_TYPES.get(key, type(value))


def _brief(rule: Rule) -> str:
    text = rule_text(Rule(rule.tool, rule.scopes[:_SCOPES_NAMED]))
    more = len(rule.scopes) - _SCOPES_NAMED
    return f"{text[:-1]}, and {more} more)" if more > 0 else text


def _states_text(states: list[str]) -> str:
    return some_of([f"`{name}`" for name in states], _STATES_NAMED) + " states" * (
        len(states) > _STATES_NAMED
    )


def _of_declarations(flow: Workflow) -> Iterator[Extension]:
    for name, datum in flow.data.items():
        if datum.kind == "evidence":
            yield Extension(f"evidence `{name}`: Statewright measures nothing, so it becomes a claim")
        elif datum.kind == "var":
            yield Extension(f"var `{name}`: in Statewright the agent can set it, so it becomes a claim")
        elif datum.type != "any":
            yield Extension(
                f"the type of claim `{name}`, {type_text(datum)}: Statewright takes any value", False
            )
    for name, state in flow.states.items():
        if state.kind == "failure" and name not in FAILURES:
            yield Extension(f"`failure {name}`: Statewright counts it as a success")
    for key, value in flow.meta.items():
        if not takes_meta(key, value):
            yield Extension(f"`meta {key}`: Statewright does not load a workflow with this value")
    names = [each.name for each in flow.interrupts]
    if names != sorted(names):
        yield Extension("the order of interrupts: where several match, Statewright goes by name", False)
    for each in flow.interrupts:
        if any(pattern.startswith("!") for pattern in each.patterns):
            yield Extension(f"the `!` pattern of interrupt `{each.name}`: Statewright makes no exception")


def _of_rules(state: State) -> Iterator[tuple[str, str, bool]]:
    if state.kind != "working":
        return
    granted, _ = plain_rules(tool_fields(state._replace(ask=())))
    bare = {canonical(rule.tool) for rule in state.allow if not rule.scopes}
    listed = {canonical(rule.tool) for rule in granted if rule.scopes}
    for rule in state.allow:
        what = f"`allow {_brief(rule)}`"
        if rule.scopes and canonical(rule.tool) not in bare | listed:
            yield what, f"Statewright allows all of {rule.tool}", True
        elif rule.scopes and canonical(rule.tool) == "Bash" and {"*", "Bash"} <= bare:
            yield what, "beside `*` and a bare `Bash`, Statewright allows every command", True
        elif "*" in rule.tool and rule.tool != "*":
            yield what, "Statewright has no wildcards, so it allows none of these", False
    for rule in state.ask:
        yield (
            f"`ask {_brief(rule)}`",
            "Statewright cannot ask, so what admits such calls is left out",
            True,
        )
    for rule in state.deny:
        if rule.scopes or "*" in rule.tool:
            yield f"`deny {_brief(rule)}`", "Statewright denies only whole tools, by exact name", True
    for name in state.hide:
        if "*" in name:
            yield f"`hide {name}`", "Statewright has no wildcards, so it hides none of these", True
    if state.limits.rereads is not None:
        yield f"`limit {state.limits.rereads} rereads`", "Statewright has no such limit", True


def _of_events(state: State, expander: Expander) -> Iterator[tuple[str, str, bool]]:
    for event, lines in state.events.items():
        found = ways(lines, expander)
        if len(found) > 1 and any(way.ask is not None for way in found):
            yield f"`ask` among the alternatives of `{event}`", "Statewright needs an event for each", True
        for line in lines:
            yield from ((f"{what} on `{event}`", instead, True) for what, instead in _of_line(line, expander))
            if isinstance(line.target, Call | Fork) and (
                len(lines) > 1 or line.condition or line.ask is not None
            ):
                what = f"`if` or `ask` with the call or fork on `{event}`"
                yield what, "Statewright needs a state in between", True


def _of_line(line: Line, expander: Expander) -> Iterator[tuple[str, str]]:
    for each in line.sets:
        yield f"`set {each.name}`", "Statewright never assigns"
    if line.condition is not None and not expander.expand(line.condition).exact:
        yield f"`if {condition_text(line.condition)}`", "Statewright's guards cannot say all of it"
