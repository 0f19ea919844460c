"""The open documents, and the files of one moment as a request sees them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path

from swc.compiler import Compilation, compile_text
from swc.diagnostics import Span
from swc.editing.draft import Splice
from swc.editing.names import Index, Mention, Root
from swc.lsp.text import Text, holds
from swc.resolve.linker import is_json, tree_of
from swc.resolve.loader import Source, Unreadable
from swc.sources import Sources, workflow_files
from swc.syntax import tree
from swc_runtime.project import find_project


class Document(NamedTuple):
    uri: str
    path: str
    version: int
    text: Text

    @property
    def source(self) -> Source:
        return Source(self.path, self.text.content)

    @property
    def is_json(self) -> bool:
        return is_json(self.source)


def path_of(uri: str, folders: Sequence[str]) -> str:
    """Give a document that is no file, such as a new tab or an old revision, a name that hides no file."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    suffix = ".json" if uri.endswith(".json") else ".sw"
    return path or os.path.join(folders[0] if folders else os.getcwd(), quote(uri, safe="") + suffix)


class Trees:
    """The last tree of each file, since one keystroke brings several requests."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[str, tree.File]] = {}

    def parse(self, source: Source) -> tree.File:
        last = self._last.get(source.file)
        if last is None or last[0] != source.text:
            last = self._last[source.file] = source.text, tree_of(source)[0]
        return last[1]

    def forget(self, path: str) -> None:
        self._last.pop(path, None)


class Snapshot:
    """Later edits do not reach a snapshot, so that a request can work on it in another thread."""

    def __init__(self, documents: Iterable[Document], folders: Sequence[str], encoding: str, trees: Trees):
        self._documents = {os.path.realpath(each.path): each for each in documents}
        self.overlays: Mapping[str, str] = {path: each.text.content for path, each in self._documents.items()}
        self.sources = Sources(self.overlays)
        self.trees = trees
        self._folders = folders
        self._encoding = encoding
        self._texts: dict[str, Text] = {}
        self._uris: dict[str, str] = {}

    @cached_property
    def index(self) -> Index:
        return Index(self.sources, self.trees.parse)

    def root(self, document: Document) -> Root:
        # Reading it gives the file this name wherever another file refers to it.
        return self.index.root(self.sources.read(document.path))

    def roots(self, document: Document | None = None) -> list[Root]:
        """Read every workflow and library of the workspace, and of the project that `document` is in."""
        first = [] if document is None else [self.root(document).family]
        projects = [] if document is None else [find_project(os.path.dirname(document.path)).root]
        outside = [each for each in projects if not any(_within(each, top) for top in self._folders)]
        found = {os.path.realpath(root.file): root for family in first for root in family}
        opened = [each.path for each in self._documents.values() if not each.is_json]
        for path in workflow_files([*opened, *self._folders, *outside], skip_unlisted=True):
            with suppress(Unreadable):
                if (real := os.path.realpath(path)) not in found:
                    found[real] = self.index.root(self.sources.read_again(path))
        return list(found.values())

    def mention_at(self, document: Document, position: types.Position) -> Mention | None:
        place = document.text.place(position)
        here = (each for each in self.root(document).mentions if each.span.file == document.path)
        # JSON gives a name that it has made up the span of a whole object.
        return max((each for each in here if holds(each.span, place)), key=lambda m: m.span, default=None)

    def resolve(self, document: Document, text: str | None = None) -> Compilation:
        """Compile as far as names and types. Proofs are only ever run by the worker."""
        content = document.text.content if text is None else text
        return compile_text(content, document.path, self.sources, verify=False)

    def text(self, file: str) -> Text:
        if file not in self._texts:
            opened = self._documents.get(os.path.realpath(file))
            try:
                self._texts[file] = (
                    opened.text if opened else Text(self.sources.read(file).text, self._encoding)
                )
            except Unreadable:
                self._texts[file] = Text("", self._encoding)
        return self._texts[file]

    def uri(self, file: str) -> str:
        if file not in self._uris:
            opened = self._documents.get(os.path.realpath(file))
            self._uris[file] = opened.uri if opened else from_fs_path(os.path.abspath(file)) or file
        return self._uris[file]

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri(span.file), self.text(span.file).range(span))

    def edit(self, splices: Iterable[Splice]) -> types.WorkspaceEdit:
        changes: dict[str, list[types.TextEdit]] = {}
        for span, text in splices:
            changes.setdefault(self.uri(span.file), []).append(self.text(span.file).edit(span, text))
        return types.WorkspaceEdit(changes=changes)


def _within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(os.path.realpath(folder), ""))
