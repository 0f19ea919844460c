"""Programs that run something else: what a shell, an interpreter, xargs or a task runner would run."""

import re

from swc_runtime.engine.effects import Words
from swc_runtime.engine.programs.environment import assign, split_assignment
from swc_runtime.engine.programs.options import Arguments
from swc_runtime.engine.programs.scripts import inline_code, person_mentioned
from swc_runtime.engine.programs.table import PROGRAMS
from swc_runtime.engine.programs.table.toolchains import (
    ACTING_TASKS,
    CHECKING_TASKS,
    FIXING_TASKS,
    JVM_REPORTS,
)
from swc_runtime.engine.programs.table.wrappers import PROJECT_TOOL_FOLDERS, PYTHON_MODULES, TOOL_FOLDERS
from swc_runtime.engine.programs.usage import UNKNOWN, Usage

_STREAMS = ("-", "/dev/stdin", "/dev/fd/", "/proc/self/fd/")
_PROJECT_ENDINGS = tuple(f"/{folder}" for folder in PROJECT_TOOL_FOLDERS)
_SCRIPT_ENDINGS = (".py", ".js", ".mjs", ".cjs", ".ts", ".sh", ".bash", ".rb", ".pl", ".php")
_CHECKING_MODULES = ("py_compile", "compileall", "build", "doctest")
_FIXING_FLAGS = ("--fix", "--write", "-u", "--update", "--updateSnapshot", "--update-snapshots")


def is_tool_folder(usage: Usage, written: str) -> bool:
    """Tell whether a program in this folder is taken to be what its name says."""
    folder = usage.setting.local(written)
    inside = not folder.startswith(("/", "~")) and UNKNOWN not in folder and ".." not in folder.split("/")
    return folder in TOOL_FOLDERS or (inside and f"/{folder}".endswith(_PROJECT_ENDINGS))


def path_forms(path: str) -> Words:
    """Return the ways to run the program at a path: `./bin/x` and `bin/x`, but only `./x`."""
    if path.startswith(("/", "../")):
        return (path,)
    bare = path.removeprefix("./")
    return (f"./{bare}", bare) if "/" in bare else (f"./{bare}",)


def _is_stream(path: str) -> bool:
    return path == "-" or path.startswith(_STREAMS[1:])


def _mention(usage: Usage, words: list[str]) -> None:
    usage.paths += [("mention", word) for word in words]


def _mention_arguments(usage: Usage, operands: list[str]) -> None:
    """Note the files that a script is given. To run the script itself is not to read it."""
    is_script = bool(operands) and operands[0].endswith(_SCRIPT_ENDINGS)
    _mention(usage, operands[is_script:])


def shell(usage: Usage, arguments: Arguments, words: Words) -> Words:
    first, rest = "".join(arguments.operands[:1]), arguments.operands[1:]
    if arguments.has("dry"):
        _mention(usage, arguments.operands)
    elif first.startswith("+"):
        usage.opaque = "its shell is given `+` options"
    elif arguments.has("inline"):
        usage.scripts.append((first, tuple(rest)))
    elif first and not _is_stream(first) and not arguments.has("stdin"):
        usage.raise_to("other")
        _mention_arguments(usage, arguments.operands)
        usage.spellings += [*((form, *rest) for form in path_forms(first)), words]
    elif first.startswith("/dev/fd/") or UNKNOWN in (usage.setting.stdin or UNKNOWN):
        usage.opaque = "it hands a shell commands that are not known until it runs"
    else:
        usage.scripts.append((usage.setting.stdin or "", ()))
    return ()


def source(usage: Usage, arguments: Arguments, words: Words) -> Words:
    path = "".join(arguments.operands[:1])
    folder, _, name = path.rpartition("/")
    if _is_stream(path):
        usage.opaque = "it hands the shell commands that are not known until it runs"
    elif name != "activate" or not is_tool_folder(usage, folder):
        usage.raise_to("other")
        usage.paths.append(("read", path))
    return ()


