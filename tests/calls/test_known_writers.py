"""No entry admits a command that the table knows to change files while `never Edit` is proved."""

import re

import pytest
from hypothesis import example as also
from hypothesis import given
from hypothesis import strategies as st

from swc.verify.calls import example
from swc_runtime.engine.automaton import Rule, State
from swc_runtime.engine.decision import decide
from swc_runtime.engine.effects import Change
from swc_runtime.engine.hypothetical import imagine
from swc_runtime.engine.permissions import can_edit
from swc_runtime.engine.programs.table import PROGRAMS

TAILS = ("", "a", "a b", "fmt", "test fmt", "run fmt", "test:update", "-m black .", "black .", "-- --fix")


def writes(line):
    command, *parts = imagine(Rule("Bash", (line,))).parts
    names_its_files = command.kind in ("reads", "files")
    return command.alters and (not names_its_files or any(isinstance(part, Change) for part in parts))


WRITERS = [
    line
    for key, row in PROGRAMS.items()
    for tail in (*TAILS, *(f"{flag} a b" for flag in re.findall(r"(?:^|[ |])(-[\w-]+)", row.flags)))
    if writes(line := f"{key} {tail}".strip())
]


def verdict(state, line):
    return decide(state, imagine(Rule("Bash", (line,)))).verdict


def listing(entry, verb="allow", *more):
    return State("work", **{verb: (Rule("Bash", (entry,)), *more)})


def assert_no_false_proof(state, line):
    if verdict(state, line) != "deny":
        assert can_edit(state), line
        assert example(state, Rule("Edit")) and example(state, Rule("Write")), line


def test_no_program_s_bare_name_hides_a_writer():
    assert len(WRITERS) > 1000
    for line in WRITERS:
        assert_no_false_proof(listing(line.split()[0]), line)


@given(st.sampled_from(WRITERS), st.integers(1, 30), st.sampled_from(["allow", "ask"]))
@also("make test fmt", 9, "allow")
@also("git checkout main", 17, "allow")
@also("python -m black .", 9, "ask")
def test_no_start_of_a_writer_hides_it(line, length, verb):
    start = line[:length].strip()
    whole_words = " ".join(line.split()[: len(start.split())])
    for entry in (whole_words, f"{whole_words} *", f"{start}*", f"*{line[-length:]}"):
        assert_no_false_proof(listing(entry, verb), line)


@pytest.mark.parametrize(
    ("entry", "line"),
    [("make", "make fmt"), ("make test", "make test fmt"), ("npm run test*", "npm run test:update")],
)
def test_an_entry_that_spells_no_writer_admits_one_only_where_the_state_can_edit(entry, line):
    assert verdict(listing(entry), line) == "deny"
    assert verdict(listing(entry, "allow", Rule("Edit")), line) == "allow"


@pytest.mark.parametrize("line", ["git checkout main", "git restore", "ruff check --fix", "pnpm install"])
@pytest.mark.parametrize("ending", ["", "*", " *"])
def test_an_entry_that_spells_a_writer_admits_it(line, ending):
    assert verdict(listing(line + ending), line) == "allow"
