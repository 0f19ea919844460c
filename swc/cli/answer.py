"""`swc approve` and `swc reject`."""

from typing import Annotated

import typer

from swc.cli.options import RunOption, SessionOption
from swc.cli.output import say
from swc.cli.running import person, service, show_result
from swc_runtime.runs.briefing import question_text
from swc_runtime.runs.types import Caller

_Id = Annotated[str | None, typer.Argument(metavar="[ID]", help="What to answer, as `swc status` shows it.")]


def approve(approval: _Id = None, run: RunOption = None, session: SessionOption = None) -> None:
    """Say yes to the transition, the changed files or the one call that waits."""
    caller = Caller(session, run=run)
    with service() as runs:
        asked = runs.question(caller, approval)
        say(question_text(asked))
        show_result(runs.approve(caller, by=person(), approval=asked["id"]))


def reject(
    approval: _Id = None,
    reason: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Why, for the agent and the log.")
    ] = None,
    run: RunOption = None,
    session: SessionOption = None,
) -> None:
    """Say no to the transition, the changed files or the one call that waits."""
    with service() as runs:
        show_result(runs.reject(Caller(session, run=run), by=person(), reason=reason, approval=approval))
