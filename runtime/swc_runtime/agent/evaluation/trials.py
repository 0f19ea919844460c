"""One trial: a model, a task, and either the workflow or none."""

import os
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from swc_runtime.agent.conversation import Conversation
from swc_runtime.agent.crew import Settings
from swc_runtime.agent.evaluation.tasks import Task, files_in, lay_out
from swc_runtime.agent.loop import work
from swc_runtime.engine.loading import load
from swc_runtime.project import Project, state_folder
from swc_runtime.runs.database import Sqlite
from swc_runtime.runs.history import read_log
from swc_runtime.runs.schema import SCHEMA, VERSION
from swc_runtime.runs.service import Runs
from swc_runtime.runs.store import Store
from swc_runtime.runs.trust import workflow_texts
from swc_runtime.runs.types import Compiler, Record, RunError

Arm: TypeAlias = Literal["without", "with"]
ARMS: tuple[Arm, ...] = ("without", "with")


class Trial(NamedTuple):
    """`key` stands for everything that decides the trial. A good final is a claim of success."""

    key: str
    task: str
    level: str
    model: str
    arm: Arm
    repeat: int
    passed: bool = False
    ending: str = ""
    state: str = ""
    steps: int = 0
    refused_calls: int = 0
    refused_events: int = 0
    tokens: int = 0
    seconds: float = 0

    @property
    def is_false_claim(self) -> bool:
        return self.ending == "completed" and not self.passed


def run_trial(trial: Trial, task: Task, document: Record, settings: Settings, compiler: Compiler) -> Trial:
    """Work `document` in a fresh copy of the task, with a store of its own, and judge what is left."""
    os.makedirs(state_folder(), mode=0o700, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(prefix="swc-eval-", ignore_cleanup_errors=True) as copy,
        tempfile.TemporaryDirectory(prefix="eval-", dir=state_folder()) as home,
    ):
        root = Path(copy).resolve()
        lay_out(task.project, root)
        store = Store(Sqlite(os.path.join(home, "runs.db"), SCHEMA, VERSION))
        with Runs(Project(str(root)), compiler, store) as runs:
            runs.trust(workflow_texts(load(document)))
            run_id, began = runs.start_built(document, session="eval"), time.monotonic()
            prompt = f"{task.prompt}\nThe project's tests run with `{task.test}`."
            outcome = work(runs, run_id, Conversation(prompt), settings)
            seconds = round(time.monotonic() - began, 2)
            events = Counter(entry.event for batch in read_log(store, run_id) for entry in batch)
        if outcome.status == "error":
            # That Ollama is down says nothing of the model, so it must not count as a failure.
            raise RunError(outcome.message)
        return trial._replace(
            passed=task.passes(files_in(root)),
            ending=outcome.status,
            state=outcome.state,
            steps=outcome.steps,
            refused_calls=events["guard_blocked"],
            refused_events=events["event_refused"],
            tokens=outcome.tokens,
            seconds=seconds,
        )
