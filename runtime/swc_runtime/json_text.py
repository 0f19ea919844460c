"""Change a JSON file's value and leave the rest of its text alone: comments, order, spacing, numbers."""

import json
import re
from typing import Any, NamedTuple

# The groups are passed over. A string or comment that is never closed is one, so that it is scanned once.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?\*/|(/\*.*)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING}|[\[{{]\s*+,)|,(?=\s*[\]}}])")
_BETWEEN = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    """An object's entry or an array's item, with the offsets of its start, its value and its end."""

    key: str | int
    start: int
    value_start: int
    end: int


def parse(text: str, *, comments: bool) -> Any:
    """Return the value of `text`. With `comments`, those and trailing commas are accepted."""
    plain = _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))
    value = json.loads(plain, object_pairs_hook=_without_repeats)
    if plain != text and not comments:
        pairs = enumerate(zip(plain.split("\n"), text.split("\n"), strict=True), 1)
        line = next(number for number, (blanked, written) in pairs if blanked != written)
        raise ValueError(
            f"line {line} has a comment or a trailing comma, for which the host ignores the file"
        )
    return value


def rewrite(text: str, value: Any) -> str:
    """Return `text`, whose lines end in `\\n`, with the fewest members changed so that it holds `value`."""
    indented = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    unit = indented[1] if indented else "  "
    while not _same(current := parse(text, comments=True), value):
        editor = _Editor(text, unit)
        text = editor.mend(len(text) - len(editor.plain.lstrip()), current, value)
    return text


class _Editor:
    """Makes one edit. `plain` is the text with its comments blanked, so that offsets hold for both."""

    def __init__(self, text: str, unit: str) -> None:
        self.text, self.unit = text, unit
        self.plain = _blanked(_COMMENT, text)
        self.strict = _blanked(_TRAILING_COMMA, self.plain)

    def mend(self, start: int, old: Any, new: Any) -> str:
        """Mend the first difference between `old`, which is written at `start`, and `new`."""
        end = _DECODER.raw_decode(self.strict, start)[1]
        if type(old) is not type(new) or not isinstance(old, dict | list):
            return self.text[:start] + self._written(new, self._margin(start)) + self.text[end:]
        members = self._members(start, end)
        present, wanted = _by_key(old), _by_key(new)
        for index, member in enumerate(members):
            if member.key in wanted and _same(present[member.key], wanted[member.key]):
                continue
            if member.key not in wanted or (isinstance(new, list) and len(new) < len(old)):
                return self._without(members, index, start, end)
            return self.mend(member.value_start, present[member.key], wanted[member.key])
        key = next(each for each in wanted if each not in present)
        return self._with(members, key, wanted[key], start, end)

    def _members(self, start: int, end: int) -> list[_Member]:
        members: list[_Member] = []
        at = self._next(start + 1)
        while at < end - 1:
            key, after_key = _DECODER.raw_decode(self.strict, at) if self.strict[start] == "{" else (None, at)
            value_start = self._next(after_key)
            value_end = _DECODER.raw_decode(self.strict, value_start)[1]
            members.append(_Member(len(members) if key is None else key, at, value_start, value_end))
            at = self._next(value_end)
        return members

    def _with(self, members: list[_Member], key: str | int, value: Any, start: int, end: int) -> str:
        text, outer = self.text, self._margin(start)
        label = f"{json.dumps(key)}: " if isinstance(key, str) else ""
        if members and "\n" not in text[start:end]:
            return f"{text[: members[-1].end]}, {label}{json.dumps(value)}{text[members[-1].end :]}"
        on_own_line = members and "\n" in text[start : members[-1].start]
        margin = self._margin(members[-1].start) if on_own_line else outer + self.unit
        entry = f"\n{margin}{label}{self._written(value, margin)}"
        content_end = len(text[: end - 1].rstrip())
        closing = text[content_end:] if "\n" in text[content_end:end] else f"\n{outer}{text[end - 1 :]}"
        if not members:
            return text[:content_end] + entry + closing
        last = members[-1].end
        if "," in self.plain[last:end]:
            return f"{text[:content_end]}{entry},{closing}"
        return f"{text[:last]},{text[last:content_end]}{entry}{closing}"

    def _without(self, members: list[_Member], index: int, start: int, end: int) -> str:
        text, member = self.text, members[index]
        limit = members[index + 1].start if index + 1 < len(members) else end
        comma = self.plain.find(",", member.end, limit)
        if comma < 0 and index:
            comma = self.plain.find(",", members[index - 1].end, member.start)
        first = len(text[: member.start].rstrip())
        # The line break that ends a comment stays, unless another follows.
        if text[first - 1] != self.plain[first - 1] and not re.match(r",?[ \t]*\n", text[member.end :]):
            first = member.start
        kept = "".join(
            text[at] for at in range(start + 1, end - 1) if at != comma and not first <= at < member.end
        )
        return text[: start + 1] + (kept if kept.strip() else "") + text[end - 1 :]

    def _next(self, at: int) -> int:
        between = _BETWEEN.match(self.strict, at)
        return between.end() if between else at

    def _margin(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip())]

    def _written(self, value: Any, margin: str) -> str:
        return json.dumps(value, indent=self.unit).replace("\n", f"\n{margin}")


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[0] if found.lastindex else re.sub(r"[^\n]", " ", found[0]), text)


def _by_key(container: dict[str, Any] | list[Any]) -> dict[Any, Any]:
    return container if isinstance(container, dict) else dict(enumerate(container))


def _same(one: Any, other: Any) -> bool:
    # In Python, `True == 1`.
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {json.dumps(key)} is written twice")
        found[key] = value
    return found
