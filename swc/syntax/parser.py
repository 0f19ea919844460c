"""Text to tree. Parsing always gives a tree, and a diagnostic for each statement that it had to leave out."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from swc.diagnostics import Diagnostic, Span
from swc.syntax import automaton, build, tree
from swc.syntax.lexer import TABLES, Token, end_after, scan
from swc.syntax.limits import MAX_CHARACTERS, MAX_COMPARISONS, MAX_DEPTH, MAX_MISTAKES, MAX_TOKENS
from swc.syntax.tables import END

BATCH = 50_000
"""How many tokens are split off at a time, and how many more after a mistake."""

_STATES = TABLES.states
_PRODUCTIONS = [
    (symbol, size, getattr(build, builder) if builder else None, gaps)
    for symbol, size, builder, gaps in TABLES.productions
]
_OPENING = frozenset({"'('", "'['", "'{'", "'not'"})
_CLOSING = frozenset({"')'", "']'", "'}'"})
_BEFORE_A_CONDITION = frozenset({"'if'", "'guard'", "'prove'"})
JOINTS = frozenset({"'and'", "'or'"})
_COUNTED = _OPENING | _CLOSING | _BEFORE_A_CONDITION | JOINTS


def parse(text: str, file: str) -> tuple[tree.File, list[Diagnostic]]:
    """Read `text`, with any line ending and perhaps a byte-order mark. `file` goes into every span."""
    start = Span(file, 1, 1, 1, 1)
    nothing = tree.File((), span=start)
    split = "split it into libraries, or into workflows that call each other"
    if len(text) > MAX_CHARACTERS:
        message = f"this file has more than {MAX_CHARACTERS:,} characters"
        return nothing, [Diagnostic("too-large", start, message, split)]
    if "\0" in text:
        message = "this file holds binary data, and a workflow is text"
        return nothing, [Diagnostic("syntax", start, message, "if it is a workflow, save it as UTF-8")]
    comments: list[tree.Comment] = []
    stream = scan(text, file, comments)
    if stream is None:
        message = f"this file has more than {MAX_TOKENS:,} words, signs and line breaks"
        return nothing, [Diagnostic("too-large", start, message, split)]
    parser = Parser()
    tokens, stuck = _feed_all(parser, stream)
    if stuck is not None:
        # The wording of mistakes is a good part of this package, and a sound file needs none of it.
        from swc.syntax.recovery import recover

        tokens += islice(stream, BATCH)
        is_cut = tokens[-1].kind != END
        if is_cut:
            tokens.append(end_after(tokens[-1].span))
        recover(parser, tokens, stuck, only_first=is_cut)
    whole = Span(file, 1, 1, *tokens[-1].span[3:])
    return tree.File(tuple(parser.values[1]), tuple(comments), span=whole), parser.diagnostics


def _feed_all(parser: "Parser", stream: Iterator[Token]) -> tuple[list[Token], int | None]:
    """Give the tokens that were split off, and the index of the first that does not fit, if any."""
    tokens: list[Token] = []
    first = 0
    while True:
        tokens += islice(stream, BATCH)
        has_ended = tokens[-1].kind == END
        stop = len(tokens) if has_ended else len(tokens) - automaton.LOOKAHEAD
        stuck = parser.feed(tokens, first, stop)
        if has_ended or stuck is not None:
            return tokens, stuck
        first = stop


class Parser:
    """Runs Lark's tables. Each entry of the stack has a state, a value and the span of its first token."""

    def __init__(self) -> None:
        self.states = [0]
        self.values: list[Any] = [None]
        self.starts = [tree.NOWHERE]
        self.brackets: list[Token] = []
        """The open brackets inside which a line may break. A block's braces are not among them."""
        self.last = Token("NEWLINE", "\n", None, False, tree.NOWHERE)
        self.diagnostics: list[Diagnostic] = []
        self._comparisons = 0

    def feed(self, tokens: list[Token], first: int, stop: int | None = None) -> int | None:
        """Take the tokens from `first` to `stop`, and give the index of the one that does not fit, if any."""
        states, values, starts = self.states, self.values, self.starts
        for index in range(first, len(tokens) if stop is None else stop):
            token = tokens[index]
            kind = token.kind
            if kind == "NEWLINE" and self._continues(tokens, index):
                continue
            row = _STATES[states[-1]]
            if token.may_be_name and "NAME" in row:
                kind = automaton.reading(states, tokens, index) if kind in row else "NAME"
                token = token._replace(kind=kind, value=token.text) if kind == "NAME" else token
            while (move := row.get(kind)) is not None and move < 0:
                if self._reduce(~move) == "start":
                    return None
                row = _STATES[states[-1]]
            if move is None or (kind in _COUNTED and not self._is_within_limits(token, move)):
                return index
            states.append(move)
            values.append(token)
            starts.append(token.span)
            self.last = token
        return None

    def unwind(self, height: int) -> None:
        """Drop the unfinished statement that lies above `height` on the stack."""
        del self.states[height:], self.values[height:], self.starts[height:]
        self.brackets.clear()
        self.last = self.last._replace(kind="NEWLINE")

    def _continues(self, tokens: list[Token], index: int) -> bool:
        if self.brackets or self.last.kind == "','":
            return True
        return (
            index + 1 < len(tokens) and tokens[index + 1].kind == "'{'" and "'{'" in _STATES[self.states[-1]]
        )

    def _is_within_limits(self, token: Token, state: int) -> bool:
        """Keep track of brackets and of the length of a condition."""
        if token.kind in JOINTS or token.kind in _BEFORE_A_CONDITION:
            self._comparisons = self._comparisons + 1 if token.kind in JOINTS else 1
            return self._comparisons <= MAX_COMPARISONS
        if token.kind in _CLOSING:
            del self.brackets[-1:]
            return True
        if token.kind != "'not'" and "NEWLINE" not in _STATES[state]:
            self.brackets.append(token)
        if len(self.values) < MAX_DEPTH:
            return True
        nots = sum(isinstance(value, Token) and value.kind == "'not'" for value in (*self.values, token))
        return len(self.brackets) + nots <= MAX_DEPTH

    def _reduce(self, production: int) -> str:
        symbol, size, builder, gaps = _PRODUCTIONS[production]
        states, values, starts = self.states, self.values, self.starts
        if builder is None:
            states[-1] = _STATES[states[-2]][symbol]
            return symbol
        base = len(states) - size
        parts = values[base:]
        for gap in gaps:
            parts.insert(gap, None)
        last = self.last.span
        first = starts[base] if size else last
        span = first if first is last else tuple.__new__(Span, first[:3] + last[3:])
        try:
            value = builder(span, parts)
        except build.RepeatedKey as repeated:
            value = repeated.value
            if len(self.diagnostics) < MAX_MISTAKES:
                self.diagnostics.append(repeated.diagnostic)
        states[base:] = (_STATES[states[base - 1]][symbol],)
        values[base:] = (value,)
        starts[base:] = (first,)
        return symbol
