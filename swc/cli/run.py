"""`swc run`."""

import os
import signal
from contextlib import suppress
from typing import Annotated

import typer

from swc.cli.following import Printer, has_terminal, show_view
from swc.cli.library_logs import log_printably
from swc.cli.options import WorktreeOption
from swc.cli.output import fail, say
from swc.cli.running import service
from swc_runtime.agent.crew import USUAL_STEPS, Settings
from swc_runtime.agent.job import Job, Order
from swc_runtime.agent.loop import HALTS, Outcome
from swc_runtime.agent.models import Models, ToolMode, read_routing, usual_choice
from swc_runtime.hosts.launch.branch import WorktreeError
from swc_runtime.runs.service import Runs

UrlOption = Annotated[
    str | None, typer.Option(metavar="URL", help="Default: OLLAMA_HOST, else Ollama's own address.")
]
ModeOption = Annotated[
    ToolMode, typer.Option(help="Ollama's tool calls, or a schema that admits only what the state offers.")
]
StepsOption = Annotated[int, typer.Option(metavar="N", min=1, help="How many replies the model may give.")]

_GRACE_SECONDS = 2
_EXITS = {"completed": 0, "moved": 0, "interrupted": 130}


def run(
    workflow: Annotated[
        str, typer.Argument(metavar="NAME|FILE", help="A workflow. Naming a file trusts its commands.")
    ],
    task: Annotated[str, typer.Option(metavar="TEXT", help="What the model is to do.")],
    model: Annotated[str | None, typer.Option(metavar="NAME", help="For states that name none.")] = None,
    ollama_url: UrlOption = None,
    workdir: Annotated[
        str | None, typer.Option(metavar="DIR", help="Where to work. Default: this project's root.")
    ] = None,
    worktree: WorktreeOption = False,
    tool_mode: ModeOption = "auto",
    state: Annotated[str | None, typer.Option(metavar="NAME", help="Run this one state, and exit.")] = None,
    max_steps: StepsOption = USUAL_STEPS,
    config: Annotated[
        str | None, typer.Option(metavar="FILE", help="JSON with `model_routing`: settings for each state.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the run's log as JSON Lines.")] = False,
) -> None:
    """Have a local Ollama model work through a workflow. The same command resumes an unfinished run.

    Exits with 0 if the run ends in a good final state, and otherwise with 1.
    """
    if not task.strip():
        fail("--task is empty")
    if workdir is not None and not os.path.isdir(workdir):
        fail(f"--workdir {workdir} is not a folder")
    log_printably()
    with service(workdir or ".") as runs:
        models = Models(usual_choice(runs.project, model, ollama_url), read_routing(config) if config else {})
        folder = os.path.realpath(workdir) if workdir else runs.project.root
        if folder != runs.project.root and runs.project.config().policy:
            fail(
                f"the project's policy names paths from {runs.project.root}, so --workdir must be that folder"
            )
        try:
            job = Job(runs, Order(runs.build_for_person(workflow), task, folder, worktree, state))
        except WorktreeError as error:
            fail(str(error))
        if job.is_resumed:
            say(f"Resuming run {job.run.id}, in `{job.run.state}`.", error=True)
        job.start(Settings(models, tool_mode, max_steps))
        outcome = _accompany(runs, job, as_json)
    if outcome.reply:
        say(f"The model says: {outcome.reply}", error=as_json)
    if outcome.status in ("completed", "moved", "failed", "stopped"):
        say(outcome.message, error=as_json)
    else:
        advice = f"The same command resumes it in `{outcome.state}`; `swc stop --run {job.run.id}` ends it."
        say(
            f"{'error: ' * (outcome.status != 'interrupted')}{outcome.message}\nThe run is kept. {advice}",
            error=True,
        )
    if worktree:
        say(job.worktree.farewell() if job.worktree else f"The work is in {job.run.workdir}.", error=as_json)
    raise typer.Exit(_EXITS.get(outcome.status, 1))


def _accompany(runs: Runs, job: Job, as_json: bool) -> Outcome:
    """Show the run until the loop ends, or the person has had enough."""
    # As text, an earlier attempt's errors would pass for this one's. Why the loop halts is said at the end.
    after = job.run.logged if job.is_resumed and not as_json else 0
    printer = Printer(runs, job.run.id, as_json=as_json, after=after, unsaid=HALTS.values())
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            if has_terminal() and not as_json:
                show_view(runs, job.run.id, job.is_done)
            else:
                printer.follow(job.is_done)
    finally:
        outcome = job.finish(_GRACE_SECONDS)
    printer.catch_up()
    return outcome
