"""The shape of workflow JSON. Docstrings and descriptions here are those of the published schema."""

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError

Count: TypeAlias = Annotated[int, Field(ge=0)]


class Open(BaseModel):
    """An object of Statewright's, which may hold keys that swc only carries along."""

    model_config = ConfigDict(strict=True, extra="allow", defer_build=True)


class Closed(Open):
    """An object of swc's own, in which an unknown key is a mistake."""

    model_config = ConfigDict(extra="forbid")


def _one_of(expected: str, *keys: str) -> Discriminator:
    """Tell shapes apart by their JSON type, and objects by the first of `keys` that they hold."""

    def tag(value: Any) -> str:
        if isinstance(value, dict):
            return f"<{next((key for key in keys if value.get(key) is not None), keys[0])}>"
        return f"<{type(value).__name__}>"

    return Discriminator(tag, custom_error_type="shape", custom_error_message=expected)


def _optional(description: str, **options: Any) -> Any:
    return Field(None, description=description, **options)


class Guard(Open):
    """One value of the context, compared with a literal."""

    field: str
    op: Literal["eq", "neq", "gt", "gte", "lt", "lte", "in", "contains", "exists", "not_exists"]
    value: Any = Field(None, validate_default=True)

    @field_validator("value")
    @classmethod
    def _in_takes_a_list(cls, value: Any, info: ValidationInfo) -> Any:
        if info.data.get("op") == "in" and not isinstance(value, list):
            raise PydanticCustomError("shape", "a list for `in`")
        return value


class Alternative(Open):
    """A move that is open when all of its guards hold. The target `$return` ends an interrupt."""

    target: str
    guard: str | None = None
    guards: list[str] | None = None


class Move(Alternative):
    """An event's only move, which may wait for a person."""

    requires_approval: bool | None = None
    approval_message: str | None = None


class Branch(Open):
    """A branch of a fork, which runs from `initial` to the final `terminal`."""

    initial: str
    terminal: str


class Branches(Open):
    """The branches of a fork, and where the run goes when they join."""

    branches: dict[str, Branch] = Field(min_length=1)
    join: Literal["all", "any"] | None = None
    on_complete: str
    on_fail: str | None = None


class Fork(Open):
    """Runs several branches."""

    fork: Branches


class Invoke(Open):
    """Runs another workflow."""

    invoke: str
    input: dict[str, Any] | None = None
    on_complete: str
    on_fail: str | None = None


Transition: TypeAlias = Annotated[
    Annotated[str, Tag("<str>")]
    | Annotated[list[Alternative], Field(min_length=1), Tag("<list>")]
    | Annotated[Move, Tag("<target>")]
    | Annotated[Fork, Tag("<fork>")]
    | Annotated[Invoke, Tag("<invoke>")],
    _one_of("a state's name, an object or a list of branches", "target", "fork", "invoke"),
]


class Trigger(Open):
    file_pattern: str


class Interrupt(Open):
    """Moves the run to `target` after an edit of a matching file."""

    trigger: Trigger
    target: str


class Comparison(Guard, Closed):
    """One datum, compared with a literal."""


class GuardUse(Closed):
    guard: str


class Negation(Closed):
    inner: "Condition" = Field(alias="not")


class Conjunction(Closed):
    all: list["Condition"] = Field(min_length=2)


class Disjunction(Closed):
    any: list["Condition"] = Field(min_length=2)


Condition: TypeAlias = Annotated[
    Annotated[Comparison, Tag("<field>")]
    | Annotated[GuardUse, Tag("<guard>")]
    | Annotated[Negation, Tag("<not>")]
    | Annotated[Conjunction, Tag("<all>")]
    | Annotated[Disjunction, Tag("<any>")],
    _one_of("a condition", "field", "guard", "not", "all", "any"),
]


class ScopedTool(Closed):
    """A tool, limited to these commands or paths."""

    tool: str
    scopes: list[str] = Field(min_length=1)


Rule: TypeAlias = Annotated[
    Annotated[str, Tag("<str>")] | Annotated[ScopedTool, Tag("<tool>")],
    _one_of("a tool's name, or an object with `tool` and `scopes`", "tool"),
]


class Assignment(Closed):
    var: str
    op: Literal["=", "+=", "-="]
    value: Any


class _Line(Closed):
    condition: Condition | None = Field(None, alias="if")
    ask: str | None = _optional("The question for a person, who must say yes. It may be empty.")
    set: list[Assignment] | None = None


class MoveLine(_Line):
    target: str


class ReturnLine(_Line):
    returns: Literal[True] = Field(alias="return")


class ForkLine(Fork, _Line):
    """Runs several branches."""


class InvokeLine(Invoke, _Line):
    """Runs another workflow."""


Line: TypeAlias = Annotated[
    Annotated[MoveLine, Tag("<target>")]
    | Annotated[ReturnLine, Tag("<return>")]
    | Annotated[ForkLine, Tag("<fork>")]
    | Annotated[InvokeLine, Tag("<invoke>")],
    _one_of("an object", "target", "return", "fork", "invoke"),
]


class StateExtension(Closed):
    """What the canonical fields of a state cannot say exactly."""

    failure: bool | None = _optional("This final is a failure, whatever its name.")
    allow: list[Rule] | None = None
    ask: list[Rule] | None = None
    deny: list[Rule] | None = None
    rereads: Count | None = _optional("Repeats of the same read in one visit.")
    on: dict[str, Annotated[list[Line], Field(min_length=1)]] | None = _optional("The exact lines of events.")
    stand_ins: list[str] | None = _optional("Events that are there only for Statewright.")


