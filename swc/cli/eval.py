"""`swc eval`."""

import json
import os
import sys
from functools import cache, partial
from importlib.resources import files
from typing import Annotated

import typer

from swc.cli.options import JsonOption
from swc.cli.output import fail, say
from swc.cli.run import ModeOption, StepsOption, UrlOption
from swc.cli.running import service
from swc.running import LazyCompiler
from swc.syntax.literals import quote
from swc_runtime.agent.evaluation.experiment import Experiment
from swc_runtime.agent.evaluation.report import summary, summary_text
from swc_runtime.agent.evaluation.tasks import SHIPPED, load_tasks
from swc_runtime.agent.evaluation.trials import Arm, Trial
from swc_runtime.agent.models import usual_choice
from swc_runtime.runs.types import Record


def eval_(
    tasks: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TASK]...", help="Folders, or shipped tasks by name. Default: all 20 shipped."
        ),
    ] = None,
    model: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Repeat it for several.")] = None,
    repeats: Annotated[int, typer.Option(metavar="N", min=1, help="Trials of each task in each arm.")] = 1,
    workflow: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="Default: the shipped bugfix workflow.")
    ] = None,
    ollama_url: UrlOption = None,
    tool_mode: ModeOption = "auto",
    max_steps: StepsOption = 30,
    results: Annotated[
        str,
        typer.Option(metavar="FILE", help="Where trials are kept. Those already there are not run again."),
    ] = "swc-eval.jsonl",
    as_json: JsonOption = False,
    listing: Annotated[bool, typer.Option("--list", help="List the tasks, and run nothing.")] = False,
) -> None:
    """Measure models on bug-fix tasks, with a workflow and without, on the same tools, help and steps."""
    with service() as runs:
        chosen = load_tasks(tasks or [])
        if listing:
            width = max(len(task.name) for task in chosen)
            say(
                "\n".join(
                    f"{task.name:{width}}  {task.level:6}  {' '.join(task.prompt.split())}" for task in chosen
                )
            )
            return
        models = [usual_choice(runs.project, name, ollama_url) for name in dict.fromkeys(model or [""])]
        if not all(choice.model for choice in models):
            fail("name a model with --model")
        named = workflow and runs.project.workflows().get(workflow, workflow)
        build = cache(partial(_build, named or str(files("swc_workflows") / "bugfix.sw")))
        build("with", chosen[0].test)
        # `python` in a task's test command is the one that runs swc, unless the PATH has another.
        os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), os.path.dirname(sys.executable)])
        experiment = Experiment(chosen, models, repeats, tool_mode, max_steps, build, runs.compiler)
        trials: list[Trial] = []
        try:
            for trial, is_new in experiment.trials(results):
                trials.append(trial)
                say(
                    f"[{len(trials)}/{experiment.size}] {_progress(trial)}{'' if is_new else ' (kept)'}",
                    error=True,
                )
        finally:
            if 0 < len(trials) < experiment.size:
                say(f"{len(trials)} trials are kept in {results}. The same command resumes.", error=True)
    report = summary(trials)
    say(json.dumps(report, indent=2) if as_json else summary_text(report))


def _build(path: str, arm: Arm, test: str) -> Record:
    """Build an arm's workflow, with the task's test command in the `project.sw` beside it."""
    path = os.path.abspath(path if arm == "with" else SHIPPED.parent / "unguided.sw")
    folder = os.path.dirname(path)
    library = f"tools Tests = Bash({quote(test)})\nevidence tests_pass = {quote(test)}\n"
    return LazyCompiler({os.path.join(folder, "project.sw"): library}).build(path, folder)


def _progress(trial: Trial) -> str:
    verdict = "passed" if trial.passed else "FALSE CLAIM" if trial.is_false_claim else "failed"
    cost = f"{trial.steps} step{'s' * (trial.steps != 1)}, {trial.seconds:.0f} s"
    return f"{trial.model}  {trial.task}  {trial.arm} workflow: {verdict} ({trial.ending}, {cost})"
