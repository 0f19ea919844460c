"""Getting one reply from a state's model, with a prompt that fits its context."""

import json
import time
from collections.abc import Callable, Sequence

from swc_runtime.agent.client import ModelError, NoToolSupport, Overflow, Reply
from swc_runtime.agent.conversation import Conversation
from swc_runtime.agent.crew import Crew
from swc_runtime.agent.menu import request_for
from swc_runtime.agent.models import Choice
from swc_runtime.agent.tools.catalogue import Tool
from swc_runtime.agent.tools.use import USUAL_ROOM

_BYTES_PER_TOKEN = 3.0
"""A cautious first guess. It is lowered whenever Ollama counts more tokens than it foretold."""


class Speaker:
    def __init__(self, crew: Crew, choice: Choice) -> None:
        self._crew, self._server = crew, crew.server(choice.ollama_url)
        abilities = self._server.abilities(choice.model)
        # Ollama silently lowers a context that is too large for the model.
        context = min(choice.num_ctx, abilities.context or choice.num_ctx)
        self.choice = choice._replace(num_ctx=context, num_predict=min(choice.num_predict, context // 2))
        self.seconds = 0.0
        """How long the latest reply took."""
        self._density = _BYTES_PER_TOKEN
        if not abilities.tools:
            crew.without_tools.add(choice.model)

    @property
    def mode(self) -> str:
        wanted = self._crew.settings.mode
        if wanted != "auto":
            return wanted
        return "schema" if self.choice.model in self._crew.without_tools else "native"

    @property
    def room_for_result(self) -> int:
        return min(self._room() // 3, USUAL_ROOM)

    def fall_back(self) -> bool:
        """Go from native tools to the schema, if that is left to swc, and tell whether it did."""
        was = self.mode
        self._crew.without_tools.add(self.choice.model)
        return self.mode != was

    def ask(
        self, conversation: Conversation, tools: Sequence[Tool], cancelled: Callable[[], bool]
    ) -> Reply | None:
        """Return None if `cancelled`, or if the mode has changed."""
        request = request_for(tools, self.mode)
        beside = len(json.dumps(request["tools"])) if "tools" in request else 0
        conversation.fit(self.mode, self._room() - beside)
        while True:
            size, began = conversation.size(self.mode) + beside, time.monotonic()
            try:
                messages = conversation.messages(self.mode)
                reply = self._server.reply(self.choice, {"messages": messages, **request}, cancelled)
            except NoToolSupport:
                if self.fall_back():
                    return None
                raise
            except Overflow as error:
                self._density = min(self._density, size / self.choice.num_ctx) * 0.9
                if not conversation.fit(self.mode, self._room() - beside):
                    raise ModelError(
                        f"The task and the state's instructions do not fit the context of "
                        f"`{self.choice.model}`, {self.choice.num_ctx:,} tokens. Raise `num_ctx`."
                    ) from error
            else:
                self.seconds = time.monotonic() - began
                if reply and reply.prompt_tokens:
                    self._density = max(min(self._density, size / reply.prompt_tokens), 1)
                return reply

    def _room(self) -> int:
        """Return how many bytes the prompt may take."""
        for_reply = min(self.choice.num_predict, self.choice.num_ctx // 4)
        return int((self.choice.num_ctx - for_reply) * self._density)
