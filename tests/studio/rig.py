"""The real `swc studio` as a process, and the machine's Chromium."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def serving(folder, *arguments, browser=False):
    """Yield the address that the studio prints."""
    command = [Path(sys.executable).parent / "swc", "studio", *["--no-browser"] * (not browser), *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "Chromium is not on the PATH; tests/live/install/chromium.sh installs it"
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=_OFFLINE) as browser,
    ):
        yield browser
