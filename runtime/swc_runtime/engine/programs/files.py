"""Programs whose operands follow rules of their own: tar, dd, patch and a few more."""

from swc_runtime.engine.effects import Words
from swc_runtime.engine.programs.options import Arguments
from swc_runtime.engine.programs.searching import walk_of
from swc_runtime.engine.programs.usage import UNKNOWN, Usage


def tar(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if len(words) > 1 and words[1].isalpha():
        return ("tar", f"-{words[1].replace('f', '')}{'f' * ('f' in words[1])}", *words[2:])
    archives, folders = arguments.values("archive"), arguments.values("into") or ["."]
    if arguments.has("create"):
        usage.raise_to("other")
        usage.paths += [("write", archive) for archive in archives if archive != "-"]
        walk = walk_of(arguments, thorough=True)
        paths = [each if each.startswith("/") else f"{folders[-1]}/{each}" for each in arguments.operands]
        usage.walks += [("read", walk._replace(path=path)) for path in paths]
        return ()
    usage.paths += [("read", archive) for archive in archives]
    if not arguments.has("list") or (arguments.has("extract") and "-O" not in words):
        usage.raise_to("other")
        usage.alters_tree = True
        usage.paths += [("unpack", folder) for folder in folders]
    return ()


def jar(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if not {"t", "tf", "tvf", "-t", "-tf", "-tvf", "--list"}.intersection(words[1:2]):
        usage.raise_to("other")
    return ()


def dd(usage: Usage, arguments: Arguments, words: Words) -> Words:
    for word in words[1:]:
        name, _, path = word.partition("=")
        if name == "if":
            usage.paths.append(("read", path))
        elif name == "of" or UNKNOWN in name:
            usage.output(path or UNKNOWN, "dd")
    return ()


def chmod(usage: Usage, arguments: Arguments, words: Words) -> Words:
    # A mode such as `-x` looks like a flag.
    modes_and_files = [
        word for word in words[1:] if word not in ("-R", "-v", "-f", "-c", "--recursive", "--")
    ]
    usage.raise_to("other")
    usage.alters_tree = True
    usage.paths += [("touch", file) for file in modes_and_files[1:]]
    return ()


def mktemp(usage: Usage, arguments: Arguments, words: Words) -> Words:
    folders = arguments.values("folder-in")
    templates = [] if folders or arguments.has("scratch") else arguments.operands
    for path in [*templates, *(f"{folder}/tmp" for folder in folders if folder)]:
        if not usage.setting.is_scratch(path):
            usage.raise_to("files")
            usage.paths.append(("touch", path))
    return ()


def patch(usage: Usage, arguments: Arguments, words: Words) -> Words:
    if not arguments.has("dry"):
        usage.raise_to("rewrites", "patch")
        usage.paths += [("edit", file) for file in arguments.operands[:1]]
        if not arguments.has("patch") and not arguments.operands:
            usage.paths.append(("patch", "-"))
    return ()


def apply_patch(usage: Usage, arguments: Arguments, words: Words) -> Words:
    """Read Codex's editing tool in its shell form. The patch's own effects are judged, as the tool's are."""
    usage.alters_tree = True
    usage.paths.append(("patch-text", words[1]) if len(words) > 1 else ("patch", "-"))
    return ()
