"""Cutting a stream into lines of a bounded length, and reading each as a JSON-RPC message."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

from swc_runtime.runs.types import Record

LONGEST_LINE = 64 << 20
TOO_LONG = f"larger than {LONGEST_LINE >> 20} MiB"
UNREADABLE = "not JSON in UTF-8, or is nested more than 200 deep"

_END = 1024
_START = re.compile(rb"\s*\{[^\[{]*[\[{]?")
"""A message up to its first nested value, which is where any trouble lies."""
_LAST_ID = re.compile(rb'[,{]\s*"id"\s*:\s*(-?\d{1,30}|"[^"\\]*")\s*(?:,\s*"jsonrpc"\s*:\s*"2.0"\s*)?\}\s*\Z')


class Lines:
    """`take` is given each line, and whether it is whole. Of one that is too long, only the ends are kept."""

    def __init__(self, take: Callable[[bytes, bool], None]) -> None:
        self._take = take
        self._pieces: list[bytes] = []
        self._size = 0

    def feed(self, data: bytes) -> None:
        start = 0
        while (end := data.find(b"\n", start) + 1) > 0:
            self._add(data[start:end])
            pieces, size = self._pieces, self._size
            self._pieces, self._size, start = [], 0, end
            self._take(b"".join(pieces), size <= LONGEST_LINE + 1)
        if start < len(data):
            self._add(data[start:])

    def _add(self, piece: bytes) -> None:
        self._pieces.append(piece)
        self._size += len(piece)
        if self._size > LONGEST_LINE + 1:
            kept = b"".join(self._pieces)
            self._pieces = [kept[:_END], kept[-_END:]]


def parsed(line: bytes) -> Any:
    """Raise `ValueError` or `RecursionError` if `line` is not JSON."""
    try:
        return from_json(line)
    except ValueError:
        # JavaScript servers that shorten a text may cut a surrogate pair in two, and UTF-8 has no half.
        # A request is never mended, for its arguments may be written to a file.
        if "method" in outline(line):
            raise
        message = json.loads(line.decode())
        if not is_reply(message):
            raise
        return from_json(json.dumps(message, ensure_ascii=False).encode(errors="replace"))


def outline(line: bytes) -> Record:
    """Make out the fields at the start of a message that cannot be read, and its `id` at either end."""
    fields: Record = {}
    if start := _START.match(line[:_END]):
        with suppress(ValueError):
            # A number that is cut short would pass for another.
            fields = from_json(start[0].rstrip(b"0123456789").decode(errors="replace"), allow_partial=True)
    key = fields.get("id")
    if key is None and (last := _LAST_ID.search(line[-_END:])):
        with suppress(ValueError):
            key = from_json(last[1])
    return {**fields, "id": key if type(key) in (int, str) else None}


def is_reply(message: object) -> bool:
    match message:
        case {"result": dict()} | {"error": {"code": int(), "message": str()}}:
            return True
    return False
