"""What the commands about runs share: the service, the person, and how they word a run."""

import getpass
import os
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from swc.cli.output import say
from swc.running import open_runs
from swc_runtime.runs.briefing import facts, question_text, transition_text
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Record, RunError, UnclearRequest
from swc_runtime.terminal import one_line


@contextmanager
def service(folder: str = ".") -> Iterator[Runs]:
    """Yield a folder's service. A refusal ends the command, with 2 if the request was wrongly put."""
    try:
        with open_runs(folder) as runs:
            yield runs
    except RunError as error:
        say(f"error: {error}", error=True)
        raise typer.Exit(2 if isinstance(error, UnclearRequest) else 1) from error


def person() -> str:
    """Name whoever runs this command, for the log. With an agent's token in `SWC_TOKEN`, end the command."""
    if token := os.environ.get("SWC_TOKEN", "").strip():
        from swc_runtime.runs.tokens import holder_of, is_issued

        if is_issued(token):
            with service() as runs:
                holder = holder_of(runs.store, token)
                if holder is None or not holder.is_person:
                    whose = f"the agent {holder.name}'s" if holder else "unknown to this store, or revoked"
                    raise RunError(f"Only a person may do this, and the token in SWC_TOKEN is {whose}.")
            return holder.name
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return f"uid {os.getuid()}"


def state_text(record: Record) -> str:
    """Word what `Runs.describe` gives, for a person."""
    rows = {
        "Workflow": record["workflow"],
        "State": record["state"],
        "Run": f"{record['run_id']} ({record['status']})",
    }
    if not record["is_final"] and record["status"] != "stopped":
        rows["Session"] = record["session"] or "the next one that you prompt"
        rows |= {key.title(): record[key] for key in ("callee", "interrupt") if record[key]}
        if record["branches"]:
            rows["Branches"] = ", ".join(f"{name} in {state}" for name, state in record["branches"].items())
        rows |= facts(record)
    elif record["enforced"]:
        rows["Tools"] = "only reading, until your next prompt, `swc start` or `swc stop`"
    width = max(map(len, rows))
    lines = [f"{label:{width}}  {one_line(text)}" for label, text in rows.items()]
    if record["status"] != "stopped" and record["transitions"]:
        lines += ["Events", *(one_line(transition_text(each)) for each in record["transitions"])]
    return "\n".join(lines)


def show_waiting(questions: list[Record]) -> None:
    if questions:
        say("\nWaiting for `swc approve` or `swc reject`:")
        say("\n".join(map(question_text, questions)))


def show_result(result: Record) -> None:
    """Print what came of an event or an answer, and exit with 1 if it was refused."""
    say(result["message"], error=result["status"] == "refused")
    if result["status"] == "refused":
        raise typer.Exit(1)
