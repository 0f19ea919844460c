"""Diagnostics as a SARIF 2.1.0 log, for code scanning."""

import json
import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from swc.checks.catalogue import explanation
from swc.diagnostics import Diagnostic, Fix, Span, Step
from swc.render.text import plain_message
from swc.verify.trace import trace_lines
from swc_runtime.engine.values import Json


def render(diagnostics: Sequence[Diagnostic]) -> str:
    levels = {diagnostic.code: diagnostic.severity for diagnostic in diagnostics}
    rules = [_rule(code, level) for code, level in levels.items()]
    run = {
        "tool": {"driver": {"name": "swc", "version": version("swc-lang"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(diagnostic, list(levels).index(diagnostic.code)) for diagnostic in diagnostics],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2) + "\n"


def _rule(code: str, level: str) -> Json:
    explained = explanation(code)
    return {
        "id": code,
        "shortDescription": {"text": explained.summary},
        "help": {"text": explained.body, "markdown": explained.body},
        "defaultConfiguration": {"level": level},
    }


def _result(diagnostic: Diagnostic, rule: int) -> Json:
    result: dict[str, Json] = {
        "ruleId": diagnostic.code,
        "ruleIndex": rule,
        "level": diagnostic.severity,
        "message": {"text": plain_message(diagnostic)},
        "locations": [_location(diagnostic.span)],
    }
    if diagnostic.labels:
        result["relatedLocations"] = [
            {"id": index, **_location(label.span), "message": {"text": label.text}}
            for index, label in enumerate(diagnostic.labels)
        ]
    if diagnostic.trace:
        steps = [_step(step, diagnostic.span) for step in diagnostic.trace]
        result["codeFlows"] = [{"threadFlows": [{"locations": steps}]}]
    if diagnostic.fixes:
        result["fixes"] = [_fix(fix) for fix in diagnostic.fixes]
    return result


def _step(step: Step, fallback: Span) -> Json:
    message = {"text": " ".join(trace_lines((step,)))}
    return {"location": {**_location(step.span or fallback), "message": message}}


def _fix(fix: Fix) -> Json:
    replacement = {"deletedRegion": _region(fix.span), "insertedContent": {"text": fix.text}}
    change = {"artifactLocation": _artifact(fix.span), "replacements": [replacement]}
    return {"description": {"text": fix.title}, "artifactChanges": [change]}


def _location(span: Span) -> dict[str, Json]:
    return {"physicalLocation": {"artifactLocation": _artifact(span), "region": _region(span)}}


def _artifact(span: Span) -> Json:
    path = Path(span.file)
    return {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}


def _region(span: Span) -> Json:
    return {
        "startLine": span.line,
        "startColumn": span.column,
        "endLine": span.end_line,
        "endColumn": span.end_column,
    }
