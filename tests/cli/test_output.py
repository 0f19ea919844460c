"""Output that goes to a terminal, to a reader that has left, or where there is no room."""

import json
import os
import subprocess

import pytest

WORKFLOW = "workflow w\n\nstate a {\n  allow Read\n  on GO -> b\n}\n\nfinal b\n"


def run_into(descriptor, *arguments, cwd, text=""):
    try:
        return subprocess.run(
            ["swc", *arguments],
            cwd=cwd,
            input=text,
            stdout=descriptor,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
    finally:
        os.close(descriptor)


@pytest.mark.parametrize("command", ["check", "graph", "build"])
def test_a_closed_pipe_ends_a_command_quietly(tmp_path, command):
    (tmp_path / "w.sw").write_text(WORKFLOW)
    reader, writer = os.pipe()
    os.close(reader)

    result = run_into(writer, command, "w.sw", cwd=tmp_path)

    assert (result.returncode, result.stderr) == (1, "")


@pytest.mark.parametrize("command", ["rule", "schema", "--help"])
def test_output_that_cannot_be_written_is_an_error_of_one_line(tmp_path, command):
    result = run_into(os.open(os.devnull, os.O_RDONLY), command, cwd=tmp_path)

    assert (result.returncode, result.stderr) == (2, "error: Bad file descriptor\n")


def test_a_comment_reaches_a_pipe_as_it_is_and_a_terminal_as_escapes(tmp_path, swc):
    text = f"# \x1b[2J\n{WORKFLOW}"
    screen, terminal = os.openpty()

    run_into(os.dup(terminal), "fmt", "-", cwd=tmp_path, text=text)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)

    assert shown.startswith(b"# \\x1b[2J")
    assert swc("fmt", "-", input=text).stdout == text


def test_what_a_server_behind_the_gateway_says_reaches_a_terminal_as_escapes(tmp_path):
    server = {"command": "sh", "args": ["-c", r"printf '\033[2Jé\n' >&2"]}
    (tmp_path / "servers.json").write_text(json.dumps({"mcpServers": {"loud": server}}))
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages)
    screen, terminal = os.openpty()

    command = ["swc", "serve", "--servers", "servers.json"]
    subprocess.run(command, cwd=tmp_path, input=lines.encode(), stderr=terminal, check=True)
    os.set_blocking(screen, False)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)

    assert "\\x1b[2Jé" in shown.decode()


def test_what_the_encoding_lacks_is_escaped_in_any_command(tmp_path, swc):
    (tmp_path / "old.sw").write_text(WORKFLOW)
    (tmp_path / "new.sw").write_text(WORKFLOW.replace("GO", "完了"), encoding="utf-8")

    result = swc("diff", "old.sw", "new.sw", env={**os.environ, "PYTHONIOENCODING": "cp1252"})

    assert result.stderr == ""
    assert "\\u5b8c" in result.stdout


def test_the_language_server_ends_quietly(swc):
    messages = (
        '"id":1,"method":"initialize","params":{"capabilities":{}}',
        '"id":2,"method":"shutdown"',
        '"method":"exit"',
    )
    bodies = [f'{{"jsonrpc":"2.0",{each}}}' for each in messages]

    done = swc("lsp", input="".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies))

    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    "words", [["status", "a\u202e\x1b[2J"], ["--a\u202e"], ["check", "--format", "\u202e"]]
)
def test_a_complaint_about_usage_shows_control_characters_as_escapes(swc, words):
    result = swc(*words)

    assert result.returncode == 2
    assert "\\u202e" in result.stderr
    assert not {"\u202e", "\x1b"} & set(result.stderr)
