"""The decision on real calls in a real folder: scopes, limits, protection, interrupts and refusals."""

import json

import pytest

from swc_runtime.effects.calls import effects_of
from swc_runtime.engine.decision import Found, decide, decide_by_policy, decide_found
from swc_runtime.engine.effects import Effects, ToolCall
from swc_runtime.engine.permissions import can_edit, offers
from swc_runtime.engine.spending import Usage, left
from tests.calls.rules import state, workflow


@pytest.fixture
def effects(tmp_path):
    for name in ("a.py", "b.py", ".env", "src/a.py", "tests/a.py", "db/1.sql", ".claude/settings.json"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("one\n")
    (tmp_path / "src/link").symlink_to("../tests/a.py")

    def make(text, **more):
        tool, _, argument = text.partition(" ")
        arguments = {"command" if tool == "Bash" else "path": argument} if argument else {}
        return effects_of(ToolCall(tool, arguments | more, str(tmp_path)), str(tmp_path))

    return make


CASES = [
    ("allow read_file", "READ a.py", "allow"),
    ("allow Edit", "Write c.py", "deny"),
    ("allow Write", "Edit a.py", "deny"),
    ("allow Edit, Write; deny Write", "Edit a.py", "allow"),
    ("allow Edit, Write; deny Edit", "Write c.py", "deny"),
    ('allow Edit; deny Write("tests/**")', "Edit tests/a.py", "deny"),
    ('allow Edit; deny Edit("tests/**")', "Edit src/../tests/a.py", "deny"),
    ('allow Edit("src/**")', "Edit src/link", "deny"),
    ('allow Edit, Write; ask Edit("db/**")', "Write db/2.sql", "ask"),
    ('allow Edit; ask Edit("db/**")', "Write db/2.sql", "deny"),
    ('allow *; deny Edit("tests/*.py")', "Bash rm -r tests", "deny"),
    ('allow *; deny Edit("tests/**")', "Bash echo a > tests/a.py", "deny"),
    ('allow *; deny Edit("tests/**")', "mcp__fs__write_file tests/b.py", "deny"),
    ("allow *", "Bash echo a > a.py", "allow"),
    ("allow *", "Write /etc/a", "deny"),
    ('allow Write("/etc/a")', "Write /etc/a", "allow"),
    ('allow Write("src/**"); deny Edit("*.md")', "Write /tmp/a.md", "allow"),
    ("allow Read", "Write /tmp/a", "deny"),
    ("allow Read", "Bash ls > /tmp/a", "allow"),
    ("allow *", "Write .swc/config.toml", "deny"),
    ("allow *", "Write .SWC/config.toml", "deny"),
    ("allow *", "Write .git/hooks/pre-commit", "deny"),
    ("allow *", "Bash mv .claude old", "deny"),
    ("allow *", "Bash rm -rf .", "deny"),
    ("allow *", "Bash swc stop", "deny"),
    ("allow *", "Write .claude/commands/a.md", "allow"),
    ("allow mcp__fs__write_file", "mcp__fs__write_file a.py", "allow"),
    ('allow mcp__fs__write_file, Edit("src/**")', "mcp__fs__write_file a.py", "deny"),
    ("allow mcp__fs__*", "mcp__fs__write_file a.py", "deny"),
    ("allow mcp__fs__*, Write", "mcp__fs__write_file a.py", "allow"),
    ('allow mcp__fs__*; deny Read(".env")', "mcp__fs__read_text_file .env", "deny"),
    ("allow mcp__github__get_*", "mcp__swc__github__get_issue", "allow"),
    ("allow mcp__github__get_*", "mcp__github__merge", "deny"),
    ("", "mcp__plugin_swc_swc__swc_transition", "allow"),
    ("", "swc_swc_get_state", "allow"),
    ("", "mcp__other__swc_transition", "deny"),
    ("deny *", "TodoWrite", "allow"),
    ("allow Read", "Task", "deny"),
    ('allow Grep; deny Read(".env")', "Grep .", "deny"),
    ('allow Grep; deny Read(".env")', "Grep src", "allow"),
    ('allow Read; deny Read(".env")', "Bash grep -r one --include=*.py .", "allow"),
    ('allow Read("src/*.py"), Grep', "Grep tests", "deny"),
    ('allow Read("src/*.py")', "Bash ls src", "allow"),
    ('allow Read("src/*.py")', "Bash ls tests", "deny"),
    ('allow Read("src/*.py"), Bash', "Bash cat a.py", "deny"),
    ("allow Read; deny Bash", "Bash ls", "deny"),
    ("allow Read; hide KEY", "Read /proc/1/environ", "deny"),
    ("allow *; hide AWS_*", "Bash echo $AWS_KEY", "deny"),
    ("allow Bash", "Bash deploy", "ask"),
    ("allow Bash, Edit", "Bash deploy", "allow"),
    ("allow Bash, Edit", "Bash touch c.py", "deny"),
    ('allow *, Bash("pytest")', "Bash deploy", "deny"),
    ('allow *; ask Bash("git push")', "Bash deploy", "allow"),
    ('allow Bash, Bash("rm -rf")', "Bash rm -rf src", "allow"),
    ('allow Bash("rm")', "Bash rm -rf src", "deny"),
    ('allow Bash("sed -i"), Edit("src/**")', "Bash sed -i s/a/b/ a.py", "deny"),
    ('allow Bash("git push")', "Bash git push -f", "deny"),
    ('allow Bash("npm run test*")', "Bash npm run test:unit", "allow"),
    ('allow Bash("kubectl --context test apply")', "Bash kubectl --context prod apply", "deny"),
    ('allow Bash("deploy --dry")', "Bash deploy web --dry", "deny"),
    ('allow *; deny Bash("git push --force")', "Bash timeout 9 git -C src push origin -uf", "deny"),
    ('allow *; deny Bash("git push --force")', "Bash git push origin", "allow"),
    ('allow *; deny Bash("rm -rf")', "Bash rm -f src --recursive", "deny"),
    ('allow *; deny Bash("git push")', "Bash git commit -m push", "allow"),
    ('allow *; deny Bash("deploy prod")', "Bash deploy --region eu prod", "deny"),
    ('allow *; deny Bash("deploy prod")', "Bash deploy $(cat a.py)", "deny"),
    ('allow *; deny Bash("sudo rm")', "Bash rm a.py", "allow"),
    ('allow *; deny Bash("sudo rm")', "Bash sudo rm a.py", "deny"),
    ('allow *; deny Bash("find -delete")', "Bash find . -maxdepth 1 -ls", "allow"),
    ('ask Bash("git push")', "Bash git push origin", "ask"),
    ("allow *; limit 0 files", "Edit a.py", "deny"),
    ("allow *; deny Edit", "Bash git reset --hard", "deny"),
    ("allow *; deny Edit", "Bash git push --force", "allow"),
    ('allow Bash("black"); deny Edit', "Bash black .", "deny"),
]


@pytest.mark.parametrize(("rules", "text", "verdict"), CASES)
def test_verdicts(effects, rules, text, verdict):
    decision = decide(state(rules), effects(text))
    assert decision.verdict == verdict, decision.reason


def visit(rules, *calls):
    """Judge calls in turn, storing the usage as a run does."""
    usage, verdicts = Usage(), []
    for each in calls:
        decision = decide(state(rules), each, usage)
        usage = Usage(*json.loads(json.dumps(decision.usage)))
        verdicts.append(decision.verdict)
    return " ".join(verdicts), usage


def test_refused_calls_and_bookkeeping_cost_nothing(effects):
    calls = map(effects, ["Edit a.py", "TodoWrite", "Read a.py", "Read b.py", "Read a.py", "swc_transition"])
    verdicts, usage = visit("allow Read; limit 2 calls", *calls)
    assert verdicts == "deny allow allow allow deny allow"
    assert left(state("limit 2 calls, 5 lines").limits, usage) == {"calls": 0, "lines": 5}


def test_spent_bytes_leave_only_events(effects):
    decision = decide(state("allow Read; limit 10 bytes"), effects("Read a.py"), Usage(bytes=10))
    assert (decision.verdict, decision.rule) == ("deny", "limit 10 bytes")
    assert "You can send DONE" in decision.reason


def test_files_are_counted_once_and_scratch_never(effects):
    calls = map(effects, ["Edit a.py", "Write /tmp/a", "Bash mkdir new", "Edit ./a.py", "Edit b.py"])
    assert visit("allow *; limit 1 file", *calls)[0] == "allow allow allow allow deny"


def test_lines_are_for_each_edit(effects):
    calls = (effects("Write c.py", content="new\n" * count) for count in (2, 2, 3))
    assert visit("allow Write; limit 2 lines", *calls)[0] == "allow allow deny"


def test_a_changed_file_may_be_read_again(effects, tmp_path):
    before = effects("Read a.py")
    (tmp_path / "a.py").write_text("changed\n")
    calls = before, before, before, effects("Read a.py"), effects("Read b.py")
    assert visit("allow Read; limit 1 reread", *calls)[0] == "allow allow deny allow allow"


FLOW = """
interrupt schema on "db/**" -> review
interrupt tests on "tests/**" -> review
deny Read(".env")
state planning {
  allow Read, Grep, Glob
  on READY -> implementing
}
state implementing {
  allow Edit, Write, Bash
  deny Edit("vendor/**")
  on DONE -> shipping ask
}
state shipping {
  allow WebFetch
  on DONE -> done
}
state review {
  allow Edit
  on DONE -> return
}
final done
"""


def judge(name, effects, **options):
    flow = workflow(FLOW)
    return decide(flow.states[name], effects, flow=flow, **options)


def test_a_refusal_shows_the_way(effects):
    assert judge("planning", effects("Edit a.py")).reason == (
        "Edit is not available in `planning`. You can use Read, Grep, Glob.\n"
        "To edit, send READY with swc_transition; that leads to `implementing`."
    )
    assert (
        "send READY, then DONE (which needs a person's yes)" in judge("planning", effects("WebFetch")).reason
    )
    assert "To edit" not in judge("implementing", effects("Write .swc/a")).reason


def test_a_refusal_loads_few_states_of_a_long_workflow():
    loaded = set()

    class Lazy(dict):
        def __getitem__(self, name):
            loaded.add(name)
            return super().__getitem__(name)

    flow = workflow("".join(f"state s{i} {{\non GO -> s{i + 1}\n}}\n" for i in range(200)) + "final s200")
    assert decide(flow.states["s0"], Effects("Edit"), flow=flow._replace(states=Lazy(flow.states))).reason
    assert 0 < len(loaded) <= 12


def test_a_refusal_holds_no_control_characters(effects):
    assert "\x1b" not in decide(state('allow Edit("src/**")'), effects("Edit \x1b[2J.py")).reason


def test_interrupts_do_not_nest(effects):
    assert judge("implementing", effects("Edit db/1.sql")).fires == "schema"
    again = judge("review", effects("Edit db/1.sql"), interrupt="schema")
    assert (again.verdict, again.fires) == ("allow", None)
    assert judge("review", effects("Edit tests/a.py"), interrupt="schema").verdict == "deny"
    assert judge("implementing", effects("Bash touch db/2.sql tests/b.py")).verdict == "deny"


def test_giving_up_unlocks_nothing(effects):
    texts = ("Read a.py", "Bash git log", "Read .env", "Edit a.py", "Bash pytest")
    assert [judge("done", effects(text)).verdict for text in texts] == ["allow"] * 2 + ["deny"] * 3


def test_only_commands_that_may_change_files_are_watched(effects):
    watched = [judge("implementing", effects(text)).watch for text in ("Bash pytest", "Bash ls", "Edit a.py")]
    assert watched == [True, False, False]


def test_with_no_run_only_the_policys_lines_apply(effects):
    policy = state('deny Read(".env"); ask Bash("git push")')
    texts = ("Bash cat .env", "Bash git push", "Bash rm -rf src", "Write /etc/a", "Write .swc/a", "Agent")
    verdicts = [decide_by_policy(policy, effects(text)).verdict for text in texts]
    assert verdicts == ["deny", "ask", "allow", "allow", "allow", "allow"]


def test_what_a_command_changed_unseen():
    flow = workflow(FLOW)
    reading, editing = flow.states["planning"], flow.states["implementing"]
    new = [Found(path, "write", 1, False) for path in ("out.log", "vendor/a", "vendor/__pycache__/a.pyc")]

    assert decide_found(reading, [Found("a.py", "edit"), new[0]], flow=flow)[1] == ["a.py"]
    assert decide_found(editing, [Found("a.py", "edit"), *new], flow=flow)[1] == ["vendor/a"]
    assert decide_found(editing, [Found("db/2.sql", "write", 1, False)], flow=flow)[0].fires == "schema"
    assert decide_found(state('allow Bash("black")'), [Found("a.py", "edit")])[0].verdict == "allow"
    assert decide_found(state("allow Edit; limit 2 lines"), [Found("a.py", "edit", 3)])[1] == ["a.py"]


def test_which_states_can_edit():
    editing = ("allow Write", "ask Edit", "allow *", 'allow Bash("git checkout")', "allow mcp__fs__edit_file")
    others = ("allow Bash", 'allow Bash("pytest")', "allow mcp__fs__*", "allow *; deny Edit")
    assert all(can_edit(state(rules)) for rules in editing)
    assert not any(can_edit(state(rules)) for rules in others)


def test_which_tools_are_listed():
    tools = (
        "read",
        "bash",
        "edit",
        "write",
        "webfetch",
        "mcp__fs__write_file",
        "mcp__fs__edit_file",
        "skill",
    )
    listed = [tool for tool in tools if offers(state('allow Read, Edit("src/**"), mcp__fs__*'), tool)]
    assert listed == ["read", "bash", "edit", "mcp__fs__edit_file", "skill"]


def test_explain(swc, tmp_path):
    (tmp_path / "w.sw").write_text(f"workflow w\n{FLOW}")

    refused = swc("explain", "w.sw", "planning", "Bash", "ls && touch a")
    allowed = swc("explain", "w.sw", "implementing", "Edit", "db/1.sql", "--json")
    typo = swc("explain", "w.sw", "planing", "Read")

    assert refused.stdout.startswith("deny: `touch a` is not allowed in `planning`")
    assert "  writes `a`\n" in refused.stdout and not (tmp_path / "a").exists()
    assert {"decision": "allow", "rule": "allow Edit", "interrupt": "schema"}.items() <= json.loads(
        allowed.stdout
    ).items()
    assert typo.returncode == 2 and "Did you mean `planning`?" in typo.stderr
