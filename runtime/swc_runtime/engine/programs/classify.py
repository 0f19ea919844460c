"""From the words of a simple command to what it does, by the table of programs."""

from collections.abc import Callable, Sequence
from importlib import import_module
from itertools import pairwise
from typing import TypeAlias

from swc_runtime.engine.effects import Words
from swc_runtime.engine.programs.environment import assign, split_assignment
from swc_runtime.engine.programs.options import Arguments
from swc_runtime.engine.programs.program import OTHER, Program
from swc_runtime.engine.programs.roles import apply_flags, apply_operands
from swc_runtime.engine.programs.table import PARENTS, PROGRAMS
from swc_runtime.engine.programs.table.services import HOST_PROGRAMS, HOST_SETTINGS
from swc_runtime.engine.programs.table.toolchains import VERSION_QUERIES
from swc_runtime.engine.programs.usage import UNKNOWN, Setting, Usage

MAX_WRAPPERS = 32

_Reader: TypeAlias = Callable[[Usage, Arguments, Words], Words]
"""Notes what a command does, from its arguments and its words, and returns the command that it runs."""

# These readers settle the kind themselves, since the row's own would be too grave for some uses.
_DECIDING = (
    "running.interpreter",
    "running.python",
    "running.tasks",
    "running.jvm_tasks",
    "launching.other_shell",
    "running.package_manager",
    "running.package_script",
    "running.forwarding",
    "files.tar",
)
_ACTING_ROLES = ("output", "runs", "fixes", "rewrites", "destroys", "in-place", "exec")


def classify(words: Sequence[str], setting: Setting | None = None) -> Usage:
    """Describe the command, looking through its wrappers. Leading `NAME=value` words are assignments."""
    usage = Usage(setting or Setting())
    rest = tuple(words)
    for _ in range(MAX_WRAPPERS):
        if not (rest := _unwrap(usage, rest)):
            break
    else:
        usage.opaque = f"it has more than {MAX_WRAPPERS} wrappers"
    usage.alters_tree |= usage.kind in ("files", "rewrites")
    return usage


def _unwrap(usage: Usage, words: Words) -> Words:
    """Note what the outermost program does, and return the command that it runs, if any."""
    # Each letter of a cluster is a flag.
    usage.setting.charge(sum(len(word) if word[:1] == "-" != word[1:2] else 1 for word in words))
    usage.spellings.append(words)
    while words and (assignment := split_assignment(words[0])):
        assign(usage, *assignment)
        words = words[1:]
    if not words:
        return ()
    usage.spellings.append(words)
    name = _program_name(usage, words[0])
    if UNKNOWN in name:
        usage.opaque = "its program is not a literal"
        return ()
    if name not in PROGRAMS and name not in PARENTS:
        usage.raise_to("other")
        usage.spellings.append((name, *words[1:]))
        _suspect_words(usage, (name, *words[1:]))
        return ()
    key, rest = _subcommand(usage, name, words[1:])
    if name not in PROGRAMS and key not in PROGRAMS:
        _suspect_words(usage, words)
    program = PROGRAMS.get(key, OTHER)
    words = (*key.split(), *rest)
    usage.spellings.append(words)
    if program.same_as:
        return (*program.same_as.split(), *rest)
    if rest in (("--version",), ("--help",)) or (rest == ("-h",) and key.startswith("git ")):
        return ()
    if " ".join(words) in VERSION_QUERIES:
        return ()
    if program.launches:
        usage.raise_to("other", name)
    inner = _apply(usage, key, program, words)
    if program.sketchy:
        # A flag that the row lacks may have a value, which then passes for the inner program.
        handed_on = len(inner) - 1 if inner and words[-len(inner) :] == inner else 0
        _suspect_words(usage, words[: len(words) - handed_on])
    return inner


def _program_name(usage: Usage, word: str) -> str:
    """Return the name that the table knows the program by: `python` for `.venv/bin/python3.12`."""
    folder, slash, name = word.rpartition("/")
    name = name.removesuffix(".exe")
    if name not in PROGRAMS and name.lower().rstrip("0123456789.") in ("python", "pip", "pypy"):
        name = name.lower().rstrip("0123456789.")
    elif name not in PROGRAMS and name.lower() in PROGRAMS:
        # Where file names ignore case, `RM` is `rm`. Elsewhere it is some other program.
        name = name.lower()
        usage.raise_to("other", word)
    if slash and word not in ("./gradlew", "./mvnw"):
        from swc_runtime.engine.programs.running import is_tool_folder, path_forms

        if UNKNOWN in folder:
            return word
        if not is_tool_folder(usage, folder):
            # A `deny` of the name holds for it, but only an entry with its path admits it.
            rest = usage.words[1:]
            usage.spellings += [(form, *rest) for form in path_forms(word)]
            usage.raise_to("other", *path_forms(word))
    return name


