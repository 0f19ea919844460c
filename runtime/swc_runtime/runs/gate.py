"""Before and after a tool call: the decision, the counting, and what follows from an edit."""

import json
import os
import time

from swc_runtime.engine.decision import Decision, decide, decide_by_policy
from swc_runtime.engine.effects import Change, Effects, ToolCall
from swc_runtime.engine.records import NamedTuple
from swc_runtime.engine.situation import Worker
from swc_runtime.engine.tools import always_passes, canonical, is_own
from swc_runtime.project import ProjectError
from swc_runtime.runs.briefing import waiting_text
from swc_runtime.runs.describing import call_digest, call_question, call_subject, places_digest
from swc_runtime.runs.moving import fire_early, fire_interrupt, withdraw_interrupt
from swc_runtime.runs.policy import project_policy
from swc_runtime.runs.privacy import CREDENTIALS
from swc_runtime.runs.rows import Admitted, Ask, Session, question_id
from swc_runtime.runs.run import Run
from swc_runtime.runs.types import Caller, Elsewhere, RunError, Verdict
from swc_runtime.runs.watching import Watching
from swc_runtime.runs.worktree import snapshot

_ALLOW = Verdict("allow")


class _Request(NamedTuple):
    call: ToolCall
    id: str | None
    digest: str
    can_ask: bool
    seen_by: str
    twice: bool
    is_last: bool

    def admitted(self, scope: str, effects: Effects, answer: str) -> Admitted:
        return Admitted(scope, 0, self.id, self.digest, places_digest(effects), self.seen_by, answer)

    def may_repeat(self, earlier: Admitted) -> bool:
        deliveries = 2 if self.twice and self.id == earlier.id else 1
        return earlier.seen_by.split().count(self.seen_by) < deliveries


