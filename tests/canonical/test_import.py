"""`swc import`."""

import json

import pytest

from swc.compiler import compile_text
from tests.canonical.helpers import built, codes, imported, workflow

CALLER = """
workflow main
tools Changing = Edit, Write, deploy
state a {
  allow Read
  on GO -> call review with {"depth": 2} then done
}
final done
guard signed = approved
prove never Changing
prove always signed or not signed
test "it is reviewed" {
  send GO
  send OK -> done
}
"""
CALLEE = "workflow review\nclaim depth: int\nstate look {\nallow Read\non OK -> fine\n}\nfinal fine\n"


def test_what_states_share_is_said_once():
    common = {"max_iterations": 5, "allowed_commands": ["make", "git diff", "ls"]}
    document = {
        "id": "my flow",
        "initial": "plan",
        "meta": {"default_model": "m"},
        "states": {
            "plan": {**common, "allowed_tools": ["Read", "Bash"], "on": {"GO": "fix", "FAIL": "failed"}},
            "fix": {
                **common,
                "allowed_tools": ["Read", "Edit", "Bash"],
                "on": {"DONE": {"target": "done", "guard": "green"}, "FAIL": "failed"},
            },
            "done": {"type": "final"},
            "failed": {"type": "final"},
        },
        "guards": {"green": {"field": "passed", "op": "eq", "value": True}},
    }

    text = imported(document)

    assert [line.strip() for line in text.splitlines() if line] == [
        "workflow `my flow`",
        'model "m"',
        "claim passed: any",
        "guard green = passed",
        'tools SharedBash = Bash("make", "git diff", "ls")',
        *("allow Read", "limit 5 calls", "on FAIL -> failed"),
        *("state plan {", "allow SharedBash", "on GO -> fix", "}"),
        *("state fix {", "allow Edit, SharedBash", "on DONE -> done if green", "}"),
        *("final done", "failure failed"),
    ]
    assert built(text) == {**document, "context": {}}


@pytest.mark.parametrize(
    ("document", "error"),
    [
        (workflow({"allowed_tools": ["Read"], "allowed_commands": ["make"]}), "missing-tool"),
        (workflow({"disallowed_tools": ["Bash"], "allowed_commands": ["make"]}), "missing-tool"),
        (workflow({"allowed_tools": ["Read"], "max_edit_lines": 5}), "missing-tool"),
        (workflow({"requires_approval": True}), "ignored-restriction"),
        (workflow({"on": {"GO": [{"target": "done", "requires_approval": True}]}}), "ignored-restriction"),
        (workflow({"on": {"GO": {"target": "done", "guard": "nope"}}}), "undefined-name"),
        (workflow({"on": {"GO": [{"target": "done"}, {"target": "a"}]}}), "dead-transition"),
        (workflow({"on": {"GO": "done", "BACK": "$return"}}), "bad-return"),
    ],
)
def test_errors_are_kept(document, error):
    kept = compile_text(imported(document)).errors

    assert [each.code for each in kept] == [error]
    assert error in codes(document, verify=True)


def test_proofs_tests_and_callees_survive_building_and_importing(swc, tmp_path):
    (tmp_path / "main.sw").write_text(CALLER)
    (tmp_path / "review.sw").write_text(CALLEE)
    first = swc("build", "main.sw").stdout
    (tmp_path / "built.json").write_text(first)

    result = swc("import", "built.json", "-o", "out/main.sw")

    assert result.returncode == 0, result.stderr
    assert json.loads(first)["x-swc"].keys() == {"version", "proofs", "tests", "callees"}
    assert swc("build", "out/main.sw").stdout == first
    assert "# workflow review" in swc("import", "built.json").stdout


def test_a_file_that_holds_something_else_is_not_replaced(swc, tmp_path):
    (tmp_path / "w.json").write_text(json.dumps(workflow()))
    (tmp_path / "w.sw").write_text("# mine")

    result = swc("import", "w.json", "-o", "w.sw")

    assert (result.returncode, (tmp_path / "w.sw").read_text()) == (2, "# mine")


def test_json_that_cannot_be_read_prints_no_source(swc, tmp_path):
    (tmp_path / "w.json").write_text(json.dumps(workflow({"allowed_tools": "Read"})))

    result = swc("import", "w.json")

    assert (result.returncode, result.stdout) == (1, "")
    assert "type-mismatch" in result.stderr


def test_silenced_instructions_stay_silenced():
    source = 'workflow w\nstate a {\n"Edit the file."{}\nallow Read\non GO -> done\n}\nfinal done'
    heard, silenced = (built(source.replace("{}", end)) for end in ("", " # swc: ignore[missing-tool]"))

    assert "missing-tool" in codes(heard, verify=True)
    assert codes(silenced, verify=True) == []
    assert compile_text(imported(silenced)).ok
