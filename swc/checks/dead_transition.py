"""This line can never be taken, though its condition could hold and its state is entered.

Either earlier lines for the same event always win, or the data never gets there. A top-level line is dead
only if it is dead in every state.

```sw error
workflow grade

claim score: int
state grading {
  on RATE -> failed if score < 5
  on RATE -> failed if score < 2 ask
  on RATE -> done ask
}
final done
failure failed
```

The first line that holds is taken, so put the narrower one first:

```sw
workflow grade

claim score: int
state grading {
  on RATE -> failed if score < 2 ask
  on RATE -> failed if score < 5
  on RATE -> done ask
}
final done
failure failed
```
"""

from collections.abc import Iterator

from swc.diagnostics import Diagnostic, Label
from swc.verify.analysis import Analysis
from swc.verify.data import named_in
from swc.verify.model import choices
from swc.verify.sets import NOTHING
from swc_runtime.engine.automaton import State


def check(analysis: Analysis) -> Iterator[Diagnostic]:
    lines = [each for each in analysis.lines() if each[0].name in analysis.entered]
    told = {
        spans.whole for state, event, index, _, spans in lines if (state.name, event, index) in analysis.taken
    }
    for state, event, index, line, spans in lines:
        if spans.whole in told or event is None:
            continue
        told.add(spans.whole)
        if line.condition is not None and not analysis.satisfiable(line.condition):
            continue
        earlier = state.events[event][: index + 1]
        if analysis.values.settle(choices(analysis.values, analysis.machine.root.store, earlier)[index]):
            yield _out_of_reach(analysis, state, event, index)
        else:
            yield _shadowed(analysis, state, event, index)


def _shadowed(analysis: Analysis, state: State, event: str, index: int) -> Diagnostic:
    spans, lines = analysis.program.spans.states[state.name].lines, state.events[event]
    own = [each for each in [lines[index].condition] if each is not None]
    winners = (
        Label(spans[event, number].whole, "this is taken first")
        for number, line in enumerate(lines[:index])
        if line.condition is None or analysis.satisfiable(line.condition, *own)
    )
    return Diagnostic(
        "dead-transition",
        spans[event, index].whole,
        f"this line is never taken: whenever it holds, so does an earlier line for {event}",
        "move it above the lines that shadow it, or remove it",
        state.name,
        labels=tuple(label for label, _ in zip(winners, range(3), strict=False)),
    )


def _out_of_reach(analysis: Analysis, state: State, event: str, index: int) -> Diagnostic:
    names = named_in(state.events[event][: index + 1])
    facts = [fact for name in names if (fact := _range(analysis, state, name))]
    cause = " and ".join(facts) or "the data never gets there"
    return Diagnostic(
        "dead-transition",
        analysis.program.spans.states[state.name].lines[event, index].whole,
        f"this line is never taken: in `{state.name}`, {cause}",
        "change the condition or the `set` lines that it depends on, or remove the line",
        state.name,
    )


def _range(analysis: Analysis, state: State, name: str) -> str | None:
    """Say which values the var `name` has in `state`."""
    variable, space = analysis.machine.root.store[name], analysis.values.space
    if variable.datum.kind != "var":
        return None
    places = (place for place in analysis.machine.places if place.state is state)
    points = space.union(space.both(analysis.model.reached.at.get(p.node, NOTHING), p.here) for p in places)
    return variable.describe(space.onto(points, variable.dimension.level))
