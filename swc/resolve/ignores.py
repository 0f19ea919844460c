"""`# swc: ignore[code]` comments."""

import re
from collections.abc import Iterator

from swc.diagnostics import Diagnostic, Span
from swc.syntax import tree

_DIRECTIVE = re.compile(r"#\s*swc:\s*ignore\[([^\]]*)\]")


class Ignores:
    """A comment covers the statement on its line, or else the next one. Of a state, only the first line.

    JSON may be all one line, so a comment that was read from there has the very span that it covers.
    """

    def __init__(self, file: tree.File) -> None:
        self._silenced: set[tuple[int | Span, str]] = set()
        for callee in file.callees.values():
            self._silenced |= Ignores(callee)._silenced
        directives = [
            (comment, found) for comment in file.comments if (found := _DIRECTIVE.findall(comment.text))
        ]
        if not directives:
            return
        spans = dict.fromkeys(_spans(file))
        extents = {line: lines for lines in map(_lines, spans) for line in lines}
        below: dict[int, int] = {}
        for line in (comment.span.line for comment in reversed(file.comments) if not comment.trailing):
            below[line] = below.get(line + 1, line + 1)
        for comment, found in directives:
            line = below.get(comment.span.line, comment.span.line)
            covered = (comment.span,) if comment.span in spans else extents.get(line, (line,))
            codes = re.findall(r"[\w-]+", " ".join(found))
            self._silenced |= {(each, code) for each in covered for code in codes}

    def silences(self, diagnostic: Diagnostic) -> bool:
        can_be = diagnostic.ignorable or diagnostic.severity == "warning"
        return can_be and self.covers(diagnostic.span, diagnostic.code)

    def covers(self, span: Span, code: str) -> bool:
        return (span.line, code) in self._silenced or (span, code) in self._silenced


def _spans(file: tree.File) -> Iterator[Span]:
    for statement in file.statements:
        for part in statement.rules if isinstance(statement, tree.State) else (statement,):
            yield part.span


def _lines(span: Span) -> range:
    return range(span.line, span.end_line + 1)
