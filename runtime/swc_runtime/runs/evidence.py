"""Measuring evidence: running its command, and reading a value from how it ended."""

import json
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from swc_runtime.engine.automaton import Datum, State
from swc_runtime.engine.permissions import measuring
from swc_runtime.engine.values import Json
from swc_runtime.runs.privacy import Secrets
from swc_runtime.runs.processes import Finished, environment, run_command
from swc_runtime.runs.types import Progress

DEFAULT_SECONDS = 600
_OUTPUT_SHOWN = 4000
_CANNOT_START = (126, 127)


class Measurement(NamedTuple):
    """`output` is the end of what the command printed. With a `problem` there is no value, and no event."""

    name: str
    command: str
    value: Json = None
    status: int | None = None
    seconds: float = 0
    output: str = ""
    problem: str | None = None

    @property
    def is_failing(self) -> bool:
        return self.status != 0 or self.value is None or self.value is False


def measure(
    evidence: Mapping[str, Datum],
    state: State,
    folder: str,
    secrets: Secrets,
    progress: Progress | None,
    cancelled: Callable[[], bool] | None,
) -> list[Measurement]:
    """Measure each piece in order, up to the first that cannot be measured."""
    measurements: list[Measurement] = []
    for name, datum in evidence.items():
        seconds, began = datum.seconds or DEFAULT_SECONDS, time.monotonic()
        env = environment(measuring(state, datum))
        report = partial(progress, name) if progress else None
        try:
            finished = run_command(
                datum.command, folder, env, seconds=seconds, progress=report, cancelled=cancelled
            )
        except (OSError, ValueError) as error:
            return [*measurements, Measurement(name, datum.command, problem=f"could not start: {error}")]
        problem = _problem(datum, finished, seconds)
        value = None if problem else _value(datum, finished, secrets)
        output = secrets.masked(finished.output).rstrip()[-_OUTPUT_SHOWN:]
        took = round(time.monotonic() - began, 3)
        measurements.append(Measurement(name, datum.command, value, finished.status, took, output, problem))
        if problem:
            break
    return measurements


def _problem(datum: Datum, finished: Finished, seconds: int) -> str | None:
    if finished.ending == "timed out":
        return f"timed out after {seconds} second{'s' * (seconds != 1)}"
    if finished.ending == "cancelled":
        return "was cancelled"
    if finished.status in _CANNOT_START and finished.status != datum.exits:
        return f"could not start (the shell's status was {finished.status})"
    return None


def _value(datum: Datum, finished: Finished, secrets: Secrets) -> Json:
    succeeded = finished.status == datum.exits
    if datum.type == "bool":
        return succeeded
    # Warnings on the standard error must not hide the value.
    lines = (finished.stdout.strip() or finished.output.strip()).splitlines()
    if not succeeded or not lines:
        return None
    last = lines[-1].strip()
    if datum.type == "string":
        return secrets.masked(last)
    try:
        value: Json = json.loads(last) if not last.startswith(("[", "{")) else None
    except ValueError:
        value = _number(last)
    return value if datum.admits(value) else None


def _number(text: str) -> float | None:
    """Read the numbers that JSON does not, such as `bc`'s `.5` and a zero-padded `007`."""
    try:
        return float(text)
    except ValueError:
        return None
