"""What the trials add up to."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import NormalDist, fmean

from swc_runtime.agent.evaluation.trials import Trial
from swc_runtime.runs.types import Record

_Z = NormalDist().inv_cdf(0.975)
_HEADER = ("Model", "Workflow", "Passed", "95% interval", "False claims", "Refused calls", "Refused events")
_MEANS = ("Steps", "Tokens", "Seconds")


def summary(trials: Sequence[Trial]) -> Record:
    """Give a row for each model and arm, and compare the arms of each model task by task."""
    groups: dict[tuple[str, str], list[Trial]] = defaultdict(list)
    for trial in trials:
        groups[trial.model, trial.arm].append(trial)
    models = dict.fromkeys(trial.model for trial in trials)
    return {
        "rows": [_row(group) for group in groups.values()],
        "comparisons": [
            _compared(model, [each for each in trials if each.model == model]) for model in models
        ],
    }


def summary_text(report: Record) -> str:
    """Write a summary in Markdown."""
    rows = [[*_HEADER, *_MEANS], *map(_cells, report["rows"])]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    lines = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows]
    lines += ["", "Steps, tokens and seconds are means for a trial. The other columns are totals."]
    lines += [
        f"{each['model']}: the workflow did better on {each['better']} of {each['tasks']} tasks, "
        f"and worse on {each['worse']} (sign test, p = {each['p']:.3g})."
        for each in report["comparisons"]
    ]
    return "\n".join(lines)


def wilson(share: float, count: float) -> tuple[float, float]:
    """Return the 95% Wilson interval of a share among `count` independent trials."""
    middle = share + _Z**2 / (2 * count)
    spread = _Z * math.sqrt(share * (1 - share) / count + _Z**2 / (4 * count**2))
    scale = 1 + _Z**2 / count
    return max((middle - spread) / scale, 0), min((middle + spread) / scale, 1)


def sign_test(better: int, worse: int) -> float:
    """Return the chance of so uneven a split, either way, if the workflow made no difference."""
    ways = sum(math.comb(better + worse, fewer) for fewer in range(min(better, worse) + 1))
    return min(2 * ways / (1 << better + worse), 1)


def _row(trials: list[Trial]) -> Record:
    passed = sum(trial.passed for trial in trials)
    # Repeats of one task are not independent, so they do not narrow the interval.
    interval = wilson(passed / len(trials), len({trial.task for trial in trials}))
    return {
        "model": trials[0].model,
        "arm": trials[0].arm,
        "trials": len(trials),
        "passed": passed,
        "interval": [round(end, 4) for end in interval],
        "false_claims": sum(trial.is_false_claim for trial in trials),
        "refused_calls": sum(trial.refused_calls for trial in trials),
        "refused_events": sum(trial.refused_events for trial in trials),
        **{name: round(fmean(getattr(each, name) for each in trials), 1) for name in map(str.lower, _MEANS)},
    }


def _compared(model: str, trials: list[Trial]) -> Record:
    gains = Counter[str]()
    for trial in trials:
        gains[trial.task] += trial.passed * (1 if trial.arm == "with" else -1)
    better, worse = sum(gain > 0 for gain in gains.values()), sum(gain < 0 for gain in gains.values())
    return {
        "model": model,
        "tasks": len(gains),
        "better": better,
        "worse": worse,
        "p": sign_test(better, worse),
    }


def _cells(row: Record) -> list[str]:
    low, high = row["interval"]
    counts = (str(row[name]) for name in ("false_claims", "refused_calls", "refused_events"))
    means = (f"{row['steps']:.1f}", f"{row['tokens']:,.0f}", f"{row['seconds']:.1f}")
    return [
        row["model"],
        row["arm"],
        f"{row['passed']}/{row['trials']}",
        f"{low:.0%} to {high:.0%}",
        *counts,
        *means,
    ]
