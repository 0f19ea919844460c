"""What `swc check` says after the diagnostics."""

from collections.abc import Sequence

from swc.compiler import Compilation
from swc.diagnostics import Diagnostic
from swc_runtime.engine.wording import counted
from swc_runtime.terminal import one_line


def soundness(compilation: Compilation, in_full: bool) -> str:
    """Say what holds of a file that has no errors: on one line, or `in_full` with each proof."""
    program, report = compilation.program, compilation.report
    if program is None or report is None:
        return f"{one_line(compilation.file)}: ok, a library\n"
    facts = ["ok", counted(len(program.workflow.states), "state")]
    if report.proved:
        facts.append(f"{counted(len(report.proved), 'proof')} hold{'s' if len(report.proved) == 1 else ''}")
    lines = [f"{compilation.file}: {', '.join(facts)}"]
    if in_full:
        lines += [f"  proved: {proof.text}" for proof in report.proved]
    if in_full and report.bounds is not None:
        transitions, calls = report.bounds
        lines.append(
            f"  a run takes at most {counted(transitions, 'transition')} and {counted(calls, 'tool call')}"
        )
    return "".join(f"{one_line(line)}\n" for line in lines)


def tally(diagnostics: Sequence[Diagnostic], files: int) -> str:
    """Count the errors and warnings, unless one clean file has said it all."""
    if not diagnostics and files <= 1:
        return ""
    errors = sum(diagnostic.severity == "error" for diagnostic in diagnostics)
    counts = {"error": errors, "warning": len(diagnostics) - errors}
    found = " and ".join(counted(number, noun) for noun, number in counts.items() if number)
    return f"{found or 'nothing wrong'} in {counted(files, 'file')}\n"
