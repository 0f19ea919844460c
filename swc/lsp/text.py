"""A text as an editor counts it: lines from 0, and columns in the units that the client chose."""

import io
from functools import cached_property

from lsprotocol import types

from swc.diagnostics import Span

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Text:
    """pygls has a class for this, but it also ends lines at form feeds and U+2028, which no editor does."""

    def __init__(self, content: str, encoding: str) -> None:
        self.content = content
        self._encoding = encoding
        self._codec, self._unit = _CODECS[encoding]

    @cached_property
    def lines(self) -> list[str]:
        """List the lines with their endings. The last has none, and may be empty."""
        lines = io.StringIO(self.content, newline="").readlines()
        return lines if lines and lines[-1][-1] not in "\r\n" else [*lines, ""]

    def offset(self, position: types.Position) -> int:
        row, index = self._locate(position)
        return sum(map(len, self.lines[:row])) + index

    def place(self, position: types.Position) -> tuple[int, int]:
        """Return a line and a column as spans count them."""
        row, index = self._locate(position)
        return row + 1, index + 1 - self._mark(row)

    def character(self, line: int, column: int) -> int:
        return self.units(self.lines[line - 1].rstrip("\r\n")[: column - 1 + self._mark(line - 1)])

    def position(self, line: int, column: int) -> types.Position:
        if line > len(self.lines):
            return types.Position(len(self.lines) - 1, self.units(self.lines[-1]))
        line = max(line, 1)
        return types.Position(line - 1, self.character(line, max(column, 1)))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(*span[1:3]), self.position(*span[3:]))

    def edit(self, span: Span, text: str) -> types.TextEdit:
        """Replace `span` with `text`, whose lines are made to end as this text's do."""
        first = self.lines[0]
        ending = first[len(first.rstrip("\r\n")) :] or "\n"
        return types.TextEdit(self.range(span), text.replace("\n", ending))

    def changed(self, change: types.TextDocumentContentChangeEvent) -> "Text":
        if isinstance(change, types.TextDocumentContentChangeWholeDocument):
            return Text(change.text, self._encoding)
        start, end = sorted((self.offset(change.range.start), self.offset(change.range.end)))
        return Text(self.content[:start] + change.text + self.content[end:], self._encoding)

    def units(self, text: str) -> int:
        return len(text) if text.isascii() else len(text.encode(self._codec, "surrogatepass")) // self._unit

    def _locate(self, position: types.Position) -> tuple[int, int]:
        if position.line >= len(self.lines):
            return len(self.lines) - 1, len(self.lines[-1])
        line = self.lines[position.line].rstrip("\r\n")
        if line.isascii():
            return position.line, min(position.character, len(line))
        count = 0
        for index, character in enumerate(line):
            if count >= position.character:
                return position.line, index
            count += self.units(character)
        return position.line, len(line)

    def _mark(self, row: int) -> int:
        """Count a byte-order mark, which the compiler drops and some clients send."""
        return row == 0 and self.content.startswith("\ufeff")


def holds(span: Span, place: tuple[int, int]) -> bool:
    """Tell whether a cursor is in `span`, or just after it."""
    return span[1:3] <= place <= span[3:]