class Gate(Watching):
    def before_call(
        self,
        caller: Caller,
        call: ToolCall,
        call_id: str | None = None,
        *,
        can_ask: bool = True,
        seen_by: str = "hook",
        twice: bool = False,
        is_last: bool = False,
        found: Run | None = None,
    ) -> Verdict:
        """Judge a call, and count it if it is admitted. This never raises: any failure is a refusal.

        Without `can_ask`, a call that needs a yes is refused until `swc approve` admits it, once. `seen_by`
        names the observer, such as "hook" or "gateway": a call that one has admitted passes each other one
        uncounted. So does the second delivery of an id, on a host that delivers calls `twice`. For the
        observer that `is_last`, a call whose result cannot matter is settled at once. Whoever has just
        `found` the caller's run may pass it, to save reading it again.
        """
        try:
            self._note_caller(caller, call, None if seen_by == "gateway" else call_id)
            request = _Request(call, call_id, call_digest(call), can_ask, seen_by, twice, is_last)
            run = found if found and found.is_enforced else self.find(caller)
            if run is not None and run.is_enforced:
                return self._judge_in_run(run, caller.branch, request)
            if run is None and (trouble := self._trouble(caller)) and not always_passes(call.tool):
                return Verdict("deny", trouble)
            return self._judge_by_policy(request)
        except (RunError, ProjectError) as error:
            return Verdict("deny", f"swc cannot judge this call, so it is refused. Tell the person: {error}")
        except Exception as error:
            advice = "Tell the person: `swc doctor` checks the set-up, and `swc stop` ends the run."
            return Verdict("deny", f"swc failed on this call ({error!r}), so it is refused. {advice}")

    def after_call(
        self,
        caller: Caller,
        call: ToolCall,
        call_id: str | None = None,
        *,
        failed: bool = False,
        result_bytes: int = 0,
        running: bool = False,
    ) -> str | None:
        """Count a call's result and what it changed, once. Return what the agent must be told, if anything.

        The changes of a command that is still `running` in the background are looked at by the next event.
        """
        run = self.find(caller)
        if run is None or not run.is_enforced:
            return None
        admitted = next(iter(self.store.open_calls(run.id, call_id, call_digest(call), 1)), None)
        if admitted is None:
            return None
        found = [] if running else self._look(run, admitted)
        with self.changing(run, flush=bool(found)) as now:
            if not self.store.is_open(admitted):
                return None
            notice = self._count_result(now, admitted, call.tool, failed, result_bytes)
            if running:
                self.store.close_call(admitted)
                return notice
            return "\n".join(filter(None, (notice, self._settle(now, admitted, found)))) or None

    def caller_of(self, call_id: str) -> Caller | None:
        """Return the session in which a hook saw the MCP call with this tool-use id."""
        session = self.store.sighting(call_id)
        return None if session is None else Caller(session)

    def _note_caller(self, caller: Caller, call: ToolCall, call_id: str | None) -> None:
        if caller.session is None:
            return
        if caller.parent and self.store.session(caller.session) != Session(caller.session, caller.parent):
            with self.store.transaction(self.project.root, flush=False):
                self.store.put_session(Session(caller.session, caller.parent))
        is_mcp = is_own(call.tool) or canonical(call.tool).startswith("mcp__")
        if call_id and is_mcp and self.store.sighting(call_id) != caller.session:
            with self.store.transaction(self.project.root, flush=False):
                self.store.add_sighting(call_id, caller.session)

    def _trouble(self, caller: Caller) -> str | None:
        session = caller.parent or caller.session
        known = self.store.session(session) if session else None
        return known.trouble if known else None

    def _judge_by_policy(self, request: _Request) -> Verdict:
        root = self.project.root
        if always_passes(request.call.tool):
            return _ALLOW
        policy = project_policy(self.project, self.compiler, self.store)
        if policy is None:
            return _ALLOW
        effects = _effects(request.call, root)
        decision = decide_by_policy(policy, effects)
        if decision.verdict != "ask":
            return Verdict(decision.verdict, decision.reason)
        with self.store.transaction(root):
            if repeated := self._repeated(root, 0, request, effects):
                return repeated
            verdict, _ = self._with_consent(root, None, request, decision)
            if verdict.answer != "deny":
                self.store.admit(request.admitted(root, effects, verdict.answer))
            return verdict

    def _judge_in_run(self, run: Run, branch: str | None, request: _Request) -> Verdict:
        # Parsing, walking folders and asking git are slow, so they come before the lock. They are redone
        # under it only if another call got in between.
        effects = _effects(request.call, run.workdir)
        if effects.parts and not run.has_work_tree():
            raise Elsewhere(run.id, run.workdir)
        worker = run.place(branch)
        decision = _decide(run, worker, effects)
        before = _snapshot(run, worker, decision)
        with self.changing(run, flush=False) as now:
            here = now.place(branch)
            visit = now.visit(here)
            if not now.pending and (repeated := self._repeated(now.id, visit.number, request, effects)):
                return repeated
            if (here.branch, visit, now.pending) != (worker.branch, run.visit(worker), run.pending):
                decision = _decide(now, here, effects)
                before = before or _snapshot(now, here, decision)
            return self._record(now, here, request, effects, decision, before)

    def _record(
        self,
        run: Run,
        worker: Worker,
        request: _Request,
        effects: Effects,
        decision: Decision,
        before: str | None,
    ) -> Verdict:
        verdict, approver = self._with_consent(run.id, worker.branch, request, decision)
        facts = {"tool": request.call.tool, "state": worker.state.name, "branch": worker.branch}
        facts |= {"subject": call_subject(effects), "call_id": request.id, "decision": verdict.answer}
        if verdict.answer == "deny":
            run.log(
                "guard_blocked", **facts, rule=decision.rule or "", reason=verdict.reason.partition("\n")[0]
            )
            return verdict
        run.log("tool_call", **facts, approved_by=approver)
        if always_passes(request.call.tool):
            return verdict
        run.use(worker, decision.usage)
        edits = [part.path for part in effects.parts if isinstance(part, Change)]
        run.edits += any(not os.path.isabs(path) for path in edits)
        has_sequel = edits or decision.fires or decision.watch or worker.state.limits.bytes is not None
        if request.is_last and verdict.answer == "allow" and not has_sequel:
            return verdict._replace(is_settled=True)
        admitted = request.admitted(run.id, effects, "approved" if approver else verdict.answer)
        admitted = admitted._replace(fires=decision.fires)
        if decision.fires and verdict.answer == "allow":
            named = [] if decision.watch else edits
            admitted = admitted._replace(notice=fire_early(self.store, run, worker, decision.fires, named))
        visit = run.visit(worker).number
        self.store.admit(
            admitted._replace(branch=worker.branch, visit=visit, edits=json.dumps(edits), snapshot=before)
        )
        return verdict

    def _repeated(self, scope: str, visit: int, request: _Request, effects: Effects) -> Verdict | None:
        """Return the verdict on a call that was admitted when it was first seen.

        Two observers may resolve a relative path differently, and then each judges its own reading.
        """
        matches = [
            call
            for call in self.store.open_calls(scope, None, request.digest)
            if call.visit == visit and request.may_repeat(call) and call.places == places_digest(effects)
        ]
        if not matches:
            return None
        first = next((call for call in matches if call.id == request.id), matches[0])
        self.store.seen_again(first, request.seen_by)
        # A call that a hook asked about reaches the gateway only if the person said yes.
        asks_again = first.answer == "ask" and request.seen_by != "gateway"
        return Verdict("ask", "The swc workflow asks before this call.") if asks_again else _ALLOW

    def _with_consent(
        self, scope: str, branch: str | None, request: _Request, decision: Decision
    ) -> tuple[Verdict, str | None]:
        """Return the verdict for the host, and who approved the call if it spends a `swc approve`."""
        if decision.verdict != "ask" or request.can_ask:
            return Verdict(decision.verdict, decision.reason), None
        key = (scope, request.digest, branch or "")
        ask = next((each for each in self.store.asks(scope) if each[:3] == key), None)
        if ask is not None and ask.approver is not None:
            self.store.drop_ask(ask)
            return _ALLOW, ask.approver
        if ask is None:
            ask = Ask(*key, question_id(), call_question(request.call), time.time())
            self.store.put_ask(ask)
        advice = f"Ask the person to run `swc approve {ask.id}`, then make exactly the same call again."
        return Verdict("deny", f"{decision.reason}\n{advice}", ask.id), None

    def _count_result(self, run: Run, call: Admitted, tool: str, failed: bool, size: int) -> str | None:
        worker = run.place(call.branch)
        visit = run.visit(worker)
        if call.answer == "ask" and not failed:
            run.log("approved", kind="call", tool=tool, call_id=call.id, by="the host's prompt")
        if call.notice is None and (worker.branch, visit.number) == (call.branch, call.visit):
            run.use(worker, visit.usage._replace(bytes=visit.usage.bytes + size))
        # An earlier visit is current only if the call's interrupt was withdrawn while it was still to run.
        if call.notice is None or visit.number < call.visit:
            # A command that fails may have made its change first.
            ran = not failed or call.snapshot is not None
            return fire_interrupt(self.store, run, call.branch, call.fires) if ran else None
        if visit.number == call.visit:
            if failed and withdraw_interrupt(run):
                return None
            run.retreat = None
        return call.notice


def _decide(run: Run, worker: Worker, effects: Effects) -> Decision:
    usage = run.visit(worker).usage
    state = worker.state
    # With either of these, an agent could approve its own work.
    if credentials := tuple(name for name in CREDENTIALS if os.environ.get(name)):
        state = state._replace(hide=(*state.hide, *credentials))
    flow = worker.workflow if state.kind == "working" else None
    decision = decide(state, effects, usage, flow=flow, interrupt=worker.interrupt)
    if run.pending is None or always_passes(effects.tool):
        return decision
    return decision._replace(verdict="deny", reason=waiting_text(run.pending), rule="waiting for a person")


def _effects(call: ToolCall, root: str) -> Effects:
    from swc_runtime.effects.calls import effects_of

    return effects_of(call, root)


def _snapshot(run: Run, worker: Worker, decision: Decision) -> str | None:
    if decision.verdict == "deny" or not decision.watch:
        return None
    return json.dumps(snapshot(run.work_tree(), count_lines=worker.state.limits.lines is not None))
