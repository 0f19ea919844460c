"""swc's own MCP tools over stdio, on a workflow of the usual size and on one ten times as large."""

import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult

from benchmarks.commands import workflow
from benchmarks.gateway import SERVER
from benchmarks.harness import SWC, table
from tests.agent.scripted import ScriptedOllama, send

ROUNDS = 5
FILE = "src/part0/code.py"


class Stopwatch(defaultdict[str, list[float]]):
    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self[name].append((time.perf_counter() - began) * 1000)


def main() -> None:
    print("Forms are answered at once with a yes. `swc_run_agent` is one turn of a scripted model.")
    with tempfile.TemporaryDirectory() as scratch, ScriptedOllama() as ollama:
        ollama.script = lambda _: send("RETRY")
        small, large = (asyncio.run(_timed(Path(scratch, str(n)), n, ollama.url)) for n in (4, 40))
    table(["Request", "10 states, ms", "82 states, ms"], [[name, small[name], large[name]] for name in small])


async def _timed(project: Path, stages: int, ollama: str) -> dict[str, float]:
    """Return the median milliseconds of each request."""
    (project / ".swc").mkdir(parents=True)
    watch = Stopwatch(list)

    def client(command: str, *arguments: str) -> Client:
        variables = {**os.environ, "OLLAMA_HOST": ollama}
        launch = StdioServerParameters(command=command, args=list(arguments), cwd=project, env=variables)
        return Client(launch, elicitation_callback=_approve)

    starts = {
        "start and connect": (SWC, "serve"),
        "the same, a bare SDK server": (sys.executable, "-c", SERVER),
    }
    for _ in range(ROUNDS):
        for name, command in starts.items():
            began = time.perf_counter()
            async with client(*command):
                watch[name].append((time.perf_counter() - began) * 1000)
    async with client(SWC, "serve", "--builtin-tools") as gateway:
        for number in range(ROUNDS):
            name = f"sized{number}"
            source = workflow(stages).replace("sized", name) + 'allow Glob, Write("src/**")\n'
            await _work(gateway, watch, project, name, source)
    return {name: statistics.median(each) for name, each in watch.items()}


async def _work(gateway: Client, watch: Stopwatch, project: Path, name: str, source: str) -> None:
    """Create a workflow, and use every tool in a run of it."""

    async def call(tool: str, /, **arguments: str) -> None:
        with watch.timing(tool):
            result = await gateway.call_tool(tool, arguments)
        assert not result.is_error, result.content

    await call("swc_create_workflow", name=name, source=source)
    await call("swc_list_workflows")
    await call("swc_start", workflow=name)
    await call("swc_get_state")
    with watch.timing("tools/list"):
        await gateway.list_tools()
    with watch.timing("prompts/get"):
        await gateway.get_prompt(name)
    with watch.timing("resources/read, the schema"):
        await gateway.read_resource("swc://schema")
    await call("Write", file_path=FILE, content="".join(f"value_{n} = {n}\n" for n in range(20)))
    await call("Edit", file_path=FILE, old_string="value_7 = 7", new_string="value_7 = 8")
    await call("Read", file_path=FILE)
    await call("Grep", pattern="value_7")
    await call("Glob", pattern="**/*.py")
    await call("swc_transition", event="DONE")
    await call("Bash", command="ls src")
    await call("swc_run_agent", task="Go back.", model="scripted")
    await call("swc_pause")
    subprocess.run([SWC, "resume"], cwd=project, check=True, capture_output=True)
    await call("swc_deactivate")


async def _approve(*_: object) -> ElicitResult:
    return ElicitResult(action="accept", content={"approve": True})
