"""Holding what a command changed out of sight to the rules of the state."""

import json
from functools import partial

from swc_runtime.engine.automaton import Limits
from swc_runtime.engine.decision import Found, decide_found
from swc_runtime.runs.briefing import files_text, waiting_text
from swc_runtime.runs.ledger import Ledger
from swc_runtime.runs.moving import fire_interrupt
from swc_runtime.runs.rows import Admitted, question_id
from swc_runtime.runs.run import Run
from swc_runtime.runs.types import RunError
from swc_runtime.runs.worktree import changes, snapshot_from_json

_FILES_KEPT = 1000


class Watching(Ledger):
    def _look(self, run: Run, call: Admitted) -> list[Found] | RunError:
        """Compare the work tree with how it was before `call`. This is slow, so no lock is held."""
        if not call.snapshot:
            return []
        folder = run.work_tree()
        try:
            found = changes(folder, snapshot_from_json(call.snapshot))
        except RunError as error:
            return error
        untracked = set(run.untracked)
        return [each._replace(tracked=False) if each.path in untracked else each for each in found]

    def _settle(self, run: Run, call: Admitted, found: list[Found] | RunError) -> str | None:
        """End `call`, and count what it was `found` to change as edits. Return any news for the agent."""
        if isinstance(found, RunError):
            self.store.close_call(call._replace(snapshot=None))
            return self._hold(run, call, [], f"swc cannot tell what a command changed: {found}")
        unseen = self._unexplained(call, found) if found and run.status == "active" else []
        paths = [*json.loads(call.edits), *(each.path for each in unseen)]
        self.store.close_call(call._replace(edits=json.dumps(paths), snapshot=None))
        return self._judge_changes(run, call, unseen) if unseen else None

    def _judge_changes(self, run: Run, call: Admitted, found: list[Found]) -> str | None:
        from swc_runtime.effects.paths import site_of

        worker = run.place(call.branch)
        judge = partial(
            decide_found,
            usage=run.visit(worker).usage,
            flow=worker.workflow,
            interrupt=worker.interrupt,
            site=site_of(run.workdir),
            approved=call.answer != "allow",
        )
        decision, offending = judge(worker.state, found)
        if decision.verdict == "allow":
            run.use(worker, decision.usage)
            if call.snapshot and snapshot_from_json(call.snapshot).commit is None:
                made = (each.path for each in found if not each.tracked)
                run.untracked = list(dict.fromkeys([*run.untracked, *made]))[-_FILES_KEPT:]
            if tracked := [each.path for each in found if each.tracked]:
                run.edits += 1
                run.log("files_changed", state=worker.state.name, branch=worker.branch, files=tracked)
            return fire_interrupt(self.store, run, call.branch, decision.fires)
        files, rule = sorted(offending), f" (`{decision.rule}`)" if decision.rule else ""
        question = f"A command changed {files_text(files)}, which `{worker.state.name}` does not allow{rule}."
        notice = self._hold(run, call, files, question)
        # A yes to these files must not also waive the interrupt that a permitted one among them fires.
        unlimited = worker.state._replace(limits=Limits())
        forbidden = set(judge(unlimited, found)[1])
        permitted, _ = judge(unlimited, [each for each in found if each.path not in forbidden])
        return fire_interrupt(self.store, run, call.branch, permitted.fires) or notice

    def _settle_unfinished(self, run: Run, branch: str | None) -> str | None:
        """Look at what was changed by commands whose end no host reported: failed or background ones."""
        branch = run.place(branch).branch
        call = self.store.first_watched(run.id, branch)
        if call is None:
            return None
        found = self._look(run, call)
        with self.changing(run) as now:
            if self.store.first_watched(run.id, branch) != call:
                return None
            notice = self._settle(now, call, found)
            self.store.unwatch(run.id, branch)
            return notice

    def _unexplained(self, call: Admitted, found: list[Found]) -> list[Found]:
        """Leave out what `call` named, and so was judged for, and what calls that ran beside it changed."""
        explained = set(json.loads(call.edits))
        for other in self.store.overlapping(call):
            # An earlier edit that never ended has most likely failed, and a question may have got a no.
            running = other.seq > call.seq or other.branch != call.branch or other.snapshot is not None
            if other.closed is not None or (running and other.answer != "ask"):
                explained.update(json.loads(other.edits))
        return [each for each in found if not _is_within(each.path, explained)]

    def _hold(self, run: Run, call: Admitted, files: list[str], question: str) -> str:
        worker = run.place(call.branch)
        run.log("held", state=worker.state.name, branch=worker.branch, files=files, message=question)
        snapshot = call.snapshot
        if run.pending and run.pending["kind"] == "changes":
            files = sorted({*run.pending["files"], *files})
            question, snapshot = f"{run.pending['question']} {question}", run.pending["snapshot"]
        run.pending = {
            "kind": "changes",
            "id": question_id(),
            "question": question,
            "files": files[:_FILES_KEPT],
            "snapshot": snapshot,
        }
        return waiting_text(run.pending)


def _is_within(path: str, places: set[str]) -> bool:
    while path and path not in places:
        path = path.rpartition("/")[0]
    return bool(path)
