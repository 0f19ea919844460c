"""No values of the declared types satisfy this line's condition.

The line can never be taken. The diagnostic names the parts that clash, also inside named guards. Types count:
no `int` is both above 2 and below 3.

```sw error
workflow ship

evidence coverage: number = "coverage report --format=total"
state measuring {
  on SHIP -> shipped if coverage >= 80 and coverage < 60
  on STOP -> failed
}
final shipped
failure failed
```

Drop or correct one of the parts:

```sw
workflow ship

evidence coverage: number = "coverage report --format=total"
state measuring {
  on SHIP -> shipped if coverage >= 80
  on STOP -> failed
}
final shipped
failure failed
```
"""

from collections.abc import Iterator

from swc.diagnostics import Diagnostic, Label
from swc.verify.analysis import Analysis
from swc_runtime.engine.conditions import Condition, Junction, Named, comparisons
from swc_runtime.engine.wording import condition_text, series, type_text


def check(analysis: Analysis) -> Iterator[Diagnostic]:
    told = set()
    for state, event, index, line, spans in analysis.lines():
        if line.condition is None or (state.name, event, index) in analysis.taken or spans in told:
            continue
        told.add(spans)
        if analysis.satisfiable(line.condition):
            continue
        clash = _clash(analysis, line.condition)
        texts = [f"`{condition_text(part)}`" for part, _ in clash]
        if len(texts) == 1:
            message = f"{texts[0]} can never be true"
        else:
            together = "both" if len(texts) == 2 else "all"
            message = f"{series(texts, 'and')} cannot {together} be true"
        names = dict.fromkeys(each.name for part, _ in clash for each in comparisons(part))
        types = ", ".join(f"`{name}: {type_text(analysis.flow.data[name])}`" for name in names)
        guards = analysis.program.spans.guards
        labels = [
            Label(guards[g], f"`{g}` needs `{condition_text(part)}`")
            for part, g in clash
            if g and g in guards
        ]
        yield Diagnostic(
            "contradictory-guard",
            spans.condition or spans.whole,
            message,
            f"no value of {types} fits; correct the condition, or remove the line",
            state.name,
            labels=tuple(labels),
        )


def _clash(analysis: Analysis, condition: Condition) -> list[tuple[Condition, str | None]]:
    """Return parts that cannot all hold, with none to spare, and the guard that each is in."""
    needed: list[tuple[Condition, str | None]] = []
    rest = list(_parts(condition, None))
    while rest:
        part = rest.pop()
        if analysis.satisfiable(*(each for each, _ in (*rest, *needed))):
            needed.insert(0, part)
    return needed


def _parts(condition: Condition, guard: str | None) -> Iterator[tuple[Condition, str | None]]:
    if isinstance(condition, Named):
        yield from _parts(condition.inner, condition.name)
    elif isinstance(condition, Junction) and condition.op == "and":
        for part in condition.parts:
            yield from _parts(part, guard)
    else:
        yield condition, guard
