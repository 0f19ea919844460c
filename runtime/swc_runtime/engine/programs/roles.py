"""What each role in the table of programs means for a command that has it."""

from swc_runtime.engine.effects import Kind, Words
from swc_runtime.engine.programs.environment import show
from swc_runtime.engine.programs.options import Arguments, Option
from swc_runtime.engine.programs.program import Program
from swc_runtime.engine.programs.usage import Usage, Walk

_CHANGES = ("write", "edit", "delete", "folder", "touch", "unpack", "patch", "database")
_KINDS: dict[str, Kind] = {"fixes": "other", "rewrites": "rewrites", "destroys": "destroys"}
_TRANSFERS = ("copy", "move", "link")


def apply_flags(usage: Usage, arguments: Arguments, dry: bool) -> None:
    for option in arguments.options:
        if option.role in ("runs", "runs-value"):
            usage.raise_to("other", *option.spellings)
            usage.distant += [option.value] * (option.role == "runs-value")
        elif option.role not in _KINDS:
            _apply_value(usage, option, dry)
        elif not dry:
            usage.alters_tree |= option.role == "fixes"
            usage.raise_to(_KINDS[option.role], *option.spellings)


def apply_operands(usage: Usage, program: Program, arguments: Arguments, name: str, dry: bool) -> Words:
    """Give each operand its role, and return the command that they spell, if they do."""
    roles = ["folder"] if arguments.has("folders") else program.operands.split()
    operands = arguments.operands or program.default.split()
    if roles[0] in _TRANSFERS:
        if not dry:
            _transfer(usage, roles[0], arguments)
        return ()
    for index, operand in enumerate(operands):
        role = roles[min(index, len(roles) - 1)]
        role = "shell" if role == "command" and arguments.has("as-shell") else role
        if role == "command" and operand not in ("-c", "--command"):
            return () if dry else tuple(operands[index:])
        if role in ("shell", "command"):
            usage.scripts.append((" ".join(operands[index + (role == "command") :]), ()))
            break
        # A lone role is the program's whole job. A later one is a danger that only the operand spells.
        _apply_value(usage, Option(role, operand, (name if len(roles) == 1 else operand,)), dry)
    return ()


def _apply_value(usage: Usage, option: Option, dry: bool) -> None:
    role, value, _ = option
    if role == "chdir":
        usage.directories.append(value)
    elif role in ("shell", "code"):
        usage.scripts.append((value, ()))
    elif role == "distant":
        usage.distant.append(value)
    elif role in ("variable", "environment") or (role == "passed" and "=" not in value):
        show(usage, "*" if role == "environment" else value)
    elif role == "strip" and value.isdecimal():
        usage.strip = int(value[:3])
    elif role == "query":
        from swc_runtime.engine.programs.scripts import query

        query(usage, value)
    else:
        _apply_path(usage, option, dry)


def _apply_path(usage: Usage, option: Option, dry: bool) -> None:
    role, path, spellings = option
    if role in ("read", "list", "mention", "manifest") or (role in _CHANGES and not dry):
        usage.paths.append((role, path))
    elif role == "scriptfile":
        usage.paths.append(("read", path))
    elif role == "output":
        usage.output(path, *spellings)
    elif role == "fixed" and (usage.alters_tree or usage.kind == "reads"):
        usage.paths.append(("fix" if usage.alters_tree else "mention", path))
    elif role == "consume":
        usage.paths += [("read", path)] if dry else [("read", path), ("delete", path)]
    elif role == "tree":
        usage.walks.append(("read", Walk(path)))
    elif role == "attachment" and "@" in path:
        usage.paths.append(("mention", path.partition("@")[2]))
    elif role == "scrap" and not usage.setting.is_scratch(path):
        usage.raise_to("destroys", *spellings)
        usage.paths.append(("delete", path))


def _transfer(usage: Usage, how: str, arguments: Arguments) -> None:
    how = next((each for each in ("symlink", "link") if arguments.has(each)), how)
    sources, targets = arguments.operands, [f"{folder}/" for folder in arguments.values("target")]
    if not targets:
        sources, targets = (sources[:-1], sources[-1:]) if len(sources) > 1 else (sources, ["./"])
    for source in sources:
        if source.startswith("/dev/") and not usage.setting.is_scratch(targets[-1]):
            usage.raise_to("rewrites", source)  # A copy of a stream is a redirect by another name.
        # `-T` copies a folder's contents, as a source that ends in `/.` does.
        usage.transfers.append((how, f"{source}/." if arguments.has("onto") else source, targets[-1]))
