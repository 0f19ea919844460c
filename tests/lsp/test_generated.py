"""Any prefix of a valid file, and any random edit of one, gets diagnostics and answers and never a crash."""

from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types

from swc.editing.draft import CannotEdit
from swc.lsp import navigation
from swc.lsp.actions import actions
from swc.lsp.analysis import analyse
from swc.lsp.completion import complete
from swc.lsp.diagnostics import rendered
from swc.lsp.documents import Document, Snapshot, Trees
from swc.lsp.findings import Job
from swc.lsp.hover import hover
from swc.lsp.pieces import Pieces
from swc.lsp.text import Text
from swc.lsp.tokens import semantic_tokens
from tests.lsp.editor import FLOW, edited, excerpt, position_of
from tests.syntax.programs import damaged, programs

ROOT = Path(__file__).parents[2]
SOUND = [path.read_text(encoding="utf-8") for path in sorted((ROOT / "workflows").glob("*.sw"))]
JSON = '{"id": "w", "initial": "a",\n"states": {"a": {"on": {"GO": "b"}},\n"b": {"type": "final"}}}'


def opened(folder, text):
    path = folder / "w.sw"
    document = Document(path.as_uri(), str(path), 1, Text(text, "utf-16"))
    return Snapshot([document], [str(folder)], "utf-16", Trees()), document


def test_every_prefix_gets_diagnostics_and_completions(tmp_path):
    text = FLOW.replace('use "shared.sw"', 'evidence green = "pytest"') + 'test "t" { send READY -> editing }'
    pieces = Pieces()
    for end in range(len(text) + 1):
        files, document = opened(tmp_path, text[:end])

        found = analyse(Job(document.path, files.overlays)).diagnostics
        items = complete(files, document, position_of(text, end), pieces).items

        assert found or text[:end].count("{") == text[:end].count("}")
        assert items or not text[:end].endswith(("\n", "-> ", "if ", "allow "))


@given(damaged(st.sampled_from([*SOUND, JSON])) | damaged() | programs(), st.data())
def test_any_edit_gets_answers_within_the_text(tmp_path_factory, text, data):
    text = text.replace("\n", data.draw(st.sampled_from(["\n", "\r\n"])))
    files, document = opened(tmp_path_factory.mktemp("edit"), text)

    findings = analyse(Job(document.path, files.overlays))

    for diagnostic in findings.diagnostics[:5]:
        shown = rendered(diagnostic, files)
        assert excerpt(text, shown.range) in text
        for action in actions(files, document, shown.range, findings):
            assert edited(text, action.edit.changes[document.uri]) != text
    assert min(semantic_tokens(files, document).data, default=0) >= 0
    for symbol in navigation.document_symbols(files, document):
        assert (
            symbol.range.start
            <= symbol.selection_range.start
            <= symbol.selection_range.end
            <= symbol.range.end
        )
    pieces = Pieces()
    for offset in [*data.draw(st.lists(st.integers(0, len(text)), min_size=5, max_size=5)), len(text)]:
        position = position_of(text, offset)
        for item in complete(files, document, position, pieces).items:
            assert item.text_edit.range.start.line == position.line
            assert item.text_edit.range.start <= item.text_edit.range.end == position
        hover(files, document, position, findings)
        navigation.definition(files, document, position)
        try:
            edit = navigation.rename(files, document, position, "renamed")
        except CannotEdit:
            continue
        assert edit is None or "renamed" in edited(text, edit.changes[document.uri])


@given(st.text("a😀é\r\n\u2028\f"), st.data())
def test_an_edit_lands_where_the_editor_made_it(text, data):
    places = [at for at in range(len(text) + 1) if at == 0 or text[at - 1 : at + 1] != "\r\n"]
    start, end = sorted(data.draw(st.sampled_from(places)) for _ in range(2))
    span = types.Range(position_of(text, start), position_of(text, end))

    changed = Text(text, "utf-16").changed(types.TextDocumentContentChangePartial(span, "new"))

    assert changed.content == f"{text[:start]}new{text[end:]}"
