"""A run can take `-> return` when no interrupt is under way.

`return` resumes the state that an interrupt suspended. An interrupt ends when the run enters a state that can
be reached without one, so only states that are reached by interrupts alone may return.

```sw error
workflow build

state building {
  on BACK -> return
  on DONE -> done
}
final done
```

Return from the state that handles an interrupt:

```sw
workflow build

interrupt schema on "migrations/**" -> validating
state building {
  allow Edit
  on DONE -> done
}
state validating { on BACK -> return }
final done
```
"""

from collections.abc import Iterator

from swc.diagnostics import Diagnostic
from swc.verify.analysis import Analysis


def check(analysis: Analysis) -> Iterator[Diagnostic]:
    faulty = {
        analysis.span_of(sent).target: sent for edge, sent in analysis.moves if edge.fault == "bad-return"
    }
    for span, sent in faulty.items():
        name = sent.state.name
        yield Diagnostic(
            "bad-return",
            span,
            f"`{name}` can be entered outside an interrupt, and then there is nothing to return to",
            "name a state here, or move the line to a state that only an `interrupt` leads to",
            name,
        )
