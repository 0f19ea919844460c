"""Bash."""

import os
import shutil
import sys
from contextlib import suppress
from functools import lru_cache

from swc_runtime.agent.tools.catalogue import LONGEST_TIMEOUT_MS, USUAL_TIMEOUT_MS, ToolError
from swc_runtime.agent.tools.workspace import Workspace
from swc_runtime.engine.effects import Site
from swc_runtime.git import own_folder
from swc_runtime.runs.processes import environment, run_command
from swc_runtime.runs.types import Record

_CONFINE = os.path.join(os.path.dirname(__file__), "confine.py")
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/shm")
_CACHES = (".cache", ".npm", ".cargo/registry", ".cargo/git", "go/pkg", ".gradle", ".m2/repository")


def bash(space: Workspace, arguments: Record) -> str:
    site = space.paths.site
    seconds = max(min(arguments.get("timeout") or USUAL_TIMEOUT_MS, LONGEST_TIMEOUT_MS) / 1000, 1)
    finished = run_command(
        arguments["command"],
        site.root,
        environment(space.state),
        seconds=seconds,
        keep=space.room,
        cancelled=space.cancelled,
        launcher=confined_shell(site),
    )
    cut = f"[The first {finished.dropped:,} bytes are left out.]\n" if finished.dropped else ""
    output = cut + finished.output.rstrip()
    if finished.ending == "exited" and finished.status == 0:
        return output or "The command succeeded, and printed nothing."
    ending = {
        "exited": f"exited with {finished.status}",
        "timed out": f"timed out after {seconds:g} s, and was ended",
        "cancelled": "was cancelled",
    }[finished.ending]
    raise ToolError(f"{output}\n[The command {ending}.]".lstrip())


def confined_shell(site: Site) -> tuple[str, ...]:
    """Return what runs a command line. It is Bash, since the judge reads lines as Bash does."""
    shell = (shutil.which("bash") or "/bin/bash", "-c")
    confine = (sys.executable, "-I", "-S", _CONFINE, *_writable(site), "--")
    return (*confine, *shell) if sys.platform == "linux" else shell


@lru_cache(maxsize=16)
def _writable(site: Site) -> list[str]:
    with suppress(OSError):  # A confined command could not make this for itself.
        os.mkdir(os.path.join(site.home, ".cache"), 0o700)
    caches = [os.environ.get("XDG_CACHE_HOME", ""), *(os.path.join(site.home, each) for each in _CACHES)]
    return [site.root, *site.scratch, *_DEVICES, *filter(os.path.isabs, [*caches, own_folder(site.root)])]
