"""A parsed shell line."""

from typing import Literal, TypeAlias

from swc_runtime.engine.records import NamedTuple

MAX_DEPTH = 48


class ShellError(ValueError):
    """What the line would do cannot be told. The message is a clause: "a quote is never closed"."""


def deeper(depth: int) -> int:
    """Return the next level of nesting, if that is within the limit."""
    if depth >= MAX_DEPTH:
        raise ShellError(f"it is nested more than {MAX_DEPTH} deep")
    return depth + 1


class Text(NamedTuple):
    text: str
    quoted: bool = False


class Parameter(NamedTuple):
    """`$name`, or `${name...}`. The operator is `!` for an indirect one, `length` for `${#name}`."""

    name: str
    quoted: bool
    operator: str = ""
    operand: "Word" = ()
    subscript: "Word" = ()


class Substitution(NamedTuple):
    """Commands inside a word. The opener is `$` for `$(...)` and backticks, else `<` or `>`."""

    steps: "Steps"
    quoted: bool
    opener: str = "$"


class Group(NamedTuple):
    """The one word of `$((...))`, or the items of an array."""

    words: "tuple[Word, ...]"
    arithmetic: bool


Part: TypeAlias = Text | Parameter | Substitution | Group
Word: TypeAlias = tuple[Part, ...]


class Redirect:
    """The target of a here-document is its body, which is found only when its line ends."""

    def __init__(self, descriptor: str, operator: str, target: Word) -> None:
        self.descriptor, self.operator, self.target = descriptor, operator, target


Form: TypeAlias = Literal["simple", "group", "subshell", "branches", "for", "while", "function"]


class Statement(NamedTuple):
    """A simple command, or a compound one with a `body`. `then` is the operator after it, or `;`.

    `name` is that of a function or of a loop's variable. The `words` of a compound command are what a `for`
    goes through, or the subject and patterns of a `case`. `negated` marks the start of a pipeline after `!`.
    The body of an `if`, `case` or `while` is a group for each arm; one that always runs is named `condition`.
    """

    form: Form
    words: tuple[Word, ...] = ()
    redirects: tuple[Redirect, ...] = ()
    body: "Steps" = ()
    name: str = ""
    then: str = ";"
    negated: bool = False


Steps: TypeAlias = tuple[Statement, ...]


def literal(word: Word) -> str | None:
    """Return the text of a word that has no expansions."""
    texts = [part.text for part in word if isinstance(part, Text)]
    return "".join(texts) if len(texts) == len(word) else None
