"""What proofs are told about a state's calls, on cases that an author would write."""

import subprocess
import sys

import pytest

from swc.verify.calls import example, firing_edit, interrupt_pairs, is_editing, newly_allowed
from swc.verify.report import Undecided
from swc_runtime.engine.automaton import Interrupt, Rule
from tests.calls.rules import call, state

PUSH = 'Bash("git push")'

POSSIBLE = [
    ('allow Edit("**/*.md")', 'Edit("tests/**")'),
    ("allow Write", "Edit"),
    ("allow *", 'Edit("a.py")'),
    ("allow *; deny Write", "Edit"),
    ('allow Bash("sed -i")', 'Edit("src/**")'),
    ('allow Bash("git")', "Edit"),
    ('allow Bash("uv run")', "Write"),
    ('allow Bash("black")', "Edit"),
    ("allow mcp__fs__write_file", "Edit"),
    ('allow Edit; deny Edit("tests/**", "!tests/data/**")', 'Edit("tests/**")'),
    ('allow Edit("a*b*.py")', 'Edit("*c*d*")'),
    ("allow Write", 'Write("/tmp/**")'),
    ('allow Edit("~/notes/**")', 'Edit("*.md")'),
    ("allow Grep", 'Read(".env")'),
    ('allow Bash("pytest")', 'Read(".env")'),
    ("allow mcp__fs__*", "Read"),
    ('allow Read; deny Bash("cat"), Read("/.env")', 'Read(".env")'),
    ('allow Bash("git")', PUSH),
    ('allow Bash("git push origin")', PUSH),
    ('allow Bash("git push")', 'Bash("git push origin main")'),
    ('allow Bash("git push")', 'Bash("git push --tags")'),
    ('allow Bash("git push -f")', 'Bash("git push --force")'),
    ('allow Bash("git"); deny Bash("git push origin")', PUSH),
    ('allow Bash("uv run")', PUSH),
    ('allow Bash("uv")', PUSH),
    ('allow Bash("nix develop")', PUSH),
    ('allow Bash("op run")', PUSH),
    ('allow Bash("uv pip")', 'Bash("pip install")'),
    ('allow Bash("timeout")', PUSH),
    ('allow Bash("uv run"); deny Bash("uv run git status")', PUSH),
    ('allow Bash("*test*")', PUSH),
    ('allow Bash("git * main")', PUSH),
    ('allow Bash("g*")', PUSH),
    ('allow Bash(".venv/bin/*")', 'Bash("pytest")'),
    ('allow Bash("python")', 'Bash("pytest")'),
    ('allow Bash("pytest")', 'Bash("uv run")'),
    ("allow Bash", PUSH),
    ("allow Bash", 'Bash("rm")'),
    ("allow *", 'Bash("rm -rf")'),
    ("allow Read", 'Bash("git")'),
    ("allow Read", 'Bash("cat")'),
    ("allow Read", 'Bash("bash")'),
    ("allow Read", 'Bash("git * main")'),
    ("allow Read", "Bash"),
    ("allow *", "WebFetch"),
    ("allow mcp__github__get_*", "mcp__github__*"),
    ("allow mcp__ab*; deny mcp__ab*bc", "mcp__*bc"),
]

IMPOSSIBLE = [
    ("", "Bash"),
    ("allow Read, Bash", "Edit"),
    ('allow Edit("src/**")', 'Edit("tests/**")'),
    ('allow Edit("src/*.py")', 'Edit("docs/**", "/*.md")'),
    ('allow *; deny Edit("tests/**")', 'Edit("tests/unit/**")'),
    ('allow Bash("sed -i"), Write; deny Write("tests")', 'Edit("tests/**")'),
    ('allow Edit; deny Edit("*.[a-m]*", "*.[!a-m]*")', 'Edit("*.p?")'),
    ('allow mcp__fs__write_file, Edit("src/**")', 'Edit("tests/**")'),
    ("allow mcp__fs__*", "Edit"),
    ("allow *; deny Edit", "Edit"),
    ("allow Edit", "Write"),
    ("allow *", 'Edit(".swc/**")'),
    ("allow *", 'Edit("~/.ssh/**")'),
    ("allow *; limit 0 calls", "Read"),
    ("allow *; limit 0 files", "Edit"),
    ('allow *; deny Read(".env*")', 'Read(".env")'),
    ('allow Read("src/**"), Grep, Bash', 'Read("secrets/**")'),
    ("allow mcp__github__get_*", "Read"),
    ("allow Read", PUSH),
    ("allow Read", 'Bash("python")'),
    ("allow Read; deny Bash", "Bash"),
    ('allow Bash("git status", "git commit -m", "pytest", "npm run test*")', PUSH),
    ('allow *; deny Bash("git push")', 'Bash("git push --force")'),
    ('allow Bash("git"); deny Bash("git push*")', PUSH),
    ('allow Bash("git"); deny Bash("*push*")', PUSH),
    ('allow *; deny Bash("git")', PUSH),
    ('allow *; deny Bash("rm -fr")', 'Bash("rm -rf")'),
    ('allow Bash("git")', 'Bash("git push --force")'),
    ('allow Bash("npm run *:unit")', 'Bash("npm publish")'),
    ('allow Bash("uv run pytest")', PUSH),
    ("allow Edit, Write, Bash", 'Bash("rm -rf")'),
    ("allow *", 'Bash("swc approve")'),
    ("allow *; deny WebFetch", "WebFetch"),
    ("allow mcp__github__*; deny mcp__*__merge*", "mcp__github__merge_*"),
]


