"""A branch of a fork cannot reach its final, sets a var, or forks again.

Branches may run in any order, or at once, so they may read vars and not set them. A branch that cannot reach
the final named for it can only fail.

```sw error
workflow checks

state planning {
  on SPLIT -> fork any {
    lint: linting -> linted
    docs: writing -> linted
  } then done else failed
}
state linting {
  on OK -> linted
  on BAD -> failed
}
state writing { on OK -> written }
final linted
final written
final done
failure failed
```

Name the final that the branch really ends in:

```sw
workflow checks

state planning {
  on SPLIT -> fork any {
    lint: linting -> linted
    docs: writing -> written
  } then done else failed
}
state linting {
  on OK -> linted
  on BAD -> failed
}
state writing {
  on OK -> written
  on BAD -> failed
}
final linted
final written
final done
failure failed
```
"""

from collections.abc import Iterator

from swc.diagnostics import Diagnostic
from swc.verify.analysis import Analysis
from swc.verify.places import Sent
from swc.verify.stand_ins import is_stand_in
from swc_runtime.engine.automaton import Fork


def check(analysis: Analysis) -> Iterator[Diagnostic]:
    entered = {
        (mark.scope, mark.state.name) for mark in analysis.model.passed if mark.scope.parent is not None
    }
    for edge, sent in analysis.moves:
        line, strand = sent.line, sent.scope.strand
        if edge.step and strand is not None and line.sets:
            message = (
                f"the branch `{strand.name}` sets `{line.sets[0].name}`, and branches may only read vars"
            )
            help = "set it on the line that forks, or after the join"
            yield Diagnostic("bad-fork", analysis.span_of(sent).whole, message, help, sent.state.name)
        if edge.step and strand is None and isinstance(line.target, Fork):
            split = analysis.machine.splits[sent.scope, line.target]
            for scope, (name, start, final) in zip(split.scopes, line.target.branches, strict=True):
                if (scope, final) not in entered or analysis.flow.states[final].kind == "working":
                    message = f"the branch `{name}` cannot get from `{start}` to its final `{final}`"
                    help = f"lead a line of the branch to `final {final}`, or name the final that it ends in"
                    yield Diagnostic(
                        "bad-fork", analysis.span_of(sent).target, message, help, sent.state.name
                    )


def blocking(analysis: Analysis) -> Iterator[Diagnostic]:
    """Report the forks and calls that have no meaning, so that nothing can be said of what follows them."""
    for edge, _ in analysis.model.live:
        sent = edge.cause
        if not isinstance(sent, Sent):
            continue
        if edge.fault == "forks-again" and sent.scope.strand is not None:
            yield _forks_again(analysis, sent, sent.scope.strand.name)
        elif (
            edge.fault == "no-else"
            and sent.scope.flow is analysis.flow
            and not is_stand_in(edge.source.scope.flow)
        ):
            what = "fork" if isinstance(sent.line.target, Fork) else "call"
            message = f"this {what} can fail, and there is no `else` and no state named `failed`"
            help = "add `else STATE`, or declare `failure failed`"
            yield Diagnostic("undefined-name", analysis.span_of(sent).target, message, help, sent.state.name)


def _forks_again(analysis: Analysis, sent: Sent, branch: str) -> Diagnostic:
    help = "add these branches to the outer fork, or fork after its join"
    if sent.scope.flow is analysis.flow:
        message = f"the branch `{branch}` forks again"
        return Diagnostic("bad-fork", analysis.span_of(sent).target, message, help, sent.state.name)
    message = f"the branch `{branch}` forks again, in the called workflow `{sent.scope.flow.name}`"
    return Diagnostic("bad-fork", analysis.program.spans.name, message, help)
