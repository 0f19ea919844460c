"""What comes along when text is pasted from a chat, a web page or a merge, in `.sw` and JSON alike."""

import re
import unicodedata

STRAY_LINE = r"(?:```|~~~|<{7}|={7}|>{7}|\|{7})[^\n]*"
"""A Markdown fence, or a marker of a merge conflict."""

_INVISIBLE = "\xa0\xad\u200b\u200e\u200f\u2060\ufeff"
_IN_A_PATH = f"([{_INVISIBLE}])"
_IN_A_COMMAND = rf"""'[^']*'|"[^"]*"|([{_INVISIBLE}]|(?<=\s)[\u2013\u2014\u2212](?=[\w-]))"""


def stray_line(text: str) -> tuple[str, str] | None:
    """Give a message and advice if `text` starts with a `STRAY_LINE`."""
    if not re.match(STRAY_LINE, text):
        return None
    if text[0] in "`~":
        return "this is a Markdown fence", "keep only the text between the two fences"
    return "this marks a merge conflict", "choose what to keep, and remove the markers"


def closing_smart_quote(unclosed: str) -> int | None:
    """Find the smart quote that was meant to end a string, which is one that has no partner."""
    return unclosed.rindex("”") if unclosed.count("”") > unclosed.count("“") else None


def lookalike(text: str, *, is_command: bool) -> tuple[str, str] | None:
    """Give a message and advice if a command or path only looks like the one that is meant."""
    if text.isascii():
        return None
    odd = next(filter(None, re.findall(_IN_A_COMMAND if is_command else _IN_A_PATH, text)), None)
    if odd is None:
        return None
    mend = "type it again without that" if odd in _INVISIBLE else "an option starts with `-` or `--`"
    keep = "put the word in quotes" if is_command else "write `?` in its place"
    message = f"this {'command' if is_command else 'path'} has {character_text(odd)}"
    return message, f"{mend}; if it is meant, {keep}"


def character_text(character: str) -> str:
    return f"the character U+{ord(character):04X} ({unicodedata.name(character, 'unprintable').lower()})"
