"""The loop against a scripted Ollama."""

import json
import sys
import threading

import jsonschema
import pytest

from swc_runtime.agent.loop import run_state
from swc_runtime.agent.replies import calls_in
from swc_runtime.runs.types import Caller
from tests.agent.scripted import CutOff, Failure, call, offered, send

BUGFIX = """workflow fix
evidence fixed = "grep -q 'a + b' calc.py"
on GIVE_UP -> failed
state planning {
  "Find the cause."
  allow Read, Grep
  limit 4 calls
  on READY -> editing
}
state editing {
  model "coder"
  allow Read, Edit
  on DONE -> completed if fixed
}
final completed
failure failed
"""
READ = call("Read", file_path="calc.py")
FIX = call("Edit", file_path="calc.py", old_string="a - b", new_string="a + b")
FINISH = [send("READY"), FIX, send("DONE")]
both_modes = pytest.mark.parametrize("mode", ["native", "schema"])


@both_modes
def test_a_model_is_held_to_the_workflow_up_to_its_final(site, ollama, mode):
    site.start(BUGFIX)
    outcome = site.work([READ, FIX, send("READY"), send("DONE"), FIX, send("DONE")], mode=mode)
    assert (outcome.status, outcome.steps, outcome.tokens) == ("completed", 6, 660)
    assert "2\t    return a - b" in ollama.told(1)
    assert "Edit is not available in `planning`" in ollama.told(2)
    assert ollama.told(3).count("is in `editing`") == 1
    assert "fixed is false" in ollama.told(4)
    assert [*offered(ollama.requests[0])] == ["Read", "Grep", "swc_transition"]
    assert [*offered(ollama.requests[3])] == ["Read", "Edit", "swc_transition"]
    assert [each["model"] for each in ollama.requests] == ["usual"] * 3 + ["coder"] * 3
    assert all(each["truncate"] is False for each in ollama.requests)
    for earlier, later in zip(ollama.requests, ollama.requests[1:], strict=False):
        assert later["messages"][: len(earlier["messages"])] == earlier["messages"]


def test_the_schema_admits_only_the_states_tools_events_and_claims(site, ollama):
    site.start(BUGFIX.replace("on GIVE_UP", 'claim risk: "low" | "high"\non GIVE_UP'))
    site.work(list(FINISH), mode="schema")
    fits = jsonschema.Draft202012Validator(ollama.requests[0]["format"]).is_valid
    assert all(fits(each._asdict()) for each in (READ, send("READY", risk="low"), send("GIVE_UP")))
    wrong = (FIX, send("DONE"), send("READY", risk="none"), send("READY", fixed=True), call("Read"))
    assert not any(fits(each._asdict()) for each in wrong)


@both_modes
def test_a_spent_limit_leaves_only_events(site, ollama, mode):
    site.start(BUGFIX)
    site.work([*(call("Grep", pattern=each) for each in "abcd"), *FINISH], mode=mode)
    assert [*offered(ollama.requests[4])] == ["swc_transition"]


def test_a_read_loop_is_broken(site, ollama):
    site.start(BUGFIX.replace("limit 4 calls", ""))
    site.work([READ, READ, READ, call("Grep", pattern="add"), *FINISH])
    assert "a - b" not in ollama.told(2)
    assert ["Read" in offered(each) for each in ollama.requests[:5]] == [True, True, True, False, True]


@pytest.mark.parametrize(
    "text",
    [
        'I will look.\n```json\n{"name": "Read", "arguments": {"file_path": "a"}}\n```',
        '<tool_call>{"name": "Read", "arguments": "{\\"file_path\\": \\"a\\"}"}</tool_call>',
        '<think>{"name": "Bash", "arguments": {}}</think>[{"tool": "Read", "file_path": "a"}]',
        '{"tool_calls": [{"name": "Read", "args": {"file_path": "a"}}]}',
        '{"type": "function", "function": {"name": "Read", "parameters": {"file_path": "a"}}}',
        "<function=Read>\n<parameter=file_path>\na\n</parameter>\n</function>",
        'The package is {"name": "left-pad"}.\nRead(file_path="a")',
        '[TOOL_CALLS]Read[ARGS]{"file_path": "a"}',
        '<function=Read>{"file_path": "a"}</function>',
        'Thought: look.\nAction: Read\nAction Input: {"file_path": "a"}',
        "{'name': 'Read', 'arguments': {'file_path': 'a'}}",
        '```python\nread_file("b")\nRead(\n    file_path="a",\n)\n```',
        'Read({"file_path": "a"})',
        'Read("a")',
    ],
)
def test_calls_written_as_text_are_recovered(text):
    assert calls_in(text, ["Read", "Bash"]) == [("Read", {"file_path": "a"})]


