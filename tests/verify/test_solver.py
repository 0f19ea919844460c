"""The z3 encoding of conditions, against the engine's evaluator."""

from hypothesis import given
from hypothesis import strategies as st

from swc.verify.data import Values, Variable
from swc_runtime.engine.automaton import Datum
from swc_runtime.engine.conditions import Compare, Junction, Not, comparisons, holds

numbers = st.sampled_from([-1, 0, 0.5, 1, 1.0, 2, 1e20, 2**70 + 1])
texts = st.text("ab §", max_size=3)
scalars = st.none() | st.booleans() | numbers | texts | st.just([1]) | st.just({"a": None})
atoms = st.one_of(
    st.builds(
        Compare, st.just("x"), st.sampled_from(["==", "!=", "<", "<=", ">", ">=", "contains"]), scalars
    ),
    st.builds(Compare, st.just("x"), st.just("contains"), texts),
    st.builds(Compare, st.just("x"), st.just("in"), st.lists(scalars, max_size=3)),
    st.just(Compare("x", "exists")),
)
conditions = st.recursive(
    atoms,
    lambda inner: (
        inner.map(Not) | st.builds(Junction, st.sampled_from(["and", "or"]), st.tuples(inner, inner))
    ),
    max_leaves=5,
)
data = st.builds(Datum, st.just("claim"), st.sampled_from(["int", "number", "string", "any"]))


@given(data, conditions, st.lists(scalars, max_size=8))
def test_the_solver_finds_exactly_the_values_that_the_engine_accepts(datum, condition, samples):
    values = Values([], comparisons(condition))
    variable = Variable(values, "x", datum)

    points = values.where({"x": variable}, condition)

    for each in [{}, *({"x": sample} for sample in samples if datum.admits(sample))]:
        like = values.like(variable, each)
        assert values.settle(like)
        assert bool(values.settle(values.space.both(points, like))) == holds(condition, each)
    if values.settle(points):
        found = values.example([variable], points)
        assert holds(condition, found)
        assert all(map(datum.admits, found.values()))
