"""Some run gets to a situation from which no final can be reached.

An agent there is stranded until a person stops the run. The diagnostic shows a shortest run that gets there.
Hosts work through a fork's branches one at a time, so a branch that cannot end strands the run, whatever the
other branches could do.

```sw error
workflow retry

var tries: int = 0
state working {
  on AGAIN -> working set tries += 1
  on DONE -> done if tries < 5
}
final done
```

Keep the counter from outgrowing the exit:

```sw
workflow retry

var tries: int = 0
state working {
  on AGAIN -> working if tries < 4 set tries += 1
  on DONE -> done if tries < 5
}
final done
```
"""

from collections.abc import Iterator

from swc.diagnostics import Diagnostic
from swc.verify.analysis import Analysis
from swc.verify.data import named_in
from swc.verify.stranded import run_into, traps
from swc_runtime.engine.wording import value_text


def check(analysis: Analysis) -> Iterator[Diagnostic]:
    flow = analysis.flow
    for group in traps(analysis.model, analysis.model, analysis.stuck):
        worker, trace = run_into(analysis.model, analysis.program, group)
        name = worker.state.name
        lines = (line for place, _ in group if place.state for _, _, line in place.state.lines())
        known = [each for each in named_in(lines) if each in worker.data]
        values = [
            f"{n} is {value_text(worker.data[n])}" for n in known if worker.workflow.data[n].kind == "var"
        ]
        message = f"no final can be reached from `{name}`" + (
            f" once {' and '.join(values)}" if values else ""
        )
        help = "add a way out that is always open, such as `on GIVE_UP -> failed`"
        if worker.workflow is flow:
            yield Diagnostic("no-exit", analysis.name_span(name), message, help, name, trace)
        else:
            # The last step that this workflow took is the call.
            call = next(step for step in reversed(trace) if step.workflow is None)
            message += f", in the called workflow `{worker.workflow.name}`"
            yield Diagnostic(
                "no-exit", call.span or analysis.name_span(call.state), message, help, call.state, trace
            )
