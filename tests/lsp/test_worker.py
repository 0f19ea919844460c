"""A job that is no longer wanted is stopped, and a worker that is lost is replaced."""

import asyncio
import pickle
import subprocess
import sys

from benchmarks.check import chain
from swc.lsp.checker import Checker
from swc.lsp.documents import Document
from swc.lsp.findings import HEADER, Job, packed
from swc.lsp.text import Text
from tests.lsp.editor import LAPSING

STUCK = """
import signal, sys, time
from swc.lsp import worker
def deaf(job):
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # A call into the solver runs no handler either.
    print(flush=True)
    time.sleep(600)
worker.analyse = deaf
worker._Worker(sys.stdin.buffer, sys.stdout.buffer).run()
"""


def start(*arguments):
    return subprocess.Popen([sys.executable, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def ask(worker, *messages):
    worker.stdin.write(b"".join(map(packed, messages)))
    worker.stdin.flush()
    header = worker.stdout.read(HEADER)
    return pickle.loads(worker.stdout.read(int.from_bytes(header))) if header else "ended"


def test_an_abandoned_job_has_no_result_and_the_next_is_right(tmp_path):
    path = str(tmp_path / "w.sw")
    with start("-m", "swc.lsp.worker") as worker:
        assert ask(worker, Job(path, {path: chain(5000)}), None) is None
        assert [each.code for each in ask(worker, Job(path, {path: LAPSING})).own] == ["property-violated"]

    assert worker.returncode == 0


def test_a_job_that_cannot_be_interrupted_ends_the_worker():
    with start("-c", STUCK) as worker:
        worker.stdin.write(packed(Job("w.sw", {})))
        worker.stdin.flush()
        worker.stdout.readline()

        assert ask(worker, None) == "ended"


async def test_a_lost_worker_is_reported_and_replaced(tmp_path):
    document = Document("u", str(tmp_path / "w.sw"), 1, Text(chain(5000), "utf-16"))
    documents, shown = {"u": document}, asyncio.Queue()
    checker = Checker(documents, lambda _, findings: findings and shown.put_nowait(findings))
    running = asyncio.ensure_future(checker.run())
    checker.changed([], "u")
    while checker._running is None:
        await asyncio.sleep(0.01)

    checker._worker.kill()
    assert "could not be checked" in (await shown.get()).own[0].message

    documents["u"] = document._replace(text=Text(LAPSING, "utf-16"))
    checker.changed([], "u")
    assert (await shown.get()).own[0].code == "property-violated"
    running.cancel()
    await asyncio.gather(running, return_exceptions=True)


async def test_a_library_saved_during_the_analysis_is_read_again(tmp_path):
    library = tmp_path / "shared.sw"
    library.write_text("prove terminates\n")
    document = Document("u", str(tmp_path / "w.sw"), 1, Text(LAPSING + 'use "shared.sw"\n', "utf-16"))
    shown = asyncio.Queue()

    class Overtaken(Checker):
        def _deliver(self, findings):
            if "terminates" in library.read_text():
                library.write_text("prove never Edit\n")
            super()._deliver(findings)

    checker = Overtaken({"u": document}, lambda _, findings: findings and shown.put_nowait(findings))
    running = asyncio.ensure_future(checker.run())
    checker.changed([], "u")

    async with asyncio.timeout(60):
        assert [len((await shown.get()).brought) for _ in range(2)] == [0, 1]
    running.cancel()
    await asyncio.gather(running, return_exceptions=True)
