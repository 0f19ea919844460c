"""Parsing against Lark on the same grammar, and the cost of the commands that read and print workflows."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

from lark import Lark

from benchmarks.harness import SWC, Command, importing, table, time_calls, time_processes
from swc.syntax.parser import parse
from swc.syntax.tables import GRAMMAR

_STATE = """
state s{0} {{
  "Do step {0}."
  allow Read, Edit("src/**"), Bash("pytest")
  on NEXT -> s{1} if ok
  on BACK -> s{2}
}}
"""


def main() -> None:
    lark = Lark.open(GRAMMAR, parser="lalr", propagate_positions=True)
    rows = []
    for states in (100, 1000, 10_000):
        text, runs = _workflow(states), max(1, 3000 // states)
        ours = time_calls(partial(parse, text, "a.sw"), runs)[runs // 2]
        theirs = time_calls(partial(lark.parse, text), runs)[runs // 2]
        rows.append((states, ours, theirs, theirs / ours))
    table(("States", "swc parses, ms", "Lark parses, ms", "Lark / swc"), rows)

    with tempfile.TemporaryDirectory() as folder:
        commands = {"import typer and lark": importing("typer", "lark")}
        for states in (10, 1000):
            file = Path(folder, f"{states}.sw")
            file.write_text(_workflow(states))
            commands[f"fmt --check, {states} states"] = Command([SWC, "fmt", "--check", file])
            commands[f"graph to SVG, {states} states"] = Command([SWC, "graph", "--format", "svg", file])
        built = Path(folder, "10.json")
        subprocess.run([SWC, "build", Path(folder, "10.sw"), "-o", built], capture_output=True, check=True)
        commands["check, 10 states"] = Command([SWC, "check", Path(folder, "10.sw")])
        commands["check, the same as JSON"] = Command([SWC, "check", built])
        commands["import, that JSON"] = Command([SWC, "import", built])
        commands["schema"] = Command([SWC, "schema"])
        table(
            ("Command", "ms", "CPU ms"),
            [(name, cost.ms, cost.cpu_ms) for name, cost in time_processes(commands, 3).items()],
        )


def _workflow(states: int) -> str:
    body = "".join(_STATE.format(index, index + 1, max(index - 3, 0)) for index in range(states))
    return f'workflow long\n\nevidence ok = "pytest -q"\n{body}\nfinal s{states}\n'
