"""Cursor: hooks in `.cursor/hooks.json`, and the gateway in `.cursor/mcp.json`."""

import shutil
from collections.abc import Iterator

from swc_runtime.hosts.cursor import KINDS
from swc_runtime.hosts.setup import hook_files
from swc_runtime.hosts.setup.base import Finding, Setup
from swc_runtime.hosts.setup.files import child, discard, lookup
from swc_runtime.runs.types import Record

HOOKS, SERVERS = ".cursor/hooks.json", ".cursor/mcp.json"

# These two only repeat `preToolUse`. The MCP event does too, but it alone tells the server.
_EVENTS = [event for event in KINDS if event not in ("beforeShellExecution", "beforeReadFile")]


class Cursor(Setup):
    name = "cursor"
    program = "cursor-agent"
    markers = (".cursor", ".cursorrules")
    next_step = "Trust the workspace in Cursor, and switch the MCP server `swc` on in its settings."

    def is_in_use(self) -> bool:
        return super().is_in_use() or bool(shutil.which("cursor"))

    def install(self) -> None:
        with self.draft.editing(HOOKS, comments=True) as settings:
            settings.setdefault("version", 1)
            for event in _EVENTS:
                wanted: Record = {"command": "swc hook cursor", "timeout": hook_files.HOOK_SECONDS}
                if KINDS[event] == "before":
                    wanted["failClosed"] = True
                handlers = child(child(settings, "hooks", {}), event, [])
                found = [each for each in handlers if hook_files.is_ours(each) and not each.get("matcher")]
                for each in found:
                    hook_files.mend(each, wanted)
                if not found:
                    handlers.append(wanted)
        with self.draft.editing(SERVERS, comments=True) as settings:
            hook_files.add_server(settings, "mcpServers", {"command": "swc", "args": ["serve"]})

    def remove(self) -> None:
        with self.draft.editing(HOOKS, comments=True) as settings:
            for event in KINDS:
                handlers = lookup(settings, "hooks", event)
                if isinstance(handlers, list) and any(map(hook_files.is_ours, handlers)):
                    handlers[:] = [each for each in handlers if not hook_files.is_ours(each)]
                    if not handlers:
                        discard(settings, "hooks", event)
            if list(settings) == ["version"]:
                settings.clear()
        with self.draft.editing(SERVERS, comments=True) as settings:
            hook_files.remove_server(settings, "mcpServers")

    def command(self) -> str | None:
        handlers = lookup(self.draft.settings(HOOKS, comments=True), "hooks", "preToolUse")
        ours = filter(hook_files.is_ours, handlers if isinstance(handlers, list) else ())
        return next((each["command"] for each in ours), None)

    def server(self) -> object:
        return lookup(self.draft.settings(SERVERS, comments=True), "mcpServers", "swc")

    def findings(self) -> Iterator[Finding]:
        if self.draft.settings(HOOKS, comments=True).get("version", 1) != 1:
            yield Finding(f"{HOOKS} is not in version 1 of Cursor's format.", "Set its `version` to 1.")

    def shell_payload(self, session: str, cwd: str, command: str) -> Record:
        call = {"tool_name": "Shell", "tool_input": {"command": command}, "cwd": cwd}
        return {"hook_event_name": "preToolUse", "conversation_id": session, "workspace_roots": [cwd], **call}
