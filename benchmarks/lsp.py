"""`swc lsp` through its protocol: a keystroke to diagnostics and to completions, and memory over edits."""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.check import chain
from benchmarks.harness import SWC, percentile, table

EDITS = 5000


class Session:
    """A server with one open workflow, whose first `limit` is retyped."""

    def __init__(self, folder: Path, states: int) -> None:
        self.server = subprocess.Popen([SWC, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.uri, self.version = (folder / "chain.sw").as_uri(), 0
        text = chain(states)
        self.line = text.split("\n").index("  limit 20 lines")
        self.request("initialize", processId=None, rootUri=folder.as_uri(), capabilities={})
        self.send("initialized")
        document = {"uri": self.uri, "languageId": "sw", "version": 0, "text": text}
        self.send("textDocument/didOpen", textDocument=document)
        self.diagnostics()

    def send(self, method: str, id: int | None = None, **params: Any) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params or None} | ({"id": id} if id else {})
        body = json.dumps(message).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> dict[str, Any]:
        size = int(self.server.stdout.readline().split()[1])
        while self.server.stdout.readline().strip():
            pass
        return json.loads(self.server.stdout.read(size))

    def request(self, method: str, **params: Any) -> Any:
        self.send(method, 1, **params)
        while "id" not in (message := self.receive()):
            pass
        return message["result"]

    def type(self) -> None:
        """No text comes twice, so nothing is gained by remembering whole answers."""
        self.version += 1
        span = {"start": {"line": self.line, "character": 8}, "end": {"line": self.line, "character": 99}}
        change = {"range": span, "text": f"{20 + self.version} lines"}
        document = {"uri": self.uri, "version": self.version}
        self.send("textDocument/didChange", textDocument=document, contentChanges=[change])

    def diagnostics(self) -> None:
        while True:
            params = self.receive().get("params", {})
            if params.get("version") == self.version and params["diagnostics"] == []:
                return
            if any(each.get("code") for each in params.get("diagnostics", ())):
                raise SystemExit(f"the workflow is not sound: {params}")

    def completions(self) -> None:
        position = {"line": self.line + 1, "character": len("  on DONE -> ")}
        found = self.request("textDocument/completion", textDocument={"uri": self.uri}, position=position)
        if not found["items"]:
            raise SystemExit("nothing was offered")

    def keystrokes(self, count: int, wait: Callable[[], None]) -> list[float]:
        times = []
        for _ in range(count):
            began = time.perf_counter()
            self.type()
            wait()
            times.append((time.perf_counter() - began) * 1000)
        return times

    def megabytes(self) -> float:
        """Add up the server and its worker."""
        listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True)
        rows = [list(map(int, line.split())) for line in listing.splitlines()]
        return sum(size for *family, size in rows if self.server.pid in family) / 1024

    def close(self) -> None:
        self.request("shutdown")
        self.send("exit")
        self.server.communicate()


def main() -> None:
    rows = []

    def row(name: str, times: list[float], goal: int) -> None:
        rows.append([name, percentile(times, 0.5), percentile(times, 0.95), goal])

    with tempfile.TemporaryDirectory() as scratch:
        for states, count, goal in ((50, 200, 50), (1000, 20, 1000)):
            session = Session(Path(scratch), states)
            row(f"diagnostics, {states:,} states", session.keystrokes(count, session.diagnostics), goal)
            row(f"completions, {states:,} states", session.keystrokes(100, session.completions), 20)
            times = []
            for _ in range(count // 4):
                session.type()
                time.sleep(goal / 5000)
                times += session.keystrokes(1, session.diagnostics)
            row(f"diagnostics, {states:,} states, over an analysis under way", times, goal)
            session.close()

        session, sizes = Session(Path(scratch), 6), []
        for _ in range(5):
            session.keystrokes(EDITS // 5, session.diagnostics)
            session.completions()
            sizes.append(session.megabytes())
        session.close()

    table(["From a keystroke to", "Median ms", "p95 ms", "Goal, at most"], rows)
    table(
        ["Edits of 6 states", *(f"{EDITS // 5 * n:,}" for n in range(1, 6))],
        [["MB, both processes", *sizes]],
    )
