"""Diagnostics as JSON."""

import json
from collections.abc import Iterable, Mapping

from swc.diagnostics import Diagnostic, Span, Step
from swc_runtime.engine.values import Json


def render(diagnostics: Iterable[Diagnostic], **more: object) -> str:
    return json.dumps({"diagnostics": [record(each) for each in diagnostics], **more}, indent=2) + "\n"


def record(diagnostic: Diagnostic) -> dict[str, Json]:
    return {
        "code": diagnostic.code,
        "severity": diagnostic.severity,
        **_place(diagnostic.span),
        "subject": diagnostic.subject,
        "message": diagnostic.message,
        "help": diagnostic.help,
        "trace": [step_record(step) for step in diagnostic.trace],
        "labels": [{**_place(label.span), "text": label.text} for label in diagnostic.labels],
        "fixes": [{"title": fix.title, **_place(fix.span), "text": fix.text} for fix in diagnostic.fixes],
    }


def step_record(step: Step) -> dict[str, Json]:
    """Return a step's `state` and `event`, and whichever of its other fields say something."""
    fields: dict[str, Json] = {"state": step.state, "event": step.event}
    for name, value in step._asdict().items():
        if name != "span" and value != Step._field_defaults.get(name):
            fields[name] = dict(value) if isinstance(value, Mapping) else value
    return fields if step.span is None else {**fields, **_place(step.span)}


def _place(span: Span) -> dict[str, Json]:
    return dict(span._asdict())
