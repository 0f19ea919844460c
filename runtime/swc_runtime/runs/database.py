"""The SQLite file behind the store: how it is made, opened and locked, and what to say when it fails."""

import os

# These are `sqlite3` and `threading.local`, without the date handling and the rest that would slow each hook.
from _sqlite3 import Connection, Error, connect
from _thread import _local
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, Protocol, TypeVar

from swc_runtime.runs.types import StoreError, WouldWait

LOCK_SECONDS = 5.0
"""How long to wait for another writer. Hosts give a hook at least twice as long."""

_Result = TypeVar("_Result")


class Database(Protocol):
    """What the store needs of a database. Its methods are thread-safe and raise only `StoreError`."""

    def query(self, sql: str, *values: object) -> list[Any]:
        """Run one statement, with `?` for each value, and return its rows."""

    def transaction(self, key: str, *, flush: bool = True) -> AbstractContextManager[None]:
        """Make the statements within it one change, while no other transaction with this `key` runs.

        Once it ends, the change outlives any process. With `flush` it outlives a power cut too. One begun
        within another is a part of it.
        """

    def at_once(self, work: Callable[[], _Result]) -> _Result:
        """Do `work`, but raise `WouldWait` where it would wait for another process."""

    def close(self) -> None:
        """Close the connections that no other thread is using. The next statement opens one again."""


class Sqlite:
    """A database in one file, for its owner alone. It is made, by `schema`, when first written to."""

    def __init__(self, path: str, schema: Sequence[str], version: int) -> None:
        self.path = path
        self._schema = schema
        self._version = version
        self._thread = _local()

    def query(self, sql: str, *values: object) -> list[Any]:
        try:
            connection = getattr(self._thread, "connection", None)
            if connection is None or not connection.in_transaction:
                connection = self._connection(create=not sql.startswith("SELECT"))
                if connection is None:
                    return []
            return connection.execute(sql, values).fetchall()
        except (Error, OSError) as error:
            if not self._patience() and getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                # Outside WAL mode, a commit waits for readers. It must not stay open, with the lock.
                if sql == "COMMIT":
                    self.close()
                raise WouldWait from error
            self.close()
            raise StoreError(self._explain(error)) from error

    @contextmanager
    def transaction(self, key: str, *, flush: bool = True) -> Iterator[None]:
        if hasattr(self._thread, "connection") and self._thread.connection.in_transaction:
            yield
            return
        if flush or not vars(self._thread).get("is_relaxed"):
            self.query(f"PRAGMA synchronous = {'FULL' if flush else 'NORMAL'}")
            self._thread.is_relaxed = not flush
        self.query("BEGIN IMMEDIATE")
        try:
            yield
        except BaseException:
            self.close()
            raise
        self.query("COMMIT")

    def at_once(self, work: Callable[[], _Result]) -> _Result:
        self._thread.patience = 0
        try:
            return work()
        finally:
            del self._thread.patience

    def close(self) -> None:
        self._thread.is_relaxed = False
        if connection := vars(self._thread).pop("connection", None):
            connection.close()

    def _patience(self) -> float:
        return getattr(self._thread, "patience", LOCK_SECONDS)

    def _connection(self, *, create: bool) -> Connection | None:
        """Return a connection to the file now at `path`, for a server may outlive a store."""
        try:
            inode = os.lstat(self.path).st_ino
        except FileNotFoundError:
            # A store that cannot be reached may hold a live run, so only a missing one counts as empty.
            self.close()
            if not create:
                return None
            self._create()
            inode = os.lstat(self.path).st_ino
        patience = self._patience()
        if not hasattr(self._thread, "connection") or self._thread.inode != inode:
            self.close()
            self._thread.connection, self._thread.inode = self._open(), inode
            self._thread.timeout = patience
        connection: Connection = self._thread.connection
        if self._thread.timeout != patience:
            connection.execute(f"PRAGMA busy_timeout = {int(patience * 1000)}")
            self._thread.timeout = patience
        return connection

    def _create(self) -> None:
        """Put a whole database in place at once, so that one without its tables is known to be damaged."""
        os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
        draft = f"{self.path}.{os.urandom(6).hex()}"
        os.close(os.open(draft, os.O_CREAT | os.O_EXCL, 0o600))
        try:
            connection = connect(draft, isolation_level=None)
            version = f"INSERT INTO version VALUES ({self._version})"
            for statement in ("BEGIN", *self._schema, version, "COMMIT", "PRAGMA journal_mode = WAL"):
                connection.execute(statement)
            connection.close()
            with suppress(FileExistsError):
                os.link(draft, self.path)
        finally:
            os.unlink(draft)

    def _open(self) -> Connection:
        connection = connect(self.path, timeout=self._patience(), isolation_level=None)
        try:
            found = connection.execute("SELECT max(number) FROM version").fetchone()[0]
            if found != self._version:
                raise StoreError(
                    f"The run store {self.path} has schema version {found}, and this swc reads version "
                    f"{self._version}. Use the swc that wrote it, or move it aside to start afresh."
                )
        except BaseException:
            connection.close()
            raise
        return connection

    def _explain(self, error: Exception) -> str:
        folder = os.path.dirname(self.path)
        kind = getattr(error, "sqlite_errorname", "SQLITE_IOERR")
        if kind.startswith(("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_PROTOCOL")):
            problem, remedy = "is locked", "Try again; if it stays locked, end the program that holds it"
        elif kind.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
            problem = "cannot be written"
            remedy = f"Free some disk space, check that {folder} is a folder of your own, and try again"
        else:
            problem = "is damaged"
            remedy = f"Restore it from a backup, or move {self.path}* aside and run `swc start` again"
        return f"The run store {self.path} {problem} ({error}). {remedy}."
