"""The commands that stand for all others in a question about some entries.

The judge tells commands apart only by the entries that they match and by their row in the table of programs.
So it is enough to try, for an entry or for two that may overlap, the least command that matches, each row of
the table beneath it, and the same with a word that no rule names wherever another word could go.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import product

from swc.verify.calls.globs import fresh_letter, unify
from swc.verify.calls.judging import ALLOW, freedom
from swc.verify.calls.paths import SITE
from swc.verify.report import Undecided
from swc_runtime.engine.automaton import Rule
from swc_runtime.engine.effects import Command, Effects, Words
from swc_runtime.engine.entries import Entry, is_flag, operands
from swc_runtime.engine.hypothetical import command_effects
from swc_runtime.engine.patterns import name_matches
from swc_runtime.engine.permissions import Permissions
from swc_runtime.engine.programs.classify import classify
from swc_runtime.engine.programs.table import PROGRAMS
from swc_runtime.engine.wording import rule_text

_USUAL = (
    ("ls",),
    ("pytest",),
    ("touch", "/tmp/a"),
    ("test",),
    ("run", "test"),
    ("-m", "pytest"),
    ("-c", "ls"),
)
"""One command of each mild row, for a wrapper to run, and the tasks that make a runner's command a check."""


def find_command(rules: Permissions, subject: Entry, least: int) -> Words | None:
    """Return a command that `subject` means and that is judged at least as freely as `least`."""
    letter = letter_for(rules, extra=subject)
    grants = [*rules.entries("allow"), *rules.entries("ask")]
    restrictions = [*rules.entries("deny"), *(rules.entries("ask") if least == ALLOW else ())]
    if any(_includes(entry, subject, letter) for entry in restrictions):
        return None
    doubt = None
    for seed in (
        *seeds(subject, letter),
        *(each for entry in grants for each in meetings(entry, subject, letter)),
    ):
        for words in variations(seed, letter):
            command = command_of(words)
            if not _is_instance(command, subject):
                continue
            if freedom(rules, effects_of(words)) >= least:
                return words
            blocking = [entry for entry in restrictions if entry.means(command)]
            if blocking and not any(entry.means(command_of(_loosest(words, letter))) for entry in blocking):
                doubt = blocking[0] if _is_granted(rules, words, least) else doubt
    if doubt is not None:
        raise Undecided(f"swc cannot tell whether `{doubt.text}` covers every `{subject.text}` command")
    return None


def letter_for(*states: Permissions, extra: Entry | None = None) -> str:
    texts = [
        text for rules in states for lines in rules.about("Bash") for rule in lines for text in rule.scopes
    ]
    return fresh_letter([*texts, extra.text if extra else ""])


def seeds(entry: Entry, letter: str) -> list[Words]:
    """Return the least commands that an entry matches, one for each row of the table that a `*` takes in."""
    globs = _globs(entry) if entry.is_glob or entry.partial else []
    rows = (words for glob in globs for words in _rows_matching(glob, letter))
    return list(dict.fromkeys((*_least(entry, letter), *rows)))


def meetings(first: Entry, second: Entry, letter: str) -> list[Words]:
    """Return the least commands that both entries could match: side by side, or one inside the other."""
    found: list[Words] = []
    for one, other in ((first, second), (second, first)):
        pairs = product(_least(one, letter), _least(other, letter))
        found += filter(None, (_merge(*pair) for pair in pairs))
        # One may end with the program that the other begins with, as `uv pip` and `pip install` do.
        found += [(*one.words, *other.words[1:])] if one.words[-1:] == other.words[:1] else []
        for lead in _lead_ins(one):
            # With a wrapper between them, a restriction on the two together no longer matches.
            texts = [" ".join((*lead, *gap, glob)) for gap in ((), ("env",)) for glob in _globs(other)]
            found += _unified(_globs(one), texts, letter)
        folders = [glob.partition("*")[0] for glob in _globs(one) if glob.partition("*")[0].endswith("/")]
        found += _unified(_globs(one), [start + glob for start in folders for glob in _globs(other)], letter)
    found += _unified(_globs(first), _globs(second), letter)
    if any(entry.is_glob or entry.partial for entry in (first, second)):
        both = filter(None, (unify(*pair) for pair in product(_globs(first), _globs(second))))
        found += (words for glob in both for words in _rows_matching(glob, letter))
    return [
        words for words in dict.fromkeys(found) if all(e.means(command_of(words)) for e in (first, second))
    ]


@lru_cache(maxsize=4096)
def variations(seed: Words, letter: str) -> tuple[Words, ...]:
    """Return `seed`, and each way of going on from it that the judge could treat differently."""
    scratch = f"{SITE.scratch[0]}/{letter}"
    tails: list[Words] = [(), (letter,), (letter, letter), (scratch,), (scratch, scratch)]
    key = " ".join(operands(command_of(seed).words))
    beneath = [tuple(row[len(key) :].split()) for row in _rows_under(key)]
    found = [(*seed, *row, *tail) for row in ((), *beneath) for tail in tails]
    found += [
        (*seed, *row, flag) for row in ((), *beneath) for flag in _checking_flags(" ".join((key, *row)))
    ]
    found += [(*seed, *gap, *usual) for gap in ((), ("1",)) for usual in _USUAL]
    found += [(*seed[:1], f"--{letter}", *seed[1:])]
    spelled = [(word, other) for danger in command_of(seed).dangers for word in danger for other in danger]
    found += [
        tuple(other if each == word else each for each in seed) for word, other in spelled if word in seed
    ]
    return tuple(dict.fromkeys(words for words in (*found, _loosest(seed, letter)) if words))


