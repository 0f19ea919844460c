"""Workflows call each other in a circle.

Each callee is built into its caller, so a circle would have no end. A circle of libraries, guards or tool
sets is reported in the same way.

```sw error
workflow polish

state editing {
  allow Read, Edit
  on AGAIN -> call polish then done
  on DONE -> done
}

final done
```

To repeat work, go back to a state.

```sw
workflow polish

state editing {
  allow Read, Edit
  on AGAIN -> editing
  on DONE -> done
}

final done
```
"""

from collections.abc import Sequence

from swc.diagnostics import Diagnostic, Span


def circle(kind: str, verb: str, path: Sequence[str], name: str, span: Span, advice: str) -> Diagnostic:
    """Report that `span` leads back to `name`, which is on the `path` that led there."""
    between = path[path.index(name) + 1 :]
    through = f", through {', '.join(f'`{each}`' for each in between)}" if between else ""
    return Diagnostic("recursive-call", span, f"the {kind} `{name}` {verb} itself{through}", advice)
