"""Definitions, references, renaming and symbols."""

import os
from collections.abc import Iterable, Iterator

from lsprotocol import types

from swc.diagnostics import Span
from swc.editing.names import Mention, Root, occurrences
from swc.editing.renaming import check_renamable, renaming
from swc.lsp.documents import Document, Snapshot
from swc.lsp.text import Text, holds
from swc.resolve.loader import Unreadable
from swc.syntax import tree
from swc.syntax.literals import read_name
from swc.syntax.printer import proof_text

_Kind = types.SymbolKind


def definition(files: Snapshot, document: Document, position: types.Position) -> list[types.Location]:
    root = files.root(document)
    wanted = files.mention_at(document, position)
    if wanted is None:
        return [files.location(Span(file, 1, 1, 1, 1)) for file in _library_at(files, document, position)]
    owner = root.owner_of(wanted)
    if wanted.kind == "workflow":
        return [files.location(owner.scope.header.name.span)] if owner.scope.header else []
    found = [each for each in _alike(wanted, owner) if each.declares]
    if not found and root.scope.header is None:
        # What a library only names, its users declare.
        found = [each for each in occurrences(wanted, files.roots(document))[0] if each.declares]
    return [files.location(each.span) for each in found]


def references(
    files: Snapshot, document: Document, position: types.Position, with_declaration: bool
) -> list[types.Location]:
    wanted = files.mention_at(document, position)
    found = occurrences(wanted, files.roots(document))[0] if wanted else []
    # An `on` line is as much a use of its event as a declaration.
    kept = (each for each in found if with_declaration or not each.declares or each.kind == "event")
    return [files.location(each.span) for each in kept]


def highlights(
    files: Snapshot, document: Document, position: types.Position
) -> list[types.DocumentHighlight]:
    wanted = files.mention_at(document, position)
    kinds = types.DocumentHighlightKind
    return [
        types.DocumentHighlight(document.text.range(each.span), kinds.Write if each.declares else kinds.Read)
        for each in (_alike(wanted, files.root(document)) if wanted else ())
        if each.span.file == document.path
    ]


def prepare_rename(
    files: Snapshot, document: Document, position: types.Position
) -> types.PrepareRenamePlaceholder | None:
    wanted = files.mention_at(document, position)
    if wanted is None:
        return None
    check_renamable(wanted, files.root(document))
    return types.PrepareRenamePlaceholder(document.text.range(wanted.span), wanted.name)


def rename(
    files: Snapshot, document: Document, position: types.Position, new: str
) -> types.WorkspaceEdit | None:
    wanted = files.mention_at(document, position)
    if wanted is None:
        return None
    check_renamable(wanted, files.root(document))
    name = read_name(new) if len(new) > 1 and new[0] == new[-1] == "`" else new.strip()
    return files.edit(renaming(wanted, name, files.roots(document), files.overlays))


def document_symbols(files: Snapshot, document: Document) -> list[types.DocumentSymbol]:
    return list(_symbols(files.trees.parse(document.source).statements, document.text))


def flattened(
    symbols: Iterable[types.DocumentSymbol], uri: str, container: str | None = None
) -> Iterator[types.SymbolInformation]:
    for each in symbols:
        place = types.Location(uri, each.range)
        yield types.SymbolInformation(
            location=place, name=each.name, kind=each.kind, container_name=container
        )
        yield from flattened(each.children or (), uri, each.name)


def workspace_symbols(files: Snapshot, query: str) -> list[types.WorkspaceSymbol]:
    return [
        types.WorkspaceSymbol(
            location=types.Location(files.uri(root.file), symbol.selection_range),
            name=symbol.name,
            kind=symbol.kind,
            container_name=os.path.basename(root.file),
        )
        for root in files.roots()
        for symbol in _symbols(root.scope.layers[-1].tree.statements, files.text(root.file))
        if query.lower() in symbol.name.lower()
    ]


def _alike(wanted: Mention, root: Root) -> list[Mention]:
    meaning = wanted.kind, wanted.name, wanted.owner
    return [each for each in root.mentions if (each.kind, each.name, each.owner) == meaning]


def _library_at(files: Snapshot, document: Document, position: types.Position) -> list[str]:
    place, sources = document.text.place(position), files.sources
    uses = (each for each in files.trees.parse(document.source).statements if isinstance(each, tree.Use))
    try:
        return [
            (
                sources.standard(name.text)
                if isinstance(name, tree.Name)
                else sources.library(name.text, document.path)
            ).file
            for name, span in uses
            if holds(span, place)
        ]
    except Unreadable:
        return []


def _symbols(statements: tuple[tree.Statement, ...], text: Text) -> Iterator[types.DocumentSymbol]:
    for node in statements:
        if described := _described(node):
            name, kind, detail = described
            # In JSON a name is a key, which stands before the value that is its node.
            whole = Span(
                node.span.file, *min(node.span[1:3], name.span[1:3]), *max(node.span[3:], name.span[3:])
            )
            yield types.DocumentSymbol(
                name=name.text.strip() or '""',
                kind=kind,
                detail=detail,
                range=text.range(whole),
                selection_range=text.range(name.span),
                children=list(_symbols(node.rules, text)) if isinstance(node, tree.State) else None,
            )


def _described(node: tree.Statement) -> tuple[tree.Name | tree.Text, types.SymbolKind, str] | None:
    match node:
        case tree.Header():
            return node.name, _Kind.Module, "workflow"
        case tree.State():
            return node.name, _Kind.Class, node.kind
        case tree.On():
            return (
                node.event,
                _Kind.Event,
                f"-> {node.target.text}" if isinstance(node.target, tree.Name) else "",
            )
        case tree.Variable():
            return node.name, _Kind.Variable, node.kind
        case tree.Evidence():
            return node.name, _Kind.Constant, "evidence"
        case tree.Guard():
            return node.name, _Kind.Boolean, "guard"
        case tree.ToolSet():
            return node.name, _Kind.Struct, "tools"
        case tree.Interrupt():
            return node.name, _Kind.Event, "interrupt"
        case tree.Prove():
            return tree.Text(proof_text(node), node.span), _Kind.Property, "prove"
        case tree.Scenario():
            return node.title, _Kind.Method, "test"
    return None
