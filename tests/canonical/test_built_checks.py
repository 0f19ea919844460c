"""What is built from a sound workflow is sound as JSON, and again once it is imported."""

import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from swc.canonical.emit import emit, json_text
from swc.compiler import compile_text
from tests.canonical.helpers import built, codes, imported, program_of, workflow

EXCUSED = '# swc: ignore[missing-tool]\n"Fix the bug in the code."'
RETRY = "var n: int = 0\non AGAIN -> done if n == 1\non STOP -> done"
RULES = st.lists(
    st.sampled_from(
        [
            *("allow Edit", "allow *", "allow Bash", 'allow Bash("pytest")', "deny Bash", "ask Edit"),
            *("limit 3 lines", '"Edit the file."', '"Be brief."', '""', EXCUSED),
            *("on AGAIN -> done if n == 1", "on STOP -> done"),
        ]
    ),
    max_size=3,
    unique=True,
).map("\n".join)


def source(top="", first="", second=""):
    counted = " set n = 1" if "var n" in top else ""
    return (
        f"workflow w\n{top}\nstate a {{\n{first}\non GO -> b{counted}\n}}\n"
        f"state b {{\n{second}\non GO -> done\n}}\nfinal done\n"
    )


def rebuilt(text):
    compilation = compile_text(text)
    assert compilation.ok, (text, compilation.errors)
    return json_text(emit(compilation.program))


def assert_stays_sound(text):
    document = rebuilt(text)
    assert rebuilt(document) == document
    assert rebuilt(imported(json.loads(document))) == document


@pytest.mark.parametrize(
    "parts",
    [
        ("limit 20 lines, 2 files", "allow Read", "allow Edit"),
        ('"Edit the file."', "allow Read", 'allow Edit\n"Be brief."'),
        (EXCUSED, "allow Read", "allow Read"),
        ("", f"allow Read\n{EXCUSED}", 'allow Edit\n"Fix the bug in the code."'),
        ('allow Bash("pytest")', "deny Bash", ""),
        (RETRY, "", ""),
        (RETRY, "on STOP -> b", ""),
    ],
)
def test_a_rule_that_suits_only_some_states_is_not_held_against_the_others(parts):
    assert_stays_sound(source(*parts))


@given(RULES, RULES, RULES)
def test_any_mix_of_shared_and_own_rules_stays_sound(top, first, second):
    text = source(f"var n: int = 0\n{top}", first, second)
    assume(compile_text(text).ok)

    assert_stays_sound(text)


@pytest.mark.parametrize(
    "parts",
    [
        ("limit 20 lines", "allow Read", "allow Edit"),
        ('allow Bash("pytest")', "deny Bash", "allow *"),
        ("allow Read, deploy", "allow *", ""),
    ],
)
def test_an_idle_rule_needs_no_extension(parts):
    assert "x-swc" not in built(source(*parts))


def test_a_shared_line_that_is_edited_in_one_state_changes_only_that_state():
    document = built(source(RETRY))
    document["states"]["b"]["on"]["STOP"] = "a"
    del document["states"]["b"]["on"]["AGAIN"]

    states = program_of(json.dumps(document)).workflow.states

    assert [states[name].events["STOP"][0].target for name in "ab"] == ["done", "a"]
    assert ["AGAIN" in states[name].events for name in "ab"] == [True, False]


def test_a_way_out_of_a_final_is_dropped_with_a_warning():
    document = workflow({"allowed_tools": []})
    document["states"]["done"] |= {"on": {"AGAIN": "a"}, "safe_next": "a"}

    assert codes(document, verify=True) == ["unknown-key", "unknown-key"]
    assert built(imported(document))["states"]["done"] == {"type": "final"}


def test_built_json_holds_nothing_that_a_terminal_acts_on():
    text = rebuilt(source(first=r'"é\u009b\u202e"'))

    assert r'"é\u009b\u202e"' in text


def test_json_past_a_limit_is_not_read_to_its_end():
    assert codes("[" + "1," * 2_000_001 + "1]") == ["too-large"]
    assert codes("{" + '"a":1,' * 1000 + '"a":1}') == ["duplicate-name"] * 50


def test_the_size_of_an_edit_in_a_test_is_built_and_imported():
    text = source("allow Edit") + 'test "t" { accept Edit("a") with 1 line -> a }'

    assert 'accept Edit("a") with 1 line -> a' in imported(built(text))


def test_json_that_is_kept_by_hand_can_excuse_a_states_instructions():
    state = {"instructions": "Fix the bug.", "allowed_tools": ["Read"], "on": {"DONE": "done"}}
    document = {"id": "w", "initial": "a", "states": {"a": state, "done": {"type": "final"}}}
    excused = document | {"x-swc": {"version": 1, "excused": ["a"]}}

    assert [each.code for each in compile_text(json.dumps(document), "w.json").errors] == ["missing-tool"]
    assert compile_text(json.dumps(excused), "w.json").ok


def test_an_excuse_covers_only_its_state_in_json_that_is_all_one_line():
    told = {"instructions": "Fix the bug.", "allowed_tools": ["Read"]}
    states = {
        "a": told | {"on": {"GO": "b"}},
        "b": told | {"instructions": "Run the tests.", "on": {"GO": "done"}},
    }
    document = {"id": "w", "initial": "a", "states": states | {"done": {"type": "final"}}}

    text = json.dumps(document | {"x-swc": {"version": 1, "excused": ["a"]}})

    assert [each.subject for each in compile_text(text, "w.json").errors] == ["b"]
