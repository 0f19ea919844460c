"""swc's entries in the `hooks` and `mcpServers` tables that several hosts share the shape of."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from swc_runtime.hosts.setup.files import Table, child, discard, lookup

HOOK_SECONDS = 120
"""How long a host waits for the hook: above a wait for the store and a comparison of a large work tree."""

TOOL_SECONDS = 86_400
"""How long a host waits for the gateway, which may be running evidence or waiting for a person."""

_OURS = re.compile(r"(?:/[\w./+-]*/)?swc hook(?: [\w-]+)?")
_SERVES = re.compile(r"(?:^|[ /\\])swc(?:\.exe)?(?: serve\b|$)")
_OF_A_PROCESS = ("type", "command", "args", "env_vars")


def handler(host: str, event: str) -> dict[str, Any]:
    """Return the handler for Claude Code or Codex. Only the gate itself blocks when it fails."""
    plain = {"type": "command", "command": f"swc hook {host}"}
    if event == "SessionEnd":
        return plain
    return {**plain, "timeout": HOOK_SECONDS, **({"onFailure": "block"} if event == "PreToolUse" else {})}


def grouped(host: str, events: Iterable[str]) -> dict[str, Any]:
    """Return a `hooks` table that holds swc's handlers alone."""
    return {event: [{"hooks": [handler(host, event)]}] for event in events}


def is_ours(entry: object) -> bool:
    """Tell whether a handler runs swc's hook, from the PATH or by an absolute path."""
    command = lookup(entry, "command")
    return isinstance(command, str) and _OURS.fullmatch(command) is not None


def add_handlers(settings: Table, host: str, events: Iterable[str], command: str | None = None) -> None:
    """Give each event a group of swc's own, after the others: Codex keeps its trust by position.

    `command` replaces the one that each handler has.
    """
    for event in events:
        groups = child(child(settings, "hooks", {}), event, [])
        for_every_tool = [group for group in groups if lookup(group, "matcher") in (None, "", "*")]
        found = [each for group in for_every_tool for each in _handlers(group) if is_ours(each)]
        if not found:
            found = [handler(host, event)]
            groups.append({"hooks": found})
        for each in found:
            mend(each, handler(host, event))
            each["command"] = command or each["command"]


def mend(entry: dict[str, Any], wanted: Mapping[str, Any]) -> None:
    """Restore what makes a handler a gate. The user's path to swc and time limit stay."""
    entry.update({key: value for key, value in wanted.items() if key not in ("command", "timeout")})
    for narrowing in ("async", "if"):
        entry.pop(narrowing, None)


def remove_handlers(settings: Table, *, keep_positions: bool = False) -> None:
    """Take swc's handlers out. With `keep_positions`, an empty group stays wherever others follow it."""
    for event, groups in list(_events(settings).items()):
        touched = [group for group in groups if any(map(is_ours, _handlers(group)))]
        for group in reversed(touched):
            group["hooks"] = [each for each in group["hooks"] if not is_ours(each)]
            if not group["hooks"] and (not keep_positions or group is groups[-1]):
                groups[:] = [each for each in groups if each is not group]
        if touched and not groups:
            discard(settings, "hooks", event)


def every_handler(settings: Table) -> list[Any]:
    return [each for groups in _events(settings).values() for group in groups for each in _handlers(group)]


def gate_command(settings: Table) -> str | None:
    """Return the command of swc's handler before tools, if there is one."""
    groups = _events(settings).get("PreToolUse", [])
    return next((each["command"] for group in groups for each in _handlers(group) if is_ours(each)), None)


def add_server(settings: Table, key: str, entry: Mapping[str, Any]) -> None:
    """Register the gateway as `swc`. What the user has set for it stays, but for too short a time limit."""
    server = child(child(settings, key, {}), "swc", {})
    is_remote = "url" in server
    if not is_remote and not _runs_swc(server):
        raise ValueError("it has another MCP server called `swc`; rename that one")
    for name, value in entry.items():
        if is_remote and name in _OF_A_PROCESS:
            continue
        found = server.setdefault(name, value)
        if "timeout" in name and isinstance(found, int | float) and found < value:
            server[name] = value


def remove_server(settings: Table, key: str) -> None:
    """Take the gateway out, but no other server of its name."""
    server = lookup(settings, key, "swc")
    if _runs_swc(server) and lookup(server, "url") is None:
        discard(settings, key, "swc")


def _runs_swc(server: object) -> bool:
    """Tell whether a server's entry starts swc, directly or through a launcher such as `uv run`."""
    parts = (lookup(server, key) or [] for key in ("command", "args"))
    line = " ".join(str(word) for part in parts for word in (part if isinstance(part, list) else [part]))
    return not line or _SERVES.search(line) is not None


def _events(settings: Table) -> dict[str, list[Any]]:
    hooks = settings.get("hooks")
    events = hooks.items() if isinstance(hooks, dict) else ()
    return {event: groups for event, groups in events if isinstance(groups, list)}


def _handlers(group: object) -> list[Any]:
    handlers = lookup(group, "hooks")
    return handlers if isinstance(handlers, list) else []
