"""Confirms a violation on one run of the engine, without the sets, and marks where it goes wrong."""

from typing import NamedTuple

from swc.diagnostics import Step
from swc.program import APPROVED, Program, Proof, Subject
from swc.verify.editing import fork_can_edit
from swc.verify.proofs import Violation
from swc.verify.replay import UNCONFIRMED, Replay
from swc.verify.report import Undecided
from swc.verify.subjects import is_entry, uses
from swc_runtime.engine.automaton import Fork, State, Workflow
from swc_runtime.engine.conditions import comparisons, holds
from swc_runtime.engine.permissions import can_edit
from swc_runtime.engine.situation import Situation, Worker, under_way, workers
from swc_runtime.engine.step import Moved
from swc_runtime.engine.values import Data


class Refutation(NamedTuple):
    """A run that breaks a proof in `state`. `facts` has the values named; some may be `unknown`."""

    trace: tuple[Step, ...]
    state: str
    facts: Data
    unknown: tuple[str, ...]
    lapsed_in: str | None


def refute(program: Program, proof: Proof, violation: Violation) -> Refutation:
    model, path, use = violation
    store = model.machine.root.store
    evidence = [each for each in model.remembered(model.machine.root) if each.datum.kind == "evidence"]
    guesses = {v.name: store[v.name].cells[path[-1].after.get(v.dimension.level, 0)] for v in evidence}
    watch = _Watch(model.machine.root.flow, proof, guesses)
    replay = Replay(model, program, watch.take).follow(path)
    if use is not None:
        scope, state, call = use
        worker = replay.worker(scope, state)
        watch.judge(state, call.asked)
        watch.trace.append(replay.step_at(worker)._replace(call=call.call, approved=call.asked))
    if watch.refutation is None:
        raise Undecided(UNCONFIRMED)
    return watch.refutation._replace(trace=tuple(watch.trace))


class _Watch:
    """Follows one run. Evidence that is unknown is given the outcome in `guesses`."""

    def __init__(self, flow: Workflow, proof: Proof, guesses: dict[str, Data]) -> None:
        self._flow, self._proof, self._guesses = flow, proof, guesses
        self._names = list(dict.fromkeys(each.name for each in comparisons(proof.condition)))
        self._data: Data = {}
        self._approved = self._seen = self._fork_edits = False
        self._unknown = set(guesses)
        self._lapsed_in: str | None = None
        self.refutation: Refutation | None = None
        self.trace: list[Step] = []

    def take(self, step: Step | None, worker: Worker | None, moved: Moved) -> None:
        if self.refutation is not None:
            return
        happenings, situation = moved.happenings, moved.situation
        own = worker is None or worker.workflow is self._flow
        if step is not None and worker is not None:
            self.trace.append(step)
            self._unknown -= step.evidence.keys() if own else set()
            if step.approved:
                self._say_yes(worker.state, situation.data if own else self._data)
            other = self._proof.other
            stays = happenings[0].workflow is worker.workflow and happenings[0].state == step.state
            if self._proof.form == "only-after" and other and own and not stays:
                self._seen |= other.kind == "state" and other.text == step.state
        for kind, flow, name, branch in happenings:
            if own or flow is self._flow:
                self._data = situation.data
            if kind != "joined":
                self._enter(flow.states[name], flow is self._flow, branch is not None)
            elif self._fork_edits and self.refutation is None:
                self._lapse("the fork")
        self._settle(situation)

    def _say_yes(self, state: State, after: Data) -> None:
        subject, other = self._proof.subject, self._proof.other
        # A person answers when the claims have arrived and before any var is set.
        declared = self._flow.data
        self._data = {n: v for n, v in after.items() if declared[n].kind != "var"} | {
            n: v for n, v in self._data.items() if declared[n].kind == "var"
        }
        self._approved = True
        if subject is not None and subject.kind == "approval":
            self.judge(state, True)
        self._seen |= other is not None and other.kind == "approval"

    def _enter(self, state: State, own: bool, in_branch: bool) -> None:
        form, subject, other = self._proof.form, self._proof.subject, self._proof.other

        def entered(each: Subject) -> bool:
            return is_entry(each, state, own=own, in_branch=in_branch)

        if subject is None or entered(subject):
            self.judge(state, False)
        elif form == "requires":
            for use in (use for use in uses(subject, state) if use.editing):
                self.judge(state, use.asked)
        if other is not None and form == "never-after":
            self._seen |= entered(other) or any(uses(other, state))
        elif other is not None:
            self._seen |= other.kind == "state" and state.kind != "working" and entered(other)

    def _settle(self, situation: Situation) -> None:
        if self.refutation is not None or (not self._guesses and APPROVED not in self._names):
            return
        fork = _fork_under_way(self._flow, situation)
        self._fork_edits = fork is not None and fork_can_edit(*fork)
        if self._fork_edits:
            self._lapse("the fork")
        for worker in workers(self._flow, situation):
            if can_edit(worker.state):
                self._lapse(f"`{worker.state.name}`")

    def _lapse(self, where: str) -> None:
        lost = [name for name in self._guesses if name not in self._unknown]
        lost += [APPROVED] * (self._approved and APPROVED in self._names)
        self._unknown |= self._guesses.keys()
        self._approved = False
        if lost:
            self._lapsed_in = where
            note = f"{where} can edit, so {' and '.join(lost)} {'lapses' if len(lost) == 1 else 'lapse'}"
            self.trace[-1] = self.trace[-1]._replace(note=note)

    def judge(self, state: State, asked: bool) -> None:
        form, condition, other = self._proof.form, self._proof.condition, self._proof.other
        data = dict(self._data)
        for name in self._unknown:
            data.pop(name, None)
            data |= self._guesses[name]
        data[APPROVED] = self._approved or asked
        if condition is not None:
            fails = not holds(condition, data)
        elif form == "only-after":
            fails = not self._seen and not (asked and other is not None and other.kind == "approval")
        else:
            fails = form == "never" or self._seen
        if fails and self.refutation is None:
            facts = {name: data[name] for name in self._names if name in data}
            unknown = tuple(name for name in self._guesses if name in self._unknown)
            self.refutation = Refutation((), state.name, facts, unknown, self._lapsed_in)


def _fork_under_way(flow: Workflow, situation: Situation) -> tuple[Workflow, Fork] | None:
    target = under_way(flow, situation.position)
    if isinstance(target, Fork):
        return flow, target
    if target is None or situation.position.callee is None:
        return None
    return _fork_under_way(flow.callees[target.workflow], situation.position.callee)
