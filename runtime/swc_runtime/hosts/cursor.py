"""Cursor's hook protocol.

Cursor announces a shell command or an MCP call under two events, and with third-party hooks on, it also
sends each event to Claude Code's handler. A call is counted under one of its events, and once for its id.
"""

import os
from collections.abc import Iterator

from swc_runtime.engine.effects import ToolCall
from swc_runtime.engine.tools import is_own
from swc_runtime.hosts.notices import Notice, Payload, Reply, decode, optional, required, table
from swc_runtime.project import read_json
from swc_runtime.runs.types import Caller

KINDS = {
    "preToolUse": "before",
    "postToolUse": "after",
    "postToolUseFailure": "after",
    "beforeMCPExecution": "before",
    "beforeShellExecution": "before",
    "beforeReadFile": "before",
    "beforeSubmitPrompt": "prompt",
    "sessionStart": "begin",
    "stop": "stop",
    "sessionEnd": "end",
}

_WRITE_OR_EDIT = ("Write", "Edit")
"""Cursor announces a change to part of a file as a `Write` of the whole."""


def read(payload: Payload, host: str) -> Notice | None:
    """Translate an event, or return None for one that swc has no use for."""
    event = _event(payload)
    kind = KINDS.get(event)
    # A reminder comes back as a prompt, which would earn the next stop another.
    is_let_go = payload.get("status", "completed") != "completed" or payload.get("loop_count")
    if kind is None or (kind == "stop" and is_let_go):
        return None
    caller = Caller(required(payload, "conversation_id"), optional(payload, "parent_conversation_id"))
    root = next(iter(payload.get("workspace_roots") or ()), None) or optional(payload, "cwd") or os.getcwd()
    if kind not in ("before", "after"):
        return Notice(kind, caller, root, prompt=optional(payload, "prompt") or "")
    return Notice(
        kind,
        caller,
        root,
        call=_call(event, payload, root),
        call_id=optional(payload, "tool_use_id"),
        names=_WRITE_OR_EDIT if payload.get("tool_name") == "Write" else _mcp_names(event, payload, root),
        seen_by="hook" if "ToolUse" in event else "event",
        twice=True,
        failed=event == "postToolUseFailure",
        result=payload.get("tool_output", payload.get("error_message")),
    )


def write(payload: Payload, reply: Reply) -> Payload:
    """Translate a reply. There is always an answer, since the IDE takes silence for a failure."""
    kind = KINDS.get(_event(payload) if optional(payload, "hook_event_name") else "preToolUse")
    if reply.objection:
        return {"permission": "deny", "agent_message": reply.text, "user_message": reply.text}
    if kind in ("before", None):
        return {"permission": "allow"}
    if kind == "prompt":
        return {"continue": True}
    return {"followup_message" if kind == "stop" else "additional_context": reply.text} if reply.text else {}


def _event(payload: Payload) -> str:
    """Name the event as Cursor does, also when it comes under Claude Code's name."""
    event = required(payload, "hook_event_name")
    return "beforeSubmitPrompt" if event == "UserPromptSubmit" else event[0].lower() + event[1:]


def _call(event: str, payload: Payload, root: str) -> ToolCall:
    cwd = os.path.normpath(os.path.join(root, optional(payload, "cwd") or ""))
    if event == "beforeShellExecution":
        return ToolCall("Shell", {"command": required(payload, "command")}, cwd)
    if event == "beforeReadFile":
        return ToolCall("Read", {"file_path": required(payload, "file_path")}, cwd)
    tool, given = required(payload, "tool_name"), payload.get("tool_input")
    given = {} if given == "" else given
    arguments = decode(given, "`tool_input`") if isinstance(given, str) else table(given, "`tool_input`")
    if tool != "Shell":
        return ToolCall(tool, arguments, cwd)
    folder = optional(arguments, "working_directory") or optional(arguments, "cwd") or ""
    return ToolCall(
        tool, {"command": required(arguments, "command")}, os.path.normpath(os.path.join(cwd, folder))
    )


def _mcp_names(event: str, payload: Payload, root: str) -> list[str]:
    """List what an MCP tool may be called, since Cursor leaves out its server. Other tools have none."""
    tool = optional(payload, "tool_name") or ""
    if event != "beforeMCPExecution" and not tool.startswith("MCP:"):
        return []
    tool = tool.removeprefix("MCP:")
    if server := optional(payload, "mcp_server_name"):
        return [f"mcp__{server}__{tool}"]
    if is_own(tool) or "__" in tool:
        return [f"mcp__swc__{tool}"]
    address = optional(payload, "url") or optional(payload, "command")
    servers = [(name, at) for name, at in _servers(root) if name != "swc"]
    named = [name for name, at in servers if address in (name, at)] or [name for name, _ in servers]
    return [f"mcp__{name}__{tool}" for name in named or ["unknown"]]


def _servers(root: str) -> Iterator[tuple[str, str]]:
    """Yield the name of each MCP server that Cursor is set to use, with its URL or command line."""
    for folder in (root, os.path.expanduser("~")):
        path = os.path.join(folder, ".cursor", "mcp.json")
        if not os.path.isfile(path) or not os.path.getsize(path):
            continue
        servers = table(table(read_json(path), path).get("mcpServers", {}), f"`mcpServers` in {path}")
        for name, entry in servers.items():
            server = table(entry, f"`{name}` in {path}")
            words = [server.get("command", ""), *(server.get("args") or ())]
            yield name, server.get("url") or " ".join(map(str, words))