def test_a_call_within_an_argument_is_only_text():
    found = calls_in('Write(file_path="a", content="""\nBash("ls")\n""")', ["Write", "Bash"])
    assert found == [("Write", {"file_path": "a", "content": '\nBash("ls")\n'})]
    assert calls_in('Write(file_path="a", content="""\nBash("ls")\n', ["Write", "Bash"]) == []


WRITTEN = {"file_path": "a", "content": "one\x85two"}


def said(arguments, **more):
    return {"message": {"tool_calls": [{"function": {"name": "Write", "arguments": arguments}}]}, **more}


@pytest.mark.parametrize(
    "body",
    [
        json.dumps(said(WRITTEN, done=True), ensure_ascii=False),
        json.dumps(said(WRITTEN), indent=2),
        json.dumps(said(json.dumps(WRITTEN), done=False)) + '\r\n\r\n{"done": true}\r\n',
    ],
)
def test_a_reply_is_read_in_the_shapes_that_proxies_give_it(site, body):
    site.allow("allow Write")
    unfinished = json.dumps(said({"file_path": "b", "content": ""}, done=False))
    assert site.work([unfinished.encode(), body.encode(), send("DONE")]).status == "completed"
    assert site.read("a") == WRITTEN["content"]
    assert not (site.root / "b").exists()


def test_odd_calls_get_an_answer_and_do_no_harm(site, ollama):
    site.start(BUGFIX)
    odd = [
        '{"name": "read_file", "arguments": {"path": "calc.py"}}',
        call("WebFetch", url="nowhere"),
        call("swc_transition", event=["READY"]),
        '{"name": "swc_transition", "arguments": {"event": "READY", "data": {"n": NaN, "s": "\\ud800"}}}',
        call("Write", file_path=3),
    ]
    assert site.work([*odd, '{"transition": "READY"}', [FIX, send("DONE"), FIX]]).status == "completed"
    assert "a - b" in ollama.told(1)
    assert [each["tool"] for each in site.log("guard_blocked")] == ["WebFetch", "Write"]
    assert len(site.log("tool_call")) == 2


@both_modes
def test_the_task_and_the_state_outlast_a_full_context(site, ollama, mode):
    site.start(BUGFIX.replace("limit 4 calls", ""))
    site.write("long.txt", "".join(f"line {n} {'x' * 50}\n" for n in range(3000)))
    reads = [call("Read", file_path="long.txt", offset=20 * n + 1) for n in range(60)]
    huge = call("Write", file_path="a", content="y" * 50_000)
    outcome = site.work([*reads, huge, *FINISH], mode=mode, choice={"num_ctx": 2048}, max_steps=99)
    assert outcome.status == "completed"
    for request in ollama.requests[:61]:
        assert "Mend add." in request["messages"][1]["content"]
        assert any("Find the cause." in each["content"] for each in request["messages"])
    assert (
        max(sum(len(str(each)) for each in request["messages"]) for request in ollama.requests) < 2048 * 3.5
    )
    assert "line 1180 " in ollama.told(60)


def test_a_prompt_that_ollama_finds_too_long_is_trimmed_or_else_reported(site, ollama):
    too_long = Failure(400, "the input length exceeds the context length")
    site.start(BUGFIX)
    site.write("long.txt", "word\n" * 900)
    outcome = site.work([call("Read", file_path="long.txt"), too_long, send("READY"), *[too_long] * 30])
    assert len(str(ollama.requests[2])) < len(str(ollama.requests[1]))
    assert (outcome.status, outcome.state) == ("error", "editing")
    assert "num_ctx" in outcome.message


@pytest.mark.parametrize(
    ("replies", "status", "words"),
    [
        ([Failure(404, "model 'usual' not found")], "error", "ollama pull usual"),
        ([Failure(400, "usual does not support tools")], "error", "--tool-mode schema"),
        ([Failure(500, "the runner crashed")] * 3, "error", "the runner crashed"),
        ([""] * 3, "stuck", "empty"),
        ([CutOff('{"name": "Read", "argu')] * 3, "stuck", "num_predict"),
    ],
)
def test_trouble_ends_in_a_clear_message_and_the_run_goes_on_later(site, ollama, replies, status, words):
    site.start(BUGFIX)
    outcome = site.work(list(replies), mode="native")
    assert (outcome.status, len(ollama.requests)) == (status, len(replies))
    assert words in outcome.message == site.log("agent_failed")[0]["error"]
    assert site.work(["", Failure(500, "busy"), *FINISH], mode="native").status == "completed"


@pytest.mark.parametrize("start", [[Failure(400, "usual does not support tools")], ["Sure!"] * 3, []])
def test_auto_falls_back_to_the_schema(site, ollama, start):
    ollama.shown["capabilities"] = ["completion", *["tools"] * bool(start)]
    site.start(BUGFIX)
    assert site.work([*start, *FINISH]).status == "completed"
    assert ["format" in each for each in ollama.requests[: len(start) + 1]] == [*[False] * len(start), True]


