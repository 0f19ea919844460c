"""Runs: a person's commands against the start-up floor, a long history, and the work-tree comparison."""

import itertools
import os
import subprocess
import tempfile
from pathlib import Path

from benchmarks.harness import SWC, Command, importing, percentile, table, time_calls, time_processes
from swc.running import open_runs
from swc_runtime.engine.effects import ToolCall
from swc_runtime.runs.types import Caller

FILES = 50_000
CALLS = 100_000
RUNS = 10_000
ROUNDS = 9
SESSION = Caller("session")

WORKFLOW = """
workflow measured
evidence green = "true"
state work {
  allow Read, Edit, Bash, mcp__notes__add
  limit 1000000 calls
  on AGAIN -> work
  on CHECK -> work if green
  on ASK -> work ask
  on DONE -> done
}
final done
"""


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SWC_HOME"] = f"{scratch}/home"
        small, large = (
            _project(Path(scratch, name), count) for name, count in (("small", 100), ("large", FILES))
        )
        _commands(small)
        _comparison(large)
        _growth(small)


def _project(root, count):
    for number in range(count):
        path = root / f"package{number // 100}" / f"module{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"value = {number % 100}\n")
        # Files as old as the index would be read again by every `git status`.
        os.utime(path, (1e9, 1e9))
    (root / "measured.sw").write_text(WORKFLOW)
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]
    for arguments in (["init"], ["add", "-A"], ["commit", "--no-gpg-sign", "-m", "Begin"]):
        subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True)
    runs = open_runs(str(root))
    runs.start(str(root / "measured.sw"), session=SESSION.session)
    return runs


def _commands(runs):
    lines = ("status", "status --json", "send AGAIN", "send CHECK", "send ASK", "approve")
    commands = {f"swc {line}": Command([SWC, *line.split()], Path(runs.project.root)) for line in lines}
    costs = time_processes({"import typer": importing("typer"), **commands}, ROUNDS)
    floor = costs["import typer"].cpu_ms
    table(
        ["Process", "ms", "CPU ms", "CPU / floor"],
        [[name, c.ms, c.cpu_ms, c.cpu_ms / floor] for name, c in costs.items()],
    )


def _comparison(runs):
    root = Path(runs.project.root)
    call = ToolCall("Bash", {"command": "make"}, str(root))
    clean = (root / "package1/module100.py").read_text()

    def before():
        assert runs.before_call(SESSION, call, "id").answer == "allow"

    def after():
        assert runs.after_call(SESSION, call, "id") is None

    def status():
        subprocess.run(["git", "status", "--porcelain"], cwd=root, check=True, capture_output=True)

    for number in range(20):
        (root / f"package0/module{number}.py").write_text("dirty = True\n")
    times = {
        name: [] for name in ("git status", "before a command", "after it", "after one that changed a file")
    }
    for _ in range(ROUNDS):
        times["git status"] += time_calls(status, 1)
        times["before a command"] += time_calls(before, 1)
        times["after it"] += time_calls(after, 1)
        before()
        (root / "package1/module100.py").write_text("changed = True\n")
        times["after one that changed a file"] += time_calls(after, 1)
        (root / "package1/module100.py").write_text(clean)
    medians = {name: percentile(each, 0.5) for name, each in times.items()}
    rows = [[name, ms, ms / medians["git status"]] for name, ms in medians.items()]
    table([f"{FILES:,} files, 20 of them dirty", "ms", "/ git status"], rows)


def _growth(runs):
    numbers = itertools.count()

    def admit():
        call = ToolCall("Read", {"file_path": f"package0/module{next(numbers)}.py"}, runs.project.root)
        assert runs.before_call(SESSION, call).answer == "allow"

    def admit_for_gateway():
        call = ToolCall("mcp__notes__add", {"number": next(numbers)}, runs.project.root)
        assert runs.before_call(SESSION, call, seen_by="gateway", is_last=True).is_settled

    def measure():
        return [
            percentile(time_calls(each, 300), 0.5)
            for each in (admit, admit_for_gateway, lambda: runs.store.history(runs.project.root, 50))
        ]

    fresh = measure()
    with runs.changing(runs.find(SESSION)) as run:
        for _ in range(CALLS):
            run.log("tool_call", tool="Read", state="work", subject="package0/module0.py", decision="allow")
    with runs.store.transaction(run.project):
        run.live, run.status = False, "stopped"
        for number in range(RUNS):
            run.id, run.started = f"{number:012x}", float(number)
            runs.store.add_run(run)
    rows = [["a new store", *fresh], [f"{CALLS:,} logged calls and {RUNS:,} runs", *measure()]]
    table(["With", "Admit and log a Read, ms", "An MCP call, ms", "List the latest 50 runs, ms"], rows)
