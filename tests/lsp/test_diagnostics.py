"""Diagnostics on unsaved text, and the worker behind them."""

import json

import pytest
from lsprotocol import types

from tests.lsp.editor import FLOW, LAPSING, SHARED, excerpt

pytestmark = pytest.mark.asyncio(loop_scope="session")

ENDLESS = """\
workflow count
var n: int = 0
state counting {
  on MORE -> counting if n < 1000 set n += 1
  on DONE -> done if n == 1000
}
final done
prove never done
"""


async def test_unsaved_text_is_checked_as_it_changes(editor):
    buffer = editor.open("fix.sw", FLOW)
    assert await buffer.codes() == ["unverified-claim"]

    buffer.replace("-> editing", "-> editng")
    [typo] = await buffer.diagnostics()
    assert (typo.code, excerpt(buffer.text, typo.range)) == ("undefined-name", "editng")
    assert "did you mean `editing`?" in typo.message


async def test_a_counterexample_is_a_list_of_places(editor):
    [broken] = await editor.open("lapse.sw", LAPSING).diagnostics()

    assert broken.code == "property-violated"
    assert editor.found(each.location for each in broken.related_information) == [
        ("lapse.sw", 4, "on PASS -> polishing if green"),
        ("lapse.sw", 7, "on DONE -> done"),
    ]
    assert broken.related_information[0].message.startswith("1. testing: PASS -> polishing")


async def test_a_long_counterexample_is_folded(editor):
    [broken] = await editor.open("count.sw", ENDLESS).diagnostics()

    told = [each.message for each in broken.related_information]
    assert told == ["1. counting: MORE x 1000 -> counting", "1001. counting: DONE -> done"]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
async def test_positions_hold_whatever_the_characters(editor, ending, mark):
    text = "workflow w # 🎉\n# \u2028 \f\nstate `🚀` { on `😀😀` -> done }\nfinal done\n"
    buffer = editor.open("w.sw", mark + text.replace("\n", ending))
    assert await buffer.codes() == []

    buffer.replace("done }", "dome }")
    [typo] = await buffer.diagnostics()
    assert excerpt(buffer.text, typo.range) == "dome"

    buffer.replace("workflow w", "workflow w w2")
    [extra] = await buffer.diagnostics()
    assert excerpt(buffer.text, extra.range) == "w2"


async def test_workflow_json_is_checked_and_other_json_is_not(editor):
    states = {"a": {"allowed_tools": [], "on": {"😀": "dome"}}, "done": {"type": "final"}}
    text = json.dumps({"id": "w", "initial": "a", "states": states}, ensure_ascii=False, indent=1)
    buffer = editor.open("w.json", text.replace("\n", "\r\n"))

    [typo] = await buffer.diagnostics()
    assert (typo.code, excerpt(buffer.text, typo.range)) == ("undefined-name", '"dome"')
    assert await editor.open("package.json", '{"name": "x"}').codes() == []


async def test_editing_a_library_rechecks_its_users_and_closing_it_undoes_that(editor):
    user, library = editor.open("fix.sw", FLOW), editor.open("shared.sw")
    await user.diagnostics()

    library.replace("evidence green", "evidence passing")
    assert await user.codes(until=lambda found: found[0].code == "undefined-name") == ["undefined-name"]

    library.close()
    assert await user.codes(until=lambda found: found[0].code == "unverified-claim") == ["unverified-claim"]


async def test_a_fault_in_a_library_is_shown_where_it_is_taken_in(editor):
    editor.save("shared.sw", SHARED + "prove never editing\n")
    buffer = editor.open("fix.sw", FLOW)

    broken = next(each for each in await buffer.diagnostics() if each.code == "property-violated")
    assert excerpt(buffer.text, broken.range) == 'use "shared.sw"'
    assert editor.found([broken.related_information[0].location]) == [("shared.sw", 5, "prove never editing")]


async def test_a_change_on_the_disk_is_noticed(editor):
    buffer = editor.open("fix.sw", FLOW)
    await buffer.diagnostics()
    assert [each.method for each in editor.client.registrations] == ["workspace/didChangeWatchedFiles"]

    editor.save("policy.sw", "prove never Edit\n")
    uri = editor.save(".swc/config.toml", 'policy = ["policy.sw"]\n')
    event = types.FileEvent(uri, types.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))

    assert await buffer.codes(until=lambda found: len(found) > 1) == ["unverified-claim", "property-violated"]


async def test_a_plain_editor_gets_counterexamples_symbols_and_changes_on_the_disk(plain_editor):
    plain_editor.save("proofs.sw", "prove terminates\n")
    buffer = plain_editor.open("lapse.sw", LAPSING + 'use "proofs.sw"\n')

    [lapse] = await buffer.diagnostics()
    assert all(each.message in lapse.message for each in lapse.related_information)
    symbols = await buffer.client.text_document_document_symbol_async(types.DocumentSymbolParams(buffer.id))
    assert ("PASS", "testing") in [(each.name, each.container_name) for each in symbols]

    plain_editor.save("proofs.sw", "prove never Edit\n")

    assert await buffer.codes(until=lambda found: len(found) > 1) == ["property-violated"] * 2


async def test_a_failing_test_is_an_error_at_its_line(editor):
    buffer = editor.open("fix.sw", FLOW + 'test "t" {\n  accept Edit("a.py")\n}\n')

    failed = (await buffer.diagnostics())[-1]
    assert (failed.code, excerpt(buffer.text, failed.range)) == ("test-failed", 'accept Edit("a.py")')


async def test_a_new_tab_is_checked_and_a_closed_one_is_cleared(editor):
    buffer = editor.open("untitled:Untitled-1", LAPSING)
    assert await buffer.codes() == ["property-violated"]

    buffer.close()
    await editor.open("other.sw", LAPSING).diagnostics()
    assert not editor.client.published[buffer.uri][-1].diagnostics


async def test_a_slow_proof_blocks_nothing_and_is_never_shown_late(editor):
    buffer = editor.open("w.sw", LAPSING)
    await buffer.diagnostics()
    slow = "workflow slow\nvar n: int = 0\n" + "".join(
        f"state s{i} {{\n on A -> s{i + 1} if n < {i + 1} set n += 1\n on B -> s0\n}}\n"
        for i in range(30_000)
    )

    buffer.set(slow + "final s30000\nprove terminates\n")
    [notice] = await buffer.diagnostics(until=bool)
    assert "still checking" in notice.message
    assert await editor.open("other.sw", LAPSING).codes() == ["property-violated"]
    buffer.set(FLOW)

    assert await buffer.codes() == ["unverified-claim"]
    shown = [(each.version, each.diagnostics[0].code) for each in editor.client.published[buffer.uri]]
    assert shown == [(1, "property-violated"), (2, None), (3, "unverified-claim")]


async def test_a_burst_of_keys_ends_in_the_right_diagnostics(editor):
    buffer = editor.open("lapse.sw", "")
    for index, key in enumerate(LAPSING):
        buffer.splice(index, index, key)

    assert await buffer.codes() == ["property-violated"]
    versions = [each.version for each in editor.client.published[buffer.uri]]
    assert versions == sorted(versions)
