"""JSON text to a value, and to the place of every key and value in it."""

import json
import math
import re
from bisect import bisect_right
from typing import Any, NamedTuple

from swc.diagnostics import Diagnostic, Label, Span
from swc.syntax.limits import MAX_CHARACTERS, MAX_DEPTH, MAX_DIGITS, MAX_MISTAKES, MAX_TOKENS
from swc.syntax.pasted import character_text, closing_smart_quote, stray_line
from swc_runtime.causes import pasted
from swc_runtime.engine.loading import EXTENSION
from swc_runtime.engine.wording import plain

_DEEPEST = MAX_DEPTH + 5
"""The deepest value of a .sw file lands five levels down, as the input of a call."""

_DEEPEST_EXTENSION = 5 * MAX_DEPTH
"""One bracket of a condition can take four levels there, and callees lie one inside another."""

_WORTH_PLACING = 100_000
"""The most characters of other JSON, such as a lock file given by mistake, in which places are found."""

_TOO_DEEP = "too-large", f"a value may be nested at most {MAX_DEPTH} deep"
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\]]|[^\s,:"{}\[\]]++')
_HALF_PAIR = re.compile("[\ud800-\udfff]")
_EXPECTED = {
    "Expecting value": "expected a value",
    "Expecting ',' delimiter": "expected `,` or a closing bracket",
    "Expecting ':' delimiter": "expected `:` after the key",
    "Expecting property name enclosed in double quotes": "expected a key in double quotes",
    "Extra data": "there is more text after the workflow",
    "Unterminated string starting at": "this string is never closed",
    "Invalid control character at": "a string holds a raw line break or control character",
}


class _Text:
    """Turns offsets into spans."""

    def __init__(self, text: str, file: str) -> None:
        self._file = file
        self._starts = [0, *(found.end() for found in re.finditer("\n", text))]

    def span(self, start: int, end: int) -> Span:
        first, last = bisect_right(self._starts, start), bisect_right(self._starts, end)
        return Span(
            self._file, first, start - self._starts[first - 1] + 1, last, end - self._starts[last - 1] + 1
        )


class Place:
    """Where a value is, with its key if it has one, and where its members are."""

    __slots__ = ("_key", "_start", "_text", "end", "members")

    def __init__(self, text: _Text, key: tuple[int, int] | None, value: tuple[int, int]) -> None:
        self._text, self._key = text, key or value
        self._start, self.end = value
        self.members: dict[str | int, Place] = {}

    def at(self, *path: str | int) -> "Place":
        """Go down `path`, passing over each step that is not there."""
        place = self
        for step in path:
            place = place.members.get(step, place)
        return place

    @property
    def key(self) -> Span:
        return self._text.span(*self._key)

    @property
    def value(self) -> Span:
        return self._text.span(self._start, self.end)

    @property
    def whole(self) -> Span:
        return self._text.span(self._key[0], self.end)


class Located(NamedTuple):
    """`value` means nothing if there are `problems`."""

    value: Any
    place: Place
    problems: list[Diagnostic]


def locate(text: str, file: str) -> Located:
    """Parse strict JSON: no repeated key, no NaN, and nothing past the limits of size and depth."""
    if excess := _excess(text):
        place = Place(_Text("", file), None, (0, 0))
        message = f"this file has more than {excess}"
        return Located(None, place, [Diagnostic("too-large", place.value, message)])
    text = plain(text)
    lines = _Text(text, file)
    value = None
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        place = Place(lines, None, (error.pos, min(error.pos + 1, len(text))))
        return Located(None, place, [Diagnostic("syntax", place.value, *_explained(error))])
    except (RecursionError, ValueError):
        pass  # The text is JSON up to a number or a depth past the limits, where the scan stops too.
    else:
        if len(text) > _WORTH_PLACING and not (
            isinstance(value, dict) and value.keys() & {"states", "definition"}
        ):
            return Located(value, Place(lines, None, (0, 0)), [])
    return Located(value, *_scan(text, lines))


def _excess(text: str) -> str | None:
    if len(text) > MAX_CHARACTERS:
        return f"{MAX_CHARACTERS:,} characters"
    # One of these signs comes before each key and value, and they can be counted without parsing.
    if sum(map(text.count, ",:[{")) > MAX_TOKENS:
        return f"{MAX_TOKENS:,} keys and values"
    return f"{MAX_TOKENS:,} lines" if max(map(text.count, "\r\n")) > MAX_TOKENS else None


def _explained(error: json.JSONDecodeError) -> tuple[str, str]:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not before and not after:
        return "this file is empty", 'a workflow is an object with "id", "initial" and "states"'
    if "\0" in error.doc:
        return "this is not a text file", "save the workflow as UTF-8"
    if "trailing comma" in error.msg or (before.endswith(",") and after.startswith(("}", "]"))):
        return "JSON allows no comma before a closing bracket", "remove the comma"
    if not after:
        return "the file ends in the middle of the workflow", "close each `{` and `[`"
    if mistake := pasted(after[0]):
        return f"this is not JSON: it has {mistake[0]}", mistake[1]
    if stray := stray_line(after):
        return stray
    if after[0] == "'":
        return "this is not JSON: it has a single quote", 'use double quotes (`"`)'
    if after[0] == "\n" and closing_smart_quote(before.rpartition('"')[2]) is not None:
        return "this string ends in a smart quote", 'use straight double quotes (`"`)'
    if not after[0].isascii() and not after[0].isalnum():
        return f"this is not JSON: it has {character_text(after[0])}", ""
    if after.startswith(("//", "/*", "#")):
        return "JSON has no comments", "remove it, or write the workflow as .sw"
    return f"this is not JSON: {_EXPECTED.get(error.msg, error.msg.lower())}", ""


def _scan(text: str, lines: _Text) -> tuple[Place, list[Diagnostic]]:
    """Find the places in text that is known to be JSON."""
    outside = Place(lines, None, (0, 0))
    stack = [(outside, False, _DEEPEST)]
    problems: list[Diagnostic] = []
    key: re.Match[str] | None = None
    for token in _TOKEN.finditer(text):
        parent, in_object, deepest = stack[-1]
        spelling = token[0]
        if spelling in ("}", "]"):
            parent.end = token.end()
            stack.pop()
            continue
        opens = spelling in ("{", "[")
        if problem := _TOO_DEEP if opens and len(stack) > deepest else _bad_scalar(spelling):
            problems.append(Diagnostic(problem[0], lines.span(*token.span()), problem[1]))
            break
        if in_object and key is None:
            key = token
            continue
        name = _unquoted(key[0]) if key else len(parent.members)
        place = Place(lines, key.span() if key else None, token.span())
        if name in parent.members:
            problems.append(_repeated(name, place, parent.members[name]))
            if len(problems) == MAX_MISTAKES:
                break
        parent.members[name], key = place, None
        if opens:
            stack.append((place, spelling == "{", _DEEPEST_EXTENSION if name == EXTENSION else deepest))
    return outside.at(0), problems


def _unquoted(spelling: str) -> str:
    return str(json.loads(spelling)) if "\\" in spelling else spelling[1:-1]


def _bad_scalar(spelling: str) -> tuple[str, str] | None:
    if spelling[0] == '"':
        if ("\\u" in spelling or not spelling.isascii()) and _HALF_PAIR.search(_unquoted(spelling)):
            return "syntax", "this string holds half of a surrogate pair, which is no character"
    elif spelling in ("NaN", "Infinity", "-Infinity"):
        return "syntax", f"`{spelling}` is not a JSON value"
    elif spelling[0] in "-0123456789":
        whole = spelling.lstrip("-").isdigit()
        if len(spelling) > MAX_DIGITS or not (whole or math.isfinite(float(spelling))):
            return "too-large", "this number is too large"
    return None


def _repeated(name: str | int, place: Place, first: Place) -> Diagnostic:
    return Diagnostic(
        "duplicate-name",
        place.key,
        f"the key `{name}` is repeated",
        "most readers keep only the last; merge the two, or rename one",
        labels=(Label(first.key, "first written here"),),
    )
