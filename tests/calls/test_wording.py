"""Refusals stay short, however long a state's lists are."""

from swc_runtime.engine.decision import decide
from swc_runtime.engine.hypothetical import imagine
from swc_runtime.engine.permissions import allowed_text
from tests.calls.rules import call, state

MANY = ", ".join(f'"{letter}*"' for letter in "abcdefghijk")


def test_a_decision_quotes_only_the_pattern_that_matched():
    rules = state(f'allow Edit; deny Edit({MANY}); ask Edit("x*", "y*")')

    assert decide(rules, imagine(call('Edit("c.py")'))).rule == 'deny Edit("c*")'
    assert decide(rules, imagine(call('Edit("y.py")'))).rule == 'ask Edit("y*")'


def test_a_refusal_shortens_a_long_list_that_the_briefing_gives_whole():
    rules = state(f"allow Edit({MANY})")

    assert decide(rules, imagine(call('Edit("z.py")'))).reason.count('"h*" and 3 more)') == 2
    assert allowed_text(rules) == [f"Edit({MANY})"]


def test_paths_to_ask_about_are_not_listed_beside_a_tool_that_is_allowed_outright():
    rules = state('allow Edit, Bash; ask Edit("a"), Write("a"), Bash("rm -r")')

    assert allowed_text(rules) == [
        "Edit",
        "Bash",
        'Write("a") (with a person\'s yes)',
        'Bash("rm -r") (with a person\'s yes)',
    ]
