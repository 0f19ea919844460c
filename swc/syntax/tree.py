"""A file as its author wrote it, before any name is looked up. Workflow JSON is read into the same tree.

Every node ends with its `span`, which a tree built only to be printed may leave out.
Nodes are tuples, so tell them apart with `isinstance` or `match`, never with `==`.
"""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

from swc.diagnostics import Span
from swc_runtime.engine.automaton import EMPTY
from swc_runtime.engine.conditions import Operator
from swc_runtime.engine.values import Json

NOWHERE = Span("", 0, 0, 0, 0)
"""The span of a node that no text stands behind."""


class Name(NamedTuple):
    """`text` is without backticks, and `span` includes them. A tool or a hidden variable may hold `*`."""

    text: str
    span: Span = NOWHERE


class Text(NamedTuple):
    """A string, unescaped or dedented. `span` includes the quotes."""

    text: str
    span: Span = NOWHERE


class Value(NamedTuple):
    """A JSON literal, made of plain lists and dicts."""

    value: Json
    span: Span = NOWHERE


class Comment(NamedTuple):
    """`text` starts at the `#`. A `trailing` comment has code before it on its line."""

    text: str
    trailing: bool = False
    span: Span = NOWHERE


class Tool(NamedTuple):
    """A tool, a pattern of tools or a tool set, with the commands or paths in its brackets."""

    name: Name
    scopes: tuple[Text, ...] = ()
    span: Span = NOWHERE


class Compare(NamedTuple):
    """`name OP value`. `exists` has no value, and the value of `in` is one list."""

    name: Name
    op: Operator
    value: Value | None = None
    span: Span = NOWHERE


class Not(NamedTuple):
    inner: "Condition"
    span: Span = NOWHERE


class Junction(NamedTuple):
    """Two or more parts. Brackets leave no node, but a bracketed junction stays one part."""

    op: Literal["and", "or"]
    parts: tuple["Condition", ...]
    span: Span = NOWHERE


Condition: TypeAlias = Name | Compare | Not | Junction
"""A bare `Name` is a boolean or a guard."""


class Return(NamedTuple):
    span: Span = NOWHERE


class Call(NamedTuple):
    """`call WORKFLOW [with INPUT] then STATE [else STATE]`. `input` holds a dict."""

    workflow: Name
    input: Value | None
    then: Name
    otherwise: Name | None = None
    span: Span = NOWHERE


class Branch(NamedTuple):
    """`NAME: START -> FINAL`."""

    name: Name
    start: Name
    final: Name
    span: Span = NOWHERE


class Fork(NamedTuple):
    """`fork JOIN { BRANCHES } then STATE [else STATE]`."""

    join: Literal["all", "any"]
    branches: tuple[Branch, ...]
    then: Name
    otherwise: Name | None = None
    span: Span = NOWHERE


Target: TypeAlias = Name | Return | Call | Fork


class Assignment(NamedTuple):
    name: Name
    op: Literal["=", "+=", "-="]
    value: Value
    span: Span = NOWHERE


class Ask(NamedTuple):
    """The `ask` of an `on` line."""

    question: Text | None = None
    span: Span = NOWHERE


class On(NamedTuple):
    event: Name
    target: Target
    condition: Condition | None = None
    ask: Ask | None = None
    sets: tuple[Assignment, ...] = ()
    span: Span = NOWHERE


class Otherwise(NamedTuple):
    target: Name
    span: Span = NOWHERE


class Instructions(NamedTuple):
    text: str
    span: Span = NOWHERE


class Permission(NamedTuple):
    kind: Literal["allow", "ask", "deny", "needs"]
    tools: tuple[Tool, ...]
    span: Span = NOWHERE


Unit: TypeAlias = Literal["calls", "lines", "files", "bytes", "rereads"]


class Amount(NamedTuple):
    """`8 calls`. The unit is plural however it was written."""

    number: int
    unit: Unit
    span: Span = NOWHERE


class Limit(NamedTuple):
    amounts: tuple[Amount, ...]
    span: Span = NOWHERE


class Routing(NamedTuple):
    kind: Literal["model", "thinking"]
    value: Text
    span: Span = NOWHERE


class Hide(NamedTuple):
    names: tuple[Name, ...]
    span: Span = NOWHERE


class Env(NamedTuple):
    name: Name
    value: Text
    span: Span = NOWHERE


class Extra(NamedTuple):
    key: Name
    value: Value
    span: Span = NOWHERE


Rule: TypeAlias = Instructions | Permission | Limit | Routing | Hide | Env | On | Otherwise | Extra
"""What may stand both in a state and at top level."""


