"""Programs that walk folders: which files grep, ripgrep, find and their like would visit."""

from collections.abc import Iterator
from itertools import takewhile

from swc_runtime.engine.effects import Words
from swc_runtime.engine.programs.options import Arguments
from swc_runtime.engine.programs.scripts import script_and_files
from swc_runtime.engine.programs.table.toolchains import FILE_TYPES
from swc_runtime.engine.programs.usage import UNKNOWN, Usage, Walk

_FIND_VALUES = [
    "-name",
    "-iname",
    "-path",
    "-ipath",
    "-wholename",
    "-regex",
    "-iregex",
    "-lname",
    "-type",
    "-size",
    "-perm",
    "-user",
    "-group",
    "-newer",
    "-newermt",
    "-mtime",
    "-mmin",
    "-ctime",
    "-cmin",
    "-atime",
    "-amin",
    "-maxdepth",
    "-mindepth",
    "-printf",
    "-regextype",
]


def type_globs(name: str) -> Words:
    return tuple(FILE_TYPES.get(name, "*").split())


def _any_case(glob: str) -> str:
    if "[" in glob:
        return "*"
    return "".join(f"[{each.lower()}{each.upper()}]" if each.isalpha() else each for each in glob)


def walk_of(arguments: Arguments, *, thorough: bool) -> Walk:
    """Read a searcher's filters. A `thorough` one visits hidden and ignored files unasked."""
    globs: list[str] = []
    own_types = arguments.has("new-type")
    for role, value, _ in arguments.options:
        written = {
            "include": (value,),
            "any-case": (_any_case(value),),
            "extension": (f"*.{value.lstrip('.')}",),
            "type": () if own_types else type_globs(value),
            "exclude": (f"!{value}",),
            "exclude-dir": (f"!{value.rstrip('/')}/",),
        }
        globs += written.get(role, ())
    level = 2 if thorough or arguments.has("everything") else len(arguments.values("unrestricted"))
    depths = [int(value) for value in arguments.values("depth") if value.isdecimal()]
    return Walk(
        ".",
        hidden=level > 1 or arguments.has("hidden"),
        ignored=level > 0 or arguments.has("ignored"),
        globs=() if any(UNKNOWN in glob for glob in globs) else tuple(globs),
        follows_links=arguments.has("follow"),
        depth=depths[-1] if depths else None,
        skips_links=True,
    )


def search(usage: Usage, arguments: Arguments, walk: Walk, paths: list[str]) -> None:
    roles = ("read", "name") if arguments.has("names") else ("read",)
    usage.walks += [(role, walk._replace(path=path)) for path in paths or ["."] for role in roles]
    usage.prints = "names" if arguments.has("names") else ""


def grep(usage: Usage, arguments: Arguments, words: Words) -> Words:
    _, files = script_and_files(arguments)
    if arguments.has("deep", "follow") or "recurse" in arguments.values("directories"):
        search(usage, arguments, walk_of(arguments, thorough=True), files)
    elif files and arguments.has("names"):
        search(usage, arguments, Walk(".", depth=0), files)
    else:
        usage.paths += [("read", file) for file in files]
        usage.prints = "" if arguments.has("parts") else "lines"
    return ()


def ripgrep(usage: Usage, arguments: Arguments, words: Words) -> Words:
    walk = walk_of(arguments, thorough=words[0] == "ack")
    _, paths = script_and_files(arguments)
    if arguments.has("files"):
        name_files(usage, walk, arguments.operands)
    elif paths or usage.setting.stdin is None:
        search(usage, arguments, walk, paths)
    elif not arguments.has("parts"):
        usage.prints = "lines"
    return ()


def diff(usage: Usage, arguments: Arguments, words: Words) -> Words:
    walk = walk_of(arguments, thorough=True)._replace(depth=None if arguments.has("deep") else 1)
    usage.walks += [("read", walk._replace(path=path)) for path in arguments.operands]
    return ()


def name_files(usage: Usage, walk: Walk, paths: list[str]) -> None:
    usage.prints = "names"
    for path in paths or ["."]:
        usage.paths.append(("list", path))
        usage.walks.append(("name", walk._replace(path=path)))


