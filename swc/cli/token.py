"""`swc token`."""

import json
from typing import Annotated

import typer

from swc.cli.options import JsonLinesOption
from swc.cli.output import clock_text, say, table_text
from swc.cli.running import person, service
from swc_runtime.runs import tokens

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    no_args_is_help=True,
    help="Give a team's people and agents tokens of their own, for `swc serve --http` and the studio.",
)

_Name = Annotated[str, typer.Argument(metavar="NAME", help="Whose token it is, as the log will name them.")]


@app.command()
def create(
    name: _Name,
    is_person: Annotated[
        bool | None,
        typer.Option("--person/--agent", show_default=False, help="Only a person's token can approve."),
    ] = None,
) -> None:
    """Make a token and print it, this once."""
    if is_person is None:
        raise typer.BadParameter("add --person, for a token that can approve, or --agent.")
    with service() as runs:
        person()
        say(tokens.issue(runs.store, name, "person" if is_person else "agent"))
    say(f"Give this to {name}. swc keeps only its hash, and cannot show it again.", error=True)


@app.command("list")
def list_(as_json: JsonLinesOption = False) -> None:
    """List who has a token, and whose was revoked."""
    with service() as runs:
        found = tokens.issued(runs.store)
    if as_json:
        for each in found:
            print(json.dumps(each._asdict()))
    elif found:
        rows = [
            [name, kind, clock_text(created), clock_text(revoked) if revoked else "-"]
            for name, kind, created, revoked in found
        ]
        say(table_text([["NAME", "KIND", "CREATED", "REVOKED"], *rows]))
    else:
        say("There are no tokens yet. Make one with `swc token create NAME --person` or `--agent`.")


@app.command()
def revoke(name: _Name) -> None:
    """Refuse a token from its next request on, on every server."""
    with service() as runs:
        person()
        tokens.revoke(runs.store, name)
    say(f"Revoked the token of {name}.")
