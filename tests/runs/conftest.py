"""A small project with a real store, and an agent's view of it."""

import itertools
import subprocess
from functools import cache

import pytest

from swc.canonical.emit import emit
from swc.compiler import compile_text
from swc.running import open_runs
from swc_runtime.engine.effects import ToolCall
from swc_runtime.engine.loading import load
from swc_runtime.runs.history import entry_record
from swc_runtime.runs.trust import workflow_texts
from swc_runtime.runs.types import Caller

FILES = {
    "calc.py": "def add(a, b):\n    return a - b\n",
    "tests/test_calc.py": "from calc import add\n\n\ndef test_add():\n    assert add(1, 2) == 3\n",
    "db/schema.sql": "create table t (a int);\n",
    ".gitignore": "ignored/\n",
}


@cache
def built(source):
    compiled = compile_text(source)
    assert compiled.ok, compiled.errors
    return emit(compiled.program)


class World:
    def __init__(self, root, *, git=True):
        self.root = root.resolve()
        for path, text in FILES.items():
            self.write(path, text)
        (self.root / ".swc/workflows").mkdir(parents=True)
        if git:
            self.git("init", "-q")
            self.commit()
        self.runs = open_runs(str(self.root))
        self.caller = Caller("session")
        self.ids = (f"call-{n}" for n in itertools.count())

    def git(self, *arguments):
        identity = [
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
            "-c",
            "commit.gpgsign=false",
        ]
        subprocess.run(["git", *identity, *arguments], cwd=self.root, check=True, capture_output=True)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "Change")

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def start(self, source, session="session", **options):
        self.runs.trust(workflow_texts(load(built(source))))
        self.run_id = self.runs.start_built(built(source), session=session, **options)
        return self.run_id

    def call(self, tool, argument=None):
        path = str(self.root / (argument or "calc.py"))
        arguments = {
            "Bash": {"command": argument},
            "Read": {"file_path": path},
            "Edit": {"file_path": path, "old_string": "a", "new_string": "b"},
            "Write": {"file_path": path, "content": "new\n"},
        }
        return ToolCall(tool, arguments.get(tool, {"value": argument}), str(self.root))

    def before(self, tool, argument=None, caller=None, call_id=None, **options):
        call_id = call_id or next(self.ids)
        return self.runs.before_call(caller or self.caller, self.call(tool, argument), call_id, **options)

    def answer(self, *arguments, **options):
        return self.before(*arguments, **options).answer

    def use(self, tool, argument=None, does=lambda: None, **after):
        """Make a whole call, of which `does` is the effect, and return what the agent is told after it."""
        call_id = next(self.ids)
        verdict = self.before(tool, argument, call_id=call_id)
        assert verdict.answer != "deny", verdict.reason
        does()
        return self.runs.after_call(self.caller, self.call(tool, argument), call_id, **after)

    def send(self, event, **data):
        return self.runs.send(self.caller, event, data)

    @property
    def state(self):
        return self.runs.get_state(Caller(run=self.run_id))

    def log(self, *events):
        records = [
            entry_record(self.run_id, entry) for entry in self.runs.store.log(self.run_id, limit=10**6)
        ]
        return [record for record in records if not events or record["event"] in events]


@pytest.fixture
def world(tmp_path):
    made = World(tmp_path)
    with made.runs:
        yield made


@pytest.fixture
def another_world(tmp_path_factory):
    return lambda **options: World(tmp_path_factory.mktemp("project"), **options)
