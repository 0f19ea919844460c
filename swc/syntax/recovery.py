"""Going on after a syntax error, so that each mistake gets one message and the rest still gets a tree."""

from swc.syntax import automaton, mistakes
from swc.syntax.lexer import TABLES, Token
from swc.syntax.limits import MAX_MISTAKES
from swc.syntax.parser import JOINTS, Parser
from swc.syntax.tables import END

_OPEN = ("'('", "'['", "'{'")
_CLOSE = ("')'", "']'", "'}'")
_HEADS = ("'state'", "'final'", "'failure'", "'test'")


def recover(parser: Parser, tokens: list[Token], stuck: int | None, *, only_first: bool) -> None:
    """Report the token at `stuck`, and parse the rest. `tokens` is mended on the way."""
    brackets = "".join(token.text if token.kind in _OPEN + _CLOSE else " " for token in tokens)
    last = max((index for index, token in enumerate(tokens) if token.text.strip()), default=0)
    resume = line = -1
    miscounted = False
    while stuck is not None:
        known, token = len(parser.diagnostics), tokens[stuck]
        is_echo = token.span.line == line or resume > last
        resume = _Recovery(parser, tokens, brackets, stuck).run()
        is_past_a_limit = parser.diagnostics[-1].code == "too-large"
        # More on the same line, a file that breaks off, or the partner of a wrong brace is the same mistake.
        about_braces = mistakes.is_about_braces(parser.diagnostics[-1])
        if not is_past_a_limit and (is_echo or (miscounted and about_braces)):
            del parser.diagnostics[known:]
        if not about_braces:
            line = token.span.line
            miscounted |= token.kind != "STRING" and ("{" in token.text or "}" in token.text)
        if only_first or is_past_a_limit or len(parser.diagnostics) >= MAX_MISTAKES:
            parser.unwind(2)
            return
        stuck = parser.feed(tokens, resume)


