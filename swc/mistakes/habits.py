"""Commands and paths in the notation of a host's settings, a shell or a regular expression.

Each would be taken letter for letter, and so would not match what its author means.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from swc.diagnostics import Diagnostic, Fix
from swc.syntax import tree
from swc.syntax.literals import quote
from swc_runtime.engine.patterns import MAX_PATTERN
from swc_runtime.engine.wording import value_text

_ONE_COMMAND = "each command of a line is judged alone; give each an entry of its own"

_MOST_MENDS = 32
_ODD = re.compile(r"[^\w./*~!= -]|\*\*[^/]| .*\.\*|(?:\A|[*/!]) | \*")
"""Every habit has one of these. Most scopes have none, and are spared compiling the rest."""
_HIDDEN = "\0"
_QUOTED = r"""'[^']*'|"[^"]*"|\\[^sb]"""
_ESCAPED = r"\\.|\[[^\]\[]*\]"
_ALTERNATIVES = r"(?<!\$)\{([\w .*/-]*,[\w .*/,-]*)\}|@?\(([\w .*/-]+\|[\w .*/|-]+)\)"
_WHOLE_RULE = r"(?:Bash|Read|Edit|Write)\((.+)\)"
_OPERATOR = r"&&|;\s|\|\|?"
_KEEP_COMMAND = "if it is meant letter for letter, put that part in single quotes"
_KEEP_PATH = "if it is meant letter for letter, put that character in square brackets"

_RUNS_SCRIPTS = re.compile(
    r"(?:^|[ /])(?:npm .*\brun(?:-script)?|yarn|pnpm|bun|deno task|npm-run-all|run-[sp]|turbo|nx|lerna|grunt"
    r"|gulp|task|mise|rake|rails|artisan|console|composer|mvnw?|gradlew?|bazel|heroku|scp|rsync|chown"
    r"|(?:docker|podman)(?: image)? (?:pull|push|run|tag|rmi)) |^(?:dotnet|msbuild|javac?) (?:.* )?[-/][^ ]*$"
)
"""Programs whose scripts, tasks, operands or options often have a colon in their names."""
_OWN_VERBS = ("run", "task", "exec", "dlx", "add", "remove", "install", "publish")
_PACKAGE_MANAGERS = ("yarn", "pnpm", "bun", "deno", "mise", "composer")
_BEFORE_A_COLON = r"https?|s3|gs|HEAD|.*localhost|.*:.*"


class Habit(NamedTuple):
    """Why a text would not match, and the `texts` that were meant, if that can be told."""

    cause: str
    texts: tuple[str, ...] = ()
    advice: str = ""
    is_sure: bool = True


def in_command(entry: tree.Text, *, is_harmless: bool = False) -> Diagnostic | None:
    return _reported(entry, _command_habit, _KEEP_COMMAND, is_harmless)


def in_path(pattern: tree.Text, *, is_harmless: bool = False) -> Diagnostic | None:
    return _reported(pattern, _path_habit, _KEEP_PATH, is_harmless)


def joined_commands(entry: tree.Text, code: str) -> Diagnostic | None:
    """Report an entry that spells a line of several commands, unless `in_command` has more to say of it."""
    if not re.search(_OPERATOR, _masked(entry.text, _QUOTED)) or in_command(entry):
        return None
    return Diagnostic(code, entry.span, f"{value_text(entry.text)} matches no command", _ONE_COMMAND)


def _reported(
    scope: tree.Text, find: Callable[[str], Habit | None], keep: str, is_harmless: bool
) -> Diagnostic | None:
    habit = find(scope.text) if len(scope.text) <= MAX_PATTERN and _ODD.search(scope.text) else None
    if habit is None:
        return None
    mended = ", ".join(map(quote, _mended(habit.texts, find)))
    can_fix = mended and not scope.span.file.lower().endswith(".json")
    return Diagnostic(
        "ignored-restriction" if habit.is_sure and not is_harmless else "unused",
        scope.span,
        f"{quote(scope.text)} {'would' if habit.is_sure else 'may'} not match as meant: {habit.cause}",
        "; ".join(filter(None, (mended and f"write `{mended}`", habit.advice or keep))),
        fixes=(Fix(f"Write {mended}", scope.span, mended),) if can_fix else (),
    )


