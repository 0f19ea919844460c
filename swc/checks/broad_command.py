"""An entry in a list of commands admits nearly anything.

A shell or an interpreter runs whatever it is handed, and `*test*` matches any line that holds those letters.
The list then restricts much less than it seems to. Name the commands that the state is for.

```sw error
workflow checks

state testing {
  allow Read, Bash("python")
  on DONE -> done
}

final done
```

With more of the command spelled out, only the tests can run.

```sw
workflow checks

state testing {
  allow Read, Bash("python -m pytest")
  on DONE -> done
}

final done
```
"""

from collections.abc import Iterator

from swc.diagnostics import Diagnostic
from swc.program import Program, listed_commands
from swc_runtime.engine.wording import value_text


def check(program: Program) -> Iterator[Diagnostic]:
    entries = listed_commands(program)
    if not entries:
        return
    from swc_runtime.engine.programs.reach import is_broad

    for (entry, span), subject in entries.items():
        if is_broad(entry):
            advice = (
                'begin with the program\'s name, as in "pytest" or "npm run test:*"'
                if "*" in entry
                else "add the script, module or subcommand that it may run, or move it to `ask`"
            )
            message = f"{value_text(entry)} admits nearly any command"
            yield Diagnostic("broad-command", span, message, advice, subject)
