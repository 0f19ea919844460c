"""No run enters this final, or the workflow has no final.

An end that cannot be reached usually means that the job can never succeed, or never give up.

```sw error
workflow tidy

state cleaning { on STOP -> failed }
final done
failure failed
```

Lead a line to it:

```sw
workflow tidy

state cleaning {
  on DONE -> done
  on STOP -> failed
}
final done
failure failed
```
"""

from collections.abc import Iterator

from swc.checks.dead_state import unentered
from swc.diagnostics import Diagnostic
from swc.verify.analysis import Analysis


def check(analysis: Analysis) -> Iterator[Diagnostic]:
    finals = [state for state in analysis.flow.states.values() if state.kind != "working"]
    if not finals:
        message = f"`{analysis.flow.name}` has no final state, so no run can end"
        yield Diagnostic(
            "unreachable-final", analysis.program.spans.name, message, "add `final done`, and a line to it"
        )
    yield from unentered(analysis, "unreachable-final", [s for s in finals if s.name not in analysis.entered])
