"""JSON loses nothing of a workflow, and its canonical fields mean what they can of it."""

import itertools
import json

from hypothesis import given

from swc.canonical.alternatives import Expander
from swc.canonical.emit import json_text, statewright
from swc.canonical.portability import extensions
from swc_runtime.engine.conditions import holds
from swc_runtime.engine.loading import load
from tests.canonical import statewright as peer
from tests.canonical.helpers import built, emit_workflow, imported, program_of
from tests.canonical.strategies import DATA, conditions, fingerprint, workflows

SAMPLES = [None, True, False, 0, 1, 1.5, 2, 3, "low", "high", "ok", "no", [1, True]]


def contexts(data):
    """Yield data that a run could hold when guards are read."""

    def options(name, datum):
        unset = datum.starts_unset and (datum.kind, datum.type) != ("evidence", "bool")
        return [{name: value} for value in SAMPLES if datum.admits(value)] + [{}] * unset

    for parts in itertools.product(*itertools.starmap(options, data.items())):
        yield {name: value for part in parts for name, value in part.items()}


@given(workflows())
def test_loading_gives_back_what_was_emitted(flow):
    flow = flow._replace(callees={"other one": flow})

    loaded = load(json.loads(json_text(emit_workflow(flow))))

    assert fingerprint(loaded) == fingerprint(flow)
    assert list(loaded.states) == list(flow.states)
    assert all(list(loaded.states[name].events) == list(state.events) for name, state in flow.states.items())


@given(flow=workflows())
def test_reading_and_importing_give_back_what_was_emitted(schema, flow):
    document = emit_workflow(flow)
    text = json_text(document)

    schema.validate(document)
    assert fingerprint(program_of(text).workflow) == fingerprint(flow)
    assert json_text(built(text)) == text
    assert json_text(built(imported(document))) == text


@given(flow=workflows())
def test_the_canonical_fields_never_drop_an_ask_and_are_exact_unless_said_not_to_be(schema, flow):
    document = statewright(flow)
    is_exact = not any(each.needed for each in extensions(flow))

    schema.validate(document)
    peer.unreached(document)
    assert "x-swc" not in json_text(document)
    for name, state in flow.states.items():
        for (event, lines), context in itertools.product(state.events.items(), contexts(flow.data)):
            line = next((x for x in lines if x.condition is None or holds(x.condition, context)), None)
            entry = peer.chosen(document, document["states"][name]["on"][event], context)
            if line and line.ask is not None and entry:
                assert entry.get("requires_approval") is True
            if is_exact and line:
                assert entry and (not isinstance(line.target, str) or entry["target"] == line.target)


@given(conditions({name: DATA[name] for name in ("x", "flag", "n")}, {}))
def test_alternatives_hold_whenever_their_condition_does(condition):
    data = {name: DATA[name] for name in ("x", "flag", "n")}

    options, exact = Expander(data).expand(condition)

    for context in contexts(data):
        some = any(all(holds(part, context) for part in option) for option in options)
        assert some == holds(condition, context) or (some and not exact)
