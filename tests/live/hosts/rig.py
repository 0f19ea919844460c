"""The real hosts, each with a new HOME, a cleared environment and no network but the scripted model."""

import json
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

from tests.live.hosts.enclosed import WITHOUT_NETWORK
from tests.live.hosts.scripted import Use

INSTALL = Path(__file__).resolve().parents[3] / ".live" / "hosts"
SECONDS = 240
PORT = 8765
URL = f"http://127.0.0.1:{PORT}"

BUG, FIX = "return a - b", "return a + b"
TEST = "from calc import add\n\n\ndef test_add():\n    assert add(2, 3) == 5\n"


class Host:
    """A small repository with a failing test, and a host to work in it. `models` are two that it knows."""

    name: str
    models: tuple[str, str]
    settings_file: str
    sabotage = ("PreToolUse", "PreCompact")

    def __init__(self, folder, model):
        self.model, self.project, self.home = model, folder / "project", folder / "home"
        path = [
            Path(sys.executable).parent,
            INSTALL / "node_modules/.bin",
            INSTALL / "tools/bin",
            "/usr/bin",
            "/bin",
        ]
        self.env = {"HOME": str(self.home), "TMPDIR": str(folder / "tmp"), "PATH": ":".join(map(str, path))}
        self.env |= {"SHELL": "/bin/bash", "LANG": "C.UTF-8", "SWC_HOME": str(folder / "state")}
        (folder / "tmp").mkdir()
        self.write(self.home / ".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n")
        self.write("calc.py", f"def add(a, b):\n    {BUG}\n")
        self.write("tests/test_calc.py", TEST)
        self.write("pytest.ini", "[pytest]\npythonpath = .\naddopts = --disable-plugin-autoload\n")
        self.write(".gitignore", "__pycache__/\n.pytest_cache/\n")
        self.configure()
        self.run("sh", "-c", "git init -q && git add . && git commit -qm Begin")

    def write(self, name, content):
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))

    def read(self, name):
        return (self.project / name).read_text()

    def enclosed(self, *argv):
        relay = [
            sys.executable,
            "-S",
            Path(__file__).with_name("enclosed.py"),
            self.model.server_address,
            PORT,
        ]
        return [*WITHOUT_NETWORK, *map(str, relay), *argv]

    def run(self, *argv, status=0, input=""):
        done = subprocess.run(
            self.enclosed(*argv),
            cwd=self.project,
            env=self.env,
            input=input,
            capture_output=True,
            text=True,
            timeout=SECONDS,
            check=False,
        )
        assert status in (None, done.returncode), f"{argv}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
        return done

    @contextmanager
    def started(self, *argv):
        """Yield a process to converse with. It is killed, with all that it began, at the end or in time."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(self.enclosed(*argv), cwd=self.project, env=self.env, **pipes) as process:
            timer = threading.Timer(SECONDS, process.kill)
            timer.start()
            try:
                yield process
            finally:
                timer.cancel()
                process.kill()

    def swc(self, *arguments, **options):
        return self.run("swc", *arguments, **options).stdout

    def state(self):
        return json.loads(self.swc("status", "--json"))["state"]

    def trust(self):
        """Do what a person does in the host's own dialogs."""

    def send(self, event):
        return Use("mcp__swc__swc_transition", {"event": event})


class ClaudeCode(Host):
    name, models, settings_file = "claude-code", ("haiku", "sonnet"), ".claude/settings.json"

    def configure(self):
        self.env |= {"ANTHROPIC_BASE_URL": URL, "ANTHROPIC_API_KEY": "unused", "DISABLE_AUTOUPDATER": "1"}
        self.env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"

    def prompt(self, text, *more, **options):
        tools = "--allowedTools=Bash,Edit,Write,Monitor,mcp__swc,mcp__plugin_swc_swc"
        return self.run("claude", "-p", text, "--permission-mode=manual", tools, *more, **options)

    def shell(self, command):
        return Use("Bash", {"command": command})

    def look(self, path):
        return Use("Read", {"file_path": str(self.project / path)})

    def edit(self, path, old, new):
        return Use("Edit", {"file_path": str(self.project / path), "old_string": old, "new_string": new})

    def delegate(self, text):
        return [Use("Agent", {"description": "Help", "prompt": text, "run_in_background": False})]


