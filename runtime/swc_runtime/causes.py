"""Why a JSON or TOML file cannot be read, in words for the person who saved it."""

import re
import unicodedata

_PLACE = re.compile(r"line (\d+),? col(?:umn)? (\d+)")


def cause_of(error: Exception, text: str = "") -> str:
    """Word an error from opening a file, or from parsing its `text`."""
    if isinstance(error, OSError):
        return error.strerror or str(error)
    if isinstance(error, UnicodeDecodeError):
        return "it is not UTF-8 text; save it as UTF-8"
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    if text.lstrip().startswith("```"):
        return "it is wrapped in a Markdown code fence; delete the lines of backticks"
    if place := _PLACE.search(str(error)):
        line, column = int(place[1]), int(place[2])
        # Some parsers count columns from 0, and others from 1.
        for character in "".join(text.split("\n")[line - 1 : line])[max(column - 1, 0) : column + 1]:
            if mistake := pasted(character):
                return f"line {line} has {mistake[0]}; {mistake[1]}"
    return str(error)


def pasted(character: str) -> tuple[str, str] | None:
    """Name what a word processor or a web page puts for a quote or a space, and say how to mend it."""
    category = "" if character.isascii() else unicodedata.category(character)
    if category in ("Pi", "Pf") or character == "\N{DOUBLE LOW-9 QUOTATION MARK}":
        return f"a smart quote, `{character}`", 'use straight double quotes (`"`)'
    if category in ("Zs", "Cf"):
        name = f"U+{ord(character):04X} {unicodedata.name(character).lower()}"
        return f"an invisible character, {name}", "use a plain space"
    return None
