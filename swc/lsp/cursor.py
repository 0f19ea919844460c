"""Where the cursor stands in a half-typed text: in which block, after which words, and what may follow."""

import re
from typing import Literal, NamedTuple, TypeAlias

from swc.syntax import automaton
from swc.syntax.forms import DECLARATION_FORMS, FORMS
from swc.syntax.lexer import Token, tokenize
from swc.syntax.parser import Parser
from swc_runtime.engine.wording import plain

Block: TypeAlias = Literal["top", "state", "end", "test"]

_HEADS: dict[str, Block] = {"state": "state", "final": "end", "failure": "end", "test": "test"}
_OPENINGS = {"top": "", "state": "state a {", "end": "final a {", "test": 'test "" {'}
_WORD = re.compile(r"[\w*][\w*.-]*\Z")
_LONGEST_WORD = 200


class Cursor(NamedTuple):
    """`words` are the statement's tokens before `typed`, the part of a name or string that is there so far.

    `expected` has the kinds of token that fit. `last` is the kind of the last word as the parser read it.
    """

    block: Block
    words: list[Token]
    last: str
    expected: list[str]
    typed: str
    in_string: bool
    earlier: list[Token]


def cursor_after(text: str) -> Cursor | None:
    """Read `text`, which begins at top level. In a comment or long string there is nothing to complete."""
    text = plain(text)
    tokens, comments = tokenize(text, "") or ([], [])
    if len(tokens) > 1 and tokens[-2].kind == "BAD":
        return None  # A long string that is still open takes in the last line break.
    tokens = tokens[:-2]
    if comments and comments[-1].span.line == text.count("\n") + 1:
        return None
    typed, in_string = "", False
    if tokens and tokens[-1].kind == "BAD" and tokens[-1].text[0] in '"`':
        if "\n" in tokens[-1].text:
            return None
        in_string = tokens[-1].text[0] == '"'
        typed = tokens.pop().text[in_string:]
    elif word := _WORD.search(text[-_LONGEST_WORD:]):
        typed = word[0]
        tokens = (tokenize(text[: -len(typed)], "") or ([], []))[0][:-2]
    block, words = _statement(tokens)
    opening = (tokenize(_OPENINGS[block], "") or ([], []))[0][:-1]
    parser = Parser()
    if parser.feed([*opening, *words], 0) is None:
        last, expected = parser.last.kind, automaton.expected(parser.states)
    else:
        last, expected = words[-1].kind, ["NAME"]
    words = [each for each in words if each.kind != "NEWLINE"]
    return Cursor(block, words, last, expected, typed, in_string, tokens)


def _statement(tokens: list[Token]) -> tuple[Block, list[Token]]:
    """Find the last statement and its block. An earlier line's open bracket or comma does not draw it in."""
    block: Block = "top"
    words: list[Token] = []
    depth = 0
    for token in tokens:
        is_new_line = bool(words) and words[-1].kind == "NEWLINE"
        if is_new_line and (token.text in FORMS or (_is_head(words) and token.text != "{")):
            words, depth = [], 0
        if token.kind == "NEWLINE":
            goes_on = depth or (words and words[-1].text in (",", "\n"))
            # A block's brace may be on the next line.
            words = [*words, token] if goes_on or (len(words) == 2 and _is_head(words)) else []
        elif token.text == "{" and not depth and _is_head(words):
            block, words = _HEADS[words[0].text], []
        elif token.text == "}" and not depth:
            block, words = "top", []
        else:
            if not words and token.text in DECLARATION_FORMS:
                block = "top"
            depth = max(0, depth + (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}")))
            words.append(token)
    return block, [] if _is_head(words) and words[-1].kind == "NEWLINE" else words


def _is_head(words: list[Token]) -> bool:
    return bool(words) and words[0].text in _HEADS