def trap(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if len(arguments.operands) > 1 and arguments.operands[0] != "-":
        usage.scripts.append((arguments.operands[0], ()))
    return ()


def xargs(usage: Usage, arguments: Arguments, words: Words) -> Words:
    usage.fed_by = "elsewhere" if arguments.has("read") else "stdin"
    command = arguments.operands or ["echo"]
    given = usage.setting.stdin or UNKNOWN
    plain = not arguments.has("read", "delimiter") and not any(mark in given for mark in "\\'\"")
    names = given.split() if plain else [UNKNOWN]
    for mark in arguments.values("replace"):
        name = names[0] if len(names) == 1 else UNKNOWN
        return tuple(word.replace(mark or "{}", name) for word in command)
    return (*command, *names)


def runner(usage: Usage, arguments: Arguments, words: Words) -> Words:
    """Look through `uv run` and its like, which also take a script or a module."""
    command = tuple(arguments.operands)
    if arguments.has("module"):
        return ("python", "-m", *command)
    return ("python", *command) if command and (command[0].endswith(".py") or command[0] == "-") else command


def fetcher(usage: Usage, arguments: Arguments, words: Words) -> Words:
    """Look through `npx` and its like, which install any package that is named to them."""
    if not arguments.operands:
        return ()
    name, *rest = arguments.operands
    name = re.sub(r"(?<=.)(@|==)[\w.^~]+$", "", name)
    if name in PROGRAMS and PROGRAMS[name].kind == "reads":
        usage.raise_to("other")
    return (name, *rest)


def embedded(usage: Usage, arguments: Arguments, words: Words) -> Words:
    """Read `uv pip install`, to which a rule about `pip install` applies, though not the other way round."""
    usage.spellings += [words[1:], words]
    return ()


def interpreter(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if arguments.has("version") and not arguments.operands and not arguments.has("inline"):
        return ()
    usage.raise_to("checks" if arguments.has("check") else "other")
    _mention_arguments(usage, arguments.operands)
    person_mentioned(usage, " ".join(arguments.operands))
    for role, code, spellings in arguments.options:
        if role == "inline":
            usage.raise_to("rewrites", *spellings)
            _read_code(usage, code)
        elif role == "in-place":
            usage.raise_to("rewrites", *spellings)
            usage.paths += [("edit", file) for file in arguments.operands]
    piped = usage.setting.stdin is not None and not arguments.has("check")
    if not arguments.has("inline") and (_is_stream(arguments.operands[0]) if arguments.operands else piped):
        usage.raise_to("rewrites", "-")
        _read_code(usage, usage.setting.stdin or "")
    return ()


def _read_code(usage: Usage, code: str) -> None:
    inline_code(usage, code)
    _mention(usage, re.findall(r"""(?<=['"])[\w./~-]+(?=['"])""", code))


def python(usage: Usage, arguments: Arguments, words: Words) -> Words:
    # All that follows `-m NAME` or `-c CODE` belongs to that program, not to Python.
    option = next((each for each in arguments.options if each.role in ("module", "inline")), None)
    if option is None and _is_django_check(arguments.operands):
        usage.raise_to("checks")
        return ()
    if option is None or option.role == "inline":
        return interpreter(usage, arguments, words)
    typed = option.spellings[-1]
    rest = words[words.index(typed) + (2 if typed.endswith("m") else 1) :]
    usage.spellings.append(("python", "-m", option.value, *rest))
    package, _, inner = option.value.partition(".")
    if package in ("swc", "swc_runtime"):
        return ("swc", *rest) if inner in ("", "__main__", "cli", "cli.app") else ("swc", "hook", *rest)
    if option.value in PYTHON_MODULES:
        return (option.value, *rest)
    if option.value == "json.tool":
        files = [word for word in rest if not word.startswith("-") and not word.isdecimal()]
        usage.paths += [("read", file) for file in files[:1]]
        for file in files[1:]:
            usage.output(file, file)
    else:
        usage.raise_to("checks" if option.value in _CHECKING_MODULES else "other")
    return ()


def _is_django_check(operands: list[str]) -> bool:
    script, command = [*operands, "", ""][:2]
    tries = command == "makemigrations" and "--dry-run" in operands
    return script == "manage.py" and (command in ("test", "check", "showmigrations") or tries)


def _task(usage: Usage, name: str) -> None:
    """Judge a make target or a package script by the words in its name."""
    parts = set(re.findall("[a-z]+2e|[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    fixes = bool(parts & FIXING_TASKS) and "check" not in parts
    usage.alters_tree |= fixes
    checks = parts & CHECKING_TASKS and not fixes and not parts & ACTING_TASKS
    usage.raise_to("checks" if checks else "other")


def tasks(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if arguments.has("dry"):
        return ()
    usage.raise_to("checks")
    names = [name for value in arguments.values("task") for name in value.split(",")]
    for word in [] if names else arguments.operands:
        if assignment := split_assignment(word):
            assign(usage, *assignment)
        elif not word.isdecimal() and word != "run":
            names.append(word)
    for name in [] if arguments.has("check") else names:
        _task(usage, name)
    return ()


def jvm_tasks(usage: Usage, arguments: Arguments, words: Words) -> Words:
    """Read Maven and Gradle, whose own tasks for reports and for cleaning keep to the build folder."""
    arguments.operands = [name for name in arguments.operands if not re.fullmatch(JVM_REPORTS, name)]
    return tasks(usage, arguments, words)


def package_manager(usage: Usage, arguments: Arguments, words: Words) -> Words:
    """Read `yarn lint` and `pnpm vitest`: a script or an installed program, with no `run` before it."""
    manager, operands = words[0], arguments.operands
    if words[1:] == ("-v",) or (operands and f"{manager} {operands[0]}" in PROGRAMS):
        return ()
    if manager == "yarn" and operands[:1] == ["workspace"]:
        return (manager, *operands[2:])
    if manager == "npm" or not operands:
        usage.raise_to("other")
        return ()
    program = PROGRAMS.get(operands[0])
    return tuple(operands) if program and program.kind != "reads" else (manager, "run", *operands)


def package_script(usage: Usage, arguments: Arguments, words: Words) -> Words:
    manager, subcommand, *rest = words
    if subcommand == "run" and rest[:1] == ["test"]:
        return (manager, *rest)
    if subcommand == "test" or arguments.operands:
        _task(usage, "test" if subcommand == "test" else arguments.operands[0])
    for word in rest:
        if word in _FIXING_FLAGS or word.startswith(("--script-shell", "--node-options")):
            usage.raise_to("other", word)
            usage.alters_tree = True
    return ()


def forwarding(usage: Usage, arguments: Arguments, words: Words) -> Words:
    """Read `cargo fmt -- --check`, whose flag is for the program behind it."""
    checks = "--check" in words
    usage.raise_to("checks" if checks else "other")
    usage.alters_tree |= not checks
    return ()
