"""This property holds only because something that it speaks of never happens.

It would go on holding if the protection that you meant to check were removed. Often the subject is not the
one that was meant. If it really must not happen, say that with `prove never`.

`prove never` gets the warning only for a tool that swc does not know and that no rule grants. Such a proof
says nothing of commands or files. If a host does have that tool, silence the warning.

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
from swc.program import Proof, with_callees
from swc.verify.analysis import Analysis
from swc.verify.proofs import can_happen
from swc_runtime.engine.automaton import Rule
from swc_runtime.engine.permissions import names
from swc_runtime.engine.tools import acts_like, canonical


def check(analysis: Analysis, proof: Proof) -> Iterator[Diagnostic]:
    if proof.subject is None:
        return
    if proof.form == "never":
        if tool := next((rule.tool for rule in proof.subject.rules if _is_only_a_name(analysis, rule)), None):
            message = f"this holds only because no rule grants a tool named `{tool}`"
            help = f'for a command or files, declare a set, such as `tools {tool} = Bash("COMMAND")`'
            yield Diagnostic("vacuous-property", proof.span, message, help)
        return
    for subject in (proof.subject, proof.other if proof.form == "never-after" else None):
        if subject is not None and not can_happen(analysis.model, subject, proof):
            message = f"this holds only because `{subject.text}` never happens"
            help = f"check the subject, or write `prove never {subject.text}`"
            yield Diagnostic("vacuous-property", proof.span, message, help)
            return


def _is_only_a_name(analysis: Analysis, subject: Rule) -> bool:
    if acts_like(subject.tool) or "*" in subject.tool or subject.tool.startswith("mcp__"):
        return False
    return not any(
        names(rule, canonical(subject.tool))
        for program in with_callees(analysis.program)
        for spans in program.spans.states.values()
        for verb in ("allow", "ask")
        for rule, _ in spans.rules.get(verb, ())
    )
