"""No call holds up the gate, and what is too large to check is never admitted. No line is ever run."""

import glob
import os

import pytest

from swc_runtime.effects import listings
from swc_runtime.effects.effort import Effort
from swc_runtime.effects.shell.globs import matches_of
from swc_runtime.engine.automaton import Rule, State
from swc_runtime.engine.decision import decide, decide_by_policy
from swc_runtime.engine.effects import Unparseable
from tests.calls.rules import workflow

CODE = '    value = compute(a, b["k"], {1: 2})  # it\'s fine\n'
REMOVER = 'allow Read, Grep, Edit, Write, Bash, Bash("rm -rf")'


@pytest.mark.parametrize(
    "line",
    [
        pytest.param("cat > /tmp/a <<E\n" + "$a " * 300_000 + "\nE", id="expansions"),
        pytest.param("echo " + ("`" + "a;" * 2000 + "`") * 200, id="backticks"),
        pytest.param("for i in {1..99}; do cat" + " a$i" * 4000 + "; done", id="loop"),
        pytest.param("echo" + " {1..9999}" * 3000, id="braces"),
        pytest.param("v='a ';" + "v=$v$v;" * 18 + "cat $v", id="splitting"),
        pytest.param("&&".join(f"a{number}=1" for number in range(2400)), id="variables"),
        pytest.param(f"v={'a' * 4000}; echo" + " ${v##*a*b}" * 2000, id="trimming"),
        pytest.param("xargs cat <<E\n" + "a\n" * 200_000 + "E", id="xargs"),
    ],
)
def test_work_that_multiplies_is_cut_short(shared_project, line):
    [unparseable] = shared_project.parts(Unparseable, "Bash", command=line)

    assert "more than 1,000,000 steps" in unparseable.reason


def test_edits_that_double_a_file_are_cut_short(shared_project):
    edits = [{"old_string": "a", "new_string": "aa", "replace_all": True}] * 60

    [unparseable] = shared_project.parts(Unparseable, "MultiEdit", file_path="src/a.py", edits=edits)

    assert "steps" in unparseable.reason


@pytest.mark.parametrize("form", ["cat > /tmp/a <<E\n{}E", "git commit -m \"$(cat <<'E'\n{}E\n)\""])
def test_a_long_document_full_of_braces_is_admitted(shared_project, form):
    assert shared_project.decide("write", form.format(CODE * 17_000)).verdict == "allow"


@pytest.mark.parametrize(
    "pattern",
    ["*", ".*", "*/", "*/*.py", "s?c/a*", "[st]*/../*.md", "./*/main.py", "src//*", "no/*", "/et[c]"],
)
def test_globs_name_what_the_standard_library_finds(shared_project, pattern):
    expected = glob.glob(pattern, root_dir=shared_project.root)

    found = matches_of(pattern, str(shared_project.root), Effort())

    assert [os.path.normpath(path) for path in found] == sorted(map(os.path.normpath, expected))


@pytest.mark.parametrize(
    ("rules", "line", "verdict"),
    [
        ("", "grep -r x vendor", "allow"),
        ('deny Read(".env")', "grep -r x vendor", "deny"),
        ('deny Read(".env")', "grep -r x vendor --include='1.*'", "allow"),
        ("", "rm -rf vendor", "deny"),
        ("", "cp -r node_modules /tmp/swc-copy", "deny"),
        ("", "rm -rf node_modules", "allow"),
        ('deny Edit("tests/**")', "rm -rf node_modules", "allow"),
        ('deny Edit("*.lock")', "rm -rf node_modules", "deny"),
        ('ask Edit("node_modules/a/**")', "rm -rf node_modules", "deny"),
        ("limit 500 files", "rm -rf node_modules", "deny"),
    ],
)
def test_too_many_files_are_refused_only_where_they_matter(project, monkeypatch, rules, line, verdict):
    monkeypatch.setattr(listings, "MAX_FILES", 5)
    for folder in ("vendor", "node_modules"):
        (project.root / folder).mkdir()
        for number in range(6):
            (project.root / folder / f"{number}.js").touch()
    flow = workflow(f"state a {{\n{REMOVER}\n{rules}\non DONE -> done\n}}\nfinal done")
    effects = project.effects("Bash", command=line)

    first, again = (decide(flow.states["a"], effects, flow=flow) for _ in range(2))

    assert first == again
    assert (first.verdict, "too many files" in first.reason) == (verdict, verdict == "deny")


def test_settings_are_protected_from_removal_unless_a_package_shipped_them(project):
    for folder in ("node_modules/a", "backend"):
        (project.root / folder / ".claude").mkdir(parents=True)
        (project.root / folder / ".claude/settings.json").touch()
    state = workflow(f"state a {{\n{REMOVER}\non DONE -> done\n}}\nfinal done").states["a"]

    assert project.decide(state, "rm -rf node_modules").verdict == "allow"
    assert project.decide(state, "rm -rf backend").verdict == "deny"


def test_a_policy_sees_the_project_inside_a_folder_that_is_removed(project):
    policy = State("policy", deny=(Rule("Edit", ("tests/**",)),))

    decision = decide_by_policy(policy, project.effects("Bash", command=f"rm -rf {project.root.parent}"))

    assert decision.rule == 'deny Edit("tests/**")'


def test_a_copy_into_scratch_space_does_not_list_what_is_there(project, tmp_path, monkeypatch):
    monkeypatch.setattr(listings, "MAX_FILES", 0)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/old").touch()

    def verdict(folder):
        return project.decide("write", f"find src -name '*.py' -exec cp {{}} {folder} \\;").verdict

    assert (verdict(tmp_path / "out"), verdict(tmp_path)) == ("allow", "deny")
