"""A command's arguments, sorted into flags and operands as getopt sorts them."""

import re
from collections.abc import Iterator
from functools import cache

from swc_runtime.engine.effects import Words
from swc_runtime.engine.programs.program import Program
from swc_runtime.engine.records import NamedTuple

# To mistake a flag for one of these would make the command look milder than it is.
_NEVER_ABBREVIATED = ("", "dry", "check", "exclude", "exclude-dir", "include", "names", "summary")


class Option(NamedTuple):
    """A flag that was given. `spellings` are its names and the word that was typed."""

    role: str
    value: str
    spellings: Words


class Arguments:
    """With `in_order`, flags end at the first operand, as before a subcommand or a wrapped command."""

    def __init__(self, program: Program, words: Words, *, in_order: bool = False) -> None:
        self.options: list[Option] = []
        self.operands: list[str] = []
        self.after_dashes: list[str] = []
        self._flags = _flags(program.flags)
        rest = iter(words)
        for word in rest:
            if word == "--":
                self.after_dashes = list(rest)
                self.operands += self.after_dashes
            elif not word.startswith("-") or word == "-":
                self.operands += [word, *rest] if in_order else [word]
            elif word.startswith("--") or not program.clusters or word in self._flags:
                self._take_whole(word, rest)
            else:
                self._take_cluster(word, rest)

    def has(self, *roles: str) -> bool:
        return any(option.role in roles for option in self.options)

    def values(self, *roles: str) -> list[str]:
        return [option.value for option in self.options if option.role in roles]

    def _take_whole(self, word: str, rest: Iterator[str]) -> None:
        name, equals, value = word.partition("=")
        flag = self._flags.get(name) or self._abbreviated(name)
        if flag:
            self._add(flag, word, value if equals else None, rest)

    def _abbreviated(self, start: str) -> tuple[Words, str, str] | None:
        if not start.startswith("--"):
            return None
        flags = (flag for name, flag in self._flags.items() if name.startswith(start))
        return next((flag for flag in flags if flag[2] not in _NEVER_ABBREVIATED), None)

    def _take_cluster(self, word: str, rest: Iterator[str]) -> None:
        for index, letter in enumerate(word[1:], 2):
            flag = self._flags.get(f"-{letter}")
            if flag and flag[1] != ":":
                self._add(flag, word, word[index:] or None, rest)
                return
            if flag:
                self._add(flag, word, None, rest)

    def _add(self, flag: tuple[Words, str, str], word: str, value: str | None, rest: Iterator[str]) -> None:
        names, mark, role = flag
        if value is None and mark in "=#":
            value = next(rest, "")
        if mark == "#":
            value = next(rest, "")
        self.options.append(Option(role, value or "", (*names, word)))


@cache
def _flags(notation: str) -> dict[str, tuple[Words, str, str]]:
    """Map each name of a flag to all of its names, its mark and its role."""
    flags = {}
    for each in notation.split():
        written, mark, role = re.split("([=?#:])", each)
        names = tuple(written.split("|"))
        flags.update(dict.fromkeys(names, (names, mark, role)))
    return flags
