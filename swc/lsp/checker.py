"""Keeps the findings of every open document up to date, with one worker process."""

import asyncio
import os
import pickle
import sys
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress

from swc.lsp.documents import Document
from swc.lsp.findings import HEADER, Findings, Job, packed, unchecked
from swc_runtime.runs.digests import path_stamp

PATIENCE = 1.0
"""The seconds after which the old diagnostics of a document are taken down, if no new ones have come."""

_POLL_SECONDS = 1.0


class Checker:
    """`documents` are the open ones, by URI. `show` is given None for one that is still being checked."""

    def __init__(
        self, documents: Mapping[str, Document], show: Callable[[Document, Findings | None], None]
    ) -> None:
        self._documents = documents
        self._show = show
        self._findings: dict[str, Findings] = {}
        self._waiting: dict[str, asyncio.Event] = {}
        """The documents to check, the most urgent last."""
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._has_work = asyncio.Event()
        self._worker: asyncio.subprocess.Process | None = None
        self._running: str | None = None
        """The document in the worker's hands, for as long as its result is wanted."""
        self._began = 0.0
        """When the worker was given it."""
        self._stamps: dict[str, str] = {}
        """How each file that some findings depend on stood on the disk, when it was last looked at."""

    def changed(self, paths: Collection[str] | None, uri: str | None = None) -> None:
        """Check again all that depends on `paths`, or everything, and first the document `uri`."""
        real = {os.path.realpath(path) for path in paths or ()}
        self._stamps |= {path: _stamp(path) for path in real if path in self._stamps}
        stale = [key for key, old in self._findings.items() if paths is None or old.touched & real]
        for key in (*stale, *([uri] if uri else ())):
            is_shown = self._findings.pop(key, None) is not None
            self._waiting[key] = self._waiting.pop(key, asyncio.Event())
            if is_shown:
                self._timers[key] = asyncio.get_running_loop().call_later(PATIENCE, self._take_down, key)
        if self._running is not None and self._worker is not None and self._worker.stdin is not None:
            self._worker.stdin.write(packed(None))
        self._running = None
        self._has_work.set()

    def closed(self, document: Document) -> None:
        self._findings.pop(document.uri, None)
        self._settle(document.uri)
        self.changed([document.path])

    async def findings(self, document: Document, seconds: float) -> Findings | None:
        """Return the findings for just this version of the text, if they come in time."""
        if checked := self._waiting.get(document.uri):
            with suppress(TimeoutError):
                await asyncio.wait_for(checked.wait(), seconds)
        return self._findings.get(document.uri) if self._documents.get(document.uri) is document else None

    async def run(self) -> None:
        polling = asyncio.ensure_future(self._poll())
        try:
            while True:
                # The project is the working folder, and -P keeps its files from being imported.
                command = (sys.executable, "-P", "-m", "swc.lsp.worker")
                pipe = asyncio.subprocess.PIPE
                self._worker = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
                await self._feed(self._worker)
        finally:
            polling.cancel()
            if self._worker is not None and self._worker.returncode is None:
                self._worker.kill()
                await self._worker.wait()

    async def _poll(self) -> None:
        """Notice changes on the disk, since some editors watch no files, and none outside their folders."""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if not self._waiting:
                needed = {path for each in self._findings.values() for path in each.touched}
                self._stamps = {path: self._stamps[path] for path in needed}
            opened = {os.path.realpath(each.path) for each in self._documents.values()}
            closed = [path for path in self._stamps if path not in opened]
            if paths := [path for path in closed if _stamp(path) != self._stamps[path]]:
                self.changed(paths)

    async def _feed(self, worker: asyncio.subprocess.Process) -> None:
        """Hand out jobs until the worker ends."""
        assert worker.stdin is not None and worker.stdout is not None
        while True:
            while not self._waiting:
                self._has_work.clear()
                await self._has_work.wait()
            if worker.returncode is not None:
                return
            uri = self._running = next(reversed(self._waiting))
            path = self._documents[uri].path
            overlays = {each.path: each.text.content for each in self._documents.values()}
            self._began = time.time()
            worker.stdin.write(packed(Job(path, overlays)))
            try:
                size = int.from_bytes(await worker.stdout.readexactly(HEADER))
                self._deliver(pickle.loads(await worker.stdout.readexactly(size)))
            except asyncio.IncompleteReadError:
                status = await worker.wait()
                # A worker that ends of its own accord, over an abandoned job, does so with 0.
                self._deliver(unchecked(path, f"the analysis ended with status {status}") if status else None)
                return

    def _deliver(self, findings: Findings | None) -> None:
        uri, self._running = self._running, None
        if uri is not None and findings is not None:
            self._findings[uri] = findings
            self._stamps |= {
                path: _stamp_as_read(path, self._began) for path in findings.touched - set(self._stamps)
            }
            self._settle(uri)
            self._show(self._documents[uri], findings)

    def _settle(self, uri: str) -> None:
        if timer := self._timers.pop(uri, None):
            timer.cancel()
        if checked := self._waiting.pop(uri, None):
            checked.set()

    def _take_down(self, uri: str) -> None:
        self._show(self._documents[uri], None)


def _stamp_as_read(path: str, began: float) -> str:
    """A file that was written after the job `began` may have been read before that, so it is read again."""
    stamp = _stamp(path)
    with suppress(OSError):
        if os.stat(path).st_ctime >= began:
            return "written meanwhile"
    return stamp


def _stamp(path: str) -> str:
    try:
        return path_stamp(path)
    except OSError:
        return "unreadable"
