"""From some situation, every way to a final needs evidence to come out one way, or a person's yes.

If the tests cannot be made to pass, or the person says no, the agent is stranded, and tempted to cheat.

```sw error
workflow fix

evidence tests_pass = "pytest -q"
state testing { on PASS -> done if tests_pass }
final done
```

Let it fail honestly:

```sw
workflow fix

evidence tests_pass = "pytest -q"
on GIVE_UP -> failed
state testing { on PASS -> done if tests_pass }
final done
failure failed
```
"""

from collections.abc import Iterator

from swc.diagnostics import Diagnostic
from swc.verify.analysis import Analysis
from swc.verify.model import Model, Observer
from swc.verify.places import Place
from swc.verify.report import Undecided
from swc.verify.stranded import stranded, traps

_ALLOWANCE = 1_000_000


def check(analysis: Analysis) -> Iterator[Diagnostic]:
    plain, machine = analysis.model, analysis.machine
    if analysis.stuck or all(map(_can_just_end, machine.places)):
        return
    model = Model(machine, Observer(), frozen=True)
    try:
        with plain.space.allowance(_ALLOWANCE):
            groups = list(
                traps(plain, model, stranded(plain, model, lambda edge: "approved" not in edge.items))
            )
    except Undecided:
        return  # This is advice and claims nothing, so it is not worth failing a sound workflow for.
    for group in groups:
        state = next((p.state for p, _ in group if p.scope.flow is analysis.flow), None)
        if state is not None:
            yield Diagnostic(
                "no-way-to-give-up",
                analysis.name_span(state.name),
                f"from `{state.name}`, every way to a final can depend on evidence or on a person's yes",
                "add `on GIVE_UP -> failed` and `failure failed` at top level",
                state.name,
            )


def _can_just_end(place: Place) -> bool:
    assert place.state is not None
    states = place.scope.flow.states
    return not place.is_working or any(
        index == 0
        and (condition, ask) == (None, None)
        and isinstance(target, str)
        and states[target].kind != "working"
        for _, index, (target, condition, ask, _) in place.state.lines()
    )
