"""What a visit has used."""

from swc_runtime.engine.automaton import Limits
from swc_runtime.engine.spending import READINGS_KEPT, Cost, Overrun, Usage, spend


def test_a_long_visit_stops_growing_and_still_counts_rereads():
    limits = Limits(rereads=0)
    readings = [f"src/{number}.py" for number in range(2 * READINGS_KEPT)]

    half = spend(limits, Usage(), Cost(reads=readings[:READINGS_KEPT]))
    whole = spend(limits, half, Cost(reads=readings[READINGS_KEPT:]))

    assert len(whole.reads) == len(half.reads)
    assert isinstance(spend(limits, whole, Cost(reads=[readings[READINGS_KEPT]])), Overrun)
