"""A guard, tool set, claim, var or evidence is declared, and nothing depends on it.

That often means a check that was meant to be enforced and is not: evidence is measured only for an event
whose condition names it. What a library declares is never reported.

An allowed command that nothing matches is unused too. Each command of a line is judged alone, so
`"cd web && make"` matches neither. The warning is also given for a scope in another notation, such as
`"npm test:*"`, in an `allow` line or where it may be meant. Otherwise that is an `ignored-restriction`.

```sw error
workflow fix

evidence tests_pass = "pytest -q"

state editing {
  allow Read, Edit
  on DONE -> done
  on GIVE_UP -> failed
}

final done
failure failed
```

Use it, or remove it.

```sw
workflow fix

evidence tests_pass = "pytest -q"

state editing {
  allow Read, Edit
  on DONE -> done if tests_pass
  on GIVE_UP -> failed
}

final done
failure failed
```
"""

from collections.abc import Iterator
from typing import TypeAlias

from swc.diagnostics import Diagnostic, Fix
from swc.mistakes import habits
from swc.program import Program, listed_commands
from swc.syntax import tree

Declaration: TypeAlias = tree.Variable | tree.Evidence | tree.Guard | tree.ToolSet


def check(program: Program) -> Iterator[Diagnostic]:
    for (entry, span), subject in listed_commands(program).items():
        if joined := habits.joined_commands(tree.Text(entry, span), "unused"):
            yield joined._replace(subject=subject)


def unused(node: Declaration, is_set: bool, is_json: bool) -> Diagnostic:
    """Report `node`. One that `is_set` somewhere, and so cannot simply be deleted, is only never read."""
    name = node.name.text
    if isinstance(node, tree.ToolSet):
        kind, advice = "tool set", "name it in a rule, or remove it"
    else:
        kind = node.kind if isinstance(node, tree.Variable) else type(node).__name__.lower()
        advice = "name it in the condition of a transition, or remove it"
    message = f"the {kind} `{name}` is {'set but never read' if is_set else 'never used'}"
    fixes = () if is_set or is_json else (Fix(f"Remove `{name}`", node.span, ""),)
    return Diagnostic("unused", node.name.span, message, advice, fixes=fixes)
