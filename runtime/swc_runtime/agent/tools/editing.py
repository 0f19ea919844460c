"""Edit and Write."""

import json
import os
import threading
import tomllib
import warnings
from contextlib import suppress
from itertools import islice

from swc_runtime.agent.tools.catalogue import ToolError
from swc_runtime.agent.tools.fitting import exactly, fitted, nearest, with_endings
from swc_runtime.agent.tools.workspace import Workspace, lines_of, numbered
from swc_runtime.runs.types import Record

_AROUND = 3
_LONGEST_CHECKED = 1_000_000
_MOST_COUNTED = 1000
_BOM = "\ufeff"
# The branches of a fork work at once, and neither's edit of a file may undo the other's.
_ONE_AT_A_TIME = threading.Lock()


def made_exact(space: Workspace, arguments: Record) -> Record:
    """Turn a loose edit into the exact one that it means, so that the judge measures what will be done."""
    old = arguments["old_string"]
    with suppress(ToolError, OSError, ValueError):
        text = space.load(space.resolve(arguments["file_path"]))
        if old and not exactly(old).search(text) and (exact := fitted(text, old, arguments["new_string"])):
            return {**arguments, "old_string": exact[0], "new_string": exact[1], "replace_all": False}
    return arguments


def edit(space: Workspace, arguments: Record) -> str:
    path, old, new = space.resolve(arguments["file_path"]), arguments["old_string"], arguments["new_string"]
    name = space.paths.name(path)
    with _ONE_AT_A_TIME:
        text = space.load(path) if old or os.path.exists(path) else ""
        if text and not old:
            raise ToolError("`old_string` is empty. Give the lines to replace, copied from the file.")
        found = list(islice(exactly(old).finditer(text), _MOST_COUNTED))
        if not found:
            lines = lines_of(text)
            passage = _passage(space, path, lines, nearest(lines, old), len(lines_of(old)))
            raise ToolError(
                f"`old_string` is not in {name}.{passage and f' The nearest lines are:{passage}'}"
            )
        if len(found) > 1 and not arguments.get("replace_all"):
            numbers = ", ".join(str(text.count("\n", 0, each.start()) + 1) for each in found[:10])
            advice = "Give more of the lines around it, or set `replace_all`."
            count = len(found) if len(found) < _MOST_COUNTED else "many"
            raise ToolError(f"`old_string` is in {name} {count} times, at lines {numbers}. {advice}")
        after = exactly(old).sub(lambda each: with_endings(new, text, each.start()), text)
        if after == text:
            raise ToolError("That edit changes nothing: `new_string` is the same as `old_string`.")
        space.store(path, after)
    passage = _passage(
        space, path, lines_of(after), text.count("\n", 0, found[0].start()), len(lines_of(new))
    )
    return f"Edited {name}.{passage and f' It now reads:{passage}'}{_syntax_error(name, after)}"


def write(space: Workspace, arguments: Record) -> str:
    path, content = space.resolve(arguments["file_path"]), arguments["content"]
    with _ONE_AT_A_TIME:
        with suppress(ToolError):
            before = space.load(path) if os.path.exists(path) else ""
            content = _BOM * before.startswith(_BOM) + with_endings(content.removeprefix(_BOM), before)
        space.store(path, content)
    name = space.paths.name(path)
    return f"Wrote {name}, {len(lines_of(content))} lines.{_syntax_error(name, content)}"


def _passage(space: Workspace, path: str, lines: list[str], start: int, count: int) -> str:
    if not space.may_read(path, "Read"):
        return ""
    shown, _ = space.fitting(numbered(lines, start - _AROUND, start + count + _AROUND), 40)
    return "".join(f"\n{line}" for line in shown)


def _syntax_error(name: str, text: str) -> str:
    """Say what is wrong with a Python, JSON or TOML file, if anything is."""
    if len(text) > _LONGEST_CHECKED:
        return ""
    try:
        if name.endswith((".py", ".pyi")):
            with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):
                compile(text.encode(errors="surrogateescape"), name, "exec", dont_inherit=True)
        elif name.endswith(".json"):
            json.loads(text.removeprefix(_BOM))
        elif name.endswith(".toml"):
            tomllib.loads(text.removeprefix(_BOM))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return f"\nThe file is saved, but has a syntax error: {error}. Mend that next."
    return ""
