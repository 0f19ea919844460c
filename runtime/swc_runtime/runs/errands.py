"""Passing a request, through the store, to a process that has the run's work tree.

An errand is taken by one process, at most once. That process raises the errand's `beats` while it works, so
the sender notices its death. Deleting the errand cancels it. Only PostgreSQL is shared between machines, and
its clock is the one that they agree on.
"""

import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from swc_runtime.runs.ledger import Ledger
from swc_runtime.runs.store import Store
from swc_runtime.runs.types import Caller, Elsewhere, Record, RunError, StoreError

SILENCE_SECONDS = 8.0
"""How long a sender waits for its errand to be taken, and then for each sign of life."""

_POLL_SECONDS = 0.05
_ROUND_SECONDS = 0.2
_KEPT_SECONDS = 24 * 3600
_LOCK = "errands"
_NOW = "date_part('epoch', clock_timestamp())"


def delegate(
    store: Store, missing: Elsewhere, request: Record, cancelled: Callable[[], bool] | None
) -> Record:
    """Have `request` met where the work tree is. It holds a `method` of the service, and its arguments."""
    errand = os.urandom(12).hex()
    with store.transaction(_LOCK):
        [(now,)] = store.query(f"SELECT {_NOW}")
        store.query("DELETE FROM errands WHERE at < ?", now - _KEPT_SECONDS)
        store.insert("errands", (errand, missing.run, json.dumps(request, default=dict), now, 0, None))
    try:
        _await(store, errand, cancelled)
    finally:
        with store.transaction(_LOCK):
            rows = store.query("DELETE FROM errands WHERE id = ? RETURNING beats, result", errand)
    beats, result = rows[0] if rows else (0, None)
    if result is None and not beats:
        raise RunError(f"{missing} No `swc serve --http` that has it took the request, so nothing changed.")
    if result is None:
        raise RunError(
            "The replica with the work tree did not finish. See where the run stands, and try again."
        )
    outcome = json.loads(result)
    if "error" in outcome:
        raise RunError(outcome["error"])
    return dict(outcome["result"])


def _await(store: Store, errand: str, cancelled: Callable[[], bool] | None) -> None:
    heard, deadline = 0, time.monotonic() + SILENCE_SECONDS
    while time.monotonic() < deadline and not (cancelled and cancelled()):
        time.sleep(_POLL_SECONDS)
        try:
            rows = store.query("SELECT beats FROM errands WHERE id = ? AND result IS NULL", errand)
        except StoreError:
            # The work goes on meanwhile, and the store may be back before it ends.
            continue
        if not rows:
            return
        if rows[0][0] != heard:
            heard, deadline = rows[0][0], time.monotonic() + SILENCE_SECONDS


@contextmanager
def taking_errands(runs: Ledger) -> Iterator[None]:
    """Meanwhile, meet other processes' requests about this project's runs, if their work trees are here."""
    over, in_hand = threading.Event(), dict[str, threading.Event]()

    def work() -> None:
        while not over.wait(_ROUND_SECONDS):
            with suppress(RunError):
                _beat(runs.store, in_hand)
                _take(runs, in_hand)

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    try:
        yield
    finally:
        over.set()
        worker.join()
        for cancelled in list(in_hand.values()):
            cancelled.set()


def _beat(store: Store, in_hand: dict[str, threading.Event]) -> None:
    for errand, cancelled in list(in_hand.items()):
        with store.transaction(_LOCK):
            if not store.query("UPDATE errands SET beats = beats + 1 WHERE id = ? RETURNING id", errand):
                cancelled.set()


def _take(runs: Ledger, in_hand: dict[str, threading.Event]) -> None:
    store, root = runs.store, runs.project.root
    waiting = (
        "SELECT errands.id, run, request FROM errands JOIN runs ON runs.id = run"
        f" WHERE beats = 0 AND at > {_NOW} - ? AND (project = ? OR workdir = ?) ORDER BY at"
    )
    # An older errand's sender has given up, even if it could not reach the store to say so.
    for errand, run_id, request in store.query(waiting, SILENCE_SECONDS, root, root):
        run = store.run(run_id)
        if run is None or not run.has_work_tree():
            continue
        with store.transaction(_LOCK):
            taken = store.query(
                "UPDATE errands SET beats = 1 WHERE id = ? AND beats = 0 RETURNING id", errand
            )
        if taken:
            in_hand[errand] = threading.Event()
            threading.Thread(target=_meet, args=(runs, errand, json.loads(request), in_hand)).start()


def _meet(runs: Ledger, errand: str, request: Record, in_hand: dict[str, threading.Event]) -> None:
    method, options = request["method"], request["options"]
    if method == "send":
        options["cancelled"] = in_hand[errand].is_set
    try:
        try:
            act = getattr(runs, method)
            outcome = {"result": act(Caller(*request["caller"]), *request["arguments"], **options)}
        except RunError as error:
            outcome = {"error": str(error)}
        # Should this fail too, the sender finds that the beats have stopped.
        with suppress(StoreError), runs.store.transaction(_LOCK):
            runs.store.query("UPDATE errands SET result = ? WHERE id = ?", json.dumps(outcome), errand)
    finally:
        del in_hand[errand]
