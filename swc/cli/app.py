"""The table of commands. Each is imported only when it runs, so that none pays for another's libraries."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from swc.cli.output import complain, guarded_output
from swc_runtime.project import ProjectError
from swc_runtime.terminal import printable

COMMANDS = {
    "Set up": {
        "init": ("init:init", "Set up this project and its agent hosts."),
        "doctor": ("doctor:doctor", "Check that each host's gate really refuses."),
        "trust": ("trust:trust", "Trust the project's evidence commands and servers."),
    },
    "Runs": {
        "start": ("start:start", "Start a run."),
        "status": ("status:status", "Show where the run stands."),
        "send": ("send:send", "Send an event to the run."),
        "approve": ("answer:approve", "Say yes to what the run is waiting for."),
        "reject": ("answer:reject", "Say no to what the run is waiting for."),
        "pause": ("life:pause", "Stop enforcing the run until it is resumed."),
        "resume": ("life:resume", "Enforce a paused run again."),
        "stop": ("life:stop", "End the run, in any state."),
        "log": ("log:log", "Print a run's log."),
        "runs": ("runs:app", "List, export, import and attach runs."),
        "watch": ("watch:watch", "Follow a run in the terminal."),
    },
    "Workflows": {
        "check": ("check:check", "Verify workflows and prove their properties."),
        "build": ("build:build", "Verify a workflow and write its canonical JSON."),
        "test": ("test:test", "Run the `test` blocks of workflows."),
        "diff": ("diff:diff", "Tell whether an edit lets the agent do anything new."),
        "explain": ("explain:explain", "Say what a state would decide about a call, and why."),
        "fmt": ("fmt:fmt", "Format .sw files."),
        "graph": ("graph:graph", "Draw a workflow as Mermaid, DOT or SVG."),
        "import": ("import_:import_", "Print workflow JSON as .sw."),
        "rule": ("rule:rule", "Explain a diagnostic."),
        "schema": ("schema:schema", "Print the JSON Schema of built workflows."),
        "lsp": ("lsp:lsp", "Run the language server."),
    },
    "Agents and teams": {
        "launch": ("launch:launch", "Drive an agent host through a workflow, switching models."),
        "run": ("run:run", "Have a local Ollama model work through a workflow."),
        "eval": ("eval:eval_", "Measure models with and without a workflow."),
        "serve": ("serve:serve", "Run the MCP gateway."),
        "studio": ("studio:studio", "Open the visual editor, run history and approvals."),
        "token": ("token:app", "Give a team's people and agents tokens of their own."),
    },
}
"""By heading, each command's `module:attribute` here (a function or a Typer group), and its summary."""

_TARGETS = {name: target for section in COMMANDS.values() for name, (target, _) in section.items()}

_STYLE: dict[str, Any] = {
    "add_completion": False,
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
}


def _load(name: str) -> Any:
    module, attribute = _TARGETS[name].split(":")
    found = getattr(import_module(f"swc.cli.{module}"), attribute)
    # Imports make no garbage, so the collector was kept off, and need never look at what they made.
    gc.freeze()
    gc.enable()
    return found


@contextmanager
def _safe_complaints() -> Iterator[None]:
    """A complaint about usage quotes the arguments, which may be other people's file names."""
    try:
        yield
    except typer.TyperException as error:
        error.message = printable(error.message)
        raise


class _LazyGroup(TyperGroup):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # Stand-ins are enough to find a command, or to suggest one.
        self.commands = {name: TyperCommand(name) for name in _TARGETS}

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, _TARGETS))
        for heading, section in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summary) for name, (_, summary) in section.items()])

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _safe_complaints():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _safe_complaints():
            return super().invoke(ctx)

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
        try:
            app(prog_name="swc")
        except ProjectError as error:
            complain(str(error))
            sys.exit(2)
