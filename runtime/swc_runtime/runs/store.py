"""The statements that read and write runs, in SQL that SQLite and PostgreSQL both take."""

import json
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, Literal

from swc_runtime.engine.loading import load
from swc_runtime.project import state_folder
from swc_runtime.runs.database import Database, Sqlite
from swc_runtime.runs.digests import digest
from swc_runtime.runs.rows import Admitted, Ask, Session
from swc_runtime.runs.run import Entry, Run
from swc_runtime.runs.schema import SCHEMA, VERSION
from swc_runtime.runs.types import Record, StoreError

_SECTIONS = ("states", "guards")
_RECENT_CALLS = 1000
_RECENT_ASKS = 5
_ROWS_AT_ONCE = 50
_SIGHTING_SECONDS = 24 * 3600
_LISTED = "id, project, workdir, workflow, state, status, live, waiting, session, started, updated"
_Which = Literal["all", "unfinished", "unclaimed", "waiting"]
_LIVE: Mapping[_Which, str] = {
    "all": "TRUE",
    "unfinished": "status IN ('active', 'paused')",
    "unclaimed": "session IS NULL",
    "waiting": "(waiting = 1 OR id IN (SELECT scope FROM asks WHERE approver IS NULL))",
}


def open_store() -> "Store":
    """Return the store that `SWC_STORE` names, or else the user's own. Neither is touched until used."""
    url = os.environ.get("SWC_STORE", "").strip()
    if not url:
        return Store(Sqlite(os.path.join(state_folder(), "runs.db"), SCHEMA, VERSION))
    try:
        from swc_runtime.runs.postgres import Postgres
    except ImportError as error:
        raise StoreError(
            "SWC_STORE is set, and PostgreSQL needs psycopg, which cannot be imported. "
            "Install swc again from its clone with `pipx install --force '.[postgres]'`, "
            "or unset SWC_STORE to keep runs in SQLite."
        ) from error
    return Store(Postgres(url, SCHEMA, VERSION), is_shared=True)


