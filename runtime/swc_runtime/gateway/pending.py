"""The requests that are open on one server: how long each may take, and whom the server may ask."""

import math
from typing import Protocol

import anyio
import mcp.types as types
from mcp.shared.exceptions import MCPError

from swc_runtime.runs.types import Record


class Asker(Protocol):
    """Whoever made a request, as the server may address them while it works on it."""

    @property
    def identity(self) -> object: ...

    async def progress(self, progress: float, total: float | None, message: str | None) -> None: ...

    async def log(self, params: types.LoggingMessageNotificationParams) -> None: ...

    async def ask(self, method: str, params: Record) -> Record: ...


class Pending(dict[anyio.CancelScope, Asker | None]):
    """Each request is the scope that times it, which allows `seconds` of silence."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    def hurry(self, seconds: float) -> None:
        for scope in self:
            scope.deadline = min(scope.deadline, anyio.current_time() + seconds)

    def sole_asker(self) -> Asker | None:
        """The server does not say which call it speaks of, and one client must never hear another's."""
        askers = [asker for asker in self.values() if asker]
        return askers[-1] if len({asker.identity for asker in askers}) == 1 else None

    async def elicit(self, context: object, params: types.ElicitRequestParams) -> types.ElicitResult:
        return types.ElicitResult.model_validate(await self._pass_up("elicitation/create", params))

    async def sample(
        self, context: object, params: types.CreateMessageRequestParams
    ) -> types.CreateMessageResult:
        return types.CreateMessageResult.model_validate(await self._pass_up("sampling/createMessage", params))

    async def _pass_up(self, method: str, params: types.RequestParams) -> Record:
        asker = self.sole_asker()
        if asker is None:
            raise MCPError(types.INVALID_REQUEST, "The gateway cannot tell which client this request is for.")
        self._allow(math.inf)
        try:
            return await asker.ask(method, params.model_dump(by_alias=True, mode="json", exclude_none=True))
        finally:
            self._allow(self._seconds)

    def _allow(self, seconds: float) -> None:
        for scope in self:
            scope.deadline = anyio.current_time() + seconds
