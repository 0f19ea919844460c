"""The store's smaller rows. Their fields are the columns of their tables, in order."""

import os

from swc_runtime.engine.records import NamedTuple


class Admitted(NamedTuple):
    """A call that was let through.

    `digest` stands for its tool and arguments, and `places` for the paths that those resolved to.
    `answer` is `allow`, `ask` if the host was told to ask, or `approved` if `swc approve` admitted it.
    `seen_by` names the hooks and gateways that have judged it, `edits` is the JSON list of the paths that it
    changes, and `fires` an interrupt put off until it has run. `closed` is the latest `seq` when it ended.
    """

    scope: str
    seq: int
    id: str | None
    digest: str
    places: str
    seen_by: str
    answer: str
    branch: str | None = None
    visit: int = 0
    edits: str = "[]"
    fires: str | None = None
    notice: str | None = None
    closed: int | None = None
    snapshot: str | None = None


class Ask(NamedTuple):
    """A call that waits for `swc approve`, or has its `approver`. `branch` is "" outside a fork."""

    scope: str
    digest: str
    branch: str
    id: str
    question: str
    at: float
    approver: str | None = None


class Session(NamedTuple):
    id: str
    parent: str | None = None
    trouble: str | None = None


def question_id() -> str:
    """Make the id of something that waits for a person, short enough to type after `swc approve`."""
    return os.urandom(3).hex()
