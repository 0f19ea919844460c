"""One run in memory: where it stands, what it has used and waits for, and what it has yet to log."""

import time
from typing import Literal, TypeAlias

from swc_runtime.engine.automaton import Rule, State, Workflow
from swc_runtime.engine.decision import reading_after
from swc_runtime.engine.records import NamedTuple
from swc_runtime.engine.situation import Situation, Worker, situation_from_json
from swc_runtime.engine.spending import Usage
from swc_runtime.engine.step import Moved, find_worker
from swc_runtime.runs.privacy import Secrets
from swc_runtime.runs.types import Elsewhere, Record

Status: TypeAlias = Literal["active", "paused", "completed", "failed", "stopped"]

_RULES = ("allow", "ask", "deny")


class Visit(NamedTuple):
    """A stay in a state. Each later one has a higher `number`."""

    number: int
    usage: Usage


class Entry(NamedTuple):
    """A row of the log. `output`, the end of what evidence printed, is kept beside it and not in it."""

    seq: int
    at: float
    event: str
    fields: Record
    output: str | None = None


def rules_of(state: State) -> Record:
    return {kind: getattr(state, kind) for kind in _RULES}


def with_rules(state: State, stored: Record) -> State:
    """Give `state` the rules that `rules_of` returned, which may have been through JSON since."""
    allow, ask, deny = (tuple(Rule(tool, tuple(scopes)) for tool, scopes in stored[kind]) for kind in _RULES)
    return state._replace(allow=allow, ask=ask, deny=deny)


class Run:
    """A run. It is `live` while it binds a session, which after a final lasts until a person releases it."""

    def __init__(self, stored: Record, flow: Workflow) -> None:
        self.flow = flow
        self.id: str = stored["id"]
        self.project: str = stored["project"]
        self.workdir: str = stored["workdir"]
        self.marker: list[str] | None = stored.get("marker")
        """What tells `workdir` from another machine's folder of that path, once the run is shared."""
        self.definition: str = stored["definition"]
        self.session: str | None = stored["session"]
        self.holder: str | None = stored.get("holder")
        """Whose token began it over HTTP, or else the first agent's to name its session."""
        self.started: float = stored["started"]
        self.base: str | None = stored.get("base")
        """The commit, or in a new repository the empty tree, that the work began from."""
        self.situation: Situation = situation_from_json(stored["situation"])
        self.hidden: list[str] = stored["hidden"]
        """What any state hides, so that its value can be kept out of the log."""
        self.status: Status = stored.get("status", "active")
        self.live: bool = stored.get("live", True)
        self.logged: int = stored.get("logged", 0)
        self.transitions: int = stored.get("transitions", 0)
        self.edits: int = stored.get("edits", 0)
        """How many editing calls were admitted. Evidence is stale if this rises while it is measured."""
        self.visits = {key: Visit(n, Usage(*used)) for key, (n, used) in stored.get("visits", {}).items()}
        """By branch, with "" for none."""
        self.suspended = {key: Usage(*used) for key, used in stored.get("suspended", {}).items()}
        """What each interrupted state had used."""
        self.pending: Record | None = stored.get("pending")
        """The transition or the changed files that a person must answer for."""
        self.answer: Record | None = stored.get("answer")
        """What came of the latest answer, until the run next moves."""
        self.notes: Record = stored.get("notes", {})
        self.left: dict[str, Record] = stored.get("left", {})
        """By branch, the rules of the state from which it, or the whole run, ended."""
        self.retreat: Record | None = stored.get("retreat")
        """The way back from an interrupt whose edit may yet fail or be declined, until the run next moves."""
        self.untracked: list[str] = stored.get("untracked", [])
        """Without git, the latest files that commands made and no rule named, such as reports."""
        self.reminded: bool = stored.get("reminded", False)
        self.unsaved: list[Entry] = []
        self.filed_under: tuple[object, ...] = ()
        """What the store's indexes have for this run, if that is known."""

    def stored(self) -> Record:
        stored = vars(self).copy()
        del stored["flow"], stored["unsaved"], stored["filed_under"]
        return stored

    @property
    def is_final(self) -> bool:
        return self.flow.states[self.situation.position.state].kind != "working"

    @property
    def is_unfinished(self) -> bool:
        return self.status in ("active", "paused")

    @property
    def is_enforced(self) -> bool:
        return self.live and self.status != "paused"

    @property
    def state(self) -> str:
        return self.place().state.name

    def has_work_tree(self) -> bool:
        if self.marker is None:
            return True
        from swc_runtime.runs.markers import is_marked

        return is_marked(self.workdir, self.marker)

    def work_tree(self) -> str:
        """Return `workdir` to whoever is about to look into it, if it is this run's very folder."""
        if not self.has_work_tree():
            raise Elsewhere(self.id, self.workdir)
        return self.workdir

    def place(self, branch: str | None = None) -> Worker:
        """Return where `branch` is working. Once it or the run has ended, that state only reads."""
        if worker := find_worker(self.flow, self.situation, branch):
            return worker
        end = (
            self.flow.states[self.situation.position.state]
            if self.is_final
            else State(f"{branch} (ended)", "final")
        )
        first, left = self.flow.states[self.flow.start], self.left.get("" if self.is_final else branch or "")
        rules = reading_after(first, with_rules(first, left) if left else first)
        state = end._replace(allow=rules.allow, ask=rules.ask, deny=rules.deny, hide=tuple(self.hidden))
        return Worker(branch, self.flow, state, self.situation.data, None)

    def visit(self, worker: Worker) -> Visit:
        return self.visits.get(worker.branch or "") or Visit(0, Usage())

    def use(self, worker: Worker, usage: Usage) -> None:
        """Record the new total that `worker` has used of its state's limits."""
        if visit := self.visits.get(worker.branch or ""):
            self.visits[worker.branch or ""] = visit._replace(usage=usage)

    def suspend(self, worker: Worker) -> None:
        self.suspended[f"{worker.branch or ''} {worker.workflow.name}"] = self.visit(worker).usage

    def unsuspend(self, branch: str | None, workflow: str) -> Usage:
        return self.suspended.pop(f"{branch or ''} {workflow}")

    def enter(self, moved: Moved) -> None:
        """Take up the situation of `moved`, with fresh limits on entry and the old ones on `return`."""
        self.situation = moved.situation
        for kind, flow, _, branch in moved.happenings:
            if kind == "joined":
                self.visits.clear()
            else:
                usage = self.unsuspend(branch, flow.name) if kind == "resumed" else Usage()
                self.visits[branch or ""] = Visit(self.logged + 1, usage)
        self.answer = self.retreat = None

    def log(self, event: str, /, **fields: object) -> None:
        """Append to the log when the run is next saved. None is left out, and `output` is kept aside."""
        secrets = Secrets(self.hidden)
        output = secrets.masked(str(fields.pop("output", None) or "")) or None
        shown = {name: secrets.brief(value) for name, value in fields.items() if value is not None}
        self.logged += 1
        self.unsaved.append(Entry(self.logged, time.time(), event, shown, output))

    def log_end(self) -> None:
        """If the run has just reached a final, say so in its status and its log."""
        if self.is_final:
            success = self.flow.states[self.state].kind == "final"
            self.status = "completed" if success else "failed"
            self.log("completed", state=self.state, success=success, steps=self.transitions)
