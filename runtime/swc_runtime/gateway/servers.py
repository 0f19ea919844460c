"""Reading and checking the settings of the servers behind the gateway."""

import os
import re
from collections.abc import Callable, Mapping
from typing import Any

from swc_runtime.project import ProjectError, read_json

_NAME = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9.-]|_(?!_|$))*")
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


def _is_scalar(value: object) -> bool:
    return isinstance(value, str | int | float)
