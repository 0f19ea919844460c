"""Timing and reporting for the benchmarks. Everything compared is timed in turns, within one run."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SWC = str(Path(sys.executable).parent / "swc")


class Command(NamedTuple):
    """A whole process to time, and the exit status that it must give."""

    argv: Sequence[str | Path]
    cwd: Path | None = None
    stdin: str = ""
    status: int = 0
    env: Mapping[str, str] | None = None


class Cost(NamedTuple):
    """Milliseconds on the clock and on the processor, and the peak resident megabytes."""

    ms: float
    cpu_ms: float
    megabytes: float


def importing(*modules: str) -> Command:
    """Return the start-up floor: a process that only imports `modules`."""
    return Command([sys.executable, "-c", "".join(f"import {module};" for module in modules)])


def time_processes(commands: Mapping[str, Command], runs: int = 15) -> dict[str, Cost]:
    """Return each command's median cost over `runs` rounds, after one round to warm the caches."""
    rounds = [[_run(command) for command in commands.values()] for _ in range(runs + 1)][1:]
    return {
        name: Cost(*map(statistics.median, zip(*costs, strict=True)))
        for name, costs in zip(commands, zip(*rounds, strict=True), strict=True)
    }


def time_calls(function: Callable[[], object], runs: int = 1000) -> list[float]:
    """Return the milliseconds that each of `runs` calls took, sorted."""
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        function()
        times.append((time.perf_counter() - began) * 1000)
    return sorted(times)


def percentile(times: Sequence[float], share: float) -> float:
    return sorted(times)[min(int(len(times) * share), len(times) - 1)]


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print a Markdown table."""
    print()
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(_cell, row)) + " |", flush=True)


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


_MEASURE = """
import os, sys, time
began = time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)])
_, status, usage = os.wait4(child, 0)
print((time.perf_counter() - began) * 1000, (usage.ru_utime + usage.ru_stime) * 1000, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""
"""A child's peak memory is never reported below its parent's, so a small process starts each command."""


def _run(command: Command) -> Cost:
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as output:
        source.write(command.stdin.encode())
        source.seek(0)
        argv = [sys.executable, "-S", "-c", _MEASURE, *command.argv]
        done = subprocess.run(
            argv,
            cwd=command.cwd,
            env=command.env,
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=output,
            check=False,
        )
        if done.returncode != command.status:
            output.seek(0)
            sys.exit(f"{command.argv} exited with {done.returncode}:\n{output.read().decode()}")
    return Cost(*map(float, done.stdout.split()))