def _mended(texts: tuple[str, ...], find: Callable[[str], Habit | None]) -> list[str]:
    """Mend `texts` until no habit is left, or give nothing if one cannot be mended."""
    done: list[str] = []
    waiting = list(texts)
    for _ in range(_MOST_MENDS):
        if not waiting:
            return list(dict.fromkeys(done))
        text = waiting.pop(0)
        habit = find(text)
        if not text or (habit and not habit.texts):
            break
        if habit:
            waiting[:0] = habit.texts
        else:
            done.append(text)
    return []


def _command_habit(entry: str) -> Habit | None:
    entry = entry.strip()
    seen = _masked(entry, _QUOTED)
    if whole := re.fullmatch(_WHOLE_RULE, entry):
        return Habit("the tool's name goes outside the quotes", (whole[1],))
    if habit := _alternatives(entry, seen, "an entry"):
        return habit
    if len(pieces := _split(entry, seen, r"(?<=\S), +(?=[\w./])")) > 1 and "*" not in pieces[0][:-1]:
        return Habit("one string is one command", pieces)
    if re.match(r"\$ \w", entry):
        return Habit("`$` is a shell's prompt", (entry[2:],))
    # After an operand, as in `git tag v1.*`, the dot is meant.
    ends_in_anything = seen.endswith(".*") and len(_named(entry[:-2])) == 2 and _is_subcommand(entry[:-2])
    if ends_in_anything or re.search(r"\A\^|\w\$\Z|\\s[+*]|\w\\b", seen):
        plain = re.sub(r"\\s[+*]?", " ", re.sub(r"\A\^|\\b|\$\Z", "", entry)).removesuffix(".*").strip()
        return Habit("an entry is no regular expression", () if re.search(r"[\\[(+?]", plain) else (plain,))
    return _host_prefix(entry.removesuffix(":*").rstrip(), entry) if seen.endswith(":*") else None


def _host_prefix(stem: str, entry: str) -> Habit | None:
    """To Claude Code, a last `:*` means that anything may follow. Here it asks for a colon."""
    words = stem.split()
    if not words or re.fullmatch(_BEFORE_A_COLON, words[-1]):
        return None
    is_own_verb = words[0] in _PACKAGE_MANAGERS and len(words) == 2 and words[1] in _OWN_VERBS
    is_spaced = entry.endswith(" :*")
    if _RUNS_SCRIPTS.search(stem) and not is_own_verb:
        return None
    is_sure = is_own_verb or len(words) == 1 or re.fullmatch(r"--?[\w-]+", words[-1]) or _is_subcommand(stem)
    literal = f"{stem} ':'*" if is_spaced else " ".join([*words[:-1], f"'{words[-1]}:'*"])
    advice = f"an entry matches by its leading words. If the colon is meant, write `{quote(literal)}`"
    return Habit(
        "`:*` matches only a colon and what follows it", (stem,), advice, bool(is_sure) and not is_spaced
    )


def _is_subcommand(text: str) -> bool:
    """Tell whether these are several words that only name a known program or one of its subcommands."""
    if len(text.split()) < 2 or text.endswith(" "):
        return False
    from swc_runtime.engine.programs.table import PARENTS, PROGRAMS

    *parent, last = _named(text)
    is_verb = " ".join(parent) in (*PARENTS, "make") and re.fullmatch(r"[\w-]+", last)
    return bool(is_verb) or " ".join([*parent, last]) in PROGRAMS


def _named(text: str) -> tuple[str, ...]:
    """Return the words of a command, as seen through its wrappers."""
    from swc_runtime.engine.programs.classify import classify

    words = tuple(text.split())
    return words and (classify(words).command.words or words)


