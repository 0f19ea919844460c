"""`swc launch`."""

import os
import sys
import tempfile
from typing import Annotated

import typer

from swc.cli.hosts import known_hosts
from swc.cli.options import WorktreeOption
from swc.cli.output import fail, say
from swc.cli.running import person, service
from swc_runtime.engine.automaton import Workflow
from swc_runtime.engine.loading import load
from swc_runtime.hosts.channel import HostError, program_path
from swc_runtime.hosts.launch.branch import WorktreeError, open_worktree
from swc_runtime.hosts.launch.claude_code import ClaudeConversation
from swc_runtime.hosts.launch.codex import CodexConversation
from swc_runtime.hosts.launch.driver import Driver
from swc_runtime.hosts.routing import DRIVER, NoRoute
from swc_runtime.runs.briefing import question_text
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Caller, Record, RunError

_PROGRAMS = {"claude-code": "claude", "codex": "codex"}


def launch(
    host: Annotated[str, typer.Argument(metavar="HOST", help="claude-code or codex.")],
    workflow: Annotated[
        str, typer.Argument(metavar="NAME|FILE", help="A workflow in .swc/workflows/, or a file.")
    ],
    task: Annotated[str, typer.Option(metavar="TEXT", help="What the agent is to do.")],
    options: Annotated[
        list[str] | None, typer.Argument(metavar="[-- OPTION...]", help="Passed on to the host.")
    ] = None,
    worktree: WorktreeOption = False,
) -> None:
    """Drive Claude Code or Codex through a workflow, in one conversation, with each state's model.

    Exits with 0 if the run ends in a good final state, and otherwise with 1.
    """
    [name] = known_hosts([host])
    if name not in _PROGRAMS:
        fail(f"only {' and '.join(_PROGRAMS)} can be launched; for {name}, run `swc start` and then the host")
    if not task.strip():
        fail("--task is empty")
    with service() as runs:
        flow = load(runs.build(workflow))
        try:
            for program in (_PROGRAMS[name], "swc"):
                program_path(program)
            place = open_worktree(runs.project.root, flow.name) if worktree else None
        except (HostError, WorktreeError) as error:
            fail(str(error))
        try:
            status = _drive(runs, name, workflow, flow, task, options or [], place.path if place else None)
        except (HostError, NoRoute) as error:
            raise RunError(str(error)) from error
        finally:
            if place:
                say(place.farewell())
    raise typer.Exit(int(status != "completed"))


def _drive(
    runs: Runs, name: str, workflow: str, flow: Workflow, task: str, options: list[str], workdir: str | None
) -> str:
    terminal, folder = _Terminal(runs), workdir or runs.project.root
    with tempfile.TemporaryDirectory(prefix="swc-launch-") as scratch:
        noted = os.path.join(scratch, "routes")
        env = {**os.environ, DRIVER: noted}
        env.pop("CLAUDE_PROJECT_DIR", None)
        converse = CodexConversation if name == "codex" else ClaudeConversation
        with converse(flow, folder, env, options, terminal) as host:
            run = runs.start(workflow, session=host.session, workdir=workdir)
            try:
                standing = Driver(runs, run, host, terminal, noted).drive(task)
            finally:
                if runs.latest(Caller(run=run)).is_unfinished:
                    say(f"Run {run} is live. `{host.resume_command()}` takes it up; `swc stop` ends it.")
    status: str = standing["status"]
    ending = f"has {status}" if standing["is_final"] else "stopped short"
    say(f"`{flow.name}` {ending}, in `{standing['state']}`.")
    return status


class _Terminal:
    def __init__(self, runs: Runs) -> None:
        self._runs = runs

    def tell(self, text: str) -> None:
        say(text)

    def agrees(self, question: str) -> bool:
        say(question)
        return sys.stdin.isatty() and typer.confirm("Approve?")

    def decide(self, caller: Caller, waiting: Record) -> None:
        if not sys.stdin.isatty():
            say(f"{question_text(waiting)}\nWaiting for `swc approve {waiting['id']}` or `swc reject`.")
            return
        answer = self._runs.approve if self.agrees(question_text(waiting)) else self._runs.reject
        try:
            say(answer(caller, by=person(), approval=waiting["id"])["message"])
        except RunError as error:
            say(str(error))
