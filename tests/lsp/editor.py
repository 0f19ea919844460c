"""A stand-in for an editor, on pytest-lsp's client. It counts positions by itself, in UTF-16."""

import asyncio
import re

from lsprotocol import types
from pygls.uris import to_fs_path

CURSOR = "‸"

FLOW = """\
workflow fix
use "shared.sw"

var attempts: int = 0
claim risk: "low" | "high"
guard safe = risk == "low"

allow Read

state planning {
  limit 3 calls
  on READY -> editing if safe and attempts < 3 set attempts += 1
}

state editing {
  allow Edit, Checks
  on DONE -> done if green
}

final done
failure failed

prove done requires green
"""
SHARED = """\
tools Checks = Bash("pytest", "ruff check")
evidence green = "pytest -q"
deny Read(".env")
on GIVE_UP -> failed
"""
LAPSING = """\
workflow lapse
evidence green = "pytest -q"
on GIVE_UP -> failed
state testing { on PASS -> polishing if green }
state polishing {
  allow Edit
  on DONE -> done
}
final done
failure failed
prove done requires green
"""


def lines_of(text):
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)", text) + re.findall(r"[^\r\n]*\Z", text)[:1]


def position_of(text, offset):
    lines = lines_of(text[:offset])
    return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)


def offset_of(text, position):
    lines = lines_of(text)
    units = lines[position.line].rstrip("\r\n").encode("utf-16-le")
    assert position.character * 2 <= len(units)
    return sum(map(len, lines[: position.line])) + len(units[: position.character * 2].decode("utf-16-le"))


def excerpt(text, span):
    return text[offset_of(text, span.start) : offset_of(text, span.end)]


def edited(text, edits):
    places = [(offset_of(text, e.range.start), offset_of(text, e.range.end), e.new_text) for e in edits]
    for start, end, new in sorted(places, reverse=True):
        text = text[:start] + new + text[end:]
    return text


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder = client, folder
        self.buffers = {}

    def save(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path.as_uri()

    def open(self, name, text=None):
        uri = name if ":" in name else (self.folder / name).as_uri()
        text = (self.folder / name).read_bytes().decode() if text is None else text
        self.buffers[uri] = Buffer(self, uri, text)
        return self.buffers[uri]

    def text(self, uri):
        if uri in self.buffers:
            return self.buffers[uri].text
        with open(to_fs_path(uri), encoding="utf-8-sig", newline="") as file:
            return file.read()

    def found(self, locations):
        """Name each location by its file, its line from 1, and its text."""
        return [
            (each.uri.rpartition("/")[2], each.range.start.line + 1, excerpt(self.text(each.uri), each.range))
            for each in locations
        ]

    def apply(self, edit):
        for uri, edits in edit.changes.items():
            buffer = self.buffers.get(uri) or self.open(uri, self.text(uri))
            buffer.set(edited(buffer.text, edits))


class Buffer:
    def __init__(self, editor, uri, text):
        self.editor, self.client, self.uri, self.text, self.version = editor, editor.client, uri, text, 1
        self.id = types.TextDocumentIdentifier(uri)
        self.client.published[uri] = []
        item = types.TextDocumentItem(uri, "json" if uri.endswith(".json") else "sw", 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def set(self, text):
        self._send(text, types.TextDocumentContentChangeWholeDocument(text))

    def replace(self, old, new):
        start = self.text.index(old)
        self.splice(start, start + len(old), new)

    def splice(self, start, end, new):
        span = types.Range(position_of(self.text, start), position_of(self.text, end))
        self._send(
            self.text[:start] + new + self.text[end:], types.TextDocumentContentChangePartial(span, new)
        )

    def close(self):
        del self.editor.buffers[self.uri]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.id))

    def at(self, marked):
        """Give the parameters for the place where CURSOR stands in a piece of the text."""
        offset = self.text.index(marked.replace(CURSOR, "")) + marked.index(CURSOR)
        return {"text_document": self.id, "position": position_of(self.text, offset)}

    async def diagnostics(self, until=lambda found: all(each.code for each in found)):
        async with asyncio.timeout(60):
            while True:
                last = self.client.published[self.uri][-1:]
                if last and last[0].version == self.version and until(last[0].diagnostics):
                    return last[0].diagnostics
                self.client.has_published.clear()
                await self.client.has_published.wait()

    async def codes(self, **options):
        return [each.code for each in await self.diagnostics(**options)]

    async def hover(self, marked):
        await self.diagnostics()
        found = await self.client.text_document_hover_async(types.HoverParams(**self.at(marked)))
        return found and found.contents.value

    async def completions(self, offset, context=None):
        params = types.CompletionParams(self.id, position_of(self.text, offset), context)
        return (await self.client.text_document_completion_async(params)).items

    async def actions(self, code):
        wanted = next(each for each in await self.diagnostics() if each.code == code)
        params = types.CodeActionParams(self.id, wanted.range, types.CodeActionContext([wanted]))
        return {each.title: each.edit for each in await self.client.text_document_code_action_async(params)}

    async def rename(self, marked, new):
        params = types.RenameParams(**self.at(marked), new_name=new)
        self.editor.apply(await self.client.text_document_rename_async(params))

    def _send(self, text, change):
        self.text, self.version = text, self.version + 1
        versioned = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(versioned, [change]))
