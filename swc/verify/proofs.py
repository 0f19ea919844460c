"""The safety forms of `prove`, each as an observer of the machine that raises an alarm where it fails."""

from collections.abc import Iterator
from typing import NamedTuple

from swc.program import APPROVED, Proof, Subject
from swc.verify.arrows import Arrow, Keep, Operations, assign
from swc.verify.data import Variable
from swc.verify.machine import Machine
from swc.verify.model import Model, Observer
from swc.verify.paths import GOAL, Hop
from swc.verify.places import Begun, Mark, Passed, Place, Scope
from swc.verify.sets import EVERYTHING, NOTHING, Set
from swc.verify.subjects import Use, is_entry, uses
from swc_runtime.engine.automaton import Datum, State
from swc_runtime.engine.conditions import comparisons


class Alarm(NamedTuple):
    """An arrow to GOAL, and the call that completes the violation, if one does, with where it is made."""

    arrow: Arrow
    use: tuple[Scope, State, Use] | None = None


class Violation(NamedTuple):
    model: Model
    path: list[Hop]
    use: tuple[Scope, State, Use] | None


class Monitor(Observer):
    """Remembers what `proof` depends on: whether the thing after `after` has happened, and `approved`."""

    def __init__(self, machine: Machine, proof: Proof) -> None:
        self._machine, self._space, self._proof = machine, machine.space, proof
        named = {each.name for each in comparisons(proof.condition)}
        store = machine.root.store
        self.names = frozenset(name for name in named - {APPROVED} if store[name].datum.kind != "var")
        self._flag: Variable | None = None
        if proof.other is not None or APPROVED in named:
            self._flag = Variable(machine.values, APPROVED, Datum("var", "bool", (), False, False))
        self._names_a_claim = any(store[name].datum.kind == "claim" for name in self.names)
        self._bad = self._failing()

    @property
    def remembers(self) -> bool:
        return bool(self.names) or self._flag is not None

    def effect(self, mark: Mark) -> Operations:
        if self._flag is None:
            return ()
        if isinstance(mark, Begun) and mark.source is None:
            return assign(self._space, self._flag.dimension, 0)
        other = self._proof.other
        if other is None:
            changes = mark in ("approved", "lapsed")
            return assign(self._space, self._flag.dimension, int(mark == "approved")) if changes else ()
        raised = (
            self._follows(other, mark) if self._proof.form == "only-after" else self._is(other, mark, True)
        )
        return assign(self._space, self._flag.dimension, 1) if raised else ()

    def alarms(self, model: Model) -> Iterator[Alarm]:
        subject = self._proof.subject
        self._space.spend(3 * len(self._machine.edges))
        for index, edge in enumerate(self._machine.edges):
            for position, item in enumerate(edge.items):
                if edge.fault is None and (isinstance(item, Passed) or item == "approved"):
                    for points, use in self._on(item):
                        operations = [*model.lower(edge.items[:position]), Keep(points)]
                        yield Alarm(Arrow(edge.source.node, GOAL, operations, index, not edge.step), use)
        for place in self._machine.places if subject is not None and subject.kind == "tool" else ():
            yield from self._standing(place)

    def _on(self, mark: Mark) -> Iterator[tuple[Set, tuple[Scope, State, Use] | None]]:
        subject = self._proof.subject
        if subject is None:
            if isinstance(mark, Passed) and mark.how != "left":
                yield self._bad, None
        elif self._is(subject, mark, False):
            yield self._approved(self._bad) if mark == "approved" else self._bad, None
        elif self._proof.form == "requires" and isinstance(mark, Passed) and mark.how != "left":
            for use in uses(subject, mark.state):
                if use.editing:
                    yield self._bad_for(use), (mark.scope, mark.state, use)

    def _standing(self, place: Place) -> Iterator[Alarm]:
        """Yield the alarms for calls that can be made at any time while a worker is at `place`."""
        assert self._proof.subject is not None and place.state is not None
        # Another branch can change a claim after this one's entry, where an edit is otherwise judged.
        exposed = place.scope.strand is not None and self._names_a_claim
        for use in uses(self._proof.subject, place.state):
            if self._proof.form != "requires" or not use.editing or exposed:
                operations = [Keep(place.here), Keep(self._bad_for(use))]
                yield Alarm(Arrow(place.node, GOAL, operations), (place.scope, place.state, use))

    def _failing(self) -> Set:
        """Return the points at which the proof fails if its subject happens."""
        values, form = self._machine.values, self._proof.form
        if self._flag is not None and form in ("never-after", "only-after"):
            return self._space.equals(self._flag.dimension, int(form == "never-after"))
        if self._proof.condition is None:
            return EVERYTHING
        store = {**self._machine.root.store, **({} if self._flag is None else {APPROVED: self._flag})}
        failing = self._space.without(EVERYTHING, values.where(store, self._proof.condition))
        return values.settle(values.linked(failing, (store[name] for name in sorted(self.names))))

    def _bad_for(self, use: Use) -> Set:
        return self._approved(self._bad) if use.asked else self._bad

    def _approved(self, bad: Set) -> Set:
        """Return what is left of `bad` at the moment of a person's yes."""
        other = self._proof.other
        if other is not None:
            return NOTHING if self._proof.form == "only-after" and other.kind == "approval" else bad
        if self._flag is None:
            return bad
        dimension = self._flag.dimension
        return self._space.forget(self._space.both(bad, self._space.equals(dimension, 1)), dimension.level)

    def _is(self, subject: Subject, mark: Mark, tools_too: bool) -> bool:
        if not isinstance(mark, Passed):
            return mark == "approved" and subject.kind == "approval"
        if mark.how == "left":
            return False
        own, in_branch = mark.scope.flow is self._machine.root.flow, mark.scope.strand is not None
        entry = is_entry(subject, mark.state, own=own, in_branch=in_branch)
        return entry or (tools_too and any(uses(subject, mark.state)))

    def _follows(self, other: Subject, mark: Mark) -> bool:
        """Tell whether `mark` settles `only after other`. A final is never left, so its entry does."""
        if not isinstance(mark, Passed):
            return self._is(other, mark, False)
        over = mark.how == "left" or mark.state.kind != "working"
        return over and other.kind == "state" and self._is(other, mark._replace(how="entered"), False)


def alarms_raised(plain: Model, proof: Proof) -> tuple[Model, list[Alarm]]:
    """Return the alarms of `proof` that some run raises. None at all is a proof."""
    monitor = Monitor(plain.machine, proof)
    model = Model(plain.machine, monitor) if monitor.remembers else plain
    return model, [alarm for alarm in monitor.alarms(model) if model.reached.through(alarm.arrow)]


def find_violation(plain: Model, proof: Proof) -> Violation | None:
    model, alarms = alarms_raised(plain, proof)
    if not alarms:
        return None
    path = model.shortest_run([alarm.arrow for alarm in alarms])
    return Violation(model, path, next(alarm.use for alarm in alarms if alarm.arrow is path[-1].arrow))


def can_happen(plain: Model, subject: Subject, proof: Proof) -> bool:
    return bool(alarms_raised(plain, Proof("never", proof.text, proof.span, subject))[1])
