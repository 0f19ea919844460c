"""File tools of every host, broken into effects."""

import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from swc_runtime.effects.lines import changed_lines
from swc_runtime.effects.paths import as_stored
from swc_runtime.engine.effects import Change, Reading, Search, Unparseable, Variable


def changes(project, tool, **arguments):
    return [(each.path, each.how, each.lines) for each in project.parts(Change, tool, **arguments)]


@pytest.mark.parametrize(
    "written",
    [
        "src/app.py",
        "./web/../src//app.py",
        "{root}/src/app.py",
        "file://{root}/src/%61pp.py",
        "~/src/app.py",
        "@src/app.py",
    ],
)
def test_every_spelling_of_a_path_is_the_same_file(project, monkeypatch, written):
    monkeypatch.setenv("HOME", str(project.root))

    [reading] = project.parts(Reading, "Read", path=written.format(root=project.root))

    assert reading.path == "src/app.py"


def test_a_relative_path_starts_at_the_calls_own_folder(project):
    assert project.parts(Reading, "read", cwd="web", filePath="../.env")[0].path == ".env"


def test_a_link_is_followed_except_when_it_is_itself_deleted(project):
    (project.root / "alias.py").symlink_to("tests/test_app.py")

    [written] = project.parts(Change, "Write", file_path="alias.py", content="")

    assert (written.path, written.link) == ("tests/test_app.py", "alias.py")
    assert changes(project, "Bash", command="rm alias.py") == [("alias.py", "write", 0)]


def test_a_path_on_disk_keeps_its_spelling(project):
    assert as_stored(str(project.root / "src" / "New.py")) == str(project.root / "src" / "New.py")


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("Edit", {"old_string": "one\ntwo\nthree", "new_string": "one\n2\nthree"}, 1),
        ("Edit", {"old_string": "two\n", "new_string": "a\nb\nc\n"}, 3),
        ("Edit", {"old_string": "t", "new_string": "T", "replace_all": True}, 2),
        ("Edit", {"old_string": "one\r\ntwo\r\n", "new_string": ""}, 2),
        ("edit", {"oldString": "  loosely\n  matched", "newString": "x"}, 2),
        ("edit", {"edits": [{"oldText": "one", "newText": "1"}, {"oldText": "three", "newText": "3"}]}, 2),
        (
            "MultiEdit",
            {"edits": [{"old_string": "one", "new_string": "x"}, {"old_string": "x", "new_string": "y"}]},
            1,
        ),
        ("mcp__files__edit_file", {"edits": [{"oldText": "two", "newText": "2\n2"}]}, 2),
        ("Write", {"content": "\ufeffone\r\ntwo\r\nthree\r\nfour\r\n"}, 1),
        ("Write", {"content": ""}, 3),
        ("Delete", {}, 3),
    ],
)
def test_lines_are_the_larger_of_added_and_removed(project, tool, arguments, expected):
    [(path, _, lines)] = changes(project, tool, path="src/app.py", **arguments)

    assert (path, lines) == ("src/app.py", expected)


@given(st.lists(st.sampled_from("abc"), max_size=12), st.lists(st.sampled_from("abc"), max_size=12))
def test_the_measure_is_that_of_a_shortest_diff(old, new):
    row = [0] * (len(new) + 1)
    for line in old:
        previous, row = row, [0]
        for at, other in enumerate(new):
            row.append(previous[at] + 1 if line == other else max(row[-1], previous[at + 1]))

    assert changed_lines("\n".join(old), "\n".join(new)) == max(len(old), len(new)) - row[-1]


def test_an_edit_that_creates_a_file_is_a_write(project):
    assert changes(project, "Edit", file_path="new.py", old_string="", new_string="a\nb\n") == [
        ("new.py", "write", 2)
    ]


def test_a_notebook_edit_is_measured_against_its_cell(project):
    (project.root / "n.ipynb").write_text(json.dumps({"cells": [{"id": "k", "source": ["a\n", "b\n", "c"]}]}))
    cell = {"notebook_path": "n.ipynb", "cell_id": "k"}

    assert changes(project, "NotebookEdit", **cell, new_source="a\nB\nc") == [("n.ipynb", "edit", 1)]
    assert changes(project, "NotebookEdit", **cell, new_source="", edit_mode="delete") == [
        ("n.ipynb", "edit", 3)
    ]


