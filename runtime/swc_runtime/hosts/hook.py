"""One event of a host, from its bytes to the answer's. Whatever goes wrong before a call refuses it."""

import json
import os
from collections.abc import Callable
from typing import Any

from swc_runtime.engine.effects import ToolCall
from swc_runtime.engine.permissions import offers
from swc_runtime.engine.tools import acts_like, is_own
from swc_runtime.hosts import environment
from swc_runtime.hosts.notices import BadPayload, Notice, Payload, Reply, decode
from swc_runtime.project import ProjectError, find_project
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import RunError

ADAPTERS = {
    "claude-code": "claude_code",
    "codex": "claude_code",
    "omx": "claude_code",
    "cursor": "cursor",
    "opencode": "plugins",
    "pi": "plugins",
}
"""Each host, and the module of this package that speaks its protocol."""


def answer(host: str | None, raw: bytes, open_runs: Callable[[str], Runs]) -> str:
    """Return what to print for the event in `raw`: a line of JSON, or nothing."""
    payload: Payload = {}
    notice = None
    try:
        payload = decode(raw)
        host = _sender(host, payload)
        notice = _adapter(host).read(payload, host)
        reply = Reply()
        if notice is not None:
            with open_runs(_project_folder(notice)) as runs:
                reply = _respond(runs, notice)
                if ADAPTERS[host] == "plugins":
                    reply.view = _adapter(host).view(runs, notice, payload)
    except Exception as error:
        reply = _failure(error, notice)
    written = _adapter(host or "claude-code").write(payload, reply)
    return "" if written is None else json.dumps(written) + "\n"


def _sender(named: str | None, payload: Payload) -> str:
    """Tell who sent a payload. Cursor also runs Claude Code's hooks, and on Codex `ask` fails open."""
    if "cursor_version" in payload or "conversation_id" in payload:
        return "cursor"
    if named not in (None, "claude-code"):
        return named
    if named is None and "hook" in payload:
        return "pi" if "event" in payload else "opencode"
    return "codex" if "turn_id" in payload else "claude-code"


def _adapter(host: str) -> Any:
    return __import__(f"swc_runtime.hosts.{ADAPTERS[host]}", fromlist=["read"])


def _project_folder(notice: Notice) -> str:
    """Prefer where the session began, since the agent chooses the folder of each call."""
    began = os.environ.get("CLAUDE_PROJECT_DIR")
    for folder in filter(os.path.isdir, (began or ".", notice.cwd)):
        if os.path.isdir(os.path.join(find_project(folder).root, ".swc")):
            return folder
    return began if began and notice.cwd.startswith(began + os.sep) else notice.cwd


def _respond(runs: Runs, notice: Notice) -> Reply:
    caller, kind = notice.caller, notice.kind
    if notice.call is not None:
        call = _named(runs, notice, notice.call)
        return _after(runs, notice, call) if kind == "after" else _before(runs, notice, call)
    if kind == "prompt":
        return _prompt(runs, notice)
    if kind == "stop":
        return Reply(text=runs.stop_reminder(caller))
    if kind == "begin":
        environment.attach(caller)
        return Reply(text=runs.briefing(caller))
    if kind == "cleared" and caller.session:
        runs.session_cleared(caller.session)
    if kind in ("end", "cleared"):
        environment.detach(caller)
    return Reply()


def _named(runs: Runs, notice: Notice, call: ToolCall) -> ToolCall:
    """Of several names, take one that may pass, unless this event should have told which it is."""
    worker = runs.place(notice.caller) if len(notice.names) > 1 else None
    calls = [call._replace(tool=name) for name in notice.names] or [call]
    if worker is None:
        return calls[0]
    from swc_runtime.effects.calls import effects_of
    from swc_runtime.engine.decision import decide

    # If none passes, the refusal of a tool that the state offers says most.
    calls.sort(key=lambda each: not offers(worker.state, each.tool))
    strict = notice.seen_by == "event"
    verdicts = ((each, decide(worker.state, effects_of(each, runs.project.root)).verdict) for each in calls)
    return next((each for each, verdict in verdicts if (verdict == "deny") is strict), calls[0])


def _before(runs: Runs, notice: Notice, call: ToolCall) -> Reply:
    verdict = runs.before_call(
        notice.caller,
        call,
        notice.call_id,
        can_ask=notice.can_ask,
        seen_by=notice.seen_by,
        twice=notice.twice,
    )
    if verdict.answer != "deny" and acts_like(call.tool) == "Bash" and environment.is_attached(notice.caller):
        environment.publish(notice.caller, runs.place(notice.caller))
    return Reply() if verdict.answer == "allow" else Reply(verdict.answer, verdict.reason)


def _after(runs: Runs, notice: Notice, call: ToolCall) -> Reply:
    text = runs.after_call(
        notice.caller,
        call,
        notice.call_id,
        failed=notice.failed,
        result_bytes=notice.result_bytes,
        running=notice.running,
    )
    reply = Reply(text=text)
    if text is not None or is_own(call.tool):
        _mind_the_model(runs, notice, reply)
    return reply


def _prompt(runs: Runs, notice: Notice) -> Reply:
    outcome = None
    if notice.prompt is not None and notice.prompt.lstrip().startswith("/swc"):
        from swc_runtime.hosts.slash import obey

        outcome = obey(runs, notice.caller, notice.prompt)
    briefing = runs.prompt(notice.caller, by_person=notice.prompt is not None)
    reply = Reply(text=_joined(outcome, briefing), note=outcome)
    if briefing:
        _mind_the_model(runs, notice, reply)
    return reply


def _mind_the_model(runs: Runs, notice: Notice, reply: Reply) -> None:
    """Have the model changed if `swc launch` drives this host, or else tell the person which to pick."""
    if notice.model is None:
        return
    from swc_runtime.hosts import routing

    worker = runs.place(notice.caller)
    if routing.DRIVER in os.environ:
        reply.ends_turn = routing.await_driver(worker) and notice.kind == "after"
    else:
        reply.note = _joined(reply.note, routing.advice(worker, notice.model))


def _failure(error: Exception, notice: Notice | None) -> Reply:
    known = isinstance(error, BadPayload | RunError | ProjectError)
    cause = str(error).rstrip(".") if known else repr(error)
    if notice is None or notice.kind == "before":
        way_out = "Ask the user to run `swc doctor`; `swc init --remove` takes the gate out."
        return Reply("deny", f"swc could not judge this call, so it is refused: {cause}. {way_out}")
    return Reply(note=f"swc failed: {cause}. Run `swc doctor`.")


def _joined(*texts: str | None) -> str | None:
    return "\n\n".join(filter(None, texts)) or None
