"""`otherwise`, or a line with no guard, leads straight to where this state's guard or `ask` leads.

The agent can then skip the guard by sending the other event, or with `otherwise`, any event at all.

```sw error
workflow release

state review {
  on SHIP -> shipped ask "Ship it?"
  on STOP -> failed
  otherwise -> shipped
}
final shipped
failure failed
```

Send the open way somewhere harmless:

```sw
workflow release

state review {
  on SHIP -> shipped ask "Ship it?"
  on STOP -> failed
  otherwise -> review
}
final shipped
failure failed
```
"""

from collections import defaultdict
from collections.abc import Iterator

from swc.diagnostics import Diagnostic, Label
from swc.program import LineSpans
from swc.verify.analysis import Analysis
from swc_runtime.engine.automaton import Line


def check(analysis: Analysis) -> Iterator[Diagnostic]:
    guarded: dict[tuple[str, str], tuple[Line, LineSpans]] = {}
    unguarded = defaultdict(list)
    for state, event, index, line, spans in analysis.lines():
        target = line.target
        # Anyone may give up, so a guard on the way to a failure protects nothing.
        if not isinstance(target, str) or analysis.flow.states[target].kind == "failure":
            continue
        if line.condition is not None or line.ask is not None:
            guarded.setdefault((state.name, target), (line, spans))
        elif index == 0 and (state.name, event, index) in analysis.taken:
            unguarded[state.name, target].append((event, spans))
    for (name, target), (line, guard) in guarded.items():
        skipped = "the guard" if line.ask is None else "the approval"
        for event, spans in unguarded[name, target]:
            yield Diagnostic(
                "bypass",
                spans.whole,
                f"{event or 'any unknown event'} leads from `{name}` to `{target}` without {skipped}",
                "guard this line too, or lead it elsewhere",
                name,
                labels=(Label(guard.whole, f"{skipped} that it skips"),),
            )