def test_a_patch_gives_one_change_for_each_file_as_a_tool_or_in_the_shell(project):
    patch = (
        "*** Begin Patch\n*** Update File: src/app.py\n@@\n-one\n+1\n+2\n*** Add File: b.txt\n+new\n"
        "*** Delete File: README.md\n*** Update File: src/a.py\n*** Move to: tests/a.py\n*** End Patch\n"
    )
    expected = [
        ("src/app.py", "edit", 2),
        ("b.txt", "write", 1),
        ("README.md", "write", 1),
        ("tests/a.py", "write", 0),
        ("src/a.py", "write", 0),
    ]

    assert changes(project, "apply_patch", command=patch) == expected
    assert changes(project, "apply_patch", patchText=patch.replace("\n", "\r\n")) == expected
    assert changes(project, "Bash", command=f"apply_patch <<'EOF'\n{patch}EOF") == expected


def test_a_unified_diff_gives_one_change_for_each_file(project):
    diff = (
        "diff --git a/src/app.py b/src/app.py\n--- a/src/app.py\n+++ b/src/app.py\n"
        "@@ -1,2 +1,1 @@\n--- an SQL comment\n-two\n+++ more\n"
        'diff --git "a/caf\\303\\251" "b/caf\\303\\251"\nnew file mode 100644\n'
        "diff --git a/src/a.py b/lib/a.py\nrename from src/a.py\nrename to lib/a.py\n"
        "diff --git a/README.md b/README.md\n--- a/README.md\n+++ /dev/null\n@@ -1 +0,0 @@\n-# Demo\n"
    )

    assert changes(project, "patch", patch=diff) == [
        ("src/app.py", "edit", 2),
        ("café", "write", 0),
        ("lib/a.py", "write", 0),
        ("src/a.py", "write", 0),
        ("README.md", "write", 1),
    ]


def test_a_filesystem_server_moves_and_reads_like_the_built_in_tools(project):
    [arrives, leaves] = project.parts(Change, "mcp__fs__move_file", source="tests", destination="old")
    readings = project.parts(Reading, "mcp__fs__read_multiple_files", paths=["README.md", ".env"])

    assert [*arrives.contents(), *leaves.contents()] == ["old/test_app.py", "tests/test_app.py"]
    assert [each.path for each in readings] == ["README.md", ".env"]


def test_a_read_repeats_only_for_the_same_part_of_an_unchanged_file(project):
    def version(**arguments):
        return project.parts(Reading, "Read", file_path="src/app.py", **arguments)[0].version

    first = version()
    assert version() == first != version(offset=2)

    os.utime(project.root / "src/app.py", ns=(1, 1))
    assert version() != first


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"path": "src"}, {"src/a.py", "src/app.py"}),
        ({"glob": "*.{md,json}"}, {"README.md", "web/package.json"}),
        ({"type": "toml"}, {"pyproject.toml", ".swc/config.toml"}),
        ({"include": ".env"}, {".env"}),
        ({"glob": "*.txt"}, set()),
    ],
)
def test_a_search_lists_what_ripgrep_would_read(project, arguments, expected):
    [search] = project.parts(Search, "Grep", pattern="x", **arguments)

    assert set(search.files()) == expected


def test_a_diff_reads_only_the_files_that_changed(project):
    (project.root / "src/a.py").write_text("changed\n")

    [search] = project.parts(Search, "Bash", command="git diff")

    assert list(search.files()) == ["src/a.py"]


def test_reading_a_process_environment_shows_every_variable(project):
    assert project.parts(Variable, "Read", file_path="/proc/1/environ") == [Variable(None)]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("Read", {}),
        ("Read", {"file_path": 3}),
        ("Write", {"file_path": "a\0b", "content": ""}),
        ("MultiEdit", {"file_path": "a", "edits": "all"}),
        ("apply_patch", {"command": "*** Begin Patch\n*** End Patch"}),
        ("Bash", {"command": None}),
    ],
)
def test_a_malformed_call_is_unparseable(project, tool, arguments):
    assert project.parts(Unparseable, tool, **arguments)
