from hypothesis import given
from hypothesis import strategies as st

from swc.verify.diff.compare import compare
from tests.verify.brute_force import permits_more
from tests.verify.generate import blocks, drafts
from tests.verify.test_against_brute_force import resolved
from tests.verify.test_diff import workflow

EDITS = [
    (") ask", ")"),
    ("< 2", "< 3"),
    ("and", "or"),
    ("+= 1", "= 0"),
    ("allow Edit", "allow Read"),
    ("ask Bash", "allow Bash"),
    ("limit 1", "limit 2"),
    ("fork all", "fork any"),
    ("-> return", "-> s0"),
    ("-> done", "-> failed"),
    ("int = 0", "int = 1"),
    ('"high"', '"high" = "low"'),
    ('interrupt watch on "db/**" -> h0', ""),
]


@st.composite
def edited(draw, draft):
    edits = [edit for edit in EDITS if edit[0] in draft.text()]
    if not edits or draw(st.booleans()):
        block = draw(blocks("s0", ["s0", "done", "failed"], draft.names))
        return draft._replace(blocks={**draft.blocks, "s0": block})
    before, after = draw(st.sampled_from(edits))
    return draft._replace(head=[draft.text().replace(before, after, 1)], blocks={})


@given(st.data())
def test_the_verdict_is_that_of_running_both_side_by_side(data):
    draft = data.draw(drafts())
    old, new = resolved(draft).workflow, resolved(data.draw(edited(draft))).workflow

    difference = compare(old, new)

    assert (difference.newly_allowed is not None) == permits_more(new, old)
    assert (difference.newly_refused is not None) == permits_more(old, new)


@given(drafts())
def test_renaming_changes_nothing(draft):
    text = draft.text()
    for before, after in [
        ("s0", "first"),
        ("x:", "left:"),
        ("watch", "guard"),
        ("flag", "on_"),
        ("ok", "green"),
        ("both", "level"),
    ]:
        text = text.replace(before, after)
    renamed = draft._replace(head=[text], blocks={})

    assert compare(resolved(draft).workflow, resolved(renamed).workflow).verdict == "equivalent"


def test_the_read_tool_is_new_beside_a_shell_that_reads():
    old, new = (
        workflow(f"workflow w\nstate s {{ allow {tool}\non A -> done }}\nfinal done")
        for tool in ('Bash("git push")', "Read")
    )

    assert permits_more(new, old)
    assert compare(old, new).newly_allowed[-1].call.startswith("Read")