class State(Open):
    """A phase of the job, or one of its ends."""

    type: Literal["final", "parallel"] | None = None
    instructions: str | None = _optional("What the agent is told here.")
    allowed_tools: list[str] | None = _optional("The only tools that may be used. Without it, all may.")
    disallowed_tools: list[str] | None = _optional("Tools that may not be used, even if allowed.")
    allowed_commands: list[str] | None = _optional("The only commands that may be run, by leading words.")
    allowed_commands_tool: str | None = _optional("The tool that runs commands, if not Bash.")
    max_iterations: Count | None = _optional("Tool calls in one visit.")
    max_edit_lines: Count | None = _optional("Lines in one edit.")
    max_files_per_state: Count | None = _optional("Files changed in one visit.")
    context_budget_bytes: Count | None = _optional("Bytes of tool output in one visit.")
    model: str | None = None
    thinking_level: str | None = None
    blocked_env: list[str] | None = _optional("Environment variables hidden from the agent.")
    deny_env: list[str] | None = _optional("Another name for blocked_env.")
    env_overrides: dict[str, str] | None = _optional("Environment variables to set.")
    env: dict[str, str] | None = _optional("Another name for env_overrides.")
    on: dict[str, Transition] = Field({}, description="Where each event leads.")
    safe_next: str | None = _optional("Where an unknown event leads.")
    extension: StateExtension | None = Field(None, alias="x-swc")


DatumType: TypeAlias = Annotated[
    Annotated[Literal["bool", "int", "number", "string", "any"], Tag("<str>")]
    | Annotated[list[str], Field(min_length=1), Tag("<list>")],
    _one_of("a type's name or a list of strings", "type"),
]


class Variable(Closed):
    """A claim, which the agent sets, or a var, which the workflow does. It starts as in `context`."""

    kind: Literal["claim", "var"]
    type: DatumType


class Evidence(Closed):
    """A value that the runtime measures by running `command`."""

    kind: Literal["evidence"]
    type: DatumType
    command: str
    exits: Count | None = None
    seconds: Count | None = None
    env: dict[str, str] | None = _optional("For evidence of the policy, the policy's own variables.")


Datum: TypeAlias = Annotated[
    Annotated[Variable, Tag("<type>")] | Annotated[Evidence, Tag("<command>")],
    _one_of("an object", "command", "type"),
]


class ExactInterrupt(Closed):
    name: str
    patterns: list[str] = Field(min_length=1)
    target: str


class StateSubject(Closed):
    state: str


class ToolSubject(Closed):
    tools: list[Rule] = Field(min_length=1)


Subject: TypeAlias = Annotated[
    Annotated[Literal["success", "approval"], Tag("<str>")]
    | Annotated[StateSubject, Tag("<state>")]
    | Annotated[ToolSubject, Tag("<tools>")],
    _one_of("a subject", "state", "tools"),
]


class Proof(Closed):
    """A `prove` line."""

    form: Literal["never", "never-after", "only-after", "requires", "always", "terminates"]
    subject: Subject | None = None
    after: Subject | None = None
    condition: Condition | None = None


class Send(Closed):
    send: str
    data: dict[str, Any] | None = None
    refused: bool | None = None
    to: str | None = None


class Given(Closed):
    given: str
    value: Any = None


class Attempt(Closed):
    call: Rule
    accepted: bool
    lines: Count | None = None
    to: str | None = None


class Answer(Closed):
    approved: bool
    to: str | None = None


Step: TypeAlias = Annotated[
    Annotated[Send, Tag("<send>")]
    | Annotated[Given, Tag("<given>")]
    | Annotated[Attempt, Tag("<call>")]
    | Annotated[Answer, Tag("<approved>")],
    _one_of("an object", "send", "given", "call", "approved"),
]


class Test(Closed):
    """A `test` block."""

    name: str
    steps: list[Step]


class WorkflowExtension(Closed):
    """What the canonical fields of a workflow cannot say exactly, and what is asked of the workflow."""

    version: Literal[1] = Field(description="The version of the format of every x-swc key in the file.")
    data: dict[str, Datum] | None = _optional("Every claim, var and piece of evidence.")
    guards: dict[str, Condition] | None = _optional("The guards that are more than one comparison.")
    interrupts: list[ExactInterrupt] | None = _optional("Every interrupt, in order of precedence.")
    stand_ins: list[str] | None = _optional("States that are there only for Statewright.")
    excused: list[str] | None = _optional("States whose instructions are not to be held against their tools.")
    shared: dict[str, list[str]] | None = _optional("The states that took each event from the top level.")
    proofs: list[Proof] | None = None
    tests: list[Test] | None = None
    callees: dict[str, "Workflow"] | None = _optional("The workflows that this one calls.")


class Workflow(Open):
    """A workflow in Statewright's format, with swc's extensions."""

    id: str = Field(description="The workflow's name.")
    initial: str = Field(description="The first state.")
    context: dict[str, Any] | None = _optional("The starting values of the run's data.")
    meta: dict[str, Any] | None = None
    states: dict[str, State]
    guards: dict[str, Guard] = {}
    interrupts: dict[str, Interrupt] = {}
    extension: WorkflowExtension | None = Field(None, alias="x-swc")
