"""A guard, tool set, claim, var or evidence is declared, and nothing depends on it.

That often means a check that was meant to be enforced and is not: evidence is measured only for an event
whose condition names it. What a library declares is never reported.

An entry of `Bash("...")` that no command matches is unused too. Each command of a line is judged alone, so
`"cd web && make"` matches neither, and `"git push:*"` is a host's way to write `"git push"`.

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

import re
from collections.abc import Iterator
from typing import TypeAlias

from swc.diagnostics import Diagnostic, Fix
from swc.program import Program
from swc.syntax import tree
from swc_runtime.engine.tools import canonical
from swc_runtime.engine.wording import value_text

Declaration: TypeAlias = tree.Variable | tree.Evidence | tree.Guard | tree.ToolSet

_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|\\.""")
_OPERATOR = re.compile(r"&&|;\s|\s\|\|?\s")
_HOST_PREFIX = re.compile(r"((?:git )?[\w-]+):\*")
"""After other words a colon may be meant, as in `npm run test:*`."""


def check(program: Program) -> Iterator[Diagnostic]:
    entries = {
        (entry, span): None if span in spans.inherited else name
        for name, spans in program.spans.states.items()
        for verb in ("allow", "ask", "deny")
        for rule, span in spans.rules.get(verb, ())
        if canonical(rule.tool) == "Bash"
        for entry in rule.scopes
    }
    for (entry, span), subject in entries.items():
        if _OPERATOR.search(_QUOTED.sub("_", entry)):
            advice = "each command of a line is judged alone; give each an entry of its own"
        elif prefix := _HOST_PREFIX.fullmatch(entry):
            advice = f"an entry matches by its leading words; write {value_text(prefix[1])}"
        else:
            continue
        yield Diagnostic("unused", span, f"{value_text(entry)} matches no command", advice, subject)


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
