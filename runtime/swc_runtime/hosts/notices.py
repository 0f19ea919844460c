"""What a host tells swc and what swc answers, in no host's terms."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from swc_runtime.engine.effects import ToolCall
from swc_runtime.engine.records import NamedTuple
from swc_runtime.engine.values import filled_text
from swc_runtime.runs.types import Caller

Payload: TypeAlias = Mapping[str, Any]

MAX_BYTES = 64 << 20


class Notice(NamedTuple):
    """One event of a session.

    It comes `before` or `after` a `call`; at a `prompt`, whose text is None unless a person typed it; when a
    conversation `begin`s or is compacted, `stop`s, `end`s or is `cleared`; or only to `look` at the run.

    `names` is what the call's tool may be, where the host's own name leaves that open. `seen_by` and `twice`
    let a call that is announced more than once be counted once. `model` is the one in use, on a host where
    only its user can change that.
    """

    kind: str
    caller: Caller
    cwd: str
    prompt: str | None = None
    model: str | None = None
    call: ToolCall | None = None
    call_id: str | None = None
    names: Sequence[str] = ()
    seen_by: str = "hook"
    twice: bool = False
    can_ask: bool = False
    failed: bool = False
    running: bool = False
    result: object = None

    @property
    def result_bytes(self) -> int:
        return _size(self.result)


class Reply:
    """`objection` is `deny` or `ask`, if swc has one. `text` is for the model and `note` for the person."""

    def __init__(
        self, objection: str | None = None, text: str | None = None, note: str | None = None
    ) -> None:
        self.objection, self.text, self.note = objection, text, note
        self.ends_turn = False
        self.view: Payload | None = None
        """What a plugin applies to its host: tools to hide, models and variables."""


class BadPayload(Exception):
    """The host sent something that is not one of its events."""


def decode(raw: bytes | str, what: str = "the payload") -> Payload:
    """Read a JSON object."""
    if len(raw) > MAX_BYTES:
        raise BadPayload(f"{what} is larger than {MAX_BYTES >> 20} MiB")
    try:
        return table(json.loads(raw), what)
    except (ValueError, RecursionError) as error:
        raise BadPayload(f"{what} is not JSON ({error})") from error


def table(value: object, what: str) -> Payload:
    if not isinstance(value, dict):
        raise BadPayload(f"{what} is not a JSON object")
    return value


def required(payload: Payload, key: str) -> str:
    """Return the text under `key`, which the event cannot do without."""
    if text := optional(payload, key):
        return text
    raise BadPayload(f"the payload has no `{key}`")


def optional(payload: Payload, key: str) -> str | None:
    return filled_text(payload.get(key))


def _size(result: object) -> int:
    """Count the bytes of the text in a result, whatever its shape."""
    if isinstance(result, str):
        return len(result.encode(errors="replace"))
    if isinstance(result, dict):
        return sum(_size(value) for key, value in result.items() if key != "type")
    return sum(map(_size, result)) if isinstance(result, list) else 0
