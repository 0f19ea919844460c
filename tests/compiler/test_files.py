"""Libraries, the project's policy and callees."""

import json
from pathlib import Path

import pytest

from swc.compiler import policy_state
from swc.sources import Sources, compile_file
from swc_runtime.engine.automaton import Rule

BODY = "state work {\nallow Read\non DONE -> done\n}\nfinal done\n"
POLICY = """
    "Never touch production."
    evidence clean = "git diff --quiet"
    var stops: int = 0
    claim reason: string
    guard tidy = clean and stops < 1
    guard agreed = approved or clean
    tools Publishing = Bash("git push", "npm publish"), deploy
    deny Read(".env*"), WebFetch
    ask Publishing
    hide *_TOKEN
    limit 10 calls
    on STOP -> done if tidy set stops += 1
    prove never WebFetch
    prove Publishing requires agreed
    test "keeps secrets" {
      refuse Read(".env")
    }
"""


def calling(name, callee, more=""):
    return f"workflow {name}\nstate work {{ on GO -> call {callee} {more} then done }}\nfinal done\n"


def codes(compilation):
    return [each.code for each in compilation.diagnostics]


@pytest.fixture
def policy(save):
    save(".swc/config.toml", 'policy = ["policy.sw"]')
    return save(".swc/policy.sw", POLICY)


def test_a_library_reached_two_ways_is_taken_once(save, resolve):
    save("lib/base.sw", 'claim ok: bool\non SKIP -> done if ok\nevidence spare = "true"')
    save("lib/left.sw", 'use "base.sw"')
    save("right.sw", 'use "./lib/../lib/base.sw"')

    result = resolve(f'workflow main\nuse "lib/left.sw"\nuse "right.sw"\n{BODY}')

    assert codes(result) == []
    assert len(result.program.workflow.states["work"].events["SKIP"]) == 1
    assert list(result.program.workflow.data) == ["ok"]


@pytest.mark.parametrize(
    ("library", "code"),
    [
        ('use "b.sw"', "recursive-call"),
        ('use "./main.sw"', "recursive-call"),
        ('use "missing.sw"', "undefined-name"),
        ('use "../.env"', "undefined-name"),
        ('use "a\\u0000b.sw"', "undefined-name"),
        ("use std.pyton", "undefined-name"),
        ("state stray { }", "syntax"),
        ("allow (", "syntax"),
        (b"\xff\xfe", "syntax"),
        (f"workflow a\n{BODY}", "type-mismatch"),
    ],
)
def test_a_bad_library_gives_one_error(save, resolve, library, code):
    save("a.sw", library)
    save("b.sw", 'use "a.sw"')

    assert codes(resolve(f'workflow main\nuse "a.sw"\n{BODY}')) == [code]


def test_use_does_not_show_a_file_that_is_no_library(save, cli):
    save(".env", "TOKEN=hunter2")

    result = cli("check", save("main.sw", f'workflow main\nuse ".env"\n{BODY}'))

    assert result.exit_code == 1
    assert "hunter2" not in result.output


def test_a_library_alone_may_name_its_users_states_but_not_mistype(save):
    assert codes(compile_file(save("a.sw", "on QUIT -> failed\nprove done requires green"))) == []
    assert codes(compile_file(save("a.sw", 'claim n: int\nguard g = n == "1"'))) == ["type-mismatch"]


def test_a_linked_workflow_finds_the_libraries_beside_its_real_file(save):
    save("real/lib.sw", "allow Grep")
    Path("link.sw").symlink_to(save("real/main.sw", f'workflow main\nuse "lib.sw"\n{BODY}'))

    assert Rule("Grep") in compile_file("link.sw", verify=False).program.workflow.states["work"].allow


def test_unsaved_text_is_used_and_every_file_is_recorded(save, tmp_path):
    save("lib.sw", "allow Grep")
    sources = Sources({"lib.sw": "allow Glob"})

    result = compile_file(save("main.sw", f'workflow main\nuse "lib.sw"\n{BODY}'), sources, verify=False)

    assert result.program.workflow.states["work"].allow == (Rule("Glob"), Rule("Read"))
    assert sources.touched == {str(tmp_path / name) for name in ("main.sw", "lib.sw", ".swc/config.toml")}


def test_the_policy_binds_plain_json(save, policy):
    states = {"work": {"allowed_tools": ["Read"], "max_iterations": 99, "on": {"DONE": "done"}}}
    document = {"id": "j", "initial": "work", "states": {**states, "done": {"type": "final"}}}

    work = compile_file(save("deep/j.json", json.dumps(document))).program.workflow.states["work"]

    assert Rule("WebFetch") in work.deny
    assert work.limits.calls == 10


