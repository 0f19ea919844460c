"""A name is used that nothing declares.

The name may be a state, guard, claim, var, evidence, type, library or the subject of a proof. Names are
case-sensitive. The analysis stops here, so that one slip gives one message, and a misspelt subject never
counts as proved.

A name that a standard library declares, or the `project.sw` beside the file, needs that library's `use` line.
Without it, `deny GitPush` would deny a tool that nobody has.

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

import re
import unicodedata
from collections.abc import Collection

from swc.diagnostics import Diagnostic, Fix, Span
from swc.syntax import phrases, tree
from swc_runtime.engine.wording import name_text, value_text

_LONGEST_COMPARED = 200
_A_SLIP = 0.85
_A_YES = re.compile(r"ap+rov|confirm|consent|permission|sign(ed)?.?off|human|\Aask(ed)?\Z", re.IGNORECASE)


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


def taking_in(use: str, file: tree.File) -> Fix:
    """Offer to add the line `use` below the last such line of `file`, or else below its header."""
    above = [each for each in file.statements if isinstance(each, tree.Use | tree.Header)]
    line = above[-1].span.end_line + 1 if above else 1
    text = f"{use}\n\n" if not above else f"{use}\n" if isinstance(above[-1], tree.Use) else f"\n{use}\n"
    return Fix(f"Add `{use}`", Span(file.span.file, line, 1, line, 1), text)


def nearest(text: str, known: Collection[str], likeness: float = 0.6) -> str | None:
    """Return the known name most like `text`, whatever its case, if any is like enough."""
    from difflib import get_close_matches

    lowered = {name.lower()[:_LONGEST_COMPARED]: name for name in sorted(known, reverse=True)}
    found = get_close_matches(text.lower()[:_LONGEST_COMPARED], lowered, 1, likeness)
    return lowered[found[0]] if found else None


def means_a_yes(text: str, known: Collection[str]) -> bool:
    """Tell whether an undeclared name stands for a person's yes, and is no slip for one that is `known`."""
    return _A_YES.search(text) is not None and nearest(text, known, _A_SLIP) is None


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
