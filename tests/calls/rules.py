"""States and calls for these tests, written as in a workflow."""

from swc.compiler import compile_text
from swc_runtime.engine.automaton import Rule


def workflow(text):
    compilation = compile_text(f"workflow w\n{text}\n", verify=False)
    assert compilation.program, compilation.diagnostics
    return compilation.program.workflow


def state(rules):
    """Build a state from its lines, parted by `;`."""
    return workflow("state work {\n" + rules.replace("; ", "\n") + "\non DONE -> done\n}\nfinal done").states[
        "work"
    ]


def call(text) -> Rule:
    return state(f"allow {text}").allow[0]
