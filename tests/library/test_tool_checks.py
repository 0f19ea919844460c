"""`missing-tool`, `broad-command`, `unknown-tool` and `unrestricted-state`."""

import json

import pytest

from swc.compiler import compile_text


def source(own, top=""):
    body = "".join(f"  {line}\n" for line in own.split(" / "))
    second = "state second {\n  allow Edit\n  on DONE -> done\n}\n"
    return f"workflow w\n{top}\nstate first {{\n{body}  on NEXT -> second\n}}\n{second}final done\n"


def codes(text):
    return [problem.code for problem in compile_text(text).diagnostics]


def fixed(text):
    (problem,) = compile_text(text).diagnostics
    (fix,) = problem.fixes
    lines = text.split("\n")
    line = lines[fix.span.line - 1]
    lines[fix.span.line - 1] = line[: fix.span.column - 1] + fix.text + line[fix.span.end_column - 1 :]
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("own", "top"),
    [
        ('allow Bash("git") / needs Bash("git push")', ""),
        ('ask Bash("git push") / needs Bash("git push")', ""),
        ('allow Bash / needs Bash("pytest"), Bash', ""),
        ('allow Edit("src/**") / needs Edit("src/*.py"), edit_line', ""),
        ("allow mcp__github__* / needs mcp__github__get_*", ""),
        ("allow Read / limit 0 lines", ""),
        ("allow Read", "limit 20 lines"),
        ("allow Read", '"Fix the bug."'),
        ('# swc: ignore[missing-tool] / "Fix the bug."', ""),
        ('"Do not:" / "- run the tests"', ""),
        ('"In `second`, edit the parser."', ""),
        ("allow deploy, Lint, Test, LS, TodoWrite", ""),
        ('deny Bash("python") / ask Bash("bash")', ""),
        ("allow * / deny WebFetch", ""),
    ],
)
def test_nothing_is_reported(own, top):
    assert codes(source(own, top)) == []


@pytest.mark.parametrize(
    "own",
    [
        'allow Bash("git status") / needs Bash("git push")',
        'allow Edit("docs/**") / needs Edit("src/**")',
        "allow Edit / needs Write",
        "allow Read / needs Bash",
        "allow Read / limit 20 lines",
        '"Look around." / "Run `cargo test`."',
        '"Use WebFetch to read the page."',
        "allow Raed",
        "deny WebFech",
    ],
)
def test_the_fix_mends_the_problem(own):
    assert codes(fixed(source(own))) == []


@pytest.mark.parametrize(
    ("own", "top", "code"),
    [
        ("# swc: ignore[missing-tool] / needs Edit", "", "missing-tool"),
        ("allow Read", '"Run the tests."', "missing-tool"),
        ("allow Read", 'allow Bash("python")', "broad-command"),
        ('allow Bash("*test*", "pytest")', "", "broad-command"),
        ("allow Read", 'deny Bsah("rm", "dd")', "unknown-tool"),
        ("allow *", "", "unrestricted-state"),
    ],
)
def test_one_mistake_is_reported_once(own, top, code):
    assert codes(source(own, top)) == [code]


def test_a_denied_need_points_at_the_denial_and_offers_no_fix():
    text = source('allow Edit / deny Edit("tests/**") / needs Edit("tests/a.py")')

    (problem,) = compile_text(text).diagnostics

    assert problem.fixes == ()
    assert "deny" in text.split("\n")[problem.labels[0].span.line - 1]


def test_an_order_is_reported_at_its_own_string():
    text = source('"Look around." / "Fix the bug." / "Report back."')

    (problem,) = compile_text(text).diagnostics

    assert text.split("\n")[problem.span.line - 1].strip() == '"Fix the bug."'
    assert problem.subject == "first"


@pytest.mark.parametrize("setting", [{"allowed_commands": ["git status", "ls"]}, {"max_edit_lines": 5}])
def test_a_json_setting_needs_its_tool(setting):
    states = {"a": {"allowed_tools": ["Read"], "on": {"GO": "b"}, **setting}, "b": {"type": "final"}}

    assert codes(json.dumps({"id": "w", "initial": "a", "states": states})) == ["missing-tool"]
