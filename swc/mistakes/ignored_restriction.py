r"""A key, name, command or path looks like a restriction, and would silently not apply.

Statewright drops a key that it does not know, so a misspelt or misplaced restriction leaves the agent free.
Spell the key as the format does and put it where it belongs, or move it under `meta` if it is only a note.

The same error is given for an `extra` that names a key which swc verifies, and for built JSON in which a
canonical field was edited and its `x-swc` twin was not.

```json error
{
  "id": "review",
  "initial": "reading",
  "states": {
    "reading": {"allowed_tool": ["Read"], "on": {"DONE": "completed"}},
    "completed": {"type": "final"}
  }
}
```

Without `allowed_tools`, that state allows every tool.

```json
{
  "id": "review",
  "initial": "reading",
  "states": {
    "reading": {"allowed_tools": ["Read"], "on": {"DONE": "completed"}},
    "completed": {"type": "final"}
  }
}
```

Names, commands and paths in another notation get this error too, or in an `allow` line, a warning.
The message gives the mended text.

| Written | Write |
|---|---|
| `Bash("npm publish:*")` | `Bash("npm publish")` |
| `Bash("git push, git tag")`, `Bash("git {push,tag}")` | `Bash("git push", "git tag")` |
| `Bash("^git push.*")` | `Bash("git push")` |
| `deny Bash("curl * && sh")` | An entry for each command |
| `Edit("tests/**, docs/**")` | `Edit("tests/**", "docs/**")` |
| `Edit("^src/.*$")`, `Edit("src\\**")` | `Edit("src/**")` |
| `Edit("src/**.py")` | `Edit("src/**/*.py")` |
| `Read("$HOME/.ssh")` | `Read("~/.ssh")` |
| `Edit("!tests/**")`, alone in its list | `Edit("**", "!tests/**")` |
| `deny mcp__github` | `deny mcp__github__*` |

After a program that runs scripts or tasks, the colon is taken as meant: `"npm run test:*"` matches
`npm run test:unit`, and not `npm run test`. To keep any other such character, put it in single quotes in a
command, and in square brackets in a path.
"""

from collections.abc import Iterator

from swc.canonical.keys import strays
from swc.diagnostics import Diagnostic, Fix
from swc.mistakes.unknown_tool import meant_names
from swc.syntax import tree


def check(file: tree.File) -> Iterator[Diagnostic]:
    for stray in strays(file):
        if stray.restricts:
            yield Diagnostic(
                "ignored-restriction", stray.extra.key.span, stray.message, stray.help, stray.state
            )
    for statement in file.statements:
        state = statement if isinstance(statement, tree.State) else None
        for rule in state.rules if state else (statement,):
            if isinstance(rule, tree.Permission) and rule.kind in ("deny", "ask"):
                yield from _scopes_in_names(rule, state and state.name.text)


def _scopes_in_names(rule: tree.Permission, state: str | None) -> Iterator[Diagnostic]:
    """Report names such as `Bash(rm:*)` and `mcp__github`, which are a host's notation and match no tool."""
    for name, _, span in rule.tools:
        if "(" in name.text:
            message = f"no tool is named `{name.text}`, so this stops nothing"
            tool = name.text.partition("(")[0]
            advice = f'name the whole tool; in .sw, `{rule.kind} {tool}("...")` takes a scope'
            yield Diagnostic("ignored-restriction", span, message, advice, state)
        elif meant := meant_names(name.text):
            message = f"no tool is named `{name.text}`, so this stops nothing"
            fixes = () if span.file.lower().endswith(".json") else (Fix(f"Write {meant}", name.span, meant),)
            yield Diagnostic("ignored-restriction", span, message, f"write `{meant}`", state, fixes=fixes)
