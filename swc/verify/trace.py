"""A run in words, with long repeats folded."""

from collections.abc import Iterator, Sequence

from swc.diagnostics import Step
from swc_runtime.engine.wording import value_text

_LONGEST_PATTERN = 12


def trace_lines(trace: Sequence[Step]) -> list[str]:
    lines: list[str] = []
    for steps, times in folded(trace):
        if times == 1:
            lines += map(step_text, steps)
        elif len(steps) == 1:
            lines.append(step_text(steps[0], times))
        else:
            lines.append(f"{', '.join(map(_action, steps))} x {times}, each time:")
            lines += [f"  {step_text(step)}" for step in steps]
    return lines


def folded(trace: Sequence[Step]) -> Iterator[tuple[Sequence[Step], int]]:
    """Yield the run as stretches of steps, each with the number of times that it comes in a row."""
    at = 0
    while at < len(trace):
        repeats = ((length, _repeats(trace, at, length)) for length in range(1, _LONGEST_PATTERN + 1))
        length, times = next(((length, times) for length, times in repeats if times > 2), (1, 1))
        yield trace[at : at + length], times
        at += length * times


def step_text(step: Step, times: int = 1) -> str:
    where = step.state if step.workflow is None else f"{step.workflow}/{step.state}"
    text = f"{where}: " if step.branch is None else f"[{step.branch}] {where}: "
    text += _action(step) + (f" x {times}" if times > 1 else "")
    if step.data:
        text += f" with {value_text(dict(step.data))}"
    if step.to is not None:
        text += f" -> {step.to}"
    remarks = [
        f"{name} is measured as {'unset' if value is None else value_text(value)}"
        for name, value in step.evidence.items()
    ]
    remarks += ["a person says yes"] * step.approved + ([step.note] if step.note else [])
    return f"{text}  ({'; '.join(remarks)})" if remarks else text


def _action(step: Step) -> str:
    if step.interrupt is not None:
        return f"{step.call} fires {step.interrupt}"
    return step.event or step.call or "the run is here"


def _repeats(trace: Sequence[Step], at: int, length: int) -> int:
    pattern, times = trace[at : at + length], 1
    while trace[at + length * times : at + length * (times + 1)] == pattern:
        times += 1
    return times
