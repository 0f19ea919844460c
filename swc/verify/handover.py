"""Whether a call can start its callee with claims for which one of the callee's proofs fails.

An event may bring any claims, so those handed over matter only until the callee's first one. Until then its
vars have their starting values and no evidence is known, so all values that fail the condition fail alike.
"""

from collections.abc import Iterator
from typing import NamedTuple

from swc.diagnostics import Step
from swc.program import APPROVED, Program, Proof
from swc.verify.analysis import Analysis
from swc.verify.arrows import Keep
from swc.verify.calls import firing_edit
from swc.verify.data import Variable
from swc.verify.model import Model, Observer
from swc.verify.paths import GOAL
from swc.verify.places import Begun, Scope, Sent
from swc.verify.replay import Replay
from swc.verify.sets import Set
from swc.verify.subjects import is_entry, uses
from swc_runtime.engine.automaton import Call, Datum, State, Workflow, reachable
from swc_runtime.engine.conditions import Compare, comparisons
from swc_runtime.engine.moves import crossing, merged
from swc_runtime.engine.values import Data


class Handover(NamedTuple):
    """A run of the caller whose last step is a call, and the `claims` that it gives the callee."""

    trace: tuple[Step, ...]
    claims: Data


def bad_handover(caller: Program, name: str, proof: Proof) -> Handover | None:
    """Find a call of `name` that the condition of its `proof` fails for. None is a proof that none does."""
    callee = caller.workflow.callees[name]
    named = dict.fromkeys(each.name for each in comparisons(proof.condition) if each.name != APPROVED)
    claims = [each for each in named if callee.data[each].kind == "claim"]
    given = {key for call in _calls(caller.workflow, name) for key in call.input}
    if {*given, *caller.workflow.data}.isdisjoint(claims) or not (approvals := _approvals(callee, proof)):
        return None

    choices = (Compare(each, "==", choice) for each in claims for choice in callee.data[each].choices)
    machine = Analysis(caller._replace(proofs=(proof,)), choices).machine
    observer = Observer()
    observer.names = frozenset(claims)
    model, flow = Model(machine, observer), machine.root.flow
    goals = []
    for edge, arrow in model.live:
        is_own = isinstance(edge.cause, Sent) and edge.cause.scope.flow is flow
        for end, mark in enumerate(edge.items, 1):
            if is_own and isinstance(mark, Begun) and mark.scope.flow is flow.callees[name]:
                failing = _failing(model, mark.scope, proof, approvals)
                operations = [*model.lower(edge.items[:end]), Keep(failing)]
                goals.append(arrow._replace(target=GOAL, operations=operations))
    if not any(map(model.reached.through, goals)):
        return None

    path = model.shortest_run(goals)
    sent = machine.edges[path[-1].arrow.edge].cause
    assert isinstance(sent, Sent) and isinstance(sent.line.target, Call)
    replay = Replay(model, caller).follow(path[:-1])
    before = replay.worker(sent.scope, sent.state).data
    data = merged(flow.data, before, replay.follow(path[-1:]).trace[-1].data)
    handed = merged(callee.data, {}, {**crossing(flow, data, callee), **sent.line.target.input})
    return Handover(tuple(replay.trace), {each: handed[each] for each in claims if each in handed})


def started_with(program: Program, claims: Data) -> Program:
    """Return `program` as it would be if it declared these starting values."""
    data = dict(program.workflow.data)
    for name, value in claims.items():
        data[name] = data[name]._replace(initial=value, starts_unset=False)
    return program._replace(workflow=program.workflow._replace(data=data))


def _calls(flow: Workflow, name: str) -> Iterator[Call]:
    targets = (line.target for state in flow.states.values() for _, _, line in state.lines())
    return (each for each in targets if isinstance(each, Call) and each.workflow == name)


def _approvals(flow: Workflow, proof: Proof) -> set[bool]:
    """Return what `approved` is at each moment that `proof` speaks of, before the first event."""
    found, subject = set(), proof.subject
    for state in _before_any_event(flow):
        if subject is None or is_entry(subject, state, own=True, in_branch=False):
            found.add(False)
        else:
            found |= {use.asked for use in uses(subject, state)}
    return found


def _before_any_event(flow: Workflow) -> list[State]:
    """List the first state, and those that interrupts alone lead to."""
    names, ordinary = [flow.start], reachable(flow, flow.start)
    for name in names:
        for interrupt, _, target in flow.interrupts if name in ordinary else ():
            if target not in names and firing_edit(flow.states[name], flow.interrupts, interrupt):
                names.append(target)
    return [flow.states[name] for name in names]


def _failing(model: Model, scope: Scope, proof: Proof, approvals: set[bool]) -> Set:
    """Return the points at which the condition fails in `scope`, for some outcome of its evidence."""
    values, space = model.values, model.space
    approved = Variable(values, APPROVED, Datum("evidence", "bool"))
    store = {**scope.store, APPROVED: approved}
    possible = space.union(values.like(approved, {APPROVED: each}) for each in approvals)
    failing = space.without(possible, values.where(store, proof.condition))
    named = [approved, *(store[each.name] for each in comparisons(proof.condition))]
    return values.lasting(failing, named, model.remembered(scope))