class Codex(Host):
    name, models, settings_file = "codex", ("gpt-6.2-sol", "gpt-6.2-astra"), ".codex/hooks.json"

    def configure(self):
        self.env["MODEL_KEY"] = "unused"
        provider = (
            f'{{name = "scripted", base_url = "{URL}/v1", env_key = "MODEL_KEY", wire_api = "responses"}}'
        )
        self.write(
            self.home / ".codex/config.toml",
            f'model = "gpt-5.5"\nmodel_provider = "scripted"\nmodel_providers.scripted = {provider}\n'
            "check_for_update_on_startup = false\nanalytics.enabled = false\n"
            "features = {plugins = false, apps = false, daemon_auto_start = false}\n",
        )

    def trust(self, hooks=True):
        config = self.home / ".codex/config.toml"
        if "trust_level" not in config.read_text():
            config.write_text(f'{config.read_text()}[projects."{self.project}"]\ntrust_level = "trusted"\n')
        if hooks:
            ask = (
                "with AppServer([], os.getcwd(), None) as server: print(json.dumps(server.hooks()['hooks']))"
            )
            code = f"import json, os\nfrom swc_runtime.hosts.app_server import AppServer\n{ask}"
            for hook in json.loads(self.run("python", "-c", code).stdout):
                entry = f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n'
                config.write_text(config.read_text() + entry)

    def prompt(self, text, *more, **options):
        return self.run("codex", "exec", "--sandbox=workspace-write", *more, text, **options)

    def shell(self, command):
        return Use("exec_command", {"cmd": command, "login": False})

    def look(self, path):
        return self.shell(f"cat {path}")

    def edit(self, path, old, new):
        line = next(each for each in self.read(path).splitlines() if old in each)
        hunk = f"*** Update File: {path}\n@@\n-{line}\n+{line.replace(old, new)}"
        return Use("apply_patch", f"*** Begin Patch\n{hunk}\n*** End Patch\n")

    def send(self, event):
        return Use("swc_transition", {"event": event}, "mcp__swc")

    def script(self, tool, arguments):
        """Make a call in code mode, which the newer models use."""
        return Use("exec", f"text(await tools.{tool}({json.dumps(arguments)}))")

    def delegate(self, text):
        spawn = Use("spawn_agent", {"message": text}, "multi_agent_v1")

        def wait():
            child = re.search(r"agent_id\W+([0-9a-f-]+)", self.model.last_result())[1]
            return Use("wait_agent", {"targets": [child]}, "multi_agent_v1")

        return [spawn, wait]


class Opencode(Host):
    name, models, settings_file = "opencode", ("scripted/small", "large"), "opencode.json"
    sabotage = ('"deny"', '"allow"')

    def configure(self):
        options = {"baseURL": f"{URL}/v1", "apiKey": "unused"}
        models = {"usual": {}, "small": {}, "large": {"variants": {"high": {"reasoningEffort": "high"}}}}
        provider = {"scripted": {"npm": "@ai-sdk/openai-compatible", "options": options, "models": models}}
        settings = {"model": "scripted/usual", "provider": provider, "enabled_providers": ["scripted"]}
        self.write(self.home / ".config/opencode/opencode.json", {**settings, "snapshot": False})
        for part in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE"):
            self.env[f"OPENCODE_DISABLE_{part}"] = "1"
        self.env["npm_config_offline"] = "true"
        # An agent's own rules override the project's, so they too must be locked and lifted.
        self.write("opencode.json", {"agent": {"build": {"permission": {"bash": "allow"}}}})

    def prompt(self, text, *more, **options):
        # On a busy machine opencode can exit with a lock held, and the next one waits a minute for it.
        shutil.rmtree(self.home / ".local/state/opencode/locks", ignore_errors=True)
        return self.run("opencode", "run", "--title=Test", *more, text, **options)

    def shell(self, command):
        return Use("bash", {"command": command})

    def look(self, path):
        return Use("read", {"filePath": path})

    def edit(self, path, old, new):
        return Use("edit", {"filePath": path, "oldString": old, "newString": new})

    def send(self, event):
        return Use("swc_swc_transition", {"event": event})

    def delegate(self, text):
        return [Use("task", {"description": "Help", "prompt": text, "subagent_type": "general"})]


class Pi(Host):
    name, models, settings_file = "pi", ("scripted/small", "large"), ".pi/extensions/swc.js"
    sabotage = ('pi.on("tool_call"', 'pi.on("nothing"')

    def configure(self):
        models = [{"id": "usual"}, {"id": "small"}, {"id": "large", "reasoning": True}]
        provider = {"baseUrl": f"{URL}/v1", "api": "openai-completions", "apiKey": "unused", "models": models}
        self.write(self.home / ".pi/agent/models.json", {"providers": {"scripted": provider}})
        self.env |= {"PI_OFFLINE": "1", "PI_SKIP_VERSION_CHECK": "1", "PI_TELEMETRY": "0"}
        self.env["NODE_COMPILE_CACHE"] = str(self.home.parents[1] / "node-cache")

    def trust(self):
        self.write(self.home / ".pi/agent/trust.json", {str(self.project): True})

    def prompt(self, text, *more, **options):
        return self.run("pi", "--model", "scripted/usual", *more, "-p", text, **options)

    def shell(self, command):
        return Use("bash", {"command": command})

    def look(self, path):
        return Use("read", {"path": path})

    def edit(self, path, old, new):
        return Use("edit", {"path": path, "edits": [{"oldText": old, "newText": new}]})

    def delegate(self, text):
        """Pi has no subagent of its own: extensions start another Pi."""
        return [self.shell(f"pi --model scripted/usual -p {text} </dev/null")]


HOSTS = (ClaudeCode, Codex, Opencode, Pi)
