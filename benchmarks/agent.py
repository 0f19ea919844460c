"""The Ollama loop's own time for a turn, early and late in a run, against a scripted server."""

import multiprocessing
import os
import statistics
import tempfile
import time
from itertools import count, pairwise
from pathlib import Path

from benchmarks.harness import percentile, table
from swc.running import open_runs
from swc_runtime.agent.crew import Crew, Settings
from swc_runtime.agent.journal import journalled
from swc_runtime.agent.loop import work
from swc_runtime.agent.models import Choice, Models, ToolMode
from tests.agent.scripted import ScriptedOllama, call, send

TURNS = 550
WORKFLOW = """workflow endless
allow Read
state looking { on NEXT -> editing }
state editing {
  allow Edit
  on NEXT -> looking
  on DONE -> done
}
final done
"""


def main() -> None:
    print("A turn is all but the model's time: the request over loopback, the judge, the tool and the log.")
    print("Of every ten turns, eight read 30 lines, one sends an event, and one edits a file or is refused.")
    rows = []
    for mode in ("native", "schema"):
        for context in (16_384, 131_072):
            wall, cpu = _turns(mode, context)
            medians = [
                statistics.median(times[span])
                for times in (wall, cpu)
                for span in (slice(5, 55), slice(475, 525))
            ]
            rows.append((mode, f"{context:,}", *medians, percentile(wall, 0.95), percentile(cpu, 0.95)))
    spans = ("ms, turns 5-55", "ms, turns 475-525", "CPU ms, turns 5-55", "CPU ms, turns 475-525", "p95 ms")
    table(("Mode", "Context", *spans, "p95 CPU ms"), rows)


def _turns(mode: ToolMode, context: int) -> tuple[list[float], list[float]]:
    addresses, address = multiprocessing.Pipe()
    server = multiprocessing.Process(target=_serve, args=(address,), daemon=True)
    server.start()
    marks, take_step = [], Crew.take_step

    def marking(crew: Crew) -> int:
        marks.append((time.perf_counter(), time.process_time()))
        return take_step(crew)

    Crew.take_step = marking
    try:
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
            os.environ["SWC_HOME"] = home
            Path(folder, "endless.sw").write_text(WORKFLOW)
            Path(folder, "code.py").write_text("".join(f"value_{n} = compute({n})\n" for n in range(700)))
            settings = Settings(Models(Choice("m", addresses.recv(), num_ctx=context)), mode, TURNS)
            with open_runs(folder) as runs:
                run = runs.start(os.path.join(folder, "endless.sw"), session="benchmark")
                with journalled(runs.store, run, "Work.") as conversation:
                    assert work(runs, run, conversation, settings).steps == TURNS
    finally:
        Crew.take_step = take_step
        server.terminate()
    wall, cpu = ([(b - a) * 1000 for a, b in pairwise(clock)] for clock in zip(*marks, strict=True))
    return wall, cpu


def _serve(address) -> None:
    ollama, turns = ScriptedOllama(), count()

    def reply(_):
        ollama.requests.clear()
        turn = next(turns)
        if turn % 10 == 8:
            return call("Edit", file_path="code.py", old_string=f"compute({turn})", new_string="0")
        return send("NEXT") if turn % 10 == 9 else call("Read", file_path="code.py", offset=turn, limit=30)

    ollama.script = reply
    ollama.shown["model_info"] = {}
    address.send(ollama.url)
    time.sleep(600)
