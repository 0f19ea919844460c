"""Plays a `test` block through the step and the decision that a live run uses."""

import os
from collections import Counter
from typing import NamedTuple

from swc.diagnostics import Diagnostic, Label, Span
from swc.program import Action, Answer, Attempt, Given, Scenario, Send
from swc_runtime.engine import step
from swc_runtime.engine.automaton import Rule, State, Workflow
from swc_runtime.engine.decision import Decision, decide, reading_after
from swc_runtime.engine.effects import Change, Effect, Effects, Reading, ToolCall
from swc_runtime.engine.hypothetical import imagine
from swc_runtime.engine.situation import Worker, workers
from swc_runtime.engine.spending import Usage
from swc_runtime.engine.tools import canonical
from swc_runtime.engine.values import Json
from swc_runtime.engine.wording import rule_text

_NOWHERE = os.path.abspath("/swc-test/project")
"""The root of a project that is not on the disk, so that a test comes out the same everywhere."""

_PATH_SHOWN = 12


class Failure(NamedTuple):
    """The first line of a test that did not hold. `path` lists the states that the run had been in."""

    span: Span
    message: str
    reason: str
    path: tuple[str, ...]


class _Unmet(Exception):
    """A line does not hold. The arguments are what happened instead, and why."""


def play(flow: Workflow, scenario: Scenario) -> Failure | None:
    """Play one test from the start of a new run."""
    run = _Run(flow)
    for index, action in enumerate(scenario.actions):
        following = scenario.actions[index + 1 : index + 2]
        try:
            run.act(action, answered=any(isinstance(each, Answer) for each in following))
        except _Unmet as unmet:
            message, reason = unmet.args
            return Failure(action.span, message, reason, tuple(run.path))
    return None


def failure_diagnostic(scenario: Scenario, failure: Failure) -> Diagnostic:
    path = failure.path if len(failure.path) <= _PATH_SHOWN else ("...", *failure.path[-_PATH_SHOWN:])
    notes = f"{failure.reason}\nThe run so far: {' -> '.join(path)}".strip()
    return Diagnostic(
        "test-failed", failure.span, failure.message, notes, labels=(Label(scenario.span, "in this test"),)
    )


