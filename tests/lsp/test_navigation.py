"""Hover, definitions, references, renaming, symbols, tokens and formatting."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from swc.lsp.tokens import LEGEND
from tests.lsp.editor import FLOW, LAPSING, SHARED, edited, excerpt

pytestmark = pytest.mark.asyncio(loop_scope="session")

CALLER = """\
workflow outer
state first {
  on GO -> call fix with {"risk": "low"} then done
}
final done
failure failed
test "through the callee" {
  send GO -> planning
  send READY with {
    "note": {"risk": 1}, "risk": "low"
  } -> editing
}
"""
STRANGER = "workflow stranger\nclaim green: bool\nstate planning { on GO -> failed if green }\nfinal failed\n"


async def definition(buffer, marked):
    found = await buffer.client.text_document_definition_async(types.DefinitionParams(**buffer.at(marked)))
    return buffer.editor.found(found or ())


async def test_hover_shows_what_a_state_inherits(editor):
    shown = await editor.open("fix.sw", FLOW).hover("-> edi‸ting")

    assert "  allow Read  # from fix.sw:8\n  allow Edit, " in shown
    assert 'Bash("pytest"), Bash("ruff check")\n' in shown
    assert 'deny Read(".env")  # from shared.sw:3' in shown
    assert "on GIVE_UP -> failed  # from shared.sw:4" in shown
    assert "evidence and approvals lapse" in shown


async def test_hover_tells_what_became_of_a_proof(editor):
    buffer = editor.open("fix.sw", FLOW)
    assert "`green` holds whenever a run comes to `done`" in await buffer.hover("pro‸ve")

    buffer.set(LAPSING)
    refuted = await buffer.hover("pro‸ve")
    assert refuted.startswith("**Refuted.**") and "2. polishing: DONE -> done" in refuted

    buffer.set(FLOW + "start nowhere\n")
    assert (await buffer.hover("pro‸ve")).startswith("**Not checked**")


async def test_hover_explains_data_keywords_and_diagnostics(editor):
    buffer = editor.open("fix.sw", FLOW)

    assert 'evidence green = "pytest -q"' in await buffer.hover("if gr‸een")
    assert "limit 8 calls" in await buffer.hover("lim‸it")
    assert "**unverified-claim**" in await buffer.hover("safe a‸nd")
    assert await buffer.hover("3 cal‸ls") is None


async def test_definitions_cross_files(editor):
    editor.save("fix.sw", FLOW)
    buffer, caller = editor.open("fix.sw"), editor.open("outer.sw", CALLER)

    assert await definition(buffer, "-> editing‸") == [("fix.sw", 15, "editing")]
    assert await definition(buffer, "if gr‸een") == [("shared.sw", 2, "green")]
    assert await definition(buffer, ", ‸Checks") == [("shared.sw", 1, "Checks")]
    assert await definition(buffer, '"sha‸red.sw"') == [("shared.sw", 1, "")]
    assert await definition(caller, "call f‸ix") == [("fix.sw", 1, "fix")]
    assert await definition(caller, '{"ri‸sk": "low"}') == [("fix.sw", 5, "risk")]
    assert await definition(caller, "-> plan‸ning") == [("fix.sw", 10, "planning")]
    assert await definition(editor.open("shared.sw"), "-> fai‸led") == [("fix.sw", 21, "failed")]


async def test_references_reach_closed_users_of_a_library_and_no_strangers(editor):
    editor.save("fix.sw", FLOW)
    editor.save("stranger.sw", STRANGER)
    library = editor.open("shared.sw")

    params = types.ReferenceParams(**library.at("gre‸en"), context=types.ReferenceContext(False))
    found = await editor.client.text_document_references_async(params)

    assert editor.found(found) == [("fix.sw", 17, "green"), ("fix.sw", 23, "green")]


async def test_highlights_mark_one_name(editor):
    buffer = editor.open("fix.sw", FLOW)

    params = types.DocumentHighlightParams(**buffer.at("var att‸empts"))
    found = await editor.client.text_document_document_highlight_async(params)

    assert [excerpt(buffer.text, each.range) for each in found] == ["attempts"] * 3


@pytest.mark.parametrize(
    ("marked", "old", "new", "written"),
    [
        ("if gr‸een", "green", "passing", "passing"),
        ("state plan‸ning", "planning", "two words", "`two words`"),
        ("on REA‸DY", "READY", "SET", "SET"),
        (", Che‸cks", "Checks", "Lints", "Lints"),
        ("if sa‸fe", "safe", "calm", "calm"),
        ("workflow f‸ix", "fix", "mend", "mend"),
    ],
)
async def test_rename_changes_every_use_and_nothing_else(editor, marked, old, new, written):
    texts = {"fix.sw": FLOW, "shared.sw": SHARED, "outer.sw": "\ufeff# 😀\r\n" + CALLER.replace("\n", "\r\n")}
    uris = {name: editor.save(name, text) for name, text in texts.items()}
    stranger = editor.save("stranger.sw", STRANGER)

    await editor.open("fix.sw").rename(marked, new)

    for name, text in texts.items():
        assert editor.text(uris[name]) == text.replace(old, written).lstrip("\ufeff")
    assert editor.text(stranger) == STRANGER


async def test_renaming_a_claim_reaches_the_keys_that_set_it(editor):
    editor.save("fix.sw", FLOW)
    caller = editor.open("outer.sw", CALLER)

    await editor.open("fix.sw").rename("claim ri‸sk", "danger")

    assert caller.text == CALLER.replace('"risk": "low"', '"danger": "low"')


async def test_renaming_failed_keeps_its_meaning(editor):
    editor.save("fix.sw", FLOW)
    caller = editor.open("outer.sw", CALLER.replace("failure failed", "final failed"))

    await caller.rename("final fai‸led", "lost")

    assert "then done else lost" in caller.text and "failure lost" in caller.text


@pytest.mark.parametrize(
    ("more", "marked", "new", "reason"),
    [
        ("", "state plan‸ning", "editing", "already used"),
        ("", "var att‸empts", "safe", "already used"),
        ("", "allow Re‸ad", "Look", "is a tool"),
        ("", "final do‸ne", "blocked", "is a failure"),
        ("", "if gr‸een", "approved", "would break"),
        ("on X ->\n", "state plan‸ning", "thinking", "mend line 24"),
        ("use std.python\nallow PythonTests\n", "allow Pyt‸honTests", "Tests", "comes with swc"),
    ],
)
async def test_a_rename_that_would_do_harm_is_refused(editor, more, marked, new, reason):
    with pytest.raises(JsonRpcException, match=reason):
        await editor.open("fix.sw", FLOW + more).rename(marked, new)


async def test_prepare_rename_gives_the_name(editor):
    buffer = editor.open("fix.sw", FLOW)

    params = types.PrepareRenameParams(**buffer.at("-> edi‸ting"))
    found = await editor.client.text_document_prepare_rename_async(params)

    assert excerpt(buffer.text, found.range) == found.placeholder == "editing"


async def test_symbols(editor):
    buffer = editor.open("lapse.sw", LAPSING + "state half {\n  on GO ->")

    found = await editor.client.text_document_document_symbol_async(types.DocumentSymbolParams(buffer.id))
    anywhere = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("POLI"))

    names = "lapse, green, GIVE_UP, testing, polishing, done, failed, done requires green, half"
    assert ", ".join(each.name for each in found) == names
    assert [each.name for each in found[3].children] == ["PASS"]
    assert editor.found(each.location for each in anywhere) == [("lapse.sw", 5, "polishing")]


async def test_semantic_tokens(editor):
    buffer = editor.open("w.sw", 'state test { # 😀\r\n  """😀\r\n  b"""\r\n  on `😀` -> test if n > 1\r\n}')

    params = types.SemanticTokensParams(buffer.id)
    data = (await editor.client.text_document_semantic_tokens_full_async(params)).data

    line, start, found = 0, 0, []
    for down, across, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
        line, start = line + down, across if down else start + across
        span = types.Range(types.Position(line, start), types.Position(line, start + length))
        found.append(f"{excerpt(buffer.text, span)}:{LEGEND.token_types[kind]}")
    assert "|".join(found) == (
        'state:keyword|test:class|# 😀:comment|"""😀:string|  b""":string|on:keyword|`😀`:event|->:operator|'
        "test:class|if:keyword|n:variable|>:operator|1:number"
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("workflow  w # 😀\r\nfinal   done", "workflow w  # 😀\r\n\r\nfinal done\r\n"),
        ("workflow  w\nstate {", "workflow  w\nstate {"),
    ],
)
async def test_formatting_keeps_line_endings_and_leaves_a_broken_file(editor, before, after):
    params = types.DocumentFormattingParams(editor.open("w.sw", before).id, types.FormattingOptions(4, True))

    assert edited(before, await editor.client.text_document_formatting_async(params)) == after
