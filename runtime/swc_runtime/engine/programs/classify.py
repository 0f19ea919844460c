"""From the words of a simple command to what it does."""

from collections.abc import Sequence

from swc_runtime.engine.programs.command import Command


def classify(words: Sequence[str]) -> Command:
    """Describe the command. Leading `NAME=value` words are assignments."""
    return Command(tuple(words), "other", (tuple(words),))
