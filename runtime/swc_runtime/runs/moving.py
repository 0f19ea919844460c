"""Taking a move of the engine up into a run, with its log entries. The caller holds the run's lock."""

from swc_runtime.engine import step
from swc_runtime.engine.situation import Worker
from swc_runtime.runs.briefing import briefing_text
from swc_runtime.runs.run import Run
from swc_runtime.runs.store import Store


def move(store: Store, run: Run, worker: Worker, moved: step.Moved, **cause: object) -> Worker:
    """Move `worker`, and return where its agent works next."""
    run.enter(moved)
    run.transitions += 1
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
