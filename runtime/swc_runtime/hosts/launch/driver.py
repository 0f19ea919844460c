"""Follow a run while a host works through it, and change the host's model when the state changes."""

import json
import time
from typing import Protocol

from swc_runtime.engine.automaton import State, Workflow
from swc_runtime.hosts.routing import Route, bare_model, healthy, routes
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Caller, Record
from swc_runtime.saving import save

_POLL_SECONDS = 0.05


class Conversation(Protocol):
    """One conversation with a host. Its methods raise `HostError`."""

    session: str

    def switch(self, route: Route) -> bool:
        """Take up a model and a level of thinking. Return False if that cannot be before the next turn."""

    def say(self, text: str) -> None:
        """Begin a turn."""

    def listen(self, seconds: float) -> bool:
        """Deal with what the host says within `seconds`, and tell whether its turn has ended."""

    def halt(self) -> None:
        """End the host in the middle of its work."""

    def resume_command(self) -> str:
        """Return the command with which a person takes the conversation up."""


class Person(Protocol):
    """Whoever launched the host."""

    def tell(self, text: str) -> None: ...

    def agrees(self, question: str) -> bool:
        """Ask, if anyone is there to answer."""

    def decide(self, caller: Caller, waiting: Record) -> None:
        """Show what the run is waiting for. The answer may be given now, or later and elsewhere."""


def working_states(flow: Workflow) -> list[State]:
    """List the states in which an agent can act, those of called workflows included."""
    return [state for each in flow.family() for state in each.states.values() if state.kind == "working"]


class Driver:
    """`noted` is the file that tells the host's hook when it may let the host go on."""

    def __init__(self, runs: Runs, run: str, host: Conversation, person: Person, noted: str) -> None:
        self._runs, self._caller = runs, Caller(run=run)
        self._host, self._person, self._noted = host, person, noted
        self._routes, self._route = [Route()], Route()
        self._state: str | None = None
        self._needs_new_turn = False

    def drive(self, task: str) -> Record:
        """Work until the run ends or the agent stops short, and return where the run then stands."""
        while self._runs.latest(self._caller).status == "active":
            self._follow()
            self._needs_new_turn = False
            self._note()
            self._host.say(task)
            while not self._host.listen(_POLL_SECONDS) and self._follow():
                pass
            if self._runs.latest(self._caller).status != "active":
                break
            if self._await_answers():
                task = "A person has answered. Carry on from where the workflow now stands."
            elif self._needs_new_turn:
                task = "swc ended your turn to change the model. Carry on from where the workflow now stands."
            else:
                break
        return self._runs.describe(self._runs.latest(self._caller))

    def _note(self) -> None:
        save(self._noted, json.dumps({"routes": self._routes, "end_turn": self._needs_new_turn}).encode())

    def _await_answers(self) -> bool:
        """Wait until nothing waits for a person, and tell whether anything did."""
        shown = set()
        while waiting := self._runs.waiting(self._caller):
            if waiting[0]["id"] not in shown:
                shown.add(waiting[0]["id"])
                self._person.decide(self._caller, waiting[0])
            time.sleep(4 * _POLL_SECONDS)
        return bool(shown)

    def _follow(self) -> bool:
        """Act on the run's state. Once it is paused or stopped, halt the host, or it works on ungated."""
        run = self._runs.latest(self._caller)
        if not run.is_enforced:
            self._host.halt()
            return False
        worker = run.place()
        wanted = routes(worker)
        if (worker.state.name, wanted) == (self._state, self._routes):
            return True
        if wanted != self._routes:
            model, thinking, _ = healthy(wanted)[0]
            if (route := Route(model and bare_model(model), thinking)) != self._route and not run.is_final:
                self._needs_new_turn |= not self._host.switch(route)
                self._route = route
        self._state, self._routes = worker.state.name, wanted
        self._note()
        wishes = [self._route.model, self._route.thinking and f"{self._route.thinking} thinking"]
        self._person.tell(f"[{', '.join(filter(None, [self._state, *([] if run.is_final else wishes)]))}]")
        return True
