"""Questions to the LALR automaton that build no tree: what could come next, and how a word should be read."""

from collections.abc import Sequence

from swc.syntax.lexer import TABLES, Token
from swc.syntax.tables import END

LOOKAHEAD = 4
_TERMINALS = (*TABLES.literals.values(), *TABLES.patterns, END)


def after(stack: Sequence[int], kind: str) -> list[int] | None:
    """Give the stack of states after one more token, or None if it does not fit."""
    states = list(stack)
    while (move := TABLES.states[states[-1]].get(kind)) is not None:
        if move >= 0:
            return [*states, move]
        symbol, size, _, _ = TABLES.productions[~move]
        if symbol == "start":
            return states
        del states[len(states) - size :]
        states.append(TABLES.states[states[-1]][symbol])
    return None


def expected(stack: Sequence[int]) -> list[str]:
    """List the kinds of token that could come next."""
    return [kind for kind in _TERMINALS if after(stack, kind) is not None]


def reading(stack: Sequence[int], tokens: Sequence[Token], index: int) -> str:
    """Choose between a keyword and a name where both fit. The keyword wins unless the name gets further."""
    ahead = tokens[index : index + LOOKAHEAD]
    return max((ahead[0].kind, "NAME"), key=lambda kind: _reach(after(stack, kind), ahead[1:]))


def _reach(stack: list[int] | None, tokens: Sequence[Token]) -> int:
    if stack is None:
        return 0
    if not tokens:
        return 1
    kinds = {tokens[0].kind, "NAME"} if tokens[0].may_be_name else {tokens[0].kind}
    rest = () if tokens[0].kind == "NEWLINE" else tokens[1:]
    return 1 + max(_reach(after(stack, kind), rest) for kind in kinds)
