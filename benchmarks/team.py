"""PostgreSQL beside SQLite: a call in a server, a hook's process, and moving a long history."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from benchmarks.harness import ROOT, SWC, Command, importing, percentile, table, time_calls, time_processes
from swc.running import open_runs
from swc_runtime.engine.effects import ToolCall
from swc_runtime.runs.types import Caller
from tests.live.team.rig import running_server

ENTRIES = 50_000
WORKFLOW = (
    "workflow job\nstate work {\n  allow Read\n  limit 1000000 calls\n  on DONE -> done\n}\nfinal done\n"
)


def main():
    subprocess.run(["bash", ROOT / "tests/live/install/postgres.sh"], check=True)
    with tempfile.TemporaryDirectory() as scratch, running_server() as server:
        root = Path(scratch, "project").resolve()
        (root / ".swc").mkdir(parents=True)
        (root / "job.sw").write_text(WORKFLOW)
        os.environ["SWC_HOME"] = f"{scratch}/home"
        stores = {"SQLite": "", "PostgreSQL": server.url}
        columns = [_measure(root, url) for url in stores.values()]
        table(["", *stores], [[label, *(column[label] for column in columns)] for label in columns[0]])


def _measure(root, url):
    os.environ["SWC_STORE"] = url
    runs, arguments = open_runs(str(root)), {"file_path": str(root / "job.sw")}
    runs.start(str(root / "job.sw"), session="session")

    def admit():
        assert runs.before_call(Caller("session"), ToolCall("Read", arguments, str(root))).answer == "allow"

    calls = time_calls(admit, 1000)
    event = {"hook_event_name": "PreToolUse", "session_id": "session", "cwd": str(root)}
    payload = json.dumps({**event, "tool_name": "Read", "tool_input": arguments})
    commands = {"hook": Command([SWC, "hook", "claude-code"], root, payload)}
    costs = time_processes({**commands, "driver": importing("psycopg" if url else "sqlite3")}, 9)
    return {
        "A call in a running server, median ms": percentile(calls, 0.5),
        "The same, 99th percentile": percentile(calls, 0.99),
        "A hook's process, CPU ms": costs["hook"].cpu_ms,
        "A process that only imports the database's driver": costs["driver"].cpu_ms,
        **_move(runs, root),
    }


def _move(runs, root):
    """Export a long run, then import it into the same store, emptied."""
    with runs.changing(runs.find(Caller("session"))) as run:
        for number in range(ENTRIES - run.logged):
            run.log("tool_call", tool="Read", state="work", subject=f"module{number}.py", decision="allow")

    def swc(*arguments):
        command = [SWC, "runs", *arguments, "runs.jsonl"]
        return time_calls(lambda: subprocess.run(command, cwd=root, check=True, capture_output=True), 1)[0]

    exporting = swc("export", "-o")
    for name in ("runs", "log", "calls", "definitions"):
        runs.store.query(f"DELETE FROM {name}")
    return {f"Export of {ENTRIES:,} log entries, ms": exporting, "Their import, ms": swc("import")}
