"""Lists of servers as people keep them for their hosts and editors."""

import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

from swc_runtime.engine.automaton import State
from swc_runtime.gateway.launch import ServerFailure, launch_of
from swc_runtime.gateway.servers import read_servers
from tests.gateway.rig import BACKEND, SWC, call

VS_CODE = """// Saved by the editor.
{
	"inputs": [],
	"servers": {
		"files": {
			"type": "stdio",
			"command": "npx",
			"args": ["${workspaceFolder}${/}文書 と", "${userHome}/notes", "${env:STAGE}", 8080, /* more */],
			"env": {"NAME": "${workspaceFolderBasename}", "STAGE": null},
		},
		"workflow": {"command": "/usr/local/bin/swc", "args": ["serve", "--servers", ".vscode/mcp.json"]},
	},
}
"""


def test_an_editors_file_gives_what_the_editor_would_start(tmp_path, monkeypatch):
    monkeypatch.setenv("STAGE", "test")
    (tmp_path / "mcp.json").write_text(VS_CODE, encoding="utf-8-sig", newline="\r\n")

    ((name, entry),) = read_servers(str(tmp_path / "mcp.json")).items()
    launch = launch_of(name, entry, State(""), "/my project")

    assert launch.argv == ("npx", "/my project/文書 と", f"{os.environ['HOME']}/notes", "test", "8080")
    assert (dict(launch.variables)["NAME"], "STAGE" in dict(launch.variables)) == ("my project", False)


def test_an_editors_name_for_a_hidden_variable_is_hidden_too():
    entry = {"command": "a", "env": {"NOTES": "${userHome}", "ROOT": "${workspaceFolder}"}}
    variables = dict(launch_of("s", entry, State("", hide=("HOME", "work*")), "/p").variables)
    assert ("NOTES" in variables, variables["ROOT"]) == (False, "/p")


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (
            {"command": "a", "env": {"KEY": "${input:api-key}"}},
            r"`\$\{input:api-key\}`, which only an editor",
        ),
        ({"url": "https://a.example/${NOT_SET_ANYWHERE}"}, "NOT_SET_ANYWHERE, which is not set"),
        ({"command": "a", "envFile": ".env"}, "`envFile`"),
        ({"command": "npx -y some/server"}, "`args`"),
    ],
)
def test_what_cannot_be_filled_in_is_named(tmp_path, entry, cause):
    with pytest.raises(ServerFailure, match=cause):
        launch_of("s", entry, State(""), str(tmp_path))


async def test_a_command_may_have_spaces_and_any_script_in_its_path(project):
    script = project.root / project.write("мои tools/run é", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    script.chmod(0o755)
    async with project.client(*project.servers(b={**BACKEND, "command": "мои tools/run é"})) as client:
        assert await call(client, "b__echo", a=1) == {"a": 1}


def test_nothing_reaches_a_terminal_raw(project):
    noise = r"printf '\033]0;title\007 from stderr\n' >&2; printf '\033[2J junk\n'"
    project.servers(s={"command": "sh", "args": ["-c", f"{noise}; sleep 1"]})
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "", "version": ""}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/\x1b[31m"},
        {"id": 2, "method": "tools/call", "params": {"name": "s__\x9b31m"}},
        {"id": 3, "method": "tools/call", "params": {"name": "\x9b31m"}},
    ]
    script = "".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages)
    terminal, its_end = pty.openpty()
    command = [SWC, "serve", "--servers", "servers.json"]
    subprocess.run(
        command, cwd=project.root, input=script.encode(), stdout=its_end, stderr=its_end, check=True
    )
    os.close(its_end)
    shown = b""
    with suppress(OSError), open(terminal, "rb", buffering=0) as screen:
        while more := screen.read(4096):
            shown += more

    assert r"\x1b]0;title\x07 from stderr" in shown.decode()
    assert r"`\u009b31m`" in shown.decode()
    assert shown.decode().replace("\r\n", "").isprintable()
