"""One state of the JSON as a node of the tree."""

from collections.abc import Iterator
from typing import Literal, cast

from swc.canonical import nodes
from swc.canonical.located import Place
from swc.syntax import tree
from swc_runtime.engine.automaton import Rule, State
from swc_runtime.engine.loading import EXTENSION, LIMIT_KEYS, Raw
from swc_runtime.engine.tools import canonical

ALIASES = {"deny_env": "blocked_env", "env": "env_overrides"}


def state_node(state: State, raw: Raw, place: Place, extras: list[tree.Extra]) -> tree.State:
    """`state` is what the engine's loader makes of `raw`."""
    rules: list[tree.Rule] = []
    if state.instructions:
        rules.append(tree.Instructions(state.instructions, place.at("instructions").value))
    kind: Literal["state", "final", "failure"] = "state" if state.kind == "working" else state.kind
    if kind == "state":
        rules += (*_permissions(state, raw, place), *_limits(state, place), *_environment(state, place))
    rules += (*_routing(state, place), *_ways_out(state, raw, place), *extras)
    return tree.State(kind, tree.Name(state.name, place.key), tuple(rules), place.whole)


def _permissions(state: State, raw: Raw, place: Place) -> Iterator[tree.Permission]:
    commands = place.at("allowed_commands")
    kinds: tuple[tuple[Literal["allow", "ask", "deny"], str], ...] = (
        ("allow", "allowed_tools"),
        ("ask", ""),
        ("deny", "disallowed_tools"),
    )
    for kind, key in kinds:
        tools = []
        exact = kind in raw.get(EXTENSION, ())
        listed = place.at(EXTENSION, kind) if exact else place.at(key)
        indices = {text: index for index, text in enumerate(raw.get(key, ()))}
        for index, rule in enumerate(getattr(state, kind)):
            if exact:
                tools.append(nodes.tool(rule, listed.at(index), listed.at(index, "scopes")))
            elif rule.tool in indices:
                tools.append(nodes.tool(rule, listed.at(indices[rule.tool]), commands))
            elif rule.tool == "*":
                tools.append(tree.Tool(tree.Name("*", place.key), (), place.key))
            else:
                tools.append(nodes.tool(rule, commands, commands))
        if tools:
            yield tree.Permission(kind, tuple(tools), place.key if listed is place else listed.whole)
    shell = raw.get("allowed_commands_tool", "Bash")
    granted = any(rule.scopes for rule in state.allow)
    denied = any(canonical(rule.tool) == canonical(shell) and not rule.scopes for rule in state.deny)
    if raw.get("allowed_commands") and (denied or not granted):
        needed = nodes.tool(Rule(shell, tuple(raw["allowed_commands"])), commands, commands)
        yield tree.Permission("needs", (needed,), commands.whole)


def _limits(state: State, place: Place) -> Iterator[tree.Rule]:
    places = {unit: place.at(key) for unit, key in LIMIT_KEYS.items()} | {
        "rereads": place.at(EXTENSION, "rereads")
    }
    amounts = tuple(
        tree.Amount(number, cast(tree.Unit, unit), places[unit].whole)
        for unit, number in state.limits._asdict().items()
        if number is not None
    )
    if amounts:
        yield tree.Limit(amounts, amounts[0].span)


def _routing(state: State, place: Place) -> Iterator[tree.Rule]:
    if state.model is not None:
        yield routing("model", state.model, place.at("model"))
    if state.thinking is not None:
        yield routing("thinking", state.thinking, place.at("thinking_level"))


def _environment(state: State, place: Place) -> Iterator[tree.Rule]:
    if state.hide:
        at = place.at("blocked_env", "deny_env")
        yield tree.Hide(
            tuple(nodes.name(text, at.at(index)) for index, text in enumerate(state.hide)), at.whole
        )
    for variable, value in state.env.items():
        at = (place.members.get("env_overrides") or place.at("env")).at(variable)
        yield tree.Env(tree.Name(variable, at.key), tree.Text(value, at.value), at.whole)


def routing(kind: Literal["model", "thinking"], value: str, place: Place) -> tree.Routing:
    return tree.Routing(kind, tree.Text(value, place.value), place.whole)


def _ways_out(state: State, raw: Raw, place: Place) -> Iterator[tree.Rule]:
    exact = raw.get(EXTENSION, {}).get("on", ())
    for event, lines in state.events.items():
        at = place.at(EXTENSION, "on", event) if event in exact else place.at("on", event)
        for index, line in enumerate(lines):
            yield nodes.on(tree.Name(event, at.key), line, at.at(index))
    if state.otherwise is not None:
        at = place.at("safe_next")
        yield tree.Otherwise(nodes.name(state.otherwise, at), at.whole)
