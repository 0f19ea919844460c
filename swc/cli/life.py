"""`swc pause`, `swc resume` and `swc stop`."""

from swc.cli.options import RunOption, SessionOption
from swc.cli.output import say
from swc.cli.running import person, service
from swc_runtime.runs.run import Run
from swc_runtime.runs.types import Caller
from swc_runtime.terminal import one_line


def pause(run: RunOption = None, session: SessionOption = None) -> None:
    """Stop enforcing the run, keeping its state and limits. The project's policy still applies."""
    with service() as runs:
        _report("Paused", runs.pause(Caller(session, run=run), by=person()))


def resume(run: RunOption = None, session: SessionOption = None) -> None:
    """Enforce a paused run again."""
    with service() as runs:
        _report("Resumed", runs.resume(Caller(session, run=run), by=person()))


def stop(run: RunOption = None, session: SessionOption = None) -> None:
    """End the run in any state, or lift the lock that a final state left."""
    with service() as runs:
        stopped = runs.stop(Caller(session, run=run), by=person())
        _report("Released" if stopped.is_final else "Stopped", stopped)


def _report(verb: str, run: Run) -> None:
    say(one_line(f"{verb} {run.flow.name} in {run.state} (run {run.id})."))
