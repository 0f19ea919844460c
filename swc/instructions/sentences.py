"""Cuts Markdown or plain text into sentences, each with the heading and the lead-in that it stands under."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from swc.instructions import words

_TOKEN = re.compile(
    r"""`(?P<code>[^`\n]{1,300})`
    | ["\u201c](?P<quote>[^"\u201c\u201d]{1,400})["\u201d]
    | (?<!\w)['\u2018](?P<single>[^'\u2018\u2019\n]{1,200})['\u2019](?!\w)
    | (?P<url>https?://[^\s<>()]*[\w/])
    | (?P<aside>\([^()]{0,300}\))
    | (?P<skipped>~~[^~]{1,300}~~|e\.g\.|i\.e\.|etc\.|vs\.)
    | (?P<mark>(?<=\s)\d\)|->|=>|\u2192|&&|(?<=\s)--?(?=\s)|[,;:!?\u2013\u2014+&=|]|\.(?![\w/]))
    | (?P<word>(?:--?|\.{1,2}/|[.~/])?\w(?:[\w/'\u2019-]|\.(?=\w)|(?<=[/*])\*)*)""",
    re.VERBOSE,
)
_BULLET = re.compile(r"\s*(?:[-*+\u2022]|\(?\d{1,3}[.)]|\(?[a-z]\))\s+(?:\[(?P<box>[ xX])\]\s+)?")
_HEADING = re.compile(r"\s*(#{1,6})\s|\s*\*\*[^*.]{1,60}\*\*\s*$")
_UNFINISHED = words.DETERMINERS | words.PREPOSITIONS | words.NEGATIONS | words.MODALS | {",", "and", "or"}


class Token(NamedTuple):
    """A `word`, a `mark`, a `url`, or the inside of `code`, a `quote` or an `aside` in brackets.

    `word` is the text of a word or mark in lower case, and empty for the rest.
    """

    kind: str
    text: str
    word: str
    start: int
    end: int


class Sentence(NamedTuple):
    """`under` holds the headings above it, and the line that introduces it if it is in a list."""

    tokens: list[Token]
    under: tuple[list[Token], ...]


class _Block(NamedTuple):
    kind: str
    depth: int
    tokens: list[Token]


def sentences(text: str) -> Iterator[Sentence]:
    """Yield the running text. Headings, quotations, tables and ticked boxes are left out."""
    headings: dict[int, list[Token]] = {}
    leads: dict[int, list[Token]] = {}
    in_list = False
    for block in _blocks(text):
        if block.kind == "heading":
            headings = {depth: each for depth, each in headings.items() if depth < block.depth}
            headings[block.depth], leads = block.tokens, {}
            continue
        if block.kind == "item":
            leads = {depth: each for depth, each in leads.items() if depth < block.depth}
        elif in_list:
            leads = {}
        in_list = block.kind == "item"
        under = (*headings.values(), *leads.values())
        pieces = list(_pieces(block.tokens))
        yield from (Sentence(piece, under) for piece in pieces)
        if block.kind != "paragraph" or pieces[-1][-1].word == ":":
            leads[block.depth] = pieces[-1]


def tokens_of(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    found = []
    for match in _TOKEN.finditer(text, start, len(text) if end is None else end):
        kind = match.lastgroup or ""
        inner = match[kind]
        if kind == "skipped":
            found.append(Token("word", inner, "e.g" if inner == "e.g." else "", *match.span()))
        elif kind == "mark" and inner.endswith(")"):
            found.append(Token(kind, inner, ";", *match.span()))
        elif kind in ("word", "mark"):
            inner = inner.strip("_") if inner.startswith("_") or inner.endswith("_") else inner
            found.append(Token(kind, inner, inner.lower().replace("\u2019", "'"), *match.span()))
        else:
            found.append(Token("quote" if kind == "single" else kind, inner.strip(), "", *match.span()))
    return found


def _pieces(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for index, token in enumerate(tokens, 1):
        if token.word in (".", "!", "?") or index == len(tokens):
            yield tokens[start:index]
            start = index


def _blocks(text: str) -> list[_Block]:
    """Group lines into headings, list items and paragraphs. A paragraph just above a list is a `lead`."""
    blocks: list[_Block] = []
    joinable = False
    for line, start, fenced in _lines(text):
        end = start + len(line)
        last = blocks[-1] if blocks else _Block("", 0, [])
        bullet, heading = _BULLET.match(line), _HEADING.match(line)
        tokens = [] if fenced else tokens_of(text, start + (bullet.end() if bullet else 0), end)
        if fenced or [token.kind for token in tokens] == ["code"]:
            # A command set apart belongs to the sentence that announces it.
            command = tokens or [Token("code", line.strip().removeprefix("$ "), "", start, end)]
            if last.tokens and (last.tokens[-1].word == ":" or last.tokens[-1].kind == "code"):
                last.tokens.extend(command)
        elif not tokens or line.lstrip().startswith((">", "|")) or _is_marked_off(line, bullet):
            joinable = False
        elif heading:
            blocks.append(_Block("heading", len(heading[1] or "#######"), tokens))
            joinable = False
        elif bullet:
            if last.kind == "paragraph":
                blocks[-1] = last._replace(kind="lead")
            blocks.append(_Block("item", min(len(line) - len(line.lstrip()), 16), tokens))
            joinable = True
        elif joinable and (tokens[0].text[:1].islower() or last.tokens[-1].word in _UNFINISHED):
            last.tokens.extend(tokens)
        else:
            blocks.append(_Block("paragraph", -1, tokens))
            joinable = True
    return blocks


def _is_marked_off(line: str, bullet: re.Match[str] | None) -> bool:
    """Tell whether a tick shows the line as done, or a cross as what not to do."""
    ticked = bullet is not None and bullet["box"] in ("x", "X")
    return ticked or line[bullet.end() if bullet else 0 :].lstrip().startswith(tuple("\u2713\u2717\u274c"))


def _lines(text: str) -> Iterator[tuple[str, int, bool]]:
    """Yield each line, its offset, and whether it is a command in a fence. Other fenced lines are dropped."""
    start, fence = 0, None
    for line in text.splitlines(keepends=True):
        bare = line.strip()
        if bare.startswith(("```", "~~~")) and bare.count("```") < 2:
            fence = bare.lstrip("`~ ") if fence is None else None
        elif fence is None:
            yield line.rstrip(), start, False
        elif fence in ("", "sh", "bash", "shell", "zsh", "console") and bare and not bare.startswith("#"):
            yield line.rstrip(), start, True
        start += len(line)
