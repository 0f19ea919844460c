"""Completion knows its place, in a file that does not parse."""

import pytest
from lsprotocol import types

from benchmarks.check import chain
from tests.lsp.editor import CURSOR, FLOW, edited

pytestmark = pytest.mark.asyncio(loop_scope="session")

STATES = {"planning", "editing", "done", "failed"}
CASES = [
    ("‸", {"state", "prove", "allow"}, {"send", "planning"}),
    ("state a {\n  ‸", {"allow", "on", "limit"}, {"state", "prove"}),
    ("state a\n{\n  al‸\n}", {"allow"}, {"state"}),
    ("final a { ‸ }", {"extra"}, {"allow", "on"}),
    ("state a {\n  on GO -> ‸", {*STATES, "a", "return", "call"}, {"Read", "allow", "green"}),
    ("state a { on GO->ed‸ }", STATES, {"Read"}),
    ("state a {\n  allow Bash(\n  on GO -> ‸\n", STATES, {"Read"}),
    ("state a {\n  on ‸", {"READY", "GIVE_UP"}, STATES),
    ("state a {\n  on GO -> done ‸", {"if", "ask", "set"}, STATES),
    ("state a {\n  on GO -> done if safe and not (‸", {"green", "safe", "risk"}, {"approved", *STATES}),
    ("state a {\n  on GO -> done if risk == ‸", {'"low"', '"high"'}, {"true", *STATES}),
    ('state a {\n  on GO -> done if (risk in ["low", "‸', {"high"}, {"pytest"}),
    ("state a {\n  on GO -> done if green == ‸", {"true", "false"}, {'"low"', "null"}),
    ("state a {\n  on GO -> done set ‸", {"attempts"}, {"green", "risk"}),
    ("state a {\n  on GO -> fork all {\n    one: ‸", STATES, {"int"}),
    ("state a {\n  on GO -> fork all {\n    one: a -> done\n  } then ‸", STATES, {"return"}),
    ("state a {\n  on GO -> call ‸", {"helper"}, {"fix", "shared", *STATES}),
    ('state a {\n  on GO -> call helper with {"‸', {"size"}, {"risk"}),
    ('state a {\n  on GO -> call helper with {"size": ‸', {'"big"'}, {'"low"'}),
    ("state a {\n  allow Read,\n    ‸", {"Edit", "Checks"}, STATES),
    ('state a {\n  allow Bash("‸")', {"ruff check"}, {".env"}),
    ('state a {\n  deny Bash("git pu‸', {"git push"}, {"pytest"}),
    ("state a {\n  limit 3 ‸", {"calls", "lines"}, {"call", "line"}),
    ("on GO -> later\nstate ‸", {"later"}, STATES),
    ("use std.‸", {"std.python"}, STATES),
    ('use "‸', {"shared.sw"}, {"helper.sw", "std.python"}),
    ("var n: ‸", {"int", "bool"}, {"string"}),
    ('var mode: "a" | "b" = ‸', {'"a"', '"b"'}, {'"low"'}),
    ("guard g = ‸", {"safe", "green"}, {"g"}),
    ("prove ‸", {"never", "success", "Edit", *STATES}, {"green"}),
    ("prove Edit only after ‸", {"approval", *STATES}, {"Edit"}),
    ("prove done requires ‸", {"green", "approved"}, STATES),
    ('test "t" {\n  ‸', {"send", "given"}, {"allow"}),
    ('test "t" {\n  send ‸', {"READY", "DONE"}, STATES),
    ('test "t" {\n  send READY with {"risk": "‸', {"low"}, {"risk"}),
    ('test "t" {\n  send READY -> ‸', {"refused", *STATES}, {"return"}),
    ('test "t" {\n  given ‸', {"green"}, {"risk", "attempts"}),
    ("state `two words` {}\nstate return {}\non GO -> ‸", {"`two words`", "`return`"}, set()),
    ('state a {\n  """\nstate b {\n  """\n  on GO -> ‸', {"a"}, {"b"}),
]


async def complete(editor, marked, context=None):
    buffer = editor.open("fix.sw", marked.replace(CURSOR, ""))
    return buffer, {each.label: each for each in await buffer.completions(marked.index(CURSOR), context)}


@pytest.mark.parametrize(("typed", "wanted", "unwanted"), CASES)
async def test_what_is_offered(editor, typed, wanted, unwanted):
    editor.save("helper.sw", 'workflow helper\nclaim size: "big" | "small"\n')

    _, offered = await complete(editor, FLOW + typed)

    assert wanted <= offered.keys()
    assert not unwanted & offered.keys()


@pytest.mark.parametrize("typed", ["# on GO -> ‸", '"Go to ‸', '"""\n  on GO -> ‸\n"""'])
async def test_prose_gets_nothing(editor, typed):
    assert (await complete(editor, FLOW + typed))[1] == {}


@pytest.mark.parametrize(
    ("typed", "label", "result"),
    [
        ("on `😀` -> pla‸", "planning", "on `😀` -> planning"),
        ("use std.py‸", "std.python", "use std.python"),
        ('guard g = risk == "l‸"', "low", 'guard g = risk == "low"'),
        ('guard g = risk == "‸', "low", 'guard g = risk == "low"'),
    ],
)
async def test_an_item_replaces_what_was_typed(editor, typed, label, result):
    buffer, offered = await complete(editor, (FLOW + typed).replace("\n", "\r\n"))

    assert edited(buffer.text, [offered[label].text_edit]).endswith(f"\r\n{result}")


async def test_a_space_opens_no_list_where_the_line_could_end(editor):
    space = types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, " ")
    buffer, offered = await complete(editor, FLOW + "on GO -> done ‸", space)

    assert offered == {}
    assert await buffer.completions(len(buffer.text) - len("done "), space)


async def test_a_long_list_is_cut_to_what_was_typed(editor):
    _, offered = await complete(editor, chain(600) + "on GO -> test29‸")

    assert set(offered) == {"test29", *(f"test29{digit}" for digit in range(10))}
