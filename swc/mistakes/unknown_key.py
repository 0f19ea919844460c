"""A key of the JSON, or an `extra`, has no effect in swc.

An unknown key is carried into the built JSON unchanged, and may be a slip for one that swc knows. Correct it,
or move it under `meta`, which takes any key.

```json error
{
  "id": "review",
  "initial": "reading",
  "states": {
    "reading": {"instruction": "Read the change.", "allowed_tools": ["Read"], "on": {"DONE": "completed"}},
    "completed": {"type": "final"}
  }
}
```

The agent would never be shown that text.

```json
{
  "id": "review",
  "initial": "reading",
  "states": {
    "reading": {"instructions": "Read the change.", "allowed_tools": ["Read"], "on": {"DONE": "completed"}},
    "completed": {"type": "final"}
  }
}
```
"""

from collections.abc import Iterator

from swc.canonical.keys import strays
from swc.diagnostics import Diagnostic
from swc.syntax import tree


def check(file: tree.File) -> Iterator[Diagnostic]:
    for stray in strays(file):
        if not stray.restricts:
            yield Diagnostic("unknown-key", stray.extra.key.span, stray.message, stray.help, stray.state)
