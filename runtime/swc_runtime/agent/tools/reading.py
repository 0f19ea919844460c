"""Read, Glob and Grep."""

import os
import re
import time
from collections.abc import Callable, Iterator
from typing import TypeAlias

from swc_runtime.agent.tools.catalogue import ToolError
from swc_runtime.agent.tools.workspace import Workspace, files_under, lines_of, numbered
from swc_runtime.effects.shell.braces import expand_braces
from swc_runtime.engine.decision import is_cache
from swc_runtime.engine.patterns import PathSet
from swc_runtime.engine.programs.searching import type_globs
from swc_runtime.runs.types import Record

_USUAL_LINES = 2000
_SEARCH_SECONDS = 30
_Search: TypeAlias = Callable[[str], bool]


def read(space: Workspace, arguments: Record) -> str:
    path = space.resolve(arguments["file_path"])
    if os.path.isdir(path):
        entries = sorted(each.name + "/" * each.is_dir() for each in os.scandir(path))
        return _listed(space, iter(entries), "The folder is empty.")
    lines = lines_of(space.load(path))
    start = max(arguments.get("offset", 1) - 1, 0)
    stop = start + (arguments.get("limit") or _USUAL_LINES)
    shown, _ = space.fitting(numbered(lines, start, stop))
    if not shown:
        return f"The file has only {len(lines)} lines." if lines else "The file is empty."
    if (end := start + len(shown)) < len(lines):
        shown.append(f"[The file has {len(lines)} lines. Read on with offset={end + 1}.]")
    return "\n".join(shown)


def glob(space: Workspace, arguments: Record) -> str:
    pattern = arguments["pattern"]
    fixed = os.path.dirname(re.split(r"[*?{]", pattern, maxsplit=1)[0])
    folder = space.paths.real(space.paths.from_tool(fixed, space.resolve(arguments.get("path", "."))))
    rest = pattern[len(fixed) :].lstrip("/") or "*"
    files = _files(space, folder, "Glob", [f"./{rest}" if fixed else rest])
    return _listed(space, map(space.paths.name, files), "No file matches.")


def grep(space: Workspace, arguments: Record) -> str:
    path = space.resolve(arguments.get("path", "."))
    globs = [
        each
        for word in arguments.get("glob", "").split()
        for each in ([word] if "{" in word else word.split(","))
    ]
    globs = globs or list(type_globs(arguments.get("type", "")))
    files = _files(space, path, "Grep", globs) if os.path.isdir(path) else iter([path])
    if not os.path.isdir(path):
        space.load(path)
    try:
        found = _matches(space, files, _searcher(arguments), arguments)
        return _listed(space, found, "Nothing matches.", arguments.get("head_limit") or None)
    except TimeoutError as error:
        raise ToolError("The search took too long. Use a simpler pattern, or a smaller folder.") from error


def _searcher(arguments: Record) -> _Search:
    # Unlike `re`, this takes ripgrep's character classes, and can be stopped when a pattern backtracks.
    import regex

    flags = regex.MULTILINE | (regex.IGNORECASE if arguments.get("-i") else 0)
    try:
        pattern = regex.compile(arguments["pattern"], flags)
    except regex.error:
        # Small models search for code as it is written, such as `total(`.
        pattern = regex.compile(regex.escape(arguments["pattern"]), flags)
    deadline = time.monotonic() + _SEARCH_SECONDS

    def search(text: str) -> bool:
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return pattern.search(text, timeout=left, concurrent=True) is not None

    return search


def _matches(space: Workspace, files: Iterator[str], search: _Search, arguments: Record) -> Iterator[str]:
    before, after = (arguments.get(flag) or arguments.get("-C") or 0 for flag in ("-B", "-A"))
    mode = arguments.get("output_mode", "content")
    for path in files:
        try:
            lines = lines_of(space.load(path))
        except (ToolError, OSError):
            continue
        if not search("\n".join(lines)):
            continue
        name = space.paths.name(path)
        if mode == "content":
            for at, mark in _around_hits(lines, search, before, after):
                yield f"{name}{mark}{at + 1}{mark}{lines[at]}"
        elif any(map(search, lines)):
            yield f"{name}:{sum(1 for line in lines if search(line))}" if mode == "count" else name


def _around_hits(lines: list[str], search: _Search, before: int, after: int) -> Iterator[tuple[int, str]]:
    """Yield the index of each line to show, with `:` if it matches and `-` if it is near one that does."""
    shown = wanted = 0
    for at, line in enumerate(lines):
        if search(line):
            yield from ((near, "-") for near in range(max(at - before, shown), at))
            yield at, ":"
            shown, wanted = at + 1, at + 1 + after
        elif at < wanted:
            yield at, "-"
            shown = at + 1


def _files(space: Workspace, folder: str, tool: str, globs: list[str]) -> Iterator[str]:
    """Yield the files that match, less links, caches, and those that git ignores or the judge denies."""
    if not os.path.isdir(folder):
        raise ToolError(f"There is no folder {space.paths.name(folder)}.")
    everything = ["*"] if all(each.startswith("!") for each in globs) else []
    wanted = PathSet((*everything, *(each for text in globs for each in expand_braces(text))))
    for path in sorted(files_under(folder)):
        within = path[len(folder) :].lstrip(os.sep)
        if wanted.matches(within) and not is_cache(within) and space.may_read(path, tool):
            yield path


def _listed(space: Workspace, lines: Iterator[str], nothing: str, most: int | None = None) -> str:
    shown, more = space.fitting(lines, most)
    return "\n".join([*shown, *["[There are more. Ask for something narrower.]"] * more]) or nothing
