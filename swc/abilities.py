"""What a state lets the agent do, as the engine's own decision answers it for imagined calls."""

import re

from swc_runtime.engine.automaton import Rule, State
from swc_runtime.engine.decision import decide
from swc_runtime.engine.hypothetical import imagine
from swc_runtime.engine.permissions import offers, permissions_of
from swc_runtime.engine.tools import canonical


def permits(state: State, tool: str, scope: str | None = None) -> bool:
    """Tell whether the call could run, perhaps after a person's yes. With no scope, any call of the tool."""
    if scope is None:
        return has_shell(state) if canonical(tool) == "Bash" else offers(state, tool.replace("*", "x"))
    return decide(state, imagine(Rule(tool, (scope,)))).verdict != "deny"


def has_shell(state: State) -> bool:
    """Tell whether a rule grants the shell. Commands that only read run without one."""
    return permissions_of(state).shell != "none" and offers(state, "Bash")


def granted_scopes(state: State, tool: str) -> list[str]:
    """List the commands or paths that `allow` and `ask` rules give to this built-in tool."""
    return [scope for _, rule in permissions_of(state).about(tool).grants() for scope in rule.scopes]


def example(pattern: str) -> str:
    """Return one path or command that the pattern matches."""
    literal = re.sub(r"\[(.)[^][]*\]", r"\1", pattern.replace("**/", ""))
    return re.sub(r"\*+|\?|(?<=/)$", "x", literal)
