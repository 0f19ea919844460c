"""`.sw` text cut into coloured pieces, a line at a time."""

from swc.diagnostics import Span
from swc.syntax import tree
from swc.syntax.lexer import KEYWORDS, tokenize

_BY_KIND = {"STRING": "string", "WHOLE": "number", "NUMBER": "number"}
_MOST_CHARACTERS = 500_000


def coloured(text: str, file: tree.File) -> list[list[tuple[str, str]]]:
    """Give each line as pieces, each a class and its text. A very long text gets none, and stays plain."""
    lexed = tokenize(text, file.span.file) if len(text) <= _MOST_CHARACTERS else None
    if lexed is None:
        return []
    tokens, comments = lexed
    names = _names(file)
    marks = [(comment.span, "comment") for comment in comments]
    for token in tokens:
        word = "keyword" if token.text in KEYWORDS else _BY_KIND.get(token.kind, "")
        if look := names.get(token.span, word):
            marks.append((token.span, look))

    lines = text.split("\n")
    pieces: list[list[tuple[str, str]]] = [[] for _ in lines]
    done = [0] * len(lines)
    for span, look in sorted(marks):
        for row in range(span.line - 1, min(span.end_line, len(lines))):
            start = span.column - 1 if row == span.line - 1 else 0
            end = span.end_column - 1 if row == span.end_line - 1 else len(lines[row])
            pieces[row] += [("", lines[row][done[row] : start]), (look, lines[row][start:end])]
            done[row] = end
    return [
        [piece for piece in (*row, ("", line[end:])) if piece[1]]
        for row, line, end in zip(pieces, lines, done, strict=True)
    ]


def _names(file: tree.File) -> dict[Span, str]:
    """Class each name, since a keyword may be one."""
    looks: dict[Span, str] = {}
    for node in tree.walk(file):
        if isinstance(node, tree.Name):
            looks.setdefault(node.span, "")
        elif isinstance(node, tree.State | tree.Header):
            looks[node.name.span] = "title"
        elif isinstance(node, tree.On | tree.Send):
            looks[node.event.span] = "event"
    return looks
