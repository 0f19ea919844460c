"""What a command prints, as far as that can be told, for the commands that take it as arguments."""

import os

from swc_runtime.effects.shell.touches import Place
from swc_runtime.effects.shell.values import NOTHING, TAME, WILD, Value, filled
from swc_runtime.engine.programs.usage import UNKNOWN, Usage
from swc_runtime.project import git_root

_SILENT = ("cd", "set", "export", "true", "false", ":", "test", "[", "[[", "exit", "mkdir", "read")


def output_of(usage: Usage, place: Place, stdin: Value | None) -> Value:
    program, *arguments = usage.words or (":",)
    if program in _SILENT or "=" in program:
        return NOTHING
    text = _known_text(program, arguments, place)
    if text is not None:
        return filled(text, place.unknown)
    filters = stdin is not None and not usage.paths
    if stdin and filters and program == "cat" and not arguments:
        return stdin
    if (
        stdin
        and filters
        and usage.prints == "lines"
        and stdin.text.strip() == UNKNOWN
        and "-c" not in arguments
    ):
        return stdin
    if program == "cat" and len(arguments) == 1:
        return Value(wild=True, file=place.absolute(arguments[0]))
    if usage.prints == "names":
        return place.named_files(usage)
    dated = program == "date" and not any(
        each.startswith(("+-", "+%n", "+%t")) or " -" in each for each in arguments
    )
    numbered = program == "cut" and "-f1" in arguments and "-d:" in arguments
    return TAME if usage.prints == "facts" or dated or numbered else WILD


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
