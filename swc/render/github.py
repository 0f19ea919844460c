"""Diagnostics as the workflow commands that GitHub Actions turns into annotations."""

import os
from collections.abc import Iterable

from swc.diagnostics import Diagnostic
from swc.render.text import plain_message
from swc_runtime.terminal import printable

_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = {**_MESSAGE, **str.maketrans({":": "%3A", ",": "%2C"})}


def render(diagnostics: Iterable[Diagnostic]) -> str:
    return "".join(map(_annotation, diagnostics))


def _annotation(diagnostic: Diagnostic) -> str:
    span = diagnostic.span
    properties = {"file": span.file.replace(os.sep, "/"), "line": span.line, "endLine": span.end_line}
    # GitHub takes columns only for an annotation on a single line.
    if span.line == span.end_line:
        properties |= {"col": span.column, "endColumn": span.end_column}
    properties["title"] = f"swc {diagnostic.code}"
    listed = ",".join(f"{name}={str(value).translate(_PROPERTY)}" for name, value in properties.items())
    return (
        printable(f"::{diagnostic.severity} {listed}::{plain_message(diagnostic).translate(_MESSAGE)}") + "\n"
    )
