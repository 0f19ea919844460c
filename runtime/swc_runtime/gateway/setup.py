"""What the entry point hands to the gateway, which imports neither the compiler nor the agent loop."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

from swc_runtime.engine.automaton import EMPTY
from swc_runtime.runs.types import Caller, Record

Cancelled: TypeAlias = Callable[[], bool]


class Checked(NamedTuple):
    """A library is not `verified`, even without errors."""

    verified: bool
    diagnostics: list[Record]


class Outcome(NamedTuple):
    """What came of a call. One that is refused only until a person answers has that question's `approval`."""

    text: str
    failed: bool
    approval: str | None = None
    is_settled: bool = False


class Document(NamedTuple):
    """A resource of the gateway's own."""

    name: str
    description: str
    mime_type: str
    read: Callable[[], str]


class Workshop(Protocol):
    """The work that lies outside the gateway. Each method blocks, and may raise `RunError`."""

    def check(self, source: str, path: str) -> Checked:
        """Verify `source` as if it were saved at `path`."""

    def run_agent(self, run: str, task: str, model: str | None, cancelled: Cancelled) -> Record:
        """Have the Ollama loop work the state that a run is in."""

    def use_builtin(self, caller: Caller, name: str, arguments: Record, cancelled: Cancelled) -> Outcome:
        """Judge a call of a built-in tool, make it and count it."""


class Setup(NamedTuple):
    """`workflow` is a built one to start or resume, and `run` the run of clients that name no session.

    `servers` is shaped like `mcpServers`, and `wait` is the seconds that a call waits for `swc approve`.
    `builtins` lists the built-in tools that are offered, as MCP describes a tool.
    """

    version: str
    workshop: Workshop
    documents: Sequence[Document]
    workflow: Record | None = None
    run: str | None = None
    servers: Mapping[str, Mapping[str, Any]] = EMPTY
    prefix: str = "swc"
    stable_tools: bool = False
    wait: float = 5
    builtins: Sequence[Record] = ()
