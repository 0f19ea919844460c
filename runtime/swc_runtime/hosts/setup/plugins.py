"""opencode and Pi, which load the gate as JavaScript."""

import os
from collections.abc import Iterator
from importlib.resources import files
from typing import ClassVar

from swc_runtime.hosts.setup import hook_files
from swc_runtime.hosts.setup.base import Finding, Setup, user_folder
from swc_runtime.hosts.setup.files import SettingsError, Table, child, discard, lookup
from swc_runtime.runs.types import Record

LOCK = "***"
"""A rule of opencode's that refuses every tool, spelled as nobody spells their own.

It comes last, so it wins until the plugin lifts it.
"""


def script(host: str) -> str:
    """Return a host's plugin as one file, since each host loads every file in the folder as a plugin."""
    assets = files("swc_runtime.hosts") / "assets"
    gate, own = ((assets / f"{name}.js").read_text(encoding="utf-8") for name in ("gate", host))
    return gate.replace("export function", "function") + own.removeprefix(
        'import { connect } from "./gate.js"\n'
    )


class _Scripted(Setup):
    plugin: ClassVar[str]

    def install(self) -> None:
        if self.draft.read(self.plugin) and not self._is_ours():
            raise SettingsError(f"{self.plugin} is not swc's own. Move it away, then run this again.")
        self.draft.write(self.plugin, script(self.name))

    def remove(self) -> None:
        if self._is_ours():
            self.draft.write(self.plugin, None)

    def command(self) -> str | None:
        return f"swc hook {self.name}" if self.draft.read(self.plugin) is not None else None

    def _is_ours(self) -> bool:
        return "Written by `swc init`" in (self.draft.read(self.plugin) or "")


class Opencode(_Scripted):
    name = "opencode"
    program = "opencode"
    markers = (".opencode", "opencode.json", "opencode.jsonc")
    versions = ((1,), (2,))
    plugin = ".opencode/plugins/swc.js"

    def install(self) -> None:
        super().install()
        server = {"type": "local", "command": ["swc", "serve"], "timeout": hook_files.TOOL_SECONDS * 1000}
        with self.draft.editing(self._config(), comments=True) as settings:
            # opencode adds this itself to a file without it.
            settings.setdefault("$schema", "https://opencode.ai/config.json")
            hook_files.add_server(settings, "mcp", server)
            for owner in _with_permissions(settings):
                if isinstance(owner.get("permission"), str):
                    owner["permission"] = {"*": owner["permission"]}
                if list(child(owner, "permission", {}))[-1:] != [LOCK]:
                    owner["permission"].pop(LOCK, None)
        with self.draft.editing(self._config(), comments=True) as settings:
            for owner in _with_permissions(settings):
                owner["permission"][LOCK] = "deny"

    def remove(self) -> None:
        super().remove()
        with self.draft.editing(self._config(), comments=True) as settings:
            hook_files.remove_server(settings, "mcp")
            for owner in _with_permissions(settings):
                discard(owner, "permission", LOCK)
            if list(settings) == ["$schema"]:
                settings.clear()

    def command(self) -> str | None:
        is_locked = lookup(self._settings(), "permission", LOCK) == "deny"
        return "swc hook opencode" if is_locked else super().command()

    def server(self) -> object:
        return lookup(self._settings(), "mcp", "swc")

    def findings(self) -> Iterator[Finding]:
        if os.environ.get("OPENCODE_PURE") in ("1", "true"):
            yield Finding("OPENCODE_PURE is set, so opencode loads no plugin and has no tools.", "Unset it.")
        if os.environ.get("OPENCODE_DISABLE_PROJECT_CONFIG") in ("1", "true"):
            yield Finding("OPENCODE_DISABLE_PROJECT_CONFIG is set, so opencode runs ungated.", "Unset it.")
        if lookup(self.server(), "enabled") is False:
            yield Finding(
                f"{self._config()} switches the MCP server `swc` off.", "Set `enabled` to true there."
            )

    def shell_payload(self, session: str, cwd: str, command: str) -> Record:
        call = {"input": {"tool": "bash", "sessionID": session}, "output": {"args": {"command": command}}}
        return {"hook": "tool.execute.before", "context": {"cwd": cwd}, **call}

    def _config(self) -> str:
        return "opencode.jsonc" if (self.draft.root / "opencode.jsonc").exists() else "opencode.json"

    def _settings(self) -> Table:
        return self.draft.settings(self._config(), comments=True)


def _with_permissions(settings: Table) -> list[Table]:
    """List opencode's settings, and each agent in them whose own rules would override the lock."""
    agents = settings.get("agent")
    listed = agents.values() if isinstance(agents, dict) else ()
    return [settings, *(each for each in listed if lookup(each, "permission") or lookup(each, "tools"))]


class Pi(_Scripted):
    name = "pi"
    program = "pi"
    markers = (".pi",)
    versions = ((0, 99), None)
    plugin = ".pi/extensions/swc.js"
    next_step = "Start `pi` in the project's root and choose Trust."
    _SERVERS = ".pi/mcp.json"

    def install(self) -> None:
        super().install()
        server = {
            "command": "swc",
            "args": ["serve"],
            "exposure": "direct",
            "timeout": hook_files.TOOL_SECONDS,
        }
        with self.draft.editing(self._SERVERS) as settings:
            hook_files.add_server(settings, "mcpServers", server)

    def remove(self) -> None:
        super().remove()
        with self.draft.editing(self._SERVERS) as settings:
            hook_files.remove_server(settings, "mcpServers")

    def server(self) -> object:
        return lookup(self.draft.settings(self._SERVERS), "mcpServers", "swc")

    def findings(self) -> Iterator[Finding]:
        folder = user_folder("PI_CODING_AGENT_DIR", "~/.pi/agent")
        saved = self.draft.settings(str(folder / "trust.json"))
        always = self.draft.settings(str(folder / "settings.json")).get("defaultProjectTrust") == "always"
        answers = (saved.get(str(each)) for each in (self.draft.root, *self.draft.root.parents))
        if not next((each for each in answers if isinstance(each, bool)), always):
            yield Finding("The project is not trusted, so Pi silently skips the gate.", self.next_step)

    def shell_payload(self, session: str, cwd: str, command: str) -> Record:
        event = {"toolName": "bash", "input": {"command": command}}
        return {"hook": "tool_call", "event": event, "context": {"sessionId": session, "cwd": cwd}}
