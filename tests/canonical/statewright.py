"""What Statewright makes of a document, for holding the canonical fields against."""

import operator

from swc_runtime.engine.values import is_number, same

_ORDERINGS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}


def entries(transition):
    """List a transition's alternatives, checking that none has a key which its shape would ignore."""
    if isinstance(transition, str):
        return [{"target": transition}]
    if isinstance(transition, list):
        assert transition and all(each.keys() <= {"target", "guard", "guards"} for each in transition)
        return transition
    assert len(transition.keys() & {"target", "fork", "invoke"}) == 1
    assert "target" in transition or not transition.keys() & {"guard", "guards", "requires_approval"}
    return [transition]


def guard_names(entry):
    return [*([entry["guard"]] if "guard" in entry else []), *entry.get("guards", [])]


def chosen(document, transition, context):
    """Return the first alternative whose guards pass, or None."""
    for entry in entries(transition):
        if all(_passes(document["guards"][name], context) for name in guard_names(entry)):
            return entry
    return None


def unreached(document):
    """Check that every name is defined, and return the states that first targets do not lead to."""
    states = document["states"]
    onward = {name: [] for name in states}
    for name, state in states.items():
        for transition in state.get("on", {}).values():
            for index, entry in enumerate(entries(transition)):
                assert set(guard_names(entry)) <= document["guards"].keys()
                assert set(_targets(entry)) <= {*states, "$return"}
                onward[name] += _targets(entry) if index == 0 else []
    waiting = [document["initial"], *(each["target"] for each in document.get("interrupts", {}).values())]
    while waiting:
        waiting += onward.pop(waiting.pop(), [])
    return set(onward)


def _targets(entry):
    inner = entry.get("fork", entry)
    ends = [end for branch in inner.get("branches", {}).values() for end in branch.values()]
    return ends + [inner[key] for key in ("target", "on_complete", "on_fail") if key in inner]


def _passes(guard, context):
    op, literal, value = guard["op"], guard.get("value"), context.get(guard["field"])
    if op in ("exists", "not_exists"):
        return (value is None) == (op == "not_exists")
    if guard["field"] not in context:
        return False
    if op in _ORDERINGS:
        return is_number(value) and is_number(literal) and _ORDERINGS[op](value, literal)
    if op == "contains":
        return isinstance(value, str) and literal in value
    if op == "in":
        return any(same(value, member) for member in literal)
    return same(value, literal) == (op == "eq")
