"""`test` blocks and `swc test`."""

import pytest

from swc.compiler import compile_text
from swc.scenarios import play
from swc.sources import compile_file

FLOW = """workflow flow
evidence green = "touch ran"
claim risk: "low" | "high"
interrupt schema on "db/**" -> inspecting
allow Read
state working {
  allow Edit, Write, Bash("pytest")
  ask Bash("git push")
  limit 3 calls, 2 files, 1 rereads
  on AGAIN -> working
  on DONE -> done if green
  on SHIP -> done if risk == "low" ask
  on SPLIT -> fork all {
    a: left -> left_done
    b: right -> right_done
  } then done else failed
  on HELP -> call helper then working
}
state inspecting { on OK -> return }
state left { on LEFT -> left_done }
state right {
  allow Edit
  on RIGHT -> right_done
  on POLISH -> right
  on QUIT -> failed
}
final left_done
final right_done
final done
failure failed
"""
HELPER = "workflow helper\nstate helping {\n allow WebFetch\n on BACK -> done\n}\nfinal done\n"
SHIP = 'send SHIP with {"risk": "low"}'


@pytest.fixture
def written(tmp_path):
    def write(lines):
        (tmp_path / "helper.sw").write_text(HELPER)
        (tmp_path / "flow.sw").write_text(FLOW + 'test "story" {\n' + "\n".join(lines.split(" / ")) + "\n}\n")
        return tmp_path / "flow.sw"

    return write


def outcome(path):
    compilation = compile_file(path, verify=False)
    assert compilation.errors == ()
    return play(compilation.program.workflow, compilation.program.scenarios[0])


@pytest.mark.parametrize(
    "lines",
    [
        "send DONE -> refused / given green = true / send DONE -> done / send DONE -> refused",
        'given green = true / send DONE / accept Read("a") / refuse Edit("a")',
        'send DONE with {"green": true} -> refused',
        'accept Read("a", "b", "c") / refuse Read("d") / send AGAIN / accept Read("d")',
        'accept Edit("a", "b") / refuse Edit("c") / accept Edit("a")',
        'accept Read("a") / accept Read("a") / refuse Read("a")',
        'accept Edit("a") / accept Edit("db/x") -> inspecting / send OK -> working / refuse Edit("c")',
        f'{SHIP} / refuse Read("a") / send AGAIN -> refused / reject -> working / {SHIP} / approve -> done',
        f"{SHIP} -> done / approve",
        'accept Bash("git push") / reject / accept Read("a", "b", "c")',
        'accept Bash("git push") / approve / accept Read("a", "b") / refuse Read("c")',
        'accept Bash("pytest -q | tail -3") / refuse Bash("pytest; make") / refuse Bash("pytest > out.txt")',
        'refuse Edit(".swc/config.toml") / refuse Edit("../other/a.py") / refuse Edit("a/../.swc/x")',
        'send SPLIT -> left / refuse Edit("a") / send LEFT -> left_done / accept Edit("a")',
        'send SPLIT / send POLISH / accept Edit("a") / send RIGHT -> left / send LEFT -> done',
        "send SPLIT / send QUIT -> failed",
        'send HELP -> helping / accept WebFetch / refuse Read("a") / send BACK -> working',
    ],
)
def test_a_true_story_passes(written, lines):
    assert outcome(written(lines)) is None


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("send DONE -> done", "No `given` line sets `green`"),
        ("given green = true / send DONE -> refused", "DONE was not refused: it led to `done`"),
        ("send AGAIN -> done", "AGAIN led to `working`, not `done`"),
        ("accept WebFetch", "`WebFetch` was refused in `working`"),
        ('refuse Edit("a")', "it is allowed in `working`"),
        ('refuse Bash("git push")', "with a person's yes"),
        ('refuse Bash("make", "pytest")', '`Bash("pytest")` was not refused'),
        ('accept Edit("a") -> inspecting', "left the run in `working`, not `inspecting`"),
        (f"{SHIP} -> done", "waits for a person"),
        (f"{SHIP} -> refused", "waits for a person"),
        (f"{SHIP} / send AGAIN", "Add `approve` or `reject` first"),
        (f"{SHIP} / reject -> done", "`reject` left the run in `working`"),
        ("approve", "nothing to approve"),
        ("send HELP / send BACK -> done", "BACK led to `working`, not `done`"),
    ],
)
def test_a_false_story_fails_at_its_last_line(written, lines, said):
    failure = outcome(written(lines))

    assert said in f"{failure.message} {failure.reason}"
    assert failure.span.line == FLOW.count("\n") + 2 + lines.count(" / ")


def test_the_command_shows_the_failing_line_and_runs_nothing(swc, written, tmp_path):
    written("given green = false / send DONE -> done")

    result = swc("test")

    assert result.returncode == 1
    assert "| send DONE -> done" in result.stdout
    assert "green is false" in result.stdout
    assert "0 passed, 1 failed" in result.stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == ["flow.sw", "helper.sw"]


def test_the_command_tells_bad_input_from_a_failing_test(swc, written, tmp_path):
    written("send AGAIN")
    (tmp_path / "bad.sw").write_text("workflow bad\nstate {")

    assert swc("test", "flow.sw", "-k", "story").returncode == 0
    assert swc("test", "flow.sw", "-k", "other").returncode == 2
    assert swc("test", "absent.sw").returncode == 2
    assert swc("test", "bad.sw").returncode == 1


@pytest.mark.parametrize(("lines", "passes"), [(20, True), (21, False)])
def test_an_edit_with_a_size_is_held_to_the_limit_on_lines(lines, passes):
    program = compile_text(
        "workflow w\nallow Edit\nlimit 20 lines\nstate a { on GO -> done }\nfinal done\n"
        f'test "t" {{ accept Edit("a.py") with {lines} lines }}'
    ).program

    assert (play(program.workflow, program.scenarios[0]) is None) == passes


def test_a_final_keeps_the_restrictions_of_the_state_before_it():
    compiled = compile_text(
        "workflow w\nallow Read\nstate open { on GO -> narrow }\n"
        'state narrow {\ndeny Read("keys/**")\non QUIT -> failed\n}\nfailure failed\n'
        'test "ends" {\nsend GO\nsend QUIT\naccept Read("a.py")\nrefuse Read("keys/a")\nrefuse Edit\n}\n'
    )

    assert play(compiled.program.workflow, compiled.program.scenarios[0]) is None
