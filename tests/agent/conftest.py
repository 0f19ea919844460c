"""A small project with a real store, and a scripted Ollama."""

import json
from functools import cache

import pytest

from swc.canonical.emit import emit
from swc.compiler import compile_text
from swc.running import open_runs
from swc_runtime.agent.conversation import Conversation
from swc_runtime.agent.crew import Settings
from swc_runtime.agent.loop import work
from swc_runtime.agent.models import Choice, Models
from swc_runtime.agent.tools.use import use_builtin
from swc_runtime.engine.loading import load
from swc_runtime.runs.history import entry_record
from swc_runtime.runs.trust import workflow_texts
from swc_runtime.runs.types import Caller
from tests.agent.scripted import ScriptedOllama


@cache
def built(source):
    compiled = compile_text(source)
    assert compiled.ok, compiled.errors
    return json.dumps(emit(compiled.program))


class Site:
    def __init__(self, root, ollama):
        self.root, self.ollama = root, ollama
        (root / ".swc").mkdir(parents=True)
        self.write("calc.py", "def add(a, b):\n    return a - b\n")
        self.runs = open_runs(str(root))

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def start(self, source):
        document = json.loads(built(source))
        self.runs.trust(workflow_texts(load(document)))
        self.caller = Caller(run=self.runs.start_built(document, session="test"))

    def allow(self, rules):
        self.start(f"workflow w\nstate s {{\n{rules}\non DONE -> done\n}}\nfinal done\n")

    def use(self, tool, **arguments):
        return use_builtin(self.runs, self.caller, tool, arguments)

    def work(self, script, *, choice=None, routing=None, **settings):
        self.ollama.script = script
        models = Models(Choice("usual", self.ollama.url, **choice or {}), routing or {})
        return work(self.runs, self.caller.run, Conversation("Mend add."), Settings(models, **settings))

    def log(self, event):
        entries = self.runs.store.log(self.caller.run, limit=10**6)
        return [entry_record(self.caller.run, each) for each in entries if each.event == event]


@pytest.fixture
def ollama():
    with ScriptedOllama() as server:
        yield server


@pytest.fixture
def site(tmp_path, ollama):
    made = Site(tmp_path.resolve() / "project", ollama)
    with made.runs:
        yield made
