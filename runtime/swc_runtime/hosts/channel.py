"""A host's process, spoken to in lines of JSON."""

import contextlib
import json
import queue
import re
import shutil
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Self

from swc_runtime.hosts.notices import BadPayload, Payload, decode

REPLY_SECONDS = 90


class HostError(Exception):
    """A host cannot be started or driven. The message is for a person."""


def program_path(name: str) -> str:
    if (path := shutil.which(name)) is None:
        raise HostError(f"`{name}` is not on the PATH.")
    return path


class Channel:
    """Leaving the `with` block ends the process."""

    def __init__(self, argv: Sequence[str], cwd: str, env: Mapping[str, str] | None) -> None:
        self.program = argv[0]
        self._process = subprocess.Popen(
            [program_path(self.program), *argv[1:]],
            cwd=cwd,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        self._passed_over: deque[Payload] = deque()
        self._messages: queue.SimpleQueue[Payload | None] = queue.SimpleQueue()
        self._complaints: deque[bytes] = deque(maxlen=5)
        self._overhearing = threading.Thread(
            target=self._complaints.extend, args=[self._process.stderr], daemon=True
        )
        self._overhearing.start()
        threading.Thread(target=self._listen, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        for harder in (self._process.terminate, self._process.kill):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(5)
                return
            harder()

    def halt(self) -> None:
        """End the host in the middle of its work."""
        self._process.terminate()

    def send(self, **message: object) -> None:
        assert self._process.stdin
        # If the host has gone, `receive` says so.
        with contextlib.suppress(OSError):
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def receive(self, seconds: float) -> Payload | None:
        """Return the next message, or None if there is none in time."""
        return self._passed_over.popleft() if self._passed_over else self._fresh(seconds)

    def await_reply(self, is_reply: Callable[[Payload], bool]) -> Payload:
        """Wait for the reply to a request. What comes before it is kept for `receive`."""
        while (message := self._fresh(REPLY_SECONDS)) is not None:
            if is_reply(message):
                return message
            self._passed_over.append(message)
        raise HostError(f"`{self.program}` did not answer in {REPLY_SECONDS} seconds.")

    def _fresh(self, seconds: float) -> Payload | None:
        try:
            message = self._messages.get(timeout=seconds)
        except queue.Empty:
            return None
        if message is None:
            self._messages.put(None)
            self._overhearing.join(1)
            cause = re.sub(r"\x1b\[[\d;]*m", "", b"".join(self._complaints.copy()).decode(errors="replace"))
            raise HostError(f"`{self.program}` ended with status {self._process.wait()}. {cause}".strip())
        return message

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                with contextlib.suppress(BadPayload):
                    self._messages.put(decode(line))
        self._messages.put(None)
