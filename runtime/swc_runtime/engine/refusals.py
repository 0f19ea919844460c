"""The words of a refusal: what was refused and by which rule, what is allowed, and the way to where it is."""

from collections.abc import Iterator

from swc_runtime.engine.automaton import Fork, Line, State, Workflow
from swc_runtime.engine.effects import Effects
from swc_runtime.engine.permissions import admits_calls, permissions_of
from swc_runtime.engine.rulings import Ruling, rule_on
from swc_runtime.engine.wording import condition_text

_STATES_SEARCHED = 12
"""A run's states load one by one, so the search for a way on must not grow with the workflow."""


def verdict_text(ruling: Ruling, place: str) -> str:
    """Say what is refused or asked about `place`, such as "in `planning`", and why."""
    verdict, rule, what, why, wish = ruling
    if verdict == "ask":
        fact = f"{what} needs a person's yes {place}"
    else:
        fact = f"{what} is not {'allowed' if rule or why or not wish else 'available'} {place}"
    return f"{fact}{f', by `{rule}`' if rule else ''}{f': {why}' if why else ''}."


def refusal_text(ruling: Ruling, state: State, effects: Effects, flow: Workflow | None) -> str:
    allowed = permissions_of(state, effects.site).summary
    text = verdict_text(ruling, f"in `{state.name}`")
    text += f" You can use {allowed}." if allowed else " No tool is allowed here."
    way = _way_on(state, effects, flow) if flow is not None and ruling.wish else ""
    return f"{text}\nTo {ruling.wish}, {way}." if way else text + events_text(state)


def events_text(state: State) -> str:
    return f"\nYou can send {', '.join(state.events)} with swc_transition." if state.events else ""


def _way_on(state: State, effects: Effects, flow: Workflow) -> str:
    """Find the fewest events that lead to a state which would admit the call."""
    seen = {state.name}
    waiting: list[tuple[State, tuple[str, ...]]] = [(state, ())]
    for source, events in waiting:
        for event, line, name in _exits(source):
            if name in seen:
                continue
            if len(seen) > _STATES_SEARCHED:
                return ""
            seen.add(name)
            target, steps = flow.states[name], (*events, event + _terms(line))
            if (
                admits_calls(target)
                and rule_on(permissions_of(target, effects.site), effects).verdict != "deny"
            ):
                return f"send {', then '.join(steps)} with swc_transition; that leads to `{name}`"
            waiting.append((target, steps))
    return ""


def _exits(state: State) -> Iterator[tuple[str, Line, str]]:
    for event, lines in state.events.items():
        for line in lines:
            if isinstance(line.target, str):
                yield event, line, line.target
            elif isinstance(line.target, Fork):
                yield from ((event, line, branch.start) for branch in line.target.branches)


def _terms(line: Line) -> str:
    needs = [] if line.condition is None else [f"`{condition_text(line.condition)}`"]
    needs += [] if line.ask is None else ["a person's yes"]
    return f" (which needs {' and '.join(needs)})" if needs else ""
