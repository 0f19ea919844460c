"""What people and programs read. `UPDATE_SNAPSHOTS=1` rewrites the files in snapshots/."""

import json
import os
from pathlib import Path

import pytest

from swc.diagnostics import Diagnostic, Span
from swc.render import github
from swc.render.text import render

SNAPSHOTS = sorted((Path(__file__).parent / "snapshots").glob("*.txt"))
DIVIDER = "--- swc check ---\n"
STRANDED = Path(__file__).parents[1] / "cases" / "language" / "stranded-by-a-counter.sw"


@pytest.mark.parametrize("snapshot", SNAPSHOTS, ids=lambda path: path.stem)
def test_the_wording_is_as_reviewed(save, cli, snapshot):
    source, _, expected = snapshot.read_text(encoding="utf-8").partition(DIVIDER)

    shown = cli("check", save("main.sw", source)).stdout

    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(source + DIVIDER + shown, encoding="utf-8")
    else:
        assert shown == expected


def excerpt(line, start, end):
    problem = Diagnostic("syntax", Span("a.sw", 1, start, 1, end), "wrong")
    return [each[4:] for each in render([problem], {"a.sw": line}).splitlines()[3:5]]


def test_the_marks_line_up_under_tabs_and_wide_and_combining_characters():
    assert excerpt("\t漢e\u0301 字x y", 6, 8) == ["    漢e\u0301 字x y", "        ^^^"]


def test_a_long_line_is_cut_around_the_span():
    code, marks = excerpt("a" * 5000 + "HERE" + "b" * 5000, 5001, 5005)

    assert len(code) < 120
    assert code[marks.index("^") : len(marks)] == "HERE"


def test_an_authors_text_cannot_drive_the_terminal_or_the_log():
    problem = Diagnostic("syntax", Span("a,b\n.sw", 1, 1, 1, 2), "100%\x1b[2J\n::error::", "\x07")

    assert not {"\x1b", "\x07"} & set(render([problem], {"a,b\n.sw": "\x1b[2J"}))
    assert github.render([problem]) == (
        "::error file=a%2Cb%0A.sw,line=1,endLine=1,col=1,endColumn=2,title=swc syntax"
        "::100%25\\x1b[2J%0A::error::%0Ahelp: \\x07\n"
    )


def test_colour_is_given_only_when_asked_for():
    problem = Diagnostic("unused", Span("a.sw", 1, 1, 1, 2), "idle")

    assert "\x1b[1;33mwarning[unused]" in render([problem], {}, colour=True)
    assert render([problem], {}) == "warning[unused]: idle\n --> a.sw:1:1\n\n"


def test_sarif_has_the_rule_the_place_and_the_run(save, cli):
    log = json.loads(cli("check", "--format", "sarif", save("my flows/a.sw", STRANDED.read_bytes())).stdout)

    (run,) = log["runs"]
    result = next(each for each in run["results"] if each["level"] == "error")
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "no-exit"
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "my%20flows/a.sw"
    assert len(result["codeFlows"][0]["threadFlows"][0]["locations"]) >= 5
