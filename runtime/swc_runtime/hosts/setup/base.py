"""What `swc init` and `swc doctor` need to know of a host."""

import os
import shutil
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar, NamedTuple

from swc_runtime.hosts.setup.files import Draft
from swc_runtime.runs.types import Record

_SECONDS = 60


class Finding(NamedTuple):
    """Why a gate does not work, or unless `is_certain`, may not, and what a person can do about it."""

    problem: str
    remedy: str
    is_certain: bool = True


class Setup(ABC):
    """One host's settings in one project.

    A host is in use where its `program` is on the PATH or the project has one of its `markers`. `versions`
    bounds the releases that the gate works on, from the first up to but not including the second.
    `next_step` is what a person must do in the host before it loads the gate.
    """

    name: ClassVar[str]
    program: ClassVar[str]
    markers: ClassVar[tuple[str, ...]]
    versions: ClassVar[tuple[tuple[int, ...], tuple[int, ...] | None]] = ((0,), None)
    next_step: ClassVar[str] = ""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft

    def is_in_use(self) -> bool:
        return bool(shutil.which(self.program)) or any(
            (self.draft.root / each).exists() for each in self.markers
        )

    @abstractmethod
    def install(self) -> None:
        """Add the gate and the gateway to the draft, or mend them."""

    @abstractmethod
    def remove(self) -> None:
        """Take out of the draft what `install` adds."""

    @abstractmethod
    def command(self) -> str | None:
        """Return the command that the host runs before a tool, or None if the gate is not installed."""

    @abstractmethod
    def server(self) -> object:
        """Return the gateway's entry in the host's settings, if it has one."""

    def outdated(self) -> list[str]:
        """List the files that `install` would change."""
        mended = Draft(str(self.draft.root))
        type(self)(mended).install()
        return list(mended.changes)

    @abstractmethod
    def findings(self) -> Iterator[Finding]:
        """Yield what keeps this host from using a gate that is installed."""

    @abstractmethod
    def shell_payload(self, session: str, cwd: str, command: str) -> Record:
        """Return what the host sends before it runs a shell command."""


def user_folder(variable: str, usual: str) -> Path:
    """Return the folder of a host's own settings."""
    return Path(os.environ.get(variable) or usual).expanduser()


def probe(
    argv: list[str], text: str = "", cwd: Path | None = None, env: dict[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    """Run a program to its end. One that cannot start, or does not end in time, has failed."""
    try:
        return subprocess.run(
            argv,
            input=text,
            cwd=cwd,
            env=env,
            capture_output=True,
            errors="replace",
            timeout=_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(argv, 1, "", str(error))
