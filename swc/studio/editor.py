"""The editor's requests. The page holds the text, and sends it with each."""

import os
from collections.abc import Callable
from itertools import count, filterfalse
from typing import Any

import anyio
from anyio import to_process
from starlette.requests import Request

from swc.canonical.importing import callee_texts, file_name, source_text
from swc.canonical.reader import read_json
from swc.compiler import compile_text
from swc.editing.draft import CannotEdit
from swc.resolve.libraries import header_of
from swc.studio import checking
from swc.studio.colouring import coloured
from swc.studio.drawing import drawing
from swc.studio.files import Conflict, Files
from swc.studio.forms import edited, forms
from swc.studio.patch import between
from swc.syntax import tree
from swc.syntax.phrases import name_text
from swc_runtime.engine.wording import plain
from swc_runtime.runs.types import Record

_STARTER = """\
workflow {name}

state working {{
  allow Read
  on DONE -> done
}}

final done
"""


class Editor:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._provers = anyio.CapacityLimiter(2)

    def listing(self) -> Record:
        return {"files": self._files.names()}

    def open(self, name: str) -> Record:
        return self._files.open(name)._asdict()

    def save(self, name: str, text: str, version: str | None) -> Record:
        return {"version": self._files.save(name, text, version)}

    def new(self, workflow: str) -> Record:
        """Give a first draft. Nothing is written until it is saved."""
        workflow = workflow.strip().removesuffix(".sw")
        if not workflow:
            raise CannotEdit("a workflow needs a name")
        if self._files.is_taken(name := file_name(workflow)):
            raise Conflict(f"the project already has a file named `{name}`")
        return {"drafts": {name: _STARTER.format(name=name_text(workflow))}}

    def import_(self, name: str, text: str) -> Record:
        """Give workflow JSON as drafts: itself, under a free name, and each workflow that it carries."""
        file, problems = read_json(plain(text), name)
        if errors := [each for each in problems if each.severity == "error"]:
            raise CannotEdit(f"{name}, line {errors[0].span.line}: {errors[0].message}")
        header = header_of(file)
        title = header.name.text if header else os.path.splitext(os.path.basename(name))[0]
        numbered = (file_name(title if number == 1 else f"{title}-{number}") for number in count(1))
        drafts = {next(filterfalse(self._files.is_taken, numbered)): source_text(file)}
        for callee, source in callee_texts(file):
            # A call finds its workflow by name, so this file cannot take another.
            if not self._files.is_taken(name := file_name(callee)):
                drafts[name] = source
            elif self._files.open(name).text != source:
                raise Conflict(f"it calls a `{callee}` of its own, and the project has another in `{name}`")
        return {"drafts": drafts}

    def outline(self, name: str, text: str) -> Record:
        """Give all that the page shows of a text without verifying it."""
        text = plain(text)
        compiled = compile_text(text, self._files.path(name), self._files.loader(), verify=False)
        lines = coloured(text, compiled.trees.get(compiled.file, tree.File(())))
        return {"text": text, "lines": lines, "graph": drawing(compiled), "forms": forms(compiled)}

    def edit(self, name: str, text: str, edit: str, arguments: dict[str, Any]) -> Record:
        return self.outline(name, edited(text, edit, arguments))

    def changes(self, name: str, text: str) -> Record:
        return {"rows": between(self._files.open(name).text, text)}

    async def check(self, request: Any, name: str, text: str) -> Record:
        return await self._prove(request, checking.check, name, text)

    async def verdict(self, request: Any, name: str, text: str) -> Record:
        return await self._prove(request, checking.verdict, name, text)

    async def _prove(
        self, request: Request, question: Callable[[Files, str, str], Record], name: str, text: str
    ) -> Record:
        """Ask a worker process, and end it if the page stops waiting."""

        async def watch(scope: anyio.CancelScope) -> None:
            await request.receive()  # The body has been read, so all that can come is the end.
            scope.cancel()

        answer: Record = {}
        try:
            async with anyio.create_task_group() as group:
                group.start_soon(watch, group.cancel_scope)
                answer = await to_process.run_sync(
                    question, self._files, name, plain(text), cancellable=True, limiter=self._provers
                )
                group.cancel_scope.cancel()
        except ExceptionGroup as failed:
            raise failed.exceptions[0] from None
        return answer
