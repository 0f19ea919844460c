"""Which tools, resources and prompts a client is offered in the state that it is in."""

import re
from contextlib import suppress
from functools import partial

from mcp.shared.exceptions import MCPError
from mcp.types import INVALID_PARAMS

from swc_runtime.effects.calls import effects_of
from swc_runtime.engine.automaton import State
from swc_runtime.engine.decision import decide_by_policy
from swc_runtime.engine.effects import ToolCall
from swc_runtime.engine.permissions import offers
from swc_runtime.gateway.binding import PLUGIN_HOSTS, Binding
from swc_runtime.gateway.calls import Calls
from swc_runtime.gateway.downstream import Downstream
from swc_runtime.gateway.link import Link
from swc_runtime.gateway.relay import Relay
from swc_runtime.gateway.request import Client, Request, state_of
from swc_runtime.gateway.setup import Setup
from swc_runtime.gateway.unblocked import unblocked
from swc_runtime.runs.briefing import waiting_text
from swc_runtime.runs.policy import project_policy
from swc_runtime.runs.run import Run
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Record, RunError

_FIXED_LISTS = ("codex-mcp-client", "cursor-vscode", *PLUGIN_HOSTS)
"""Codex and Cursor ignore announcements. The plugins hide tools themselves, for each of their sessions."""
_READ_RESOURCE = "read_resource"


