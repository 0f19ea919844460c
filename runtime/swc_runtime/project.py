"""A project: its root, its `.swc/config.toml` and its workflows. Also where swc keeps its own state."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from swc_runtime.engine.records import NamedTuple

WORKFLOW_SUFFIXES = (".sw", ".json")
MAX_SETTINGS = 50_000_000
"""Characters in a host's JSON settings, some of which also hold its history."""
MAX_CONFIG = 200_000
_MOST_DOTS = 500
_KEYS = ("default", "policy", "servers")
_Parsed = TypeVar("_Parsed")


class ProjectError(Exception):
    """The project's settings cannot be used. The message names the file and the cause."""


class Config(NamedTuple):
    """`.swc/config.toml`.

    `policy` holds `std.NAME` or an absolute path for each library. `servers` holds the `[servers.NAME]`
    tables, each shaped like an entry of `mcpServers`. `table` is the whole file.
    """

    default: str | None
    policy: tuple[str, ...]
    servers: Mapping[str, Mapping[str, Any]]
    table: Mapping[str, Any]


class Project(NamedTuple):
    """`root` is absolute, with links resolved."""

    root: str

    @property
    def config_file(self) -> str:
        return os.path.join(self.root, ".swc", "config.toml")

    @property
    def workflows_folder(self) -> str:
        return os.path.join(self.root, ".swc", "workflows")

    def config(self) -> Config:
        """Read the settings. A project without the file has none."""
        table = _read_toml(self.config_file)
        _refuse_misspellings(self.config_file, table)
        default, policy, servers = table.get("default"), table.get("policy", []), table.get("servers", {})
        if not isinstance(default, str | None):
            raise ProjectError(f"{self.config_file}: `default` must be a workflow's name, in quotes.")
        if not isinstance(policy, list) or not all(isinstance(each, str) for each in policy):
            raise ProjectError(f'{self.config_file}: `policy` must be a list, such as ["policy.sw"].')
        if not isinstance(servers, dict) or not all(isinstance(each, dict) for each in servers.values()):
            raise ProjectError(f"{self.config_file}: each server must be a table, [servers.NAME].")
        _refuse_misplaced(self.config_file, table, servers)
        return Config(default or None, tuple(map(self._library, policy)), servers, table)

    def workflows(self) -> dict[str, str]:
        """Map the stem of each file in `.swc/workflows/` to its path. `.sw` goes before JSON."""
        try:
            names = sorted(os.listdir(self.workflows_folder))
        except (FileNotFoundError, NotADirectoryError):
            return {}
        return {
            name.removesuffix(suffix): os.path.join(self.workflows_folder, name)
            for suffix in reversed(WORKFLOW_SUFFIXES)
            for name in names
            if name.endswith(suffix)
        }

    def workflow_names(self) -> list[str]:
        """Name what can be started, for a person or an agent to choose from. Libraries are left out."""
        return sorted(name for name, path in self.workflows().items() if not _is_library(path))

    def _library(self, entry: str) -> str:
        """Find a library beside `config.toml`, or else from the root."""
        if entry.startswith("std.") and not entry.endswith(".sw"):
            return entry
        paths = [os.path.join(self.root, folder, os.path.expanduser(entry)) for folder in (".swc", "")]
        return os.path.normpath(next(filter(os.path.exists, paths), paths[0]))


def find_project(folder: str = ".") -> Project:
    """Return the project of `folder`: the nearest folder with `.swc/`, else the git root, else itself."""
    try:
        start = os.path.realpath(folder)
    except FileNotFoundError as error:
        raise ProjectError("The working folder no longer exists.") from error
    marked = (each for each in _upwards(start) if os.path.isdir(os.path.join(each, ".swc")))
    return Project(next(marked, None) or git_root(start) or start)


def git_root(folder: str) -> str | None:
    """Return the top of the git work tree that holds the absolute path `folder`."""
    return next((each for each in _upwards(folder) if os.path.exists(os.path.join(each, ".git"))), None)


def state_folder() -> str:
    """Return the folder of the run store: `SWC_HOME`, else the user's state folder."""
    if chosen := os.environ.get("SWC_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    usual = {"darwin": "~/Library/Application Support", "win32": "~/AppData/Local"}
    base = os.environ.get("XDG_STATE_HOME") or usual.get(sys.platform, "~/.local/state")
    return os.path.join(os.path.abspath(os.path.expanduser(base)), "swc")


def read_json(path: str) -> object:
    """Read a file of settings that a person has named. Some hosts allow comments and trailing commas."""
    from swc_runtime import json_text

    return _parsed(path, lambda text: json_text.parse(text, comments=True), MAX_SETTINGS)


def _is_library(path: str) -> bool:
    """Look for a `workflow` line, without the compiler. What cannot be read is left for it to report."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            return path.endswith(".sw") and not any(line.lstrip().startswith("workflow") for line in file)
    except (OSError, ValueError):
        return False


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder


def _read_toml(path: str) -> dict[str, Any]:
    # A link that leads nowhere is an error: taking it for no settings would drop the policy.
    try:
        os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError:
        pass  # Opening it fails likewise, and names the cause.
    return _parsed(path, _toml, MAX_CONFIG)


def _toml(text: str) -> dict[str, Any]:
    import tomllib

    # The parser's time and memory grow with the square of the parts of a dotted key.
    if any(line.count(".") > _MOST_DOTS for line in text.split("\n")):
        raise ValueError(f"a line has more than {_MOST_DOTS} dots")
    return tomllib.loads(text)


def _parsed(path: str, parse: Callable[[str], _Parsed], longest: int) -> _Parsed:
    text = ""
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(longest + 1)
        if len(text) > longest:
            raise ValueError(f"it has more than {longest:,} characters")
        return parse(text)
    except (OSError, ValueError, RecursionError) as error:
        from swc_runtime.causes import cause_of

        raise ProjectError(f"{path} cannot be read: {cause_of(error, text)}") from error


def _refuse_misspellings(path: str, table: Mapping[str, Any]) -> None:
    """A misspelt `policy` or `default` would silently enforce nothing."""
    for key in sorted(table.keys() - set(_KEYS)):
        from difflib import get_close_matches

        for meant in get_close_matches(key.lower(), _KEYS, 1, 0.7):
            raise ProjectError(f"{path}: there is no setting `{key}`. Did you mean `{meant}`?")


def _refuse_misplaced(path: str, table: Mapping[str, Any], servers: Mapping[str, Any]) -> None:
    """So would one that was added at the end of the file, where it belongs to the last table."""
    tables = {**table, "servers": None, **{f"servers.{name}": entry for name, entry in servers.items()}}
    for name, inner in tables.items():
        for key in ("policy", "default"):
            if isinstance(inner, dict) and key in inner:
                raise ProjectError(f"{path}: `{key}` is under [{name}]. Move it above the first table.")
