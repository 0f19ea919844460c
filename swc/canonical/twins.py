"""Finding where a canonical field of built JSON no longer says what its `x-swc` twin does.

swc obeys the twin and Statewright the field, so an edit of only one would mean two different workflows.
"""

import json
from collections.abc import Iterator

from swc.canonical.emit import interrupt_fields
from swc.canonical.located import Place
from swc.canonical.tool_fields import tool_fields
from swc.canonical.transitions import Transitions
from swc.diagnostics import Diagnostic, Label
from swc_runtime.engine.automaton import State, Workflow
from swc_runtime.engine.loading import EXTENSION, Raw

_TOOL_KEYS = ("allowed_tools", "disallowed_tools", "allowed_commands", "allowed_commands_tool")


def disagreements(flow: Workflow, document: Raw, place: Place) -> Iterator[Diagnostic]:
    """`flow` is what was loaded from `document`, and every name in its conditions is defined."""
    own, states = document[EXTENSION], document["states"]
    transitions = Transitions(flow)
    for name, state in flow.states.items():
        at, raw = place.at("states", name), states[name]
        for path, twin in (*_of_rules(state, raw), *_of_events(state, raw, transitions)):
            yield _disagreement(at, path, at.at(EXTENSION, *twin), name)
    for name in own.get("stand_ins", ()):
        if _differ(states.get(name), transitions.relays.get(name)):
            yield _disagreement(place, ("states", name), place.at(EXTENSION, "stand_ins"))
    if "interrupts" in own and _differ(document["interrupts"], interrupt_fields(flow.interrupts)):
        yield _disagreement(place, ("interrupts",), place.at(EXTENSION, "interrupts"))
    for name, datum in flow.data.items():
        if datum.kind == "evidence" and not datum.starts_unset:
            yield _disagreement(place, ("context", name), place.at(EXTENSION, "data", name))


def _of_rules(state: State, raw: Raw) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    own = raw.get(EXTENSION, {})
    if state.kind == "working" and own.get("failure"):
        yield ("type",), ("failure",)
    if state.kind == "working" and own.keys() & {"allow", "ask", "deny"}:
        expected = tool_fields(state)
        for key in _TOOL_KEYS:
            if raw.get(key) != expected.get(key):
                yield (key,), ("deny" if key == "disallowed_tools" else "allow",)


def _of_events(
    state: State, raw: Raw, transitions: Transitions
) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    own, written, expected = raw.get(EXTENSION, {}), raw["on"], transitions.of(state)
    for event in own.get("on", ()):
        if event not in state.events or _differ(written[event], expected[event]):
            yield ("on", event), ("on", event)
    stand_ins = [event for event in own.get("stand_ins", ()) if event in written]
    possible = transitions.links(state) if stand_ins else ()
    links = {_text(transitions.link(state, event, way)) for event, _, way in possible}
    for event in stand_ins:
        if _text(written[event]) not in ({_text(expected[event])} if event in expected else links):
            yield ("on", event), ("stand_ins",)


def _differ(written: object, expected: object) -> bool:
    return _text(written) != _text(expected)


def _text(value: object) -> str:
    return json.dumps(value, sort_keys=True)


def _disagreement(holder: Place, path: tuple[str, ...], twin: Place, state: str | None = None) -> Diagnostic:
    return Diagnostic(
        "ignored-restriction",
        holder.at(*path).key,
        f"`{path[-1]}` disagrees with the `{EXTENSION}` entry that swc would obey in its place",
        "one of the two was changed after the build, perhaps through a guard; "
        "make the change in the .sw source and build again",
        state,
        labels=(Label(twin.key, "swc reads this"),),
    )
