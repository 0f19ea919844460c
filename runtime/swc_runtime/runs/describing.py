"""A tool call as the store knows it: by its digests, as a question for a person, and in brief for the log."""

import json
import os

from swc_runtime.engine.effects import Change, Command, Effects, Reading, Search, ToolCall
from swc_runtime.engine.tools import canonical
from swc_runtime.runs.digests import digest

# A model rewords these when it tries a command again, and they change neither what it does nor its `cwd`.
_INCIDENTAL = ("description", "justification", "timeout", "timeout_ms", "yield_time_ms", "working_directory")
_LONGEST_QUESTION = 20_000


def call_digest(call: ToolCall) -> str:
    tool = canonical(call.tool)
    folder = "" if tool.startswith("mcp__") else os.path.normpath(call.cwd)
    return digest(json.dumps([tool, folder, _essence(call)], sort_keys=True).encode())


def call_question(call: ToolCall) -> str:
    text = f"{call.tool} {json.dumps(_essence(call), ensure_ascii=False)} in {call.cwd}"
    cut = len(text) - _LONGEST_QUESTION
    return text if cut <= 0 else f"{text[:_LONGEST_QUESTION]}… and {cut:,} more characters"


def call_subject(effects: Effects) -> str | None:
    """Name the commands or paths of a call for the log. A command's input and inline text are left out."""
    commands = [_command_text(part) for part in effects.parts if isinstance(part, Command)]
    return "; ".join(commands) or ", ".join(_paths(effects)) or None


def places_digest(effects: Effects) -> str:
    return digest(json.dumps(_paths(effects)).encode())


def _essence(call: ToolCall) -> dict[str, object]:
    """Return the arguments that decide what a call does. Some hosts add `swc_session` for the gateway."""
    dropped = _INCIDENTAL if canonical(call.tool) == "Bash" else ("swc_session",)
    return {key: value for key, value in call.arguments.items() if key not in dropped}


def _command_text(command: Command) -> str:
    words = command.words[:1] if command.words[:1] in (("echo",), ("printf",)) else command.words
    return " ".join("…" if "\n" in word else word.replace("\0", "…") for word in words)


def _paths(effects: Effects) -> list[str]:
    return [part.path or "." for part in effects.parts if isinstance(part, Change | Reading | Search)]
