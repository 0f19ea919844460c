"""What the verifier says of a text. It runs in a process of its own, which can be ended if it takes long."""

import os
from collections.abc import Sequence
from itertools import islice

from swc.compiler import Compilation, compile_text
from swc.diagnostics import Diagnostic, Span, Step
from swc.render.records import record
from swc.scenarios import play
from swc.studio.files import Files
from swc.verify.diff.compare import compare
from swc.verify.report import Undecided
from swc.verify.trace import folded, step_text, trace_lines
from swc_runtime.runs.types import Record

_MOST_SHOWN = 200
_MEANINGS = {
    "equivalent": "the agent can do exactly what it could before",
    "tighter": "the agent can do less than before, and nothing new",
    "looser": "the agent can do something that it could not before",
    "incomparable": "the agent can do something new, and loses something else",
}


def check(files: Files, name: str, text: str) -> Record:
    """Give the problems, and how each proof and test stands."""
    compiled = compile_text(text, files.path(name), files.loader())
    program, report = compiled.program, compiled.report
    shown = sorted(compiled.diagnostics, key=lambda each: each.severity != "error")[:_MOST_SHOWN]
    proofs, tests = [], []
    if program and report:
        proved = {proof.span for proof in report.proved}
        broken = {each.span[:2] for each in compiled.diagnostics if each.code == "property-violated"}
        for proof in program.proofs:
            status = (
                "proved" if proof.span in proved else "refuted" if proof.span[:2] in broken else "undecided"
            )
            proofs.append({"text": proof.text, "status": status, **_place(compiled, proof.span)})
        for scenario in program.scenarios:
            failure = play(program.workflow, scenario)
            place = _place(compiled, failure.span if failure else scenario.span)
            tests.append({"text": scenario.name, "failure": failure and failure.message, **place})
    return {
        "is_library": compiled.ok and program is None,
        "errors": len(compiled.errors),
        "warnings": len(compiled.diagnostics) - len(compiled.errors),
        "problems": [_problem(compiled, each) for each in shown],
        "proofs": proofs,
        "tests": tests,
        "bounds": report and report.bounds and report.bounds._asdict(),
    }


def verdict(files: Files, name: str, text: str) -> Record:
    """Say what `swc diff` would of the file on disk and `text`."""
    saved = files.open(name)
    if saved.version is None:
        return _no_verdict("new", "there is no earlier version to compare with")
    old, new = (
        compile_text(each, files.path(name), files.loader(), verify=False) for each in (saved.text, text)
    )
    if old.program is None or new.program is None:
        side = "this text" if new.program is None else "the file on disk"
        why = (
            "is a library" if (new if new.program is None else old).ok else "has mistakes of syntax or names"
        )
        return _no_verdict("not compared", f"{side} {why}")
    try:
        difference = compare(old.program.workflow, new.program.workflow)
    except Undecided as reason:
        return _no_verdict("undecided", f"the workflows could not be compared, because {reason}")
    runs = {side: run and trace_lines(run) for side, run in difference._asdict().items()}
    return {"verdict": difference.verdict, "meaning": _MEANINGS[difference.verdict], **runs}


def _no_verdict(word: str, meaning: str) -> Record:
    return {"verdict": word, "meaning": meaning, "newly_allowed": None, "newly_refused": None}


def _problem(compiled: Compilation, diagnostic: Diagnostic) -> Record:
    fixes = [fix._asdict() for fix in diagnostic.fixes if fix.span.file == compiled.file]
    extras = {"fixes": fixes, "trace": _steps(compiled, diagnostic.trace)}
    return {**record(diagnostic._replace(trace=())), **_place(compiled, diagnostic.span), **extras}


def _steps(compiled: Compilation, trace: Sequence[Step]) -> list[Record]:
    """Give a run step by step. A stretch that repeats comes once, with its `times`."""
    steps = ((step, times) for stretch, times in folded(trace) for step in stretch)
    return [
        {
            "text": step_text(step),
            "times": times,
            "state": None if step.workflow else step.state,
            "to": None if step.workflow else step.to,
            "line": step.span and _place(compiled, step.span)["line"],
        }
        for step, times in islice(steps, 10 * _MOST_SHOWN)
    ]


def _place(compiled: Compilation, span: Span) -> Record:
    """Give the `line` in the text itself, or else the `file` that it is in."""
    if span.file == compiled.file:
        return {"file": None, "line": span.line}
    return {"file": f"{os.path.basename(span.file)}:{span.line}", "line": None}
