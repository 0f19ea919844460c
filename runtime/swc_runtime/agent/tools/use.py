"""One call from start to end: it is judged, carried out and counted."""

import os
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from swc_runtime.agent.tools import editing, reading, shell
from swc_runtime.agent.tools.catalogue import TOOLS, ToolError, tidy_arguments
from swc_runtime.agent.tools.workspace import Workspace
from swc_runtime.effects.paths import Paths, site_of
from swc_runtime.engine.automaton import State
from swc_runtime.engine.effects import ToolCall
from swc_runtime.engine.permissions import offers, permissions_of, policy_permissions
from swc_runtime.engine.values import Data
from swc_runtime.runs.policy import project_policy
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Caller, Record

USUAL_ROOM = 30_000

_ACTIONS: dict[str, Callable[[Workspace, Record], str]] = {
    "Read": reading.read,
    "Grep": reading.grep,
    "Glob": reading.glob,
    "Edit": editing.edit,
    "Write": editing.write,
    "Bash": shell.bash,
}


class Result(NamedTuple):
    """`text` is for the model. A call that is `refused` until a person says yes has that `approval` id."""

    text: str
    failed: bool = False
    refused: bool = False
    approval: str | None = None


def use_builtin(
    runs: Runs,
    caller: Caller,
    name: str,
    arguments: Data,
    *,
    call_id: str | None = None,
    seen_by: str = "gateway",
    cancelled: Callable[[], bool] | None = None,
    room: int = USUAL_ROOM,
) -> Result:
    """Call one of the six tools. Its result takes about `room` characters at most."""
    space = _workspace(runs, caller, room, cancelled or (lambda: False))
    try:
        tidied = tidy_arguments(TOOLS[name], arguments)
    except ToolError as error:
        if not space.state.name or offers(space.state, name):
            return Result(str(error), failed=True)
        # Mending the arguments would not help, so the judge's refusal is the better answer.
        tidied, action = {}, partial(fail, str(error))
    else:
        tidied = editing.made_exact(space, tidied) if name == "Edit" else tidied
        action = partial(_ACTIONS[name], space, tidied)
    call = ToolCall(name, tidied, space.paths.site.root, sieves=True)
    return judged(runs, caller, call, action, space.cancelled, call_id=call_id, seen_by=seen_by)


def judged(
    runs: Runs,
    caller: Caller,
    call: ToolCall,
    action: Callable[[], str],
    cancelled: Callable[[], bool],
    *,
    call_id: str | None = None,
    seen_by: str,
) -> Result:
    """Carry out `action`, which may raise `ToolError`, if the judge admits `call`."""
    call_id = call_id or os.urandom(4).hex()
    verdict = runs.before_call(caller, call, call_id, can_ask=False, seen_by=seen_by)
    if verdict.answer != "allow":
        return Result(verdict.reason, failed=True, refused=True, approval=verdict.approval)
    try:
        # A run that was paused or stopped a moment ago admits anything, so this is asked after the verdict.
        text, failed = fail("The call was cancelled.") if cancelled() else action(), False
    except (ToolError, ValueError) as error:
        text, failed = str(error), True
    except OSError as error:
        text, failed = f"{call.tool} failed: {error.strerror or error}.", True
    content = text.encode(errors="replace")
    notice = runs.after_call(caller, call, call_id, failed=failed, result_bytes=len(content))
    return Result("\n".join(filter(None, (content.decode(), notice))), failed)


def fail(message: str) -> str:
    raise ToolError(message)


def _workspace(runs: Runs, caller: Caller, room: int, cancelled: Callable[[], bool]) -> Workspace:
    run = runs.find(caller)
    site = site_of(run.workdir if run else runs.project.root)
    if run and run.is_enforced:
        state = run.place(caller.branch).state
        return Workspace(Paths(site), state, permissions_of(state, site), room, cancelled)
    policy = project_policy(runs.project, runs.compiler, runs.store)
    permissions = policy_permissions(policy, site) if policy else None
    return Workspace(Paths(site), State(""), permissions, room, cancelled)
