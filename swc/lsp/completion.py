"""Completion: the keywords that the grammar admits at the cursor, and the names that belong there."""

import re

from lsprotocol import types

from swc.editing.names import Index
from swc.lsp.cursor import Cursor, cursor_after
from swc.lsp.documents import Document, Snapshot
from swc.lsp.offers import Offer, Offers
from swc.lsp.pieces import Pieces
from swc.resolve.loader import Source
from swc.syntax import tree
from swc.syntax.literals import quote

TRIGGERS = ['"', ">", ".", "(", ":", " "]
_MOST = 100
"""A longer list is cut, and marked so that the editor asks again as more is typed."""


def complete(
    files: Snapshot, document: Document, position: types.Position, pieces: Pieces, trigger: str | None = None
) -> types.CompletionList:
    if document.is_json:
        return types.CompletionList(False, [])
    text, offset = document.text, document.text.offset(position)
    pieces.read(document.source)
    cursor = cursor_after(text.content[pieces.start_before(offset) : offset])
    if cursor is None:
        return types.CompletionList(False, [])

    def parse(source: Source) -> tree.File:
        return pieces.file if source.file == document.path else files.trees.parse(source)

    root = Index(files.sources, parse).root(files.sources.read(document.path))
    offers = list({each.text: each for each in Offers(root, cursor, files.sources).all()}.values())
    if trigger and _may_end(cursor):
        offers = []
    is_long = len(offers) > _MOST
    if is_long:
        offers = _likeliest(offers, cursor.typed)
    line, column = text.place(position)
    replaced = types.Range(text.position(line, column - len(cursor.typed)), text.position(line, column))
    is_closed = re.compile(r'[^"\r\n,()]*"').match(text.content, offset) is not None
    items = [_item(offer, rank, cursor, replaced, is_closed) for rank, offer in enumerate(offers)]
    return types.CompletionList(is_long, items)


def _may_end(cursor: Cursor) -> bool:
    """A list that opens unasked where Enter could come next would take that key for itself."""
    return not (cursor.typed or cursor.in_string) and (not cursor.words or "NEWLINE" in cursor.expected)


def _likeliest(offers: list[Offer], typed: str) -> list[Offer]:
    lowered = typed.lower().lstrip("`")
    matching = [each for each in offers if lowered in each.text.lower()]
    return sorted(matching, key=lambda each: not each.text.lower().startswith(lowered))[:_MOST]


def _item(
    offer: Offer, rank: int, cursor: Cursor, replaced: types.Range, is_closed: bool
) -> types.CompletionItem:
    label = inserted = quote(offer.text) if offer.is_string else offer.text
    if cursor.in_string:
        label = label[1:-1]
        inserted = label if is_closed else f'{label}"'
    return types.CompletionItem(
        label=label,
        kind=offer.kind,
        detail=offer.detail or None,
        sort_text=f"{rank:02}",
        text_edit=types.TextEdit(replaced, inserted),
    )
