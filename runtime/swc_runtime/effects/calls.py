"""From a tool call to its effects."""

import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from swc_runtime.effects.files import Files
from swc_runtime.effects.lines import changed_lines, replaced_lines
from swc_runtime.effects.paths import site_of
from swc_runtime.engine.effects import SOMEWHERE, Effects, ToolCall, Unparseable
from swc_runtime.engine.programs.usage import Walk
from swc_runtime.engine.tools import acts_like, canonical

_PATH = ("file_path", "filePath", "path", "notebook_path", "target_file", "file", "filename", "absolute_path")
_FOLDER = ("directory", "dir", "dir_path", "target_directory")
_OLD = ("old_string", "oldString", "oldText", "old_text", "old_str", "old")
_NEW = ("new_string", "newString", "newText", "new_text", "new_str", "new")
_CONTENT = ("content", "contents", "file_text", "text")
_PATCH = ("patchText", "patch", "diff", "input", "command")


class _Call:
    """A call's arguments, under whichever names its host gives them."""

    def __init__(self, call: ToolCall, files: Files) -> None:
        self.tool = call.tool.lower().rpartition("__")[2]
        self.is_mcp = canonical(call.tool).startswith("mcp__")
        self.arguments: Mapping[str, Any] = call.arguments
        self.sieves = call.sieves
        self.files = files
        self.cwd = files.paths.real(os.path.join(files.paths.site.root, call.cwd))

    def text(self, *names: str) -> str | None:
        return _text(self.arguments, names)

    def paths(self, *names: str, default: str | None = None) -> list[str]:
        """Return each path given under any of the names, since nobody knows which one the host will use."""
        given = [self.arguments[name] for name in names if self.arguments.get(name) not in (None, "")]
        texts = [each for value in given for each in (value if isinstance(value, list) else [value])]
        if not all(isinstance(text, str) for text in texts):
            raise ValueError("its path is not text")
        if not texts and default is None and not self.is_mcp:
            raise ValueError("it names no file")
        return [self.files.paths.from_tool(text, self.cwd) for text in texts or [default] * bool(default)]


def effects_of(call: ToolCall, root: str) -> Effects:
    """Break a call into what it would read, change and run, in the project at `root`."""
    reader = _READERS.get(acts_like(call.tool) or "")
    if reader is None:
        # No path will be held against the site, so the disk need not be asked about it.
        return Effects(call.tool, (), SOMEWHERE._replace(root=root))
    files = Files(site_of(root))
    try:
        reader(_Call(call, files))
    except ValueError as error:  # Also raised for a path that no file can have.
        files.add(Unparseable(str(error)))
    return Effects(call.tool, tuple(files.parts), files.paths.site)


def _text(arguments: Mapping[str, Any], names: tuple[str, ...]) -> str | None:
    return next((arguments[name] for name in names if isinstance(arguments.get(name), str)), None)


def _read(call: _Call) -> None:
    given = sorted(call.arguments.items())
    portion = ",".join(f"{name}={value}" for name, value in given if value and name not in (*_PATH, "paths"))
    for path in call.paths(*_PATH, "paths"):
        call.files.read(path, portion)


def _grep(call: _Call) -> None:
    globs = (call.text("glob", "include", "file_pattern") or "").split()
    globs = [each for glob in globs for each in ([glob] if "{" in glob else glob.split(","))]
    if not globs and (file_type := call.text("type")):
        from swc_runtime.engine.programs.searching import type_globs

        globs += type_globs(file_type)
    for path in call.paths(*_PATH, *_FOLDER, "paths", default="."):
        # Hosts search with ripgrep, and tell it to take in hidden files.
        selection = ("!*",) if call.sieves else (*globs, "!.git")
        call.files.search(Walk(path, ignored=False, globs=selection, skips_links=True))


