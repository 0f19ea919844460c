"""The commands that a `Bash("...")` entry matches: by leading words to allow, by meaning to restrict."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from swc_runtime.engine.effects import Command, Words
from swc_runtime.engine.patterns import name_matches
from swc_runtime.engine.programs.reach import entry_command
from swc_runtime.engine.programs.table import PROGRAMS
from swc_runtime.engine.programs.usage import UNKNOWN

_SYNONYMS = (("-f", "--force"), ("-r", "-R", "--recursive"))
_LONGEST_CLUSTER = len("-xdf")
"""In an entry, a longer word with one dash is one flag, such as `-delete`."""


class Entry:
    """An entry's `words` as written, and the `command` that they spell.

    A last `*` only says that anything may follow: `git push *` is `git push`, and in `npm run test*` the last
    word is `partial`. With a `*` anywhere else, the entry `is_glob` over the command's whole text.
    """

    __slots__ = ("_inner", "command", "is_glob", "partial", "text", "words")

    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())
        stem = self.text.removesuffix("*")
        self.is_glob = "*" in stem or (not stem and bool(self.text))
        self.partial = not self.is_glob and stem != self.text and not stem.endswith(" ")
        self.command = entry_command(self.text if self.is_glob else stem)
        self.words = self.command.spellings[0] if self.command.spellings else self.command.words
        self._inner = self._unwrapped()

    def admits(self, command: Command, *, by_meaning: bool = False) -> bool:
        """Tell whether this grants `command`: it must match it, and spell out each of its dangers."""
        if command.objection or not (self.means(command) if by_meaning else self.leads(command)):
            return False
        return not command.dangers or not self.unspelled(command)

    def unspelled(self, command: Command) -> list[Words]:
        """Return the dangers of `command` that this leaves out."""
        own = self.words + self.command.words
        return [
            danger
            for danger in command.dangers
            if danger not in self.command.dangers and not any(_holds(own, word) for word in danger)
        ]

    def leads(self, command: Command) -> bool:
        """Tell whether the command, in any of its forms, starts with this entry's words."""
        for own in self._forms(command):
            for form in forms(command):
                if self._leads(own, form):
                    return True
        return False

    def means(self, command: Command, *, perhaps: bool = False) -> bool:
        """Tell whether the command has this entry's other words in order, and its flags anywhere.

        With `perhaps`, it is enough that it could, once the parts not known until it runs are filled in.
        """
        if self.leads(command) or (perhaps and command.distant and not command.words):
            return True
        unknown = perhaps and command.open_ended
        for form in forms(command):
            if self._is_settled(form, command):
                continue
            filled = (*form, UNKNOWN) if unknown and not any(UNKNOWN in word for word in form) else form
            if any(self._means(own, filled, command, perhaps) for own in self._forms(command)):
                return True
        return False

    def _is_settled(self, form: Words, command: Command) -> bool:
        """Tell whether the table has found the subcommand among the flags of `form`, leaving no doubt."""
        words = command.words
        if form == words or form[:1] != words[:1] or self.is_glob or self.words != self.command.words:
            return False
        return " ".join(words[:2]) in PROGRAMS and not any(map(is_flag, self.words))

    def _unwrapped(self) -> tuple[Words, list[Words]] | None:
        """Return the words as seen through their wrappers, and the dangers that only the wrappers have.

        There are none where that would lose a flag, as in `kubectl --context test apply`.
        """
        inner = self.command.words
        if inner in ((), self.words) or any(
            is_flag(word) and word not in (*inner, "-m") for word in self.words
        ):
            return None
        return inner, [each for each in self.command.dangers if not any(_holds(inner, word) for word in each)]

    def _forms(self, command: Command) -> tuple[Words, ...]:
        """Return the words as written, and unwrapped if that says no less: `sudo rm` is not any `rm`."""
        if self._inner is not None and all(danger in command.dangers for danger in self._inner[1]):
            return self.words, self._inner[0]
        return (self.words,) if self.words else ()

    def _leads(self, own: Words, form: Words) -> bool:
        if self.is_glob:
            glob, text = " ".join(own), " ".join(form)
            return name_matches(glob, text) or (glob.endswith(" *") and name_matches(glob[:-2], text))
        last = len(own) - 1
        return len(form) > last and form[:last] == own[:last] and self._same(own[last], form[last], True)

    def _same(self, own: str, word: str, last: bool) -> bool:
        return word.startswith(own) if last and self.partial else word == own

    def _means(self, own: Words, form: Words, command: Command, perhaps: bool) -> bool:
        if self.is_glob:
            known, gap, _ = " ".join(form).partition(UNKNOWN)
            head = " ".join(own).partition("*")[0]
            agree = known.startswith(head) or head.startswith(known)
            return perhaps and bool(gap) and agree and (bool(head) or command.kind != "reads")
        if not form or not self._same(own[0], form[0], len(own) == 1):
            return False
        if not self._follows(own, form, perhaps):
            return False
        if perhaps and any(word.lstrip("-").startswith(UNKNOWN) for word in form):
            return True
        return all(
            _holds(form, flag, command.dangers)
            or (word == own[-1] and any(self._same(word, other, True) for other in form))
            for word in own[1:]
            if is_flag(word)
            for flag in _flags_of(word)
        )

    def _follows(self, own: Words, form: Words, perhaps: bool) -> bool:
        """Find the entry's operands in order, passing over only flags and what may be their values."""
        wanted = operands(own)[1:]
        places = {0}
        for before, word in pairwise(form):
            if len(wanted) in places:
                break
            if is_flag(word):
                continue
            known, gap, _ = word.partition(UNKNOWN)
            if perhaps and gap and any(wanted[place].startswith(known) for place in places):
                return True
            found = {at + 1 for at in places if self._same(wanted[at], word, wanted[at] == own[-1])}
            places = found | places if is_flag(before) else found
        return len(wanted) in places


@lru_cache(maxsize=4096)
def parse_entry(text: str) -> Entry:
    return Entry(text)


def forms(command: Command) -> tuple[Words, ...]:
    return (*command.spellings, command.words)


def is_flag(word: str) -> bool:
    return word.startswith("-") and word != "-"


def operands(words: Words) -> Words:
    """Return the program and the words that are no flags."""
    return (*words[:1], *(word for word in words[1:] if not is_flag(word)))


def _flags_of(word: str) -> list[str]:
    is_cluster = len(word) <= _LONGEST_CLUSTER and word[1:].isalpha()
    return [f"-{letter}" for letter in word[1:]] if is_cluster else [word]


def _holds(words: Sequence[str], wanted: str, dangers: tuple[Words, ...] | None = None) -> bool:
    """Tell whether a word is among `words`. Given a command's `dangers`, so are a flag's other spellings."""
    if dangers is not None and is_flag(wanted):
        if any(wanted in danger for danger in dangers):
            return True
        return any(_holds(words, other) for other in next((s for s in _SYNONYMS if wanted in s), (wanted,)))
    if wanted.startswith("--"):
        return any(word == wanted or word.startswith(f"{wanted}=") for word in words)
    if len(wanted) == 2 and is_flag(wanted):
        return any(is_flag(word) and word[1] != "-" and wanted[1] in word.partition("=")[0] for word in words)
    return wanted in words