def test_routing_outranks_the_workflow_and_the_context_is_capped(site, ollama):
    site.start(BUGFIX)
    site.work(list(FINISH), routing={"editing": {"model": "big", "temperature": 0, "num_ctx": 10**6}})
    assert ollama.requests[1]["model"] == "big"
    assert ollama.requests[1]["options"] == {"temperature": 0, "num_ctx": 32768, "num_predict": 4096}


FORK = """workflow both
allow Read
state scoping { on SPLIT -> fork JOIN { left: one -> a, right: two -> b } then summing }
state one { on OK -> a }
state two { on OK -> b }
state summing { on DONE -> done }
final a
final b
final done
"""


def in_fork(branch_reply):
    def script(request):
        state = request["messages"][-1]["content"].split("is in `")[1].partition("`")[0]
        return {"scoping": send("SPLIT"), "summing": send("DONE")}.get(state) or branch_reply(state)

    return script


def test_branches_work_at_once_and_report_to_the_trunk(site, ollama):
    site.start(FORK.replace("JOIN", "all"))
    meeting = threading.Barrier(2, timeout=20)

    def reply(state):
        meeting.wait()
        return send("OK", rationale=f"found in {state}")

    assert site.work(in_fork(reply)).status == "completed"
    assert "found in one" in ollama.told(-1)
    assert "found in two" in ollama.told(-1)


def test_a_race_does_not_wait_for_its_loser(site):
    site.start(FORK.replace("JOIN", "any"))
    over = threading.Event()
    outcome = site.work(in_fork(lambda state: send("OK") if state == "one" or over.wait(20) else ""))
    over.set()
    assert outcome.status == "completed"
    assert [each.get("branch") for each in site.log("transition")] == [None, "left", None]


def test_a_callee_and_an_otherwise_are_worked_like_any_state(site, ollama):
    site.write("inner.sw", "workflow inner\nstate t { allow Glob\n otherwise -> ok }\nfinal ok")
    outer = site.write("outer.sw", "workflow outer\nstate s { on GO -> call inner then done }\nfinal done")
    site.caller = Caller(run=site.runs.start(str(outer), session="test"))
    assert site.work([send("GO"), send("OTHERWISE")]).status == "completed"
    assert offered(ollama.requests[1])["swc_transition"]["properties"]["event"]["enum"] == ["OTHERWISE"]


def test_an_edit_that_fires_an_interrupt_lands_and_is_briefed(site, ollama):
    site.start(
        'workflow w\ninterrupt review on "calc.py" -> checking\n'
        "state s { allow Edit\n on DONE -> done }\n"
        "state checking { allow Read\n on OK -> return }\nfinal done"
    )
    assert site.work([FIX, send("OK"), send("DONE")]).status == "completed"
    assert "a + b" in site.read("calc.py")
    assert [*offered(ollama.requests[1])] == ["Read", "swc_transition"]


@pytest.mark.parametrize("command", ["pause", "stop"])
def test_a_run_that_a_person_halts_admits_no_late_call(site, command):
    site.start(BUGFIX)

    def reply(request):
        getattr(site.runs, command)(site.caller)
        return FIX

    assert site.work(reply, on_question="return").status == {"pause": "waiting", "stop": "stopped"}[command]
    assert "a - b" in site.read("calc.py")


def test_one_state_is_handed_over_and_back(site, ollama):
    site.start(BUGFIX)
    ollama.script = [READ, [send("READY", rationale="A minus."), FIX]]
    result = run_state(site.runs, site.caller.run, "Look.", model="m", url=f"{ollama.url}/v1")
    assert [result[key] for key in ("status", "from", "to", "reply")] == [
        "moved",
        "planning",
        "editing",
        "A minus.",
    ]
    assert "a - b" in site.read("calc.py")


SERVER = """
from mcp.server.mcpserver import MCPServer
server = MCPServer("notes")
@server.tool()
def find(word: str, limit: int | None = None) -> str:
    "Find a note."
    return f"a note on {word}"
@server.tool()
def erase() -> str:
    return "erased"
server.run()
"""


def test_a_real_mcp_server_is_reached_through_the_judge_once_trusted(site, ollama):
    site.write("notes.py", SERVER)
    site.write(
        ".swc/config.toml", f'[servers.notes]\ncommand = {json.dumps(sys.executable)}\nargs = ["notes.py"]'
    )
    site.allow("allow mcp__notes__find")
    site.work([])
    assert "swc trust" in site.log("server_failed")[0]["error"]
    site.runs.trust_project()
    site.work([call("notes__find", word="bugs"), call("mcp__notes__erase"), send("DONE")], mode="schema")
    assert [*offered(ollama.requests[1])] == ["mcp__notes__find", "swc_transition"]
    assert "Find a note." in ollama.told(1)
    assert "a note on bugs" in ollama.told(2)
    assert [each["tool"] for each in site.log("guard_blocked")] == ["mcp__notes__erase"]
