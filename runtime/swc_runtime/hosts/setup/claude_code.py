"""Claude Code: hooks in `.claude/settings.json`, and the gateway in `.mcp.json`."""

import os
import re
import shutil
from collections.abc import Iterator

from swc_runtime.git import own_folder
from swc_runtime.hosts.claude_code import KINDS
from swc_runtime.hosts.setup import hook_files
from swc_runtime.hosts.setup.base import Finding, Setup, probe, user_folder
from swc_runtime.hosts.setup.files import Table, lookup
from swc_runtime.runs.types import Record

SETTINGS, SERVERS = ".claude/settings.json", ".mcp.json"
SERVER = {"command": "swc", "args": ["serve"], "alwaysLoad": True, "timeout": hook_files.TOOL_SECONDS * 1000}

PERSONAL, _EXCLUDE = ".claude/settings.local.json", ".git/info/exclude"
"""In a subfolder of a repository, Claude Code reads the root's personal settings but not its shared ones.

So both files get the hooks. Where both are read, a command that they share runs once.
"""

_MANAGED = (
    "/etc/claude-code/managed-settings.json",
    "/Library/Application Support/ClaudeCode/managed-settings.json",
)


class ClaudeCode(Setup):
    name = "claude-code"
    program = "claude"
    markers = (".claude", "CLAUDE.md")
    versions = ((2, 1, 295), None)
    next_step = "Claude Code asks once whether to use the MCP server `swc`. Say yes."

    def install(self) -> None:
        with self.draft.editing(SETTINGS) as settings:
            hook_files.add_handlers(settings, self.name, KINDS)
            command = hook_files.gate_command(settings)
        if self._is_repository():
            with self.draft.editing(PERSONAL) as settings:
                hook_files.add_handlers(settings, self.name, KINDS, command)
            if PERSONAL not in (excluded := self.draft.read(_EXCLUDE) or ""):
                self.draft.write(_EXCLUDE, "\n".join([*excluded.splitlines(), f"/{PERSONAL}\n"]))
        with self.draft.editing(SERVERS) as settings:
            hook_files.add_server(settings, "mcpServers", SERVER)

    def remove(self) -> None:
        for name in (SETTINGS, PERSONAL):
            with self.draft.editing(name) as settings:
                hook_files.remove_handlers(settings)
        if self._is_repository() and self.draft.read(PERSONAL) is None and (old := self.draft.read(_EXCLUDE)):
            self.draft.write(_EXCLUDE, old.replace(f"\n/{PERSONAL}\n", "\n"))
        with self.draft.editing(SERVERS) as settings:
            hook_files.remove_server(settings, "mcpServers")

    def command(self) -> str | None:
        own = hook_files.gate_command(self.draft.settings(SETTINGS))
        return own or ("swc hook claude-code" if self._deciding("enabledPlugins", "swc@swc") else None)

    def server(self) -> object:
        return lookup(self.draft.settings(SERVERS), "mcpServers", "swc")

    def outdated(self) -> list[str]:
        # The plugin brings its own hooks and server.
        if not hook_files.gate_command(self.draft.settings(SETTINGS)):
            return []
        needless = (_EXCLUDE, PERSONAL) if self._is_at_root() else (_EXCLUDE,)
        return [name for name in super().outdated() if name not in needless]

    def findings(self) -> Iterator[Finding]:
        layers = self._layers()
        if deciding := self._deciding("disableAllHooks"):
            yield Finding(f"`disableAllHooks` in {deciding} switches the gate off.", "Delete that key.")
        for name, layer in layers.items():
            if name in _MANAGED and layer.get("allowManagedHooksOnly"):
                yield Finding(f"{name} lets only managed hooks run.", "Have swc's hooks added to that file.")
            if "swc" in (layer.get("disabledMcpjsonServers") or ()):
                yield Finding(
                    f"{name} turns the MCP server `swc` down, so the agent can send no event.",
                    "Take `swc` out of its `disabledMcpjsonServers`.",
                )
        for variable in ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"):
            values = [
                os.environ.get(variable),
                *(lookup(layer, "env", variable) for layer in layers.values()),
            ]
            if any(value in ("1", "true") for value in values):
                yield Finding(f"{variable} is set, so Claude Code runs no hook.", "Unset it.")
        if not (self._is_at_root() or self._is_repository() or self._is_gated_from_above()):
            yield Finding(
                f"Started in this folder, Claude Code skips {SETTINGS}, and the gate in it.",
                f"Start it in {self.draft.root}, or install swc's plugin.",
            )
        for fault in self._faults():
            yield Finding(f"Claude Code may skip {SETTINGS}, and the gate in it, over {fault}", "Mend that.")

    def shell_payload(self, session: str, cwd: str, command: str) -> Record:
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        return {"hook_event_name": "PreToolUse", "session_id": session, "cwd": cwd, **call}

    def _is_repository(self) -> bool:
        return (self.draft.root / ".git").is_dir()

    def _is_at_root(self) -> bool:
        return self.draft.root.samefile(os.curdir)

    def _is_gated_from_above(self) -> bool:
        """Tell whether the plugin, the user's settings or those of the main checkout bring the gate."""
        names = [_user_settings()]
        if common := own_folder(os.curdir):
            names.append(os.path.join(os.path.dirname(common), PERSONAL))
        gates = (hook_files.gate_command(self.draft.settings(name)) for name in names)
        return any(gates) or bool(self._deciding("enabledPlugins", "swc@swc"))

    def _faults(self) -> list[str]:
        """Ask Claude Code what it finds invalid in the settings, which `claude -p` never mentions."""
        if (program := shutil.which(self.program)) is None:
            return []
        offline = {**os.environ, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        report = probe([program, "doctor"], "", self.draft.root, offline).stdout
        return re.findall(rf"(?m)^- {re.escape(str(self.draft.root / SETTINGS))}\W+(.+)", report)

    def _layers(self) -> dict[str, Table]:
        """Return each file of settings, strongest first."""
        return {name: self.draft.settings(name) for name in (*_MANAGED, PERSONAL, SETTINGS, _user_settings())}

    def _deciding(self, *keys: str) -> str | None:
        """Name the file that switches a setting on, unless a stronger one switches it off."""
        values = ((name, lookup(layer, *keys)) for name, layer in self._layers().items())
        return next((name if value else None for name, value in values if value is not None), None)


def _user_settings() -> str:
    return str(user_folder("CLAUDE_CONFIG_DIR", "~/.claude") / "settings.json")
