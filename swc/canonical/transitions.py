"""A state's events in the canonical shapes, as nearly as those allow.

The shapes do not combine: only a lone target can ask, and a call or a fork can neither ask nor have a
guard. What does not fit gets a stand-in, an event or a state that swc's own runtime never sees.
"""

from collections.abc import Container, Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

from swc.canonical.alternatives import INEXPRESSIBLE, Conjunction, Expander, every, is_single, unshadowed
from swc.canonical.exact import Object, condition_json, present, target_json
from swc_runtime.engine.automaton import Call, Fork, Line, Return, State, Target, Workflow
from swc_runtime.engine.conditions import Condition, Named
from swc_runtime.engine.loading import RETURN
from swc_runtime.engine.wording import condition_text

_MOST_RIVALS = 16
"""The most earlier lines that one line's guards rule out. Past it, the work would grow too fast."""


class Way(NamedTuple):
    """One alternative of one line."""

    target: Target
    guards: Conjunction
    ask: str | None = None


def fresh_name(stem: str, *taken: Container[str]) -> str:
    """Return `stem`, numbered if need be to keep it out of everything in `taken`."""
    names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(name for name in names if not any(name in each for each in taken))


def ways(lines: tuple[Line, ...], expander: Expander) -> list[Way]:
    """List the alternatives of an event's lines, to be tried in order, or in any order if one asks."""
    if any(line.ask is not None for line in lines):
        found = [way for index in range(len(lines)) for way in ways_alone(lines, index, expander)]
    else:
        found = [Way(line.target, each) for line in lines for each in expander.expand(line.condition).options]
    # A workflow with errors may have no line that can hold, and an event cannot be left without a target.
    return found or [Way(lines[0].target, (), next((x.ask for x in lines if x.ask is not None), None))]


def ways_alone(lines: tuple[Line, ...], index: int, expander: Expander) -> list[Way]:
    """List the alternatives of one line, guarded so that they need no earlier line before them."""
    line = lines[index]
    rivals = [
        earlier
        for earlier in lines[:index]
        if earlier.target != line.target
        or not isinstance(line.target, str)
        or (earlier.ask is not None and line.ask is None)
    ]
    own = expander.expand(line.condition)
    if len(rivals) > _MOST_RIVALS:
        whole = every([own, INEXPRESSIBLE])
    else:
        clashing = (each for each in rivals if every([own, expander.expand(each.condition)]).options)
        whole = every([own, *(expander.expand(each.condition, negated=True) for each in clashing)])
    # Where guards cannot say that no asking line comes first, this one asks too.
    asks = [each.ask for each in (line, *(() if whole.exact else rivals)) if each.ask is not None]
    return [Way(line.target, option, next(iter(asks), None)) for option in whole.options]


class Transitions:
    """Writes the events of one workflow, and gathers the guards and stand-in states that they name."""

    def __init__(self, flow: Workflow) -> None:
        self._flow = flow
        self._expander = Expander(flow.data)
        self.guards = {name: condition_json(each) for name, each in flow.guards.items() if is_single(each)}
        self.relays: dict[str, Object] = {}

    def of(self, state: State) -> Object:
        """Return a state's `on`. An event that asks may be split, and the part that asks keeps the name."""
        written: Object = {}
        for event, lines in state.events.items():
            found = ways(lines, self._expander)
            groups = [[way] for way in found if way.ask is not None]
            groups += filter(None, [[way for way in found if way.ask is None]])
            for number, group in enumerate(groups):
                name = fresh_name(event, written, state.events) if number else event
                written[name] = self._transition(state, event, group)
        return written

    def links(self, state: State) -> Iterator[tuple[str, str, Way]]:
        """Yield an event, a target and a way there, for each move that may be no event's first target.

        Statewright's validator follows only first targets, and rejects a state that it does not reach.
        """
        for event, lines in state.events.items():
            for index, line in enumerate(lines[1:], 1):
                for way in ways_alone(lines, index, self._expander)[:1]:
                    if not isinstance(line.target, Return):
                        yield event, self._destination(state, event, line.target), way
        if state.otherwise is not None:
            yield "OTHERWISE", state.otherwise, Way(state.otherwise, ())

    def link(self, state: State, event: str, way: Way) -> Any:
        return self._transition(state, event, [way])

    def _transition(self, state: State, event: str, group: list[Way]) -> Any:
        live = [group[index] for index in unshadowed([way.guards for way in group])]
        if len(live) > 1:
            return [self._entry(state, event, way) for way in live]
        target, guards, ask = live[0]
        if guards or ask is not None:
            return self._entry(state, event, live[0])
        return (
            target_json(target)
            if isinstance(target, Call | Fork)
            else self._destination(state, event, target)
        )

    def _entry(self, state: State, event: str, way: Way) -> Object:
        names = list(map(self._guard_name, way.guards))
        return present(
            {
                "target": self._destination(state, event, way.target),
                "guard": names[0] if len(names) == 1 else None,
                "guards": names if len(names) > 1 else None,
                "requires_approval": way.ask is not None or None,
                "approval_message": way.ask or None,
            }
        )

    def _destination(self, state: State, event: str, target: Target) -> str:
        """Name the state that leads to `target`. For a call or a fork, a relay that only begins it."""
        if not isinstance(target, Call | Fork):
            return RETURN if isinstance(target, Return) else target
        relay = {
            "instructions": f"Send {event} again.",
            "allowed_tools": [],
            "on": {event: target_json(target)},
        }
        others = _Unlike(self.relays, relay)
        name = fresh_name(f"{state.name}_{event}", self._flow.states, others)
        self.relays[name] = relay
        return name

    def _guard_name(self, part: Condition) -> str:
        if isinstance(part, Named):
            return part.name
        name = condition_text(part)
        while name in self._flow.guards:
            name += "'"
        self.guards[name] = condition_json(part)
        return name


class _Unlike(Container[str]):
    """The keys of `entries` that hold something other than `value`."""

    def __init__(self, entries: Mapping[str, Object], value: Object) -> None:
        self._entries, self._value = entries, value

    def __contains__(self, name: object) -> bool:
        return repr(self._entries.get(str(name), self._value)) != repr(self._value)
