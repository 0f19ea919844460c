"""Diagnostics for a person: the source line, the span, the cause and a way to mend it."""

import unicodedata
from collections.abc import Iterable, Mapping

from swc.diagnostics import Diagnostic, Span
from swc_runtime.engine.wording import plain
from swc_runtime.terminal import one_line

WIDTH = 110
"""How many characters of a long source line are shown."""

_LEAD = 30
_COLOURS = {"error": "1;31", "warning": "1;33", "frame": "1;34", "strong": "1"}


def render(diagnostics: Iterable[Diagnostic], texts: Mapping[str, str], colour: bool = False) -> str:
    """Render each diagnostic as a paragraph. `texts` holds the source of the files that they point into."""
    page = _Page(texts, colour)
    return "".join("\n".join(page.paragraph(diagnostic)) + "\n\n" for diagnostic in diagnostics)


def run_lines(diagnostic: Diagnostic) -> list[str]:
    """Return the run that shows a diagnostic, if it has one, with repeats folded."""
    if not diagnostic.trace:
        return []
    from swc.verify.trace import trace_lines

    return trace_lines(diagnostic.trace)


def plain_message(diagnostic: Diagnostic) -> str:
    """Return all that a diagnostic says, for a reader that shows the source itself."""
    run = [f"  {line}" for line in run_lines(diagnostic)]
    advice = [f"help: {diagnostic.help}"] if diagnostic.help else []
    return "\n".join([diagnostic.message, *(["run:", *run] if run else []), *advice])


class _Page:
    def __init__(self, texts: Mapping[str, str], colour: bool) -> None:
        self._texts = texts
        self._colour = colour
        self._lines: dict[str, list[str]] = {}

    def paragraph(self, diagnostic: Diagnostic) -> list[str]:
        severity, span = diagnostic.severity, diagnostic.span
        margin = " " * len(str(max(at.line for at in (span, *(label.span for label in diagnostic.labels)))))
        title = self._paint(f"{severity}[{diagnostic.code}]", severity)
        lines = [title + self._paint(f": {_shown(diagnostic.message)}", "strong")]

        marks = {span.file: [(span, "^", "", str(severity))]}
        for label in diagnostic.labels:
            marks.setdefault(label.span.file, []).append((label.span, "-", label.text, "frame"))
        for file, here in marks.items():
            first = here[0][0]
            arrow = self._paint("-->" if file == span.file else ":::", "frame")
            lines.append(f"{margin}{arrow} {_shown(file)}:{first.line}:{first.column}")
            lines += self._excerpt(file, sorted(here, key=lambda mark: mark[0].line), len(margin))

        lines += self._note("run", run_lines(diagnostic), margin)
        return lines + self._note("help", diagnostic.help.split("\n") if diagnostic.help else [], margin)

    def _excerpt(self, file: str, marks: list[tuple[Span, str, str, str]], digits: int) -> list[str]:
        if file not in self._lines:
            self._lines[file] = plain(self._texts[file]).split("\n") if file in self._texts else []
        source = self._lines[file]
        bar = self._paint(f"{'':{digits}} |", "frame")
        lines, shown = [], (0, "")
        for span, sign, text, style in marks:
            if span.line > len(source):
                continue
            code, indent, width = _window(source[span.line - 1], span)
            if shown[0] and span.line > shown[0] + 1:
                lines.append(self._paint("...", "frame"))
            if shown != (span.line, code):
                lines.append(f"{self._paint(f'{span.line:{digits}} |', 'frame')} {code}".rstrip())
            shown = (span.line, code)
            underline = f"{sign * width} {_shown(text)}".rstrip()
            lines.append(f"{bar} {' ' * indent}{self._paint(underline, style)}")
        return [bar, *lines] if lines else []

    def _note(self, title: str, lines: list[str], margin: str) -> list[str]:
        first = f"{margin} {self._paint('=', 'frame')} {self._paint(title, 'strong')}: "
        rest = " " * (len(margin) + len(title) + 5)
        return [(rest if index else first) + _shown(line) for index, line in enumerate(lines)]

    def _paint(self, text: str, style: str) -> str:
        return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if self._colour else text


def _window(line: str, span: Span) -> tuple[str, int, int]:
    """Return the part of `line` to show, and the terminal cells before the span and under it."""
    start = span.column - 1
    end = max(span.end_column - 1, start) if span.end_line == span.line else len(line.rstrip())
    left = max(min(start - _LEAD, len(line) - WIDTH), 0) if end > WIDTH else 0
    right = left + WIDTH
    before = ("..." if left else "") + _shown(line[left:start])
    marked = _shown(line[start : min(end, right)])
    after = _shown(line[end:right]) + ("..." if len(line) > right else "")
    return before + marked + after, _cells(before), max(_cells(marked), 1)


def _shown(text: str) -> str:
    return one_line(text.replace("\t", "    "))


def _cells(text: str) -> int:
    visible = (char for char in text if unicodedata.category(char) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in visible)
