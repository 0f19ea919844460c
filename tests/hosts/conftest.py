import json
import os
import shutil
import subprocess

import pytest

from swc.running import open_runs
from swc_runtime.hosts.hook import answer


class Project:
    """A git repository whose hooks are answered in this process."""

    def __init__(self, root):
        self.root = root
        self.write("calc.py", "one\ntwo\n")
        self.write("tests/test_calc.py", "assert True\n")
        (root / ".swc").mkdir()
        subprocess.run("git init -q && git add .", shell=True, cwd=root, check=True)

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def start(self, rules, session="s1", more=""):
        """Start a workflow whose state `work` has these rules."""
        self.write(
            ".swc/workflows/job.sw",
            f"workflow job\nstate work {{\n{rules}\non DONE -> done\n}}\nfinal done\n{more}",
        )
        with self.runs() as runs:
            runs.start("job", session=session)

    def runs(self):
        return open_runs(str(self.root))

    def hook(self, host, payload):
        raw = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        return json.loads(answer(host, raw, open_runs) or "null")

    def event(self, name, session="s1", **fields):
        """Return a payload as Claude Code and Codex send them."""
        return {"hook_event_name": name, "session_id": session, "cwd": str(self.root), **fields}

    def before(self, tool, arguments, **fields):
        return self.event("PreToolUse", tool_name=tool, tool_input=arguments, **fields)


@pytest.fixture(autouse=True)
def no_host_settings(tmp_path_factory, monkeypatch):
    """Keep away the user's own hosts, and the variables of any host that runs these tests."""
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("user")))
    for name in [
        each for each in os.environ if each.startswith(("CLAUDE", "CODEX", "OPENCODE", "PI_", "XDG_"))
    ]:
        monkeypatch.delenv(name)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project(tmp_path)


@pytest.fixture
def only_swc(tmp_path_factory, monkeypatch):
    """Return the one folder on the PATH, which holds swc and git and no host."""
    folder = tmp_path_factory.mktemp("bin")
    for name in ("swc", "git"):
        (folder / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(folder))
    return folder
