"""The parts of a workflow's graph: where workers stand, the edges between, and what happens on them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from swc.verify.arrows import Operation
from swc.verify.data import Store
from swc.verify.sets import EVERYTHING, Dimension, Set, Space
from swc_runtime.engine.automaton import Fork, Line, Return, State, Workflow, reachable
from swc_runtime.engine.values import Data

WON, LOST = 0, 1
"""Where a finished branch stands. Its other places are numbered from 2."""


class Strand:
    """One branch of one fork. Its places share the fork's nodes, and differ in the dimension `at`."""

    def __init__(self, name: str, final: str, split: "Split", at: Dimension) -> None:
        self.name, self.final, self.split, self.at = name, final, split, at
        self.places = 2


class Scope:
    """One workflow as one worker runs it. A branch has a scope of its own on the data of its `parent`."""

    def __init__(
        self, space: Space, flow: Workflow, store: Store, strand: Strand | None, parent: "Scope | None" = None
    ) -> None:
        self._space = space
        self.flow, self.store, self.strand, self.parent = flow, store, strand, parent
        self.places: dict[str | bool, Place] = {}
        self.suspended: list[str] = []
        self.callers = 0

    @cached_property
    def resume(self) -> Dimension:
        """Count from 1 in `suspended` during an interrupt, and be 0 outside one."""
        return self._space.dimension(0, role="(resume)")

    @cached_property
    def caller(self) -> Dimension:
        return self._space.dimension(0, role="(caller)")

    @cached_property
    def ordinary(self) -> set[str]:
        return reachable(self.flow, self.flow.start)


class Place:
    """Where a worker stands: the points `here` at `node`. One with no state is passed within a step."""

    def __init__(self, node: int, scope: Scope, state: State | None = None) -> None:
        self.node, self.scope, self.state = node, scope, state
        self.here: Set = EVERYTHING
        self.arrival: Sequence[Operation] = ()
        self.is_working = state is not None and state.kind == "working"


class Split:
    """A fork: branches work at `node`, finish their calls at `settling`, and report to `joining`."""

    def __init__(self, fork: Fork, node: int, settling: int, joining: Place, edits: bool) -> None:
        self.fork, self.node, self.settling, self.joining, self.edits = fork, node, settling, joining, edits
        self.scopes: list[Scope] = []

    @property
    def strands(self) -> list[Strand]:
        return [scope.strand for scope in self.scopes if scope.strand is not None]


class Sent(NamedTuple):
    """An event arrives, and the line at index `choice` is chosen. `otherwise` has no event."""

    scope: Scope
    state: State
    event: str | None
    choice: int

    @property
    def is_transition(self) -> bool:
        """Tell whether this counts toward the length of a run, which a `return` does not."""
        return not isinstance(self.line.target, Return)

    @property
    def line(self) -> Line:
        return self.lines[self.choice]

    @property
    def lines(self) -> tuple[Line, ...]:
        """Return all the lines of this event."""
        return (
            self.state.events[self.event] if self.event is not None else (Line(self.state.otherwise or ""),)
        )


class Fired(NamedTuple):
    """The edit `call` fires an interrupt."""

    scope: Scope
    state: State
    interrupt: str
    call: str


class Passed(NamedTuple):
    """A worker enters a state, resumes it after an interrupt, or leaves it for another."""

    how: Literal["entered", "resumed", "left"]
    scope: Scope
    state: State


class Begun(NamedTuple):
    """A workflow's data takes its starting values, then the claims of `source`, then `given`."""

    scope: Scope
    source: Scope | None
    given: Data


class Returned(NamedTuple):
    callee: Scope
    caller: Scope


Mark: TypeAlias = Sent | Fired | Passed | Begun | Returned | Literal["approved", "lapsed"]
Item: TypeAlias = Operation | Mark
Fault: TypeAlias = Literal["bad-return", "forks-again", "no-else"]


class Edge(NamedTuple):
    """A move. Each analysis gives the marks among its `items` a meaning of its own.

    `cause` is what began the move; `step` is false where it only finishes one. A faulty move has no target.
    """

    source: Place
    target: Place | None
    items: Sequence[Item]
    cause: Sent | Fired | None
    step: bool
    fault: Fault | None = None
