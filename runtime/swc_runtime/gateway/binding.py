"""Which run a request belongs to."""

import os
import time
from collections.abc import Mapping
from typing import Any

from swc_runtime.engine.loading import load
from swc_runtime.engine.values import filled_text
from swc_runtime.gateway.request import Client, Context, Request
from swc_runtime.gateway.setup import Setup
from swc_runtime.gateway.unblocked import unblocked
from swc_runtime.runs.run import Run
from swc_runtime.runs.service import Runs
from swc_runtime.runs.tokens import is_agents
from swc_runtime.runs.types import Caller, RunError

SESSION_ARGUMENT = "swc_session"
PLUGIN_HOSTS = ("opencode", "pi")
"""Where swc's plugin writes `SESSION_ARGUMENT` into every call. Anywhere else, the model wrote it."""

_RUNS_SEARCHED = 2000
_CONNECTION = "mcp:"


class Binding:
    """A client that names a host session gets that session's run. The others share one."""

    def __init__(self, runs: Runs, setup: Setup, *, over_http: bool) -> None:
        self._runs, self._workflow, self._over_http = runs, setup.workflow, over_http
        self._began = time.time()
        # Lists carry no session, so over stdio they are for whichever one called last.
        self._latest = None if over_http else os.environ.get("CLAUDE_CODE_SESSION_ID") or None
        self._shared = runs.latest(Caller(run=setup.run)).id if setup.run else None
        self._served = load(self._workflow).name if self._workflow else None
        if self._workflow and not self._shared:
            with runs.store.transaction(runs.project.root):
                self._shared = self._resumable() or runs.start_built(self._workflow, session=self._latest)

    async def request(self, context: Context) -> Request:
        def bind() -> Request:
            client = self._client(context)
            return Request(context, client, *self._bound(client))

        return await unblocked(self._runs, bind)

    async def unbound(self, context: Context) -> Request:
        """Return the request as if its client had no run."""
        return Request(context, await unblocked(self._runs, lambda: self._client(context)), Caller(), None)

    async def run_of(self, client: Client) -> Run | None:
        """Return the run that the next list of `client` would be made from."""
        now = client if self._over_http else client._replace(session=self._latest)
        return await unblocked(self._runs, lambda: self._bound(now)[1])

    def workflows(self) -> list[str]:
        return sorted({*self._runs.project.workflow_names(), *filter(None, [self._served])})

    def start(self, request: Request, workflow: str) -> Run:
        """Start one of the project's workflows at the agent's wish, which cannot replace a live run."""
        session = request.client.session or request.client.connection or None
        if request.run is not None:
            # The service refuses to start a run where this one is.
            session = request.run.session or session
        is_served = workflow == self._served
        document = (is_served and self._workflow) or self._runs.build(workflow, files=False)
        holder = request.client.principal or None
        started = self._runs.start_built(document, session=session, by_person=False, holder=holder)
        if session is None:
            self._shared = started
        return self._runs.latest(Caller(run=started))

    def _client(self, context: Context) -> Client:
        described = context.session.client_params
        name = described.client_info.name if described else ""
        session = self._named_session(name, context.params or {})
        if not self._over_http:
            self._latest = session = session or self._latest
            return Client(name, session, "", "")
        http = context.request
        assert http is not None
        principal = http.state.holder
        session = session or http.headers.get("swc-session") or http.query_params.get("session")
        connection = connection_name(principal, http.headers.get("mcp-session-id"))
        return Client(name, session, connection, principal, is_agents(http.state.token))

    def _bound(self, client: Client) -> tuple[Caller, Run | None]:
        """Return how the service knows `client`, and its run as it is now."""
        runs, named = self._runs, client.session
        session = named or client.connection
        if client.is_agent and named and named.startswith(_CONNECTION):
            raise RunError(f"Names that begin with `{_CONNECTION}` are swc's own. Name another session.")
        if session and (own := runs.store.session_runs(session)):
            return Caller(session), self._held(
                client, own[0] if len(own) == 1 else runs.find(Caller(session))
            )
        if named:
            self._provide(named, client.principal or None)
        elif self._shared and (shared := runs.store.run(self._shared)) and shared.live:
            return Caller(run=shared.id), shared
        caller = Caller(session or None)
        return caller, self._held(client, runs.find(caller))

    def _held(self, client: Client, run: Run | None) -> Run | None:
        """Keep an agent from a session's run that is another's. One that is nobody's becomes its own."""
        if not client.is_agent or run is None or run.session is None:
            return run
        if run.holder is None:
            with self._runs.changing(run) as run:
                run.holder = run.holder or client.principal
        if run.holder != client.principal:
            raise RunError("This session's run belongs to another token. Name a session of your own.")
        return run

    def _named_session(self, client: str, params: Mapping[str, Any]) -> str | None:
        meta, arguments = params.get("_meta") or {}, params.get("arguments") or {}
        if client in PLUGIN_HOSTS and (session := filled_text(arguments.get(SESSION_ARGUMENT))):
            return session
        call_id = filled_text(meta.get("claudecode/toolUseId"))
        seen = self._runs.caller_of(call_id) if call_id else None
        return seen.session if seen else filled_text(meta.get("sessionId"))

    def _resumable(self) -> str | None:
        live = self._runs.store.live_runs(self._runs.project.root)
        unfinished = [run for run in live if run.flow.name == self._served and not run.is_final]
        found = [run for session in (self._latest, None) for run in unfinished if run.session == session]
        if self._latest is None and not self._over_http:
            found += unfinished
        return found[0].id if found else None

    def _provide(self, session: str, holder: str | None) -> None:
        """Give a session a run of the workflow that is served, once: a person may stop it for good."""
        runs, known = self._runs, self._runs.store.session(session)
        if self._workflow is None or (known and known.parent):
            return
        with runs.store.transaction(runs.project.root):
            past = runs.store.history(runs.project.root, _RUNS_SEARCHED)
            if any(
                run["session"] == session and (run["live"] or run["updated"] >= self._began) for run in past
            ):
                return
            shared = runs.latest(Caller(run=self._shared))
            if self._over_http or not shared.live or shared.session is not None:
                runs.start_built(self._workflow, session=session, holder=holder)
            else:
                shared.session = session
                shared.log("session", session=session)
                runs.store.save(shared)


def connection_name(principal: str, mcp_session: str | None) -> str:
    """Name an HTTP client in the store. Under 2026-07-28 there are no sessions, only its token."""
    return f"{_CONNECTION}{principal}:{mcp_session or ''}"