class Store:
    """Writes belong inside a `transaction`, whose key is the project. Other machines use a shared store."""

    def __init__(self, database: Database, *, is_shared: bool = False) -> None:
        self.is_shared = is_shared
        self.transaction = database.transaction
        self.at_once = database.at_once
        self.close = database.close
        self._database = database
        self._workflow = lru_cache(16)(lambda key: load(self.definition(key)))

    def run(self, run_id: str) -> Run | None:
        return next(iter(self._runs("id = ?", run_id)), None)

    def runs_beginning(self, prefix: str) -> list[Run]:
        """Return up to two runs whose ids start with `prefix`."""
        return self._runs("id >= ? AND id < ? LIMIT 2", prefix, f"{prefix}g") if prefix.isalnum() else []

    def session_runs(self, session: str) -> list[Run]:
        """Return the live runs of a session, latest first."""
        return self._runs("live = 1 AND session = ? ORDER BY started DESC", session)

    def live_runs(self, root: str, which: _Which = "all", limit: int = 10**9) -> list[Run]:
        """Return the live runs that belong to `root` or work there, latest first."""
        mine = "((live = 1 AND project = ?) OR (live = 1 AND workdir = ?))"
        return self._runs(f"{mine} AND {_LIVE[which]} ORDER BY started DESC LIMIT ?", root, root, limit)

    def history(self, root: str | None, limit: int, before: float = 1e18) -> list[Record]:
        """List, latest first, the runs of `root`, or of every project, that started before a time."""
        latest = "ORDER BY started DESC LIMIT ?"
        if root is None:
            rows = self.query(f"SELECT {_LISTED} FROM runs WHERE started < ? {latest}", before, limit)
        else:
            # With OR, neither index would give the order, and every run of the project would be sorted.
            either = " UNION ".join(
                f"SELECT * FROM (SELECT {_LISTED} FROM runs WHERE {key} = ? AND started < ? {latest}) AS part"
                for key in ("project", "workdir")
            )
            rows = self.query(f"{either} {latest}", *(root, before, limit) * 2, limit)
        listed = [dict(zip(_LISTED.split(", "), row, strict=True)) for row in rows]
        return [{**run, "live": bool(run["live"]), "waiting": bool(run["waiting"])} for run in listed]

    def add_run(self, run: Run) -> None:
        fixed = (run.id, run.project, run.workdir, run.flow.name)
        self.insert("runs", (*fixed, "", "", 1, 0, None, run.started, run.started, ""))
        self.save(run)

    def save(self, run: Run) -> None:
        """Write a run, and what it has logged since it was read."""
        self.query(
            "UPDATE runs SET state = ?, status = ?, waiting = ?, updated = ?, body = ? WHERE id = ?",
            *(run.state, run.status, int(run.pending is not None), time.time(), _json(run.stored()), run.id),
        )
        # These columns are indexed, and writing them unchanged would still rewrite every index.
        if run.filed_under != (keys := _indexed(run)):
            self.query("UPDATE runs SET live = ?, workdir = ?, session = ? WHERE id = ?", *keys, run.id)
            run.filed_under = keys
        self.insert_all("log", [(run.id, *each[:3], _json(each.fields), each.output) for each in run.unsaved])
        for _, _, event, fields, _ in run.unsaved:
            if event == "guard_blocked":
                rule = fields["rule"] or f"no rule allows {fields['tool']}"
                key = (run.project, run.flow.name, fields["state"], rule)
                self.insert(
                    "refusals", (*key, 1), "project, workflow, state, rule", "total = refusals.total + 1"
                )
        run.unsaved.clear()

    def log(self, run_id: str, after: int = 0, limit: int = 1000) -> list[Entry]:
        """Return the entries that follow the one numbered `after`."""
        sql = "SELECT seq, at, event, body, output FROM log WHERE run = ? AND seq > ? ORDER BY seq LIMIT ?"
        rows = self.query(sql, run_id, after, limit)
        return [Entry(seq, at, event, _parsed(body), output) for seq, at, event, body, output in rows]

    def refusals(self, root: str) -> list[tuple[str, str, str, int]]:
        """List a project's refusals as workflow, state, rule and count, the most frequent first."""
        sql = "SELECT workflow, state, rule, total FROM refusals WHERE project = ? ORDER BY total DESC"
        return self.query(sql, root)

    def add_definition(self, document: Record) -> str:
        """Keep a built workflow, and return the digest that names it."""
        key = digest(_json(document).encode())
        rest = {name: None if name in _SECTIONS else value for name, value in document.items()}
        self.insert("definitions", (key, "", "", 0, _json(rest)), "digest, section, name")
        for section in _SECTIONS:
            for place, (name, value) in enumerate(document.get(section, {}).items()):
                row = (key, section, _json(name), place, _json(value))
                self.insert("definitions", row, "digest, section, name")
        return key

    def definition(self, key: str) -> Record:
        """Return a built workflow whose states and guards are read one by one, when they are asked for."""
        rest = self._part(key, "", "")
        if rest is None:
            raise _damaged("a run's workflow is missing")
        return {name: _Section(self, key, name) if name in _SECTIONS else rest[name] for name in rest}

    def admit(self, call: Admitted) -> Admitted:
        """Record a call under the next `seq` of its scope, and forget the old ones."""
        call = call._replace(seq=self._last_call(call.scope) + 1)
        self.insert("calls", call)
        if call.seq % 100 == 0:
            # The oldest snapshot of a branch covers every later one.
            kept = "SELECT min(seq) FROM calls WHERE scope = ? AND snapshot IS NOT NULL GROUP BY branch"
            sql = f"DELETE FROM calls WHERE scope = ? AND seq <= ? AND seq NOT IN ({kept})"
            self.query(sql, call.scope, call.seq - _RECENT_CALLS, call.scope)
        return call

    def open_calls(
        self, scope: str, call_id: str | None, call_digest: str, limit: int = 64
    ) -> list[Admitted]:
        """Return the latest calls that have not ended and have this id, or without one, this digest."""
        column, value = ("digest", call_digest) if call_id is None else ("id", call_id)
        return self._calls(f"{column} = ? AND closed IS NULL ORDER BY seq DESC LIMIT ?", scope, value, limit)

    def is_open(self, call: Admitted) -> bool:
        return bool(self._calls("seq = ? AND closed IS NULL", call.scope, call.seq))

    def seen_again(self, call: Admitted, seen_by: str) -> None:
        sql = "UPDATE calls SET seen_by = ? WHERE scope = ? AND seq = ?"
        self.query(sql, f"{call.seen_by} {seen_by}", call.scope, call.seq)

    def close_call(self, call: Admitted) -> None:
        """Mark a call as ended, and write its `edits` and `snapshot`."""
        sql = "UPDATE calls SET closed = ?, edits = ?, snapshot = ? WHERE scope = ? AND seq = ?"
        self.query(sql, self._last_call(call.scope), call.edits, call.snapshot, call.scope, call.seq)

    def first_watched(self, scope: str, branch: str | None) -> Admitted | None:
        """Return the oldest command of a branch whose changes have not been looked at."""
        where = "snapshot IS NOT NULL AND coalesce(branch, '') = ? ORDER BY seq LIMIT 1"
        return next(iter(self._calls(where, scope, branch or "")), None)

    def unwatch(self, scope: str, branch: str | None = None, *, every_branch: bool = False) -> None:
        sql = "UPDATE calls SET snapshot = NULL WHERE scope = ? AND snapshot IS NOT NULL"
        if every_branch:
            self.query(sql, scope)
        else:
            self.query(f"{sql} AND coalesce(branch, '') = ?", scope, branch or "")

    def overlapping(self, call: Admitted) -> list[Admitted]:
        """Return the calls with edits that had not ended when `call` began."""
        return self._calls("edits <> '[]' AND (closed IS NULL OR closed >= ?)", call.scope, call.seq)

    def forget_calls(self, scope: str) -> None:
        self.query("DELETE FROM calls WHERE scope = ?", scope)

    def asks(self, scope: str) -> list[Ask]:
        sql = "SELECT * FROM asks WHERE scope = ? ORDER BY at"
        return [Ask(*row) for row in self.query(sql, scope)]

    def put_ask(self, ask: Ask) -> None:
        self.insert("asks", ask, "scope, digest, branch", "approver = excluded.approver")
        for old in [each for each in self.asks(ask.scope) if each.approver is None][:-_RECENT_ASKS]:
            self.drop_ask(old)

    def drop_ask(self, ask: Ask) -> None:
        self.query("DELETE FROM asks WHERE scope = ? AND digest = ? AND branch = ?", *ask[:3])

    def session(self, session: str) -> Session | None:
        rows = self.query("SELECT * FROM sessions WHERE id = ?", session)
        return Session(*rows[0]) if rows else None

    def put_session(self, session: Session) -> None:
        self.insert("sessions", session, "id", "parent = excluded.parent, trouble = excluded.trouble")

    def forget_session(self, session: str) -> None:
        self.query("DELETE FROM sessions WHERE id = ?", session)

    def add_sighting(self, call_id: str, session: str) -> None:
        now = time.time()
        self.insert(
            "sightings", (call_id, session, now), "id", "session = excluded.session, at = excluded.at"
        )
        self.query("DELETE FROM sightings WHERE at < ?", now - _SIGHTING_SECONDS)

    def sighting(self, call_id: str) -> str | None:
        rows = self.query("SELECT session FROM sightings WHERE id = ?", call_id)
        return rows[0][0] if rows else None

    def put_ticket(self, key: str, body: Record, seconds: float) -> None:
        now = time.time()
        self.insert("tickets", (key, _json(body), now + seconds), "id")
        self.query("DELETE FROM tickets WHERE expires < ?", now)

    def ticket(self, key: str) -> Record | None:
        rows = self.query("SELECT body FROM tickets WHERE id = ? AND expires >= ?", key, time.time())
        return _parsed(rows[0][0]) if rows else None

    def drop_ticket(self, key: str) -> None:
        self.query("DELETE FROM tickets WHERE id = ?", key)

    def is_trusted(self, root: str, text: str) -> bool:
        return bool(self.query("SELECT 1 FROM trust WHERE project = ? AND digest = ?", root, _key(text)))

    def add_trust(self, root: str, text: str) -> None:
        self.insert("trust", (root, _key(text), text), "project, digest")

    def policy(self, root: str) -> Any:
        rows = self.query("SELECT body FROM policies WHERE project = ?", root)
        return _parsed(rows[0][0]) if rows else None

    def put_policy(self, root: str, policy: Record) -> None:
        self.insert("policies", (root, _json(policy)), "project", "body = excluded.body")

    def insert(self, table: str, row: tuple[object, ...], key: str = "", update: str = "") -> None:
        """Add a row. If one with the same `key` is there, apply `update` to it, or leave it be."""
        action = f"UPDATE SET {update}" if update else "NOTHING"
        conflict = f" ON CONFLICT ({key}) DO {action}" if key else ""
        self.query(f"INSERT INTO {table} VALUES {_places(1, len(row))}{conflict}", *row)

    def insert_all(self, table: str, rows: Sequence[tuple[object, ...]]) -> None:
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            batch = rows[start : start + _ROWS_AT_ONCE]
            places = _places(len(batch), len(batch[0]))
            self.query(f"INSERT INTO {table} VALUES {places}", *chain.from_iterable(batch))

    def query(self, sql: str, *values: object) -> list[Any]:
        return self._database.query(sql, *map(_storable, values))

    def _runs(self, where: str, *values: object) -> list[Run]:
        bodies = [_parsed(body) for (body,) in self.query(f"SELECT body FROM runs WHERE {where}", *values)]
        try:
            runs = [Run(body, self._workflow(body["definition"])) for body in bodies]
            for run in runs:
                # States are read lazily, and a missing one must be reported here, as damage.
                run.place()
                run.filed_under = _indexed(run)
        except (KeyError, TypeError, ValueError) as error:
            raise _damaged(f"a run cannot be read: {error!r}") from error
        return runs

    def _part(self, key: str, section: str, name: str) -> Any:
        sql = "SELECT body FROM definitions WHERE digest = ? AND section = ? AND name = ?"
        rows = self.query(sql, key, section, name)
        return _parsed(rows[0][0]) if rows else None

    def _part_names(self, key: str, section: str) -> list[str]:
        sql = "SELECT name FROM definitions WHERE digest = ? AND section = ? ORDER BY place"
        return [_parsed(name) for (name,) in self.query(sql, key, section)]

    def _calls(self, where: str, *values: object) -> list[Admitted]:
        rows = self.query(f"SELECT * FROM calls WHERE scope = ? AND {where}", *values)
        return [Admitted(*row) for row in rows]

    def _last_call(self, scope: str) -> int:
        return int(self.query("SELECT coalesce(max(seq), 0) FROM calls WHERE scope = ?", scope)[0][0])


