"""A client of `codex app-server`."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import count
from typing import Any, Self

from swc_runtime.hosts.channel import Channel, HostError


class AppServer(Channel):
    def __init__(self, options: Sequence[str], cwd: str, env: Mapping[str, str] | None) -> None:
        super().__init__(["codex", "app-server", *options], cwd, env)
        self.cwd = cwd
        self._ids = count(1)

    def __enter__(self) -> Self:
        client = {"name": "swc", "version": "1"}
        with ExitStack() as on_failure:
            on_failure.push(self)
            self.request("initialize", clientInfo=client, capabilities={"experimentalApi": True})
            on_failure.pop_all()
        self.send(method="initialized")
        return self

    def request(self, method: str, **params: object) -> Any:
        """Return the result of a method."""
        number = next(self._ids)
        self.send(id=number, method=method, params=params)
        reply = self.await_reply(lambda message: message.get("id") == number and "method" not in message)
        if "error" in reply:
            raise HostError(f"Codex refused `{method}`: {reply['error'].get('message')}")
        return reply["result"]

    def hooks(self) -> Any:
        """Return the `hooks` that Codex sees here, with its `warnings` and `errors` about their files."""
        return self.request("hooks/list", cwds=[self.cwd])["data"][0]
