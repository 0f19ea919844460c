"""A run's conversation on disk, so that an interrupted run goes on where it was.

It holds what the model has read, so it is kept apart from the log, for the owner alone, until the run ends.
"""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from swc_runtime.agent.conversation import Conversation, Exchange
from swc_runtime.project import state_folder
from swc_runtime.runs.store import Store
from swc_runtime.runs.types import RunError


@contextmanager
def journalled(store: Store, run_id: str, task: str) -> Iterator[Conversation]:
    """Yield the conversation of a run, which no other process may work on meanwhile."""
    folder = os.path.join(state_folder(), "conversations")
    os.makedirs(folder, mode=0o700, exist_ok=True)
    path = os.path.join(folder, run_id)
    with open(path, "a+b", buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise RunError(
                f"Another `swc run` is working on {run_id}. `swc watch {run_id}` shows it."
            ) from error
        file.seek(0)

        def record(exchange: Exchange) -> None:
            # The line break comes first, so that a line which a crash cut short spoils no other.
            file.write(b"\n" + json.dumps(exchange).encode())

        try:
            yield Conversation(task, _exchanges(file.read()), record)
        finally:
            _forget_ended(store, folder)


def _exchanges(content: bytes) -> Iterator[Exchange]:
    for line in content.splitlines():
        with suppress(ValueError, TypeError):
            yield Exchange(*json.loads(line))


def _forget_ended(store: Store, folder: str) -> None:
    for name in os.listdir(folder):
        with suppress(RunError, FileNotFoundError):
            if (run := store.run(name)) and not run.is_unfinished:
                os.unlink(os.path.join(folder, name))
