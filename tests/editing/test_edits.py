"""Each edit changes what it says and nothing else, and no comment is lost."""

import difflib
from collections import Counter

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from swc.compiler import compile_text
from swc.editing import rules, states
from swc.editing.draft import CannotEdit
from swc.syntax import tree
from swc.syntax.formatter import essence, format_text
from swc.syntax.parser import parse
from swc.verify.diff.compare import compare
from tests.syntax.programs import programs

TEXT = """\
# About this file.
workflow sample

var tries: int = 0

allow Read  # everywhere

# Look first.
state plan {
  "Think."
  allow Bash(
    "ls",  # to list
    "pwd"
  )
  limit 5 calls
  on GO -> work  # onward
}

state work {
  allow Edit, Write
  # swc: ignore[bypass]
  on BACK -> plan
  on DONE -> done if tries < 3 set tries += 1
}

final done

prove Edit only after plan
"""


def changed(after, before=TEXT):
    lines = difflib.unified_diff(before.split("\n"), after.split("\n"), n=0, lineterm="")
    return [line for line in list(lines)[2:] if not line.startswith("@@")]


@pytest.mark.parametrize(
    ("edit", "arguments", "expected"),
    [
        (states.add_state, ["check"], ["+state check {}", "+"]),
        (states.add_state, ["gave up", "failure"], ["+failure `gave up`"]),
        (states.start_in, ["work"], ["+start work", "+"]),
        (
            rules.add_tool,
            ["work", "allow", "Bash", "pytest"],
            ["-  allow Edit, Write", '+  allow Edit, Write, Bash("pytest")'],
        ),
        (rules.add_tool, ["work", "deny", "Edit", 'a "b"'], ['+  deny Edit("a \\"b\\"")']),
        (rules.add_tool, ["work", "allow", "Edit"], []),
        (
            rules.add_tool,
            [None, "allow", "Grep"],
            ["-allow Read  # everywhere", "+allow Read, Grep  # everywhere"],
        ),
        (rules.remove_tool, [None, "allow", "Read"], ["-allow Read  # everywhere", "+# everywhere"]),
        (rules.set_limit, ["plan", "files", 1], ["-  limit 5 calls", "+  limit 5 calls, 1 file"]),
        (rules.set_limit, ["plan", "calls", None], ["-  limit 5 calls"]),
        (rules.set_limit, ["work", "lines", 0], ["+  limit 0 lines"]),
        (rules.set_rule, ["work", "model", "small"], ['+  model "small"']),
        (rules.set_rule, ["plan", "instructions", ""], ['-  "Think."']),
        (
            rules.set_rule,
            ["done", "instructions", "Stop."],
            ["-final done", "+final done {", '+  "Stop."', "+}"],
        ),
        (rules.add_transition, ["plan", "QUIT", "return"], ["+  on QUIT -> `return`"]),
        (
            rules.change_transition,
            ["work", 0, "ask", "Sure?"],
            ["-  on BACK -> plan", '+  on BACK -> plan ask "Sure?"'],
        ),
        (
            rules.change_transition,
            ["work", 0, "condition", "tries>1"],
            ["-  on BACK -> plan", "+  on BACK -> plan if tries > 1"],
        ),
        (rules.remove_transition, ["work", 0], ["-  # swc: ignore[bypass]", "-  on BACK -> plan"]),
        (rules.add_evidence, ["green", "pytest"], ['+evidence green = "pytest"', "+"]),
        (rules.declare, [None, "prove  terminates"], ["+prove terminates"]),
    ],
)
def test_an_edit_is_small_and_leaves_formatted_text_formatted(edit, arguments, expected):
    after = edit(TEXT, *arguments)

    assert sorted(changed(after)) == sorted(expected)
    assert format_text(after, "")[0] == after


def test_a_tool_goes_with_its_last_scope_and_its_comments_stay():
    after = rules.remove_tool(TEXT, "plan", "allow", "Bash", "ls")
    assert '  # to list\n  allow Bash("pwd")\n' in after

    after = rules.remove_tool(after, "plan", "allow", "Bash", "pwd")
    assert "Bash" not in after
    assert "# to list" in after


def test_a_line_is_raised_above_its_rival_with_its_comments():
    text = "state a {\n  on GO -> b  # one\n  on STOP -> b\n  # two\n  on GO -> c if x\n}\n"

    after = rules.raise_transition(text, "a", 2)

    assert after == "state a {\n  # two\n  on GO -> c if x\n  on STOP -> b\n  on GO -> b  # one\n}\n"


