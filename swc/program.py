"""What resolving a file gives: the automaton, what is asked of it, and where each part was written."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

from swc.diagnostics import Span
from swc_runtime.engine.automaton import EMPTY, Rule, Workflow
from swc_runtime.engine.conditions import Condition
from swc_runtime.engine.tools import canonical
from swc_runtime.engine.values import Data, Json

APPROVED = "approved"
"""The boolean that proofs have built in. No declared datum of that name reaches a proof."""


class Subject(NamedTuple):
    """Something that happens in a run. A state's `text` is its name; a tool or tool set has its `rules`."""

    kind: Literal["state", "success", "approval", "tool"]
    text: str
    rules: tuple[Rule, ...] = ()


class Proof(NamedTuple):
    """A `prove` line. `text` is all that follows the keyword, and `other` is what follows `after`."""

    form: Literal["never", "never-after", "only-after", "requires", "always", "terminates"]
    text: str
    span: Span
    subject: Subject | None = None
    other: Subject | None = None
    condition: Condition | None = None


class Send(NamedTuple):
    """`send EVENT [with DATA] [-> STATE | refused]`."""

    span: Span
    event: str
    data: Data = EMPTY
    to: str | None = None
    refused: bool = False


class Given(NamedTuple):
    """`given NAME = value`: how evidence comes out from here on."""

    span: Span
    name: str
    value: Json


class Attempt(NamedTuple):
    """`accept TOOL` or `refuse TOOL`, perhaps with `-> STATE` after an edit that fires an interrupt."""

    span: Span
    accepted: bool
    call: Rule
    to: str | None = None
    lines: int | None = None


class Answer(NamedTuple):
    """`approve` or `reject`, perhaps with `-> STATE`."""

    span: Span
    approved: bool
    to: str | None = None


Action: TypeAlias = Send | Given | Attempt | Answer


class Scenario(NamedTuple):
    """A `test` block."""

    name: str
    span: Span
    actions: tuple[Action, ...]


class LineSpans(NamedTuple):
    """Where an `on` or `otherwise` line is. A top-level line has the same spans in every state."""

    whole: Span
    target: Span
    condition: Span | None = None


class Written(NamedTuple):
    """A rule and its place: one for each scope, where it has several."""

    rule: Rule
    span: Span


class StateSpans(NamedTuple):
    """Where a state's parts are, those that it takes from the top level and from libraries included.

    `lines` is keyed as `State.lines` yields them, `rules` by "allow", "ask", "deny" and "needs", and `limits`
    by unit. `inherited` holds every span here that is not in the state's own block.
    """

    name: Span
    lines: Mapping[tuple[str | None, int], LineSpans]
    rules: Mapping[str, tuple[Written, ...]] = EMPTY
    limits: Mapping[str, Span] = EMPTY
    instructions: tuple[tuple[str, Span], ...] = ()
    inherited: frozenset[Span] = frozenset()
    whole: Span | None = None


class Spans(NamedTuple):
    """The side table of an automaton: where each name is declared. `claims` has whole statements."""

    name: Span
    states: Mapping[str, StateSpans]
    data: Mapping[str, Span] = EMPTY
    guards: Mapping[str, Span] = EMPTY
    interrupts: Mapping[str, Span] = EMPTY
    claims: Mapping[str, Span] = EMPTY


class Program(NamedTuple):
    """A workflow whose names and types are right. `callees` has the same keys as `workflow.callees`.

    `excused` lists the states with an instruction under `# swc: ignore[missing-tool]`, for JSON to carry.
    It carries `heirs` too: the states that take each event from the top level, where that bears on a check.
    """

    workflow: Workflow
    spans: Spans
    proofs: tuple[Proof, ...] = ()
    scenarios: tuple[Scenario, ...] = ()
    callees: Mapping[str, "Program"] = EMPTY
    excused: tuple[str, ...] = ()
    heirs: Mapping[str, tuple[str, ...]] = EMPTY


def with_callees(*programs: Program) -> list[Program]:
    """List `programs` and all that they call, each once, however many ways lead to it."""
    found: dict[int, Program] = {}
    waiting = list(programs)
    for program in waiting:
        if id(program) not in found:
            found[id(program)] = program
            waiting += program.callees.values()
    return list(found.values())


def listed_commands(program: Program) -> dict[tuple[str, Span], str | None]:
    """Map each allowed command and its place to the state that lists it, or to None at top level."""
    return {
        (entry, span): None if span in spans.inherited else name
        for name, spans in program.spans.states.items()
        for rule, span in spans.rules.get("allow", ())
        if canonical(rule.tool) == "Bash"
        for entry in rule.scopes
    }
