"""What the verifier says of a program."""

from typing import NamedTuple

from swc.diagnostics import Diagnostic
from swc.program import Proof


class Undecided(Exception):
    """A question could not be settled. The message is the reason, for the author."""


class Bounds(NamedTuple):
    """The most transitions and tool calls that any run can take."""

    transitions: int
    calls: int


class Report(NamedTuple):
    """`bounds` is known where the workflow terminates and every state that has tools limits its calls."""

    diagnostics: tuple[Diagnostic, ...]
    proved: tuple[Proof, ...] = ()
    bounds: Bounds | None = None