@lru_cache(maxsize=65536)
def effects_of(words: Words) -> Effects:
    return Effects("Bash", tuple(command_effects(words, SITE)), SITE)


def command_of(words: Words) -> Command:
    return next(part for part in effects_of(words).parts if isinstance(part, Command))


def command_text(words: Words) -> str:
    return rule_text(Rule("Bash", (" ".join(words),)))


def _least(entry: Entry, letter: str) -> list[Words]:
    if not entry.is_glob and not entry.partial:
        return [entry.words, entry.command.words]
    return [words for words in _unified(_globs(entry), ["*"], letter) if words]


@lru_cache(maxsize=4096)
def _rows_matching(glob: str, letter: str) -> list[Words]:
    # A glob that starts with `*` can go on from any row, so one of each kind stands for them all.
    rows = map(" ".join, _USUAL) if glob.startswith("*") else PROGRAMS
    met = filter(None, (unify(glob, f"{key} *") for key in rows))
    texts = [*(key for key in PROGRAMS if name_matches(glob, key)), *met]
    return [tuple(text.replace("*", letter).split()) for text in texts]


def _is_instance(command: Command, subject: Entry) -> bool:
    """Tell whether `command` is the subject in earnest: `git push --help` and a dry run push nothing."""
    if not subject.means(command):
        return False
    if subject.command.kind in ("rewrites", "destroys") and not command.dangers:
        return False
    harmless = command.kind == "reads" and subject.command.kind != "reads"
    if not harmless or classify(command.words).scripts:
        return True
    return command_of(operands(command.words)).kind == "reads"


def _includes(wider: Entry, subject: Entry, letter: str) -> bool:
    """Tell whether `wider` plainly means every command that `subject` does."""
    if wider.text == subject.text:
        return True
    if subject.is_glob or subject.partial:
        return False
    seed = subject.command.words
    forms = (seed, _loosest(seed, letter))
    return all(wider.means(Command(words, "other", dangers=subject.command.dangers)) for words in forms)


def _is_granted(rules: Permissions, words: Words, least: int) -> bool:
    """Tell whether only `deny` and `ask` entries stand in the command's way."""
    lines = rules.lines._replace(ask=() if least == ALLOW else rules.lines.ask, deny=())
    return freedom(Permissions(lines, rules.hide, rules.frozen, SITE, False), effects_of(words)) >= least


def _loosest(words: Words, letter: str) -> Words:
    """Put a word that no rule names wherever one may go without changing what the command means."""
    # The table's own subcommands come first in a command's last form, whatever flags stood before them.
    kept = max((end for end in range(len(words)) if " ".join(words[: end + 1]) in PROGRAMS), default=0) + 1
    if command_of(words).words[:1] != words[:1]:
        return (*words, letter)
    rest = [each for word in words[kept:] if not is_flag(word) for each in (f"--{letter}", word)]
    flags = [each for word in words[kept:] if is_flag(word) for each in (word, letter)]
    return (*words[:kept], *rest, letter, *flags)


def _merge(first: Words, second: Words) -> Words | None:
    """Go on from `first` with what `second` adds, if they agree so far."""
    if not first or first[:1] != second[:1]:
        return None
    ours, theirs = operands(first), operands(second)
    flags = [word for word in second[1:] if is_flag(word) and word not in first]
    matched = 0
    for word in ours:
        matched += theirs[matched : matched + 1] == (word,)
    return (*first, *theirs[matched:], *flags)


def _unified(globs: Iterable[str], others: list[str], letter: str) -> list[Words]:
    both = [unified for glob in globs for other in others if (unified := unify(glob, other))]
    return [
        tuple(glob.replace("*", filler).split()) for glob in both for filler in ("", letter, f" {letter} ")
    ]


def _globs(entry: Entry) -> list[str]:
    """Write what an entry leads as globs over a command's text."""
    texts = dict.fromkeys(" ".join(words) for words in (entry.words, entry.command.words))
    if entry.is_glob:
        return [each for text in texts for each in dict.fromkeys((text, text.removesuffix(" *")))]
    return [each for text in texts for each in ((f"{text}*",) if entry.partial else (text, f"{text} *"))]


@lru_cache(maxsize=4096)
def _lead_ins(entry: Entry) -> list[Words]:
    """Return the starts of commands that may match the entry, and after which another command may come."""
    head = tuple(entry.text.partition("*")[0].split())
    if not head:
        return []
    own = [(*head, *tail) for tail in ((), ("1",), ("-m",), ("--",), ("1", "--"))]
    start = entry.text.partition("*")[0] if "*" in entry.text else f"{entry.text} "
    known = [lead for lead in _wrappers() if f"{' '.join(lead)} ".startswith(start)]
    below = " ".join(entry.command.words)
    known += [
        (*head, *lead[len(entry.command.words) :])
        for lead in _wrappers()
        if " ".join(lead).startswith(f"{below} ")
    ]
    return list(dict.fromkeys([*filter(_wraps, own), *known]))


@cache
def _wrappers() -> list[Words]:
    rows = (key for key, row in PROGRAMS.items() if "command" in row.operands or row.reader or row.same_as)
    return list(filter(_wraps, ((*key.split(), *tail) for key in rows for tail in ((), ("1",), ("-m",)))))


def _wraps(lead: Words) -> bool:
    return classify((*lead, "pytest")).words[:1] == ("pytest",) != classify(lead).words[:1]


@cache
def _rows_under(key: str) -> list[str]:
    return [row for row in PROGRAMS if row.startswith(f"{key} ")]


def _checking_flags(key: str) -> list[str]:
    return re.findall(r"([^\s|]+):check\b", PROGRAMS[key].flags) if key in PROGRAMS else []
