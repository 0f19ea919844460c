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
from contextlib import suppress

from swc.diagnostics import Diagnostic, Fix, Label
from swc.program import StateSpans
from swc.syntax.phrases import name_text
from swc.verify.analysis import Analysis
from swc.verify.calls import example, newly_allowed
from swc.verify.data import named_in
from swc.verify.report import Undecided
from swc_runtime.engine.automaton import Datum, Rule, State, Workflow, successors
from swc_runtime.engine.conditions import Compare, Condition, Junction, Not, comparisons
from swc_runtime.engine.values import is_number
from swc_runtime.engine.wording import rule_text

_MOST_QUOTED = 3


def check(analysis: Analysis) -> Iterator[Diagnostic]:
    flow = analysis.flow
    for state, event, index, line, spans in analysis.lines():
        if line.condition is None or line.ask is not None or (state.name, event, index) not in analysis.taken:
            continue
        claims = [name for name in named_in([line]) if flow.data[name].kind == "claim"]
        if not claims or _needs_evidence(flow, line.condition, True):
            continue
        gains = (
            _gain(state, flow.states[name], analysis.program.spans.states[name])
            for name in successors(line.target)
        )
        if gain := next(filter(None, gains), None):
            measured = {name: _as_evidence(name, flow.data[name], line.condition) for name in claims}
            yield Diagnostic(
                "unverified-claim",
                spans.condition or spans.whole,
                f"{gain} is guarded only by the agent's word on `{claims[0]}`",
                f"have swc measure it, with `{measured[claims[0]]}`, or add `ask` to this line",
                state.name,
                labels=(
                    Label(analysis.program.spans.data[claims[0]], "the agent may send any value for this"),
                ),
                fixes=tuple(
                    Fix(f"Turn `{name}` into evidence", declared, measured[name])
                    for name in claims
                    if not (declared := analysis.program.spans.claims[name]).file.lower().endswith(".json")
                ),
            )


def _as_evidence(name: str, claim: Datum, condition: Condition) -> str:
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
    return f'evidence {name_text(name)}{typed} = "COMMAND"'


def _needs_evidence(flow: Workflow, condition: Condition, wanted: bool) -> bool:
    """Tell whether every way for `condition` to come out as `wanted` rests on evidence."""
    if isinstance(condition, Compare):
        return flow.data[condition.name].kind == "evidence"
    if isinstance(condition, Junction):
        needs = (_needs_evidence(flow, part, wanted) for part in condition.parts)
        return any(needs) if (condition.op == "and") == wanted else all(needs)
    return _needs_evidence(flow, condition.inner, wanted != isinstance(condition, Not))


def _gain(before: State, after: State, spans: StateSpans) -> str | None:
    if after.kind != "working":
        return f"success (`{after.name}`)" if after.kind == "final" else None
    call = newly_allowed(before, after)
    with suppress(Undecided):
        call = call and (_as_written(before, after, spans) or call)
    return call and f"{call} in `{after.name}`"


def _as_written(before: State, after: State, spans: StateSpans) -> str | None:
    """Quote the rule by which `after` permits more: one that it grants, or a restriction that it lifts."""
    lifted = (
        Rule(tool, (scope,) if scope else ())
        for tool, scopes in (*before.deny, *before.ask)
        for scope in scopes or ("",)
    )
    granted = (rule for verb in ("allow", "ask") for rule, _ in spans.rules.get(verb, ()))
    had = {(tool, scope) for tool, scopes in before.allow for scope in scopes or ("",)}
    for rule in granted:
        is_new = any((rule.tool, scope) not in had for scope in rule.scopes or ("",))
        # The restrictions of `before` are added, so that only this grant can make the difference.
        alone = after._replace(allow=(rule,), ask=before.ask, deny=(*before.deny, *after.deny))
        if is_new and newly_allowed(before, alone):
            return rule_text(rule, _MOST_QUOTED)
    freed = (
        rule
        for rule in lifted
        if example(after, rule, unasked=True) and not example(before, rule, unasked=True)
    )
    return next(map(rule_text, freed), None)
