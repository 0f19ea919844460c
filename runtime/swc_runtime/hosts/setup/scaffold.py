"""The first contents of `.swc/`: settings, and the ready workflows with the project's own test command."""

import re
from importlib.resources import files

from swc_runtime.engine.wording import value_text
from swc_runtime.hosts.setup.files import Draft
from swc_runtime.hosts.setup.suites import Suite, find_suite

PROJECT_FILE = ".swc/workflows/project.sw"

_CONFIG = """\
# The workflow that starts whenever a person prompts a session that has no run.
# default = "bugfix"

# Libraries whose rules bind every workflow here. Their `deny` and `ask` lines also hold with no run.
# policy = ["std.safety"]

# MCP servers for the gateway to offer, as far as each state allows.
# [servers.files]
# command = "mcp-server-filesystem"
# args = ["."]
"""

_FALLBACK = Suite("pytest -q", ("pytest",), source=None)


def scaffold(draft: Draft, command: str | None = None) -> Suite:
    """Add what is missing to the draft, and return the test suite. `command` overrides the one found.

    A project that has settings and workflows keeps them as they are, so a deleted workflow stays deleted.
    """
    suite = Suite(command, _commands_in(command), "--test") if command else find_suite(draft) or _FALLBACK
    folder = draft.root / ".swc" / "workflows"
    is_set_up = draft.read(".swc/config.toml") is not None and folder.is_dir()
    if draft.read(".swc/config.toml") is None:
        draft.write(".swc/config.toml", _CONFIG)
    for ready in sorted(files("swc_workflows").iterdir(), key=str):
        name = f".swc/workflows/{ready.name}"
        if name.endswith(".sw") and not is_set_up and draft.read(name) is None:
            draft.write(name, ready.read_text(encoding="utf-8"))
    if command or PROJECT_FILE in draft.changes:
        text = draft.read(PROJECT_FILE) or (files("swc_workflows") / "project.sw").read_text(encoding="utf-8")
        text = _declaring(text, "tools Tests", f"Bash({', '.join(map(value_text, suite.entries))})")
        draft.write(PROJECT_FILE, _declaring(text, "evidence tests_pass", value_text(suite.command)))
    return suite


def _commands_in(line: str) -> tuple[str, ...]:
    """Return an entry for each command of a shell line, without the variables that are set for it."""
    parts = re.findall(r"""(?:'[^']*'|"[^"]*"|>&|[^;&|])+""", line)
    commands = (re.sub(r"^(?:\w+=\S*\s+)+|\s+\d?>.*", "", part.strip()) for part in parts)
    return tuple(each for each in commands if each and not each.startswith("cd "))


def _declaring(text: str, name: str, value: str) -> str:
    line = f"{name} = {value}"
    changed, found = re.subn(rf"(?m)^{name} *=(?:.*,\n)*.*", lambda _: line, text)
    return changed if found else f"{text.rstrip()}\n\n{line}\n"
