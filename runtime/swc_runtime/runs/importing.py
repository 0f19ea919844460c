"""Reading an archive into a store: all of it, or if anything is wrong, none."""

import hashlib
import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from typing import IO, Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, TypeAdapter, ValidationError

from swc_runtime.engine.loading import load
from swc_runtime.runs.archive import FORMAT, VERSION, Whole
from swc_runtime.runs.briefing import state_record
from swc_runtime.runs.run import Entry, Run, Status
from swc_runtime.runs.store import Store
from swc_runtime.runs.types import Record, RunError, UnclearRequest

LONGEST_LINE = 256 << 20

Outcome: TypeAlias = Literal["added", "updated", "known"]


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


_WHOLE = TypeAdapter(Whole, config=ConfigDict(allow_inf_nan=False))
_ENTRIES = TypeAdapter(list[Entry], config=ConfigDict(allow_inf_nan=False))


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


def _checked_lines(archive: IO[str]) -> Iterator[str]:
    """Yield the lines between the first and the last. Raise at the end unless those two vouch for them."""
    lines = _lines(archive)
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


def _lines(archive: IO[str]) -> Iterator[str]:
    while line := archive.readline(LONGEST_LINE + 1):
        if len(line) > LONGEST_LINE:
            raise _bad(f"a line has more than {LONGEST_LINE >> 20} MiB")
        if line := line.strip():
            yield line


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


def _import_run(store: Store, run: Run, whole: Whole, log: Iterator[list[Entry]]) -> Outcome:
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
