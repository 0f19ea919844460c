"""Tidying a statement that has comments inside it. Its line breaks stay, so each comment keeps its place."""

from swc.syntax.lexer import Token, tokenize
from swc.syntax.wrapping import INDENT

_OPENING = ("(", "[", "{")
_CLOSING = (")", "]", "}")


def respace(statement: str, indent: str) -> list[str]:
    """Give the lines of `statement` with the style's spaces and indentation."""
    tokens, comments = tokenize(statement, "") or ([], [])
    comment_on = {comment.span.line: comment.text for comment in comments}
    words = [token for token in tokens if token.text.strip()]
    lines: list[str] = []
    opened_at: list[str] = []
    line, seen = "", 0
    for token in tokens[:-1]:
        if token.kind == "NEWLINE":
            if comment := comment_on.get(token.span.line):
                line = f"{line}  {comment}" if line else _margin(opened_at, indent) + comment
            lines += [line] if line else []
            line = ""
            continue
        margin = _margin(opened_at, indent) if seen else indent
        if token.text in _CLOSING:
            margin = opened_at.pop()
        line += (" " * _is_spaced(words, seen) if line else margin) + token.text
        if token.text in _OPENING:
            opened_at.append(line[: len(line) - len(line.lstrip())])
        seen += 1
    return lines


def _margin(opened_at: list[str], indent: str) -> str:
    return (opened_at[-1] if opened_at else indent) + INDENT


def _is_spaced(words: list[Token], index: int) -> bool:
    left, right = words[index - 1 : index + 1]
    if left.text in ("(", "[", ".") or right.text in (",", ":", ")", "]", "."):
        return False
    if left.text == "{" or right.text == "}":
        # An object hugs its braces and a block does not. The author's spacing tells them apart.
        return left.span.end_column < right.span.column
    return right.text != "(" or words[index + 1].kind != "STRING"
