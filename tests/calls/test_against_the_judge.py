"""Proofs of absence, held against the real decision on real calls, with the real shell parser."""

from functools import cache

from hypothesis import given, reject
from hypothesis import strategies as st

from swc.verify.calls import example, firing_edit, newly_allowed
from swc.verify.report import Undecided
from swc_runtime.effects.calls import effects_of
from swc_runtime.engine.automaton import Interrupt, Rule, State, Workflow
from swc_runtime.engine.decision import decide
from swc_runtime.engine.effects import Change, Command, Reading, ToolCall
from swc_runtime.engine.entries import parse_entry
from swc_runtime.engine.patterns import PathSet, is_outside
from swc_runtime.engine.permissions import can_edit
from swc_runtime.engine.rulings import FREEDOM

ROOT = "/nowhere/project"
PATTERNS = ["src/**", "tests/**", "*.md", "src/*.py", "/a.py", "**/data/*", ".env*", "src/data", "/etc/**"]
FILES = ["a.py", "a.md", ".env", "src/a.py", "src/a.md", "src/data/a", "tests/a.py", "tests/a.md", "/etc/a"]
ENTRIES = [
    *("git", "git push", "git push origin", "git push --force", "git status", "git commit -m", "git *"),
    *("git * main", "git push*", "*push*", "pytest", "python", "python -m pytest", "uv", "uv run", "timeout"),
    *("uv run pytest", "rm", "rm -rf", "sed -i", "cp", "touch", "cat", "npm", "npm run", "npm run test*"),
    *(
        "git reset --hard",
        "git stash",
        "git checkout",
        "npx",
        "bash",
        "curl",
        "find",
        "find -delete",
        "*test*",
    ),
    *(
        "git commit --no-verify",
        "npm install",
        "docker",
        "docker compose up",
        "./run.sh",
        "ruff",
        "git branch",
    ),
    *("npm publish", "deploy", "deploy --prod", "deploy * web", "sudo", "xargs", "env", "make", "py*"),
]
LINES = [
    *("git push", "git push origin main", "git push -f", "git push origin main --force", "git -C src push"),
    *("git push -u origin main", "git status", "git log main", "git commit -m push", "git merge main"),
    *("pytest", "pytest -k push", "python -m pytest", "python3 -m pytest -q", "python a.py", "rm -rf src"),
    *("rm -r -f src", "npm test", "npm run test:unit", "npm run deploy", "npm publish", "npm ls", "make"),
    *("make test", "deploy", "deploy web --prod", "deploy --prod web", "deploy -v api web", "ls", "pylint a"),
    *("git reset HEAD --hard", "git stash list", "git stash", "git checkout -b a", "npx vitest", "bash a.sh"),
    *("bash -c ls", "curl -s example.com", "find src", "find /tmp/a -delete", "git commit -m a --no-verify"),
    *(
        "npm i a",
        "docker ps",
        "docker compose -f a up",
        "./run.sh a",
        "ruff check",
        "git branch a",
        "xargs ls",
    ),
    *("rm /tmp/a", "touch /tmp/a", "cp /tmp/a /tmp/b", "sed -i s/a/b/ /tmp/a"),
]
WRAPPERS = ["", "uv run ", "timeout 5 ", "env A=1 ", "sudo ", "/usr/bin/", "uv run env "]
FILE_LINES = [
    "cat {}",
    "head -1 {}",
    "touch {}",
    "rm {}",
    "sed -i s/a/b/ {}",
    "echo a > {}",
    "uv run touch {}",
]
FILE_LINES += ["git rm {}", "cp /tmp/a {}", "tee {}"]
FILE_TOOLS = ["Read", "Edit", "Write", "mcp__fs__read_file", "mcp__fs__write_file", "mcp__fs__edit_file"]
NAMES = [
    "Read",
    "Grep",
    "Glob",
    "Edit",
    "Write",
    "Bash",
    "*",
    "WebFetch",
    "mcp__fs__*",
    "mcp__fs__write_file",
]

