"""What a server behind the gateway is started with in a state, and how it reads a call's paths."""

import json
import os
import re
from collections.abc import Mapping
from itertools import takewhile
from typing import Any, NamedTuple

from swc_runtime.engine.automaton import State
from swc_runtime.engine.effects import ToolCall
from swc_runtime.engine.permissions import is_hidden
from swc_runtime.engine.tools import FILESYSTEM_TOOLS, acts_like
from swc_runtime.runs.processes import environment

SILENCE_SECONDS = 50
"""Most clients give up on a call after 60 seconds, and the error must reach them first."""

_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+|/)(?::-([^}]*))?\}")
_UNKNOWN_VARIABLE = re.compile(r"\$\{(?:input|command|config|workspaceFolder):[^-}][^}]*\}")
"""Only an editor can fill these in."""
_PATHS = ("path", "paths", "source", "destination")
_SYNONYMS = {"userHome": "HOME", "/": "pathSeparator"}


class ServerFailure(Exception):
    """A server behind the gateway cannot be used. The message names it."""

    def __init__(self, server: str, problem: str) -> None:
        super().__init__(f"The MCP server `{server}` {problem}")


class Launch(NamedTuple):
    """All that a server is given. States that would give it different things never share a process.

    It has either `argv` and `variables`, or a `url` and `headers`. `seconds` is how long it may be silent,
    and `abilities` names the client capabilities that it may use.
    """

    name: str
    seconds: float
    cwd: str
    argv: tuple[str, ...] = ()
    variables: tuple[tuple[str, str], ...] = ()
    url: str = ""
    headers: tuple[tuple[str, str], ...] = ()
    abilities: tuple[str, ...] = ()

    def call(self, tool: str, arguments: Mapping[str, Any]) -> ToolCall:
        """Return a call of one of the server's tools as it must be judged."""
        name = f"mcp__{self.name}__{tool}"
        return ToolCall(name, arguments, (acts_like(name) and self._served_folder()) or self.cwd)

    def _served_folder(self) -> str | None:
        """Return the first of the folders that end the command, as a filesystem server is given them."""
        paths = (os.path.join(self.cwd, os.path.expanduser(word)) for word in reversed(self.argv[1:]))
        folders = list(takewhile(os.path.isdir, paths))
        return os.path.abspath(folders[-1]) if folders else None

    def anchored(self, tool: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Make a file tool's paths absolute: of several folders, a server may pick one not judged."""
        folder = self._served_folder() if tool.lower() in FILESYSTEM_TOOLS else None
        return {
            key: _within(folder, each) if folder and key in _PATHS else each
            for key, each in arguments.items()
        }


def launch_of(name: str, entry: Mapping[str, Any], state: State, workdir: str) -> Launch:
    """Fill in `${VARIABLES}`. An `env` entry or a header that is hidden, or needs what is, is left out."""
    if entry.get("envFile"):
        raise ServerFailure(
            name, "has an `envFile`, which swc does not read. Give its variables under `env`."
        )
    known = environment(state)
    places = {
        "workspaceFolder": workdir,
        "workspaceFolderBasename": os.path.basename(workdir),
        "pathSeparator": os.sep,
    }

    def value_of(match: re.Match[str]) -> str:
        variable = _SYNONYMS.get(match[1], match[1])
        value = places.get(variable) or known.get(variable) or match[2]
        if value is None and variable not in known:
            why = "this state hides" if is_hidden(state, variable) else "is not set"
            raise ServerFailure(name, f"needs the variable {variable}, which {why}.")
        return value or ""

    def filled(text: object) -> str:
        if not isinstance(text, str):
            return json.dumps(text)
        if unknown := _UNKNOWN_VARIABLE.search(text):
            advice = "Use a variable of the environment, as `${NAME}`."
            raise ServerFailure(name, f"needs `{unknown[0]}`, which only an editor knows. {advice}")
        return _VARIABLE.sub(value_of, text)

    def visible(table: Mapping[str, object]) -> dict[str, str]:
        return {
            key: filled(text)
            for key, text in table.items()
            if text is not None
            and not any(is_hidden(state, each) for each in {key, *_variables_in(text)} - places.keys())
        }

    timeout = entry.get("timeout", SILENCE_SECONDS)
    # Some hosts write this in seconds and others in milliseconds.
    seconds = timeout / 1000 if timeout >= 1000 else timeout
    cwd = os.path.normpath(os.path.join(workdir, os.path.expanduser(filled(entry.get("cwd", "")))))
    if "url" in entry:
        headers = tuple(visible(entry.get("headers", {})).items())
        return Launch(name, seconds, cwd, url=filled(entry["url"]), headers=headers)
    argv = (os.path.expanduser(filled(entry["command"])), *map(filled, entry.get("args", ())))
    if re.match(r"[\w.-]+ ", argv[0]) and not os.path.exists(os.path.join(cwd, argv[0])):
        raise ServerFailure(name, "has a whole command line as its `command`. Give the arguments as `args`.")
    given = entry.get("env", {})
    # In VS Code's files, null unsets a variable.
    inherited = {key: value for key, value in known.items() if given.get(key, "") is not None}
    variables = inherited | visible(given) | dict(state.env)
    return Launch(name, seconds, cwd, argv, tuple(sorted(variables.items())))


def _variables_in(text: object) -> list[str]:
    return [_SYNONYMS.get(name, name) for name, _ in _VARIABLE.findall(str(text))]


def _within(folder: str, path: object) -> object:
    if isinstance(path, list):
        return [_within(folder, each) for each in path]
    if not isinstance(path, str) or path == "~" or path.startswith(("~/", "file://")):
        return path
    return os.path.join(folder, path)
