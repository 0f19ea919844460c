"""Claude Code's hook protocol, which Codex and Oh My Codex also speak."""

import os
import re

from swc_runtime.engine.effects import ToolCall
from swc_runtime.hosts.notices import Notice, Payload, Reply, optional, required, table
from swc_runtime.runs.types import Caller

KINDS = {
    "PreToolUse": "before",
    "PostToolUse": "after",
    "PostToolUseFailure": "after",
    "UserPromptSubmit": "prompt",
    "SessionStart": "begin",
    "SubagentStart": "begin",
    "Stop": "stop",
    "SessionEnd": "end",
}

_MACHINE_PROMPTS = (
    "<task-notification>",
    "<teammate-message",
    "<agent-message",
    "<cross-session-message",
    "<channel ",
    "<subagent_notification>",
    "<hook_prompt",
)
"""How the prompts begin that these hosts send themselves, when background work ends or a message comes."""


def read(payload: Payload, host: str) -> Notice | None:
    """Translate an event, or return None for one that swc has no use for."""
    event = required(payload, "hook_event_name")
    if (kind := KINDS.get(event)) is None or payload.get("stop_hook_active"):
        return None
    caller, cwd = Caller(required(payload, "session_id")), optional(payload, "cwd") or os.getcwd()
    in_subagent = "agent_id" in payload
    model = None if in_subagent else optional(payload, "model") or ""
    if kind in ("before", "after"):
        # Codex joins a tool's namespace to its name.
        tool = required(payload, "tool_name").removeprefix("multi_agent_v1")
        call = ToolCall(tool, table(payload.get("tool_input"), "`tool_input`"), cwd)
        patch = None if host == "claude-code" else _patch_in(call)
        return Notice(
            kind,
            caller,
            cwd,
            call=call if patch is None else ToolCall("apply_patch", {"command": patch}, cwd),
            call_id=optional(payload, "tool_use_id"),
            can_ask=host == "claude-code" and _has_person(payload),
            seen_by="shell" if patch else "plugin" if "CLAUDE_PLUGIN_ROOT" in os.environ else "hook",
            running=_is_running(payload),
            failed=event == "PostToolUseFailure",
            result=_shown(payload),
            model=model,
        )
    prompt = optional(payload, "prompt") or ""
    by_machine = in_subagent or prompt.lstrip().startswith(_MACHINE_PROMPTS)
    by_machine |= payload.get("source", "user") not in ("user", "sdk")
    if kind == "end" and payload.get("reason") == "clear":
        kind = "cleared"
    return Notice(kind, caller, cwd, prompt=None if by_machine else prompt, model=model)


def write(payload: Payload, reply: Reply) -> Payload | None:
    """Translate a reply. No objection is silence, since `allow` would skip the user's own prompt."""
    event = optional(payload, "hook_event_name") or "PreToolUse"
    answer: dict[str, object] = {"systemMessage": reply.note} if reply.note else {}
    if event == "PreToolUse":
        decision = {"permissionDecision": reply.objection, "permissionDecisionReason": reply.text}
        # Codex ignores a refusal that comes with any other key.
        return {"hookSpecificOutput": {"hookEventName": event, **decision}} if reply.objection else None
    if reply.objection:
        return {"systemMessage": reply.text}
    if reply.ends_turn:
        answer |= {"continue": False, "stopReason": "swc is changing the model."}
    if event == "Stop" and reply.text:
        answer |= {"decision": "block", "reason": reply.text}
    elif reply.text:
        answer["hookSpecificOutput"] = {"hookEventName": event, "additionalContext": reply.text}
    return answer or None


def _patch_in(call: ToolCall) -> str | None:
    """Return the patch of a shell command that is nothing else. Codex announces it again as `apply_patch`."""
    command = optional(call.arguments, "command") if call.tool == "Bash" else None
    if command is None or not command.startswith("apply_patch"):
        return None
    first, *lines = command.rstrip("\n").split("\n")
    opening = re.fullmatch(r"apply_patch *<< *(['\"])(\w+)\1 *", first)
    is_whole = opening and lines[-1:] == [opening[2]] and opening[2] not in lines[:-1]
    return "\n".join(lines[:-1]) if is_whole else None


def _has_person(payload: Payload) -> bool:
    """Tell whether a question would be shown. Where it would not, `swc approve` is the way to say yes."""
    headless = os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli"
    return not headless and payload.get("permission_mode") != "dontAsk"


def _is_running(payload: Payload) -> bool:
    response = payload.get("tool_response")
    return payload.get("tool_name") == "Monitor" or (
        isinstance(response, dict) and "backgroundTaskId" in response
    )


def _shown(payload: Payload) -> object:
    """Return what the model is shown of a result. An edit's holds the whole file, for the terminal alone."""
    response = payload.get("tool_response", payload.get("error"))
    if not isinstance(response, dict):
        return response
    if "structuredPatch" in response:
        return None
    file = response.get("file")
    return file.get("content", file) if isinstance(file, dict) else response
