"""Each quick fix, applied, mends what it is offered for."""

import pytest

from tests.lsp.editor import FLOW, LAPSING

pytestmark = pytest.mark.asyncio(loop_scope="session")

REPLAY, FORBID = "Turn the counterexample into a test", "Add a test that its last step is refused"
ENDS = "\nfinal done\nfailure failed\n"
REFUTED = {
    "evidence": LAPSING,
    "a call": 'workflow w\nstate a {\nask Bash("git push")\non GO -> done\n}\n'
    'final done\nprove never Bash("git push")',
    "claims and a yes": 'workflow w\nclaim n: int\nevidence e: number = "x"\non NO -> failed\n'
    f"state a {{ on GO -> done if n > 3 and e < 0.5 ask }}{ENDS}prove never done",
    "an interrupt": 'workflow w\ninterrupt i on "db/**" -> b\nstate a {\nallow Edit\non GO -> done\n}\n'
    "state b { on OK -> return }\nfinal done\nprove never b",
    "a fork": "workflow w\nstate a { on GO -> fork all { x: b -> bb, y: c -> cc } then done }\n"
    "state b { on B -> bb }\nstate c { on C -> cc }\nfinal bb\nfinal cc\nfinal done\nprove never done",
    "a callee": f"workflow w\nstate a {{ on GO -> call lapse then done }}{ENDS}prove never done",
    "otherwise": "workflow w\nstate a { otherwise -> refused }\nfinal refused\nprove never refused",
}


async def fix(buffer, code, title):
    buffer.editor.apply((await buffer.actions(code))[title])
    return await buffer.codes()


async def test_the_nearest_name(editor):
    buffer = editor.open("fix.sw", FLOW.replace("-> editing", "-> editng"))

    await fix(buffer, "undefined-name", "Change to `editing`")

    assert buffer.text == FLOW


@pytest.mark.parametrize("ending", ["", "\r\n"])
async def test_create_the_state(editor, ending):
    buffer = editor.open("w.sw", "workflow w\r\nfinal done\r\nstate a { on GO -> review } # note" + ending)

    assert "undefined-name" not in await fix(buffer, "undefined-name", "Create the state `review`")
    assert buffer.text.endswith(f"# note{ending}\r\nstate review {{}}\r\n")


@pytest.mark.parametrize(
    "state", ['state a {\n  "Edit the parser."\n}', "state a {\n  needs Edit\n}", "state a { needs Edit }"]
)
async def test_allow_the_missing_tool(editor, state):
    buffer = editor.open("w.sw", f"workflow w\non GO -> done\n{state}\nfinal done\n")

    assert await fix(buffer, "missing-tool", "Add `allow Edit`") == []


@pytest.mark.parametrize(
    ("claim", "condition", "evidence"),
    [
        ("bool = false", "ok", "ok"),
        ('"yes" | "no"', 'ok == "yes"', "ok: string"),
        ("any", "ok > 80", "ok: number"),
    ],
)
async def test_turn_a_claim_into_evidence(editor, claim, condition, evidence):
    text = f"workflow w\nclaim ok: {claim} # why\non NO -> failed\n"
    text += f"state a {{ on GO -> done if {condition} }}{ENDS}"
    buffer = editor.open("w.sw", text)

    assert await fix(buffer, "unverified-claim", "Turn `ok` into evidence") == []
    assert f'\nevidence {evidence} = "COMMAND" # why\n' in buffer.text


@pytest.mark.parametrize("text", REFUTED.values(), ids=REFUTED)
async def test_a_counterexample_becomes_a_test_that_passes_and_one_that_fails(editor, text):
    editor.save("lapse.sw", LAPSING.replace("prove done requires green\n", ""))
    buffer = editor.open("w.sw", text)
    before = await buffer.codes()

    assert await fix(buffer, "property-violated", REPLAY) == before
    assert await fix(buffer, "property-violated", REPLAY) == before
    assert await fix(buffer, "property-violated", FORBID) == [*before, "test-failed"]
    assert buffer.text.count('\ntest "') == 3


async def test_the_test_is_the_run_and_swc_test_plays_it(editor, swc):
    buffer = editor.open("lapse.sw", LAPSING)

    await fix(buffer, "property-violated", REPLAY)

    assert buffer.text.endswith(
        '\n\ntest "counterexample to `done requires green`" {\n'
        "  given green = true\n  send PASS -> polishing\n  send DONE -> done\n}\n"
    )
    editor.save("lapse.sw", buffer.text)
    assert "1 passed, 0 failed" in swc("test", editor.folder / "lapse.sw").stdout


async def test_silence_a_warning(editor):
    assert await fix(editor.open("fix.sw", FLOW), "unverified-claim", "Silence `unverified-claim` here") == []
