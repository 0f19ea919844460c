"""The process that compiles and proves, so that the server is never busy with either.

A job that is no longer wanted is interrupted, which keeps all that the process has loaded and cached.
If it is deep in the solver and does not stop, the process ends itself, and the server starts another.
"""

import _thread
import gc
import os
import pickle
import signal
import sys
import threading
import traceback
from importlib import import_module
from queue import SimpleQueue
from types import FrameType
from typing import BinaryIO

from swc.lsp.analysis import analyse
from swc.lsp.findings import HEADER, Findings, Job, packed, unchecked

_NUDGE_SECONDS = 0.005
_MOST_NUDGES = 100
_FRAGILE = ("importlib", "z3")
"""An exception in these could leave a module half loaded, or the solver's reference counts wrong."""


class _Abandoned(BaseException):
    """Ends a job from the middle."""


class _Worker:
    def __init__(self, requests: BinaryIO, answers: BinaryIO) -> None:
        self._requests = requests
        self._answers = answers
        self._jobs: SimpleQueue[Job] = SimpleQueue()
        self._idle = threading.Event()
        self._idle.set()
        self._is_unwanted = False
        self._is_importing = False

    def run(self) -> None:
        signal.signal(signal.SIGINT, self._interrupt)
        threading.Thread(target=self._listen, daemon=True).start()
        while True:
            job = self._jobs.get()
            # Compiling makes many objects and frees few, so the collector would scan them in vain.
            gc.disable()
            try:
                answer = packed(_attempt(job))
            except _Abandoned:
                answer = packed(None)
            self._idle.set()
            self._answers.write(answer)
            self._answers.flush()
            gc.enable()

    def _listen(self) -> None:
        while header := self._requests.read(HEADER):
            job = pickle.loads(self._requests.read(int.from_bytes(header)))
            self._is_unwanted = job is None
            if job is not None:
                self._idle.clear()
                self._jobs.put(job)
            elif not self._abandon():
                break
        os._exit(0)

    def _abandon(self) -> bool:
        nudges = 0
        while nudges < _MOST_NUDGES:
            _thread.interrupt_main()
            if self._idle.wait(_NUDGE_SECONDS):
                return True
            # A new process would only have to load the same modules again.
            nudges += not self._is_importing
        return False

    def _interrupt(self, _: int, frame: FrameType | None) -> None:
        frames = [each for each, _ in traceback.walk_stack(frame)]
        packages = {str(each.f_globals.get("__name__")).partition(".")[0] for each in frames}
        self._is_importing = "importlib" in packages
        in_job = any(each.f_code is _attempt.__code__ for each in frames)
        if self._is_unwanted and in_job and packages.isdisjoint(_FRAGILE):
            raise _Abandoned


def _attempt(job: Job) -> Findings:
    try:
        return analyse(job)
    except Exception as error:
        traceback.print_exc()
        return unchecked(job.path, repr(error))


if __name__ == "__main__":
    # Whatever a library prints must not be taken for an answer.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # The verifier is loaded while the editor is still starting.
    import_module("swc.checks.verifier")
    gc.freeze()
    # The listener waits this long for its turn, several times over, before a job is abandoned.
    sys.setswitchinterval(0.0005)
    _Worker(sys.stdin.buffer, answers).run()
