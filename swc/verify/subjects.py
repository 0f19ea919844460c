"""When the subject of a proof happens."""

from collections.abc import Iterator
from typing import NamedTuple

from swc.program import Subject
from swc.verify.calls import example, is_editing
from swc_runtime.engine.automaton import State


class Use(NamedTuple):
    """A call that a state admits. `asked` is true if a person must say yes to it first."""

    call: str
    editing: bool
    asked: bool


def uses(subject: Subject, state: State) -> Iterator[Use]:
    """Yield a call of each kind that matches `subject` and that `state` admits."""
    if state.kind != "working":
        return
    for rule in subject.rules:
        if (call := example(state, rule)) is None:
            continue
        editing = is_editing(rule)
        unasked = example(state, rule, unasked=True)
        if unasked is not None:
            yield Use(unasked, editing, False)
        asked = call if unasked is None else state.ask and example(state._replace(allow=()), rule)
        if asked:
            yield Use(asked, editing, True)


def is_entry(subject: Subject, state: State, *, own: bool, in_branch: bool) -> bool:
    """Tell whether entering `state` is `subject`. A callee's or a branch's final is not the run's success."""
    if subject.kind == "success":
        return own and not in_branch and state.kind == "final"
    return subject.kind == "state" and own and state.name == subject.text
