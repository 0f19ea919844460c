"""Joins the gateway to the compiler, the manual and the agent loop. Each is imported when first needed."""

import os
from functools import cache, partial

from swc_runtime.gateway.setup import Cancelled, Checked, Document, Outcome
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Caller, Record


class Workshop:
    def __init__(self, runs: Runs) -> None:
        self._runs = runs

    def check(self, source: str, path: str) -> Checked:
        from swc.render.records import record
        from swc.sources import Sources, compile_file

        root = self._runs.project.root
        compiled = compile_file(path, Sources({path: source.removeprefix("\ufeff")}, root))
        errors_first = sorted(compiled.diagnostics, key=lambda each: each.severity != "error")
        records = [
            {key: value for key, value in record(each).items() if value}
            | {"file": os.path.relpath(each.span.file, root)}
            for each in errors_first
        ]
        return Checked(compiled.ok and compiled.program is not None, records)

    def run_agent(self, run: str, task: str, model: str | None, cancelled: Cancelled) -> Record:
        from swc_runtime.agent.loop import run_state

        return run_state(self._runs, run, task, model=model, cancelled=cancelled)

    def use_builtin(self, caller: Caller, name: str, arguments: Record, cancelled: Cancelled) -> Outcome:
        from swc_runtime.agent.tools.use import use_builtin

        result = use_builtin(self._runs, caller, name, arguments, cancelled=cancelled)
        return Outcome(result.text, result.failed, result.approval)


def builtin_listings() -> list[Record]:
    from swc_runtime.agent.tools.catalogue import TOOLS

    return [
        {"name": tool.name, "description": tool.description, "inputSchema": tool.schema}
        for tool in TOOLS.values()
    ]


def _page(name: str) -> str:
    from importlib.resources import files

    return (files("swc_docs") / name).read_text(encoding="utf-8")


@cache
def _schema() -> str:
    from swc.canonical.emit import json_text
    from swc.canonical.schema import json_schema

    return json_text(json_schema())


DOCUMENTS = (
    Document("language", "The guide to the .sw language.", "text/markdown", partial(_page, "language.md")),
    Document("proofs", "What `prove` lines can say.", "text/markdown", partial(_page, "proofs.md")),
    Document("schema", "The JSON Schema of a workflow.", "application/schema+json", _schema),
)
