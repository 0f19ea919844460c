"""The reader of instructions, on model-labelled lines: a state's tools, its text, and whether they clash."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from swc.checks import missing_tool
from swc.compiler import compile_text
from swc.instructions import words
from swc.instructions.orders import orders

HERE = Path(__file__).parent


def workflow(allow, instructions):
    state = f"{json.dumps(instructions)}\nallow {allow}\non DONE -> done"
    return f"workflow w\nstate s {{\n{state}\n}}\nfinal done\n"


def is_reported(case):
    program = compile_text(workflow(case["allow"], case["instructions"]), verify=False).program
    return any(missing_tool.check(program))


def mistakes(path):
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    return [case for case in cases if is_reported(case) != case["missing_tool"]], cases


@pytest.mark.parametrize("path", [HERE.parent / "cases/instructions.jsonl", HERE / "development.jsonl"])
def test_every_line_is_read_rightly(path):
    assert mistakes(path)[0] == []


@pytest.mark.parametrize("path", sorted(HERE.glob("varied-*.jsonl")), ids=lambda path: path.stem)
def test_varied_wording_raises_no_false_alarm_and_most_clashes_are_found(path):
    wrong, cases = mistakes(path)

    assert [case for case in wrong if not case["missing_tool"]] == []
    assert len(wrong) <= sum(case["missing_tool"] for case in cases) / 5


PIECES = [
    *sorted(words.VERBS)[::3],
    *[
        "run",
        "fix",
        "write",
        "commit",
        "create",
        "the",
        "a",
        "it",
        "file",
        "tests",
        "and",
        "then",
        "not",
        "to",
        "in",
    ],
]
MARKS = [
    "`git push`",
    "`'`",
    "a.py",
    "src/",
    "(x)",
    "()",
    '""',
    "_",
    ",",
    ":",
    ".",
    "\n",
    "\n- ",
    "\n# ",
    "\n```\n",
]


@given(st.lists(st.sampled_from(PIECES) | st.sampled_from(MARKS) | st.text(max_size=3), max_size=25))
def test_any_text_is_read_and_orders_lie_within_it(pieces):
    text = " ".join(pieces)

    assert all(0 <= order.start < order.end <= len(text) for order in orders(text))


def test_the_reader_is_not_loaded_without_instructions():
    script = (
        "import sys; from swc.compiler import compile_text\n"
        "assert compile_text('workflow w\\nstate s { on DONE -> done }\\nfinal done').ok\n"
        "assert 'swc.instructions' not in sys.modules"
    )

    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
