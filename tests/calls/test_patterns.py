"""Path patterns against pathspec, and their z3 encodings against the matcher."""

from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pathspec import PathSpec

from swc.verify.calls import solver
from swc.verify.calls.globs import find_name
from swc.verify.calls.paths import SITE, find_path
from swc_runtime.engine.effects import Site
from swc_runtime.engine.patterns import PathSet, name_matches, path_problem

PIECES = ["a", "b", "ab", ".c", "é", "*", "?", "[ab]", "[!a]", "[a-c]", "\\*"]
segments = st.just("**") | st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join).filter(
    lambda text: "**" not in text
)
patterns = st.builds(
    lambda start, names, end: start + "/".join(names) + ("" if names[-1] == "**" else end),
    st.sampled_from(["", "", "/"]),
    st.lists(segments, min_size=1, max_size=3),
    st.sampled_from(["", "", "/"]),
)
lists = st.builds(
    lambda first, rest: (first, *rest),
    patterns,
    st.lists(patterns | patterns.map("!{}".format), max_size=2),
)
NAMES = ["a", "b", "ab", "ba", "a.c", ".c", "é", "*", "abab"]
paths = st.lists(st.sampled_from(NAMES), min_size=1, max_size=4).map("/".join)
anywhere = paths | paths.map("/{}".format)
globs = st.text("ab*", min_size=1, max_size=5)


@given(lists, st.lists(paths, min_size=20, max_size=20))
def test_matches_as_pathspec_does(texts, files):
    def oracle(text, path):
        """As in git, a pattern also takes in whatever is beneath a folder that it matches."""
        # Unlike git, pathspec lets a negated set match `/`.
        text = text.replace("[!a]", "[bc.é*]")
        spec, names = PathSpec.from_lines("gitignore", [text.removeprefix("!")]), path.split("/")
        folders = ["/".join(names[:end]) for end in range(1, len(names))]
        return spec.match_file(path) or any(spec.match_file(folder) for folder in folders)

    for path in files:
        last = next((text for text in reversed(texts) if oracle(text, path)), "!")
        assert PathSet(texts).matches(path) == (not last.startswith("!")), path


@given(lists, st.booleans(), st.lists(anywhere, min_size=4, max_size=4))
def test_z3_holds_the_same_paths_as_the_matcher(texts, wide, files):
    path_set = PathSet(texts, wide=wide)
    for path in files:
        held = solver.member([solver.paths(path_set), solver.any_path(), solver.literal(f"{path}/")], [])
        assert held == (f"{path}/" if path_set.matches(path) else None)


@given(lists, lists, lists, st.booleans(), st.lists(anywhere, min_size=30, max_size=30))
def test_a_path_is_found_whenever_there_is_one(first, second, third, wide, files):
    one, two, barred = PathSet(first, SITE), PathSet(second, SITE, wide=True), PathSet(third, SITE, wide=wide)

    def fits(path):
        return one.matches(path) and two.matches(path) and not barred.matches(path)

    found = find_path(((one,), (two,)), (barred,), to_change=False)
    if found is None:
        assert not any(map(fits, files))
        assert (
            solver.member([solver.any_path(), solver.paths(one), solver.paths(two)], [solver.paths(barred)])
            is None
        )
    else:
        assert fits(found)


@given(globs, st.text("ab", max_size=6))
def test_globs_match_as_fnmatch_and_z3_do(glob, name):
    held = solver.member([solver.glob(glob), solver.literal(name)], []) is not None
    assert name_matches(glob, name) == fnmatchcase(name, glob) == held


@given(globs, globs, st.lists(globs, max_size=2))
def test_a_name_is_found_exactly_when_z3_finds_one(first, second, without):
    found = find_name(first, second, without, "x")
    expected = solver.member(map(solver.glob, (first, second)), map(solver.glob, without))
    assert (found is None) == (expected is None)


def test_many_wildcards_do_not_backtrack():
    assert not PathSet(("*a" * 40 + "*b",)).matches("b" + "a" * 250)
    assert not PathSet(("**/a/" * 40 + "b",)).matches("b/" + "a/" * 500 + "c")


@pytest.mark.parametrize(
    ("text", "path", "narrow", "wide"),
    [
        ("~/notes/**", "/home/me/notes/a", True, True),
        ("../lib/*.py", "/home/me/lib/a.py", True, True),
        ("/etc/hosts", "/etc/hosts", True, True),
        ("//data/**", "/data/a", True, True),
        ("/lib/**", "/lib/a", False, True),
        ("*.pem", "/etc/a.pem", False, True),
        ("**", "/etc/a", False, True),
        ("src/**", "/src/a", False, False),
        ("~/app/secret", "secret", False, True),
        ("~/**", "a", False, False),
        ("./src/**", "src/a", True, True),
        ("[[:digit:]].txt", "7.txt", True, True),
        ("a[b", "a[b", True, True),
    ],
)
def test_where_a_pattern_reaches(text, path, narrow, wide):
    site = Site("/home/me/app", "/home/me")
    assert PathSet((text,), site).matches(path) == narrow
    assert PathSet((text,), site, wide=True).matches(path) == wide


def test_a_root_folder_that_shares_the_projects_name_is_not_the_project():
    assert not PathSet(("/app/**",), Site("/app"), wide=True).matches("README.md")


def test_patterns_that_would_mislead_are_named():
    assert all(map(path_problem, ["", "*.{js,ts}", "src\\main", "a/../b"]))
    assert not any(map(path_problem, ["../../a", "\\#a", "{a}", "!a"]))


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [("**/", "a/b", "a"), ("a/**/", "a/b/c", "a/b"), ("/~", "~/a", "/home/user/a")],
)
def test_odd_patterns_mean_what_they_do_in_git(pattern, inside, outside):
    assert PathSet((pattern,)).matches(inside)
    assert not PathSet((pattern,)).matches(outside)


def test_an_unknown_class_and_an_endless_pattern_are_mistakes():
    assert "`letter`" in path_problem("[![:letter:]]")
    assert "longer than" in path_problem("{," * 5000)
    assert path_problem("[[:alpha:]_]") is None


def test_any_pattern_of_a_set_may_lead_into_a_folder_outside():
    assert PathSet(("*.md", "~/notes/a/**")).leads_into("/home/user/notes")


def test_what_restricts_reads_a_final_double_star_and_slash_as_everything():
    assert PathSet(("a/**/",), wide=True).matches("a/b")
    assert PathSet(("*", "!a/**/"), wide=True).matches("a/b")
    assert not PathSet(("*", "!a/**/")).matches("a/b")
