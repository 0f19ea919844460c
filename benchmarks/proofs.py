"""`swc check` beside SPIN's whole pipeline, and on workflows of other shapes. Needs `spin` and `cc`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import SWC, Command, table, time_processes
from benchmarks.models.retries import Pipeline
from benchmarks.models.shapes import PAST_THE_BUDGET, SHAPES

PIPELINES = (Pipeline(3, 1, 3), Pipeline(500, 1, 3), Pipeline(25, 3, 40), Pipeline(25, 3, 70))


def spin(folder: Path, optimise: int, errors: int = 0) -> Command:
    """Generate, compile and run SPIN's verifier, which must finish its search and find `errors`."""
    script = (
        f"spin -a pipeline.pml && cc -O{optimise} -DSAFETY -DNOREDUCE -o pan pan.c"
        " && ./pan -m2000000 -w24 > log"
        f" && grep -q 'errors: {errors}' log && ! grep -q 'too small' log"
    )
    return Command(["sh", "-c", script], folder)


def beside_spin(folder: Path, pipeline: Pipeline) -> list[object]:
    def write(claimed: int) -> None:
        (folder / "pipeline.sw").write_text(pipeline.workflow(claimed))
        (folder / "pipeline.pml").write_text(pipeline.promela(claimed))

    check = [SWC, "check", "pipeline.sw"]
    write(pipeline.bound - 1)
    verdicts = [
        subprocess.run(argv, cwd=folder, capture_output=True, check=False)
        for argv in (check, spin(folder, 0, 1).argv)
    ]
    if b"property-violated" not in verdicts[0].stdout or verdicts[1].returncode:
        sys.exit(f"{pipeline}: swc and SPIN do not both refute the false bound")
    write(pipeline.bound)
    ours = time_processes({"swc": Command(check, folder)}, runs=5)["swc"]
    # Optimising takes minutes on the longest model, and not optimising does on the deepest.
    levels = (0,) if pipeline.stages > 100 else (0, 1) if pipeline.bound < 50 else (1,)
    theirs = min(
        time_processes(
            {f"-O{n}": spin(folder, n) for n in levels}, runs=3 if pipeline.stages < 5 else 1
        ).values()
    )
    name = " ".join(map(str, pipeline))
    return [name, ours.ms, ours.megabytes, theirs.ms, theirs.megabytes, theirs.ms / ours.ms]


def other_shape(folder: Path, name: str) -> list[object]:
    text, false_property = SHAPES[name]()
    (folder / "true.sw").write_text(text)
    (folder / "false.sw").write_text(f"{text}prove {false_property}\n")
    commands = {
        "proved": Command([SWC, "check", "true.sw"], folder),
        "refuted": Command([SWC, "check", "false.sw"], folder, status=1),
        "diff": Command([SWC, "diff", "true.sw", "false.sw"], folder),
    }
    return [name, *(cost.ms for cost in time_processes(commands, runs=2).values())]


def undecided(folder: Path, name: str) -> list[object]:
    (folder / "large.sw").write_text(PAST_THE_BUDGET[name]())
    check = ["sh", "-c", 'ulimit -v 2000000; "$0" check large.sw | grep -q "error.undecided"', SWC]
    cost = time_processes({name: Command(check, folder)}, runs=1)[name]
    return [name, cost.ms, cost.megabytes]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        header = ["Stages, counters, bound", "swc ms", "swc MB", "SPIN ms", "SPIN MB", "Times faster"]
        table(header, [beside_spin(folder, pipeline) for pipeline in PIPELINES])
        table(["Shape", "Proved ms", "Refuted ms", "diff ms"], [other_shape(folder, name) for name in SHAPES])
        table(["Past the budget", "ms to `undecided`", "MB"], [undecided(folder, n) for n in PAST_THE_BUDGET])
