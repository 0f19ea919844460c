"""Runs as text, to move them between stores.

An archive is JSON Lines. The first names the format and its version, and the last holds the SHA-256 of all
before it. Each of the others has one key: a `definition`, a `run` with all but its log, or some of the `log`
of the run before it.
"""

import hashlib
import json
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import IO, Annotated, Literal, NamedTuple, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, TypeAdapter, ValidationError

from swc_runtime.engine.loading import load
from swc_runtime.runs.briefing import state_record
from swc_runtime.runs.markers import mark
from swc_runtime.runs.rows import Admitted, Ask, Session
from swc_runtime.runs.run import Entry, Run, Status
from swc_runtime.runs.store import Store
from swc_runtime.runs.types import Record, RunError, UnclearRequest

FORMAT, VERSION = "swc-runs", 1
LONGEST_LINE = 256 << 20

Outcome: TypeAlias = Literal["added", "updated", "known"]

_ENTRIES_A_LINE = 500
_NO_WORK_TREE = ["", ""]


class _Whole(NamedTuple):
    """A run, but for its workflow and its log."""

    body: Record
    updated: float
    calls: list[Admitted]
    asks: list[Ask]
    sessions: list[Session]


class _Facts(BaseModel, strict=True, allow_inf_nan=False):
    """The plain fields of a run's body. SQLite would keep a value of the wrong type without a word."""

    id: str
    project: str
    workdir: str
    marker: Annotated[list[str], Field(min_length=2, max_length=2)] | None
    session: str | None
    holder: str | None
    base: Annotated[str, Field(pattern="^[0-9a-f]+$")] | None
    started: Annotated[float, Field(ge=0, lt=1e11)]
    status: Status
    live: bool
    logged: PositiveInt
    transitions: int
    edits: int
    hidden: list[str]


_WHOLE = TypeAdapter(_Whole, config=ConfigDict(allow_inf_nan=False))
_ENTRIES = TypeAdapter(list[Entry], config=ConfigDict(allow_inf_nan=False))


def export_runs(store: Store, run_ids: Iterable[str]) -> Iterator[str]:
    """Yield the lines of an archive. Each run is as it stood at one moment, even if it is at work."""
    checksum = hashlib.sha256()
    for record in chain([{"format": FORMAT, "version": VERSION}], _records(store, run_ids)):
        line = json.dumps(record, separators=(",", ":"), default=dict)
        checksum.update(line.encode())
        yield line
    yield json.dumps({"sha256": checksum.hexdigest()})


def import_runs(store: Store, archive: IO[str]) -> Counter[Outcome]:
    """Add every run of `archive`, or if anything is wrong, none. One that is here is only taken further."""
    # The store is not locked until the whole has arrived, for it may be coming slowly through a pipe.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as checked:
        checked.writelines(f"{line}\n" for line in _checked_lines(archive))
        checked.seek(0)
        try:
            with store.transaction("import"):
                return Counter(_import(store, map(json.loads, checked)))
        except ValidationError as error:
            raise _bad(f"a row is malformed: {error.errors()[0]['msg']}") from error
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
            raise _bad(f"a record is malformed: {error!r:.200}") from error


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


def _whole(store: Store, run_id: str) -> tuple[Run, _Whole]:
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
    return run, _Whole(run.stored(), updated, calls, asks, sessions)


def _sessions(store: Store, session: str) -> list[Session]:
    """List a session and its subagents, which would otherwise no longer be held to its run."""
    sql = (
        "WITH RECURSIVE family AS (SELECT * FROM sessions WHERE id = ? OR parent = ?"
        " UNION SELECT sessions.* FROM sessions JOIN family ON sessions.parent = family.id)"
        " SELECT * FROM family ORDER BY id"
    )
    return store.query(sql, session, session)


def _checked_lines(archive: IO[str]) -> Iterator[str]:
    """Yield the lines between the first and the last. Raise at the end unless those two vouch for them."""
    lines = filter(None, map(str.strip, iter(lambda: archive.readline(LONGEST_LINE), "")))
    first = next(lines, "")
    header = _object(first)
    if header.get("format") != FORMAT:
        raise _bad("it was not written by `swc runs export`")
    if header.get("version") != VERSION:
        raise _bad(f"it has version {header.get('version')!r:.20}, and this swc reads version {VERSION}")
    checksum, last = hashlib.sha256(first.encode()), next(lines, "")
    for line in lines:
        checksum.update(last.encode())
        yield last
        last = line
    if _object(last).get("sha256") != checksum.hexdigest():
        raise _bad("it was cut short or changed, for it does not end with its checksum")


def _object(line: str) -> Record:
    try:
        found = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def _import(store: Store, records: Iterator[Record]) -> Iterator[Outcome]:
    flows = {}
    for record in records:
        if "definition" in record:
            flows[store.add_definition(record["definition"])] = load(record["definition"])
            continue
        whole = _WHOLE.validate_python(record["run"])
        _Facts.model_validate(whole.body)
        run = Run(whole.body, flows[whole.body["definition"]])
        # What cannot be described now would fail each later call.
        state_record(run, run.place())
        scopes = {call.scope for call in whole.calls} | {ask.scope for ask in whole.asks}
        if not run.id.isalnum() or scopes - {run.id}:
            raise _bad("a run's id is malformed")
        yield _import_run(store, run, whole, _log(run, records))


def _log(run: Run, records: Iterator[Record]) -> Iterator[list[Entry]]:
    read = 0
    while read < run.logged:
        entries = _ENTRIES.validate_python(next(records, {}).get("log", []))
        if not entries or any(
            each.seq != read + n or each.seq > run.logged for n, each in enumerate(entries, 1)
        ):
            raise _bad(f"the log of run {run.id} has a gap")
        read += len(entries)
        yield entries


def _import_run(store: Store, run: Run, whole: _Whole, log: Iterator[list[Entry]]) -> Outcome:
    with store.transaction(run.project):
        known = store.run(run.id)
        had = known.logged if known else 0
        if known is None:
            store.add_run(run)
        for entries in log:
            common = [each for each in entries if each.seq <= had]
            if common and store.log(run.id, common[0].seq - 1, len(common)) != common:
                raise RunError(
                    f"Run {run.id} has gone one way in this store and another in the archive. "
                    "Nothing was imported. Export the other runs by their ids."
                )
            run.unsaved = entries[len(common) :]
            if run.unsaved:
                store.save(run)
        if known and had >= run.logged:
            return "known"
        _check_session(store, run)
        store.save(run)
        store.query("UPDATE runs SET updated = ? WHERE id = ?", whole.updated, run.id)
        for table, rows in (("calls", whole.calls), ("asks", whole.asks)):
            store.query(f"DELETE FROM {table} WHERE scope = ?", run.id)
            store.insert_all(table, rows)
        for session in whole.sessions:
            store.put_session(session)
    return "updated" if known else "added"


def _check_session(store: Store, run: Run) -> None:
    for other in store.session_runs(run.session) if run.live and run.session else ():
        if other.id != run.id and other.project == run.project:
            raise RunError(
                f"Run {run.id} is live in a session that this store holds to run {other.id}. "
                "Nothing was imported. Stop one of them first."
            )


def _bad(cause: str) -> UnclearRequest:
    return UnclearRequest(f"The archive cannot be used: {cause}. Nothing was imported.")
