"""A state's tool rules in the canonical fields, as nearly as those allow."""

from fnmatch import fnmatchcase

from swc.canonical.exact import Object, present
from swc_runtime.engine.automaton import Rule, State
from swc_runtime.engine.tools import EDITORS, READERS, acts_like, canonical


def tool_fields(state: State) -> Object:
    """Return the lists of tools and commands.

    They cannot ask a person about a call, so whatever could admit a call under an `ask` is left out.
    """
    kept = [rule for each in state.allow if (rule := _without_asked(each, state.ask)) is not None]
    everything = Rule("*") in kept
    denied = [rule.tool for rule in state.deny if not rule.scopes]
    shell, commands = _commands(kept)
    for rule in state.ask:
        narrowed = commands and rule.scopes and canonical(rule.tool) == canonical(shell)
        if not narrowed and (everything or any("*" in each.tool for each in kept)):
            denied += _family(rule.tool) if rule.scopes else [rule.tool]
    return present(
        {
            "allowed_tools": None if everything else list(dict.fromkeys(rule.tool for rule in kept)),
            "disallowed_tools": list(dict.fromkeys(denied)) or None,
            "allowed_commands": commands or None,
            "allowed_commands_tool": shell if commands and shell.lower() != "bash" else None,
        }
    )


def takes_commands(tool: str) -> bool:
    """Tell whether the scopes of `tool` are commands, as against paths."""
    return acts_like(tool) not in (*READERS, *EDITORS)


def _commands(allow: list[Rule]) -> tuple[str, list[str]]:
    """Return the one tool whose commands the format can list, and those. A bare rule leaves none."""
    bare = {canonical(rule.tool) for rule in allow if not rule.scopes}
    lists = [x for x in allow if x.scopes and takes_commands(x.tool) and canonical(x.tool) not in bare]
    shell = min((rule.tool for rule in lists), key=lambda tool: canonical(tool) != "Bash", default="Bash")
    entries = (entry for rule in lists if canonical(rule.tool) == canonical(shell) for entry in rule.scopes)
    return shell, list(dict.fromkeys(entries))


def _family(tool: str) -> list[str]:
    """List the tools that can reach the paths of a rule about `tool`."""
    return next((list(family) for family in (READERS, EDITORS) if acts_like(tool) in family), [tool])


def _without_asked(rule: Rule, asks: tuple[Rule, ...]) -> Rule | None:
    scopes = rule.scopes
    for ask in asks:
        reached = _family(ask.tool) if ask.scopes else [ask.tool]
        names = (canonical(rule.tool), acts_like(rule.tool) or rule.tool)
        if not any(fnmatchcase(name.lower(), canonical(tool).lower()) for name in names for tool in reached):
            continue
        if not (ask.scopes and takes_commands(rule.tool)):
            return None
        scopes = tuple(entry for entry in scopes if not any(_overlap(entry, other) for other in ask.scopes))
        if not scopes:
            return None
    return Rule(rule.tool, scopes)


def _overlap(entry: str, other: str) -> bool:
    """Tell whether one command might match both entries, going by the text before any `*`."""
    first, second = (" ".join(each.partition("*")[0].split()) for each in (entry, other))
    return first.startswith(second) or second.startswith(first)
