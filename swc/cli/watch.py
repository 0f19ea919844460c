"""`swc watch`."""

from swc.cli.following import Printer, has_terminal, show_view
from swc.cli.options import RunArgument, RunOption, SessionOption
from swc.cli.running import service
from swc_runtime.runs.types import Caller


def watch(
    run_id: RunArgument = None,
    run: RunOption = None,
    session: SessionOption = None,
) -> None:
    """Follow a run on any host, and answer its questions. With no terminal, print its log until it ends."""
    with service() as runs:
        found = runs.latest(Caller(session, run=run_id or run)).id
        if has_terminal():
            show_view(runs, found)
        else:
            printer = Printer(runs, found, as_json=False)
            printer.follow(lambda: not runs.latest(Caller(run=found)).is_unfinished)
