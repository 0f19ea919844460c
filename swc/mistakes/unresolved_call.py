"""The workflow that a `call` names was not found.

swc looks beside the calling file, and then in the project's `.swc/workflows/`. Until the callee is found,
proofs assume that it may do anything, and a run of the caller does not start.

```sw file=review.sw
workflow review

state reading {
  allow Read
  on DONE -> reviewed
}

final reviewed
```

With that saved as `review.sw`, this call finds nothing.

```sw error
workflow change

state editing {
  allow Read, Edit
  on DONE -> call reviews then done else failed
  on GIVE_UP -> failed
}

final done
failure failed
```

Correct the name, or add the file.

```sw
workflow change

state editing {
  allow Read, Edit
  on DONE -> call review then done else failed
  on GIVE_UP -> failed
}

final done
failure failed
```
"""

from swc.diagnostics import Diagnostic
from swc.syntax import tree


def unresolved(name: tree.Name) -> Diagnostic:
    advice = (
        f"put `{name.text}.sw` beside this file or in .swc/workflows/; "
        "until then, proofs assume that the call may do anything, and a run does not start"
    )
    return Diagnostic("unresolved-call", name.span, f"no workflow named `{name.text}` was found", advice)
