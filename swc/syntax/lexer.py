"""Text to tokens and comments. What is no token becomes a `BAD` one, which the parser reports."""

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from swc.diagnostics import Span
from swc.syntax import tables
from swc.syntax.limits import MAX_DIGITS, MAX_TOKENS
from swc.syntax.literals import is_bare, read_name, read_string
from swc.syntax.pasted import STRAY_LINE
from swc.syntax.tree import Comment
from swc_runtime.engine.wording import plain

TABLES = tables.load()
KEYWORDS = frozenset(text for text in TABLES.literals if text.isalpha())

_PATTERNS = TABLES.patterns
_SIGNS = sorted(set(TABLES.literals) - KEYWORDS, key=len, reverse=True)
_MISTYPED = (
    r'"""[\s\S]*',
    r'"[^"\n]*+(?:\n[^"\n]*+){1,20}"(?=[ \t]*\n)',
    r"[“”]{3}[^“”]*+[“”]{3}",
    r"""[“”„‘’«'][^\n“”„‘’«»'"]*+[“”‘’»'"]""",  # noqa: RUF001
    r'["`][^\n]*(?=\}[ \t]*\n)',
    r'["`][^\n]*',
    r"//[^\n]*",
    r"&&|\|\||\+\+|[\u2013\u2014]>",
)
"""Open strings, wrong quotes and other languages' signs, each taken whole so that it is one mistake."""

_ALTERNATIVES = (
    r"\n",
    rf"(?>{_PATTERNS['NUMBER']})(?!-*(?:[\w*]|[^\x00-\x7f\s]))",
    _PATTERNS["PATTERN"],
    STRAY_LINE,
    r"===|!==|=>|-->|<>",
    *map(re.escape, _SIGNS),
    _PATTERNS["STRING"],
    _PATTERNS["COMMENT"],
    rf"(?=`)(?:{_PATTERNS['NAME']})",
    *_MISTYPED,
    r"\S",
)
_TOKEN = re.compile(rf"([^\S\n]*+)({'|'.join(_ALTERNATIVES)})")
_WHOLE_TOKEN = {kind: re.compile(_PATTERNS[kind]).fullmatch for kind in ("STRING", "WHOLE", "NUMBER")}


class Token(NamedTuple):
    """`value` is what a name, string or number means. Keywords and digits may be read as names."""

    kind: str
    text: str
    value: Any
    may_be_name: bool
    span: Span


def tokenize(text: str, file: str) -> tuple[list[Token], list[Comment]] | None:
    """Split `text`, whose last line needs no ending. Give None if there are too many tokens."""
    comments: list[Comment] = []
    tokens = scan(text, file, comments)
    return None if tokens is None else (list(tokens), comments)


def scan(text: str, file: str, comments: list[Comment]) -> Iterator[Token] | None:
    """Do as `tokenize` does, but only as far as the tokens are asked for. `comments` is filled on the way."""
    text = plain(text) + "\n"
    if text.count("\n") > MAX_TOKENS:
        return None
    if len(text) > MAX_TOKENS and _TOKEN.subn("", text, MAX_TOKENS + 1)[1] > MAX_TOKENS:
        return None
    return _tokens(text, file, comments)


def end_after(last: Span) -> Token:
    return Token(tables.END, "", None, False, Span(last.file, *last[3:], *last[3:]))


def _tokens(text: str, file: str, comments: list[Comment]) -> Iterator[Token]:
    known: dict[str, tuple[str, str, Any, bool]] = {}
    new = tuple.__new__  # A third of the cost of calling the class, and this runs for every token.
    line = column = 1
    for match in _TOKEN.finditer(text):
        gap, spelling = match.groups()
        start = column + len(gap)
        column = start + len(spelling)
        head = known.get(spelling) or known.setdefault(spelling, _classify(spelling))
        if spelling == "\n":
            span = new(Span, (file, line, start, line, start))
            line, column = line + 1, 1
        elif "\n" in spelling:
            column = len(spelling) - spelling.rindex("\n")
            span = Span(file, line, start, line + spelling.count("\n"), column)
            line = span.end_line
        else:
            span = new(Span, (file, line, start, line, column))
        if head[0] == "COMMENT":
            comments.append(Comment(spelling.rstrip(), start > len(gap) + 1, span))
        else:
            yield new(Token, (*head, span))
    yield end_after(span)


def _classify(spelling: str) -> tuple[str, str, Any, bool]:
    try:
        kind, value = _read(spelling)
    except ValueError:
        kind, value = "BAD", None
    return kind, spelling, value, kind != "NAME" and is_bare(spelling)


def _read(spelling: str) -> tuple[str, Any]:
    if spelling in TABLES.literals:
        return TABLES.literals[spelling], spelling
    if spelling[0] in "\n#":
        return "NEWLINE" if spelling == "\n" else "COMMENT", None
    if _WHOLE_TOKEN["STRING"](spelling):
        return "STRING", read_string(spelling)
    if _WHOLE_TOKEN["NUMBER"](spelling):
        return _read_number(spelling)
    if spelling[0] == "`" and re.fullmatch(_PATTERNS["NAME"], spelling):
        return "NAME", read_name(spelling)
    if is_bare(spelling.replace("*", "_")):
        return "PATTERN" if "*" in spelling else "NAME", spelling
    return "BAD", None


def _read_number(spelling: str) -> tuple[str, Any]:
    if len(spelling) > MAX_DIGITS:
        return "HUGE", None
    if spelling.lstrip("-").isdigit():
        return "WHOLE" if _WHOLE_TOKEN["WHOLE"](spelling) else "NUMBER", int(spelling)
    return "NUMBER" if math.isfinite(float(spelling)) else "HUGE", float(spelling)
