from hypothesis import given

from swc.verify.analysis import Analysis
from swc.verify.bounds import find_bounds
from tests.verify.brute_force import Runs
from tests.verify.generate import drafts
from tests.verify.test_against_brute_force import resolved


@given(drafts())
def test_bounds_are_those_of_the_longest_run(draft):
    program = resolved(draft)
    runs = Runs(program.workflow)
    visited = [
        each.workflow.states[each.state] for *_, moved, _ in runs.all_moves() for each in moved.happenings
    ]
    limits = [state.limits.calls for state in [program.workflow.states["s0"], *visited] if state.has_tools]

    bounds = find_bounds(Analysis(program).model)

    assert bounds == (runs.longest() if limits and None not in limits else None)
