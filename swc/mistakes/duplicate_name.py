"""Two things have one name, or one setting is given twice.

swc does not pick a winner, since the loser could be the restriction that you meant. This covers a name that
a library already declares, a repeated JSON key, and a declared `approved` in a proof, where that word means a
person's yes.

```sw error
workflow review

state reading {
  allow Read
  limit 10 calls
  limit 50 calls
  on DONE -> finished
}

final finished
```

Rename one, or keep one.

```sw
workflow review

state reading {
  allow Read
  limit 10 calls
  on DONE -> finished
}

final finished
```
"""

from swc.diagnostics import Diagnostic, Label, Span


def duplicate(
    what: str, span: Span, first: Span, advice: str = "rename one of them, or remove it"
) -> Diagnostic:
    labels = (Label(first, "first declared here"),)
    return Diagnostic("duplicate-name", span, f"{what} is declared twice", advice, labels=labels)
