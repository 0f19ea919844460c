"""Brace expansion: `a{b,c}` and `{1..3}`."""

import re
from itertools import pairwise

from swc_runtime.effects.shell.tree import ShellError

MAX_WORDS = 10_000
MAX_BRACES = 200
MAX_CHARACTERS = 1_000_000


def expand_braces(text: str) -> list[str]:
    """Return the words that `text` stands for. A character after a backslash is no part of the notation."""
    if "{" not in text:
        return [text]
    if text.count("{") - text.count("\\{") > MAX_BRACES:
        raise ShellError(f"a word has more than {MAX_BRACES} braces")
    done, waiting, made = [], [text], 0
    while waiting:
        word = waiting.pop()
        if found := _first_set(word):
            start, end, choices = found
            made += (len(word) - end + start) * len(choices) + end - start
            if made > MAX_CHARACTERS and len(choices) <= MAX_WORDS:
                raise ShellError(f"its braces make more than {MAX_CHARACTERS:,} characters")
            waiting += [word[:start] + choice + word[end:] for choice in reversed(choices)]
        else:
            done.append(word)
        if len(done) + len(waiting) > MAX_WORDS:
            raise ShellError(f"its braces make more than {MAX_WORDS:,} words")
    return done


def _first_set(word: str) -> tuple[int, int, list[str]] | None:
    """Find the leftmost pair of braces that expands: where it starts and ends, and its choices."""
    pairs = []
    opened: list[list[int]] = []
    for found in re.finditer(r"\\.|[{},]", word, re.DOTALL):
        if found[0] == "{":
            opened.append([found.start()])
        elif found[0] == "," and opened:
            opened[-1].append(found.start())
        elif found[0] == "}" and opened:
            pairs.append([*opened.pop(), found.start()])
    for marks in sorted(pairs):
        choices = [word[start + 1 : end] for start, end in pairwise(marks)]
        if choices := choices if len(choices) > 1 else _sequence(choices[0]):
            return marks[0], marks[-1] + 1, choices
    return None


def _sequence(text: str) -> list[str]:
    found = re.fullmatch(
        r"(?:(-?\d{1,18})\.\.(-?\d{1,18})|([A-Za-z])\.\.([A-Za-z]))(?:\.\.-?(\d{1,18}))?", text
    )
    if not found:
        return []
    first, last = (int(found[1]), int(found[2])) if found[1] else (ord(found[3]), ord(found[4]))
    direction = 1 if last >= first else -1
    numbers = range(first, last + direction, (int(found[5] or 1) or 1) * direction)[: MAX_WORDS + 1]
    if not found[1]:
        return [re.escape(chr(number)) for number in numbers]
    padded = any(re.match(r"-?0\d", end) for end in (found[1], found[2]))
    return [f"{number:0{max(len(found[1]), len(found[2])) * padded}}" for number in numbers]
