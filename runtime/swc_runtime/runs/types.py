"""What goes into the run service and what comes out of it."""

from collections.abc import Callable, Collection
from typing import Any, Literal, Protocol, TypeAlias

from swc_runtime.engine.automaton import State
from swc_runtime.engine.records import NamedTuple

Record: TypeAlias = dict[str, Any]
"""A JSON object."""

Progress: TypeAlias = Callable[[str, float], None]
"""Is told, about once a second, which evidence is being measured and for how many seconds so far."""


class Caller(NamedTuple):
    """Who is asking, and so which run is meant.

    `run` names one outright. Otherwise it is that of the host's `session`, or of its `parent` for a subagent
    with a session of its own. With none of them it is the project's only live run. `branch` picks a branch
    of a fork; without it the branches are worked through in order.
    """

    session: str | None = None
    parent: str | None = None
    branch: str | None = None
    run: str | None = None


class Verdict(NamedTuple):
    """`allow` only means that swc has no objection. `reason` is for the agent, or on `ask` the person.

    `approval` is the id of the question, if a call is refused only until a person answers it.
    A call that `is_settled` needs no `after_call`.
    """

    answer: Literal["allow", "ask", "deny"]
    reason: str = ""
    approval: str | None = None
    is_settled: bool = False


class RunError(Exception):
    """A request that cannot be met. The message says why, and what a person can do."""


class NoRun(RunError):
    """There is no run for the request to act on."""


class UnclearRequest(RunError):
    """The request names something that does not exist, or could mean several things."""


class NotAWorkflow(UnclearRequest):
    """The file is a library."""


class Elsewhere(RunError):
    """The request needs the work tree of `run`, which this process does not have."""

    def __init__(self, run: str, workdir: str) -> None:
        super().__init__(
            f"The work tree of run {run}, {workdir}, is not here. "
            f"If it was moved or copied, a person runs `swc runs attach {run}` in it."
        )
        self.run = run


class StoreError(RunError):
    """The store is locked, full, damaged or out of reach. Nothing was changed."""


class WouldWait(BaseException):
    """The store cannot answer `at_once`. This is no failure, so it passes the handlers of failures."""


class Compiler(Protocol):
    """What the runtime needs of the compiler, which it never imports. Both raise `RunError`."""

    def build(self, path: str, root: str) -> Record:
        """Verify the workflow in `path` under the policy of the project at `root`, and return its JSON."""

    def policy(self, root: str) -> tuple[State, Collection[str]]:
        """Return the `deny` and `ask` rules of the project's policy, and the files that they depend on."""
