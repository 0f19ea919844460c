"""The PostgreSQL behind a team's store: its connections, its locks, and what to say when it fails."""

import itertools
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any, NoReturn
from zlib import crc32

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

from swc_runtime.runs import database
from swc_runtime.runs.types import StoreError, WouldWait

ANSWER_SECONDS = 7.0
"""How long to wait for a server that has gone silent: longer than for a lock, and less than a hook has."""
ABANDONED_SECONDS = 30.0
"""How long a process that is frozen or cut off in the middle of a transaction keeps its lock."""

_MOST_IDLE = 8
_DEFAULTS = {"connect_timeout": "3", "application_name": "swc"}
# libpq would take the rest of a password with a bare `@` or `/` for a host or a database, and quote it.
_URL = re.compile(r"postgres(?:ql)?://(?![^@/]*[?&]password=[^@]*@)(?:[^@/]*@)?[^@]*")
_MALFORMED = (
    "SWC_STORE must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with any `@`, `/`, `%` or space "
    "within a part percent-encoded. Unset it to keep runs in SQLite."
)


class _Connection(psycopg.Connection[Any]):
    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        # No setting of libpq's gives up on a server that holds the socket open and does not answer.
        return super().wait(gen, interval, timeout or ANSWER_SECONDS)


class Postgres:
    """A database that many machines share. Its tables are made, by `schema`, at the first connection.

    A connection is lent for one statement or one transaction, so a server's threads share a few.
    """

    def __init__(self, url: str, schema: Sequence[str], version: int) -> None:
        settings: dict[str, Any] = {**_DEFAULTS, **_parsed(url), "client_encoding": "UTF8"}
        self._settings = settings
        server = ":".join(settings[key] for key in ("host", "port") if key in settings)
        self._name = f"The run store postgresql://{server}/{settings.get('dbname', '')}"
        self._schema = schema
        self._version = version
        self._idle: list[_Connection] = []
        self._thread = threading.local()

    def query(self, sql: str, *values: object) -> list[Any]:
        with self._explained():
            if connection := getattr(self._thread, "connection", None):
                return _rows(connection, sql, values)
            connection, rows = self._borrow(sql, values)
            self._give_back(connection)
            return rows

    @contextmanager
    def transaction(self, key: str, *, flush: bool = True) -> Iterator[None]:
        """Every commit is flushed, since here the crash of one process, the server, could lose it."""
        if hasattr(self._thread, "connection"):
            self.query(_lock(key))
            yield
            return
        with self._explained():
            connection, _ = self._borrow(_begin(key), ())
        self._thread.connection = connection
        try:
            yield
            # After a failure that was caught, COMMIT would roll back and report no error. A query does.
            self.query("SELECT 1; COMMIT")
        finally:
            del self._thread.connection
            self._give_back(connection)

    def at_once(self, work: Callable[[], object]) -> NoReturn:
        """Every statement waits for the server."""
        raise WouldWait

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _borrow(self, sql: str, values: Sequence[object]) -> tuple[_Connection, list[Any]]:
        """Run a first statement, and return its connection too."""
        try:
            connection, is_fresh = self._idle.pop(), False
        except IndexError:
            connection, is_fresh = self._connect(), True
        try:
            return connection, _rows(connection, sql, values)
        except BaseException as error:
            is_stale = isinstance(error, psycopg.Error) and connection.broken and not is_fresh
            connection.close()
            if not (is_stale and sql.startswith(("SELECT", "BEGIN"))):
                raise
        # The server has restarted, or a firewall has dropped what was idle. Nothing was changed.
        self.close()
        return self._borrow(sql, values)

    def _give_back(self, connection: _Connection) -> None:
        """Keep a connection for later. Closing one that is still in a transaction undoes it."""
        if connection.pgconn.transaction_status == TransactionStatus.IDLE and len(self._idle) < _MOST_IDLE:
            self._idle.append(connection)
        else:
            connection.close()

    def _connect(self) -> _Connection:
        connection = _Connection.connect(autocommit=True, cursor_factory=psycopg.RawCursor, **self._settings)
        try:
            found = self._stored_version(connection)
            if found != self._version:
                raise StoreError(
                    f"{self._name} has schema version {found}, and this swc reads version {self._version}. "
                    "Use the swc that wrote it, or name another database in SWC_STORE."
                )
        except BaseException:
            connection.close()
            raise
        return connection

    def _stored_version(self, connection: _Connection) -> object:
        ask = "SELECT max(number) FROM version"
        if not _has_tables(connection):
            connection.execute(_begin("schema"))
            if not _has_tables(connection):
                # Ids are compared byte by byte, as in SQLite, whatever the database's language.
                tables = [re.sub(r"\bTEXT\b", 'TEXT COLLATE "C"', each) for each in self._schema]
                connection.execute(";".join([*tables, f"INSERT INTO version VALUES ({self._version})"]))
            connection.execute("COMMIT")
        return _rows(connection, ask)[0][0]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (psycopg.Error, UnicodeError) as error:
            problem, remedy = _diagnosis(error)
            cause = " ".join(str(error).partition("\n")[0].split()).rstrip(".")
            raise StoreError(f"{self._name} {problem} ({cause}). {remedy}.") from None


def _parsed(url: str) -> dict[str, Any]:
    # libpq's own complaints quote the text that it could not read, which may be the password.
    with suppress(psycopg.Error, UnicodeError):
        settings = conninfo_to_dict(url)
        if _URL.fullmatch(url) and re.fullmatch(r"[0-9,]*", str(settings.get("port", ""))):
            return settings
    raise StoreError(_MALFORMED)


def _diagnosis(error: Exception) -> tuple[str, str]:
    match error:
        case errors.LockNotAvailable() | errors.DeadlockDetected():
            return "is locked", "Try again; if it stays locked, end the program that holds it"
        case errors.DiskFull() | errors.ReadOnlySqlTransaction() | errors.InsufficientPrivilege():
            return "cannot be written", "It needs a primary server, free disk space, and the right to write"
        case errors.DuplicateTable() | errors.UndefinedTable() | errors.UndefinedColumn():
            return "is damaged, or is another program's", "Restore it, or give swc a database of its own"
        case psycopg.OperationalError() | UnicodeError():
            return "cannot be reached", "Check the server and SWC_STORE, then try again"
    return "refused a request", "Check SWC_STORE and the server's log"


def _has_tables(connection: _Connection) -> bool:
    sql = "SELECT 1 FROM pg_tables WHERE tablename = 'version' AND schemaname = current_schema()"
    return bool(_rows(connection, sql))


def _begin(key: str) -> str:
    # Under a stricter isolation, reads would see the database as it was before the wait for the lock.
    return (
        "BEGIN ISOLATION LEVEL READ COMMITTED;"
        f"SET LOCAL lock_timeout = {database.LOCK_SECONDS * 1000:.0f};"
        f"SET LOCAL idle_in_transaction_session_timeout = {ABANDONED_SECONDS * 1000:.0f};{_lock(key)}"
    )


def _lock(key: str) -> str:
    return f"SELECT pg_advisory_xact_lock({crc32(key.encode(errors='backslashreplace'))})"


def _rows(connection: _Connection, sql: str, values: Sequence[object] = ()) -> list[Any]:
    cursor = connection.execute(_numbered(sql), values or None)
    return [] if cursor.rownumber is None else cursor.fetchall()


@lru_cache(256)
def _numbered(sql: str) -> str:
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql)
