"""What swc's own tools do."""

import json
import os
import re
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Literal

import anyio.to_thread

from swc_runtime.gateway.binding import Binding
from swc_runtime.gateway.consent import Consent
from swc_runtime.gateway.definitions import definitions
from swc_runtime.gateway.request import Request, json_result
from swc_runtime.gateway.setup import Setup
from swc_runtime.gateway.unblocked import unblocked
from swc_runtime.runs.run import Run
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Caller, NoRun, Record, RunError, UnclearRequest
from swc_runtime.saving import save

_NAME = re.compile(r"\w[\w-]{0,99}")
_ALWAYS_TOLD = (
    *("state", "is_final", "enforced", "instructions", "allowed_tools", "transitions"),
    *("limits_left", "data", "model", "pending_approval"),
)
_DIAGNOSTICS_TOLD = 30


class OwnTools:
    def __init__(
        self, runs: Runs, setup: Setup, binding: Binding, consent: Consent, problems: Mapping[str, str]
    ) -> None:
        self._problems = problems
        self._runs, self._setup, self._binding, self._consent = runs, setup, binding, consent
        self.definitions = definitions(setup.prefix)
        # The solver is not thread-safe. Holding this also keeps two calls from saving under one name.
        self._compiling = anyio.CapacityLimiter(1)
        self._actions: dict[str, Callable[[Request, Record], Awaitable[Record]]] = {
            "list_workflows": self._list_workflows,
            "start": self._start,
            "load_workflow": self._start,
            "get_state": self._get_state,
            "get_status": self._get_state,
            "transition": self._transition,
            "create_workflow": self._create_workflow,
            "pause": partial(self._propose, "pause"),
            "deactivate": partial(self._propose, "stop"),
            "run_agent": self._run_agent,
        }

    async def call(self, request: Request, name: str, arguments: Record) -> Record:
        action = name.partition("_")[2]
        given = _tidied(action, arguments)
        self.definitions[name].check(given)
        record = await self._actions[action](request, given)
        if self._problems and action.startswith("get_"):
            record["server_problems"] = list(self._problems.values())
        return json_result(record, failed=record.get("status") in ("refused", "rejected", "error"))

    async def _list_workflows(self, request: Request, arguments: Record) -> Record:
        return {"workflows": self._binding.workflows(), "active": request.run and request.run.flow.name}

    async def _start(self, request: Request, arguments: Record) -> Record:
        name = arguments["workflow"] if "workflow" in arguments else arguments["name"]
        run = await anyio.to_thread.run_sync(self._binding.start, request, name, limiter=self._compiling)
        return {"started": True, **await self._briefing(run.id)}

    async def _get_state(self, request: Request, arguments: Record) -> Record:
        if request.run is None:
            workflows = self._binding.workflows()
            return {"state": None, "enforced": False, "message": self._no_run(), "workflows": workflows}
        return _trimmed(await unblocked(self._runs, partial(self._runs.describe, request.run)))

    async def _transition(self, request: Request, arguments: Record) -> Record:
        caller = Caller(run=self._run(request).id)
        result = await self._consent.resume(request)
        if result is None:
            event, data = arguments["event"], arguments.get("data", {})
            result = await request.at_length(
                lambda progress, cancelled: self._runs.send(
                    caller, event, data, progress=progress, cancelled=cancelled
                )
            )
            if result["status"] == "pending_approval":
                await self._consent.seek(request, result)
        if result["status"] == "pending_approval":
            result = await unblocked(self._runs, partial(self._outcome, result, caller))
        if not result["transitioned"]:
            return result
        # The message says in words what the briefing holds.
        told = {key: value for key, value in result.items() if key != "message" and value != {}}
        return {**told, "briefing": _trimmed(result["briefing"])}

    def _outcome(self, pending: Record, caller: Caller) -> Record:
        """Say what has come of a transition that was put to a person."""
        run = self._runs.latest(caller)
        if run.pending and run.pending["id"] == pending["approval_id"]:
            return pending
        kept: Record = {key: pending[key] for key in ("from", "to", "evidence", "output") if key in pending}
        answer = run.answer if run.answer and run.answer["approval_id"] == pending["approval_id"] else None
        if answer and answer["approved"]:
            moved = {"transitioned": True, "status": "moved", **kept, "to": run.state}
            return {**moved, "is_final": run.is_final, "briefing": self._runs.describe(run)}
        overtaken = {"status": "refused", "message": f"The run is now {run.status}, in `{run.state}`."}
        said = {key: (answer or overtaken)[key] for key in ("status", "message")}
        return {"transitioned": False, "state": run.state, **said}

    async def _propose(self, action: Literal["pause", "stop"], request: Request, arguments: Record) -> Record:
        pending = await self._consent.resume(request)
        if pending is None:
            caller = Caller(run=self._run(request).id)
            approval = await unblocked(
                self._runs, partial(self._runs.propose, caller, action, arguments.get("reason"))
            )
            pending = {"approval_id": approval, "run_id": caller.run}
            await self._consent.seek(request, pending)
        # In this order, a yes that comes between the two is never taken for a no.
        is_waiting = await self._consent.is_waiting(request, pending)
        run = await unblocked(self._runs, partial(self._runs.latest, Caller(run=pending["run_id"])))
        key, done = ("paused", run.status == "paused") if action == "pause" else ("deactivated", not run.live)
        if done:
            return {key: True, "status": run.status, "state": run.state}
        if not is_waiting:
            return {key: False, "status": "rejected", "message": "A person said no. The workflow goes on."}
        message = f"The workflow goes on until a person runs `swc approve {pending['approval_id']}`."
        return {key: False, "status": "pending_approval", **pending, "message": message}

    async def _create_workflow(self, request: Request, arguments: Record) -> Record:
        name, source = arguments["name"], arguments["source"]
        if not _NAME.fullmatch(name):
            raise UnclearRequest("`name` may hold only letters, digits, `_` and `-`, 100 at most.")
        return await anyio.to_thread.run_sync(self._save, name, source, limiter=self._compiling)

    def _save(self, name: str, source: str) -> Record:
        project = self._runs.project
        suffix = ".json" if source.lstrip("\ufeff \t\r\n").startswith("{") else ".sw"
        path = os.path.join(project.workflows_folder, name + suffix)
        taken = {each.casefold() for each in project.workflows()}
        if name.casefold() in taken or os.path.lexists(path):
            raise RunError(f"The project already has a workflow `{name}`. Choose another name.")
        if name == project.config().default or path in project.config().policy:
            raise RunError(f".swc/config.toml names `{name}`, so only a person may write it.")
        checked = self._setup.workshop.check(source, path)
        told = {"diagnostics": checked.diagnostics[:_DIAGNOSTICS_TOLD]}
        if not checked.verified:
            has_errors = any(each["severity"] == "error" for each in checked.diagnostics)
            advice = "Mend the errors and call again." if has_errors else "It has no `workflow` line."
            return {"saved": False, "status": "refused", "message": f"Nothing was saved. {advice}", **told}
        try:
            save(path, source.encode())
        except OSError as error:
            raise RunError(f"{path} cannot be written: {error.strerror}.") from error
        message = "Any command in it runs only after a person has run `swc trust`."
        return {"saved": True, "path": os.path.relpath(path, project.root), "message": message, **told}

    async def _run_agent(self, request: Request, arguments: Record) -> Record:
        run, task, model = self._run(request).id, arguments["task"], arguments.get("model")
        report = await request.at_length(
            lambda _, cancelled: self._setup.workshop.run_agent(run, task, model, cancelled)
        )
        return {**report, "briefing": await self._briefing(run)}

    def _run(self, request: Request) -> Run:
        if request.run is None:
            raise NoRun(self._no_run())
        return request.run

    def _no_run(self) -> str:
        return f"No run is live. Start one with {self._setup.prefix}_start."

    async def _briefing(self, run_id: str) -> Record:
        runs = self._runs
        return _trimmed(await unblocked(runs, lambda: runs.describe(runs.latest(Caller(run=run_id)))))


def _trimmed(record: Record) -> Record:
    return {key: value for key, value in record.items() if value or key in _ALWAYS_TOLD}


def _tidied(action: str, arguments: Record) -> Record:
    """Take what models and Statewright's instructions send: nulls, JSON as text, and JSON for text."""
    given = {name: value for name, value in arguments.items() if value is not None}
    if action == "create_workflow":
        if "definition" in given:
            given.setdefault("source", given.pop("definition"))
        if isinstance(given.get("source"), dict):
            given["source"] = json.dumps(given["source"], indent=2, ensure_ascii=False) + "\n"
    if isinstance(given.get("data"), str):
        with suppress(ValueError, RecursionError):
            given["data"] = json.loads(given["data"] or "{}")
    return given
