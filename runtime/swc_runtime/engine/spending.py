"""What one visit to a state has used, and the five limits on it."""

from _blake2 import blake2b
from collections.abc import Sequence

from swc_runtime.engine.automaton import Limits
from swc_runtime.engine.records import NamedTuple

READINGS_KEPT = 4096
_MARK_BYTES = 6


class Usage(NamedTuple):
    """`files` and `reads` are kept only where a limit needs them.

    `reads` has a short mark for each of the latest distinct readings, so a long visit stays cheap.
    """

    calls: int = 0
    bytes: int = 0
    files: Sequence[str] = ()
    reads: str = ""
    rereads: int = 0


UNUSED = Usage()


class Cost(NamedTuple):
    """What one call would use: the files that it changes, by how many lines in all, and its readings."""

    calls: int = 1
    files: Sequence[str] = ()
    lines: int = 0
    reads: Sequence[str] = ()


class Overrun(NamedTuple):
    """A limit, as it is written, and how the call would pass it."""

    rule: str
    how: str


def left(limits: Limits, usage: Usage) -> dict[str, int]:
    """Return what remains of each limit that is set. `lines` is for each edit, so it never runs down."""
    used = (usage.calls, 0, len(usage.files), usage.bytes, usage.rereads)
    pairs = zip(Limits._fields, limits, used, strict=True)
    return {unit: max(limit - spent, 0) for unit, limit, spent in pairs if limit is not None}


def spend(limits: Limits, usage: Usage, cost: Cost) -> Usage | Overrun:
    """Add `cost` to `usage`, unless that would pass a limit."""
    calls, size, files, reads, rereads = usage
    if cost.calls and limits.calls is not None and calls >= limits.calls:
        return Overrun(f"limit {limits.calls} calls", "its calls are spent, so only events remain")
    if cost.calls and limits.bytes is not None and size >= limits.bytes:
        return Overrun(f"limit {limits.bytes} bytes", "its output is spent, so only events remain")
    if limits.lines is not None and cost.lines > limits.lines:
        return Overrun(f"limit {limits.lines} lines", f"this changes {cost.lines} lines, so make it smaller")
    if limits.files is not None and cost.files:
        files = tuple(dict.fromkeys((*files, *cost.files)))
        if len(files) > limits.files:
            changed = f". You can still change {', '.join(usage.files[:10])}" if usage.files else ""
            return Overrun(f"limit {limits.files} files", f"this would make {len(files)}{changed}")
    if limits.rereads is not None and cost.reads:
        marks = dict.fromkeys(map(_mark, cost.reads))
        fresh = [mark for mark in marks if mark not in reads]
        rereads += len(marks) - len(fresh)
        if rereads > limits.rereads:
            return Overrun(f"limit {limits.rereads} rereads", "you have read this, and it has not changed")
        reads = "".join((reads, *fresh))[-READINGS_KEPT * len(_mark("")) :]
    return Usage(calls + cost.calls, size, files, reads, rereads)


def _mark(reading: str) -> str:
    return blake2b(reading.encode(errors="surrogatepass"), digest_size=_MARK_BYTES).hexdigest() + " "
