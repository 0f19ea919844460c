"""The protocol of the JavaScript that opencode and Pi load, which forwards their own objects.

A payload has the host's `hook`, its objects (`input` and `output` on opencode, `event` on Pi) and a
`context`: `cwd`, `sessionId`, a subagent's `parentId`, `hasUI`, and the names of MCP `servers` and `tools`.
"""

import os
import re

from swc_runtime.engine.effects import ToolCall
from swc_runtime.engine.permissions import offers
from swc_runtime.hosts import environment
from swc_runtime.hosts.notices import Notice, Payload, Reply, optional, required, table
from swc_runtime.hosts.routing import NoRoute, healthy, routes
from swc_runtime.runs.briefing import question_text
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Caller

KINDS = {
    "tool.execute.before": "before",
    "tool.execute.after": "after",
    "chat.message": "prompt",
    "session.idle": "stop",
    "session.deleted": "cleared",
    "tool_call": "before",
    "tool_result": "after",
    "input": "prompt",
    "agent_before_settle": "stop",
    "session_shutdown": "cleared",
    "begin": "begin",
    "look": "look",
    "route": "look",
}


def read(payload: Payload, host: str) -> Notice | None:
    """Translate an event, or return None for one that swc has no use for."""
    if (kind := KINDS.get(required(payload, "hook"))) is None:
        return None
    context, event = _part(payload, "context"), _part(payload, "event" if host == "pi" else "input")
    session = optional(event, "sessionID") or required(context, "sessionId")
    caller, cwd = Caller(session, optional(context, "parentId")), optional(context, "cwd") or os.getcwd()
    output = event if host == "pi" else _part(payload, "output")
    if kind not in ("before", "after"):
        by_machine = caller.parent or event.get("source") == "extension"
        return Notice(kind, caller, cwd, prompt=None if by_machine else "")
    tool = tool_name(required(event, "toolName" if host == "pi" else "tool"), context)
    given = event.get("input") if host == "pi" else event.get("args", output.get("args"))
    arguments = table(given, "the tool's input")
    return Notice(
        kind,
        caller,
        cwd,
        call=ToolCall(tool, _with_plain_path(arguments, cwd), cwd),
        call_id=optional(event, "toolCallId" if host == "pi" else "callID"),
        can_ask=context.get("hasUI") is True,
        failed=output.get("isError") is True,
        result=output.get("content", output.get("output")),
    )


def write(payload: Payload, reply: Reply) -> Payload:
    return {"objection": reply.objection, "text": reply.text, "note": reply.note, "view": reply.view}


def view(runs: Runs, notice: Notice, payload: Payload) -> Payload:
    """Say which of the host's tools to hide, which models to try, what variables to set and what to ask."""
    worker, context = runs.place(notice.caller), _part(payload, "context")
    tools = context.get("tools", ())
    unset, env = environment.changes(worker)
    wanted = routes(worker)
    usable, problem = wanted, None
    # Health is checked only when a plugin is about to choose a model.
    if payload["hook"] == "route":
        try:
            usable = healthy(wanted)
        except NoRoute as error:
            usable, problem = [], f"swc: {error}"
    waiting = runs.waiting(notice.caller) if notice.kind == "after" and notice.can_ask else []
    return {
        "hidden": [name for name in tools if worker and not offers(worker.state, tool_name(name, context))],
        "routes": [route._asdict() for route in usable],
        "problem": problem,
        "unset": unset,
        "env": env,
        "questions": [
            {"id": each["id"], "text": question_text(each)} for each in waiting if each["kind"] != "call"
        ],
    }


def tool_name(name: str, context: Payload) -> str:
    """Give opencode's `SERVER_tool` the name that workflows use."""
    for server in sorted(context.get("servers", ()), key=len, reverse=True):
        prefix = re.sub(r"[^\w-]", "_", server, flags=re.ASCII) + "_"
        if name.startswith(prefix) and name != "apply_patch":
            return f"mcp__{server}__{name.removeprefix(prefix)}"
    return name


def _part(payload: Payload, key: str) -> Payload:
    return table(payload.get(key, {}), f"`{key}`")


def _with_plain_path(arguments: Payload, cwd: str) -> Payload:
    """Drop `..` from a path before any link in it is followed, as Node does and the system does not."""
    key = "filePath" if "filePath" in arguments else "path"
    path = optional(arguments, key) or ""
    if ".." not in path or path.startswith("file://"):
        return arguments
    return {**arguments, key: os.path.normpath(os.path.join(cwd, os.path.expanduser(path)))}
