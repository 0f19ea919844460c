"""The finer points of git: settings, the files that a diff shows, and the commands that discard work."""

from swc_runtime.engine.effects import Words
from swc_runtime.engine.programs.options import Arguments
from swc_runtime.engine.programs.scripts import script_and_files
from swc_runtime.engine.programs.searching import name_files, search
from swc_runtime.engine.programs.table.git import HARMLESS_SETTINGS
from swc_runtime.engine.programs.usage import UNKNOWN, Usage, Walk


def git(usage: Usage, arguments: Arguments, words: Words) -> Words:
    for role, value, spellings in arguments.options:
        key, _, setting = value.lower().partition("=")
        if role in ("setting", "elsewhere") and key.startswith("alias."):
            usage.opaque = "it makes one git command stand for another"
        elif role == "elsewhere":
            usage.object(f"{spellings[0]} changes what git runs or works on")
        elif role == "setting" and not key.startswith(HARMLESS_SETTINGS):
            idle = setting in ("", "cat", "false", "true") and ("pager" in key or "editor" in key)
            if not idle:
                usage.object(f"it sets {key}, which can change what git runs")
    return ()


def _listed(*command: str) -> Walk:
    return Walk(".", git=command)


def git_objects(usage: Usage, arguments: Arguments, words: Words) -> Words:
    """Note the files that are named as `REVISION:PATH`."""
    if not arguments.has("summary"):
        paths = [each.rpartition(":")[2] for each in arguments.operands if ":" in each and each[:2] != ":("]
        usage.paths += [
            ("read" if path.startswith(".") and "/" in path[:3] else "top", path) for path in paths
        ]
    return ()


def git_diff(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if arguments.has("no-index"):
        usage.walks += [("read", Walk(path)) for path in arguments.operands]
        return ()
    usage.paths += [("read", each.rpartition(":")[2]) for each in arguments.values("range")]
    subcommand = words[1]
    own = arguments.operands[: len(arguments.operands) - len(arguments.after_dashes)]
    git_objects(usage, arguments, words)
    if subcommand == "show" and own and all(":" in each for each in own):
        return ()
    listing = ["ls-files"]
    if subcommand in ("diff", "show", "log") and UNKNOWN not in "".join(words):
        chosen = [word for word in words if word in ("--cached", "--staged", "--all") or word[1:].isdecimal()]
        counts = [f"-n{count}" for count in arguments.values("count") if count.isdecimal()]
        chosen = [word for word in chosen if word.startswith("-")] + counts
        listing = [subcommand, "--name-only", "--format=", "--relative", *chosen, *own]
        listing += ["--", *arguments.after_dashes] if arguments.after_dashes else []
    shows_lines = subcommand in ("diff", "show") and not arguments.has("summary", "names")
    if shows_lines or arguments.has("full"):
        usage.walks.append(("read", _listed(*listing)))
        usage.paths += [("mention", each) for each in arguments.operands]
    elif arguments.has("names"):
        usage.walks.append(("name", _listed(*listing)))
        usage.prints = "names"
    elif (formats := set(arguments.values("format"))) and formats <= {"%H", "%h", "format:%H", "format:%h"}:
        usage.prints = "facts"
    return ()


def _tracked(pathspecs: list[str]) -> Walk:
    return _listed("ls-files", "--", *(() if UNKNOWN in "".join(pathspecs) else pathspecs))


def git_files(usage: Usage, arguments: Arguments, words: Words) -> Words:
    walk = _tracked(arguments.operands)
    if arguments.has("untracked"):
        walk = Walk(".", ignored="--exclude-standard" not in words or "-i" in words or "--ignored" in words)
    name_files(usage, walk, [])
    return ()


def git_grep(usage: Usage, arguments: Arguments, words: Words) -> Words:
    _, rest = script_and_files(arguments)
    pathspecs = set(arguments.after_dashes)
    paths = [each for each in rest if each in pathspecs or usage.setting.exists(each)]
    if arguments.has("untracked"):
        search(usage, arguments, Walk("."), paths)
    else:
        search(usage, arguments, _tracked(paths), [])
    return ()


def git_config(usage: Usage, arguments: Arguments, words: Words) -> Words:
    operands = arguments.operands
    asks = arguments.has("list") or operands[:1] in (["get"], ["list"])
    sets = not asks and (len(operands) > 1 or operands == ["edit"])
    usage.paths += [("write" if sets else "read", file) for file in arguments.values("file")]
    if sets:
        usage.raise_to("other")
    if sets and "core.hookspath" in map(str.lower, operands):
        usage.paths.append(("write", ".git/hooks"))
    return ()


def git_push(usage: Usage, arguments: Arguments, words: Words) -> Words:
    for refspec in arguments.operands:
        if refspec.startswith(("+", ":")):
            usage.raise_to("destroys", "--force" if refspec[0] == "+" else "--delete", refspec)
    return ()


def _discard(usage: Usage, paths: list[str], *spellings: str) -> None:
    usage.raise_to("destroys", *spellings)
    usage.paths += [("restore", path) for path in paths]


def git_checkout(usage: Usage, arguments: Arguments, words: Words) -> Words:
    named = [each for each in arguments.operands if usage.setting.exists(each) or "*" in each or each == "."]
    named = [] if arguments.has("branch") else named or arguments.operands[1:]
    if paths := arguments.after_dashes or named:
        _discard(usage, paths, "--", *paths)
    return ()


def git_restore(usage: Usage, arguments: Arguments, words: Words) -> Words:
    usage.raise_to("other")
    if arguments.has("worktree") or not arguments.has("staged"):
        _discard(usage, arguments.operands, "--worktree" if arguments.has("staged") else "restore")
    return ()


def git_clean(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if not arguments.has("dry"):
        usage.raise_to("destroys", "clean")
        standard = () if arguments.has("ignored") else ("--exclude-standard",)
        usage.walks.append(("delete", _listed("ls-files", "--others", *standard, "--", *arguments.operands)))
    return ()


def git_remove(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if not arguments.has("staged", "dry"):
        usage.alters_tree = True
        usage.paths += [("restore" if "*" in path else "delete", path) for path in arguments.operands]
        for option in arguments.options:
            if option.role == "deep":
                usage.raise_to("destroys", *option.spellings)
    return ()
