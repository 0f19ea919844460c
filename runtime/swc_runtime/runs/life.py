"""A run's life as a person directs it: trust, start, pause, resume and stop."""

import os
import time
from collections.abc import Iterable

from swc_runtime.engine import step
from swc_runtime.engine.automaton import Call, Workflow
from swc_runtime.engine.loading import load
from swc_runtime.project import WORKFLOW_SUFFIXES
from swc_runtime.runs.ledger import Ledger
from swc_runtime.runs.run import Run
from swc_runtime.runs.trust import server_text, workflow_texts
from swc_runtime.runs.types import Caller, NotAWorkflow, Record, RunError, UnclearRequest
from swc_runtime.runs.worktree import head


class Life(Ledger):
    def start(
        self, workflow: str, *, session: str | None = None, workdir: str | None = None, by_person: bool = True
    ) -> str:
        """Verify and start one of the project's workflows, by name, and return the run's id.

        A person may name a file instead, which trusts its commands, and may replace the session's run. The
        run works in `workdir`, such as a git worktree, or else in the project's root.
        """
        document = self.build_for_person(workflow) if by_person else self.build(workflow, files=False)
        return self.start_built(document, session=session, workdir=workdir, by_person=by_person)

    def build_for_person(self, workflow: str) -> Record:
        """Build a workflow that a person has named. Naming a file trusts its commands."""
        document = self.build(workflow)
        if workflow not in self.project.workflows():
            self.trust(workflow_texts(load(document)))
        return document

    def build(self, workflow: str, *, files: bool = True) -> Record:
        """Verify and build the project's workflow of this name, or with `files`, the file at this path."""
        known = self.project.workflows()
        is_file = workflow.endswith(WORKFLOW_SUFFIXES) or os.sep in workflow or os.path.isfile(workflow)
        if workflow not in known and not (files and is_file):
            names = self.project.workflow_names()
            offer = f"It has {', '.join(names)}." if names else "`swc init` adds some."
            raise UnclearRequest(f"This project has no workflow named `{workflow}`. {offer}")
        return self.compiler.build(known.get(workflow, workflow), self.project.root)

    def start_built(
        self,
        document: Record,
        *,
        session: str | None = None,
        workdir: str | None = None,
        by_person: bool = True,
        holder: str | None = None,
    ) -> str:
        """Start a workflow that the compiler has verified and built. The run keeps its own copy."""
        flow, root = load(document), self.project.root
        _check_startable(flow)
        begun, workdir = step.start(flow), os.path.realpath(workdir) if workdir else root
        stored = {
            "id": os.urandom(6).hex(),
            "project": root,
            "workdir": workdir,
            "base": head(workdir),
            "session": session,
            "holder": holder,
            "situation": begun.situation,
            "hidden": sorted(
                {name for each in flow.family() for s in each.states.values() for name in s.hide}
            ),
        }
        with self.store.transaction(root):
            self._make_way(session, by_person)
            run = Run(
                {**stored, "definition": self.store.add_definition(document), "started": time.time()}, flow
            )
            self._put_in(run, run.workdir)
            run.enter(begun)
            run.log("started", workflow=flow.name, state=run.state, session=session, workdir=run.workdir)
            run.log_end()
            self.store.add_run(run)
        return run.id

    def pause(self, caller: Caller, *, by: str | None = None, reason: str | None = None) -> Run:
        """Stop enforcing the run, and keep its place and limits."""
        with self.changing(self.latest(caller)) as run:
            if run.status != "active":
                raise RunError(f"The run cannot be paused, for it is {run.status}.")
            run.status = "paused"
            run.log("paused", state=run.state, by=by, reason=reason)
            self.store.forget_calls(run.id)
        return run

    def resume(self, caller: Caller, *, by: str | None = None) -> Run:
        with self.changing(self.latest(caller)) as run:
            if run.status != "paused":
                raise RunError(f"The run cannot be resumed, for it is {run.status}, not paused.")
            run.status = "active"
            # Anything may have been edited meanwhile, so a measurement that began earlier is stale.
            run.edits += 1
            run.log("resumed", state=run.state, by=by)
        return run

    def stop(self, caller: Caller, *, by: str | None = None, reason: str | None = None) -> Run:
        """End the run in any state, or after a final, lift the lock that it left."""
        with self.changing(self.latest(caller)) as run:
            if not run.live:
                raise RunError(f"No run is live. The last, {run.id}, is {run.status}.")
            self._release(run, by, reason)
        return run

    def attach(self, caller: Caller, *, by: str | None = None) -> Run:
        """Make this project's folder the work tree of a run whose own was moved or copied here."""
        with self.changing(self.latest(caller)) as run:
            if not run.live:
                raise RunError(f"The run {run.id} is {run.status}, so it needs no work tree.")
            self._put_in(run, self.project.root)
            # What was measured or noted in the other folder says nothing of this one.
            run.edits += 1
            self.store.unwatch(run.id, every_branch=True)
            if run.pending and run.pending["kind"] == "transition":
                run.log("event_refused", trigger=run.pending["event"], reason="The work tree was replaced.")
                run.pending = None
            run.log("attached", workdir=run.workdir, by=by)
        return run

    def trust(self, texts: Iterable[str]) -> None:
        """Record that a person trusts these texts, from `swc_runtime.runs.trust`, in this project."""
        with self.store.transaction(self.project.root):
            for text in texts:
                self.store.add_trust(self.project.root, text)

    def untrusted(self, texts: Iterable[str]) -> list[str]:
        return [text for text in dict.fromkeys(texts) if not self.store.is_trusted(self.project.root, text)]

    def project_texts(self) -> tuple[list[str], list[str]]:
        """List what the project's workflows, live runs and servers run, and the workflows with errors."""
        flows, broken = [run.flow for run in self.store.live_runs(self.project.root, "unfinished")], []
        for path in self.project.workflows().values():
            try:
                flows.append(load(self.compiler.build(path, self.project.root)))
            except NotAWorkflow:
                continue
            except RunError:
                broken.append(path)
        servers = [server_text(name, entry) for name, entry in self.project.config().servers.items()]
        return [*(text for flow in flows for text in workflow_texts(flow)), *servers], broken

    def trust_project(self) -> list[str]:
        """Trust all of `project_texts`, and return those that were not trusted before."""
        fresh = self.untrusted(self.project_texts()[0])
        self.trust(fresh)
        return fresh

    def _put_in(self, run: Run, workdir: str) -> None:
        run.workdir, run.marker = workdir, None
        if self.store.is_shared:
            from swc_runtime.runs.markers import mark

            run.marker = mark(workdir)

    def _make_way(self, session: str | None, by_person: bool) -> None:
        if not by_person:
            if held := self.find(Caller(session)):
                when = "until a person's next prompt" if held.is_final else "unless a person runs `swc stop`"
                raise RunError(
                    f"A run of `{held.flow.name}` is in `{held.state}`. No other can start {when}."
                )
            return
        if session is None:
            replaced = [run for run in self.store.live_runs(self.project.root) if run.is_final]
        else:
            replaced = list(filter(self._is_here, self.store.session_runs(session)))
        for run in replaced:
            self._release(run, None, "another run was started")
            self.store.save(run)
            if session is None and run.session is not None:
                # Its session is held to the new run from now on, and not left free until a prompt.
                self.store.forget_session(run.session)

    def _release(self, run: Run, by: str | None, reason: str | None) -> None:
        if not run.is_final:
            run.status = "stopped"
        run.log("released" if run.is_final else "stopped", state=run.state, by=by, reason=reason)
        run.live, run.pending = False, None
        self.store.forget_calls(run.id)
        for ask in self.store.asks(run.id):
            self.store.drop_ask(ask)


def _check_startable(flow: Workflow) -> None:
    if flow.meta.get("enabled") is False:
        raise RunError(f"`{flow.name}` is switched off by `meta enabled = false`.")
    for each in flow.family():
        for target in (line.target for state in each.states.values() for _, _, line in state.lines()):
            if isinstance(target, Call) and target.workflow not in each.callees:
                raise RunError(f"`{each.name}` calls the workflow `{target.workflow}`, which was not found.")