scopes = st.lists(st.sampled_from(PATTERNS), min_size=1, max_size=2).map(tuple)
path_rules = st.builds(Rule, st.sampled_from(["Read", "Edit", "Write", "Grep", "mcp__fs__edit_file"]), scopes)
entry_rules = st.builds(Rule, st.just("Bash"), st.tuples(st.sampled_from(ENTRIES)))
rules = st.builds(Rule, st.sampled_from(NAMES)) | path_rules | entry_rules


def several(most):
    return st.lists(rules, max_size=most).map(tuple)


states = st.builds(
    lambda allow, ask, deny: State("s", "working", "", allow, ask, deny), *map(several, (5, 2, 2))
)


@cache
def calls():
    lines = [wrapper + line for wrapper in WRAPPERS for line in LINES]
    lines += [line.format(path) for line in FILE_LINES for path in FILES]
    found = [ToolCall("Bash", {"command": line}, ROOT) for line in lines]
    found += [ToolCall(tool, {"path": path}, ROOT) for tool in FILE_TOOLS for path in FILES]
    found += [ToolCall(tool, {}, ROOT) for tool in ("WebFetch", "mcp__fs__other", "Agent")]
    return [(each, effects_of(each, ROOT)) for each in found]


def admitted(state):
    return [
        (call, effects, v) for call, effects in calls() if (v := decide(state, effects).verdict) != "deny"
    ]


def matches(subject, effects):
    if subject.tool == "Bash":
        entry = parse_entry(subject.scopes[0])
        return any(isinstance(part, Command) and entry.means(part) for part in effects.parts)
    wanted, kind = PathSet(subject.scopes or ("*",), wide=True), Reading if subject.tool == "Read" else Change
    return any(
        isinstance(part, kind)
        and wanted.matches(part.path)
        and not part.path.startswith("/tmp/")
        and not getattr(part, "names_only", False)
        for part in effects.parts
    )


def settled(question, *arguments, **options):
    try:
        return question(*arguments, **options)
    except Undecided:
        reject()


subjects = entry_rules | st.builds(Rule, st.sampled_from(["Read", "Edit"]), scopes | st.just(()))


@given(states, st.lists(subjects, min_size=4, max_size=4))
def test_no_admitted_call_matches_a_subject_that_was_proved_absent(state, asked_about):
    passing = admitted(state)
    for subject in asked_about:
        verdicts = {verdict: call for call, effects, verdict in passing if matches(subject, effects)}
        assert not verdicts or settled(example, state, subject), (subject, verdicts)
        assert "allow" not in verdicts or settled(example, state, subject, unasked=True), (subject, verdicts)


@given(states)
def test_only_a_state_that_can_edit_changes_the_project(state):
    changes = [p for _, effects, _ in admitted(state) for p in effects.parts if isinstance(p, Change)]
    assert can_edit(state) or all(is_outside(change.path) for change in changes)


@given(states, scopes, scopes)
def test_no_edit_fires_an_interrupt_that_was_proved_silent(state, first, second):
    interrupts = (Interrupt("first", first, "s"), Interrupt("second", second, "s"))
    flow = Workflow("w", "s", {"s": state}, interrupts=interrupts)
    for name in {decide(state, effects, flow=flow).fires for _, effects, _ in admitted(state)} - {None}:
        assert settled(firing_edit, state, interrupts, name)


@given(states, st.sampled_from(["allow", "ask", "deny"]), several(2), st.integers(0, 2))
def test_no_call_is_freer_in_a_state_that_was_proved_no_looser(one, field, added, dropped):
    other = one._replace(**{field: getattr(one, field)[dropped:] + added})
    for old, new in ((one, other), (other, one)):
        if settled(newly_allowed, old, new) is None:
            for call, effects, verdict in admitted(new):
                assert FREEDOM[verdict] <= FREEDOM[decide(old, effects).verdict], call
