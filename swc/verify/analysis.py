"""What is known of one program's runs, worked out once and shared by the checks."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from swc.diagnostics import Span
from swc.program import LineSpans, Program
from swc.verify.data import Values
from swc.verify.machine import Machine
from swc.verify.model import Model, Observer
from swc.verify.places import Edge, Sent
from swc.verify.sets import Set
from swc.verify.stand_ins import completed
from swc.verify.stranded import stranded
from swc_runtime.engine.automaton import Line, State
from swc_runtime.engine.conditions import Compare, Condition, comparisons


class Analysis:
    def __init__(self, program: Program, told_apart: Iterable[Compare] = ()) -> None:
        """Values are remembered as closely as the proofs need, and the comparisons `told_apart`."""
        self.program = program
        self.flow, flows = completed(program.workflow)
        in_proofs = (each for proof in program.proofs for each in comparisons(proof.condition))
        self.values = Values(flows, [*in_proofs, *told_apart])
        self.machine = Machine(self.flow, self.values)
        self.model = Model(self.machine, Observer())

    @cached_property
    def entered(self) -> set[str]:
        """Name the workflow's own states that some run enters."""
        return {mark.state.name for mark in self.model.passed if mark.scope.flow is self.flow}

    @cached_property
    def moves(self) -> list[tuple[Edge, Sent]]:
        """List the edges that some run takes, each with the line of this workflow that causes it."""
        edges = (edge for edge, _ in self.model.live)
        return [(e, e.cause) for e in edges if isinstance(e.cause, Sent) and e.cause.scope.flow is self.flow]

    @cached_property
    def taken(self) -> set[tuple[str, str | None, int]]:
        """Name the lines that some run chooses, by state, event and index."""
        return {(sent.state.name, sent.event, sent.choice) for edge, sent in self.moves if edge.step}

    @cached_property
    def stuck(self) -> dict[int, Set]:
        return stranded(self.model, self.model, lambda edge: True)

    def lines(self) -> Iterator[tuple[State, str | None, int, Line, LineSpans]]:
        """Yield every line of every working state, with where it is written."""
        for state in self.flow.states.values():
            if state.kind == "working":
                spans = self.program.spans.states[state.name].lines
                for event, index, line in state.lines():
                    yield state, event, index, line, spans[event, index]

    def span_of(self, sent: Sent) -> LineSpans:
        return self.program.spans.states[sent.state.name].lines[sent.event, sent.choice]

    def name_span(self, state: str) -> Span:
        return self.program.spans.states[state].name

    def satisfiable(self, *conditions: Condition) -> bool:
        """Tell whether some values of the declared types make all of `conditions` true."""
        sets = (self.values.where(self.machine.root.store, each) for each in conditions)
        return bool(self.values.settle(self.values.space.intersection(sets)))
