"""What the worker is asked and what it answers, and how both travel."""

import pickle
from collections.abc import Mapping
from typing import NamedTuple

from swc.diagnostics import Diagnostic, Span
from swc.program import Proof
from swc.verify.report import Bounds

HEADER = 8
"""The bytes before each message, which give its length."""


class Job(NamedTuple):
    path: str
    overlays: Mapping[str, str]


class Findings(NamedTuple):
    """Every diagnostic is in the file checked, and has its counterexample among its labels.

    Those `brought` from other files stand at the line that takes each file in.
    `touched` has the real path of each file that the result depends on.
    """

    own: tuple[Diagnostic, ...] = ()
    brought: tuple[Diagnostic, ...] = ()
    touched: frozenset[str] = frozenset()
    proved: tuple[Proof, ...] = ()
    bounds: Bounds | None = None

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return self.own + self.brought


def unchecked(path: str, cause: str) -> Findings:
    message = f"this file could not be checked: {cause}"
    advice = "this is a bug in swc, unless the machine ran out of memory; `swc check` may say more"
    return Findings((Diagnostic("undecided", Span(path, 1, 1, 2, 1), message, advice),))


def packed(message: Job | Findings | None) -> bytes:
    """None asks for the job in hand to be abandoned, and answers that it was."""
    body = pickle.dumps(message)
    return len(body).to_bytes(HEADER) + body
