"""Every command that ends by itself, on a workflow of the usual size and on one ten times as large."""

import subprocess
import tempfile
from pathlib import Path

from benchmarks.harness import SWC, Command, importing, table, time_processes

COMMANDS = (
    "--help",
    "check w.sw",
    "check w.json",
    "build w.sw",
    "import w.json",
    "test w.sw",
    "diff w.sw w.json",
    "fmt --check w.sw",
    "graph w.sw --format svg",
    "schema",
    "rule no-exit",
    "explain w.sw work0 Bash pytest",
    "init claude-code",
    "doctor",
    "trust",
    "status",
    "runs",
    "log",
    "runs export",
)


def workflow(stages: int) -> str:
    """Write stages that each have scopes, instructions, a counter and a test of their own."""
    text = (
        "workflow sized\nuse std.safety\nallow Read, Grep\non GIVE_UP -> failed\nfinal done\nfailure failed\n"
    )
    for n in range(stages):
        onward = f"work{n + 1}" if n + 1 < stages else "done"
        text += f"""
evidence ok{n} = "pytest tests/part{n}"
var tries{n}: int = 0
state work{n} {{
  "Change the code in src/part{n} until it does what its tests ask."
  allow Edit("src/part{n}/**")
  limit 30 calls, 40 lines
  on DONE -> check{n}
}}
state check{n} {{
  "Run the tests."
  allow Bash("pytest")
  limit 5 calls
  on PASS -> {onward} if ok{n}
  on RETRY -> work{n} if tries{n} < 3 set tries{n} += 1
}}
test "stage {n} is closed at first" {{
  refuse Edit("tests/part{n}/a.py")
}}
"""
    return text + f'prove done requires ok{stages - 1}\nprove never Edit("tests/**")\nprove terminates\n'


def prepared(folder: Path, stages: int) -> Path:
    folder.mkdir()
    (folder / "w.sw").write_text(workflow(stages))
    for words in ("fmt w.sw", "build w.sw -o w.json", "init claude-code", "start w.sw"):
        subprocess.run([SWC, *words.split()], cwd=folder, check=True, capture_output=True)
    return folder


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [prepared(Path(scratch, str(stages)), stages) for stages in (4, 40)]
        rows = []
        for words in COMMANDS:
            commands = {folder.name: Command([SWC, *words.split()], folder) for folder in folders}
            small, large, floor = time_processes({**commands, "": importing("typer")}, runs=5).values()
            rows.append([f"`swc {words}`", small.ms, large.ms, small.ms / floor.ms])
    table(["Command", "10 states, ms", "82 states, ms", "Times `import typer`, at 10 states"], rows)
