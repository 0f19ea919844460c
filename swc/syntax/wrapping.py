"""Fitting one statement into lines. A line may break only after a comma or inside brackets."""

from typing import NamedTuple, TypeAlias

from swc.syntax.literals import quote, quote_block

WIDTH = 100
INDENT = "  "


class Commas(NamedTuple):
    """A list without brackets, which fills each line."""

    items: list["Phrase"]


class Bracketed(NamedTuple):
    """A list that opens out if it is too long: plain values fill its lines, and others take one each.

    A `joint` is `and` or `or`, in place of commas.
    """

    opening: str
    items: list["Phrase"]
    closing: str
    joint: str = ""
    only_if_broken: bool = False


class Rows(NamedTuple):
    """A block that always has one item a line."""

    items: list[str]


class Prose(NamedTuple):
    """A string, which goes between triple quotes if it has several lines."""

    text: str
    was_block: bool = False


Phrase: TypeAlias = "str | list[Phrase] | Commas | Bracketed | Rows | Prose"


def flat(phrase: Phrase) -> str:
    """Write `phrase` on one line."""
    if isinstance(phrase, str):
        return phrase
    if isinstance(phrase, list):
        return "".join(map(flat, phrase))
    if isinstance(phrase, Prose):
        return quote(phrase.text)
    if isinstance(phrase, Rows):
        return f"{{ {', '.join(phrase.items)} }}"
    if isinstance(phrase, Commas):
        return ", ".join(map(flat, phrase.items))
    inside = (f" {phrase.joint} " if phrase.joint else ", ").join(map(flat, phrase.items))
    return inside if phrase.only_if_broken else phrase.opening + inside + phrase.closing


def wrap(phrase: Phrase, indent: str) -> list[str]:
    """Write `phrase` in as few lines of `WIDTH` as the style allows."""
    lines = [indent]
    _write(phrase, lines)
    return lines


def _write(phrase: Phrase, lines: list[str]) -> None:
    if isinstance(phrase, str):
        lines[-1] += phrase
        return
    indent = lines[-1][: len(lines[-1]) - len(lines[-1].lstrip())]
    if isinstance(phrase, list):
        for part in phrase:
            _write(part, lines)
    elif isinstance(phrase, Commas):
        _fill(phrase.items, lines, indent + INDENT)
    elif isinstance(phrase, Rows):
        lines[-1] += "{"
        lines += [*(indent + INDENT + item for item in phrase.items), indent + "}"]
    elif isinstance(phrase, Prose):
        text, was_block = phrase
        spelling = ("\n" in text and quote_block(text, indent, was_block)) or quote(text)
        lines[-1:] = (lines[-1] + spelling).split("\n")
    elif _fits(lines[-1], phrase) or not _gains_by_breaking(phrase):
        lines[-1] += flat(phrase)
    else:
        _break(phrase, lines, indent)


def _fill(items: list[Phrase], lines: list[str], indent: str) -> None:
    for index, item in enumerate(items):
        if index:
            lines[-1] += ","
            if _fits(lines[-1] + " ", item):
                lines[-1] += " "
            else:
                lines.append(indent)
        _write(item, lines)


def _break(phrase: Bracketed, lines: list[str], indent: str) -> None:
    lines[-1] += phrase.opening
    if not phrase.joint and all(isinstance(item, str) for item in phrase.items):
        lines.append(indent + INDENT)
        _fill(phrase.items, lines, indent + INDENT)
    else:
        for index, item in enumerate(phrase.items):
            lines[-1] += "," if index and not phrase.joint else ""
            lines.append(indent + INDENT + (f"{phrase.joint} " if index and phrase.joint else ""))
            _write(item, lines)
    lines.append(indent + phrase.closing)


def _fits(line: str, phrase: Phrase) -> bool:
    """Tell whether there is room for `phrase` and a comma."""
    return len(line) + len(flat(phrase)) < WIDTH


def _gains_by_breaking(phrase: Bracketed) -> bool:
    return len(phrase.items) > 1 or any(not isinstance(item, str) for item in phrase.items)
