"""A good final, or a tool that was not allowed before, is guarded by nothing but the agent's word.

The agent sets claims, and it can send whichever value opens the way. Evidence is measured by swc itself, and
`ask` leaves the decision to a person.

```sw error
workflow fix

claim tests_pass: bool
state testing {
  on PASS -> done if tests_pass
  on STOP -> failed
}
final done
failure failed
```

Have swc run the tests:

```sw
workflow fix

evidence tests_pass = "pytest -q"
state testing {
  on PASS -> done if tests_pass
  on STOP -> failed
}
final done
failure failed
```
"""

from collections.abc import Iterator

from swc.diagnostics import Diagnostic, Fix, Label, Span
from swc.syntax.phrases import name_text
from swc.verify.analysis import Analysis
from swc.verify.calls import newly_allowed
from swc.verify.data import named_in
from swc_runtime.engine.automaton import Datum, State, Workflow, successors
from swc_runtime.engine.conditions import Compare, Condition, Junction, Not, comparisons
from swc_runtime.engine.values import is_number


def check(analysis: Analysis) -> Iterator[Diagnostic]:
    flow = analysis.flow
    for state, event, index, line, spans in analysis.lines():
        if line.condition is None or line.ask is not None or (state.name, event, index) not in analysis.taken:
            continue
        claims = [name for name in named_in([line]) if flow.data[name].kind == "claim"]
        if not claims or _needs_evidence(flow, line.condition, True):
            continue
        gains = (_gain(state, flow.states[name]) for name in successors(line.target))
        if gain := next(filter(None, gains), None):
            yield Diagnostic(
                "unverified-claim",
                spans.condition or spans.whole,
                f"{gain} is guarded only by the agent's word on `{claims[0]}`",
                f'have swc measure it, with `evidence {claims[0]} = "COMMAND"`, or add `ask` to this line',
                state.name,
                labels=(
                    Label(analysis.program.spans.data[claims[0]], "the agent may send any value for this"),
                ),
                fixes=tuple(
                    _measuring(name, flow.data[name], declared, line.condition)
                    for name in claims
                    if not (declared := analysis.program.spans.claims[name]).file.lower().endswith(".json")
                ),
            )


def _measuring(name: str, claim: Datum, declared: Span, condition: Condition) -> Fix:
    """Declare evidence in a claim's place. Only the author knows the command, so that is left to fill in."""
    kind: str = claim.type
    if kind in ("any", "choice"):
        value = next(each.value for each in comparisons(condition) if each.name == name)
        sample = value[0] if isinstance(value, list) and value else value
        kind = (
            "string"
            if isinstance(sample, str) or claim.choices
            else "number"
            if is_number(sample)
            else "bool"
        )
    typed = "" if kind == "bool" else f": {kind}"
    return Fix(f"Turn `{name}` into evidence", declared, f'evidence {name_text(name)}{typed} = "COMMAND"')


def _needs_evidence(flow: Workflow, condition: Condition, wanted: bool) -> bool:
    """Tell whether every way for `condition` to come out as `wanted` rests on evidence."""
    if isinstance(condition, Compare):
        return flow.data[condition.name].kind == "evidence"
    if isinstance(condition, Junction):
        needs = (_needs_evidence(flow, part, wanted) for part in condition.parts)
        return any(needs) if (condition.op == "and") == wanted else all(needs)
    return _needs_evidence(flow, condition.inner, wanted != isinstance(condition, Not))


def _gain(before: State, after: State) -> str | None:
    if after.kind != "working":
        return f"success (`{after.name}`)" if after.kind == "final" else None
    call = newly_allowed(before, after)
    return call and f"{call} in `{after.name}`"
