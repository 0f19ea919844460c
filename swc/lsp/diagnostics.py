"""Diagnostics as an editor takes them."""

from lsprotocol import types

from swc.diagnostics import Diagnostic, Span
from swc.lsp.documents import Document, Snapshot
from swc_runtime.terminal import printable

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_FADED = ("unused", "dead-state", "dead-transition")


def rendered(diagnostic: Diagnostic, files: Snapshot) -> types.Diagnostic:
    advice = f"\nhelp: {diagnostic.help}" if diagnostic.help else ""
    related = [
        types.DiagnosticRelatedInformation(files.location(span), printable(text))
        for span, text in diagnostic.labels
    ]
    return types.Diagnostic(
        range=files.location(diagnostic.span).range,
        message=printable(diagnostic.message + advice),
        severity=_SEVERITIES[diagnostic.severity],
        code=diagnostic.code,
        source="swc",
        tags=[types.DiagnosticTag.Unnecessary] if diagnostic.code in _FADED else None,
        related_information=related or None,
    )


def spelled_out(diagnostic: types.Diagnostic) -> types.Diagnostic:
    """Repeat the related locations in the message, or an editor without them would show no counterexample."""
    related = [each.message for each in diagnostic.related_information or ()]
    diagnostic.message = "\n  ".join([diagnostic.message, *related])
    return diagnostic


def still_checking(document: Document) -> types.Diagnostic:
    """An empty list would say that the workflow is sound, which nobody knows yet."""
    return types.Diagnostic(
        range=document.text.range(Span(document.path, 1, 1, 1, len(document.text.lines[0]) + 1)),
        message="still checking this version of the workflow",
        severity=types.DiagnosticSeverity.Information,
        source="swc",
    )
