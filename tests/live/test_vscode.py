"""The extension, packaged as the manual says, in a real VS Code: code-server, shown in Chromium."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from tests.live.hosts.enclosed import WITHOUT_NETWORK, relay
from tests.studio.rig import chromium

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".live/editors/tools/bin"
MISTYPED = "workflow w\n\nstate work {\n  allow Read\n  on DONE -> donee\n}\n\nfinal done\n"
PATIENCE = 120_000


def packaged(folder, env):
    shutil.copytree(ROOT / "grammar/vscode", folder, ignore=shutil.ignore_patterns("node_modules", "*.vsix"))
    for words in (["install", "--no-audit", "--no-fund"], ["run", "package"]):
        subprocess.run(["npm", *words], cwd=folder, env=env, check=True, capture_output=True)
    (package,) = folder.glob("*.vsix")
    return package


@contextmanager
def editor(home, package, path):
    """Yield the address of an editor that has the extension. It would report home, so it gets no network."""
    env = {"HOME": str(home), "PATH": path, "EXTENSIONS_GALLERY": "{}"}
    settings = home / ".local/share/code-server/Machine/settings.json"
    settings.parent.mkdir(parents=True)
    settings.write_text(json.dumps({"swc.path": shutil.which("swc"), "workbench.startupEditor": "none"}))
    program = [*WITHOUT_NETWORK, "code-server"]
    subprocess.run([*program, "--install-extension", package], env=env, check=True, capture_output=True)
    # The path of a socket must be short.
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as listener:
        inner = os.path.join(folder, "editor")
        quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"]
        command = [*program, "--auth=none", f"--socket={inner}", *quiet]
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert any("listening on" in line for line in process.stdout)
                threading.Thread(target=relay, args=(listener, inner), daemon=True).start()
                yield f"http://127.0.0.1:{listener.getsockname()[1]}"
            finally:
                process.kill()


def test_vs_code_underlines_and_lists_a_mistake(tmp_path):
    path = f"{TOOLS}{os.pathsep}{os.environ['PATH']}"
    package = packaged(tmp_path / "extension", {**os.environ, "PATH": path})
    project = tmp_path / "project"
    project.mkdir()
    (project / "w.sw").write_text(MISTYPED)

    with editor(tmp_path / "home", package, path) as address, chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(PATIENCE)
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(f"{address}/?folder={project}")
        page.get_by_role("treeitem", name="w.sw").dblclick()

        expect(page.locator(".squiggly-error")).to_have_count(1, timeout=PATIENCE)
        page.locator("#status\\.problems").click()
        expect(page.locator(".markers-panel")).to_contain_text("undefined-name", timeout=PATIENCE)
