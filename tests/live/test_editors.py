"""Real Neovim and Helix, set up with the very settings that the manual gives."""

import fcntl
import json
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".live" / "editors" / "tools" / "bin"

FLOW = """\
workflow fix
use "shared.sw"
state testing { on `🚀` -> polishng if green }
state polishing {
      allow Edit
  on DONE -> done
}
final done
failure failed
prove done requires green
"""
SHARED = 'evidence green = "pytest -q"\ndeny Read(".env")\non GIVE_UP -> failed\n'


def settings(language):
    manual = (ROOT / "docs" / "editors.md").read_text(encoding="utf-8")
    return re.search(f"```{language}\n(.*?)```", manual, re.DOTALL)[1]


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    (folder / ".swc").mkdir(parents=True)
    (folder / "fix.sw").write_bytes(FLOW.replace("\n", "\r\n").encode())
    (folder / "shared.sw").write_text(SHARED)
    return folder


@pytest.fixture
def environment(tmp_path):
    return {"HOME": str(tmp_path), "PATH": os.environ["PATH"], "LANG": "C.UTF-8", "TERM": "xterm-256color"}


def test_a_session_in_neovim(tmp_path, project, environment, swc):
    (tmp_path / "init.lua").write_text(settings("lua"))
    script = Path(__file__).with_name("neovim.lua")
    command = [TOOLS / "nvim", "--headless", "-n", "-u", tmp_path / "init.lua", "-S", script]

    subprocess.run(command, cwd=project, env=environment, stdin=subprocess.DEVNULL, timeout=120, check=True)

    seen = json.loads((project / "seen.json").read_text(encoding="utf-8"))
    assert seen["typo"] == "polishng"
    assert seen["steps"][1] == "2. polishing: DONE -> done"
    assert {"testing", "polishing", "done", "return"} <= set(seen["completions"])
    assert (seen["token"], seen["definition"]) == ("class", "passing")
    assert '  deny Read(".env")  # from shared.sw:2' in seen["hover"]
    assert (project / "shared.sw").read_text() == SHARED.replace("green", "passing")
    saved = (project / "fix.sw").read_bytes()
    assert saved.count(b"\n") == saved.count(b"\r\n") and b"\r\r" not in saved
    assert swc("fmt", "--check", project / "fix.sw").returncode == 0
    assert "1 passed, 0 failed" in swc("test", project / "fix.sw").stdout


def test_helix_shows_a_diagnostic(tmp_path, project, environment):
    (tmp_path / ".config" / "helix").mkdir(parents=True)
    (tmp_path / ".config" / "helix" / "languages.toml").write_text(settings("toml"))
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 40, 160, 0, 0))
    ends = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    command = [TOOLS / "hx", "fix.sw:3:28"]

    with subprocess.Popen(command, cwd=project, env=environment, start_new_session=True, **ends) as helix:
        shown, deadline = b"", time.monotonic() + 60
        while b"undefined-name" not in shown and time.monotonic() < deadline and helix.poll() is None:
            if select.select([screen], [], [], 1)[0]:
                shown += os.read(screen, 65536)
        helix.kill()
    os.close(screen)
    os.close(terminal)

    assert b"undefined-name" in shown
