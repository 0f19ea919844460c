"""`swc check` as a whole process: a small workflow, growth with the number of states, and many files."""

import tempfile
from pathlib import Path

from benchmarks.harness import ROOT, SWC, Command, importing, table, time_processes

FILES = 100


def chain(states: int) -> str:
    """Write a workflow of editing and testing states, with evidence, a counter and a proof."""
    lines = ["workflow chain", 'evidence green = "pytest -q"', "var retries: int = 0"]
    lines += ["allow Read, Grep", "on GIVE_UP -> failed"]
    for stage in range(states // 2):
        onward = f"edit{stage + 1}" if stage + 1 < states // 2 else "done"
        lines += [f"state edit{stage} {{", f'  "Edit part {stage}."', f'  allow Edit("part{stage}/**")']
        lines += ["  limit 20 lines", f"  on DONE -> test{stage}", "}"]
        lines += [f"state test{stage} {{", '  allow Bash("pytest")', f"  on PASS -> {onward} if green"]
        lines += [f"  on RETRY -> edit{stage} if retries < 3 set retries += 1", "}"]
    return "\n".join([*lines, "final done", "failure failed", "prove done requires green", ""])


def main() -> None:
    small = (ROOT / "examples" / "bugfix.sw").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "many").mkdir()
        for index in range(FILES):
            # No two files are alike, so that nothing is gained by remembering answers.
            text = small.replace("attempts", f"attempts{index}").replace("tests/", f"tests{index}/")
            (folder / "many" / f"{index}.sw").write_text(text, encoding="utf-8")
        for states in (100, 1000, 10_000):
            (folder / f"{states}.sw").write_text(chain(states))

        def checking(path: str) -> Command:
            return Command([SWC, "check", path], cwd=folder)

        floor = importing("typer", "lark", "networkx", "z3")
        quick = {"imports alone": floor, "one small file": checking("many/0.sw")}
        slow = {f"{states:,} states": checking(f"{states}.sw") for states in (100, 1000, 10_000)}
        costs = time_processes(quick, 11) | time_processes(
            {**slow, f"{FILES} small files": checking("many")}, 3
        )

    table(["swc check", "ms", "CPU ms", "MB"], [[name, *cost] for name, cost in costs.items()])
    cpu = {name: cost.cpu_ms for name, cost in costs.items()}
    one = cpu["one small file"]
    table(
        ["Measure", "Result", "Goal, at most"],
        [
            ["A small file, over importing typer, lark, networkx and z3", one / cpu["imports alone"], 1.2],
            ["1,000 states over 100", cpu["1,000 states"] / cpu["100 states"], 12],
            ["10,000 states over 1,000", cpu["10,000 states"] / cpu["1,000 states"], 12],
            ["MB for 1,000 states", costs["1,000 states"].megabytes, 200],
            [f"CPU ms for {FILES} small files", cpu[f"{FILES} small files"], 2 * one + 5 * FILES],
        ],
    )
