"""`swc send`."""

import json
import sys
from typing import Annotated

import typer

from swc.cli.options import JsonOption, RunOption, SessionOption
from swc.cli.output import say
from swc.cli.running import service, show_result, show_waiting
from swc_runtime.runs.types import Caller, Record, UnclearRequest


def send(
    event: Annotated[str, typer.Argument(metavar="EVENT", help="One of those that `swc status` lists.")],
    data: Annotated[str, typer.Option(metavar="JSON", help="Claims and notes, as a JSON object.")] = "{}",
    branch: Annotated[
        str | None, typer.Option(metavar="NAME", help="The branch of a fork. Default: the first unfinished.")
    ] = None,
    as_json: JsonOption = False,
    run: RunOption = None,
    session: SessionOption = None,
) -> None:
    """Send an event, as the agent would. Exits with 1 if it is refused."""
    caller = Caller(session, branch=branch, run=run)
    announced: set[str] = set()

    def announce(name: str, _seconds: float) -> None:
        if name not in announced and sys.stderr.isatty():
            announced.add(name)
            say(f"Measuring {name} ...", error=True)

    with service() as runs:
        result = runs.send(caller, event, _object(data), progress=announce)
        if as_json:
            print(json.dumps(result, indent=2))
            raise typer.Exit(1 if result["status"] == "refused" else 0)
        if result["status"] == "pending_approval":
            say(f"{event} needs a person's approval.")
            show_waiting([runs.question(caller, result["approval_id"])])
        else:
            show_result(result)


def _object(text: str) -> Record:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UnclearRequest(f"--data is not JSON: {error}") from error
    if not isinstance(value, dict):
        raise UnclearRequest("""--data must be a JSON object, such as '{"risk": "low"}'.""")
    return value
