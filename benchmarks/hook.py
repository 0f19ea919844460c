"""The whole hook process beside cc-safety-net's, and the time that each host's adapter adds to a call."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import ROOT, SWC, Command, importing, table, time_processes

HOSTS = ROOT / ".live" / "hosts"
# The peer starts faster on the Node that most machines have than on the newer one that Pi needs.
NODE = shutil.which("node") or HOSTS / "tools" / "bin" / "node"
PEER = HOSTS / "node_modules" / "cc-safety-net" / "dist" / "bin" / "cc-safety-net.js"
SESSION = "benchmark"
READING, RUNNING = "git status --short && git log --oneline -5 | head -3", "pytest -q tests 2>&1 | tail -5"

# These run in each project, with its own store.
_FILL = f"""
from swc.running import open_runs
from swc_runtime.engine.effects import ToolCall
from swc_runtime.runs.types import Caller
with open_runs() as runs:
    for number in range(2_000):
        call = ToolCall("WebFetch", {{"url": number}}, ".")
        verdict = runs.before_call(Caller({SESSION!r}), call, str(number))
        assert verdict.answer == "allow", verdict
    with runs.changing(runs.latest(Caller())) as run:
        for number in range(98_000):
            run.log("tool_call", tool="WebFetch", state=run.state, call_id=str(number), decision="allow")
"""
_PAYLOADS = f"""
import json, os
from swc_runtime.hosts.setup.files import Draft
from swc_runtime.hosts.setup.registry import SETUPS
setups = {{name: setup(Draft(".")) for name, setup in SETUPS.items()}}
call = ({SESSION!r}, os.getcwd(), {READING!r})
print(json.dumps({{name: each.shell_payload(*call) for name, each in setups.items()}}))
"""


def main() -> None:
    subprocess.run(["bash", ROOT / "tests" / "live" / "install" / "hosts.sh"], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        small, long, wide = (
            Project(Path(scratch, name), states)
            for name, states in (("small", 1), ("long", 1), ("wide", 1000))
        )
        long.run(sys.executable, "-c", _FILL)
        _beside_the_peer(small, long, wide)
        _adapters(small)


class Project:
    """A small repository with a live run and a store of its own."""

    def __init__(self, folder: Path, states: int) -> None:
        self.root = folder / "project"
        self.root.mkdir(parents=True)
        self.env = {**os.environ, "HOME": str(folder), "SWC_HOME": str(folder / "store")}
        self.env["PATH"] = f"{Path(SWC).parent}{os.pathsep}{os.environ['PATH']}"
        blocks = "".join(f"state s{n} {{\n  on NEXT -> s{n + 1}\n}}\n" for n in range(states))
        rules = 'allow Read, Edit, WebFetch, Bash("pytest")\ndeny Edit("tests/**")'
        (self.root / "job.sw").write_text(f"workflow job\n{rules}\n{blocks}final s{states}\n")
        self.run("git", "init", "--quiet")
        self.run(SWC, "init", "opencode", "pi")
        self.run("git", "add", ".")
        self.run(SWC, "start", "job.sw", "--session", SESSION)

    def run(self, *argv: str | Path, text: str = "") -> str:
        return subprocess.check_output(argv, cwd=self.root, env=self.env, input=text, text=True)

    def hook(
        self, tool: str, argv: tuple[str | Path, ...] = (SWC, "hook", "claude-code"), **arguments: str
    ) -> Command:
        """Return a hook's process for a call that it must have no objection to."""
        event = {"hook_event_name": "PreToolUse", "session_id": SESSION, "cwd": str(self.root)}
        payload = json.dumps({**event, "tool_name": tool, "tool_input": arguments})
        assert (answer := self.run(*argv, text=payload)) == "", answer
        return Command(argv, self.root, payload, env=self.env)


def _beside_the_peer(small: Project, long: Project, wide: Project) -> None:
    peer = (NODE, PEER, "hook", "--claude-code")
    costs = time_processes(
        {
            "cc-safety-net, a reading command": small.hook("Bash", peer, command=READING),
            "swc, the same": small.hook("Bash", command=READING),
            "swc, the same, after 100,000 logged calls": long.hook("Bash", command=READING),
            "swc, the same, with 1,000 states": wide.hook("Bash", command=READING),
            "cc-safety-net, a test run": small.hook("Bash", peer, command=RUNNING),
            "swc, the same, with a snapshot of the work tree": small.hook("Bash", command=RUNNING),
            "swc, Read": small.hook("Read", file_path="job.sw"),
            "swc, Edit": small.hook("Edit", file_path="job.sw", old_string="job", new_string="task"),
            "Python with json and sqlite3": importing("json", "sqlite3"),
        },
        runs=100,
    )
    rows, against = [], 0.0
    for name, cost in costs.items():
        against = cost.ms if name.startswith("cc-safety-net") else against
        rows.append([name, *cost, f"{against / cost.ms:.2f}" if "the same" in name else ""])
    table(["Process", "ms", "CPU ms", "MB", "Times as fast"], rows)


def _adapters(project: Project) -> None:
    payloads = json.loads(project.run(sys.executable, "-c", _PAYLOADS))
    hooks = {
        host: Command([SWC, "hook", host], project.root, json.dumps(payloads[host]), env=project.env)
        for host in ("claude-code", "codex", "cursor")
    }
    times = {host: cost.ms for host, cost in time_processes(hooks).items()}
    times |= json.loads(project.run(NODE, Path(__file__).with_name("plugins.mjs"), SESSION, READING))
    rows = [[host, ms, f"{ms / times['claude-code']:.2f}"] for host, ms in times.items()]
    table(["Adapter", "ms added before a call", "Of the Python hook"], rows)
