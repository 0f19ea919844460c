"""How long z3 may still take over the questions about patterns in one workflow, or in one diff.

This limit is a time because z3's count of its own effort leaves out its work on regular expressions.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

SECONDS = 10.0

seconds_left: ContextVar[float | None] = ContextVar("seconds_left", default=None)


@contextmanager
def shared_patience() -> Iterator[None]:
    """Let all the questions asked within take together what one may take alone."""
    token = seconds_left.set(SECONDS)
    try:
        yield
    finally:
        seconds_left.reset(token)
