"""Using the run store from the event loop, which every client shares and so must never wait."""

from collections.abc import Callable
from typing import TypeVar

import anyio.to_thread
from anyio.lowlevel import RunVar

from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import WouldWait

_MOST_THREADS = 16
_threads = RunVar[anyio.CapacityLimiter]("store threads")
_Result = TypeVar("_Result")


async def unblocked(runs: Runs, work: Callable[[], _Result]) -> _Result:
    """Do `work` here if the store answers at once, which spares two thread switches, or else on a thread.

    It is then begun afresh, so any transaction of it but the last must be harmless to repeat.
    """
    try:
        return runs.store.at_once(work)
    except WouldWait:
        pass
    return await on_thread(work)


async def on_thread(work: Callable[[], _Result]) -> _Result:
    # The usual threads also check tokens, so calls that wait for the store must not use them up.
    if _threads.get(None) is None:
        _threads.set(anyio.CapacityLimiter(_MOST_THREADS))
    return await anyio.to_thread.run_sync(work, limiter=_threads.get())
