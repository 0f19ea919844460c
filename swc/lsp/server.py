"""The protocol. Proofs run in a worker process and requests in threads, so nothing holds up typing."""

import asyncio
import gc
import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from operator import attrgetter
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from swc.diagnostics import Span
from swc.editing.draft import CannotEdit
from swc.lsp import navigation
from swc.lsp.actions import actions
from swc.lsp.checker import Checker
from swc.lsp.completion import TRIGGERS, complete
from swc.lsp.diagnostics import rendered, spelled_out, still_checking
from swc.lsp.documents import Document, Snapshot, Trees, path_of
from swc.lsp.findings import Findings
from swc.lsp.hover import hover, proof_at
from swc.lsp.pieces import Pieces
from swc.lsp.text import Text
from swc.lsp.tokens import LEGEND, semantic_tokens
from swc.syntax.formatter import format_text
from swc_runtime.engine.wording import plain

_Result = TypeVar("_Result")

_WATCHED = ("**/*.sw", "**/.swc/config.toml", "**/.swc/workflows/*.json")
_WAIT_SECONDS = 3.0
"""How long a hover over a proof, or a request for fixes, waits for the analysis."""


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("swc", version("swc-lang"))
        self.documents: dict[str, Document] = {}
        self.pieces: dict[str, Pieces] = {}
        self.trees = Trees()
        self.checker = Checker(self.documents, self.show)
        self.checking: asyncio.Task[None] | None = None
        # pygls's own handlers miscount some lines (see `Text`), and keep a future for every keystroke.
        for method in (
            types.TEXT_DOCUMENT_DID_OPEN,
            types.TEXT_DOCUMENT_DID_CHANGE,
            types.TEXT_DOCUMENT_DID_CLOSE,
        ):
            del self.protocol.fm.builtin_features[method]

    @property
    def folders(self) -> list[str]:
        uris = [each.uri for each in self.workspace.folders.values()] or [self.workspace.root_uri]
        return [path_of(uri, ()) for uri in uris if uri and uri.startswith("file:")]

    @property
    def encoding(self) -> str:
        return self.workspace.position_encoding or "utf-16"

    def editor_can(self, capability: str) -> bool:
        with suppress(AttributeError):
            return bool(attrgetter(capability)(self.client_capabilities))
        return False

    def snapshot(self) -> Snapshot:
        return Snapshot(self.documents.values(), self.folders, self.encoding, self.trees)

    def show(self, document: Document, findings: Findings | None) -> None:
        files = self.snapshot()
        found = (
            [rendered(each, files) for each in findings.diagnostics]
            if findings
            else [still_checking(document)]
        )
        if not self.editor_can("text_document.publish_diagnostics.related_information"):
            found = list(map(spelled_out, found))
        self.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(document.uri, found, document.version)
        )

    async def answer(self, uri: str, feature: Callable[..., _Result], *arguments: Any) -> _Result | None:
        """Call `feature(files, document, *arguments)`. A document that is not open has no answers."""
        if uri not in self.documents:
            return None
        try:
            return await asyncio.to_thread(feature, self.snapshot(), self.documents[uri], *arguments)
        except CannotEdit as refusal:
            raise _Refusal(str(refusal), types.LSPErrorCodes.RequestFailed.value) from None

    def report_server_error(self, error: Exception, source: Any) -> None:
        if not isinstance(error, _Refusal):
            super().report_server_error(error, source)


class _Refusal(JsonRpcException):
    """The editor shows this to its user, and it is no fault of the server's."""


server = Server()


def serve() -> None:
    logging.basicConfig(level=logging.ERROR)
    logging.root.handlers[0].addFilter(
        lambda record: not isinstance((record.exc_info or [0, 0])[1], _Refusal)
    )
    # A keystroke changes threads several times, and each change waits this long while a request is at work.
    sys.setswitchinterval(0.0005)
    # Trees are large and have no cycles, so looking for some every few hundred objects is all pause.
    gc.set_threshold(50_000)
    server.start_io()


@server.feature(types.INITIALIZE)
def _initialize(_: types.InitializeParams) -> None:
    server.checking = asyncio.ensure_future(server.checker.run())


