"""What every part of the service shares: finding the run that a caller means, and changing it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, Self, TypeVar, cast

from swc_runtime.engine.situation import Worker
from swc_runtime.project import Project
from swc_runtime.runs.policy import project_policy
from swc_runtime.runs.run import Run
from swc_runtime.runs.store import Store, open_store
from swc_runtime.runs.types import Caller, Compiler, Elsewhere, NoRun, Record, RunError, UnclearRequest

_DEEPEST_SUBAGENT = 32
_Method = TypeVar("_Method", bound=Callable[..., Record])


def at_work_tree(method: _Method) -> _Method:
    """Pass a request that needs a work tree on to a process that has it, if this one does not."""

    @wraps(method)
    def here_or_there(self: "Ledger", caller: Caller, *arguments: object, **options: Any) -> Record:
        try:
            return method(self, caller, *arguments, **options)
        except Elsewhere as missing:
            if not self.store.is_shared:
                raise
            from swc_runtime.runs.errands import delegate

            options.pop("progress", None)
            cancelled = options.pop("cancelled", None)
            request = {"method": method.__name__, "caller": caller._replace(run=missing.run)}
            return delegate(
                self.store, missing, request | {"arguments": arguments, "options": options}, cancelled
            )

    return cast(_Method, here_or_there)


class Ledger:
    def __init__(self, project: Project, compiler: Compiler, store: Store | None = None) -> None:
        self.project = project
        self.compiler = compiler
        self.store = store or open_store()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()

    def check_health(self) -> None:
        """Raise `RunError` unless the store can be written, and the live runs and the policy can be read."""
        with self.store.transaction(self.project.root):
            for run in self.store.live_runs(self.project.root, "unfinished"):
                self.store.save(run)
        project_policy(self.project, self.compiler, self.store)

    def find(self, caller: Caller) -> Run | None:
        """Return the run that `caller` names, or else the live one that binds it."""
        if caller.run is not None:
            return self._named(caller.run)
        if caller.session is None:
            return self._only_live()
        session, parent = caller.session, caller.parent
        for _ in range(_DEEPEST_SUBAGENT):
            # A session stays bound when its agent leaves the project, so any project's run will do.
            if runs := self.store.session_runs(session):
                return next(filter(self._is_here, runs), runs[0])
            known = self.store.session(session)
            above = parent or (known and known.parent)
            if not above:
                # Nobody has seen this session prompted, so it may be the one that a waiting run is meant for.
                waiting = [] if known else self.store.live_runs(self.project.root, "unclaimed", 1)
                return next(iter(waiting), None)
            session, parent = above, None
        raise RunError(f"Subagents are nested more than {_DEEPEST_SUBAGENT} deep.")

    def latest(self, caller: Caller) -> Run:
        """Do as `find` does, but fall back on the project's last run if `caller` is nobody in particular."""
        run = self.find(caller)
        if run is None and caller.session is None and (past := self.store.history(self.project.root, 1)):
            run = self.store.run(past[0]["id"])
        if run is None:
            whose = "This session" if caller.session else f"The project at {self.project.root}"
            raise NoRun(f"{whose} has no run. Start one with `swc start NAME`.")
        return run

    def place(self, caller: Caller) -> Worker | None:
        """Return the state and workflow that `caller` is held to, or None if no run is enforced."""
        run = self.find(caller)
        return run.place(caller.branch) if run and run.is_enforced else None

    @contextmanager
    def changing(self, run: Run, *, flush: bool = True) -> Iterator[Run]:
        """Lock `run`, yield it as it now is, and save it with its log entries in the same transaction."""
        with self.store.transaction(run.project, flush=flush):
            now = self._named(run.id)
            yield now
            self.store.save(now)

    def _is_here(self, run: Run) -> bool:
        return self.project.root in (run.project, run.workdir)

    def _named(self, name: str) -> Run:
        if run := self.store.run(name):
            return run
        found = self.store.runs_beginning(name)
        if len(found) != 1:
            how_many = "Several runs have" if found else "No run has"
            raise UnclearRequest(f"{how_many} an id that starts with `{name}`. `swc runs` lists them.")
        return found[0]

    def _only_live(self) -> Run | None:
        working = self.store.live_runs(self.project.root, "unfinished")
        if len(working) > 1:
            listed = "".join(f"\n  {run.id}  {run.flow.name}, in {run.state}" for run in working)
            raise UnclearRequest(f"Several runs are live. Name one with --run ID:{listed}")
        return next(iter(working or self.store.live_runs(self.project.root, limit=1)), None)
