"""Each diagnostic's explanation is true, and the manual is made from it."""

import re
from pathlib import Path

import pytest

from swc.checks.catalogue import explanation, manual
from swc.diagnostics import ERRORS, WARNINGS
from swc.sources import compile_file

FENCE = re.compile(r"^```(sw|json)(?: (error|file=\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("code", ERRORS + WARNINGS)
def test_the_example_gives_the_code_and_the_mended_one_does_not(save, code):
    shown = set()
    for suffix, mark, text in FENCE.findall(explanation(code).body):
        if mark.startswith("file="):
            save(mark.removeprefix("file="), text)
            continue
        header = re.search(r"^workflow (\S+)", text, re.MULTILINE)
        result = compile_file(save(f"{header[1] if header else 'main'}.{suffix}", text))

        assert (code in {each.code for each in result.diagnostics}) == (mark == "error"), text
        assert mark == "error" or result.ok, result.errors
        shown.add(mark)
    assert shown == {"error", ""}


def test_the_manual_is_current():
    """Write it again with `swc rule --all > docs/diagnostics.md`."""
    assert (Path(__file__).parents[2] / "docs" / "diagnostics.md").read_text(encoding="utf-8") == manual()


def test_rule_explains_lists_and_suggests(cli):
    assert cli("rule", "unused").stdout.startswith(f"warning[unused]: {explanation('unused').summary}\n")
    assert [line.split()[0] for line in cli("rule").stdout.splitlines()] == [*ERRORS, *WARNINGS]

    unknown = cli("rule", "dead_states")
    assert unknown.exit_code == 2
    assert "Did you mean `dead-state`?" in unknown.stderr
