"""A name is used that nothing declares.

The name may be a state, guard, claim, var, evidence, type, library or the subject of a proof. Names are
case-sensitive. The analysis stops here, so that one slip gives one message, and a misspelt subject never
counts as proved.

```sw error
workflow review

state reading {
  allow Read
  on DONE -> finsihed
}

final finished
```

Correct the name, or declare it.

```sw
workflow review

state reading {
  allow Read
  on DONE -> finished
}

final finished
```
"""

import unicodedata
from collections.abc import Collection

from swc.diagnostics import Diagnostic, Fix, Span
from swc.syntax import phrases, tree
from swc_runtime.engine.wording import name_text, value_text

_LONGEST_COMPARED = 200


def undefined(kind: str, name: tree.Name, known: Collection[str], advice: str) -> Diagnostic:
    """Suggest the nearest of the `known` names, or else give `advice`."""
    message = f"no {kind} is named `{name.text}`"
    meant = nearest(name.text, known)
    if meant is None:
        return Diagnostic("undefined-name", name.span, message, advice)
    # A span that covers more than the name, as a key inside `with` has, cannot simply be replaced.
    exact = name.span.end_column - name.span.column <= len(name.text) + 2
    fixes = (respelling(name, meant),) if exact else ()
    advice = f"did you mean `{meant}`?"
    if _as_seen(meant) == _as_seen(name.text):
        advice += f" They only look alike: this is {name.text!a}, and that is {meant!a}"
    return Diagnostic("undefined-name", name.span, message, advice, fixes=fixes)


def creations(name: tree.Name, after: Span) -> tuple[Fix, ...]:
    """Offer to declare a missing state on the line below the statement at `after`."""
    place = Span(after.file, after.end_line + 1, 1, after.end_line + 1, 1)
    written = phrases.name_text(name.text)
    return (
        Fix(f"Create the state `{name.text}`", place, f"\nstate {written} {{}}\n"),
        Fix(f"Create the final `{name.text}`", place, f"\nfinal {written}\n"),
    )


def nearest(text: str, known: Collection[str], likeness: float = 0.6) -> str | None:
    """Return the known name most like `text`, whatever its case, if any is like enough."""
    from difflib import get_close_matches

    lowered = {name.lower()[:_LONGEST_COMPARED]: name for name in sorted(known, reverse=True)}
    found = get_close_matches(text.lower()[:_LONGEST_COMPARED], lowered, 1, likeness)
    return lowered[found[0]] if found else None


def _as_seen(text: str) -> str:
    """Drop what the eye misses: invisible characters, and the two ways in which Unicode spells an accent."""
    return "".join(
        c for c in unicodedata.normalize("NFKC", text[:_LONGEST_COMPARED]) if unicodedata.category(c) != "Cf"
    )


def respelling(name: tree.Name, meant: str) -> Fix:
    if name.span.file.lower().endswith(".json"):
        written = value_text(meant)
    else:
        written = meant if meant.startswith("std.") else name_text(meant)
    return Fix(f"Change to `{meant}`", name.span, written)
