"""Syntax errors as people read them. In mistakes.txt, each text stands above its report."""

from pathlib import Path

import pytest

from swc.syntax import tree
from swc.syntax.forms import FORMS, TARGET_FORMS
from swc.syntax.parser import parse

CASES = Path(__file__).with_name("mistakes.txt").read_text(encoding="utf-8").split("===\n")[:-1]


def report(text):
    file, diagnostics = parse(text, "a.sw")
    lines = [f"{each.span.line}:{each.span.column} {each.message}\n    {each.help}\n" for each in diagnostics]
    kept = [type(node).__name__ for node in tree.walk(file) if isinstance(node, tree.Statement)]
    return "".join(lines) + f"kept: {', '.join(kept) or 'nothing'}\n"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[:40])
def test_the_report_and_what_is_kept(case):
    text, expected = case.split("\n---\n")

    assert report(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "stat a {\n}",
        "State a {}",
        "on A => b",
        "on A -> b if x = 1",
        "on A -> b when x",
        "guard g = a && b",
        "guard g = !a",
        "guard g = a == True",
        "allow Bash(“git status”)",
        "allow Bash('pytest')",
        "allow Bash(pytest)",
        "allow Read Edit",
        "allow Read,\nfinal a",
        'workflow "my flow"',
        "// note",
        "```sw\nfinal a",
        "<<<<<<< HEAD\nfinal a",
        "on A \N{EN DASH}> b",
        'model "haiku”',
        "“””Be brief.”””",
        "meta m = [1, 2,]",
    ],
)
def test_one_mistake_gives_one_message_whose_fix_mends_it(text):
    (diagnostic,) = parse(text, "a.sw")[1]
    (fix,) = diagnostic.fixes

    mended = text[: fix.span.column - 1] + fix.text + text[fix.span.end_column - 1 :]

    assert parse(mended, "a.sw")[1] == []


def test_a_brace_that_recovery_put_in_can_be_reported_as_open():
    diagnostics = parse("on X -> fork al\nextra }", "a.sw")[1]

    assert "this `{` is never closed" in [each.message for each in diagnostics]


def test_binary_data_is_named_as_such():
    (diagnostic,) = parse("\x7fELF\x02\0\0\n{{{\n]", "a.sw")[1]

    assert "binary" in diagnostic.message


@pytest.mark.parametrize("form", [*FORMS.values(), *TARGET_FORMS.values()])
def test_each_example_in_the_advice_parses(form):
    assert [] in (parse(form, "a.sw")[1], parse(f'test "t" {{ {form} }}', "a.sw")[1])
