"""Codex, and Oh My Codex on top of it: `.codex/hooks.json`, and the gateway in `.codex/config.toml`."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from swc_runtime.git import git
from swc_runtime.hosts.app_server import AppServer
from swc_runtime.hosts.channel import HostError
from swc_runtime.hosts.claude_code import KINDS
from swc_runtime.hosts.setup import hook_files
from swc_runtime.hosts.setup.base import Finding, Setup, user_folder
from swc_runtime.hosts.setup.claude_code import ClaudeCode
from swc_runtime.hosts.setup.files import Table, lookup

HOOKS, CONFIG = ".codex/hooks.json", ".codex/config.toml"
EVENTS = [event for event in KINDS if event != "PostToolUseFailure"]
SERVER = {
    "command": "swc",
    "args": ["serve"],
    "required": True,
    "startup_timeout_sec": 60,
    "tool_timeout_sec": hook_files.TOOL_SECONDS,
    # Codex gives a server few variables unless they are named.
    "env_vars": ["SWC_HOME", "SWC_STORE", "SWC_TOKEN", "XDG_STATE_HOME", "VIRTUAL_ENV", "PYTHONPATH"],
    # `codex exec` cancels a call that needs approval. Tools of servers behind the gateway still need it.
    "tools": {f"swc_{tool}": {"approval_mode": "approve"} for tool in ("start", "transition")},
}

_REVIEW = "Start `codex` here, trust the project, and trust swc's hooks when it lists them (or with /hooks)."


class Codex(Setup):
    name = "codex"
    program = "codex"
    markers = (".codex",)
    next_step = _REVIEW

    def install(self) -> None:
        with self.draft.editing(HOOKS) as settings:
            hook_files.add_handlers(settings, Codex.name, EVENTS)
        # Codex silently ignores a file of hooks that has one.
        self.draft.drop_mark(HOOKS)
        with self.draft.editing(CONFIG) as settings:
            hook_files.add_server(settings, "mcp_servers", SERVER)

    def remove(self) -> None:
        with self.draft.editing(HOOKS) as settings:
            hook_files.remove_handlers(settings, keep_positions=True)
        with self.draft.editing(CONFIG) as settings:
            hook_files.remove_server(settings, "mcp_servers")

    def command(self) -> str | None:
        return hook_files.gate_command(self.draft.settings(HOOKS))

    def server(self) -> object:
        return lookup(self.draft.settings(CONFIG), "mcp_servers", "swc")

    def findings(self) -> Iterator[Finding]:
        user_file = str(self.home() / "config.toml")
        user, project = self.draft.settings(user_file), self.draft.settings(CONFIG)
        for name, layer in ((CONFIG, project), (user_file, user)):
            if False in (lookup(layer, "features", "hooks"), lookup(layer, "features", "codex_hooks")):
                yield Finding(f"`[features]` in {name} switches hooks off.", "Delete `hooks = false` there.")
                return
        if lookup(self.server(), "enabled") is False:
            yield Finding(f"{CONFIG} switches the MCP server `swc` off.", "Delete `enabled = false` there.")
        yield from self._as_listed() if shutil.which("codex") else self._as_recorded(user)

    def home(self) -> Path:
        return user_folder("CODEX_HOME", "~/.codex")

    shell_payload = ClaudeCode.shell_payload

    def _as_listed(self) -> Iterator[Finding]:
        """Ask Codex itself, since only it can tell whether a handler has changed since it was trusted."""
        environment = {**os.environ, "CODEX_HOME": str(self.home())} if self.home().is_dir() else None
        try:
            with AppServer([], str(self.draft.root), environment) as server:
                listing = server.hooks()
        except HostError as error:
            yield Finding(f"Codex could not list its hooks: {error}", "Mend that, then run this again.")
            return
        ours = [hook for hook in listing["hooks"] if hook_files.is_ours(hook)]
        if not any(hook["eventName"] == "preToolUse" for hook in ours):
            cause = " ".join(map(str, [*listing["warnings"], *listing["errors"]]))
            yield Finding(f"Codex does not load {HOOKS}: {cause or 'the project is not trusted.'}", _REVIEW)
        elif any(hook["trustStatus"] not in ("trusted", "managed") for hook in ours):
            yield Finding("swc's hooks are not trusted yet, so Codex silently skips them.", _REVIEW)
        elif not all(hook["enabled"] for hook in ours):
            yield Finding("swc's hooks are switched off in Codex.", "Switch them on with /hooks.")

    def _as_recorded(self, user: Table) -> Iterator[Finding]:
        folders = (self.draft.root, *self.draft.root.parents)
        if not any(lookup(user, "projects", str(each), "trust_level") == "trusted" for each in folders):
            yield Finding("The project is not trusted, so Codex loads none of its hooks.", _REVIEW)
        settings = self.draft.settings(HOOKS)
        if any(lookup(each, "type") == "http" for each in hook_files.every_handler(settings)):
            yield Finding(f"Codex discards all of {HOOKS} for its hook of type `http`.", "Delete that hook.")
        groups = lookup(settings, "hooks", "PreToolUse")
        keys = [
            f"{self.draft.root / HOOKS}:pre_tool_use:{group}:{index}"
            for group, handlers in enumerate(groups)
            for index, each in enumerate(lookup(handlers, "hooks") or ())
            if hook_files.is_ours(each)
        ]
        states = [lookup(user, "hooks", "state", key) for key in keys]
        if not any(lookup(each, "trusted_hash") and lookup(each, "enabled") is not False for each in states):
            yield Finding("swc's hooks are not trusted yet, so Codex silently skips them.", _REVIEW)


class OhMyCodex(Codex):
    name = "omx"
    program = "omx"
    markers = (".omx",)

    def home(self) -> Path:
        in_project = self.draft.settings(".omx/setup-scope.json").get("scope") == "project"
        return self.draft.root / ".codex" if in_project else super().home()

    def findings(self) -> Iterator[Finding]:
        yield from super().findings()
        if git(str(self.draft.root), "check-ignore", "--quiet", HOOKS).output is not None:
            yield Finding(
                f"git ignores {HOOKS}, so the worktrees of `omx --worktree` and of teams have no gate.",
                f"Run `git add --force {HOOKS} {CONFIG}` and commit them.",
            )
