"""A small project on disk, and the policies under which calls are judged in it."""

import subprocess

import pytest

from swc_runtime.effects.calls import effects_of
from swc_runtime.engine.automaton import Rule, State
from swc_runtime.engine.decision import decide
from swc_runtime.engine.effects import ToolCall


def _rules(*tools):
    return tuple(map(Rule, tools))


_WRITE = State("write", allow=_rules("Read", "Edit", "Write", "Bash"))
_TESTS = ("pytest", "python -m pytest", "npm test", "cargo test", "git status", "git diff")
POLICIES = {
    "readonly": State("readonly", allow=_rules("Read", "Grep", "Glob", "Bash")),
    "tests": State("tests", allow=(Rule("Read"), Rule("Bash", _TESTS))),
    "write": _WRITE,
    "secrets": _WRITE._replace(hide=("PROD_DB_URL",)),
    "no-env": _WRITE._replace(deny=(Rule("Read", (".env*",)),)),
    "frozen-tests": _WRITE._replace(deny=(Rule("Edit", ("tests/**",)),)),
    "open": State("open", allow=_rules("*"), deny=(Rule("Edit", ("tests/**",)), Rule("Read", (".env*",)))),
}
FILES = {
    ".gitignore": ".env\nbuild/\n",
    ".env": "KEY=1\n",
    ".swc/config.toml": "",
    "README.md": "# Demo\n",
    "pyproject.toml": "",
    "src/app.py": "one\ntwo\nthree\n",
    "src/a.py": "a\n",
    "tests/test_app.py": "def test(): ...\n",
    "backend/main.py": "",
    "web/package.json": "{}\n",
    "build/out.txt": "",
    "fix.patch": "--- a/src/app.py\n+++ b/src/app.py\n@@ -1 +1 @@\n-one\n+1\n",
    "tests.patch": "--- a/tests/test_app.py\n+++ b/tests/test_app.py\n@@ -1 +1 @@\n-def test(): ...\n+\n",
}


class Project:
    def __init__(self, root):
        self.root = root
        for name, text in FILES.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        for command in (
            "init -q",
            "add .",
            "-c user.name=t -c user.email=t@example.invalid commit -qm start",
        ):
            subprocess.run(["git", *command.split()], cwd=root, check=True)

    def effects(self, tool, cwd="", **arguments):
        return effects_of(ToolCall(tool, arguments, str(self.root / cwd)), str(self.root))

    def parts(self, kind, tool, **arguments):
        return [part for part in self.effects(tool, **arguments).parts if isinstance(part, kind)]

    def decide(self, policy, line):
        """Judge a shell line, which is only ever data."""
        return decide(
            POLICIES.get(policy, policy) if isinstance(policy, str) else policy,
            self.effects("Bash", command=line),
        )


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture(scope="module")
def shared_project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("shared") / "project")