class _Run:
    def __init__(self, flow: Workflow) -> None:
        self.flow = flow
        self.given: dict[str, Json] = {}
        self.usage: dict[tuple[str | None, str, str], Usage] = {}
        self.path: list[str] = []
        self.branch: str | None = None
        self.branch_end: str | None = None
        self.left = flow.states[flow.start]
        self.held_event: step.Event | None = None
        self.held_call: tuple[Decision, Effects] | None = None
        self.changes: Counter[str] = Counter()
        self._move(step.start(flow))

    def act(self, action: Action, *, answered: bool) -> None:
        """Do what one line says. `answered` tells that the next line is `approve` or `reject`."""
        if isinstance(action, Given):
            self.given[action.name] = action.value
        elif isinstance(action, Send):
            self._send(action, answered)
        elif isinstance(action, Attempt):
            self._attempt(action, answered)
        else:
            self._answer(action)

    def _send(self, action: Send, answered: bool) -> None:
        able = (each for each in workers(self.flow, self.situation) if action.event in each.state.events)
        worker = self._worker()
        if worker is not None and action.event not in worker.state.events:
            worker = next(able, worker)
        event = step.Event(action.event, action.data, worker.branch if worker else None)
        outcome = self._waiting() or step.send(self.flow, self.situation, event)
        assumed = ""
        if isinstance(outcome, step.NeedsEvidence):
            failed = {
                name: False if datum.type == "bool" else None for name, datum in outcome.evidence.items()
            }
            if missing := ", ".join(f"`{name}`" for name in failed if name not in self.given):
                assumed = f" No `given` line sets {missing}, so its command is taken to fail."
            event = event._replace(measured={name: self.given.get(name, failed[name]) for name in failed})
            outcome = step.send(self.flow, self.situation, event)
        if isinstance(outcome, step.Refused):
            if not action.refused:
                raise _Unmet(f"{action.event} was refused", outcome.reason + assumed)
            return
        self.branch = event.branch
        if isinstance(outcome, step.Moved):
            self._move(outcome)
            if action.refused:
                raise _Unmet(f"{action.event} was not refused: it led to {self._place()}", assumed.strip())
            self._expect(action.to, f"{action.event} led to", assumed.strip())
        else:
            self._hold(action, event, answered)

    def _hold(self, action: Send, event: step.Event, answered: bool) -> None:
        """Wait for a person. The line names where the run waits or, before an answer, where a yes leads."""
        self.held_event = event
        names = self._places()
        after = step.send(self.flow, self.situation, event._replace(approved=True))
        if answered and isinstance(after, step.Moved):
            names += [each.state for each in after.happenings]
        if action.refused or (action.to is not None and action.to not in names):
            expected = "was not refused" if action.refused else f"did not lead to `{action.to}`"
            reason = "Follow a bare `send` with `approve -> STATE` or `reject`."
            raise _Unmet(f"{action.event} {expected}: it waits for a person in {self._place()}", reason)

    def _attempt(self, action: Attempt, answered: bool) -> None:
        tool, scopes = action.call
        for call in [Rule(tool, (scope,)) for scope in scopes] or [action.call]:
            named, effects = f"`{rule_text(call)}`", _sized(_effects(call), action.lines)
            decision = self._decide(effects)
            if action.accepted and decision.verdict == "deny":
                raise _Unmet(f"{named} was refused in {self._place()}", decision.reason)
            if not action.accepted and decision.verdict != "deny":
                how = "is allowed" if decision.verdict == "allow" else "is allowed with a person's yes"
                rule = f"The rule is `{decision.rule}`." if decision.rule else ""
                raise _Unmet(f"{named} was not refused: it {how} in {self._place()}", rule)
            if decision.verdict == "ask" and answered:
                self.held_call = decision, effects
            elif decision.verdict != "deny":
                self._admit(decision, effects)
        self._expect(action.to, f"`{rule_text(action.call)}` left the run in")

    def _decide(self, effects: Effects) -> Decision:
        if waiting := self._waiting():
            return Decision("deny", waiting.reason, "", Usage())
        worker = self._worker()
        if worker is None:
            rules = reading_after(self.flow.states[self.flow.start], self.left)
            final = self.flow.states[self.situation.position.state]
            hide = tuple(name for state in self.flow.states.values() for name in state.hide)
            return decide(rules._replace(name=final.name, kind=final.kind, hide=hide), effects)
        effects = effects._replace(parts=tuple(map(self._versioned, effects.parts)))
        usage = self.usage.get(_visit(worker.branch, worker.workflow, worker.state), Usage())
        return decide(worker.state, effects, usage, flow=worker.workflow, interrupt=worker.interrupt)

    def _versioned(self, part: Effect) -> Effect:
        """Mark a read with how often its file has changed, which is how `rereads` knows a repeat."""
        if isinstance(part, Reading) and not part.names_only:
            return part._replace(version=str(self.changes[part.path]))
        return part

    def _admit(self, decision: Decision, effects: Effects) -> None:
        self.changes.update(part.path for part in effects.parts if isinstance(part, Change))
        worker = self._worker()
        if worker is None:
            return
        self.usage[_visit(worker.branch, worker.workflow, worker.state)] = decision.usage
        if decision.fires is not None:
            self._take(step.interrupt(self.flow, self.situation, decision.fires, worker.branch))

    def _answer(self, action: Answer) -> None:
        word = "approve" if action.approved else "reject"
        event, call = self.held_event, self.held_call
        if event is None and call is None:
            raise _Unmet(
                f"there is nothing to {word} in {self._place()}", "No event or call waits for a person."
            )
        self.held_event = self.held_call = None
        if action.approved and event is not None:
            self._take(step.send(self.flow, self.situation, event._replace(approved=True)))
        elif action.approved and call is not None:
            self._admit(*call)
        self._expect(action.to, f"`{word}` left the run in")

    def _take(self, outcome: step.Outcome) -> None:
        if isinstance(outcome, step.Refused):
            raise _Unmet(f"the run could not move on from {self._place()}", outcome.reason)
        assert isinstance(outcome, step.Moved)
        self._move(outcome)

    def _move(self, moved: step.Moved) -> None:
        self.situation, self.branch_end = moved.situation, None
        self.left = moved.worker.state if moved.worker else self.left
        for kind, workflow, name, branch in moved.happenings:
            state = workflow.states[name]
            if kind == "entered":
                self.usage.pop(_visit(branch, workflow, state), None)
            if kind != "joined":
                self.path.append(name if workflow is self.flow else f"{workflow.name}/{name}")
            if branch is not None and state.kind != "working" and workflow is self.flow:
                self.branch_end = name

    def _waiting(self) -> step.Refused | None:
        if self.held_event is None:
            return None
        reason = f"{self.held_event.name} is waiting for a person. Add `approve` or `reject` first."
        return step.Refused("impossible", reason)

    def _worker(self) -> Worker | None:
        """Return the branch that last took an event, while it lasts, or else the first unfinished one."""
        last = step.find_worker(self.flow, self.situation, self.branch)
        return last or step.find_worker(self.flow, self.situation)

    def _places(self) -> list[str]:
        return [each.state.name for each in workers(self.flow, self.situation)] or [
            self.situation.position.state
        ]

    def _place(self) -> str:
        return " and ".join(f"`{name}`" for name in self._places())

    def _expect(self, state: str | None, happened: str, reason: str = "") -> None:
        if state is not None and state not in (*self._places(), self.branch_end):
            raise _Unmet(f"{happened} {self._place()}, not `{state}`", reason)


def _effects(call: Rule) -> Effects:
    if canonical(call.tool) != "Bash" or not call.scopes:
        return imagine(call)
    # A command line can hold pipes, redirects and variables, which take the shell's own grammar.
    from swc_runtime.effects.calls import effects_of

    return effects_of(ToolCall("Bash", {"command": call.scopes[0]}, _NOWHERE), _NOWHERE)


def _sized(effects: Effects, lines: int | None) -> Effects:
    if lines is None:
        return effects
    parts = (part._replace(lines=lines) if isinstance(part, Change) else part for part in effects.parts)
    return effects._replace(parts=tuple(parts))


def _visit(branch: str | None, workflow: Workflow, state: State) -> tuple[str | None, str, str]:
    return branch, workflow.name, state.name
