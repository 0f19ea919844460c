"""The requests about runs: their list, their logs, what they refuse most, and what waits for a person."""

import json
from typing import Annotated, Any

from pydantic import Field

from swc.compiler import compile_text
from swc.studio.drawing import drawing
from swc.studio.patch import since
from swc_runtime.engine.wording import value_text
from swc_runtime.runs.briefing import facts
from swc_runtime.runs.history import entry_record, entry_text
from swc_runtime.runs.privacy import Secrets
from swc_runtime.runs.run import Entry, Run
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Caller, Record, UnclearRequest
from swc_runtime.terminal import one_line, printable

Count = Annotated[int, Field(ge=0, le=10**15)]

_RUNS = 50
_ENTRIES = 200
_RULES = 200


class History:
    """Whatever an agent or a command wrote goes out with its control characters made visible."""

    def __init__(self, runs: Runs) -> None:
        self._runs = runs
        self._root = runs.project.root

    def runs(self, before: float = 1e18) -> Record:
        """List the latest runs that started before a time."""
        found = self._runs.store.history(self._root, _RUNS + 1, before)
        listed = [
            {**run, "workflow": one_line(run["workflow"]), "state": one_line(run["state"])} for run in found
        ]
        return {"runs": listed[:_RUNS], "more": len(found) > _RUNS}

    def run(self, run: str, after: Count | None = None, before: Count | None = None) -> Record:
        """Describe a run, with a page of its log: the one `after` or `before` an entry, or else the last."""
        found = self._own(run)
        record = self._runs.describe(found)
        end = found.logged if before is None else before - 1
        start = max(end - _ENTRIES, 0) if after is None else after
        entries = self._runs.store.log(found.id, start, max(min(end - start, _ENTRIES), 0))
        # In a callee or a fork, the graph shows the state that the run left for it, and the branches.
        here = [found.situation.position.state, *record["branches"].values()]
        return {
            **{key: one_line(record[key] or "") for key in ("workflow", "state", "status", "session")},
            "id": found.id,
            "started": found.started,
            "here": here,
            "facts": {key: one_line(text) for key, text in facts(record).items() if found.is_unfinished},
            "entries": [_entry(found.id, entry) for entry in entries],
        }

    def graph(self, run: str) -> Record:
        """Draw the run's own copy of its workflow."""
        built = self._runs.store.definition(self._own(run).definition)
        return {"graph": drawing(compile_text(json.dumps(built, default=dict), "run.json", verify=False))}

    def refusals(self) -> Record:
        counted = self._runs.store.refusals(self._root)
        rules = [
            {"workflow": workflow, "state": state, "rule": one_line(rule), "total": total}
            for workflow, state, rule, total in counted[:_RULES]
        ]
        return {"rules": rules, "total": sum(total for *_, total in counted)}

    def waiting(self) -> Record:
        asked = [(each, each["run_id"] and self._own(each["run_id"])) for each in self._runs.waiting()]
        return {"waiting": [_question(each, run) for each, run in asked]}

    def work_tree(self, approval: str) -> Record:
        """Give the changes since the run began, committed or not, that an answer would let stand."""
        asked = self._runs.question(Caller(), approval)
        run = asked["run_id"] and self._own(asked["run_id"])
        if run and not run.has_work_tree():
            return {
                "note": "The work tree is on another machine, so its changes cannot be shown here.",
                "rows": [],
            }
        secrets = Secrets(run.hidden if run else ())
        folder, base = (run.workdir, run.base) if run else (self._root, None)
        found = since(folder, base, asked.get("files"))
        return {
            "note": found.note,
            "rows": [(look, one_line(secrets.masked(text))) for look, text in found.rows],
        }

    def answer(self, request: Any, approval: str, yes: bool, reason: str = "") -> Record:
        """Answer what the person was shown, by its id, in the name of whoever holds the token."""
        by = request.state.holder
        if yes:
            result = self._runs.approve(Caller(), by=by, approval=approval)
        else:
            result = self._runs.reject(Caller(), by=by, approval=approval, reason=reason.strip() or None)
        message = result["message"].partition("\n")[0] if result["status"] != "refused" else result["message"]
        return {"status": result["status"], "message": printable(message)}

    def _own(self, run_id: str) -> Run:
        run = self._runs.store.run(run_id)
        if run is None or self._root not in (run.project, run.workdir):
            raise UnclearRequest("This project has no such run.")
        return run


def _entry(run_id: str, entry: Entry) -> Record:
    record = entry_record(run_id, entry)
    return {
        "seq": entry.seq,
        "at": entry.at,
        "event": entry.event,
        "text": one_line(entry_text(record)),
        "output": entry.output and printable(entry.output),
        "state": record.get("to") if entry.event == "transition" else record.get("state"),
    }


def _question(asked: Record, run: Run | None) -> Record:
    def values(key: str) -> list[str]:
        return [one_line(f"{name} = {value_text(value)}") for name, value in asked.get(key, {}).items()]

    def command(name: str) -> str:
        data = run.place(run.pending.get("branch")).workflow.data if run and run.pending else {}
        return one_line(data[name].command) if name in data else ""

    is_move = asked["kind"] == "transition"
    return {
        "id": asked["id"],
        "kind": asked["kind"],
        "run": asked["run_id"],
        "question": one_line(asked["question"]),
        "move": [one_line(asked[key]) for key in ("event", "from", "to")] if is_move else None,
        "workflow": run and one_line(run.flow.name),
        "evidence": values("evidence"),
        "commands": list(map(command, asked.get("evidence", ()))),
        "claims": values("data"),
        "output": [printable(text) for text in asked.get("output", {}).values()],
    }
