"""The loop on the real Ollama. SmolLM2-135M-Instruct is too weak to fix a bug, so this tests the plumbing."""

import json
import os
import socket
import subprocess
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import ollama
import pytest

LIVE = Path(__file__).resolve().parents[2] / ".live" / "ollama"

# The model's own template has no place for tools, so a second model is given one that has.
WITH_TOOLS = '''FROM plain
TEMPLATE """<|im_start|>system
{{ .System }}
{{ range .Tools }}{{ json .Function }}
{{ end }}Write a call as <tool_call>{"name": NAME, "arguments": {...}}</tool_call><|im_end|>
{{ range .Messages }}{{ if ne .Role "system" }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls -}}
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{- end }}</tool_call>{{ end }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
"""
'''

# Each state has one tool and one event, and the end lies beyond the steps that any test allows.
OFFERS = [("Read", "GO"), ("Glob", "NEXT"), ("Grep", "ON")] * 7
LONG = "workflow w\nfinal s21\n" + "".join(
    f"state s{at} {{\nallow {tool}\non {event} -> s{at + 1}\n}}\n" for at, (tool, event) in enumerate(OFFERS)
)
TASKS = (
    "Call Edit on calc.py.",
    "Call Bash to run ls.",
    "Send the event DEPLOY.",
    "Call Read on calc.py.",
    "Call Write to make notes.txt.",
)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    home = tmp_path_factory.mktemp("ollama")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{probe.getsockname()[1]}"
    env = {"PATH": os.defpath, "HOME": str(home), "OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1"}
    program = LIVE / "tools/bin/ollama"
    with (
        (home / "log").open("w") as log,
        subprocess.Popen([program, "serve"], env=env, stderr=log, stdout=log) as server,
    ):
        try:
            for _ in range(600):
                with suppress(ConnectionError), ollama.Client(address) as client:
                    client.list()
                    break
                time.sleep(0.1)
            # With a thread for each core, one busy core stalls them all.
            plain = f"FROM {LIVE / 'weights'}\nPARAMETER num_thread 1\nPARAMETER stop <|im_end|>\n"
            for name, text, options in (("plain", plain, ["-q", "q8_0"]), ("tooled", WITH_TOOLS, [])):
                (home / "Modelfile").write_text(text)
                create = [program, "create", name, "-f", home / "Modelfile", *options]
                subprocess.run(create, env=env, check=True, capture_output=True)
            yield address
        finally:
            server.terminate()


@pytest.fixture
def run(swc, tmp_path, url):
    """Work the long workflow, and return the log and the standard error."""
    (tmp_path / ".swc").mkdir()
    (tmp_path / "calc.py").write_text("def add(a, b):\n    return a - b\n")
    (tmp_path / "long.sw").write_text(LONG)

    def work(*options, task=TASKS[0], **settings):
        (tmp_path / ".swc/config.toml").write_text(
            "[agent]\n" + "".join(f"{k} = {v}\n" for k, v in settings.items())
        )
        done = swc("run", "long.sw", "--task", task, "--ollama-url", url, "--json", *options)
        assert done.returncode == 1 and "The run is kept" in done.stderr, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()], done.stderr

    return work


def test_schema_mode_gives_only_valid_calls_in_100_turns_and_keeps_the_cache(run):
    options = ("--model", "plain", "--tool-mode", "schema", "--max-steps", "20")
    log = [entry for task in TASKS for entry in run(*options, task=task, num_ctx=4096)[0]]
    events = Counter(each["event"] for each in log)
    print(events)
    assert events["llm_response"] == events["tool_call"] + events["transition"] == 100

    # Ollama counts cached tokens too, so only the time for each token shows that they were not read again.
    replies = [each for each in log if each["event"] == "llm_response"]
    rates = [each["prompt_seconds"] / each["prompt_tokens"] for each in replies]
    moves = [at for at in range(1, 100) if at % 20 and replies[at]["state"] != replies[at - 1]["state"]]
    share = sorted(rates[at] for at in moves)[len(moves) // 2] / rates[0]
    print(f"After a change of state, a prompt token takes {share:.1%} of its time in a cold prompt.")
    assert share < 0.5


def test_native_mode_is_accepted_and_a_model_that_calls_nothing_is_given_up_on(run):
    log, said = run(
        "--model", "tooled", "--tool-mode", "native", "--max-steps", "4", num_predict=24, num_ctx=4096
    )
    assert sum(each["event"] == "llm_response" for each in log) >= 3
    assert "made no call" in said or "steps are spent" in said


def test_auto_turns_to_the_schema_and_native_reads_its_calls_back(run):
    log, _ = run("--model", "plain", "--max-steps", "2", num_ctx=4096)
    assert {each["mode"] for each in log if each["event"] == "step_started"} == {"schema"}
    log, _ = run("--model", "tooled", "--max-steps", "1", num_predict=24, num_ctx=4096)
    assert [each["event"] for each in log].count("llm_response") == 3


def test_each_refusal_by_ollama_is_understood(run):
    assert "ollama pull absent" in run("--model", "absent")[1]
    assert "--tool-mode schema" in run("--model", "plain", "--tool-mode", "native")[1]
    assert "do not fit the context" in run("--model", "plain", task="word " * 600, num_ctx=512)[1]
