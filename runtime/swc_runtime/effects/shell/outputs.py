"""What a command prints, as far as that can be told, for the commands that take it as arguments."""

import os

from swc_runtime.effects.shell.touches import Place
from swc_runtime.effects.shell.values import NOTHING, TAME, WILD, Value, filled
from swc_runtime.engine.programs.usage import UNKNOWN, Usage
from swc_runtime.project import git_root

_NUMBERING = frozenset({"-n", "-rn", "-nE", "-nF", "--line-number"})
_FIRST_FIELD = frozenset({"-f1", "{print $1}", "{ print $1 }"})
_SILENT = ("cd", "set", "export", "true", "false", ":", "test", "[", "[[", "exit", "mkdir", "read")


def output_of(usage: Usage, place: Place, stdin: Value | None) -> Value:
    """Return what the command prints."""
    program, *arguments = usage.words
    if program in _SILENT or "=" in program:
        return NOTHING
    if (text := _known_text(program, arguments, place)) is not None:
        return filled(text, place.unknown)
    if (program in ("grep", "rg") and _NUMBERING & set(arguments)) or "--oneline" in arguments:
        return Value(wild=True, keyed=True)
    if stdin and not usage.paths and (filtered := _filtered(usage, stdin)):
        return filtered
    if program == "cat" and len(arguments) == 1:
        return Value(wild=True, file=place.absolute(arguments[0]))
    if usage.prints == "names":
        return place.named_files(usage)
    dated = program == "date" and not any(each.startswith("+-") or " -" in each for each in arguments)
    return TAME if (usage.prints == "facts" or dated) and not place.wild else WILD


def _filtered(usage: Usage, stdin: Value) -> Value | None:
    """Return what a filter makes of its input, if it keeps what is known of that."""
    if usage.words == ("cat",):
        return stdin
    if usage.prints == "lines" and stdin.text.strip() == UNKNOWN and "-c" not in usage.words:
        return stdin._replace(file="")
    first_field = usage.words[0] in ("cut", "awk") and not _FIRST_FIELD.isdisjoint(usage.words)
    return TAME if first_field and (stdin.keyed or stdin == TAME) else None


def _known_text(program: str, arguments: list[str], place: Place) -> str | None:
    plain = not any(each.startswith("-") or "\\" in each for each in arguments)
    if program == "echo" and plain:
        return " ".join(arguments) + "\n"
    if program == "printf" and arguments[:1] in (["%s"], ["%s\\n"]):
        return "".join(each + "\n" * (arguments[0] != "%s") for each in arguments[1:])
    if program == "pwd":
        return place.folder
    if program == "mktemp" and place.files.paths.site.scratch:
        given = [each for each in arguments if not each.startswith("-")]
        if all(map(place.is_scratch, given)):
            return f"{place.files.paths.site.scratch[0]}/tmp.XXXXXXXXXX"
    if UNKNOWN in "".join(arguments) + place.folder:
        return None
    if program == "git" and arguments == ["rev-parse", "--show-toplevel"]:
        return git_root(place.files.paths.real(place.folder))
    return _path_text(program, arguments, place) if plain and arguments else None


def _path_text(program: str, arguments: list[str], place: Place) -> str | None:
    path, *rest = arguments
    if program == "basename":
        return os.path.basename(path.rstrip("/")).removesuffix("".join(rest))
    if program == "dirname" and not rest:
        return os.path.dirname(path.rstrip("/")) or "."
    return place.files.paths.real(place.absolute(path)) if program == "realpath" and not rest else None