def test_deleting_a_state_takes_the_lines_into_it_but_never_a_proof():
    after = states.delete_state(TEXT, "plan")

    assert "BACK" not in after
    assert [each.code for each in compile_text(after).errors] == ["undefined-name"]
    assert "prove Edit only after plan" in after


@pytest.mark.parametrize(
    "block", ["{ on GO -> b }", "{}", "\n{ on GO -> b\n}", "{  # why\n\ton GO -> b }  # end"]
)
def test_a_block_in_any_layout_takes_a_rule(block):
    text = f"\ufeffworkflow w\r\nstate a {block}\r\nfinal b"

    after = rules.add_tool(text, "a", "allow", "Read")

    file, mistakes = parse(after, "")
    assert not mistakes
    assert isinstance(file.statements[1].rules[0], tree.Permission)
    assert essence(file)[1] == essence(parse(text, "")[0])[1]


@pytest.mark.parametrize(
    ("old", "new"), [("plan", "return"), ("plan", "never"), ("work", "a `b`"), ("done", "終")]
)
def test_renaming_keeps_the_meaning(old, new):
    after = states.rename_state(TEXT, old, new)

    flows = [compile_text(each, verify=False).program.workflow for each in (TEXT, after)]
    assert new in flows[1].states
    assert compare(*flows).verdict == "equivalent"
    assert states.rename_state(after, new, old) == TEXT


def test_renaming_failed_keeps_it_a_failure_and_the_default_else():
    text = "workflow w\nstate a { on GO -> call other then done }\nfinal done\nfinal failed\n"

    flow = compile_text(states.rename_state(text, "failed", "lost"), verify=False).program.workflow

    assert flow.states["lost"].kind == "failure"
    assert flow.states["a"].events["GO"][0].target.otherwise == "lost"


@pytest.mark.parametrize(
    ("edit", "arguments"),
    [
        (states.add_state, ["plan"]),
        (states.add_state, [" "]),
        (states.rename_state, ["plan", "work"]),
        (states.rename_state, ["done", "failed"]),
        (states.rename_state, ["plan", "Edit"]),
        (states.delete_state, ["nowhere"]),
        (rules.set_limit, ["plan", "calls", -1]),
        (rules.set_limit, ["plan", "calls", 10**500]),
        (rules.change_transition, ["work", 2, "event", "X"]),
        (rules.change_transition, ["work", 0, "condition", "tries <"]),
        (rules.change_transition, ["work", 0, "condition", "x\nallow *"]),
        (rules.change_transition, ["work", 0, "sets", "tries = 1  # lost"]),
        (rules.declare, [None, "allow *"]),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused(edit, arguments):
    with pytest.raises(CannotEdit):
        edit(TEXT, *arguments)


def test_text_with_a_syntax_error_is_left_alone():
    with pytest.raises(CannotEdit, match="line 2"):
        states.add_state("workflow w\nstate {", "a")


_STATE_EDITS = [
    (rules.add_tool, "allow", "Bash", "make"),
    (rules.set_limit, "calls", 3),
    (rules.set_limit, "calls", None),
    (rules.set_rule, "instructions", 'two\n"lines" # here'),
    (rules.set_rule, "instructions", ""),
    (rules.set_rule, "hide", "A, B_*"),
    (rules.add_transition, "GO", "fork"),
    (rules.change_transition, 0, "ask", ""),
    (rules.remove_transition, 0),
]


@given(programs(), st.data())
def test_any_file_keeps_its_comments_and_its_other_statements(text, data):
    before, mistakes = parse(text, "")
    names = Counter(each.name.text for each in before.statements if isinstance(each, tree.State))
    assume(not mistakes)
    state = data.draw(st.sampled_from([None, *(name for name in names if names[name] == 1)]))

    def rest(file):
        def is_edited(node):
            return (
                isinstance(node, tree.Rule)
                if state is None
                else isinstance(node, tree.State) and node.name.text == state
            )

        statements, comments = essence(
            file._replace(statements=tuple(n for n in file.statements if not is_edited(n)))
        )
        return statements, sorted(comment for comment in comments if "swc:" not in comment)

    for edit, *arguments in _STATE_EDITS:
        try:
            after = edit(text, state, *arguments)
        except CannotEdit as refusal:
            assert "no longer there" in str(refusal)
        else:
            assert rest(parse(after, "")[0]) == rest(before)
