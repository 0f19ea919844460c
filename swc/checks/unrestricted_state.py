"""A working state allows every tool, with no exception.

The agent can edit any file and run any command there, and the state's evidence lapses. In JSON, a state is
unrestricted when it has no `allowed_tools`. List the tools that the work takes, or deny those that it must
not use.

```sw error
workflow survey

state looking {
  allow *
  on DONE -> done
}

final done
```

This state can only look.

```sw
workflow survey

state looking {
  allow Read, Grep, Glob
  on DONE -> done
}

final done
```
"""

from collections.abc import Iterator

from swc.diagnostics import Diagnostic
from swc.program import Program
from swc_runtime.engine.automaton import Rule


def check(program: Program) -> Iterator[Diagnostic]:
    for name, state in program.workflow.states.items():
        if state.kind != "working" or Rule("*") not in state.allow or any(r.scopes for r in state.allow):
            continue
        spans = program.spans.states[name]
        # A library's exceptions bind every state alike, and show no thought about this one.
        exceptions = (*spans.rules.get("deny", ()), *spans.rules.get("ask", ()))
        if any(span.file == spans.name.file for _, span in exceptions):
            continue
        is_json = spans.name.file.endswith(".json")
        advice = "give it `allowed_tools`" if is_json else "replace `allow *` with the tools that it needs"
        yield Diagnostic("unrestricted-state", spans.name, f"`{name}` allows every tool", advice, name)
