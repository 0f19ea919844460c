"""JSON as people and other tools write it."""

import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from swc.canonical.sniff import is_workflow
from swc.compiler import compile_text
from swc_runtime.engine.automaton import Rule
from tests.canonical.helpers import built, codes, diagnostics, program_of, workflow

BUILT = """
workflow w
evidence green = "pytest"
var tries: int = 0
guard ready = green and tries < 2
interrupt schema on "*.sql", "db/**" -> a
state a {
  allow Read, Edit("src/**")
  on GO -> done if ready or tries > 5 ask
  on RETRY -> a if tries < 3 set tries += 1
  on CALL -> call other then done if green
  on STOP -> lost
}
final done
failure lost
prove never Edit("docs/**") after done
prove done requires green or approved
test "t" {
  given green = true
  accept Read("a")
  send GO with {"note": 1}
  approve -> done
}
"""


def state_of(**keys):
    return program_of(json.dumps(workflow(keys))).workflow.states["a"]


def marked(text, diagnostic):
    _, line, column, end_line, end_column = diagnostic.span
    assert line == end_line
    return text.splitlines()[line - 1][column - 1 : end_column - 1]


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        ("", "syntax", "empty"),
        ("\0\1", "syntax", "not a text file"),
        ('{"id": "w",}', "syntax", "comma"),
        ('{"id": "w"', "syntax", "ends"),
        ('{// note\n"id": 1}', "syntax", "comments"),
        ("```json\n{}\n```", "syntax", "Markdown fence"),
        ('{\n<<<<<<< HEAD\n"id": 1}', "syntax", "merge conflict"),
        ("{'id': 1}", "syntax", "single quote"),
        ('{"id": "w”,\n}', "syntax", "smart quote"),
        ('{"id": \N{EN DASH}1}', "syntax", "en dash"),
        ('{"states": {"a": {"allowed_tools": [' + "1," * 10_000 + "1]}}}", "type-mismatch", "not a workflow"),
        ("[" + "1," * 100_000 + "1]", "type-mismatch", "an object, not a list"),
        ('{"id": NaN}', "syntax", "NaN"),
        ('{"id": "\\ud800"}', "syntax", "surrogate"),
        ('{"id": 1e999}', "too-large", "number"),
        ('{"id": ' + "9" * 5000 + "}", "too-large", "number"),
        ("[" * 200_000, "too-large", "nested"),
        ("[" * 100 + "]" * 100, "too-large", "nested"),
        ('{"id": 1, "\\u0069d": 2}', "duplicate-name", "`id`"),
        ("[]", "type-mismatch", "an object, not a list"),
        ('{"definition": null}', "type-mismatch", "not null"),
        ('{"id": "w", "intial": "a", "states": {}}', "syntax", "no `initial`"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_bad_text_gets_one_clear_diagnostic(text, code, said):
    (found,) = diagnostics(text)

    assert found.code == code and said in found.message


@pytest.mark.parametrize(
    ("document", "code", "at"),
    [
        (workflow({"allowed_tools": "Read"}), "type-mismatch", '"Read"'),
        (workflow({"allowed_tools": ["Read", 7]}), "type-mismatch", "7"),
        (workflow({"max_iterations": True}), "type-mismatch", "true"),
        (workflow({"max_iterations": -1}), "type-mismatch", "-1"),
        (workflow({"on": None}), "type-mismatch", "null"),
        (workflow({"on": {"GO": 3}}), "type-mismatch", "3"),
        (workflow({"on": {"GO": []}}), "type-mismatch", "[]"),
        (workflow({"on": {"GO": {"targte": "done"}}}), "syntax", '"targte"'),
        (workflow({"on": {"GO": {"fork": {"branches": {}, "on_complete": "done"}}}}), "bad-fork", "{}"),
        (workflow({"on": {"GO": [{"target": "done"}, {"target": "dnoe"}]}}), "undefined-name", '"dnoe"'),
        (workflow({"on": {"GO": [{"target": "done", "guards": ["g"]}]}}), "undefined-name", '"g"'),
        (workflow({"on": {"GO": {"target": "a", "guard": "k"}}}, context={"k": 1}), "undefined-name", '"k"'),
        (workflow({"safe_next": "nowhere"}), "undefined-name", '"nowhere"'),
        (workflow({"blocked_env": ["A"], "deny_env": ["B"]}), "duplicate-name", '"deny_env"'),
        (workflow(guards={"g": {"field": "x", "op": "is"}}), "type-mismatch", '"is"'),
        (workflow(guards={"g": {"field": "x", "op": "in", "value": 5}}), "type-mismatch", "5"),
        (workflow(**{"x-swc": {"version": 2, "new": 1}}), "syntax", "2"),
    ],
)
def test_a_mistake_is_marked_where_it_is(document, code, at):
    text = json.dumps({"definition": document}, indent=2)

    (found,) = diagnostics(text)

    assert (found.code, marked(text, found)) == (code, at)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_positions_count_code_points_whatever_the_line_ending(ending):
    text = '\ufeff{"id": "w", "initial": "a",\n"states": {"é😀": {}, "a": {"safe_next": "b"}}}'

    (found,) = diagnostics(text.replace("\n", ending))

    assert found.span[1:] == (2, 41, 2, 44)


def test_null_stands_for_an_absent_field():
    keys = ["type", "instructions", "allowed_tools", "allowed_commands", "max_iterations", "env", "safe_next"]
    move = {"target": "done", "guard": None, "guards": None, "requires_approval": None}
    document = workflow({**dict.fromkeys(keys), "on": {"GO": move}}, context=None, meta=None)

    assert built(json.dumps(document)) == built(json.dumps(workflow()))


def test_aliases_read_as_the_keys_that_they_stand_for():
    state = state_of(deny_env=["A"], env={"B": "1"})

    assert (state.hide, state.env) == (("A",), {"B": "1"})


@pytest.mark.parametrize(
    ("keys", "allow", "deny"),
    [
        ({}, [Rule("*")], []),
        ({"allowed_tools": []}, [], []),
        ({"allowed_commands": ["make"]}, [Rule("*"), Rule("Bash", ("make",))], []),
        ({"allowed_tools": ["bash"], "allowed_commands": ["make"]}, [Rule("bash", ("make",))], []),
        ({"allowed_tools": ["Read"], "allowed_commands": ["make"]}, [Rule("Read")], []),
        ({"allowed_tools": ["Read", "Bash"], "allowed_commands": []}, [Rule("Read")], []),
        ({"allowed_commands": []}, [Rule("*")], [Rule("Bash")]),
        (
            {"allowed_tools": ["run"], "allowed_commands": ["ls"], "allowed_commands_tool": "run"},
            [Rule("run", ("ls",))],
            [],
        ),
        ({"disallowed_tools": ["Edit"]}, [Rule("*")], [Rule("Edit")]),
    ],
)
def test_a_list_of_commands_only_narrows(keys, allow, deny):
    state = state_of(**keys)

    assert (list(state.allow), list(state.deny)) == (allow, deny)


@pytest.mark.parametrize(
    "document",
    [
        workflow({"allowed_tool": ["Read"]}),
        workflow({"allowedTools": []}),
        workflow({"tools": ["Read"]}),
        workflow({"max_iteration": 3}),
        workflow({"blocked_commands": ["rm"]}),
        workflow({"read_only": True}),
        workflow({"requires_approval": True}),
        workflow({"intent": "exploratory_read_only"}),
        workflow({"disallowed_tools": ["Bash(rm:*)"]}),
        workflow({"on": {"GO": {"target": "done", "gaurd": "g"}}}),
        workflow({"on": {"GO": {"target": "done", "require_approval": True}}}),
        workflow({"on": {"GO": [{"target": "done", "requires_approval": True}]}}),
        workflow({"on": {"GO": {"invoke": "w2", "on_complete": "done", "guard": "g"}}}),
        workflow({"on": {"GO": {"target": "done", "invoke": "review"}}}),
        workflow(allowed_tools=["Read"]),
        workflow(interupts={"m": {}}),
        {"definition": workflow(), "disallowed_tools": ["Bash"]},
    ],
)
def test_a_restriction_that_would_not_apply_is_an_error(document):
    assert codes(document).count("ignored-restriction") == 1


@pytest.mark.parametrize(
    "document",
    [
        workflow({"description": "Plans."}),
        workflow({"requires_approval": False}),
        workflow({"instruction": "Look."}),
        workflow({"on": {"GO": {"target": "done", "approval_reviewer": "ops"}}}),
        workflow(version=2),
    ],
)
def test_another_unknown_key_is_a_warning_and_is_carried_where_it_was(document):
    result = built(json.dumps(document))

    assert codes(document) == ["unknown-key"]
    assert result == {**document, "context": {}, "guards": {}}


@pytest.mark.parametrize(
    ("top", "inside"),
    [
        ("", 'extra allowed_tools = ["Bash"]'),
        ("", 'extra type = "final"'),
        ("", 'extra env = {"PATH": "."}'),
        ("", 'extra `x-swc` = {"allow": ["*"]}'),
        ("", 'extra `on.GO.guard` = "g"'),
        ('extra initial = "done"', ""),
    ],
)
def test_an_extra_cannot_replace_what_was_verified(top, inside):
    text = "workflow w\n{}\nstate a {{\nallow Read\non GO -> done\n{}\n}}\nfinal done"

    compilation = compile_text(text.format(top, inside), verify=False)

    assert [each.code for each in compilation.errors] == ["ignored-restriction"]


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("states", "a", "allowed_tools"), ["Read"]),
        (("states", "a", "disallowed_tools"), ["Edit"]),
        (("states", "a", "x-swc", "allow"), ["*"]),
        (("states", "a", "on", "RETRY", "requires_approval"), True),
        (("states", "a", "on", "GO_2", "target"), "a"),
        (("states", "a", "on"), {}),
        (("states", "a_CALL", "allowed_tools"), ["Bash"]),
        (("states", "lost", "type"), None),
        (("guards", "tries < 3", "value"), 1),
        (("interrupts", "schema", "target"), "done"),
        (("context", "green"), True),
    ],
)
def test_an_edit_of_one_twin_is_an_error(path, value):
    assert "ignored-restriction" in codes(edited(built(BUILT), path, value))


