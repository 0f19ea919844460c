"""Find why an installed gate does not work, and show that one that does refuses a forbidden call."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from json import dumps
from pathlib import Path

from swc_runtime.hosts.setup.base import Finding, Setup, probe
from swc_runtime.hosts.setup.files import SettingsError, lookup

_SESSION = "swc-doctor"
_DRILL = """\
workflow drill

state reading {
  allow Read
  on DONE -> done
}

final done
"""


def examine(setup: Setup, command: str) -> list[Finding]:
    """Return all that is wrong with the gate of a host that runs `command` before each tool."""
    checks = (_settings(setup), _gateway(setup), setup.findings(), _version(setup), _drill(setup, command))
    # Most of them wait for a process.
    with ThreadPoolExecutor(len(checks)) as pool:
        return list(dict.fromkeys(each for found in pool.map(_completed, checks) for each in found))


def missing_programs(trusted: Iterable[str], root: Path) -> Iterator[Finding]:
    """Tell of each evidence command among `trusted` that begins with a program which the shell lacks.

    The host may be started with another PATH, so none is certain.
    """
    starts = (re.match(r"command ([\w./+-]+)(?:\s|$)", text) for text in trusted)
    for program in dict.fromkeys(start[1] for start in starts if start):
        if probe(["/bin/sh", "-c", 'command -v -- "$0"', program], cwd=root).returncode:
            yield Finding(
                f"`{program}` is not on the PATH, so events that need it as evidence are refused.",
                "Install it, or for the tests, use `swc init --test COMMAND`.",
                is_certain=False,
            )


def _completed(check: Iterator[Finding]) -> list[Finding]:
    findings: list[Finding] = []
    try:
        findings += check
    except SettingsError as error:
        findings.append(Finding(str(error), "Mend that file."))
    return findings


def _settings(setup: Setup) -> Iterator[Finding]:
    for name in setup.outdated():
        yield Finding(f"{name} lacks part of the gate, or has an old one.", f"Run `swc init {setup.name}`.")


def _gateway(setup: Setup) -> Iterator[Finding]:
    command = lookup(setup.server(), "command")
    name = str(command[0] if command and isinstance(command, list) else command)
    # Each host has its own way to expand variables.
    if (
        command
        and not set(name) & set("${")
        and not (shutil.which(name) or (setup.draft.root / name).is_file())
    ):
        yield _missing(name)


def _missing(program: str) -> Finding:
    return Finding(
        f"`{program}` is not on the PATH, so the host cannot start it.",
        "Install swc with `pipx` or `uv tool`, or start the host where its environment is active.",
    )


def _version(setup: Setup) -> Iterator[Finding]:
    first, beyond = setup.versions
    if setup.versions == Setup.versions or not (program := shutil.which(setup.program)):
        return
    found = re.search(r"\d+(?:\.\d+)+", probe([program, "--version"]).stdout)
    version = tuple(map(int, found[0].split("."))) if found else first
    if found and (version < first or (beyond and version >= beyond)):
        bounds = f"{'.'.join(map(str, first))} or later" + (f", and before {beyond[0]}" if beyond else "")
        yield Finding(f"The gate does not hold on {setup.program} {found[0]}.", f"Install version {bounds}.")


def _drill(setup: Setup, command: str) -> Iterator[Finding]:
    """Put a harmless and a forbidden command to the host's own hook, in a run and a store made for it."""
    name, *arguments = command.split()
    if (program := shutil.which(name)) is None:
        yield _missing(name)
        return
    with tempfile.TemporaryDirectory(prefix="swc-doctor-") as scratch:
        project = Path(scratch, "project").resolve()
        (project / ".swc").mkdir(parents=True)
        (project / "drill.sw").write_text(_DRILL, encoding="utf-8")
        env = {
            key: value for key, value in os.environ.items() if key not in ("SWC_STORE", "CLAUDE_PROJECT_DIR")
        }
        env["SWC_HOME"] = str(Path(scratch, "home"))
        started = probe([program, "start", "drill.sw", "--session", _SESSION], "", project, env)
        harmless, forbidden = (
            probe(
                [program, *arguments], dumps(setup.shell_payload(_SESSION, str(project), line)), project, env
            )
            for line in ("ls", "touch forbidden")
        )
    reinstall = f"Install swc again, so that {program} is this version."
    if failed := next((each for each in (started, harmless, forbidden) if each.returncode), None):
        yield Finding(f"`{' '.join(failed.args)}` failed: {failed.stderr.strip()[-300:]}", reinstall)
    elif '"deny"' not in forbidden.stdout:
        yield Finding(f"`{command}` let a forbidden call through.", reinstall)
    elif '"deny"' in harmless.stdout:
        yield Finding(f"`{command}` refused a harmless call: {harmless.stdout.strip()}", reinstall)
