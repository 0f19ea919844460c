"""Where a state's limits and variables let the agent do more than its counterpart's."""

from swc.abilities import has_shell
from swc.verify.data import named_in
from swc.verify.places import Place
from swc_runtime.engine.automaton import Limits, State, Workflow
from swc_runtime.engine.permissions import can_edit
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
    before, after = old.state.env, new.state.env
    name = next((name for name in (*after, *before) if before.get(name) != after.get(name)), None)
    if name is None or not (
        _runs_commands(old.state, old.scope.flow) and _runs_commands(new.state, new.scope.flow)
    ):
        return None
    return f"commands run with {name} " + (
        f"= {value_text(after[name])}" if name in after else "left as it is"
    )


def _runs_commands(state: State, flow: Workflow) -> bool:
    named = named_in(line for _, _, line in state.lines())
    return has_shell(state) or any(flow.data[name].kind == "evidence" for name in named)
