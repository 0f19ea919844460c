"""What a `Bash("...")` entry admits, by the table of programs."""

import re
from collections.abc import Iterator

from swc_runtime.engine.effects import Command, Words
from swc_runtime.engine.programs.classify import classify
from swc_runtime.engine.programs.table import PARENTS, PROGRAMS

_RUN_ANYTHING = (
    "running.shell",
    "running.python",
    "running.interpreter",
    "running.source",
    "launching.other_shell",
)


def _words(entry: str) -> Words:
    pieces = re.findall(r"""(?:'[^']*'|"[^"]*"|\S)+""", entry)
    return tuple(re.sub(r"""'([^']*)'|"([^"]*)\"""", r"\1\2", piece) for piece in pieces)


def entry_command(entry: str) -> Command:
    """Describe the command that the entry spells."""
    words = _words(entry)
    command = classify(words).command
    # To look through the flags of `kubectl -n staging delete`, an assignment or a path would widen the entry.
    lost = set(words) - set(command.words) - {"-m"}
    if any(word.startswith("-") or "=" in word or ("/" in word and command.dangers) for word in lost):
        return command._replace(words=words, spellings=())
    # An entry for `uv pip install` says nothing of the `pip install` that it embeds.
    return command._replace(spellings=()) if command.spellings == (words[1:],) else command


def rewrites_tree(entry: str) -> bool:
    """Tell whether the entry grants rewriting the work tree: it spells such a command, or a row under it.

    Any other entry admits such a command, as `make` does `make fmt`, only in a state that can edit.
    """
    return any(
        usage.command.alters and all(set(danger) & set(words) for danger in usage.dangers)
        for words in dict.fromkeys((_words(entry), _words(entry.removesuffix("*"))))
        for usage in map(classify, _examples(words))
    )


def _examples(words: Words) -> Iterator[Words]:
    """Yield commands that the entry matches: itself with operands, and each row of the table under it."""
    yield from (words, (*words, "file"), (*words, "file", "file"))
    text = " ".join(classify(words).words)
    pattern = ".*".join(map(re.escape, text.split("*"))) if "*" in text else f"{re.escape(text)} .*"
    matches = re.compile(pattern).fullmatch
    if "*" in text or text in PARENTS:
        yield from (tuple(line.split()) for key in PROGRAMS if matches(line := f"{key} file file"))
    if not text or (words and _runs_the_rest(words)):
        yield ("touch", "file")


def _runs_the_rest(words: Words) -> bool:
    """Tell whether the entry ends where a wrapper's command begins, as `uv run` and `xargs` do."""
    return classify((*words, "touch", "file")).words[:1] == ("touch",) or (
        classify((*words, "1", "touch", "file")).words[:1] == ("touch",)
    )


def is_broad(entry: str) -> bool:
    """Tell whether the entry admits nearly anything, as `bash`, `python`, `uv run` and `*test*` do."""
    words = _words(entry)
    while words[-1:] == ("*",):
        words = words[:-1]
    if not words or words[0].startswith("*") or _runs_the_rest(words):
        return True
    if classify((*words, "run", "touch", "file")).words[:1] == ("touch",):
        return True
    name, *rest = classify((*words[:-1], words[-1].removesuffix("*"))).words
    program = PROGRAMS.get(name)
    runs_anything = name == "eval" or (program is not None and program.reader in _RUN_ANYTHING)
    return runs_anything and set(rest) <= {"-c", "-lc", "-e", "-m", "-", ""}
