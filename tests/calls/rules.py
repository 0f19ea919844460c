"""States and calls for these tests, written as in a workflow."""

from functools import cache

from swc.compiler import compile_text


def workflow(text):
    compilation = compile_text(f"workflow w\n{text}\n", verify=False)
    assert compilation.program, compilation.diagnostics
    return compilation.program.workflow


@cache
def state(rules):
    """Build a state from its lines, parted by `;`."""
    lines = rules.replace("; ", "\n")
    return workflow(f"state work {{\n{lines}\non DONE -> done\n}}\nfinal done").states["work"]


def call(text):
    return state(f"allow {text}").allow[0]
