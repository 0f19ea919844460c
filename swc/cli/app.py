"""The table of commands. Each is imported only when it runs, so that none pays for another's libraries."""

import gc
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from swc.cli.output import guarded_output

COMMANDS = {
    "check": ("check:check", "Verify workflows and prove their properties."),
    "build": ("build:build", "Verify a workflow and write its canonical JSON."),
    "test": ("test:test", "Run the `test` blocks of workflows."),
    "diff": ("diff:diff", "Tell whether an edit lets the agent do anything new."),
    "fmt": ("fmt:fmt", "Format .sw files."),
    "import": ("import_:import_", "Print workflow JSON as .sw."),
    "graph": ("graph:graph", "Draw a workflow as Mermaid, DOT or SVG."),
    "schema": ("schema:schema", "Print the JSON Schema of built workflows."),
    "rule": ("rule:rule", "Explain a diagnostic."),
    "explain": ("explain:explain", "Say what a state would decide about a call, and why."),
    "lsp": ("lsp:lsp", "Run the language server."),
    "init": ("init:init", "Set up this project and its agent hosts."),
    "doctor": ("doctor:doctor", "Check that each host's gate really refuses."),
    "trust": ("trust:trust", "Trust the project's evidence commands and servers."),
    "start": ("start:start", "Start a run."),
    "status": ("status:status", "Show where the run stands."),
    "send": ("send:send", "Send an event to the run."),
    "approve": ("answer:approve", "Say yes to what the run is waiting for."),
    "reject": ("answer:reject", "Say no to what the run is waiting for."),
    "pause": ("life:pause", "Stop enforcing the run until it is resumed."),
    "resume": ("life:resume", "Enforce a paused run again."),
    "stop": ("life:stop", "End the run, in any state."),
    "runs": ("runs:app", "List, export, import and attach runs."),
    "log": ("log:log", "Print a run's log."),
    "watch": ("watch:watch", "Follow a run in the terminal."),
    "serve": ("serve:serve", "Run the MCP gateway."),
    "launch": ("launch:launch", "Drive an agent host through a workflow, with a model for each state."),
    "run": ("run:run", "Have a local Ollama model work through a workflow."),
    "eval": ("eval:eval_", "Measure models with and without a workflow."),
    "studio": ("studio:studio", "Open the visual editor, run history and approvals."),
    "token": ("token:app", "Give a team's people and agents tokens of their own."),
}
"""Each command's `module:attribute` in this package (a function or a Typer group), and its summary."""

_STYLE: dict[str, Any] = {
    "add_completion": False,
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
}


def _load(name: str) -> Any:
    module, attribute = COMMANDS[name][0].split(":")
    found = getattr(import_module(f"swc.cli.{module}"), attribute)
    # Imports make no garbage, so the collector was kept off, and need never look at what they made.
    gc.freeze()
    gc.enable()
    return found


class _LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # The help lists only names and summaries, so a stand-in is enough for it.
        return TyperCommand(cmd_name, short_help=COMMANDS[cmd_name][1]) if cmd_name in COMMANDS else None

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, _, rest = super().resolve_command(ctx, args)
        found = _load(str(name))
        if isinstance(found, typer.Typer):
            return name, typer.main.get_group(found), rest
        single = typer.Typer(**_STYLE)
        single.command(name)(found)
        return name, typer.main.get_command(single), rest


app = typer.Typer(cls=_LazyGroup, no_args_is_help=True, **_STYLE)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"swc {version('swc-lang')}")
        raise typer.Exit


@app.callback()
def _swc(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Write the phases of a coding agent's job, prove the workflow sound, and enforce it."""


def main() -> None:
    with guarded_output():
        app(prog_name="swc")