def ls(usage: Usage, arguments: Arguments, words: Words) -> Words:
    walk = Walk(".", hidden=arguments.has("hidden"), depth=None if arguments.has("deep") else 1)
    name_files(usage, walk, arguments.operands)
    return ()


def fd(usage: Usage, arguments: Arguments, words: Words) -> Words:
    before = tuple(takewhile(lambda word: word not in ("-x", "--exec", "-X", "--exec-batch"), words))
    own, command = set(before), words[len(before) + 1 :]
    if arguments.has("exec") and not command:
        usage.opaque = "the command that it runs cannot be told from its flags"
    # The command's own flags are no filters.
    arguments.options = [option for option in arguments.options if option.spellings[-1] in own]
    paths = [operand for operand in arguments.operands if operand in own][1:]
    name_files(usage, walk_of(arguments, thorough=False), paths)
    if command:
        filled = tuple(UNKNOWN if "{" in word else word for word in command if word != ";")
        usage.commands.append(filled if UNKNOWN in filled else (*filled, UNKNOWN))
    return ()


def find(usage: Usage, arguments: Arguments, words: Words) -> Words:
    rest = [word for word in words[1:] if word not in ("-H", "-L", "-P", "-E", "--")]
    paths = list(takewhile(lambda word: not word.startswith(("-", "(", "!")), rest))
    expression = iter(rest[len(paths) :])
    tests: list[tuple[str, str]] = []
    for word in expression:
        tests.append((word, next(expression, "") if word in _FIND_VALUES else ""))
        _find_action(usage, word, expression)
    if usage.setting.wild and any(word.startswith(UNKNOWN) for word in [*paths, *dict(tests)]):
        usage.object("an argument that is not known until it runs may be an action")
    depth = dict(tests).get("-maxdepth", "")
    walk = Walk(".", globs=_find_globs(tests), follows_links="-L" in words or "-follow" in words)
    name_files(usage, walk._replace(depth=int(depth) if depth.isdecimal() else None), paths)
    if "-delete" in dict(tests):
        usage.walks += [("delete", each) for _, each in usage.walks]
    if usage.commands or "-printf" in dict(tests):
        usage.prints = ""
    return ()


def _find_action(usage: Usage, word: str, expression: Iterator[str]) -> None:
    if word in ("-exec", "-execdir", "-ok", "-okdir"):
        command: list[str] = []
        for each in expression:
            if each == ";" or (each == "+" and command[-1:] == [UNKNOWN]):
                break
            command.append(each.replace("{}", UNKNOWN))
        usage.commands.append(tuple(command))
    elif word in ("-fprint", "-fprint0", "-fprintf", "-fls"):
        usage.output(next(expression, ""), word)
    elif word == "-delete":
        usage.raise_to("destroys", word)


def _find_globs(tests: list[tuple[str, str]]) -> Words:
    """Return globs that cover at least the files that the expression selects."""
    words = [word for word, _ in tests]
    acting = next((at for at, word in enumerate(words) if word.startswith(("-exec", "-ok", "-del"))), None)
    if "," in words or (acting is not None and {"-o", "-or"} & set(words[acting:])):
        return ()
    includes: list[str] = []
    excludes: list[str] = []
    branches: list[list[str]] = [[]]
    for before, (word, value) in zip(["", *words], tests[:acting], strict=False):
        negated = before in ("!", "-not")
        if UNKNOWN in value or (word == "(" and negated):
            return ()
        if word in ("-o", "-or"):
            branches.append([])
        elif word in ("-name", "-iname") and not negated:
            branches[-1].append(value if word == "-name" else _any_case(value))
        elif word == "-name" or (word == "-path" and negated):
            excludes.append("!" + (value[1:] if value.startswith("./") else value.replace("*/", "**/", 1)))
        elif word == "-prune":
            branches[-1] = ["/"]  # Matches no file.
    if all(branches):
        includes = [branch[0] for branch in branches]
    return (*includes, *(excludes if len(branches) == 1 else ()))
