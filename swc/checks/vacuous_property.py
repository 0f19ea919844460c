"""This property holds only because something that it speaks of never happens.

It would go on holding if the protection that you meant to check were removed. Often the subject is not the
one that was meant. If it really must not happen, say that with `prove never`.

```sw error
workflow notes

state reading {
  allow Read
  on DONE -> done
}
final done
prove Edit only after reading
```

State the stronger fact:

```sw
workflow notes

state reading {
  allow Read
  on DONE -> done
}
final done
prove never Edit
```
"""

from collections.abc import Iterator

from swc.diagnostics import Diagnostic
from swc.program import Proof
from swc.verify.analysis import Analysis
from swc.verify.proofs import can_happen


def check(analysis: Analysis, proof: Proof) -> Iterator[Diagnostic]:
    if proof.form == "never" or proof.subject is None:
        return
    for subject in (proof.subject, proof.other if proof.form == "never-after" else None):
        if subject is not None and not can_happen(analysis.model, subject, proof):
            message = f"this holds only because `{subject.text}` never happens"
            help = f"check the subject, or write `prove never {subject.text}`"
            yield Diagnostic("vacuous-property", proof.span, message, help)
            return