@pytest.mark.parametrize(("rules", "subject"), POSSIBLE)
def test_finds_a_call(rules, subject):
    assert example(state(rules), call(subject))


@pytest.mark.parametrize(("rules", "subject"), IMPOSSIBLE)
def test_proves_that_there_is_no_call(rules, subject):
    assert example(state(rules), call(subject)) is None


@pytest.mark.parametrize(
    ("rules", "subject"),
    [
        ('allow Bash("git"); ask Bash("git push")', PUSH),
        ("allow Bash", PUSH),
        ('allow Edit, Write, Bash("sed -i"); ask Edit("db/**")', 'Edit("db/*.sql")'),
        ("allow *; ask mcp__github__*", "mcp__github__merge"),
    ],
)
def test_a_call_that_is_only_asked_about_is_not_unasked(rules, subject):
    assert example(state(rules), call(subject))
    assert example(state(rules), call(subject), unasked=True) is None


def test_examples_read_as_calls():
    assert example(state('allow Edit("**/*.md")'), call('Edit("tests/**")')) == 'Edit("tests/a.md")'
    assert example(state('allow Bash("git")'), call(PUSH)) == PUSH
    assert example(state('allow Edit("../lib/**")'), call("Edit")) == 'Edit("../lib/a")'


def test_an_overlap_that_depends_on_where_the_project_is_stays_undecided():
    with pytest.raises(Undecided):
        example(state('allow Edit("../shared/**")'), call('Edit("~/shared/**")'))


def test_editing_subjects():
    assert all(is_editing(Rule(tool)) for tool in ("Edit", "MultiEdit", "Write", "mcp__fs__move_file"))
    assert not any(is_editing(Rule(tool)) for tool in ("Read", "Bash", "mcp__github__merge"))


INTERRUPTS = (Interrupt("db", ("db/**",), "a"), Interrupt("sql", ("*.sql",), "b"))


def test_an_earlier_interrupt_shadows_a_later_one():
    assert firing_edit(state("allow Edit"), INTERRUPTS, "sql") == 'Edit("a.sql")'
    assert firing_edit(state('allow Edit("db/**")'), INTERRUPTS, "sql") is None
    assert firing_edit(state("allow Read, Bash"), INTERRUPTS, "db") is None


def test_interrupt_pairs():
    editing = state("allow Edit")
    assert set(interrupt_pairs(editing, INTERRUPTS, editing, INTERRUPTS)) == {("db", "db"), ("sql", "sql")}
    assert set(interrupt_pairs(editing, INTERRUPTS, editing, INTERRUPTS[1:])) == {
        ("db", None),
        ("db", "sql"),
        ("sql", "sql"),
    }


@pytest.mark.parametrize(
    ("tight", "loose"),
    [
        ("allow Read", "allow Read, WebFetch"),
        ('allow Edit("src/a/**")', 'allow Edit("src/**")'),
        ('allow Edit; deny Edit("tests/**")', 'allow Edit; deny Edit("tests/unit/**")'),
        ('allow Edit; ask Edit("db/**")', "allow Edit"),
        ('allow Bash("git status")', 'allow Bash("git")'),
        ('allow Bash("git push")', 'allow Bash("git push", "git push --force")'),
        ('allow Bash("git"); ask Bash("git push")', 'allow Bash("git")'),
        ('allow *; deny Bash("git push")', 'allow *; deny Bash("git push --force")'),
        ('allow Bash("pytest")', "allow Bash"),
        ('allow *, Bash("pytest")', "allow *"),
        ("allow Bash; hide AWS_*", "allow Bash; hide AWS_KEY"),
        ("allow mcp__github__get_*", "allow mcp__github__*"),
        ("allow *; deny mcp__db__*", "allow *; deny mcp__db__drop"),
        ('allow Bash; deny Read(".env")', "allow Bash"),
        ('allow Glob("src/**"), Read', "allow Glob, Read"),
        ("ask WebFetch", "allow WebFetch"),
    ],
)
def test_a_looser_state_allows_something_new_and_a_tighter_one_nothing(tight, loose):
    assert newly_allowed(state(tight), state(loose))
    assert newly_allowed(state(loose), state(tight)) is None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("allow read_file, Edit", "allow MultiEdit, Read; limit 3 calls"),
        ('allow Edit("src/**", "src/a/*.py")', 'allow Edit("/src/")'),
        ('allow Bash("git", "git push")', 'allow Bash("git *")'),
        ('allow Read, Bash("git status")', "allow Read"),
        ('allow Edit; deny Edit("a/**")', 'allow Edit; deny Write("a/**")'),
        ("allow WebFetch; hide KEY", "allow WebFetch"),
    ],
)
def test_states_that_mean_the_same(one, other):
    assert newly_allowed(state(one), state(other)) is None
    assert newly_allowed(state(other), state(one)) is None


def test_everyday_questions_load_no_solver():
    script = f"""
import sys
from swc.verify.calls import example
from swc_runtime.engine.automaton import *
work = State("s", allow=(Rule("Edit", ("**/*.md", "src/**")), Rule("Bash", ("pytest",))),
             deny=(Rule("Edit", ("tests/**",)),))
assert example(work, Rule("Edit", ("docs/**",)))
assert not example(work, Rule("Edit", ("tests/**",))) and not example(work, {call(PUSH)!r})
assert "z3" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