class _Section(Mapping[str, Any]):
    def __init__(self, store: Store, key: str, section: str) -> None:
        self._store, self._address = store, (key, section)

    def __getitem__(self, name: str) -> Any:
        part = self._store._part(*self._address, _json(name))
        if part is None:
            raise KeyError(name)
        return part

    def __iter__(self) -> Iterator[str]:
        return iter(self._store._part_names(*self._address))

    def __len__(self) -> int:
        return len(self._store._part_names(*self._address))


_json = json.JSONEncoder(separators=(",", ":")).encode


def _indexed(run: Run) -> tuple[object, ...]:
    return int(run.live), run.workdir, run.session


def _places(rows: int, columns: int) -> str:
    return ", ".join([f"({', '.join('?' * columns)})"] * rows)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (TypeError, ValueError) as error:
        raise _damaged(str(error)) from error


def _key(text: str) -> str:
    return digest(_json(text).encode())


def _storable(value: object) -> object:
    """Escape what no database takes as text: NUL, and the lone surrogates of a path that is not UTF-8."""
    if isinstance(value, str) and ("\0" in value or not value.isascii()):
        return value.replace("\0", "\\0").encode(errors="backslashreplace").decode()
    return value


def _damaged(cause: str) -> StoreError:
    if os.environ.get("SWC_STORE", "").strip():
        return StoreError(f"The run store in SWC_STORE is damaged ({cause}). Restore it from a backup.")
    return StoreError(
        f"The run store in {state_folder()} is damaged ({cause}). Restore it from a backup, or move that "
        "folder aside and run `swc start` again."
    )
