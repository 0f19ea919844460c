"""The one record of an author's mistake. Text, JSON, SARIF and the language server are renderings of it."""

from typing import Literal, NamedTuple

from swc_runtime.engine.automaton import EMPTY
from swc_runtime.engine.values import Data

ERRORS = (
    "syntax",
    "undefined-name",
    "duplicate-name",
    "type-mismatch",
    "dead-state",
    "unreachable-final",
    "no-exit",
    "contradictory-guard",
    "dead-transition",
    "missing-tool",
    "property-violated",
    "undecided",
    "bad-return",
    "bad-fork",
    "recursive-call",
    "ignored-restriction",
    "too-large",
)
WARNINGS = (
    "unverified-claim",
    "bypass",
    "no-way-to-give-up",
    "broad-command",
    "unknown-tool",
    "unrestricted-state",
    "unused",
    "vacuous-property",
    "unknown-key",
    "unresolved-call",
)


class Span(NamedTuple):
    """A stretch of a file. Lines and columns count code points from 1, and the end is exclusive."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int


class Label(NamedTuple):
    """Another place that helps to explain a diagnostic."""

    span: Span
    text: str


class Fix(NamedTuple):
    """An edit that mends a diagnostic: `text` replaces `span`."""

    title: str
    span: Span
    text: str


class Step(NamedTuple):
    """One step of a run, taken in `state`: an event, a tool call, or an edit that fires an interrupt.

    `to` is where that worker stands afterwards. In `evidence`, None is a measurement that came out unset.
    `workflow` names the callee that `state` belongs to, if any.
    """

    state: str
    event: str | None = None
    to: str | None = None
    data: Data = EMPTY
    evidence: Data = EMPTY
    approved: bool = False
    call: str | None = None
    interrupt: str | None = None
    branch: str | None = None
    workflow: str | None = None
    note: str | None = None
    span: Span | None = None


class Diagnostic(NamedTuple):
    """`subject` is the state concerned. `ignorable` marks the rare error that a comment may silence."""

    code: str
    span: Span
    message: str
    help: str = ""
    subject: str | None = None
    trace: tuple[Step, ...] = ()
    labels: tuple[Label, ...] = ()
    fixes: tuple[Fix, ...] = ()
    ignorable: bool = False

    @property
    def severity(self) -> Literal["error", "warning"]:
        return "warning" if self.code in WARNINGS else "error"