def _suspect_words(usage: Usage, words: Words) -> None:
    """Take it that a program reads the files and runs the commands of swc that its words name."""
    usage.paths += [("mention", word.rpartition("=")[2]) for word in words[1:]]
    if words[0] in HOST_PROGRAMS and any(b in HOST_SETTINGS.get(a, ()) for a, b in pairwise(words)):
        usage.raise_to("person")
    if any("swc" in word for word in words):
        from swc_runtime.engine.programs.scripts import person_mentioned

        person_mentioned(usage, " ".join(words))


def _subcommand(usage: Usage, key: str, rest: Words) -> tuple[str, Words]:
    """Descend to the deepest subcommand in the table, taking in the flags that stand before each."""
    while key in PARENTS:
        parent = PROGRAMS.get(key, OTHER)
        toolchain = key == "cargo" and rest[:1] and rest[0].startswith("+")
        arguments = Arguments(parent, rest[bool(toolchain) :], in_order=True)
        if not arguments.operands:
            break
        child = f"{key} {arguments.operands[0]}"
        if UNKNOWN in child and (" " not in key or key == "swc runs" or usage.setting.wild):
            usage.opaque = "its subcommand is not a literal"
        if _takes_operands(parent) and child not in PROGRAMS and child not in PARENTS:
            break
        apply_flags(usage, arguments, dry=False)
        if parent.reader == "git.git":
            _reader(parent.reader)(usage, arguments, rest)
        key, rest = child, tuple(arguments.operands[1:])
    return key, rest


def _takes_operands(parent: Program) -> bool:
    """Tell whether a word after the program can be anything but a subcommand."""
    does_more = parent.alters or parent.launches or parent.reader == "running.package_manager"
    return parent.kind != "other" or does_more


def _apply(usage: Usage, key: str, program: Program, words: Words) -> Words:
    rest = words[key.count(" ") + 1 :]
    arguments = Arguments(program, rest, in_order=program.operands.endswith(("command", "shell")))
    undone = arguments.has("really") or any(word.startswith(("--no-dry", "--no-check")) for word in rest)
    dry = arguments.has("dry", "check") and not undone
    if program.reader not in _DECIDING:
        if dry:
            usage.raise_to("checks" if arguments.has("check") else "reads")
        else:
            spelled = program.kind in ("rewrites", "destroys")
            usage.raise_to(program.kind, *([key.rpartition(" ")[2]] if spelled else []))
            usage.alters_tree |= program.alters
    usage.prints = "" if program.prints == "facts" and _may_echo(program, arguments, rest) else program.prints
    apply_flags(usage, arguments, dry)
    _suspect_flags(usage, program, arguments)
    if program.reader:
        inner = _reader(program.reader)(usage, arguments, words)
    else:
        inner = apply_operands(usage, program, arguments, key, dry)
    is_fed = program.opens_shell and usage.setting.stdin is not None and not arguments.has("password")
    return ("sh",) if is_fed and not inner and not usage.scripts else inner


def _may_echo(program: Program, arguments: Arguments, words: Words) -> bool:
    """Tell whether the line can make a program of facts print a flag, as `git rev-parse -delete` does."""
    flags = {word.partition("=")[0] for word in words if word.startswith("-") and not word[1:].isdecimal()}
    if program.plain and not flags.issubset(program.plain.split()):
        return True
    inner = (
        piece for word in words for piece in word.replace("=", " ").split() if not word.startswith(piece)
    )
    return any(piece.startswith("-") for piece in (*inner, *arguments.after_dashes))


def _suspect_flags(usage: Usage, program: Program, arguments: Arguments) -> None:
    """Object where the line computes an argument that could be one of the program's dangerous flags."""
    if usage.setting.wild and any(role in program.flags for role in _ACTING_ROLES):
        exposed = arguments.operands[: len(arguments.operands) - len(arguments.after_dashes)]
        flags = [word for word in usage.words if word.startswith("-") and UNKNOWN in word.partition("=")[0]]
        unknown = flags or any(word.startswith(UNKNOWN) for word in exposed)
        if (
            unknown
            and program.kind in ("reads", "other", "files")
            and not program.operands.endswith("command")
        ):
            usage.object("an argument that is not known until it runs may be a flag")


def _reader(name: str) -> _Reader:
    """Find a row's reader. A hook loads only the modules that its command needs."""
    module, _, function = name.partition(".")
    reader: _Reader = getattr(import_module(f"{__package__}.{module}"), function)
    return reader
