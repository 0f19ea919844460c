"""The mistakes found so far."""

from collections.abc import Collection

from swc.diagnostics import Diagnostic, Fix, Label, Span
from swc.mistakes.undefined_name import undefined
from swc.syntax import tree
from swc.syntax.limits import MAX_MISTAKES

_STOPPING = {"syntax", "undefined-name", "duplicate-name", "type-mismatch", "too-large", "recursive-call"}
_MOST_LABELS = 5


class TooManyMistakes(Exception):
    """`Problems` has `MAX_MISTAKES`, and there is no use in looking for more."""


class Problems:
    """`stops` counts the errors after which the analysis would only report their consequences."""

    def __init__(self) -> None:
        self.found: list[Diagnostic] = []
        self.stops = 0
        self._mistakes: set[tuple[Span, str]] = set()
        self._undefined: dict[tuple[str, str], int] = {}

    def add(self, *diagnostics: Diagnostic) -> None:
        for diagnostic in diagnostics:
            self.found.append(diagnostic)
            if diagnostic.code in _STOPPING:
                self.stops += 1
                self._mistakes.add((diagnostic.span, diagnostic.message))
            if len(self._mistakes) == MAX_MISTAKES:
                enough = f"swc stopped looking after {MAX_MISTAKES} mistakes"
                self.found[-1] = diagnostic._replace(help=f"{diagnostic.help}\n{enough}".lstrip())
                raise TooManyMistakes

    def add_and_go_on(self, diagnostic: Diagnostic) -> None:
        self.found.append(diagnostic)

    def report(self, code: str, span: Span, message: str, help: str = "") -> None:
        self.add(Diagnostic(code, span, message, help))

    def undefined(
        self,
        kind: str,
        name: tree.Name,
        known: Collection[str],
        help: str = "",
        state: str | None = None,
        fixes: tuple[Fix, ...] = (),
    ) -> None:
        """Report an unknown name once in each file: a slip in a declaration must not echo at every use."""
        index = self._undefined.setdefault((name.text, name.span.file), len(self.found))
        if index == len(self.found):
            problem = undefined(kind, name, known, help)
            self.add(problem._replace(subject=state, fixes=problem.fixes + fixes))
            return
        self.stops += 1
        first = self.found[index]
        label = Label(name.span, "also used here")
        if name.span != first.span and label not in first.labels and len(first.labels) < _MOST_LABELS:
            self.found[index] = first._replace(labels=(*first.labels, label))
