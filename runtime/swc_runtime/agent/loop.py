"""Working a run through to its end, or through one state."""

import queue
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from typing import NamedTuple

from swc_runtime.agent.client import ModelError
from swc_runtime.agent.conversation import Conversation, Exchange
from swc_runtime.agent.crew import POLL_SECONDS, Crew, Halt, Settings, Status
from swc_runtime.agent.hand import Hand
from swc_runtime.agent.models import Models, usual_choice
from swc_runtime.engine.situation import workers
from swc_runtime.hosts.routing import NoRoute
from swc_runtime.project import ProjectError
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Caller, Record, RunError

HALTS = {
    "aborted": "aborted",
    "stuck": "agent_failed",
    "error": "agent_failed",
    "interrupted": "interrupted",
}
"""What is logged for each way in which the loop halts short of the run's end."""


class Outcome(NamedTuple):
    """Why the loop ended, and in which `state`. `reply` is the model's last words."""

    status: Status
    message: str
    state: str
    steps: int
    tokens: int
    reply: str


def work(
    runs: Runs,
    run_id: str,
    conversation: Conversation,
    settings: Settings,
    *,
    cancelled: Callable[[], bool] = lambda: False,
    one_state: bool = False,
    branch: str | None = None,
) -> Outcome:
    """Work until the run ends or the loop must halt. With `one_state`, only until `branch` moves."""
    with closing(Crew(runs, run_id, settings, cancelled)) as crew:
        halt = None
        try:
            if one_state:
                Hand(crew, conversation, crew.run().place(branch).branch, one_state=True).work()
            else:
                _work_through(crew, conversation)
        except Halt as raised:
            halt = raised
        except (ModelError, NoRoute, RunError, ProjectError) as error:
            halt = Halt("error", str(error))
        return _outcome(crew, halt, branch)


def run_state(
    runs: Runs,
    run_id: str,
    task: str,
    *,
    branch: str | None = None,
    model: str | None = None,
    url: str | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> Record:
    """Hand the current state of another agent's run to a model. This never waits for a person."""
    models = Models(usual_choice(runs.project, model, url))
    worker = runs.latest(Caller(run=run_id)).place(branch)
    outcome = work(
        runs,
        run_id,
        Conversation(task),
        Settings(models, on_question="return"),
        cancelled=cancelled or (lambda: False),
        one_state=True,
        branch=branch,
    )
    facts = outcome._asdict()
    return {"from": worker.state.name, "to": facts.pop("state"), **facts}


def _work_through(crew: Crew, conversation: Conversation) -> None:
    trunk = Hand(crew, conversation, None)
    while crew.run().is_unfinished and not crew.is_halted():
        trunk.work()
        if reports := _work_branches(crew, conversation):
            lines = (
                f"The branch `{name}` ended with {report}." for name, report in reports.items() if report
            )
            conversation.add(Exchange("\n".join(["The fork is over.", *lines])))


def _work_branches(crew: Crew, conversation: Conversation) -> dict[str, str]:
    """Give each branch a thread and a copy of the conversation until the fork joins, and gather reports."""
    hands: dict[str, Hand] = {}
    ended = queue.SimpleQueue[Exception | None]()

    def work_branch(hand: Hand) -> None:
        try:
            with crew.runs:
                hand.work()
            hand.dismiss()
            ended.put(None)
        except Exception as error:
            ended.put(None if hand.is_dismissed else error)

    while (run := crew.run()).is_unfinished and not crew.is_halted():
        wanted = {each.branch for each in workers(run.flow, run.situation) if each.branch}
        if not wanted:
            break
        for name in sorted(wanted):
            if name not in hands or hands[name].is_dismissed:
                hands[name] = Hand(crew, conversation.branch(), name)
                threading.Thread(target=work_branch, args=(hands[name],), daemon=True).start()
        with suppress(queue.Empty):
            if error := ended.get(timeout=POLL_SECONDS):
                raise error
    # A branch that lost a race may still be waiting for its model. It drops the reply, and is not waited for.
    return {name: hand.dismiss() for name, hand in hands.items()}


def _outcome(crew: Crew, halt: Halt | None, branch: str | None) -> Outcome:
    run = crew.run()
    state = run.place(branch).state.name
    status: Status
    if run.status in ("completed", "failed", "stopped"):
        status, message = run.status, f"`{run.flow.name}` has {run.status}, in `{state}`."
    elif crew.is_halted():
        status, message = "interrupted", "The loop was interrupted."
    elif halt:
        status, message = halt.status, str(halt)
    else:
        status, message = "moved", f"`{run.flow.name}` has moved to `{state}`."
    if status in HALTS:
        budget = crew.settings.max_steps if status == "aborted" else None
        with suppress(RunError):
            crew.note(run, HALTS[status], state=state, max_steps=budget, error=message)
    return Outcome(status, message, state, crew.steps, crew.tokens, crew.last_words)
