"""What the model has been told and has done, kept within its context by swc and never by Ollama."""

import json
from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import NamedTuple

from swc_runtime.agent.menu import SYSTEM_PROMPTS
from swc_runtime.runs.types import Record

_LEFT_OUT = "[This old output was left out, to make room.]"
_FORGOTTEN = "[Your earliest steps were left out, to make room.]"
_OVERHEAD = 60
"""About how many bytes' worth of tokens a template puts around an exchange."""
# Trimming costs Ollama's cache, so it is done seldom and then goes deep.
_TRIMMED_SHARE = 0.6
_SHORTEST_CUT = 200


class Exchange(NamedTuple):
    """What the model `said`, the `tool` that it called, if any, and what it was `told` in return."""

    told: str
    said: str = ""
    tool: str = ""
    arguments: Record | None = None


class _Kept(NamedTuple):
    """An exchange with its messages in each mode, which are made once."""

    exchange: Exchange
    messages: dict[str, list[Record]]
    size: int


class Conversation:
    """The task always stays, and so does the latest briefing. `record` is told of every new exchange."""

    def __init__(
        self, task: str, past: Iterable[Exchange] = (), record: Callable[[Exchange], None] | None = None
    ) -> None:
        self._task, self._record = _sound(task), record
        self._kept = [_keep(each) for each in past]
        self._briefing: _Kept | None = None

    def add(self, exchange: Exchange) -> None:
        self._kept.append(_keep(exchange))
        if self._record:
            self._record(exchange)

    def brief(self, text: str) -> None:
        self.add(Exchange(text))
        self._briefing = self._kept[-1]

    def branch(self) -> "Conversation":
        return Conversation(self._task, (each.exchange for each in self._kept))

    def repeats(self, exchange: Exchange) -> bool:
        """Tell whether the model can still see this very call and result, from since its last briefing."""
        recent = takewhile(lambda each: each is not self._briefing, reversed(self._kept))
        wanted = (exchange.told, exchange.tool, exchange.arguments)
        return any((told, tool, arguments) == wanted for (told, _, tool, arguments), _, _ in recent)

    def messages(self, mode: str) -> list[Record]:
        opening = [{"role": "system", "content": SYSTEM_PROMPTS[mode]}, _user(f"Your task:\n{self._task}")]
        return opening + [message for each in self._kept for message in each.messages[mode]]

    def size(self, mode: str) -> int:
        """Return about how many bytes the messages take."""
        fixed = len(SYSTEM_PROMPTS[mode]) + len(self._task.encode()) + _OVERHEAD
        return fixed + sum(each.size for each in self._kept)

    def fit(self, mode: str, room: int) -> bool:
        """Shrink to `room` bytes or less, oldest first: outputs, then whole steps. Tell whether any went."""
        size = self.size(mode)
        if size <= room:
            return False
        excess = size - int(room * _TRIMMED_SHARE)
        for at, each in enumerate(self._kept[:-2]):
            if excess > 0 and each is not self._briefing and len(each.exchange.told) > _SHORTEST_CUT:
                self._kept[at] = _keep(each.exchange._replace(told=_LEFT_OUT))
                excess -= each.size - self._kept[at].size
        kept = []
        for each in self._kept[:-2]:
            if excess > 0 and each is not self._briefing:
                excess -= each.size
            else:
                kept.append(each)
        if len(kept) < len(self._kept[:-2]):
            self._kept[:-2] = [_keep(Exchange(_FORGOTTEN)), *kept]
        self._cut_latest(mode, room)
        return self.size(mode) < size

    def _cut_latest(self, mode: str, room: int) -> None:
        for at in range(max(len(self._kept) - 2, 0), len(self._kept)):
            each, excess = self._kept[at], self.size(mode) - room
            if excess <= 0 or each is self._briefing:
                continue
            told, said, tool, arguments = each.exchange
            brief = arguments and {name: _cut(value, _SHORTEST_CUT) for name, value in arguments.items()}
            shorter = _keep(Exchange(told, str(_cut(said, _SHORTEST_CUT)), tool, brief))
            length = max(len(told) - (excess - each.size + shorter.size) - _OVERHEAD, _SHORTEST_CUT)
            self._kept[at] = _keep(shorter.exchange._replace(told=str(_cut(told, length))))


def _keep(exchange: Exchange) -> _Kept:
    told, said = _sound(exchange.told), _sound(exchange.said)
    if not exchange.tool:
        plain = [*([{"role": "assistant", "content": said}] if said else []), _user(told)]
        return _Kept(exchange, {"native": plain, "schema": plain}, len((said + told).encode()) + _OVERHEAD)
    written = _sound(json.dumps({"name": exchange.tool, "arguments": exchange.arguments}, ensure_ascii=False))
    call = json.loads(written, parse_constant=str)
    messages: dict[str, list[Record]] = {
        "native": [
            {"role": "assistant", "content": said, "tool_calls": [{"function": call}]},
            {"role": "tool", "tool_name": call["name"], "content": told},
        ],
        # A template that has no place for tools drops the messages of that role.
        "schema": [{"role": "assistant", "content": written}, _user(f"Result:\n{told}")],
    }
    return _Kept(exchange, messages, len((said + written + told).encode()) + _OVERHEAD)


def _cut(value: object, length: int) -> object:
    is_long = isinstance(value, str) and len(value) > length
    return f"{str(value)[:length]}\n[The rest was left out, to make room.]" if is_long else value


def _sound(text: str) -> str:
    """Replace lone surrogates, which cannot be sent."""
    return text.encode(errors="replace").decode()


def _user(text: str) -> Record:
    return {"role": "user", "content": text}
