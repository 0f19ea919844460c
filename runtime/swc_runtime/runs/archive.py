"""Runs as text, to move them between stores. `importing` reads it.

An archive is JSON Lines. The first names the format and its version, and the last holds the SHA-256 of all
before it. Each of the others has one key: a `definition`, a `run` with all but its log, or some of the `log`
of the run before it.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from swc_runtime.runs.markers import mark
from swc_runtime.runs.rows import Admitted, Ask, Session
from swc_runtime.runs.run import Run
from swc_runtime.runs.store import Store
from swc_runtime.runs.types import Record, RunError

FORMAT, VERSION = "swc-runs", 1
_ENTRIES_A_LINE = 500
_NO_WORK_TREE = ["", ""]


class Whole(NamedTuple):
    """A run, but for its workflow and its log."""

    body: Record
    updated: float
    calls: list[Admitted]
    asks: list[Ask]
    sessions: list[Session]


def export_runs(store: Store, run_ids: Iterable[str]) -> Iterator[str]:
    """Yield the lines of an archive. Each run is as it stood at one moment, even if it is at work."""
    checksum = hashlib.sha256()
    for record in chain([{"format": FORMAT, "version": VERSION}], _records(store, run_ids)):
        line = json.dumps(record, separators=(",", ":"), default=dict)
        checksum.update(line.encode())
        yield line
    yield json.dumps({"sha256": checksum.hexdigest()})


def _records(store: Store, run_ids: Iterable[str]) -> Iterator[Record]:
    written = set[str]()
    for run_id in run_ids:
        run, whole = _whole(store, run_id)
        if run.definition not in written:
            written.add(run.definition)
            yield {"definition": store.definition(run.definition)}
        yield {"run": whole._asdict()}
        for after in range(0, run.logged, _ENTRIES_A_LINE):
            yield {"log": store.log(run.id, after, min(_ENTRIES_A_LINE, run.logged - after))}


def _whole(store: Store, run_id: str) -> tuple[Run, Whole]:
    [(project,)] = store.query("SELECT project FROM runs WHERE id = ?", run_id)
    with store.transaction(project, flush=False):
        run = store.run(run_id)
        assert run is not None, "Runs are never deleted."
        [(updated,)] = store.query("SELECT updated FROM runs WHERE id = ?", run_id)
        calls = store.query("SELECT * FROM calls WHERE scope = ? ORDER BY seq", run_id)
        asks = store.asks(run_id)
        sessions = _sessions(store, run.session) if run.live and run.session else []
    if run.live and run.marker is None:
        # Wherever the run goes, another folder at this path must not pass for its work tree.
        run.marker = _NO_WORK_TREE
        with suppress(RunError):
            run.marker = mark(run.workdir)
    return run, Whole(run.stored(), updated, calls, asks, sessions)


def _sessions(store: Store, session: str) -> list[Session]:
    """List a session and its subagents, which would otherwise no longer be held to its run."""
    sql = (
        "WITH RECURSIVE family AS (SELECT * FROM sessions WHERE id = ? OR parent = ?"
        " UNION SELECT sessions.* FROM sessions JOIN family ON sessions.parent = family.id)"
        " SELECT * FROM family ORDER BY id"
    )
    return store.query(sql, session, session)
