"""One decision, in process, beside the same rules in cedarpy with its policies and entities parsed."""

import json
import statistics
import time
from collections.abc import Callable
from functools import partial

import cedarpy

from benchmarks.harness import table
from swc.compiler import compile_text
from swc_runtime.engine.automaton import Rule
from swc_runtime.engine.decision import decide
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


def _microseconds(function: Callable[[], object], runs: int = 1000) -> float:
    """Time a batch on the processor, since one call is too short for the clock."""
    began = time.process_time()
    for _ in range(runs):
        function()
    return (time.process_time() - began) / runs * 1e6
