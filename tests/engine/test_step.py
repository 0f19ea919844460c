"""One event, exactly."""

import json

import pytest

from swc.compiler import compile_text
from swc.sources import Sources
from swc_runtime.engine import step
from swc_runtime.engine.conditions import Compare, holds
from swc_runtime.engine.situation import situation_from_json, workers

FLOW = """
workflow w
claim risk: "low" | "high"
claim size: int = 0
var tries: int = 0
evidence lint = "make lint"
evidence ok = "make test"
interrupt schema on "db/**" -> validate
state work {
  allow Edit
  on GO -> done if ok and risk == "low"
  on GO -> work if lint ask "Again?" set tries += 1
  on STAY -> work
  on CALL -> call inner with {"size": 7} then work
  on ALL -> fork all { a: left -> won, b: right -> won } then done
  on ANY -> fork any { a: left -> won, b: right -> won } then done
}
state validate {
  on BACK -> return
  on QUIT -> work
}
state left { on WIN -> won
  on LOSE -> failed }
state right { on WIN -> won
  on LOSE -> failed }
final won
final done
failure failed
"""
INNER = """
workflow inner
claim risk: "low" | "high"
claim size: int
state only { on END -> good }
final good
"""


@pytest.fixture(scope="module")
def flow():
    compiled = compile_text(FLOW, "/x/w.sw", Sources({"/x/inner.sw": INNER}, root="/x"), verify=False)
    assert compiled.program, compiled.diagnostics
    return compiled.program.workflow


def after(flow, *events):
    situation = step.start(flow).situation
    for event in events:
        situation = step.send(flow, situation, event).situation
    return situation


def test_all_evidence_of_an_event_is_asked_for_in_the_order_declared(flow):
    assert list(step.send(flow, after(flow), step.Event("GO")).evidence) == ["lint", "ok"]


def test_guards_see_the_data_of_the_same_event_and_other_keys_are_notes(flow):
    event = step.Event("GO", {"risk": "low", "why": "x"}, measured={"lint": True, "ok": True})

    moved = step.send(flow, after(flow), event)

    assert (moved.situation.position.state, moved.notes) == ("done", {"why": "x"})
    assert "why" not in moved.situation.data


def test_set_waits_for_a_yes(flow):
    event = step.Event("GO", measured={"lint": True, "ok": False})

    assert step.send(flow, after(flow), event).line.ask == "Again?"
    assert after(flow, event._replace(approved=True)).data["tries"] == 1


@pytest.mark.parametrize(
    "data", [{"ok": True}, {"tries": 0}, {"risk": "none"}, {"size": None}, {"size": True}]
)
def test_data_that_the_agent_may_not_send_refuses_the_event(flow, data):
    assert step.send(flow, after(flow), step.Event("STAY", data)).cause == "bad-data"


def test_null_unsets_a_claim_that_started_unset(flow):
    assert (
        "risk"
        not in after(flow, step.Event("STAY", {"risk": "low"}), step.Event("STAY", {"risk": None})).data
    )


def test_events_match_exactly(flow):
    assert step.send(flow, after(flow), step.Event("stay")).cause == "unknown-event"


def test_an_interrupt_ends_by_return_or_in_an_ordinary_state(flow):
    handling = step.interrupt(flow, after(flow), "schema").situation

    assert step.interrupt(flow, handling, "schema").cause == "impossible"
    for event, kind in [("BACK", "resumed"), ("QUIT", "entered")]:
        moved = step.send(flow, handling, step.Event(event))
        assert (moved.happenings[0].kind, moved.situation) == (kind, after(flow))


def test_claims_cross_a_call_in_both_directions(flow):
    inside = after(flow, step.Event("CALL", {"risk": "high"}))

    assert workers(flow, inside)[0].data == {"risk": "high", "size": 7}
    back = step.send(flow, inside, step.Event("END", {"risk": "low"})).situation
    assert back.data == {"risk": "low", "size": 7, "tries": 0}


@pytest.mark.parametrize(
    ("events", "state"),
    [
        ("ALL WIN", "work"),
        ("ALL WIN WIN", "done"),
        ("ALL LOSE", "failed"),
        ("ANY WIN", "done"),
        ("ANY LOSE", "work"),
        ("ANY LOSE LOSE", "failed"),
    ],
)
def test_a_fork_joins_as_soon_as_its_outcome_is_settled(flow, events, state):
    assert after(flow, *map(step.Event, events.split())).position.state == state


@pytest.mark.parametrize("event", ["CALL", "ALL"])
def test_a_situation_survives_json(flow, event):
    situation = after(flow, step.Event(event))

    assert situation_from_json(json.loads(json.dumps(situation))) == situation


@pytest.mark.parametrize(
    ("op", "literal", "data", "expected"),
    [
        ("==", 1, {"x": 1.0}, True),
        ("==", 1, {"x": True}, False),
        ("==", [1], {"x": [True]}, False),
        ("!=", 1, {}, False),
        ("!=", 1, {"x": None}, True),
        (">", 0, {"x": True}, False),
        (">", 0, {"x": "5"}, False),
        ("in", [None], {"x": None}, True),
        ("contains", "a", {"x": ["a"]}, False),
        ("exists", None, {"x": False}, True),
    ],
)
def test_comparisons(op, literal, data, expected):
    assert holds(Compare("x", op, literal), data) is expected
