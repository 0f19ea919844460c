"""Runs every check of a program, and its proofs."""

from swc.checks import (
    bad_fork,
    bad_return,
    broad_command,
    bypass,
    contradictory_guard,
    dead_state,
    dead_transition,
    missing_tool,
    no_exit,
    no_way_to_give_up,
    property_violated,
    undecided,
    unreachable_final,
    unrestricted_state,
    unverified_claim,
    vacuous_property,
)
from swc.diagnostics import Diagnostic
from swc.mistakes import unknown_tool, unused
from swc.program import Program, Proof
from swc.verify.analysis import Analysis
from swc.verify.bounds import find_bounds
from swc.verify.calls import shared_patience
from swc.verify.report import Report, Undecided

_OF_RULES = (
    missing_tool.check,
    broad_command.check,
    unknown_tool.check,
    unrestricted_state.check,
    unused.check,
)
_OF_RUNS = (
    contradictory_guard.check,
    dead_state.check,
    unreachable_final.check,
    dead_transition.check,
    bad_return.check,
    bad_fork.check,
    no_exit.check,
    unverified_claim.check,
    bypass.check,
    no_way_to_give_up.check,
)


def verify(program: Program) -> Report:
    """Check one workflow. Its callees count with all that they can do, and are checked on their own."""
    report = _check_runs(program)
    more = [diagnostic for check in _OF_RULES for diagnostic in check(program)]
    return report._replace(diagnostics=(*report.diagnostics, *more))


@shared_patience()
def _check_runs(program: Program) -> Report:
    diagnostics: list[Diagnostic] = []
    try:
        analysis = Analysis(program)
        if blocking := list(bad_fork.blocking(analysis)):
            return Report(tuple(blocking))
        for check in _OF_RUNS:
            diagnostics += check(analysis)
    except Undecided as reason:
        return Report((*diagnostics, undecided.workflow(program, reason)))

    proved: list[Proof] = []
    for proof in program.proofs:
        try:
            if violated := property_violated.check(analysis, proof):
                diagnostics.append(violated)
            else:
                diagnostics += vacuous_property.check(analysis, proof)
                proved.append(proof)
        except Undecided as reason:
            diagnostics.append(undecided.proof(proof, reason))
    for name, proof in ((name, each) for name, callee in program.callees.items() for each in callee.proofs):
        try:
            if violated := property_violated.check_call(program, name, proof):
                diagnostics.append(violated)
        except Undecided as reason:
            diagnostics.append(undecided.proof(proof, reason, program))
    sound = all(each.severity == "warning" for each in diagnostics)
    return Report(tuple(diagnostics), tuple(proved), find_bounds(analysis.model) if sound else None)
