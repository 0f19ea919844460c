"""One decision, in process, beside the same rules in cedarpy with its policies and entities parsed."""

import json
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial

import cedarpy

from benchmarks.harness import table
from swc.compiler import compile_text
from swc_runtime.effects.calls import effects_of
from swc_runtime.engine.automaton import Rule, State
from swc_runtime.engine.decision import decide
from swc_runtime.engine.effects import ToolCall
from swc_runtime.engine.hypothetical import imagine

WORKFLOW = """
workflow decisions
state implementing {
  allow Read, Grep, Glob, WebSearch, Edit("src/**"), Bash("pytest", "git status")
  deny Edit("src/vendor/**")
  limit 100 calls
  on DONE -> publishing
}
state publishing {
  allow WebFetch
  on DONE -> done
}
final done
"""

POLICIES = """
permit (principal, action in [Action::"Read", Action::"Grep", Action::"Glob", Action::"WebSearch"], resource)
  when { context.calls < 100 };
permit (principal, action == Action::"Edit", resource)
  when { context.calls < 100 && context.argument like "src/*" };
permit (principal, action == Action::"Bash", resource)
  when { context.calls < 100 && (context.argument like "pytest*" || context.argument like "git status*") };
forbid (principal, action == Action::"Edit", resource) when { context.argument like "src/vendor/*" };
"""

CALLS = {
    "a plain tool, allowed": Rule("WebSearch"),
    "a plain tool, refused with the way on": Rule("WebFetch"),
    "an edit within a scope": Rule("Edit", ("src/app/main.py",)),
    "a listed command": Rule("Bash", ("pytest -q",)),
}

_CODE = '    value = compute(a, b["k"], {1: 2})  # Explains it.\n'
LARGE_LINES = {
    "a here-document of 900 KB": f"cat > /tmp/out <<END\n{_CODE * (900_000 // len(_CODE))}END",
    "9,000 named files": "cat " + " ".join(f"a{number}" for number in range(9_000)),
    "nested loops, past the limit on steps": "while true; do x=$x.; " * 20 + "ls" + "; done" * 20,
    "braces, past the limit on steps": "echo" + " {1..9999}" * 3_000,
}


def main() -> None:
    program = compile_text(WORKFLOW, verify=False).program
    assert program is not None
    flow = program.workflow
    policies, entities = cedarpy.PolicySet.from_str(POLICIES), cedarpy.Entities.from_json_str("[]")
    rows = []
    for name, call in CALLS.items():
        request = {
            "principal": 'Agent::"agent"',
            "action": f'Action::"{call.tool}"',
            "resource": 'State::"implementing"',
            "context": json.dumps({"calls": 0, "argument": "".join(call.scopes)}),
        }
        ours = partial(decide, flow.states["implementing"], imagine(call), flow=flow)
        theirs = partial(cedarpy.is_authorized, request, policies, entities)
        assert (ours().verdict == "allow") == theirs().allowed, name
        rounds = [(_microseconds(ours), _microseconds(theirs)) for _ in range(15)]
        swc, cedar = map(statistics.median, zip(*rounds, strict=True))
        rows.append((name, swc, cedar, cedar / swc))
    table(("Decision", "swc, µs", "cedarpy, µs", "Times faster"), rows)
    _large_lines(flow.states["implementing"])


def _large_lines(state: State) -> None:
    """Time shell lines at the limits, from their text to the decision. None is run."""
    rows = []
    with tempfile.TemporaryDirectory() as root:
        for name, line in LARGE_LINES.items():
            began = time.process_time()
            decision = decide(state, effects_of(ToolCall("Bash", {"command": line}, root), root))
            rows.append((name, decision.verdict, (time.process_time() - began) * 1e3))
    table(("Shell line", "Decision", "CPU ms"), rows)


def _microseconds(function: Callable[[], object], runs: int = 1000) -> float:
    """Time a batch on the processor, since one call is too short for the clock."""
    began = time.process_time()
    for _ in range(runs):
        function()
    return (time.process_time() - began) / runs * 1e6
