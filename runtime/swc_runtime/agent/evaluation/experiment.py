"""Every task for every model, in both arms, several times, with the results kept so that it can resume."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from swc_runtime.agent.crew import Settings
from swc_runtime.agent.evaluation.tasks import Task
from swc_runtime.agent.evaluation.trials import ARMS, Arm, Trial, run_trial
from swc_runtime.agent.models import Choice, Models, ToolMode
from swc_runtime.project import ProjectError
from swc_runtime.runs.digests import digest
from swc_runtime.runs.types import Compiler, Record
from swc_runtime.saving import save


class Experiment(NamedTuple):
    """`workflow` builds an arm's workflow, given a task's test command."""

    tasks: Sequence[Task]
    models: Sequence[Choice]
    repeats: int
    mode: ToolMode
    max_steps: int
    workflow: Callable[[Arm, str], Record]
    compiler: Compiler

    @property
    def size(self) -> int:
        return len(self.tasks) * len(self.models) * self.repeats * len(ARMS)

    def trials(self, results: str) -> Iterator[tuple[Trial, bool]]:
        """Yield each trial, and whether it was run just now and added to the file `results`."""
        known, checked = _read(results), set()
        _write(results, known)
        # Models change slowest, since loading one takes time. The arms take turns, and share a seed.
        for choice, repeat, task, arm in product(self.models, range(1, self.repeats + 1), self.tasks, ARMS):
            document, seeded = self.workflow(arm, task.test), choice._replace(seed=repeat)
            setup = (task.fingerprint, document, seeded._replace(ollama_url=None), self.mode, self.max_steps)
            key = digest(json.dumps(setup).encode())[:16]
            if is_new := key not in known:
                if task.name not in checked and task.passes(task.project):
                    raise ProjectError(f"The tests of `{task.name}` pass before anything is done.")
                checked.add(task.name)
                settings = Settings(Models(seeded, pinned=True), self.mode, self.max_steps, "reject")
                planned = Trial(key, task.name, task.level, choice.model, arm, repeat)
                known[key] = run_trial(planned, task, document, settings, self.compiler)
                _write(results, known)
            yield known[key], is_new


def _read(path: str) -> dict[str, Trial]:
    try:
        with open(path, encoding="utf-8-sig") as file:
            trials = [Trial(**json.loads(line)) for line in file if line.strip()]
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, TypeError) as error:
        raise ProjectError(f"{path} is not a file of results from `swc eval`: {error}") from error
    return {trial.key: trial for trial in trials}


def _write(path: str, known: dict[str, Trial]) -> None:
    try:
        save(path, "".join(f"{json.dumps(trial._asdict())}\n" for trial in known.values()).encode())
    except OSError as error:
        raise ProjectError(f"{path} cannot be written: {error.strerror}") from error