@server.feature(types.INITIALIZED)
async def _watch_files(_: types.InitializedParams) -> None:
    if server.editor_can("workspace.did_change_watched_files.dynamic_registration"):
        options = types.DidChangeWatchedFilesRegistrationOptions(list(map(types.FileSystemWatcher, _WATCHED)))
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        with suppress(JsonRpcException):
            await server.client_register_capability_async(types.RegistrationParams([registration]))


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _open(params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    path = path_of(item.uri, server.folders)
    document = server.documents[item.uri] = Document(
        item.uri, path, item.version, Text(item.text, server.encoding)
    )
    pieces = server.pieces[item.uri] = Pieces()
    server.checker.changed([path], item.uri)
    if not document.is_json:
        # The first completion then has no more to parse than any other.
        asyncio.get_running_loop().call_soon(pieces.read, document.source)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _change(params: types.DidChangeTextDocumentParams) -> None:
    if document := server.documents.get(params.text_document.uri):
        text = document.text
        for change in params.content_changes:
            text = text.changed(change)
        server.documents[document.uri] = document._replace(version=params.text_document.version, text=text)
        server.checker.changed([document.path], document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _close(params: types.DidCloseTextDocumentParams) -> None:
    if document := server.documents.pop(params.text_document.uri, None):
        del server.pieces[document.uri]
        server.trees.forget(document.path)
        server.checker.closed(document)
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(document.uri, []))


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _files_changed(params: types.DidChangeWatchedFilesParams) -> None:
    opened = {each.path for each in server.documents.values()}
    changes = {path_of(each.uri, server.folders): each.type for each in params.changes}
    if changes := {path: kind for path, kind in changes.items() if path not in opened}:
        # A new file may be the callee that some workflow lacks, under any file name.
        is_new = types.FileChangeType.Created in changes.values()
        server.checker.changed(None if is_new else changes)


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=TRIGGERS))
def _completion(params: types.CompletionParams) -> types.CompletionList | None:
    uri, trigger = params.text_document.uri, params.context.trigger_character if params.context else None
    if uri not in server.documents:
        return None
    return complete(server.snapshot(), server.documents[uri], params.position, server.pieces[uri], trigger)


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def _hover(params: types.HoverParams) -> types.Hover | None:
    uri = params.text_document.uri
    if (document := server.documents.get(uri)) is None:
        return None
    on_proof = await server.answer(uri, proof_at, params.position)
    findings = await server.checker.findings(document, _WAIT_SECONDS if on_proof else 0)
    return await server.answer(uri, hover, params.position, findings)


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
async def _code_actions(params: types.CodeActionParams) -> list[types.CodeAction] | None:
    uri, only = params.text_document.uri, params.context.only
    if uri not in server.documents or (only and not {"", types.CodeActionKind.QuickFix} & set(only)):
        return None
    findings = await server.checker.findings(server.documents[uri], _WAIT_SECONDS)
    return await server.answer(uri, actions, params.range, findings) if findings else None


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
async def _definition(params: types.DefinitionParams) -> list[types.Location] | None:
    return await server.answer(params.text_document.uri, navigation.definition, params.position)


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
async def _references(params: types.ReferenceParams) -> list[types.Location] | None:
    uri, whole = params.text_document.uri, params.context.include_declaration
    return await server.answer(uri, navigation.references, params.position, whole)


@server.feature(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
async def _highlights(params: types.DocumentHighlightParams) -> list[types.DocumentHighlight] | None:
    return await server.answer(params.text_document.uri, navigation.highlights, params.position)


@server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
async def _prepare_rename(params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
    return await server.answer(params.text_document.uri, navigation.prepare_rename, params.position)


@server.feature(types.TEXT_DOCUMENT_RENAME)
async def _rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
    before = dict(server.documents)
    edit = await server.answer(params.text_document.uri, navigation.rename, params.position, params.new_name)
    if before != server.documents:
        raise _Refusal("a file was edited during the rename", types.LSPErrorCodes.ContentModified.value)
    return edit


@server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
async def _document_symbols(
    params: types.DocumentSymbolParams,
) -> list[types.DocumentSymbol] | list[types.SymbolInformation] | None:
    uri = params.text_document.uri
    symbols = await server.answer(uri, navigation.document_symbols)
    if server.editor_can("text_document.document_symbol.hierarchical_document_symbol_support"):
        return symbols
    return list(navigation.flattened(symbols or (), uri))


@server.feature(types.WORKSPACE_SYMBOL)
async def _workspace_symbols(params: types.WorkspaceSymbolParams) -> list[types.WorkspaceSymbol]:
    return await asyncio.to_thread(navigation.workspace_symbols, server.snapshot(), params.query)


@server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, LEGEND)
async def _semantic_tokens(params: types.SemanticTokensParams) -> types.SemanticTokens | None:
    return await server.answer(params.text_document.uri, semantic_tokens)


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def _format(params: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
    document = server.documents.get(params.text_document.uri)
    if document is None or document.is_json:
        return None
    text = document.text
    formatted, mistakes = format_text(text.content, document.path)
    if mistakes or formatted == plain(text.content):
        return []
    return [text.edit(Span(document.path, 1, 1, len(text.lines) + 1, 1), formatted)]