class Offers:
    def __init__(
        self, runs: Runs, setup: Setup, binding: Binding, downstream: Downstream, calls: Calls
    ) -> None:
        self._binding = binding
        self._runs, self._setup, self._downstream, self._calls = runs, setup, downstream, calls
        self._documents = {f"swc://{document.name}": document for document in setup.documents}

    async def rules(self, run: Run | None) -> State | None:
        """Return what decides the lists: the run's state, else the project's policy, if there is one."""
        runs = self._runs
        return state_of(run) or await unblocked(
            runs, partial(project_policy, runs.project, runs.compiler, runs.store)
        )

    def is_fixed(self, client: Client) -> bool:
        return self._setup.stable_tools or client.name in _FIXED_LISTS

    async def tools(self, request: Request, local: list[Record]) -> list[Record]:
        """List those of the `local` tools and the servers' that can be used now."""
        state = None if self.is_fixed(request.client) else await self.rules(request.run)
        listings = await self._listings(request, "tools/list")
        named = [(tool["name"], tool) for tool in local]
        named += [(f"mcp__{tool['name']}", tool) for tool in _prefixed(listings)]
        # The gateway does not pass tasks on, so it must not offer to run a tool as one.
        return [
            {key: value for key, value in tool.items() if key != "execution"}
            for name, tool in named
            if state is None or offers(state, name)
        ]

    async def resources(self, request: Request) -> list[Record]:
        own = [
            {"uri": uri, "name": each.name, "description": each.description, "mimeType": each.mime_type}
            for uri, each in self._documents.items()
        ]
        return own + [
            each for found in (await self._open(request, "resources/list")).values() for each in found
        ]

    async def templates(self, request: Request) -> list[Record]:
        return [
            each
            for found in (await self._open(request, "resources/templates/list")).values()
            for each in found
        ]

    async def prompts(self, request: Request) -> list[Record]:
        task = {"name": "task", "description": "What to do", "required": False}
        own = [
            {"name": name, "description": f"Work under the swc workflow {name}.", "arguments": [task]}
            for name in self._binding.workflows()
        ]
        return own + _prefixed(await self._open(request, "prompts/list"))

    async def read(self, request: Request) -> Record:
        uri = request.params["uri"]
        if document := self._documents.get(uri):
            return {"contents": [{"uri": uri, "mimeType": document.mime_type, "text": document.read()}]}
        state, link = await self.rules(request.run), await self.holder(request, uri)
        if state and uri.lower().startswith("file:"):
            root = request.run.workdir if request.run else self._runs.project.root
            decision = decide_by_policy(state, effects_of(ToolCall("Read", {"path": uri}, root), root))
            if decision.verdict != "allow":
                raise RunError(decision.reason)
        send = partial(link.request, "resources/read", {"uri": uri}, Relay(request))
        call = ToolCall(f"mcp__{link.launch.name}__{_READ_RESOURCE}", {"uri": uri}, link.launch.cwd)
        if state is None or not offers(state, call.tool):
            return await send()
        # A rule for the whole server covers this too, so it is asked about and counted like a call.
        admitted = await self._calls.admission(request, call)
        if admitted.failed:
            raise RunError(admitted.text)
        return await self._calls.counted(request, call, admitted, send)

    async def prompt(self, request: Request) -> Record:
        name, arguments = request.params["name"], request.params.get("arguments") or {}
        if name not in self._binding.workflows():
            link, prompt = await self._prompter(request, name)
            return await link.request("prompts/get", {"name": prompt, "arguments": arguments}, Relay(request))
        prefix = self._setup.prefix
        is_live = request.run and request.run.flow.name == name and not request.run.is_final
        first = f"Call {prefix}_get_state" if is_live else f"Call {prefix}_start with the workflow `{name}`"
        task = arguments.get("task", "")
        text = f"{first}, and follow each state's instructions up to a final state.\n\n{task}"
        return {"messages": [{"role": "user", "content": {"type": "text", "text": text.rstrip()}}]}

    async def complete(self, request: Request) -> Record:
        params = {key: value for key, value in request.params.items() if key != "_meta"}
        ref = params["ref"]
        with suppress(MCPError):
            if "uri" in ref:
                link = await self.holder(request, ref["uri"])
            else:
                link, name = await self._prompter(request, ref["name"])
                params["ref"] = {**ref, "name": name}
            return await link.request("completion/complete", params)
        return {"completion": {"values": []}}

    async def holder(self, request: Request, uri: str) -> Link:
        """Find the server that lists `uri`, else one with a template for it, else one of its scheme."""
        _check_not_waiting(request)
        listed = await self._open(request, "resources/list")
        templates = await self._open(request, "resources/templates/list")
        known = [(name, each["uri"]) for name, found in listed.items() for each in found]
        known += [(name, each["uriTemplate"]) for name, found in templates.items() for each in found]
        fits = [name for name, text in known if text == uri]
        fits += [name for name, text in known if "{" in text and uri.startswith(text.partition("{")[0])]
        fits += [name for name, text in known if re.split("[:{]", text)[0] == uri.partition(":")[0]]
        if not fits:
            raise MCPError(INVALID_PARAMS, f"No server that this state allows has {uri}.", {"uri": uri})
        return await self._link(request, fits[0])

    async def links(self, request: Request) -> list[Link]:
        return [await self._link(request, name) for name in await self._open(request, "tools/list")]

    async def _prompter(self, request: Request, name: str) -> tuple[Link, str]:
        _check_not_waiting(request)
        server, _, prompt = name.partition("__")
        if server not in await self._open(request, "prompts/list"):
            raise MCPError(INVALID_PARAMS, f"No prompt is named `{name}` in this state.")
        return await self._link(request, server), prompt

    async def _open(self, request: Request, method: str) -> dict[str, list[Record]]:
        """Return the lists of the servers that the state allows: those with a tool that it offers."""
        listings = await self._listings(request, method)
        if (state := await self.rules(request.run)) is None:
            return listings
        tools = await self._listings(request, "tools/list")
        names = {
            server: [_READ_RESOURCE, *(tool["name"] for tool in tools.get(server, ()))] for server in listings
        }
        return {
            server: found
            for server, found in listings.items()
            if any(offers(state, f"mcp__{server}__{name}") for name in names[server])
        }

    async def _listings(self, request: Request, method: str) -> dict[str, list[Record]]:
        """Wait even in a state that allows no server: a host's turn does not wait for a later list."""
        return await self._downstream.listings(method, request.run, request.abilities)

    async def _link(self, request: Request, server: str) -> Link:
        return self._downstream.link(await self._downstream.prepare(server, request.run, request.abilities))


def _prefixed(listings: dict[str, list[Record]]) -> list[Record]:
    return [
        {**each, "name": f"{server}__{each['name']}"} for server, found in listings.items() for each in found
    ]


def _check_not_waiting(request: Request) -> None:
    if request.run and request.run.is_enforced and request.run.pending:
        raise RunError(waiting_text(request.run.pending))
