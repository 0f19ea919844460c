"""What is known of a text that a shell line computes, and of the shell as it goes through the line."""

from collections.abc import Iterable, Mapping

from swc_runtime.effects.shell.tree import ShellError
from swc_runtime.engine.programs.usage import UNKNOWN, Walk
from swc_runtime.engine.records import NamedTuple

MAX_FOLDERS = 16

BREAK = "\udfff"
"""Parts the items of an array inside one text. No valid text holds it."""

_ACTIVE = frozenset(" \t\\'\";|&<>(){}$`*?[")
"""A text with one of these could be more than a name or a number."""
_LONGEST_INSPECTED = 10_000


class Value(NamedTuple):
    """A text, with UNKNOWN for each part that cannot be told beforehand.

    Those parts are `wild` if the line could make them anything, a flag included. If they are the names of
    files, `walks` covers those files. `file` is the one that holds the whole text, if one does.
    Each line of a `keyed` text starts with a number, a hash or a name, whatever follows.
    """

    text: str = UNKNOWN
    wild: bool = False
    walks: tuple[Walk, ...] = ()
    file: str = ""
    keyed: bool = False


NOTHING = Value("")
TAME = Value()
WILD = Value(wild=True)


def filled(text: str, source: Value) -> Value:
    """Return `text` as a value whose unknown parts, if it has any, are like those of `source`."""
    return source._replace(text=text) if UNKNOWN in text else Value(text)


def joined(text: str, sources: Iterable[Value]) -> Value:
    """Return `text` as a value whose unknown parts come from `sources`."""
    unknown = [source for source in sources if UNKNOWN in source.text]
    named = all(source.walks for source in unknown)
    walks = dict.fromkeys(walk for source in unknown for walk in source.walks) if named else ()
    return Value(text, any(source.wild for source in unknown), tuple(walks))


def any_of(*values: Value) -> Value:
    """Return a value that covers each of these."""
    if values and values.count(values[0]) == len(values):
        return values[0]
    present = [value for value in values if value.text]
    flagged = any(_may_be_active(value.text) for value in present)
    blurred = [each if each.text == UNKNOWN else Value(wild=each.wild or flagged) for each in present]
    return joined(UNKNOWN, blurred)


def _may_be_active(text: str) -> bool:
    if len(text) > _LONGEST_INSPECTED or not _ACTIVE.isdisjoint(text):
        return True
    return "-" in text and any(item.startswith("-") for item in text.replace(BREAK, "\n").splitlines())


class Shell(NamedTuple):
    """The folders that the shell may be in, and the variables that the line has set."""

    folders: tuple[str, ...]
    variables: Mapping[str, Value]

    def setting(self, variables: Mapping[str, Value]) -> "Shell":
        return self._replace(variables={**self.variables, **variables})


def either(first: Shell | None, second: Shell | None) -> Shell | None:
    """Return a shell that covers both. None is a point that the line cannot reach."""
    return merged(first, second) if first else second


def merged(first: Shell, second: Shell | None) -> Shell:
    if second is None or first is second or first == second:
        return first
    folders = tuple(dict.fromkeys(first.folders + second.folders))
    if len(folders) > MAX_FOLDERS:
        raise ShellError(f"it could be in more than {MAX_FOLDERS} folders; join each `cd` on with `&&`")
    ours, theirs = first.variables, second.variables
    variables = {**ours, **theirs}
    for name, value in variables.items():
        if value is not ours.get(name) or name not in theirs:
            variables[name] = any_of(ours.get(name, TAME), theirs.get(name, TAME))
    return Shell(folders, variables)


class Outcome(NamedTuple):
    """The shell after a command succeeds and after it fails, each None if it cannot, and what it prints."""

    success: Shell | None
    failure: Shell | None
    output: Value = NOTHING

    def after(self, before: Shell) -> Shell:
        """Return the shell in which what follows is judged, even if nothing can follow."""
        return either(self.success, self.failure) or before
