"""What `swc build` writes, and how the engine loads it."""

import json
import subprocess
import sys
from collections.abc import Mapping

import pytest
from jsonschema import Draft202012Validator

from benchmarks.harness import ROOT
from swc.canonical.emit import emit, json_text, statewright
from swc.canonical.portability import extensions
from swc.sources import compile_file
from swc_runtime.engine.loading import UnknownFormat, load
from tests.canonical import statewright as peer
from tests.canonical.helpers import built, imported, program_of

SHIPPED = sorted(path for path in (ROOT / "workflows").glob("*.sw") if path.stem != "project")


def source(rules, top=""):
    return f"workflow w\nclaim x: any\nclaim y: any\n{top}\nstate a {{\n{rules}\n}}\nfinal done\nfinal failed"


def test_what_the_format_can_express_has_no_extension():
    rules = """
      "Look."
      allow Read, Bash("pytest")
      deny WebFetch
      limit 8 calls, 20 lines
      hide TOKEN
      on GO -> done if x > 1 and not y exists ask "Sure?"
      on STOP -> failed
    """

    assert built(source(rules, 'model "m"')) == {
        "id": "w",
        "initial": "a",
        "context": {},
        "meta": {"default_model": "m"},
        "states": {
            "a": {
                "instructions": "Look.",
                "allowed_tools": ["Read", "Bash"],
                "disallowed_tools": ["WebFetch"],
                "allowed_commands": ["pytest"],
                "max_iterations": 8,
                "max_edit_lines": 20,
                "blocked_env": ["TOKEN"],
                "on": {
                    "GO": {
                        "target": "done",
                        "guards": ["x > 1", "not y exists"],
                        "requires_approval": True,
                        "approval_message": "Sure?",
                    },
                    "STOP": "failed",
                },
            },
            "done": {"type": "final"},
            "failed": {"type": "final"},
        },
        "guards": {
            "x > 1": {"field": "x", "op": "gt", "value": 1},
            "not y exists": {"field": "y", "op": "not_exists"},
        },
    }


def test_or_becomes_a_branch_list_and_needs_no_extension():
    flow = program_of(source("on GO -> done if x == 1 or y")).workflow

    assert statewright(flow)["states"]["a"]["on"]["GO"] == [
        {"target": "done", "guard": "x == 1"},
        {"target": "done", "guard": "y"},
    ]
    assert extensions(flow) == []


def test_a_line_after_one_that_asks_cannot_be_used_to_get_round_it():
    on = built(source("on GO -> done if x exists ask\non GO -> done"))["states"]["a"]["on"]

    assert on == {
        "GO": {"target": "done", "guard": "x exists", "requires_approval": True},
        "GO_2": {"target": "done", "guard": "not x exists"},
    }


def test_an_approved_call_waits_in_a_state_that_only_statewright_sees():
    document = built(source("on GO -> call other then done ask"))

    assert document["states"]["a"]["on"]["GO"] == {"target": "a_GO", "requires_approval": True}
    assert document["states"]["a_GO"]["on"]["GO"]["invoke"] == "other"
    assert "a_GO" not in load(document).states


@pytest.mark.parametrize(
    ("rules", "fields"),
    [
        ("allow Read\nask Write", {"allowed_tools": ["Read"]}),
        ("allow *\nask Write", {"disallowed_tools": ["Write"]}),
        ('allow *\nask Bash("git push")', {"disallowed_tools": ["Bash"]}),
        ('allow Read, Bash\nask run_command("git push")', {"allowed_tools": ["Read"]}),
        ('allow Read, Write\nask Edit("db/**")', {"allowed_tools": ["Read"]}),
        ("allow mcp__db__drop, Read\nask mcp__db__*", {"allowed_tools": ["Read"]}),
        (
            'allow Bash("git", "make")\nask Bash("git push")',
            {"allowed_tools": ["Bash"], "allowed_commands": ["make"]},
        ),
        ('allow Bash, Bash("rm -r")', {"allowed_tools": ["Bash"]}),
        ('allow *, Bash("make")', {"allowed_commands": ["make"]}),
        ("", {"allowed_tools": []}),
    ],
)
def test_the_lists_admit_no_call_that_needs_a_yes(rules, fields):
    assert statewright(program_of(source(rules)).workflow)["states"]["a"] == fields


