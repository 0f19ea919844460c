"""What a `Bash("...")` entry says, by the table of programs."""

from swc_runtime.engine.programs.classify import classify
from swc_runtime.engine.programs.command import Command, Danger


def entry_command(entry: str) -> Command:
    """Describe the command that the entry spells."""
    return classify(entry.split())


def unspelled(entry: str, command: Command) -> tuple[Danger, ...]:
    """Return the dangers of `command` that the entry leaves out. With any, it does not admit the command."""
    return tuple(danger for danger in command.dangers if not set(danger.spellings) & set(entry.split()))


def rewrites_tree(entry: str) -> bool:
    """Tell whether the entry admits a command that is known to rewrite the work tree."""
    return entry_command(entry).rewrites


def is_broad(entry: str) -> bool:
    """Tell whether the entry admits nearly anything."""
    return entry.startswith("*")
