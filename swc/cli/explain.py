"""`swc explain`."""

import json
import os
from typing import Annotated

import typer

from swc.cli.compiling import compile_or_exit
from swc.cli.options import FileArgument, JsonOption
from swc.cli.output import fail, say
from swc.mistakes.undefined_name import nearest
from swc_runtime.effects.calls import effects_of
from swc_runtime.engine.decision import Decision, decide
from swc_runtime.engine.effects import Change, Command, Effect, Effects, Reading, Search, ToolCall, Variable
from swc_runtime.engine.entries import forms
from swc_runtime.engine.rulings import quoted
from swc_runtime.engine.tools import acts_like, always_passes
from swc_runtime.project import find_project

_KINDS = {
    "reads": "only reads",
    "checks": "is a test, build or lint run",
    "files": "creates, moves or deletes files",
    "rewrites": "changes files past the editing tools",
    "destroys": "destroys work",
    "person": "is a person's command",
    "other": "may do anything",
}


def explain(
    file: FileArgument,
    state: Annotated[str, typer.Argument(metavar="STATE", help="One of its states.")],
    tool: Annotated[str, typer.Argument(metavar="TOOL", help="A tool, under any host's name for it.")],
    argument: Annotated[
        str | None,
        typer.Argument(
            metavar="[ARGUMENT]", help="A path, a command line, or the tool's arguments as a JSON object."
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Say what a state would decide about a call, and why. The call is not made, and no run is needed."""
    flow = compile_or_exit(file, verify=False).workflow
    if state not in flow.states:
        near = nearest(state, flow.states)
        hint = f"Did you mean `{near}`?" if near else f"It has {', '.join(list(flow.states)[:20])}."
        fail(f"{file} has no state `{state}`. {hint}")
    effects = Effects(tool) if argument is None else _effects(tool, argument)
    decision = decide(flow.states[state], effects, flow=flow)
    parts = list(dict.fromkeys(map(_effect_text, effects.parts)))
    reason = decision.reason or _why_allowed(decision, tool, state)
    if as_json:
        record = {"decision": decision.verdict, "reason": reason, "rule": decision.rule or None}
        print(json.dumps({**record, "effects": parts, "interrupt": decision.fires}))
        return
    lines = [f"{decision.verdict}: {reason}", *(f"  {part}" for part in parts)]
    lines += [f"  fires the interrupt `{decision.fires}`"] if decision.fires else []
    say("\n".join(lines))


def _effects(tool: str, argument: str) -> Effects:
    try:
        arguments = json.loads(argument)
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        arguments = {"command" if acts_like(tool) == "Bash" else "path": argument}
    return effects_of(ToolCall(tool, arguments, os.getcwd()), find_project(os.getcwd()).root)


def _why_allowed(decision: Decision, tool: str, state: str) -> str:
    if always_passes(tool):
        return f"{tool} is swc's own tool or a host's bookkeeping, which every state admits."
    return f"`{state}` admits this{f', by `{decision.rule}`' if decision.rule else ''}."


def _effect_text(effect: Effect) -> str:
    if isinstance(effect, Command):
        return f"runs {quoted(' '.join(forms(effect)[0]), True)}, which {_KINDS[effect.kind]}"
    if isinstance(effect, Reading):
        return f"{'lists' if effect.names_only else 'reads'} {quoted(effect.path, True)}"
    if isinstance(effect, Search):
        return f"searches {quoted(effect.path, True)}"
    if isinstance(effect, Change):
        size = f" (lines changed: {effect.lines})" if effect.lines else ""
        return f"{'edits' if effect.how == 'edit' else 'writes'} {quoted(effect.path, True)}{size}"
    if isinstance(effect, Variable):
        return "shows the environment" if effect.name is None else f"expands ${effect.name}"
    return f"cannot be judged: {effect.reason}"
