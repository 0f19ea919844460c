"""The settings of the servers behind the gateway, and how each is launched in a state."""

import json
import os
import re
from collections.abc import Callable, Mapping
from itertools import takewhile
from typing import Any, NamedTuple

from swc_runtime.engine.automaton import State
from swc_runtime.engine.permissions import is_hidden
from swc_runtime.engine.tools import FILESYSTEM_TOOLS
from swc_runtime.project import ProjectError, read_json
from swc_runtime.runs.processes import environment

SILENCE_SECONDS = 50
"""Most clients give up on a call after 60 seconds, and the error must reach them first."""

_NAME = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9.-]|_(?!_|$))*")
_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+|/)(?::-([^}]*))?\}")
_UNKNOWN_VARIABLE = re.compile(r"\$\{(?:input|command|config|workspaceFolder):[^-}][^}]*\}")
"""Only an editor can fill these in."""
_PATHS = ("path", "paths", "source", "destination")
_SYNONYMS = {"userHome": "HOME", "/": "pathSeparator"}
_GATEWAYS = ("swc", "statewright")
_FIELDS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    **dict.fromkeys(("command", "url", "cwd"), ("text", lambda value: isinstance(value, str))),
    "args": ("a list of texts", lambda value: isinstance(value, list) and all(map(_is_scalar, value))),
    **dict.fromkeys(
        ("env", "headers"),
        (
            "an object of texts",
            lambda value: (
                isinstance(value, dict) and all(each is None or _is_scalar(each) for each in value.values())
            ),
        ),
    ),
    "timeout": ("a positive number", lambda value: isinstance(value, int | float) and value > 0),
}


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

    def served_folder(self) -> str | None:
        """Return the first of the folders that end the command, as a filesystem server is given them."""
        paths = (os.path.join(self.cwd, os.path.expanduser(word)) for word in reversed(self.argv[1:]))
        folders = list(takewhile(os.path.isdir, paths))
        return os.path.abspath(folders[-1]) if folders else None

    def anchored(self, tool: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Make a file tool's paths absolute: of several folders, a server may pick one not judged."""
        folder = self.served_folder() if tool.lower() in FILESYSTEM_TOOLS else None
        return {
            key: _within(folder, each) if folder and key in _PATHS else each
            for key, each in arguments.items()
        }


def read_servers(path: str) -> dict[str, Mapping[str, Any]]:
    """Read the `mcpServers` of a JSON file, or its `servers`, as VS Code calls them."""
    document = read_json(path)
    servers = document.get("mcpServers", document.get("servers")) if isinstance(document, dict) else None
    if not isinstance(servers, dict):
        raise ProjectError(f'{path} must hold an object such as {{"mcpServers": {{"NAME": {{...}}}}}}.')
    return usable_servers(servers, path)


def usable_servers(servers: Mapping[str, Any], origin: str) -> dict[str, Mapping[str, Any]]:
    """Check each entry. Leave out those that are switched off, and the gateway, which a host's file lists."""
    usable: dict[str, Mapping[str, Any]] = {}
    for name, entry in servers.items():
        if name.lower() in _GATEWAYS or _is_left_out(entry):
            continue
        if problem := _problem(name, entry):
            raise ProjectError(f"{origin}: the server `{name}` {problem}.")
        if name.lower() in map(str.lower, usable):
            raise ProjectError(f"{origin}: two servers are named `{name}`, for rules ignore case.")
        usable[name] = entry
    return usable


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


def _is_left_out(entry: object) -> bool:
    match entry:
        case {"disabled": True} | {"enabled": False}:
            return True
        case {"command": str(command), "args": ["serve", *_]}:
            # A gateway that read the same file would start another, without end.
            return os.path.basename(command) == "swc"
    return False


def _problem(name: str, entry: object) -> str | None:
    if not _NAME.fullmatch(name) or name == "mcp":
        return "needs a name of letters, digits, `-`, `.` and single `_` between them, other than `mcp`"
    if not isinstance(entry, dict) or ("command" in entry) == ("url" in entry):
        return "needs either a `command` or a `url`"
    if entry.get("type") == "sse":
        return "uses the old SSE transport. Give the address of its streamable HTTP endpoint"
    wrong = (
        f"needs {kind} as its `{key}`"
        for key, (kind, fits) in _FIELDS.items()
        if key in entry and not fits(entry[key])
    )
    return next(wrong, None)


def _within(folder: str, path: object) -> object:
    if isinstance(path, list):
        return [_within(folder, each) for each in path]
    if not isinstance(path, str) or path == "~" or path.startswith(("~/", "file://")):
        return path
    return os.path.join(folder, path)


def _is_scalar(value: object) -> bool:
    return isinstance(value, str | int | float)
