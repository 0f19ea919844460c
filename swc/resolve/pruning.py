"""Rules that change nothing in a state. In its JSON they would be mistakes, or need an extension."""

from swc.program import StateSpans
from swc_runtime.engine.automaton import Rule, State
from swc_runtime.engine.permissions import can_edit, names
from swc_runtime.engine.tools import canonical


def without_idle_limits(state: State, spans: StateSpans) -> State:
    """Drop the inherited limits on edits from a state that cannot edit."""
    idle = {
        unit: None
        for unit in ("lines", "files")
        if getattr(state.limits, unit) and spans.limits[unit] in spans.inherited
    }
    return state._replace(limits=state.limits._replace(**idle)) if idle and not can_edit(state) else state


def without_idle_grants(state: State) -> State:
    """Drop the scopes of a tool that is denied as a whole, and the names that `*` covers."""
    denied = {canonical(rule.tool) for rule in state.deny if not rule.scopes}
    kept = [rule for rule in state.allow if not (rule.scopes and canonical(rule.tool) in denied)]
    if (everything := Rule("*")) in kept:
        # A list of commands narrows `*`, and then a bare `Bash` does add something.
        is_narrowed = any(rule.scopes and names(rule, "Bash") for rule in kept)
        others = (rule for rule in kept if rule != everything)
        kept = [
            everything,
            *(rule for rule in others if rule.scopes or (is_narrowed and names(rule, "Bash"))),
        ]
    return state._replace(allow=tuple(kept))
