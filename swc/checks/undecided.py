"""A property, or the workflow's soundness, could not be settled.

The solver gave up, the data has more combinations than the budget covers, or the run that would show a
mistake is too long to replay. An unknown is never a proof, so this is an error. Smaller bounds, and counters
that only rise or only fall between resets, are the easiest to follow.

```sw error
workflow count

var n: int = 0
state counting {
  on MORE -> counting if n < 1000000000 set n += 1
  on DONE -> done
}
final done
prove always n < 1000000000
```

With the right bound there is no run to show:

```sw
workflow count

var n: int = 0
state counting {
  on MORE -> counting if n < 1000000000 set n += 1
  on DONE -> done
}
final done
prove always n <= 1000000000
```
"""

from swc.diagnostics import Diagnostic
from swc.program import Program, Proof
from swc.verify.report import Undecided

_HELP = "lower the counters' bounds, or simplify the conditions and patterns concerned"


def workflow(program: Program, reason: Undecided) -> Diagnostic:
    message = f"`{program.workflow.name}` could not be verified: {reason}"
    return Diagnostic("undecided", program.spans.name, message, _HELP)


def proof(unsettled: Proof, reason: Undecided, caller: Program | None = None) -> Diagnostic:
    when = f" for the claims that `{caller.workflow.name}` calls it with" if caller else ""
    return Diagnostic("undecided", unsettled.span, f"`{unsettled.text}` is not proved{when}: {reason}", _HELP)