def _glob(call: _Call) -> None:
    fixed = (call.text("pattern", "glob_pattern") or "").replace("{", "*").replace("?", "*").partition("*")[0]
    for path in call.paths(*_PATH, *_FOLDER, default="."):
        call.files.list_names(call.files.paths.from_tool(os.path.dirname(fixed), path))


def _edit(call: _Call) -> None:
    patch = call.text(*_PATCH)
    if patch is not None and ("\n" in patch or "patch" in call.tool):
        from swc_runtime.effects.patches import apply_patch

        apply_patch(call.files, patch, call.cwd)
        if call.text(*_PATH) is None:
            return
    replacements = list(_replacements(call.arguments))
    for path in call.paths(*_PATH):
        text = call.files.text(path)
        if call.arguments.get("dryRun") is True and call.is_mcp:
            call.files.read(path)
        elif "new_source" in call.arguments or "cell_id" in call.arguments:
            new = "" if call.text("edit_mode") == "delete" else call.text("new_source")
            call.files.change(path, "edit", changed_lines(_cell(text, call.arguments), new))
        elif "insert" in call.tool:
            call.files.change(path, "edit", changed_lines("", call.text(*_NEW, *_CONTENT)))
        elif call.tool == "edit" and not replacements and (whole := call.text(*_CONTENT)) is not None:
            call.files.write(path, whole, "edit" if os.path.exists(path) else "write")
        else:
            creates = not os.path.exists(path) and any(not old for old, _, _ in replacements)
            lines = replaced_lines(text, replacements, call.files.effort) if replacements else None
            call.files.change(path, "write" if creates else "edit", lines)


def _replacements(arguments: Mapping[str, Any]) -> Iterator[tuple[str, str, bool]]:
    several = arguments.get("edits") or arguments.get("patches") or []
    if not isinstance(several, list) or not all(isinstance(each, dict) for each in several):
        raise ValueError("its edits are not a list of replacements")
    for each in (arguments, *several):
        old, new = _text(each, _OLD), _text(each, _NEW)
        if old is not None or new is not None:
            everywhere = each.get("replace_all") or each.get("replaceAll")
            yield old or "", new or "", bool(everywhere) or each.get("expected_replacements", 1) != 1


def _cell(notebook: str | None, arguments: Mapping[str, Any]) -> str | None:
    """Return the text of the cell that a notebook edit replaces."""
    import json

    if arguments.get("edit_mode") == "insert" or notebook == "":
        return ""
    wanted = arguments.get("cell_id", f"cell-{arguments.get('cell_number', 0)}")
    try:
        cells = enumerate(json.loads((notebook or "").removeprefix("\ufeff"))["cells"])
        found = (cell["source"] for at, cell in cells if wanted in (cell.get("id"), f"cell-{at}", str(at)))
        return "".join(next(found, ""))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _write(call: _Call) -> None:
    if call.tool == "move_file":
        for source in call.paths("source"):
            for target in call.paths("destination"):
                call.files.copy(source, target, move=True)
        return
    for path in call.paths(*_PATH):
        if call.tool.startswith("delete"):
            call.files.delete(path)
        elif call.tool == "create_directory":
            call.files.change_folder(path, "write", 0)
        else:
            call.files.write(path, call.text(*_CONTENT))


def _shell(call: _Call) -> None:
    from swc_runtime.effects.shell.evaluation import evaluate

    line = call.arguments.get("command", call.arguments.get("cmd"))
    if isinstance(line, list) and all(isinstance(word, str) for word in line):
        import shlex

        line = shlex.join(line)
    if not isinstance(line, str):
        raise ValueError("it gives no command")
    for folder in call.paths("workdir", "working_directory", "cwd", default="."):
        evaluate(call.files, line, folder)


_READERS: dict[str, Callable[[_Call], None]] = {
    "Read": _read,
    "Grep": _grep,
    "Glob": _glob,
    "Edit": _edit,
    "Write": _write,
    "Bash": _shell,
}
