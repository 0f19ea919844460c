"""A state is given work that its rules refuse.

The agent would try, be refused, and give up or go round in circles. swc reports a `needs` line that is not
met, a limit on lines or files where nothing can edit, and instructions that plainly order refused work.
Allow the tool, or move the work to a state that has it.

Instructions are read only where they are English imperatives about the present state. Prohibitions,
conditions, questions and plans order nothing, and nor does "add a test" in a state that is told to plan or
advise. If swc misreads a line, put `# swc: ignore[missing-tool]` above it.

On its first run over 241 new instructions, swc found 76 of 80 mismatches and raised no false alarm on the
other 161. The model that wrote the reader also wrote and labelled them, before the run, so other people's
wording may score lower. They are in `tests/instructions/varied-12.jsonl`.

```sw error
workflow tidy

state fixing {
  "Remove the unused imports."
  allow Read
  on DONE -> done
}

final done
```

Here the state can do what it is told to.

```sw
workflow tidy

state fixing {
  "Remove the unused imports."
  allow Read, Edit
  on DONE -> done
}

final done
```
"""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from textwrap import shorten

from swc.abilities import example, has_shell, permits
from swc.diagnostics import Diagnostic, Fix, Label, Span
from swc.program import Program, StateSpans
from swc_runtime.engine.automaton import Rule, State
from swc_runtime.engine.permissions import can_edit
from swc_runtime.engine.tools import canonical
from swc_runtime.engine.wording import rule_text

_Working = list[tuple[State, StateSpans]]


def check(program: Program) -> Iterator[Diagnostic]:
    states = program.workflow.states.values()
    working = [(state, program.spans.states[state.name]) for state in states if state.kind == "working"]
    for state, spans in working:
        yield from _unmet_needs(state, spans)
    yield from _idle_limits(working, program.spans.name.file)
    if any(spans.instructions for _, spans in working):
        yield from _refused_orders(working)


def _unmet_needs(state: State, spans: StateSpans) -> Iterator[Diagnostic]:
    shell_reported = False
    for rule, span in spans.rules.get("needs", ()):
        if _allows(state, rule):
            continue
        if canonical(rule.tool) == "Bash" and rule.scopes and not has_shell(state):
            if shell_reported:
                continue
            shell_reported = True
            message = f"`{state.name}` needs `{rule_text(rule)}`, but has no shell"
        else:
            message = f"`{state.name}` needs `{rule_text(rule)}`, but does not allow it"
        yield _diagnostic(state, spans, span, message, rule)


def _allows(state: State, rule: Rule) -> bool:
    if canonical(rule.tool) == "Bash" and not has_shell(state):
        return False
    if not rule.scopes:
        return permits(state, rule.tool)
    return all(permits(state, rule.tool, example(scope)) for scope in rule.scopes)


def _idle_limits(working: _Working, file: str) -> Iterator[Diagnostic]:
    holders: dict[tuple[str, Span], _Working] = {}
    for state, spans in working:
        for unit in ("lines", "files"):
            # A library sets its limits for workflows that it has not seen, read-only ones among them.
            if getattr(state.limits, unit) != 0 and unit in spans.limits and spans.limits[unit].file == file:
                holders.setdefault((unit, spans.limits[unit]), []).append((state, spans))
    for (unit, span), held in holders.items():
        if any(can_edit(state) for state, _ in held):
            continue
        state, spans = held[0]
        if span in spans.inherited:
            message = f"this limit on {unit} applies to no state that can edit"
            yield Diagnostic("missing-tool", span, message, "allow `Edit` in a state, or remove the limit")
        else:
            message = f"`{state.name}` limits the {unit} that it changes, but has no tool that edits"
            yield _diagnostic(state, spans, span, message, Rule("Edit"), "remove the limit")


def _refused_orders(working: _Working) -> Iterator[Diagnostic]:
    names = {name for state, _ in working for name in (state.name, *state.events)}
    readers = Counter(span for _, spans in working for _, span in spans.instructions)
    refused: dict[tuple[Span, Rule], list[Diagnostic]] = {}
    for state, spans in working:
        # The reader is given the names that lead elsewhere, and a copy for each state would be quadratic.
        names.remove(state.name)
        for key, problem in _refused_in(state, spans, names).items():
            refused.setdefault(key, []).append(problem)
        names.add(state.name)
    for (span, _), problems in refused.items():
        # Top-level instructions describe the whole job, so one state that can follow them is enough.
        if len(problems) == readers[span]:
            yield problems[0]


def _refused_in(state: State, spans: StateSpans, elsewhere: set[str]) -> dict[tuple[Span, Rule], Diagnostic]:
    from swc.instructions.orders import orders
    from swc.instructions.refusals import lacking

    text = "\n".join(piece for piece, _ in spans.instructions)
    starts = list(accumulate((len(piece) + 1 for piece, _ in spans.instructions), initial=0))
    found = {}
    for order in orders(text, elsewhere):
        rule, span = lacking(state, order), spans.instructions[bisect(starts, order.start) - 1][1]
        if rule is not None and (span, rule) not in found:
            quote = shorten(text[order.start : order.end], 70, placeholder="...")
            message = f'`{state.name}` is told "{quote}", but does not allow `{rule_text(rule)}`'
            problem = _diagnostic(state, spans, span, message, rule, "reword the instructions")
            found[span, rule] = problem._replace(ignorable=True)
    return found


def _diagnostic(
    state: State, spans: StateSpans, span: Span, message: str, rule: Rule, otherwise: str = "remove this need"
) -> Diagnostic:
    granted = state._replace(allow=(*state.allow, rule))
    problem = Diagnostic("missing-tool", span, message, subject=state.name)
    if _allows(granted, rule):
        line = f"allow {rule_text(rule)}"
        if span.file.endswith(".json"):
            field = "allowed_commands" if rule.scopes and has_shell(state) else "allowed_tools"
            added = rule.scopes[0] if field == "allowed_commands" else rule.tool
            return problem._replace(help=f"add `{added}` to the state's `{field}`, or {otherwise}")
        return problem._replace(help=f"add `{line}`, or {otherwise}", fixes=_insertion(spans, line))
    labels = tuple(
        Label(place, "denied here")
        for denial, place in spans.rules.get("deny", ())
        if _allows(granted._replace(deny=()), rule) and not _allows(granted._replace(deny=(denial,)), rule)
    )
    if labels:
        return problem._replace(help=f"narrow the `deny`, or {otherwise}", labels=labels[:1])
    return problem._replace(help=f"no `allow` would admit it here; {otherwise}")


def _insertion(spans: StateSpans, line: str) -> tuple[Fix, ...]:
    """Put `line` above the first way out in the state's own block, its instructions or its `}`."""
    exits = [each.whole for each in spans.lines.values() if each.whole not in spans.inherited]
    own = exits or [span for _, span in spans.instructions if span not in spans.inherited]
    if own:
        file, row, column, _, _ = min(own)
        text = f"{line}\n{' ' * (column - 1)}"
    elif spans.whole is not None:
        file, row, column = spans.whole.file, spans.whole.end_line, spans.whole.end_column - 1
        text = f"  {line}\n" if column == 1 else f"\n  {line}\n"
    else:
        return ()
    return (Fix(f"Add `{line}`", Span(file, row, column, row, column), text),)
