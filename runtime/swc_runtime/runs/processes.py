"""Running a shell command with a time limit and bounded output, leaving no process behind."""

import os
import selectors
import signal
import subprocess
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Literal, NamedTuple, TypeAlias

from swc_runtime.engine.automaton import State
from swc_runtime.engine.permissions import is_hidden
from swc_runtime.runs.privacy import CREDENTIALS

_POLL_SECONDS = 0.05
_CHUNK = 1 << 16
# Waits for its input to close, which happens even if swc is killed, and then kills the group.
_WATCHDOG = 'read _; kill -s KILL -- "-$0"'

Ending: TypeAlias = Literal["exited", "timed out", "cancelled"]


class Finished(NamedTuple):
    """`output` is the end of both streams together, after `dropped` bytes. `stdout` is that one's end."""

    ending: Ending
    status: int
    output: str
    stdout: str
    dropped: int


def environment(state: State) -> dict[str, str]:
    """Return this process's environment, less swc's credentials and what `state` hides, plus what it sets."""
    shown = (name for name in os.environ if name not in CREDENTIALS and not is_hidden(state, name))
    return {**{name: os.environ[name] for name in shown}, **state.env}


def run_command(
    command: str,
    folder: str,
    env: Mapping[str, str],
    *,
    seconds: float,
    keep: int = 1 << 16,
    progress: Callable[[float], None] | None = None,
    cancelled: Callable[[], bool] | None = None,
    launcher: tuple[str, ...] = ("/bin/sh", "-c"),
) -> Finished:
    """Run `command` with no input, keeping the last `keep` bytes of its output, then kill its process group.

    `progress` is told the seconds so far, about once a second. Raises `OSError` or `ValueError` if the
    command cannot be started.
    """
    with subprocess.Popen(
        [*launcher, command],
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            with _watchdog(process.pid), _Output(process, keep) as output:
                ending = _wait(process, output, seconds, progress, cancelled)
                _kill_group(process.pid)
                output.drain()
        finally:
            _kill_group(process.pid)
    both, stdout = (tail.decode(errors="replace") for tail in (output.both, output.stdout))
    return Finished(ending, process.returncode, both, stdout, output.total - len(output.both))


class _Output(selectors.DefaultSelector):
    """Collects the end of what a process prints."""

    def __init__(self, process: subprocess.Popen[bytes], keep: int) -> None:
        super().__init__()
        assert process.stdout and process.stderr
        self.both, self.stdout, self.total, self._keep = bytearray(), bytearray(), 0, keep
        self.register(process.stdout, selectors.EVENT_READ, (self.both, self.stdout))
        self.register(process.stderr, selectors.EVENT_READ, (self.both,))

    def collect(self, seconds: float) -> bool:
        """Take what arrives within `seconds`, and tell whether anything did."""
        ready = self.select(seconds)
        for key, _ in ready:
            chunk = os.read(key.fd, _CHUNK)
            if not chunk:
                self.unregister(key.fileobj)
            self.total += len(chunk)
            for tail in key.data:
                tail.extend(chunk)
                del tail[: -self._keep]
        return bool(ready)

    def drain(self) -> None:
        # A daemon that left the group may hold the pipes and go on writing, so this is bounded.
        for _ in range(32):
            if not self.collect(0):
                return


def _wait(
    process: subprocess.Popen[bytes],
    output: _Output,
    seconds: float,
    progress: Callable[[float], None] | None,
    cancelled: Callable[[], bool] | None,
) -> Ending:
    began, reported = time.monotonic(), 0.0
    while process.poll() is None:
        elapsed = time.monotonic() - began
        if elapsed >= seconds:
            return "timed out"
        if cancelled and cancelled():
            return "cancelled"
        if progress and elapsed >= reported + 1:
            progress(reported := elapsed)
        if output.get_map():
            output.collect(_POLL_SECONDS)
        else:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
    return "exited"


def _watchdog(group: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        ["/bin/sh", "-c", _WATCHDOG, str(group)],
        env={},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _kill_group(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
