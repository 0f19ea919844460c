"""Short ways through the compiler."""

import json

from swc.canonical.emit import emit
from swc.canonical.importing import source_text
from swc.canonical.reader import read_json
from swc.compiler import compile_text
from swc.program import Program


def program_of(text):
    compilation = compile_text(text, verify=False)
    assert compilation.ok, (text, compilation.errors)
    return compilation.program


def emit_workflow(flow):
    """Emit an automaton that no text stands behind."""

    def bare(each):
        return Program(each, None, callees={name: bare(callee) for name, callee in each.callees.items()})

    return emit(bare(flow))


def built(text):
    return emit(program_of(text))


def imported(document):
    file, problems = read_json(json.dumps(document), "w.json")
    assert [each for each in problems if each.severity == "error"] == []
    return source_text(file)


def workflow(state=(), **top):
    """Return a small JSON workflow, with these keys in its one working state and at top level."""
    states = {"a": {"on": {"GO": "done"}, **dict(state)}, "done": {"type": "final"}}
    return {"id": "w", "initial": "a", "states": states, **top}


def diagnostics(document, verify=False):
    text = document if isinstance(document, str) else json.dumps(document, indent=1)
    return compile_text(text, "w.json", verify=verify).diagnostics


def codes(document, verify=False):
    return [each.code for each in diagnostics(document, verify)]
