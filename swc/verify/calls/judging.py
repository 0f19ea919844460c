"""Asking the real decision about a state that is known only by its rules."""

from swc.verify.calls.paths import SITE
from swc_runtime.engine.automaton import Interrupt, Limits, State, Workflow
from swc_runtime.engine.decision import Decision, decide
from swc_runtime.engine.effects import Effects
from swc_runtime.engine.permissions import Permissions, permissions_of
from swc_runtime.engine.rulings import FREEDOM

DENY, ASK, ALLOW = FREEDOM["deny"], FREEDOM["ask"], FREEDOM["allow"]


def rules_of(state: State) -> Permissions:
    """States with equal rules give the same object, so answers are cached by rules and not by state."""
    return permissions_of(state, SITE)


def decision_on(rules: Permissions, effects: Effects, interrupts: tuple[Interrupt, ...] = ()) -> Decision:
    allow, ask, deny = rules.lines
    limits = Limits(files=0 if rules.frozen else None)
    state = State("", allow=allow, ask=ask, deny=deny, limits=limits, hide=rules.hide)
    return decide(state, effects, flow=Workflow("", "", {"": state}, interrupts=interrupts))


def freedom(rules: Permissions, effects: Effects) -> int:
    return FREEDOM[decision_on(rules, effects).verdict]
