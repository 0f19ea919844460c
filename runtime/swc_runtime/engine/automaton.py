"""The one model of a workflow: what the verifier checks, the JSON stores and the runtime runs.

Libraries, tool sets and top-level rules are already folded into each state.
"""

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any, Literal, Never, TypeAlias

from swc_runtime.engine.conditions import Condition
from swc_runtime.engine.records import NamedTuple
from swc_runtime.engine.values import Data, Json, is_number

EMPTY: Mapping[Any, Never] = MappingProxyType({})


class Datum(NamedTuple):
    """A claim (the agent sets it), a var (the workflow does) or evidence (the runtime measures it)."""

    kind: Literal["claim", "var", "evidence"]
    type: Literal["bool", "int", "number", "string", "any", "choice"]
    choices: tuple[str, ...] = ()
    initial: Json = None
    starts_unset: bool = True
    command: str = ""
    exits: int = 0
    seconds: int | None = None
    env: Mapping[str, str] | None = None
    """For evidence that the project's policy declares, the policy's variables, which replace the state's."""

    def admits(self, value: Json) -> bool:
        """Tell whether `value` is of this type."""
        if self.type in ("int", "number"):
            return is_number(value) and (self.type == "number" or value == int(value))
        if self.type in ("string", "choice"):
            return isinstance(value, str) and (self.type == "string" or value in self.choices)
        return self.type == "any" or isinstance(value, bool)

    def can_be_sent(self, value: Json) -> bool:
        return self.admits(value) or (value is None and self.can_be_cleared)

    @property
    def can_be_cleared(self) -> bool:
        """Tell whether `null`, or a failed measurement, unsets this."""
        if self.kind == "evidence":
            return self.type != "bool"
        return self.kind == "claim" and self.starts_unset and self.type != "any"


class Rule(NamedTuple):
    """A tool as written, perhaps with `*`, and the commands or paths that it is scoped to, if any."""

    tool: str
    scopes: tuple[str, ...] = ()


class Limits(NamedTuple):
    calls: int | None = None
    lines: int | None = None
    files: int | None = None
    bytes: int | None = None
    rereads: int | None = None


class Return(NamedTuple):
    """The target that ends an interrupt."""


class Call(NamedTuple):
    """Run another workflow. `otherwise` is the `else`, or `failed` if that state exists, or None."""

    workflow: str
    input: Data
    then: str
    otherwise: str | None


class Branch(NamedTuple):
    name: str
    start: str
    final: str


class Fork(NamedTuple):
    """Run several branches. `otherwise` is as for `Call`."""

    join: Literal["all", "any"]
    branches: tuple[Branch, ...]
    then: str
    otherwise: str | None


Target: TypeAlias = str | Return | Call | Fork


class Assignment(NamedTuple):
    name: str
    op: Literal["=", "+=", "-="]
    value: bool | int | str


class Line(NamedTuple):
    """One `on` line. `ask` is the question for a person: empty if none is worded, None if nobody is asked."""

    target: Target
    condition: Condition | None = None
    ask: str | None = None
    sets: tuple[Assignment, ...] = ()


class State(NamedTuple):
    name: str
    kind: Literal["working", "final", "failure"] = "working"
    instructions: str = ""
    allow: tuple[Rule, ...] = ()
    ask: tuple[Rule, ...] = ()
    deny: tuple[Rule, ...] = ()
    limits: Limits = Limits()
    model: str | None = None
    thinking: str | None = None
    hide: tuple[str, ...] = ()
    env: Mapping[str, str] = EMPTY
    events: Mapping[str, tuple[Line, ...]] = EMPTY
    otherwise: str | None = None
    extra: Data = EMPTY

    @property
    def has_tools(self) -> bool:
        return self.kind == "working" and bool(self.allow or self.ask)

    def lines(self) -> Iterator[tuple[str | None, int, Line]]:
        """Yield each way out as its event, its index there and its line. `otherwise` has no event."""
        for event, lines in self.events.items():
            for index, line in enumerate(lines):
                yield event, index, line
        if self.otherwise is not None:
            yield None, 0, Line(self.otherwise)


class Interrupt(NamedTuple):
    name: str
    patterns: tuple[str, ...]
    target: str


class Workflow(NamedTuple):
    """A whole automaton. Mappings keep the order written. A call missing from `callees` is unresolved."""

    name: str
    start: str
    states: Mapping[str, State]
    data: Mapping[str, Datum] = EMPTY
    guards: Mapping[str, Condition] = EMPTY
    interrupts: tuple[Interrupt, ...] = ()
    callees: Mapping[str, "Workflow"] = EMPTY
    meta: Data = EMPTY
    extra: Data = EMPTY

    def family(self) -> Iterator["Workflow"]:
        """Yield this workflow, then those that it calls, however deep."""
        yield self
        for callee in self.callees.values():
            yield from callee.family()

    def model_of(self, state: State) -> Json:
        return state.model or self.meta.get("default_model")


def successors(target: Target) -> list[str]:
    """List the states of the same workflow that `target` names."""
    if isinstance(target, str):
        return [target]
    if isinstance(target, Return):
        return []
    starts = [branch.start for branch in target.branches] if isinstance(target, Fork) else []
    return [*starts, target.then, *([] if target.otherwise is None else [target.otherwise])]


def reachable(flow: Workflow, *starts: str) -> set[str]:
    """Return the states that lines lead to from `starts`, whatever their conditions, without interrupts."""
    found, waiting = set(starts), list(starts)
    while waiting:
        for _, _, line in flow.states[waiting.pop()].lines():
            fresh = set(successors(line.target)) - found
            found |= fresh
            waiting += fresh
    return found