@pytest.mark.parametrize(
    ("rules", "top", "named"),
    [
        ("", 'evidence green = "pytest"', "evidence `green`"),
        ("on GO -> a set n += 1", "var n: int = 0", "`set n`"),
        ('allow Edit("src/**")', "", 'allow Edit("src/**")'),
        ('deny Bash("git push")', "", 'deny Bash("git push")'),
        ("deny mcp__db__*", "", "deny mcp__db__*"),
        ("ask Write", "", "ask Write"),
        ("hide AWS_*", "", "hide AWS_*"),
        ("limit 2 rereads", "", "rereads"),
        ("", 'meta danger_level = "high"', "danger_level"),
        ("", "failure abandoned", "abandoned"),
        ('on GO -> done if not x contains "a"', "", "contains"),
        ("on GO -> done if x or y ask", "", "`ask`"),
        ("on GO -> call other then done if x", "", "call"),
    ],
)
def test_each_needed_extension_is_named(rules, top, named):
    assert any(x.needed and named in x.text for x in extensions(program_of(source(rules, top)).workflow))


def test_proofs_tests_and_the_types_of_claims_never_stop_a_build_for_statewright(swc, tmp_path):
    top = 'claim ok: bool\nprove terminates\ntest "t" {\nsend STOP -> failed\n}'
    (tmp_path / "w.sw").write_text(source("on GO -> done if ok\non STOP -> failed", top))

    result = swc("build", "w.sw", "--target", "statewright")

    assert result.returncode == 0, result.stderr
    assert "x-swc" not in result.stdout


def test_statewright_reaches_a_later_branch_and_a_fallback():
    flow = program_of(source("on GO -> a if x exists\non GO -> done\notherwise -> failed")).workflow

    document = statewright(flow)

    assert peer.unreached(document) == set()
    assert document["states"]["a"]["on"]["GO_2"] == {"target": "done", "guard": "not x exists"}


def test_a_condition_too_large_to_multiply_out_is_left_to_the_extension():
    condition = " and ".join(f"(x != {n} or y != {n})" for n in range(40))
    flow = program_of(source(f"on GO -> done if {condition}")).workflow

    assert len(statewright(flow)["states"]["a"]["on"]["GO"]) <= 64
    assert any(each.needed for each in extensions(flow))


def test_bytes_do_not_depend_on_layout():
    one = source('allow Read, Bash("a", "b")\non GO -> done if x == true')
    other = source(
        '# note\non GO -> done if (x)\nallow Both\nallow Bash("b")', 'tools Both = Read, Bash("a")'
    )

    assert json_text(built(one)) == json_text(built(other))


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_shipped_workflows_build_to_valid_json_and_come_back(path, schema):
    document = emit(compile_file(path, verify=False).program)

    schema.validate(document)
    assert peer.unreached(document) == set()
    assert built(json_text(document)) == document
    assert json_text(built(imported(document))) == json_text(document)


def test_the_schema_command_prints_a_schema_that_rejects_wrong_shapes(swc):
    schema = Draft202012Validator(json.loads(swc("schema").stdout))
    document = built(source("on GO -> done"))

    assert schema.is_valid(document)
    assert not schema.is_valid({**document, "states": {"a": {"allowed_tools": "Read"}}})
    assert not schema.is_valid({**document, "x-swc": {"version": 2}})


class Fetching(Mapping):
    def __init__(self, entries):
        self.entries, self.asked = entries, []

    def __getitem__(self, name):
        self.asked.append(name)
        return self.entries[name]

    def __iter__(self):
        raise AssertionError("listed")

    def __len__(self):
        raise AssertionError("counted")


def test_loading_fetches_only_what_is_asked_for():
    states = "".join(f"state s{n} {{\non GO -> done if x == {n}\n}}\n" for n in range(50))
    document = built(source("", states))
    states, guards = Fetching(document["states"]), Fetching(document["guards"])

    flow = load({**document, "states": states, "guards": guards})

    assert flow.states["s7"].events["GO"][0].condition.value == 7
    assert flow.states["s7"] is flow.states["s7"]
    assert (states.asked, guards.asked) == (["s7"], ["x == 7"])


def test_loading_refuses_a_newer_format():
    with pytest.raises(UnknownFormat, match=r"version 2.*upgrade swc"):
        load({**built(source("")), "x-swc": {"version": 2}})


def test_building_a_source_file_does_not_import_pydantic():
    script = (
        "import sys, swc.cli.build as b; b.emit(b.compile_or_exit(sys.argv[1], verify=False));"
        "sys.exit('pydantic' in sys.modules)"
    )

    assert subprocess.run([sys.executable, "-c", script, SHIPPED[0]], check=False).returncode == 0