def test_what_was_built_under_the_policy_builds_again_to_the_same(save, policy, cli):
    save("main.sw", f"workflow main\n{BODY}")

    assert cli("build", "main.sw", "-o", "built.json").exit_code == 0
    save("imported.sw", cli("import", "built.json").stdout)

    assert cli("build", "built.json").stdout == Path("built.json").read_text()
    assert cli("build", "imported.sw").stdout == Path("built.json").read_text()


@pytest.mark.parametrize("line", ['evidence clean = "true"', "claim clean: bool", "guard tidy = stops < 9"])
def test_a_workflow_cannot_redefine_what_the_policy_declares(policy, resolve, line):
    assert codes(resolve(f"workflow main\n{line}\n{BODY}")) == ["duplicate-name"]


def test_a_workflows_set_does_not_change_what_the_policy_names(policy, resolve):
    work = resolve(f"workflow main\ntools deploy = Grep\n{BODY}").program.workflow.states["work"]

    assert Rule("deploy") in work.ask


@pytest.mark.parametrize(
    "config", ['policy = ["gone.sw"]', 'policy = ["std.gone"]', "policy = 3", "policy = ["]
)
def test_a_policy_that_cannot_be_applied_passes_nothing(save, resolve, config):
    save(".swc/config.toml", config)

    assert codes(resolve(f"workflow main\n{BODY}")) == ["undefined-name"]
    assert policy_state(".", Sources())[1]


def test_the_policy_alone_gives_its_denials_and_questions(policy):
    state, errors = policy_state(".", Sources())

    assert errors == ()
    assert state.deny == (Rule("Read", (".env*",)), Rule("WebFetch"))
    assert state.ask == (Rule("Bash", ("git push", "npm publish")), Rule("deploy"))


@pytest.mark.parametrize("place", ["child.sw", "named-otherwise.sw", ".swc/workflows/child.sw"])
def test_a_callee_is_found_and_built_in(save, resolve, place):
    save(place, f"workflow child\n{BODY}")

    result = resolve(calling("main", "child"))

    assert codes(result) == []
    assert result.program.workflow.callees["child"].start == "work"


def test_a_callee_beside_the_file_goes_before_the_projects(save, resolve):
    save(".swc/workflows/child.sw", f"workflow far\n{BODY}")
    save("child.sw", f"workflow near\n{BODY}")

    assert resolve(calling("main", "child")).program.workflow.callees["child"].name == "near"


@pytest.mark.parametrize(
    ("child", "more", "expected"),
    [
        (calling("child", "main"), "", ["recursive-call"]),
        (calling("child", "nobody"), "", ["unresolved-call"]),
        ("allow Read", "", ["type-mismatch"]),
        (f"workflow child\nclaim n: int\n{BODY}", 'with {"n": 1}', []),
        (f"workflow child\nclaim n: int\n{BODY}", 'with {"m": 1}', ["undefined-name"]),
        (f"workflow child\nclaim n: int\n{BODY}", 'with {"n": "1"}', ["type-mismatch"]),
        (f"workflow child\nvar n: int = 0\nprove always n < 1\n{BODY}", 'with {"n": 1}', ["type-mismatch"]),
    ],
)
def test_a_call_is_held_against_its_callee(save, resolve, child, more, expected):
    save("child.sw", child)

    assert codes(resolve(calling("main", "child", more))) == expected


def test_a_callee_is_verified_too(save):
    save("child.sw", f"workflow child\n{BODY}state orphan {{ on X -> done }}")

    (error,) = compile_file(save("main.sw", calling("main", "child"))).errors

    assert (error.code, error.span.file) == ("dead-state", "child.sw")


def test_a_chain_of_calls_has_a_limit(save):
    for index in range(100):
        save(f"w{index}.sw", calling(f"w{index}", f"w{index + 1}"))

    assert codes(compile_file("w0.sw")) == ["too-large"]


@pytest.mark.parametrize(("libraries", "expected"), [(50, []), (51, ["too-large"])])
def test_a_chain_of_libraries_may_be_as_long_as_the_manual_says(save, libraries, expected):
    for number in range(1, libraries + 1):
        save(f"{number}.sw", f'use "{number + 1}.sw"' if number < libraries else "deny WebFetch")

    compilation = compile_file(save("main.sw", 'workflow w\nuse "1.sw"\nfinal done'), verify=False)

    assert codes(compilation) == expected


def test_built_json_keeps_the_excuses_of_its_callees(save, cli):
    excused = '"Fix the bug." # swc: ignore[missing-tool]'
    save("inner.sw", f"workflow inner\nstate a {{\n{excused}\nallow Read\non DONE -> done\n}}\nfinal done")
    save("outer.sw", "workflow outer\nstate a { on GO -> call inner then done }\nfinal done")

    built = cli("build", "outer.sw").stdout

    assert cli("build", save("outer.json", built)).stdout == built != ""
