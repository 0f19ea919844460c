"""The hook on Claude Code and Codex, mostly as the process that they start."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from swc_runtime.runs.types import Caller

CASES = [json.loads(line) for line in (Path(__file__).parent.parent / "cases/shell.jsonl").open()]
POLICIES = {
    "readonly": "allow Read, Grep, Glob, Bash",
    "tests": 'allow Read, Bash("pytest", "python -m pytest", "npm test", "cargo test", '
    '"git status", "git diff")',
    "write": "allow Read, Edit, Write, Bash",
    "secrets": "allow Read, Edit, Write, Bash\nhide PROD_DB_URL",
}


def decision(answer):
    return answer["hookSpecificOutput"]["permissionDecision"] if answer else None


def reason(answer):
    return answer["hookSpecificOutput"]["permissionDecisionReason"]


def context(answer):
    return answer["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("policy", POLICIES)
def test_every_shell_case_through_the_real_entry(project, swc, policy):
    """The lines are only judged, never run. A refusal follows each, since no objection prints nothing."""
    project.start(POLICIES[policy])
    cases = [case for case in CASES if case["policy"] == policy]
    payloads = [
        each for case in cases for each in (project.before("Bash", {"command": case["command"]}), "end")
    ]

    printed = swc(
        "hook", "claude-code", "--lines", input="".join(json.dumps(each) + "\n" for each in payloads)
    )

    answers, wrong = iter(map(json.loads, printed.stdout.splitlines())), []
    for case in cases:
        answer = next(answers)
        is_silent = "the payload is not a JSON object" in reason(answer)
        if not is_silent:
            next(answers)
        if is_silent != (case["expect"] == "allow"):
            wrong.append((case["command"], case["expect"], reason(answer)))
    assert cases
    assert wrong == []


def test_32_hooks_racing_for_5_calls_admit_5(project):
    project.start("allow Read\nlimit 5 calls")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    hooks = [subprocess.Popen(["swc", "hook", "claude-code"], **pipes) for _ in range(32)]
    payload = json.dumps(project.before("Read", {"file_path": "calc.py"}, tool_use_id="same")).encode()

    for hook in hooks:
        hook.stdin.write(payload)
    for hook in hooks:
        hook.stdin.close()
    answers = [json.loads(hook.stdout.read() or "null") for hook in hooks]

    assert [hook.wait() for hook in hooks] == [0] * 32
    assert answers.count(None) == 5
    assert all("5 calls" in reason(answer) for answer in answers if answer)


def test_the_hook_loads_only_what_it_needs(project, monkeypatch):
    project.start("allow Read, Bash")
    code = "import os, sys; from swc.hook import main; os._exit = lambda _: print(*sys.modules); main()"
    payload = json.dumps(project.before("Bash", {"command": "git status | head -3"}))

    # An editable install loads much of its own at start-up, which would hide the same imports of ours.
    folders = [Path(find_spec(name).origin).parents[1] for name in ("swc", "swc_runtime", "tree_sitter")]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, folders)))

    def loaded(code):
        done = subprocess.run(
            [sys.executable, "-S", "-c", code], input=payload, capture_output=True, text=True, check=True
        )
        return set(done.stdout.split())

    floor = loaded(
        "import contextlib, gc, importlib.machinery, json, os, sqlite3, sys, typing; print(*sys.modules)"
    )
    more = loaded(code) - floor

    assert {name for name in more if name.split(".")[0] == "swc"} == {"swc", "swc.hook", "swc.running"}
    assert {name.split(".")[0] for name in more} - {"swc", "swc_runtime"} <= {
        "_blake2",
        "binascii",
        "tree_sitter",
        "tree_sitter_bash",
    }


def test_a_refusal_redirects_and_no_objection_is_silence(project, swc):
    project.start("allow Read\non READY -> fixing", more="state fixing {\nallow Edit\non DONE -> done\n}\n")
    edit = project.before("Edit", {"file_path": "calc.py", "old_string": "one", "new_string": "1"})

    refused = json.loads(swc("hook", input=json.dumps(edit)).stdout)
    swc("send", "READY")
    admitted = swc("hook", input="\ufeff" + json.dumps(edit))

    assert set(refused) == {"hookSpecificOutput"}
    assert set(refused["hookSpecificOutput"]) == {
        "hookEventName",
        "permissionDecision",
        "permissionDecisionReason",
    }
    assert decision(refused) == "deny"
    assert "READY" in reason(refused)
    assert (admitted.returncode, admitted.stdout, admitted.stderr) == (0, "", "")


@pytest.mark.parametrize("host", [None, "claude-code", "codex", "cursor", "opencode", "pi"])
@pytest.mark.parametrize(
    "raw", [b"", b"{", b"[]", b"{}", b"\xff\xfe\xfd", b"[" * 100_000], ids=lambda raw: repr(raw[:5])
)
def test_a_malformed_payload_is_refused(project, host, raw):
    answer = json.dumps(project.hook(host, raw))

    assert '"deny"' in answer
    assert "swc doctor" in answer


@pytest.mark.parametrize(
    "damage",
    [
        {"session_id": None},
        {"tool_name": 7},
        {"tool_input": "ls"},
        {"tool_input": {}},
        {"tool_input": {"command": 1}},
    ],
)
def test_a_call_with_a_part_missing_is_refused(project, damage):
    project.start("allow Read, Bash")

    assert decision(project.hook("claude-code", project.before("Bash", {"command": "ls"}) | damage)) == "deny"


def test_a_damaged_store_refuses_calls_and_still_lets_the_person_prompt(project):
    project.start("allow Read")
    for path in Path(os.environ["SWC_HOME"]).glob("runs.db*"):
        path.write_bytes(b"not a database" * 500)

    refused = project.hook("claude-code", project.before("Read", {"file_path": "calc.py"}))
    prompted = project.hook("claude-code", project.event("UserPromptSubmit", prompt="help"))

    assert "damaged" in reason(refused)
    assert list(prompted) == ["systemMessage"]


def test_a_payload_past_the_limit_is_refused(project):
    call = project.before("Write", {"file_path": "big.txt", "content": "x" * (64 << 20)})

    assert "larger than 64 MiB" in reason(project.hook("claude-code", call))


def test_a_malformed_stop_does_not_keep_the_agent_going(project):
    assert list(project.hook("claude-code", {"hook_event_name": "Stop"})) == ["systemMessage"]


def test_the_plugins_hook_and_the_projects_count_a_call_once(project, monkeypatch):
    project.start("allow Read\nlimit 1 call")
    read = project.before("Read", {"file_path": "calc.py"}, tool_use_id="1")

    assert project.hook("claude-code", read) is None
    monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", "plugin")
    assert project.hook("claude-code", read) is None
    assert decision(project.hook("claude-code", read | {"tool_use_id": "2"})) == "deny"


def test_an_unknown_host_blocks(swc):
    done = swc("hook", "claud", input="{}")

    assert (done.returncode, done.stdout) == (2, "")
    assert "claude-code" in done.stderr


def test_only_a_host_that_shows_the_question_is_told_to_ask(project, monkeypatch):
    project.start('allow Read\nask Bash("git push")')
    push = project.before("Bash", {"command": "git push"})

    assert decision(project.hook("claude-code", push)) == "ask"
    assert "swc approve" in reason(project.hook("codex", push))
    assert decision(project.hook(None, push | {"turn_id": "1"})) == "deny"
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "sdk-cli")
    assert decision(project.hook("claude-code", push)) == "deny"


def test_a_session_is_held_in_any_folder_tool_or_subagent_and_another_is_not(
    project, tmp_path_factory, monkeypatch
):
    project.start("allow Read")
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    monkeypatch.chdir(elsewhere)
    command = {"command": f"touch {project.root}/new"}

    assert decision(project.hook("codex", project.before("Bash", command, cwd=str(elsewhere)))) == "deny"
    assert decision(project.hook("claude-code", project.before("Monitor", command))) == "deny"
    assert decision(project.hook("claude-code", project.before("Bash", command, agent_id="a"))) == "deny"
    assert project.hook("claude-code", project.before("Bash", command, session="s2")) is None


def test_each_file_of_a_patch_is_judged(project):
    project.start('allow Edit, Write\ndeny Edit("tests/**")')
    first = "*** Begin Patch\n*** Update File: calc.py\n@@\n-one\n+1\n"
    second = "*** Update File: tests/test_calc.py\n@@\n-assert True\n+pass\n"

    def patch(text):
        return project.hook("codex", project.before("apply_patch", {"command": f"{text}*** End Patch\n"}))

    assert patch(first) is None
    assert "tests/test_calc.py" in reason(patch(first + second))


def test_a_patch_sent_through_codexs_shell_counts_once(project):
    project.start("allow Edit, Write\nlimit 1 call")
    patch = "*** Begin Patch\n*** Add File: new.py\n+1\n*** End Patch"
    outer = project.before("Bash", {"command": f"apply_patch <<'EOF'\n{patch}\nEOF"}, tool_use_id="1")
    inner = project.before("apply_patch", {"command": patch}, tool_use_id="2", parent_tool_use_id="1")

    assert [project.hook("codex", each) for each in (outer, inner)] == [None, None]
    assert decision(project.hook("codex", project.before("apply_patch", {"command": patch}))) == "deny"


def test_the_agent_is_briefed_and_reminded_once(project):
    project.start('"Mind the gap."\nallow Read')

    for event in (
        project.event("UserPromptSubmit", prompt="go"),
        project.event("SessionStart", source="compact"),
    ):
        assert "Mind the gap." in context(project.hook("claude-code", event))
    assert project.hook("claude-code", project.event("Stop", stop_hook_active=True)) is None
    assert project.hook("claude-code", project.event("Stop"))["decision"] == "block"
    assert project.hook("claude-code", project.event("Stop")) is None


def test_only_a_persons_prompt_lifts_the_lock_after_a_final(project, swc):
    project.start("allow Write")
    swc("send", "DONE")
    write = project.before("Write", {"file_path": "new.py", "content": ""})

    project.hook("claude-code", project.event("UserPromptSubmit", prompt="<task-notification>\n..."))
    project.hook("claude-code", project.event("UserPromptSubmit", prompt="wake up", source="loop_wakeup"))
    assert decision(project.hook("claude-code", write)) == "deny"
    project.hook("claude-code", project.event("UserPromptSubmit", prompt="thanks"))
    assert project.hook("claude-code", write) is None


def test_a_cleared_sessions_run_goes_to_the_next(project):
    project.start("allow Read")

    project.hook("claude-code", project.event("SessionEnd", reason="clear"))
    project.hook("claude-code", project.event("UserPromptSubmit", session="s2", prompt="go on"))

    with project.runs() as runs:
        assert runs.find(Caller()).session == "s2"


def test_results_count_toward_bytes(project):
    project.start("allow Read\nlimit 100 bytes")
    read = project.before("Read", {"file_path": "calc.py"}, tool_use_id="1")
    response = {"type": "text", "file": {"filePath": "calc.py", "content": "é" * 30}}

    project.hook("claude-code", read)
    project.hook("claude-code", read | {"hook_event_name": "PostToolUse", "tool_response": response})

    with project.runs() as runs:
        assert runs.get_state(Caller())["limits_left"] == {"bytes": 40}


def test_the_person_is_told_of_a_model_that_is_not_in_use(project):
    project.start('allow Read\nmodel "anthropic/haiku"')

    def note(model):
        return project.hook("codex", project.event("UserPromptSubmit", prompt="go", model=model)).get(
            "systemMessage"
        )

    assert "`work` wants the model haiku" in note("claude-opus-5")
    assert note("claude-haiku-5") is None


def test_claude_codes_shell_gets_the_states_environment(project, monkeypatch, swc):
    project.start('allow Read\nhide SECRET_*\nenv MODE = "it\'s $(safe)"')
    monkeypatch.setenv("SECRET_KEY", "shown")
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(project.root / ".git/env"))
    project.hook("claude-code", project.event("SessionStart", source="startup"))

    def shell():
        project.hook("claude-code", project.before("Bash", {"command": "ls"}))
        return subprocess.check_output(["sh", "-c", '. .git/env; echo "$MODE/$SECRET_KEY"'], text=True)

    assert shell() == "it's $(safe)/\n"
    swc("stop")
    assert shell() == "/shown\n"


def test_slash_start_sets_a_project_up_and_replaces_no_live_run(project):
    (project.root / ".swc").rmdir()

    first, second = (
        project.hook(
            "claude-code", project.event("UserPromptSubmit", prompt=f"/swc start {name} and be quick")
        )
        for name in ("bugfix", "review")
    )

    assert "started `bugfix`" in first["systemMessage"]
    assert "`planning`" in context(first)
    assert "started nothing" in second["systemMessage"]
