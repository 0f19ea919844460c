"""The hosts that swc can set up, by name."""

from swc_runtime.hosts.setup.base import Setup
from swc_runtime.hosts.setup.claude_code import ClaudeCode
from swc_runtime.hosts.setup.codex import Codex, OhMyCodex
from swc_runtime.hosts.setup.cursor import Cursor
from swc_runtime.hosts.setup.plugins import Opencode, Pi

_ALL: tuple[type[Setup], ...] = (ClaudeCode, Codex, Opencode, Pi, Cursor, OhMyCodex)
SETUPS = {setup.name: setup for setup in _ALL}