def _path_habit(pattern: str) -> Habit | None:
    if pattern.startswith("!"):
        habit = _path_habit(pattern.lstrip("!"))
        return habit and habit._replace(texts=tuple(f"!{text.lstrip('!')}" for text in habit.texts))
    seen = _masked(pattern, _ESCAPED)
    if pattern[:1].isspace():
        return Habit("a space at the start is part of the name", (pattern.strip(),))
    if whole := re.fullmatch(_WHOLE_RULE, pattern):
        return Habit("the tool's name goes outside the quotes", (whole[1],))
    return _alternatives(pattern, seen, "a pattern") or _list(pattern, seen) or _foreign_path(pattern, seen)


def _list(pattern: str, seen: str) -> Habit | None:
    pieces = _split(pattern, seen, r" *[,;|] *|(?:(?<=\*\*)|(?<=/)) +(?=\S)| +(?=\*\.|\*\*)")
    if len(pieces) < 2:
        return None
    # A name may hold a comma, as in `Smith, John.md` and `*,v`, but seldom where a pattern could end.
    could_end = all(re.search(r"[*/]\Z|\.\w+\Z", piece) for piece in pieces[:-1])
    if could_end and (", " in seen or re.search(r"[*/.]", pieces[-1])):
        return Habit("one string is one pattern", pieces)
    return Habit("one string is one pattern", pieces, is_sure=False) if re.search(r", |\|", seen) else None


def _foreign_path(pattern: str, seen: str) -> Habit | None:
    if re.search(r"\A\^|[\w*]\$\Z", seen) or re.search(r"(?:\A|/)\.[*+]\\\.|/\.\+", pattern):
        plain = re.sub(r"\.[*+]", "*", re.sub(r"\A\^|\$\Z", "", pattern)).replace("\\.", ".")
        plain = re.sub(r"/\*(?=[^/*])", "/**/*", re.sub(r"/\*\Z", "/**", plain))
        plain = f"/{plain}" if pattern[0] == "^" and "/" not in plain and plain[:1] != "*" else plain
        texts = () if re.search(r"[\\[(+?]", plain) else (plain,)
        return Habit("a pattern is written as in .gitignore, and is no regular expression", texts)
    if re.search(r"(?<=[\w*.:])\\(?:\*|[^\W_]|\Z)", pattern):
        return Habit(
            "a backslash escapes what follows, and `/` parts folders", (re.sub(r"\\+", "/", pattern),)
        )
    if variable := re.match(r"(?:\$([A-Z_]+)|\$\{(\w+)\}|%(\w+)%)(?=/|\Z)", pattern):
        name, rest = next(filter(None, variable.groups())), pattern[variable.end() :]
        home, root = ("HOME", "USERPROFILE"), ("PWD", "CLAUDE_PROJECT_DIR", "workspaceFolder")
        texts = (f"~{rest}",) if name in home else (f".{rest}",) if name in root else ()
        return Habit("variables are not expanded", texts, "a path starts at the project's root, or at `~/`")
    if seen.endswith(":*"):
        return Habit("`:*` matches only a colon and what follows it", (f"{pattern[:-2]}*",))
    if shallow := re.search(r"(?<!\*\*)/\*\*(?=[^/*\s])", seen):
        mended = f"{pattern[: shallow.end()]}/*{pattern[shallow.end() :]}"
        return Habit(
            "`**` reaches into folders only between slashes", (mended,), "for one folder, write one `*`"
        )
    return None


def _alternatives(text: str, seen: str, what: str) -> Habit | None:
    group = re.search(_ALTERNATIVES, seen)
    if group is None:
        return None
    options = re.split(r" *[,|] *", group[1] or group[2])
    texts = tuple(text[: group.start()] + option + text[group.end() :] for option in options)
    return Habit(f"{what} has no alternatives in {'braces' if group[1] else 'brackets'}", texts)


def _masked(text: str, literal: str) -> str:
    """Hide the parts of `text` that are plainly meant letter for letter, and keep every position."""
    return re.sub(literal, lambda found: _HIDDEN * len(found[0]), text)


def _split(text: str, seen: str, separator: str) -> tuple[str, ...]:
    cuts = [0, *(end for found in re.finditer(separator, seen) for end in found.span()), len(text)]
    return tuple(text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))
