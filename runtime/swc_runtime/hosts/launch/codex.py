"""Codex, through its app server."""

from collections.abc import Mapping, Sequence
from typing import Self

import tomlkit

from swc_runtime.engine.automaton import Workflow
from swc_runtime.engine.permissions import offers
from swc_runtime.hosts.app_server import AppServer
from swc_runtime.hosts.channel import HostError
from swc_runtime.hosts.launch.driver import Person, working_states
from swc_runtime.hosts.notices import Payload
from swc_runtime.hosts.routing import Route
from swc_runtime.hosts.setup.codex import EVENTS, SERVER
from swc_runtime.hosts.setup.hook_files import grouped, is_ours

_APPROVALS = ("item/commandExecution/requestApproval", "item/fileChange/requestApproval")


class CodexConversation(AppServer):
    """The gate is passed on the command line. It alone gains trust, and only in this process."""

    def __init__(
        self, flow: Workflow, cwd: str, env: Mapping[str, str], options: Sequence[str], person: Person
    ) -> None:
        gate = {f"hooks.{event}": groups for event, groups in grouped("codex", EVENTS).items()}
        gate |= {"mcp_servers.swc": SERVER, "features.hooks": True, "features.step_model_switching": True}
        # Hosted search never reaches a hook, so it is there only if no state refuses it.
        if not all(offers(state, "WebSearch") for state in working_states(flow)):
            gate["web_search"] = "disabled"
        with AppServer([*options, *_flags(gate)], cwd, env) as first:
            listed = filter(is_ours, first.hooks()["hooks"])
        # The project's own copy of the gate is switched off, or every call would be counted twice.
        gate["hooks.state"] = {
            hook["key"]: {"trusted_hash": hook["currentHash"], "enabled": hook["source"] == "sessionFlags"}
            for hook in listed
        }
        super().__init__([*options, *_flags(gate)], cwd, env)
        self._person = person
        self._turn: str | None = None
        self._first: dict[str, str | None] = {}
        self._settings: dict[str, str | None] = {}

    def __enter__(self) -> Self:
        super().__enter__()
        gates = [
            hook for hook in self.hooks()["hooks"] if is_ours(hook) and hook["eventName"] == "preToolUse"
        ]
        if not any(hook["enabled"] and hook["trustStatus"] in ("trusted", "managed") for hook in gates):
            raise HostError("Codex would not run swc's hook, so nothing was started.")
        config = self.request("config/read", cwd=self.cwd)["config"]
        is_chosen = config.get("sandbox_mode") or config.get("default_permissions")
        started = self.request("thread/start", cwd=self.cwd, sandbox=None if is_chosen else "workspace-write")
        self.session: str = started["thread"]["id"]
        self._first = {"model": started["model"], "effort": started["reasoningEffort"]}
        return self

    def resume_command(self) -> str:
        return f"codex resume {self.session}"

    def switch(self, route: Route) -> bool:
        model = route.model or self._first["model"]
        effort = "none" if route.thinking == "off" else route.thinking or self._first["effort"]
        self._settings = {"model": model, "effort": effort or self._usual_effort(model)}
        if self._turn is None:
            return True
        try:
            self.request("turn/settings/update", threadId=self.session, turnId=self._turn, **self._settings)
        except HostError:
            # Some models cannot take over within a turn. The next turn has the same conversation.
            self.request("turn/interrupt", threadId=self.session, turnId=self._turn)
            return False
        return True

    def say(self, text: str) -> None:
        message = [{"type": "text", "text": text}]
        self._turn = self.request("turn/start", threadId=self.session, input=message, **self._settings)[
            "turn"
        ]["id"]

    def listen(self, seconds: float) -> bool:
        message = self.receive(seconds) or {}
        method, params = message.get("method"), message.get("params") or {}
        if method and "id" in message:
            self._answer(message["id"], method, params)
        elif method == "item/completed":
            self._show(params["item"])
        elif method == "turn/completed" and params["threadId"] == self.session:
            self._turn = None
            if params["turn"]["status"] == "failed":
                raise HostError(f"Codex failed: {params['turn']['error']['message']}")
            return True
        return False

    def _usual_effort(self, model: str | None) -> str | None:
        models = self.request("model/list", includeHidden=True)["data"]
        return next((each["defaultReasoningEffort"] for each in models if each["id"] == model), None)

    def _answer(self, number: object, method: str, params: Payload) -> None:
        if method in _APPROVALS:
            wish = " ".join(
                filter(None, (params.get("command") or "a change of files", params.get("reason")))
            )
            agreed = self._person.agrees(f"Codex asks to go past its sandbox for: {wish}")
            self.send(id=number, result={"decision": "accept" if agreed else "decline"})
        elif method == "mcpServer/elicitation/request":
            # A question left unanswered here waits in the run, where the driver puts it to the person.
            self.send(id=number, result={"action": "cancel"})
        else:
            self.send(id=number, error={"code": -32601, "message": "swc launch cannot answer this"})

    def _show(self, item: Payload) -> None:
        if item["type"] == "agentMessage":
            self._person.tell(item["text"])
        elif item["type"] in ("commandExecution", "mcpToolCall", "fileChange"):
            self._person.tell(f"  {item.get('command') or item.get('tool') or 'apply_patch'}")


def _flags(settings: Mapping[str, object]) -> list[str]:
    """Write settings as `-c KEY=VALUE`, where each value is TOML on one line."""
    flags = []
    for key, value in settings.items():
        holder = tomlkit.array()
        holder.append(value)
        flags += ["-c", f"{key}={holder.as_string()[1:-1]}"]
    return flags
