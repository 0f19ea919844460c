"""The libraries, workflows and examples that ship with swc."""

import re
import shutil
from pathlib import Path

import pytest

from swc.scenarios import play
from swc.sources import compile_file
from swc_runtime.effects.calls import effects_of
from swc_runtime.engine.decision import decide
from swc_runtime.engine.effects import ToolCall

ROOT = Path(__file__).parents[2]
WORKFLOWS = sorted(path for path in (ROOT / "workflows").glob("*.sw") if path.name != "project.sw")
LIBRARIES = sorted((ROOT / "stdlib").glob("*.sw"))


def assert_sound(path):
    compilation = compile_file(path)
    program = compilation.program

    assert compilation.diagnostics == ()
    assert program.proofs and program.scenarios
    assert [play(program.workflow, each) for each in program.scenarios] == [None] * len(program.scenarios)


def test_the_commands_pass_on_all_that_ships(swc):
    paths = [ROOT / "workflows", ROOT / "stdlib", ROOT / "examples/bugfix.sw"]

    checked, tested = swc("check", "--strict", *paths), swc("test", *paths)

    assert checked.returncode == 0, checked.stdout
    assert tested.returncode == 0, tested.stdout
    assert swc("fmt", "--check", *paths).returncode == 0
    assert all(path.name in tested.stdout for path in WORKFLOWS)


@pytest.mark.parametrize("command", ["npm test", "cargo test", "make test"])
def test_workflows_hold_whatever_the_test_command(tmp_path, command):
    (tmp_path / "project.sw").write_text(
        f'tools Tests = Bash("{command}")\nevidence tests_pass = "{command}"\n'
    )

    for path in WORKFLOWS:
        assert_sound(shutil.copy(path, tmp_path))


@pytest.mark.parametrize(
    ("workflow", "state"), [("bugfix", "implementing"), ("tdd", "green"), ("refactor", "changing")]
)
def test_where_code_may_change_the_suite_is_out_of_reach(tmp_path, workflow, state):
    rules = compile_file(ROOT / "workflows" / f"{workflow}.sw").program.workflow.states[state]

    def verdicts(*paths):
        calls = (ToolCall("Write", {"file_path": path, "content": "x"}, str(tmp_path)) for path in paths)
        return {decide(rules, effects_of(call, str(tmp_path))).verdict for call in calls}

    tests = ["test_calc.py", "pkg/tests/a.py", "app/tests.py", "conftest.py", "calc_test.go", "a.spec.ts"]
    assert verdicts(*tests, "src/test/java/CalcTest.java", "spec/calc_spec.rb") == {"deny"}
    settings = [
        "pytest.ini",
        "pyproject.toml",
        "web/package.json",
        ".npmrc",
        "babel.config.js",
        "GNUmakefile",
    ]
    assert verdicts(*settings, "build.rs", ".venv/bin/pytest", "node_modules/jest/index.js") == {"ask"}
    assert verdicts("calc.py", "src/latest.py", "src/contest_rules.go", "src/testing/util.py") == {"allow"}


def test_the_broken_example_shows_evidence_lapsing():
    (problem,) = compile_file(ROOT / "examples/broken.sw").diagnostics

    assert problem.code == "property-violated"
    assert [step.event for step in problem.trace if step.event] == ["FIXED", "DONE"]


def test_all_libraries_can_be_used_together_and_guard_secrets(tmp_path):
    uses = "".join(f"use std.{path.stem}\n" for path in LIBRARIES)
    (tmp_path / "all.sw").write_text(f"""workflow all
{uses}
state working {{
  allow Reading, Editing, PythonTests, NodeTests, RustTests, GoTests, GitRead
  on DONE -> done
}}
final done
prove terminates
test "secrets" {{
  accept Read("src/app.py")
  accept Bash("cargo test --lib")
  refuse Bash("cargo publish")
  refuse Read(".env.local", "deploy/server.pem", "~/.ssh/config", "~/.aws/credentials")
  refuse Bash("cat .env")
  refuse Bash("echo $GITHUB_TOKEN")
  refuse Write(".env")
}}
""")

    assert_sound(tmp_path / "all.sw")


@pytest.mark.parametrize("path", LIBRARIES, ids=lambda path: path.stem)
def test_the_manual_lists_every_name(path):
    manual = (ROOT / "docs/library.md").read_text()
    names = re.findall(r"^(?:tools|evidence) (\w+)", path.read_text(), re.MULTILINE)

    assert names
    assert [name for name in names if f"`{name}`" not in manual] == []