def test_an_edit_of_a_field_without_a_twin_is_obeyed():
    document = edited(built(BUILT), ("states", "a", "max_iterations"), 4)
    document["context"]["tries"] = 1
    document["states"]["a"]["on"]["STOP"] = "done"

    flow = program_of(json.dumps(document)).workflow

    assert (flow.states["a"].limits.calls, flow.data["tries"].initial) == (4, 1)
    assert flow.states["a"].events["STOP"][0].target == "done"


def edited(document, path, value):
    document = inner = copy.deepcopy(document)
    for step in path[:-1]:
        inner = inner[step]
    inner[path[-1]] = value
    return document


def paths(value, path=()):
    members = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, member in members:
        yield (*path, key)
        yield from paths(member, (*path, key))


@given(st.data())
def test_no_edit_of_built_json_raises(data):
    document = built(BUILT)
    values = [None, True, -1, 1.5, "", "a", "ready", "in", [], ["a"], {}, {"guard": "ready"}, {"target": "a"}]
    path = data.draw(st.sampled_from(list(paths(document))))
    text = json.dumps(edited(document, path, data.draw(st.sampled_from(values))), indent=1)

    for found in diagnostics(text):
        assert 1 <= found.span.line <= text.count("\n") + 1


def test_workflows_are_told_from_other_json():
    assert is_workflow(json.dumps({"definition": workflow()}))
    assert is_workflow(json.dumps(workflow())[:-1])
    assert not is_workflow('{"name": "app", "version": "1.0.0"}')
    assert not is_workflow(json.dumps({"fixtures": [workflow()]}))
