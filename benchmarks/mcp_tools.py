"""swc's own MCP tools over stdio, on a workflow of the usual size and on one ten times as large."""

import asyncio
import os
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from mcp import Client, StdioServerParameters

from benchmarks.commands import workflow
from benchmarks.harness import SWC, table

ROUNDS = 5


async def timed(project: Path, stages: int) -> dict[str, float]:
    """Create a workflow and work it, several times. Return the median milliseconds of each request."""
    times = defaultdict(list)
    (project / ".swc").mkdir(parents=True)
    began = time.perf_counter()
    async with Client(
        StdioServerParameters(command=SWC, args=["serve"], cwd=project, env=dict(os.environ))
    ) as client:
        times["start and connect"].append(time.perf_counter() - began)
        for number in range(ROUNDS):
            name = f"sized{number}"
            requests = {
                "swc_create_workflow": {"name": name, "source": workflow(stages).replace("sized", name)},
                "swc_list_workflows": {},
                "swc_start": {"workflow": name},
                "swc_get_state": {},
                "swc_transition": {"event": "DONE"},
            }
            for tool, arguments in requests.items():
                began = time.perf_counter()
                result = await client.call_tool(tool, arguments)
                times[tool].append(time.perf_counter() - began)
                assert not result.is_error, result.content
            subprocess.run([SWC, "stop"], cwd=project, check=True, capture_output=True)
    return {name: statistics.median(each) * 1000 for name, each in times.items()}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (asyncio.run(timed(Path(scratch, str(stages)), stages)) for stages in (4, 40))
    table(["Request", "10 states, ms", "82 states, ms"], [[name, small[name], large[name]] for name in small])
