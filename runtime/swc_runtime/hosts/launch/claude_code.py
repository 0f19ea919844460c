"""Claude Code, headless, over its stream of JSON."""

import json
import uuid
from collections.abc import Mapping, Sequence

from swc_runtime.engine.automaton import Workflow
from swc_runtime.engine.permissions import offers
from swc_runtime.engine.tools import BUILT_IN
from swc_runtime.hosts.channel import Channel, HostError
from swc_runtime.hosts.claude_code import KINDS
from swc_runtime.hosts.launch.driver import Person, working_states
from swc_runtime.hosts.routing import Route
from swc_runtime.hosts.setup.claude_code import SERVER
from swc_runtime.hosts.setup.hook_files import grouped


class ClaudeConversation(Channel):
    """The gate is passed on the command line, so it holds whatever the project's own settings say."""

    def __init__(
        self, flow: Workflow, cwd: str, env: Mapping[str, str], options: Sequence[str], person: Person
    ) -> None:
        self.session, self._person = str(uuid.uuid4()), person
        self._first = _option(options, "--model")
        self._thinking: str | None = None
        settings = {"disableAllHooks": False, "hooks": grouped("claude-code", KINDS)}
        argv = [
            *("claude", "--print", "--verbose", "--input-format=stream-json", "--output-format=stream-json"),
            f"--session-id={self.session}",
            f"--settings={json.dumps(settings)}",
            f"--mcp-config={json.dumps({'mcpServers': {'swc': SERVER}})}",
            f"--allowedTools={','.join(sorted({'mcp__swc', *_granted(flow)}))}",
        ]
        # With work in the background, the end of a turn would not be the end of the work.
        super().__init__([*argv, *options], cwd, {**env, "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1"})

    def resume_command(self) -> str:
        return f"claude --resume {self.session}"

    def switch(self, route: Route) -> bool:
        is_off = route.thinking in ("off", "none")
        self._control("set_model", model=route.model or self._first or "default")
        self._control("set_max_thinking_tokens", max_thinking_tokens=0 if is_off else None)
        self._control("apply_flag_settings", settings={"effortLevel": None if is_off else route.thinking})
        # A model can change within a turn, but its effort cannot.
        before, self._thinking = self._thinking, route.thinking
        return before == route.thinking

    def say(self, text: str) -> None:
        self.send(type="user", message={"role": "user", "content": text})

    def listen(self, seconds: float) -> bool:
        message = self.receive(seconds) or {}
        kind = message.get("type")
        if kind == "assistant":
            for block in message["message"]["content"]:
                if shown := block.get("text") or (block.get("name") and f"  {block['name']}"):
                    self._person.tell(shown)
        elif kind == "control_request":
            # A question left unanswered here waits in the run, where the driver puts it to the person.
            is_question = message["request"].get("subtype") == "elicitation"
            answer = {"subtype": "success", "response": {"action": "cancel"}}
            answer = answer if is_question else {"subtype": "error", "error": "swc launch cannot answer this"}
            self.send(type="control_response", response={"request_id": message["request_id"], **answer})
        elif kind == "result" and message.get("is_error"):
            raise HostError(f"Claude Code failed: {message.get('result') or message.get('errors')}")
        return kind == "result"

    def _control(self, subtype: str, **fields: object) -> None:
        number = uuid.uuid4().hex
        self.send(type="control_request", request_id=number, request={"subtype": subtype, **fields})
        reply = self.await_reply(
            lambda each: each.get("type") == "control_response" and each["response"]["request_id"] == number
        )["response"]
        if reply["subtype"] == "error":
            raise HostError(f"Claude Code refused `{subtype}`: {reply.get('error')}")


def _granted(flow: Workflow) -> set[str]:
    """Name the tools to exempt from prompts that nobody could answer. The user's own rules still hold."""
    states = working_states(flow)
    named = {rule.tool for state in states for rule in (*state.allow, *state.ask) if rule.tool != "*"}
    built_in = {tool for tool in BUILT_IN if any(offers(state, tool) for state in states)}
    plain = {tool for tool in named if tool.replace("*", "_").replace("-", "_").isidentifier()}
    return plain | built_in


def _option(options: Sequence[str], name: str) -> str | None:
    words = [part for word in options for part in word.split("=", 1)]
    return words[words.index(name) + 1] if name in words[:-1] else None
