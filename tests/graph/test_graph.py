"""What a picture shows, and `swc graph`."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from swc.compiler import compile_text
from swc.graph.picture import picture

EVERYTHING = Path(__file__).with_name("everything.sw")
ODD_NAMES = Path(__file__).with_name("odd-names.sw")


def draw(text, traced=None):
    compilation = compile_text(text)
    run = next((each for each in compilation.diagnostics if each.code == traced), None)
    return picture(compilation.program, compilation.diagnostics, run)


def test_tools_guards_approvals_and_what_is_dead_are_shown():
    drawn = draw(EVERYTHING.read_text(encoding="utf-8"))

    work = next(node for node in drawn.nodes if node.state == "work")
    assert work.details == ('Read, Edit("src/**", "db/**")', 'deny Edit("tests/**")')
    assert [edge.label for edge in drawn.edges if edge.asks] == [("PASS", "if ok", "ask a person")]
    assert [node.state for node in drawn.nodes if node.dead] == ["orphan"]
    assert [edge.label[0] for edge in drawn.edges if edge.dead] == ["ODD", "X"]
    assert {"fork", "join", "interrupt", "return"} <= {node.kind for node in drawn.nodes}


def test_a_counterexample_marks_the_very_lines_that_it_takes():
    drawn = draw(
        'workflow w\nevidence ok = "t"\nstate a { on GO -> b }\n'
        "state b {\n on END -> done if ok\n on END -> done\n}\nfinal done\nprove done requires ok",
        traced="property-violated",
    )

    assert [edge.label for edge in drawn.edges if edge.traced] == [
        (),
        ("step 1", "GO"),
        ("step 2", "END", "else"),
    ]
    assert drawn.caption[0].startswith("property-violated")


def test_a_line_that_many_states_share_is_listed_in_them():
    states = "".join(f"state s{index} {{ on NEXT -> s{index + 1} }}\n" for index in range(100))

    drawn = draw(f"workflow w\non QUIT -> failed\n{states}final s100\nfailure failed")

    assert len(drawn.edges) == 101
    assert all(node.details == ("QUIT → failed",) for node in drawn.nodes if node.kind == "working")


@pytest.mark.parametrize(
    ("name", "start"), [("out.mmd", "flowchart TD"), ("out.dot", "digraph"), ("out.svg", "<svg")]
)
def test_a_workflow_with_errors_is_drawn_in_the_notation_of_the_name(swc, tmp_path, name, start):
    result = swc("graph", EVERYTHING, "--trace", "-o", name)

    text = (tmp_path / name).read_text(encoding="utf-8")
    assert result.returncode == 0 and "dead-state" in result.stderr
    assert text.startswith(start) and "never reached" in text and "step 1" in text


def test_names_stay_text_in_svg(swc):
    page = ElementTree.fromstring(swc("graph", ODD_NAMES, "--format", "svg").stdout)

    assert {element.tag.split("}")[1] for element in page.iter()} == {
        "svg",
        "title",
        "g",
        "rect",
        "path",
        "text",
    }
    assert "<script>alert(1)</script>" in page.itertext()


def test_built_json_gives_the_same_picture_as_its_source(swc):
    swc("build", ODD_NAMES, "-o", "built.json")

    assert swc("graph", "built.json").stdout == swc("graph", ODD_NAMES).stdout != ""


@pytest.mark.parametrize(
    ("text", "options", "status", "says"),
    [
        ("workflow w\nstate a {", (), 1, "never closed"),
        ("allow Read", (), 2, "library"),
        ("workflow w\nstate a { on X -> b }\nfinal b", ("--line", "2"), 2, "no counterexample"),
        ("workflow w\nstate a { on X -> b }\nfinal b", ("-o", "a.sw"), 2, "a.sw"),
    ],
)
def test_what_cannot_be_drawn_says_why_and_loses_nothing(swc, tmp_path, text, options, status, says):
    (tmp_path / "a.sw").write_text(text)

    result = swc("graph", "a.sw", *options)

    assert (result.returncode, result.stdout) == (status, "") and says in result.stderr
    assert (tmp_path / "a.sw").read_text() == text
