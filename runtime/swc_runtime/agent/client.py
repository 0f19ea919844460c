"""Asking Ollama for one reply, and what to say when that fails."""

import json
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import Any, NamedTuple

import httpx
import ollama
from pydantic_core import to_json

from swc_runtime.agent.models import Choice
from swc_runtime.agent.tools.catalogue import as_type
from swc_runtime.runs.types import Record

SILENCE_SECONDS = 900
"""How long Ollama may send nothing, which covers loading a model and reading a long prompt on a CPU."""

_PAUSES = (0.25, 1.0)
# A grammar lets a model go on with blanks for ever, before or after its answer.
_MOST_BLANKS = 200
_COUNTS = ("prompt_eval_count", "eval_count", "prompt_eval_duration")


class ModelError(Exception):
    """The model cannot be used. The message is for a person."""


class Overflow(ModelError):
    """The prompt does not fit the context."""


class NoToolSupport(ModelError):
    """The model's template has no place for tools."""


class Abilities(NamedTuple):
    """What Ollama says of a model. One of which it says nothing is given the benefit of the doubt."""

    tools: bool = True
    thinking: bool = False
    context: int | None = None


class Reply(NamedTuple):
    """`calls` holds those that Ollama itself recognised, each as a name and arguments."""

    text: str
    calls: list[tuple[str, Record]]
    cut_off: bool
    prompt_tokens: int
    reply_tokens: int
    prompt_seconds: float


class Server(ollama.Client):
    """The client's own `chat` cannot forbid truncation, and strips nested schemas from tools."""

    def __init__(self, url: str | None) -> None:
        try:
            address = url and url.rstrip("/").removesuffix("/v1")
            super().__init__(address, timeout=httpx.Timeout(SILENCE_SECONDS, connect=10))
        except (ValueError, httpx.InvalidURL) as error:
            raise ModelError(f"{url or 'OLLAMA_HOST'} is not an address for Ollama: {error}.") from error
        self.address = str(self._client.base_url.copy_with(userinfo=b"")).rstrip("/")
        self._abilities: dict[str, Abilities] = {}

    def abilities(self, model: str) -> Abilities:
        if model not in self._abilities:
            try:
                shown: Any = self._request(dict, "POST", "/api/show", json={"model": model})
            except (ollama.ResponseError, ConnectionError, httpx.HTTPError, ValueError, TypeError):
                return Abilities()  # The request for a reply meets the same trouble, and reports it.
            sizes = (
                size
                for key, size in (shown.get("model_info") or {}).items()
                if key.endswith(".context_length")
            )
            known = shown.get("capabilities") or ["tools"]
            self._abilities[model] = Abilities("tools" in known, "thinking" in known, next(sizes, None))
        return self._abilities[model]

    def reply(self, choice: Choice, request: Record, cancelled: Callable[[], bool]) -> Reply | None:
        """Send `request`, which holds the messages and the tools or format. Return None if `cancelled`."""
        options = {name: getattr(choice, name) for name in ("temperature", "num_ctx", "num_predict", "seed")}
        body = {"model": choice.model, **request, "stream": True, "truncate": False, "shift": False}
        body["options"] = {name: value for name, value in options.items() if value is not None}
        if choice.thinking and self.abilities(choice.model).thinking:
            has_levels = "gpt-oss" in choice.model and choice.thinking in ("low", "medium", "high")
            body["think"] = choice.thinking if has_levels else choice.thinking not in ("off", "none")
        pauses = iter(_PAUSES)
        while not cancelled():
            try:
                with closing(self._parts(body)) as parts:
                    return _gathered(parts, cancelled)
            except (ollama.ResponseError, httpx.HTTPError, ValueError, TypeError, AttributeError) as error:
                failure, may_pass = self._failure(choice.model, error)
                if not may_pass or (pause := next(pauses, None)) is None:
                    raise failure from error
                time.sleep(pause)
        return None

    def _parts(self, body: Record) -> Generator[Record, None, None]:
        """Read a stream of JSON lines, or the one document that a proxy which does not stream sends."""
        # Each request holds the whole conversation, and `json` takes several times as long to write it.
        with self._client.stream("POST", "/api/chat", content=to_json(body)) as response:
            if not response.is_success:
                raise ollama.ResponseError(response.read().decode(errors="replace"), response.status_code)
            lines = _lines(response.iter_bytes())
            for line in filter(bytes.strip, lines):
                part = json.loads(b"".join([line, *lines]) if line.strip() == b"{" else line)
                if error := part.get("error"):
                    raise ollama.ResponseError(str(error))
                yield part

    def _failure(self, model: str, error: Exception) -> tuple[ModelError, bool]:
        """Word an error, and tell whether another try could go better."""
        where = f"Ollama at {self.address}"
        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
            advice = "Start it with `ollama serve`, or give its address with --ollama-url."
            return ModelError(f"Cannot connect to {where}. {advice}"), True
        if isinstance(error, httpx.TimeoutException):
            return ModelError(f"{where} sent nothing for {SILENCE_SECONDS} seconds."), False
        if not isinstance(error, ollama.ResponseError):
            return ModelError(f"{where} broke off, or sent something that is not a reply."), True
        said = str(error.error)[:300]
        if error.status_code == httpx.codes.NOT_FOUND:
            return ModelError(f"{where} has no model `{model}` ({said}). Try `ollama pull {model}`."), False
        if "does not support tools" in said:
            return NoToolSupport(f"`{model}` does not support tools. Use --tool-mode schema."), False
        if "context length" in said or "context size" in said:
            return Overflow(said), False
        is_our_fault = 400 <= error.status_code < 500 and error.status_code != httpx.codes.TOO_MANY_REQUESTS
        return ModelError(f"{where} failed: {said}"), not is_our_fault


def _lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """httpx's own also end at characters such as U+0085, which JSON leaves as they are within a string."""
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines
    yield rest


def _gathered(parts: Iterator[Record], cancelled: Callable[[], bool]) -> Reply | None:
    pieces: list[str] = []
    calls: list[tuple[str, Record]] = []
    blanks, last = 0, None
    for part in parts:
        message = part.get("message") or {}
        pieces.append(piece := message.get("content") or "")
        calls += map(_call, message.get("tool_calls") or ())
        blanks = blanks + 1 if piece.isspace() else 0
        if part.get("done", bool(message)):
            last = part
        elif blanks > _MOST_BLANKS:
            return Reply("".join(pieces), calls, True, 0, len(pieces), 0)
        elif cancelled():
            return None
    if last is None:
        raise ValueError("the reply has no end")
    prompt, reply, nanoseconds = (int(last.get(key) or 0) for key in _COUNTS)
    is_cut_off = last.get("done_reason") == "length"
    return Reply("".join(pieces), calls, is_cut_off, prompt, reply, nanoseconds / 1e9)


def _call(call: Record) -> tuple[str, Record]:
    """Arguments that are no object count as none, so the model is told what the tool takes."""
    function = call.get("function") or {}
    arguments = as_type(function.get("arguments"), "object")
    return str(function.get("name") or ""), arguments if isinstance(arguments, dict) else {}