class Header(NamedTuple):
    """`workflow NAME`."""

    name: Name
    span: Span = NOWHERE


class Use(NamedTuple):
    """A `Name` is dotted, such as `std.python`. A `Text` is a path."""

    library: Name | Text
    span: Span = NOWHERE


class Start(NamedTuple):
    state: Name
    span: Span = NOWHERE


class State(NamedTuple):
    """`kind` is the keyword as written. The parser lets any rule stand in the block of an end."""

    kind: Literal["state", "final", "failure"]
    name: Name
    rules: tuple[Rule, ...] = ()
    span: Span = NOWHERE


class ToolSet(NamedTuple):
    name: Name
    tools: tuple[Tool, ...]
    span: Span = NOWHERE


class Guard(NamedTuple):
    name: Name
    condition: Condition
    span: Span = NOWHERE


class Interrupt(NamedTuple):
    name: Name
    patterns: tuple[Text, ...]
    target: Name
    span: Span = NOWHERE


class Meta(NamedTuple):
    key: Name
    value: Value
    span: Span = NOWHERE


class Choice(NamedTuple):
    """The type `"low" | "high"`."""

    options: tuple[Text, ...]
    span: Span = NOWHERE


Type: TypeAlias = Name | Choice
"""The parser takes any `Name` for a type. Resolving says whether it is one."""


class Variable(NamedTuple):
    """A `claim` or a `var`. `initial` is None when no `=` is written, which the parser lets both do."""

    kind: Literal["claim", "var"]
    name: Name
    type: Type
    initial: Value | None = None
    span: Span = NOWHERE


class Evidence(NamedTuple):
    """`exits` and `seconds` hold whole numbers, 0 or more."""

    name: Name
    type: Type | None
    command: Text
    exits: Value | None = None
    seconds: Value | None = None
    span: Span = NOWHERE


class Builtin(NamedTuple):
    """The subject `success` or `approval`, written without backticks."""

    kind: Literal["success", "approval"]
    span: Span = NOWHERE


Subject: TypeAlias = Tool | Builtin
"""A `Tool` without scopes may name a state."""


class Prove(NamedTuple):
    """`other` is what follows `after`. `printer.proof_text` gives the line's wording."""

    form: Literal["never", "never-after", "only-after", "requires", "always", "terminates"]
    subject: Subject | None = None
    other: Subject | None = None
    condition: Condition | None = None
    span: Span = NOWHERE


class Send(NamedTuple):
    """`send EVENT [with DATA] [-> STATE | refused]`. `data` holds a dict."""

    event: Name
    data: Value | None = None
    to: Name | None = None
    refused: bool = False
    span: Span = NOWHERE


class Given(NamedTuple):
    name: Name
    value: Value
    span: Span = NOWHERE


class Attempt(NamedTuple):
    """`accept` or `refuse`, then `TOOL [with N lines] [-> STATE]`."""

    accepted: bool
    call: Tool
    to: Name | None = None
    lines: Value | None = None
    span: Span = NOWHERE


class Answer(NamedTuple):
    """`approve [-> STATE]` or `reject [-> STATE]`."""

    approved: bool
    to: Name | None = None
    span: Span = NOWHERE


Action: TypeAlias = Send | Given | Attempt | Answer


class Scenario(NamedTuple):
    """A `test` block."""

    title: Text
    actions: tuple[Action, ...] = ()
    span: Span = NOWHERE


Declaration: TypeAlias = (
    Header | Use | Start | State | ToolSet | Guard | Interrupt | Meta | Variable | Evidence | Prove | Scenario
)
Statement: TypeAlias = Declaration | Rule


class File(NamedTuple):
    """Statements and comments, each in the order written. A statement that does not parse is left out.

    `callees` are the workflows that built JSON carries inside it, by the name that `call` uses.
    `span.file` is the file's name.
    """

    statements: tuple[Statement, ...]
    comments: tuple[Comment, ...] = ()
    callees: Mapping[str, "File"] = EMPTY
    span: Span = NOWHERE


Part: TypeAlias = Condition | Target | Subject | Text | Value | Choice | Branch | Assignment | Ask | Amount
Node: TypeAlias = Statement | Action | Part


def walk(node: Node | File) -> Iterator[Node]:
    """Yield every node inside `node`, each before its own parts, in the order written."""
    fields: tuple[Any, ...] = (node.statements,) if isinstance(node, File) else node[:-1]
    for field in fields:
        for part in field if type(field) is tuple else (field,):
            if hasattr(part, "span"):
                yield part
                yield from walk(part)
