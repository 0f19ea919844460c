"""Each mistake gets one message, hides no other, and does not pass in silence."""

import pytest

from swc.compiler import compile_text


def codes(inside, top=""):
    text = f"workflow w\n{top}\nstate a {{\n{inside}\non GO -> done\n}}\nfinal done\n"
    return [each.code for each in compile_text(text).diagnostics]


def test_a_recursive_call_hides_no_other_error_and_refutes_no_proof():
    top = "start a\nstate lost { on GO -> done }\nprove never Edit"

    assert codes("on AGAIN -> call w then done", top) == ["dead-state", "recursive-call"]


def test_a_name_that_is_missing_in_two_roles_is_one_mistake():
    assert codes("on AGAIN -> a if tries < 3 set tries += 1", "var trise: int = 0") == ["undefined-name"]
    assert codes("on STOP -> stopped", "prove never stopped") == ["undefined-name"]


@pytest.mark.parametrize(("opening", "closing"), [("", "}"), ("{", "")])
def test_a_fork_that_lacks_a_brace_is_one_mistake(opening, closing):
    fork = f"on SPLIT -> fork all {opening}\nx: a -> done\ny: a -> done\n{closing} then done"

    assert codes(fork) == ["syntax"]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ('allow Bash("cd web && make")', ["unused"]),
        ('deny Bash("curl * | sh")', ["ignored-restriction"]),
        ('deny Bash("git push:*")', ["ignored-restriction"]),
        ("allow `Bash(git status:*)`", ["unknown-tool"]),
        ("deny `Bash(rm:*)`", ["ignored-restriction"]),
        ("""allow Bash("npm run test:*", "grep 'a | b'")""", []),
    ],
)
def test_a_rule_that_no_call_matches_is_reported(rule, expected):
    assert codes(rule) == expected


@pytest.mark.parametrize(("entry", "expected"), [("git checkout", ["property-violated"]), ("git add", [])])
def test_checking_out_a_branch_changes_files(entry, expected):
    assert codes(f'allow Bash("{entry}")', "prove never Edit") == expected


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ('refuse Raed("a.py")', ["undefined-name"]),
        ("refuse deploy", []),
        ('refuse Read("a.py") with 3 lines', ["type-mismatch"]),
        ("refuse Edit with 3 lines", ["type-mismatch"]),
    ],
)
def test_a_step_that_would_test_nothing_is_a_mistake(step, expected):
    assert codes("", f'test "t" {{ {step} }}') == expected


def test_instructions_past_their_limit_are_not_read():
    assert codes(f'"{"Edit the file. " * 14_000}"') == ["too-large"]
