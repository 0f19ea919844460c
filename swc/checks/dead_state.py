"""No run enters this working state.

Its rules and instructions never apply, so a step that you meant to have is missing from every run. The check
follows guards and data: a state behind `tries > 3` is dead when `tries` stops at 3. Lead a line to the state,
mend the condition that closes it off, or remove it.

```sw error
workflow review

state reading { on DONE -> done }
state second-look { on DONE -> done }
final done
```

Give it a way in:

```sw
workflow review

state reading {
  on UNSURE -> second-look
  on DONE -> done
}
state second-look { on DONE -> done }
final done
```
"""

from collections import defaultdict
from collections.abc import Iterator

from swc.diagnostics import Diagnostic, Label
from swc.verify.analysis import Analysis
from swc_runtime.engine.automaton import Call, Fork, State, successors


def check(analysis: Analysis) -> Iterator[Diagnostic]:
    dead = [
        s for s in analysis.flow.states.values() if s.kind == "working" and s.name not in analysis.entered
    ]
    return unentered(analysis, "dead-state", dead)


def unentered(analysis: Analysis, code: str, states: list[State]) -> Iterator[Diagnostic]:
    """Report `states`, each with why the ways to it are closed."""
    ways = _closed_ways(analysis) if states else {}
    for state in states:
        labels = tuple(dict.fromkeys(ways.get(state.name, ())))[:3]
        mend = "open one of the ways to it" if labels else f"add a line such as `on NEXT -> {state.name}`"
        yield Diagnostic(
            code,
            analysis.name_span(state.name),
            f"no run enters `{state.name}`" + ("" if labels else ": nothing leads to it"),
            f"{mend}, or remove it",
            state.name,
            labels=labels,
        )


def _closed_ways(analysis: Analysis) -> dict[str, list[Label]]:
    ways = defaultdict(list)
    for state, event, index, line, spans in analysis.lines():
        if state.name not in analysis.entered:
            why = f"this leads there, but no run enters `{state.name}`"
        elif (state.name, event, index) in analysis.taken and isinstance(line.target, Call | Fork):
            why = "this never ends in the way that leads there"
        else:
            why = "this leads there, but is never taken"
        for name in successors(line.target):
            if name != state.name:
                ways[name].append(Label(spans.whole, why))
    for name, _, target in analysis.flow.interrupts:
        why = "this leads there, but no state that a run enters may edit these files"
        ways[target].append(Label(analysis.program.spans.interrupts[name], why))
    return ways
