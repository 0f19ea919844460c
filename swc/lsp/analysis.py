"""One document checked in full, and the result put in the terms of that document."""

import os
from collections.abc import Iterator, Sequence

from swc.compiler import Compilation
from swc.diagnostics import Diagnostic, Label, Span, Step
from swc.lsp.findings import Findings, Job
from swc.resolve.libraries import Layers, header_of
from swc.resolve.loader import Unreadable
from swc.resolve.problems import Problems
from swc.scenarios import failure_diagnostic, play
from swc.sources import Sources, compile_file
from swc.syntax import tree
from swc.verify.trace import folded, step_text

_LONGEST_TEST = 200
"""A longer counterexample is still shown, folded, but nobody would want it as a test."""

_MOST_STEPS = 200


def analyse(job: Job) -> Findings:
    sources = Sources(job.overlays)
    if not _is_workflow(job.path, sources):
        return Findings()
    compilation = compile_file(job.path, sources)
    found, program, report = list(compilation.diagnostics), compilation.program, compilation.report
    if program is not None:
        played = ((each, play(program.workflow, each)) for each in program.scenarios)
        found += [failure_diagnostic(scenario, failure) for scenario, failure in played if failure]
    elsewhere = [_told(each) for each in found if each.span.file != job.path]
    ways_in = _ways_in(compilation, sources) if elsewhere else {}
    return Findings(
        tuple(_told(each) for each in found if each.span.file == job.path),
        tuple(_brought_home(each, compilation, ways_in) for each in elsewhere),
        frozenset(sources.touched),
        report.proved if report else (),
        report.bounds if report else None,
    )


def _is_workflow(path: str, sources: Sources) -> bool:
    """An editor may send any JSON file, and most have nothing to do with swc."""
    if not path.lower().endswith(".json") or os.path.dirname(path).endswith(
        os.path.join(".swc", "workflows")
    ):
        return True
    from swc.canonical.sniff import is_workflow

    return is_workflow(sources.read(path).text)


def _told(diagnostic: Diagnostic) -> Diagnostic:
    steps = list(_steps(diagnostic.trace, diagnostic.span))
    if (hidden := len(steps) - _MOST_STEPS) > 1:
        middle = _MOST_STEPS // 2
        steps[middle:-middle] = [Label(steps[middle].span, f"({hidden:,} lines of the run are left out)")]
    kept = diagnostic.trace if len(diagnostic.trace) <= _LONGEST_TEST else ()
    trace = tuple(step._replace(data=dict(step.data), evidence=dict(step.evidence)) for step in kept)
    return diagnostic._replace(labels=(*steps, *diagnostic.labels), trace=trace)


def _steps(trace: Sequence[Step], fallback: Span) -> Iterator[Label]:
    number = 1
    for steps, times in folded(trace):
        for offset, step in enumerate(steps):
            text = step_text(step, times if len(steps) == 1 else 1)
            if times > 1 and offset == len(steps) - 1 > 0:
                text += f"  (steps {number} to {number + offset} come {times:,} times)"
            # A step inside a callee has no place of its own, so it stays at the call.
            fallback = step.span or fallback
            yield Label(fallback, f"{number + offset}. {text}")
        number += len(steps) * times


def _brought_home(diagnostic: Diagnostic, compilation: Compilation, ways_in: dict[str, Span]) -> Diagnostic:
    """Show a fault in a library, the policy or a callee at the line that brings that file in."""
    span, file = diagnostic.span, compilation.file
    header = header_of(compilation.trees[file])
    return diagnostic._replace(
        span=ways_in.get(span.file) or (header.span if header else Span(file, 1, 1, 2, 1)),
        message=f"in {os.path.basename(span.file)}, line {span.line}: {diagnostic.message}",
        labels=(Label(span, diagnostic.message), *diagnostic.labels),
    )


def _ways_in(compilation: Compilation, sources: Sources) -> dict[str, Span]:
    found: dict[str, Span] = {}
    nothing = tree.File(())
    main = compilation.trees[compilation.file]
    for node in tree.walk(main):
        if isinstance(node, tree.Use):
            layers = Layers(sources, lambda source: compilation.trees.get(source.file, nothing), Problems())
            layers.add(main._replace(statements=(node,)))
            found = {layer.tree.span.file: node.span for layer in layers.found} | found
        elif isinstance(node, tree.Call):
            try:
                if callee := sources.workflow(node.workflow.text, compilation.file):
                    found.setdefault(callee.file, node.workflow.span)
            except Unreadable:
                continue
    return found