class _Recovery:
    """One mistake. The statement that holds it starts at `first` in the tokens and at `height` on the stack.

    `brackets` has a character for each token: the bracket that it is, or a space.
    """

    def __init__(self, parser: Parser, tokens: list[Token], brackets: str, stuck: int) -> None:
        self.parser, self.tokens, self.brackets, self.stuck = parser, tokens, brackets, stuck
        self.token = tokens[stuck]
        if parser.last.kind in ("NEWLINE", "'{'") and not parser.brackets:
            # The line before is still on the stack, since only a fitting token would have finished it.
            self._insert("NEWLINE")
            parser.unwind(_statement_height(parser.states))
        self.expected = automaton.expected(parser.states)
        self.height = _statement_height(parser.states)
        self.first = stuck
        if self.height < len(parser.starts):
            while tokens[self.first].span is not parser.starts[self.height]:
                self.first -= 1

    def run(self) -> int:
        """Report the mistake, and give the index to go on from."""
        if self.token.kind in self.expected and self.token.kind != END:
            past_a_limit = mistakes.too_long if self.token.kind in JOINTS else mistakes.too_deep
            self.parser.diagnostics.append(past_a_limit(self.token))
            return self.stuck
        for attempt in (self._fork_without_brace, self._unclosed_block, self._run_on, self._misspelt):
            if (resume := attempt()) is not None:
                return resume
        statement = self.tokens[self.first : self.stuck]
        following = self.tokens[self.stuck + 1 : self.stuck + 2] or [self.token]
        self.parser.diagnostics.append(mistakes.explain(statement, self.token, following[0], self.expected))
        return self._skip(following[0])

    def _fork_without_brace(self) -> int | None:
        """Put in the brace that the branches of a fork lack, so that they are not taken for rules."""
        head = self.tokens[self.first]
        if (
            self.parser.last.kind in ("'all'", "'any'")
            and self.token.kind == "NEWLINE"
            and self._surplus() < 0
        ):
            statement = self.tokens[self.first : self.stuck]
            self.parser.diagnostics.append(mistakes.explain(statement, self.token, self.token, self.expected))
            self._insert("'{'")
            return self.stuck
        if head.text == "then" and self._in_fork() and self._surplus() > 0:
            self.parser.diagnostics.append(mistakes.unclosed(self.parser.values[self.height - 2], head))
            self.parser.unwind(self.height)
            self._insert("'}'")
            return self.first
        return None

    def _in_fork(self) -> bool:
        return self.height > 2 and "branch" in TABLES.states[self.parser.states[self.height - 1]]

    def _unclosed_block(self) -> int | None:
        """Close a block that a declaration, or the end of the file, shows to be left open."""
        if self.height == 2 or self.parser.brackets:
            return None
        if self.token.kind != END or self.first != self.stuck:
            head = self.tokens[self.first].kind
            in_fork = self._in_fork()
            belongs_outside = head in mistakes.DECLARATIONS or (in_fork and head in mistakes.RULES)
            if not belongs_outside or (self._surplus() <= 0 and not in_fork):
                return None
        opening = self.parser.values[self.height - 2]
        self.parser.diagnostics.append(mistakes.unclosed(opening, self.tokens[self.first]))
        self.parser.unwind(self.height)
        if not self._insert("'}'", "NEWLINE"):
            self.parser.unwind(_statement_height(self.parser.states))
        return self.first

    def _run_on(self) -> int | None:
        """Blame the comma or open bracket that drew the next statement into this one."""
        line = self.stuck
        while line > self.first and self.tokens[line - 1].kind != "NEWLINE":
            line -= 1
        head = self.tokens[line]
        starts_anew = head.kind in mistakes.STATEMENTS or head.kind in ("'}'", END)
        if line == self.first or not (starts_anew or (head.kind == "STRING" and not self.parser.brackets)):
            return None
        previous = next(
            token for token in reversed(self.tokens[self.first : line]) if token.kind != "NEWLINE"
        )
        if not self.parser.brackets:
            if previous.kind != "','":
                return None
            self.parser.diagnostics.append(mistakes.trailing_comma(previous))
        elif self._surplus("([{", ")]}") > 0:
            self.parser.diagnostics.append(mistakes.unclosed(self.parser.brackets[-1], head))
        else:
            return None
        self.parser.unwind(self.height)
        return line

    def _misspelt(self) -> int | None:
        """Go on as if a keyword that is nearly right were right."""
        keyword = mistakes.intended_keyword(self.token, self.expected)
        if keyword is None:
            return None
        self.parser.diagnostics.append(mistakes.misspelt(self.token, keyword))
        self.tokens[self.stuck] = Token(TABLES.literals[keyword], keyword, keyword, False, self.token.span)
        return self.stuck

    def _skip(self, following: Token) -> int:
        """Leave out the rest of the statement. A block whose first line is wrong is still read."""
        tokens, index = self.tokens, self.stuck
        is_head = self.height == 2 and tokens[self.first].kind in _HEADS
        if is_head and "{" not in self.brackets[self.first : index] and (resume := self._enter_block()):
            return resume
        depth = len(self.parser.brackets)
        braces = sum(bracket.kind == "'{'" for bracket in self.parser.brackets)
        if is_head:
            # A whole block is kept whatever follows it. The second break takes it off the stack.
            self._insert("NEWLINE", "NEWLINE")
        self.parser.unwind(self.height)
        index += mistakes.breaks_early(self.token, following, self.expected)
        balanced = self._surplus("([{", ")]}") <= 0
        while (kind := tokens[index].kind) != END:
            if (
                kind == "NEWLINE"
                and not tokens[index - 1].text.endswith(",")
                and (depth <= 0 or not balanced)
            ):
                break
            if kind == "'}'" and braces == 0 and self.height > 2:
                break
            depth += (kind in _OPEN) - (kind in _CLOSE)
            braces += (kind == "'{'") - (kind == "'}'")
            index += 1
        return index

    def _enter_block(self) -> int | None:
        tokens, index = self.tokens, self.stuck
        while tokens[index].kind not in ("'{'", "NEWLINE", END):
            index += 1
        lacks_brace = tokens[index].kind == "NEWLINE" and self._surplus() < 0 and self.token.kind != "'}'"
        if tokens[index].kind != "'{'" and not lacks_brace:
            return None
        head, name = tokens[self.first : self.first + 2]
        kind = "STRING" if head.kind == "'test'" else "NAME"
        name = Token(
            kind, name.text, name.value if name.kind == kind else name.text.strip("{\n"), False, name.span
        )
        self.parser.unwind(self.height)
        self.parser.feed([head, name, tokens[index]._replace(kind="'{'", text="{")], 0)
        return index + 1

    def _insert(self, *kinds: str) -> bool:
        """Feed tokens that the author left out, and tell whether they fit."""
        span = self.parser.last.span
        return self.parser.feed([Token(kind, "", None, False, span) for kind in kinds], 0) is None

    def _surplus(self, opening: str = "{", closing: str = "}") -> int:
        """Count the brackets that are open where the statement starts, or open later, and never close."""
        values = self.parser.values[: self.height]
        rest = "".join(value.text for value in values if isinstance(value, Token) and value.kind in _OPEN)
        rest += self.brackets[self.first :]
        return sum(map(rest.count, opening)) - sum(map(rest.count, closing))


def _statement_height(states: list[int]) -> int:
    return 1 + max(place for place, state in enumerate(states) if _holds_lines(state))


def _holds_lines(state: int) -> bool:
    """Tell whether a new statement may start in `state`."""
    row = TABLES.states[state]
    return row.get("NEWLINE", -1) >= 0 and any(symbol in row for symbol in ("rule", "action", "branch"))
