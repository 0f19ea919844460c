"""Where a state's limits and variables let the agent do more than its counterpart's."""

from collections.abc import Iterator, Mapping
from itertools import product

from swc.abilities import has_shell
from swc.verify.places import Place
from swc_runtime.engine.automaton import Limits, State, Workflow
from swc_runtime.engine.permissions import can_edit, measuring, reaches_servers
from swc_runtime.engine.step import evidence_for
from swc_runtime.engine.wording import value_text


def looser_limit(old: Limits, state: State) -> str | None:
    """Name a limit that lets `state` go on past the `old` one."""
    for unit, before, after in zip(Limits._fields, old, state.limits, strict=True):
        applies = can_edit(state) if unit in ("lines", "files") else state.has_tools
        if applies and before is not None and (after is None or after > before):
            return f"{before + 1} {unit} are within the limit, where the other allows {before}"
    return None


def other_environment(old: Place, new: Place) -> str | None:
    """Name a variable under which the same command, the agent's or that of evidence, can do other things."""
    assert old.state is not None and new.state is not None
    for (what, before), (other, after) in product(
        _environments(old.state, old.scope.flow), _environments(new.state, new.scope.flow)
    ):
        name = next((name for name in (*after, *before) if before.get(name) != after.get(name)), None)
        if name is not None and what == other:
            value = f"= {value_text(after[name])}" if name in after else "left as it is"
            return f"commands run with {name} {value}"
    return None


def _environments(state: State, flow: Workflow) -> Iterator[tuple[str | None, Mapping[str, str]]]:
    """Yield the command of each piece of evidence, and None for the agent's tools, with its variables."""
    if has_shell(state) or reaches_servers(state):
        yield None, state.env
    for datum in evidence_for(flow, tuple(line for _, _, line in state.lines())).values():
        yield datum.command, measuring(state, datum).env
