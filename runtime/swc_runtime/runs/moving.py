"""Taking a move of the engine up into a run, with its log entries. The caller holds the run's lock."""

import os
from collections.abc import Sequence

from swc_runtime.engine import step
from swc_runtime.engine.situation import Worker, situation_from_json
from swc_runtime.runs.briefing import briefing_text
from swc_runtime.runs.digests import path_stamp
from swc_runtime.runs.run import Run, Visit, rules_of
from swc_runtime.runs.store import Store


def move(store: Store, run: Run, worker: Worker, moved: step.Moved, **cause: object) -> Worker:
    """Move `worker`, and return where its agent works next."""
    run.enter(moved)
    run.transitions += 1
    if step.find_worker(run.flow, run.situation, worker.branch) is None:
        run.left["" if run.is_final else worker.branch or ""] = rules_of(worker.state)
    onward = step.find_worker(run.flow, run.situation, worker.branch) or run.place()
    passed = [each.state for each in moved.happenings if each.kind != "joined"]
    ends: dict[str, object] = {"from": worker.state.name, "to": onward.state.name, "branch": worker.branch}
    run.log("transition", **ends, **cause, entered=None if passed == [ends["to"]] else passed)
    run.log_end()
    # A yes to one call was given for the state that it was asked in.
    for ask in store.asks(run.id):
        if ask.branch == (worker.branch or "") or ask.branch not in run.visits or run.is_final:
            store.drop_ask(ask)
    return onward


def fire_early(store: Store, run: Run, worker: Worker, name: str, paths: Sequence[str]) -> str | None:
    """Fire an interrupt before its edit is made, so that no event can get in between the two.

    If the edit is all in `paths`, then `withdraw_interrupt` can tell later that it never happened.
    """
    before = {"situation": run.situation, "branch": worker.branch, "visit": run.visit(worker).number}
    notice = fire_interrupt(store, run, worker.branch, name)
    handler = step.find_worker(run.flow, run.situation, worker.branch)
    if notice and paths and handler and (handler.branch, handler.interrupt) == (worker.branch, name):
        run.retreat = before | {
            "stamps": {path: path_stamp(os.path.join(run.workdir, path)) for path in paths}
        }
    return notice


def withdraw_interrupt(run: Run) -> bool:
    """Go back from an interrupt whose edit was not made, unless work on the interrupt has begun."""
    retreat, run.retreat = run.retreat, None
    if retreat is None or run.pending or not run.has_work_tree():
        return False
    handler = run.place(retreat["branch"])
    stamps = {path: path_stamp(os.path.join(run.workdir, path)) for path in retreat["stamps"]}
    if run.visit(handler).usage.calls or stamps != retreat["stamps"]:
        return False
    run.situation = situation_from_json(retreat["situation"])
    worker = run.place(retreat["branch"])
    run.visits[worker.branch or ""] = Visit(
        retreat["visit"], run.unsuspend(worker.branch, worker.workflow.name)
    )
    run.transitions += 1
    ends: dict[str, object] = {"from": handler.state.name, "to": worker.state.name, "branch": worker.branch}
    run.log("transition", **ends, withdrawn=handler.interrupt)
    return True


def fire_interrupt(store: Store, run: Run, branch: str | None, name: str | None) -> str | None:
    """Move `branch` into the interrupt `name`, if it still can, and return what its agent must be told."""
    worker = run.place(branch)
    if name is None or all(each.name != name for each in worker.workflow.interrupts):
        return None
    moved = step.interrupt(run.flow, run.situation, name, branch)
    if isinstance(moved, step.Refused):
        return None
    if run.pending and run.pending["kind"] == "transition":
        run.log("event_refused", trigger=run.pending["event"], reason=f"The interrupt `{name}` came first.")
        run.pending = None
    run.suspend(worker)
    onward = move(store, run, worker, moved, interrupt=name)
    return f"That edit fired the interrupt `{name}`.\n{briefing_text(run, onward)}"
