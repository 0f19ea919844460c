"""`# swc: ignore[code]` comments."""

import re
from collections.abc import Iterator

from swc.diagnostics import Diagnostic, Span
from swc.syntax import tree

_DIRECTIVE = re.compile(r"#\s*swc:\s*ignore\[([^\]]*)\]")


class Ignores:
    """A comment covers the statement on its line, or else the next one. Of a state, only the first line."""

    def __init__(self, file: tree.File) -> None:
        self._silenced: set[tuple[int, str]] = set()
        directives = [(comment, _DIRECTIVE.findall(comment.text)) for comment in file.comments]
        if not any(found for _, found in directives):
            return
        own_lines = {comment.span.line for comment in file.comments if not comment.trailing}
        extents = {line: lines for lines in _extents(file) for line in lines}
        for comment, found in directives:
            if found:
                line = comment.span.line
                while line in own_lines:
                    line += 1
                codes = re.findall(r"[\w-]+", " ".join(found))
                self._silenced |= {(each, code) for each in extents.get(line, (line,)) for code in codes}

    def silences(self, diagnostic: Diagnostic) -> bool:
        can_be = diagnostic.ignorable or diagnostic.severity == "warning"
        return can_be and self.covers(diagnostic.span, diagnostic.code)

    def covers(self, span: Span, code: str) -> bool:
        return (span.line, code) in self._silenced


def _extents(file: tree.File) -> Iterator[range]:
    for statement in file.statements:
        for part in statement.rules if isinstance(statement, tree.State) else (statement,):
            yield range(part.span.line, part.span.end_line + 1)
