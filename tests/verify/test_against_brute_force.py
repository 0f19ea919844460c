"""The verifier works on sets; these tests hold it against trying everything on the engine."""

from hypothesis import given, note
from hypothesis import strategies as st

from swc.checks.verifier import verify
from tests.verify.brute_force import Runs
from tests.verify.generate import drafts, proofs


def resolved(draft, *more):
    note(draft.text(*more) + draft.callee)
    compiled = draft.compile(*more, verify=False)
    assert compiled.program, compiled.diagnostics
    return compiled.program


@given(drafts())
def test_dead_states_dead_lines_and_traps_are_exactly_those_of_the_engine(draft):
    program = resolved(draft)
    runs = Runs(program.workflow)

    found = verify(program).diagnostics

    def having(*codes):
        return [each for each in found if each.code in codes]

    assert not having("undecided")
    entered, taken = runs.entered(), runs.taken()
    assert {each.subject for each in having("dead-state", "unreachable-final")} == (
        program.workflow.states.keys() - entered
    )
    assert bool(having("no-exit")) == runs.can_be_stranded()
    dead = {
        spans.whole.end_line
        for state in entered
        for (event, index), spans in program.spans.states[state].lines.items()
        if event is not None and (state, event, index) not in taken
    }
    never = having("dead-transition", "contradictory-guard")
    assert {each.span.end_line for each in never if each.subject in entered} == dead


@given(st.data())
def test_a_proof_holds_exactly_when_no_run_breaks_it_and_a_refutation_is_shortest(data):
    draft = data.draw(drafts())
    program = resolved(draft, *(data.draw(proofs(draft)) for _ in range(4)))
    runs = Runs(program.workflow)

    report = verify(program)

    assert "undecided" not in {each.code for each in report.diagnostics}
    refuted = {each.span: each for each in report.diagnostics if each.code == "property-violated"}
    for proof in program.proofs:
        assert (proof in report.proved) != (proof.span in refuted)
        if proof.form == "terminates":
            assert (proof in report.proved) == (runs.longest() is not None)
            continue
        trace = refuted[proof.span].trace if proof.span in refuted else None
        length = None if trace is None else sum(bool(step.event or step.interrupt) for step in trace)
        assert length == runs.shortest_violation(proof), proof.text
