"""Semantic tokens. They cover the whole text, for editors that have no grammar of the language."""

from lsprotocol import types

from swc.diagnostics import Span
from swc.editing.names import Kind
from swc.lsp.documents import Document, Snapshot
from swc.syntax import tree
from swc.syntax.lexer import KEYWORDS, Token, tokenize

_OF_NAMES: dict[Kind, str] = {
    "workflow": "namespace",
    "state": "class",
    "event": "event",
    "datum": "variable",
    "guard": "macro",
    "tool set": "struct",
    "tool": "function",
    "interrupt": "decorator",
}
_TYPES = [*_OF_NAMES.values(), "keyword", "string", "number", "operator", "comment", "type", "property"]
LEGEND = types.SemanticTokensLegend(_TYPES, ["declaration"])

_OF_TOKENS = {"STRING": "string", "WHOLE": "number", "NUMBER": "number"}
_OPERATORS = frozenset({"->", "=", "+=", "-=", "==", "!=", "<", "<=", ">", ">=", "|"})


def semantic_tokens(files: Snapshot, document: Document) -> types.SemanticTokens:
    if document.is_json:
        return types.SemanticTokens([])
    text = document.text
    tokens, comments = tokenize(text.content, document.path) or ([], [])
    names = _names(files, document)
    marked = [(each.span, *(names.get(each.span) or (_lexical(each), False))) for each in tokens]
    marked += [(each.span, "comment", False) for each in comments]
    data: list[int] = []
    last_line, last_start = 1, 0
    for span, kind, declares in sorted(each for each in marked if each[1]):
        # Few editors take a token of several lines.
        for line in range(span.line, min(span.end_line, len(text.lines)) + 1):
            start = text.character(line, span.column if line == span.line else 1)
            end = text.character(line, span.end_column if line == span.end_line else len(text.content) + 1)
            if end > start:
                gap = start - last_start if line == last_line else start
                data += (line - last_line, gap, end - start, _TYPES.index(kind), int(declares))
                last_line, last_start = line, start
    return types.SemanticTokens(data)


def _names(files: Snapshot, document: Document) -> dict[Span, tuple[str, bool]]:
    """Classify each name. A keyword that the parser took for a name is among them."""
    found: dict[Span, tuple[str, bool]] = {}
    for node in tree.walk(files.trees.parse(document.source)):
        if isinstance(node, tree.Variable | tree.Evidence) and isinstance(node.type, tree.Name):
            found[node.type.span] = "type", False
        elif isinstance(node, tree.Name):
            found.setdefault(node.span, ("property", False))
    for each in files.root(document).mentions:
        found[each.span] = _OF_NAMES[each.kind], each.declares
    return found


def _lexical(token: Token) -> str:
    if token.text in KEYWORDS:
        return "keyword"
    return "operator" if token.text in _OPERATORS else _OF_TOKENS.get(token.kind, "")
