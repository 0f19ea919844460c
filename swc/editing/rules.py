"""Setting the rules of a state or, where `state` is None, the top-level rules that every state has."""

from collections.abc import Sequence
from typing import Literal, TypeAlias, TypeVar

from swc.editing.draft import CannotEdit, Draft, one_statement
from swc.syntax import tree

_Node = TypeVar("_Node")

Kind: TypeAlias = Literal["allow", "ask", "deny", "needs"]
Declared: TypeAlias = (
    tree.Use | tree.Evidence | tree.Variable | tree.ToolSet | tree.Guard | tree.Interrupt | tree.Prove
)


def add_tool(text: str, state: str | None, kind: Kind, tool: str, scope: str | None = None) -> str:
    """Add a tool to a list, whole or for one command or path."""
    if not tool.strip():
        raise CannotEdit("name a tool")
    draft = Draft(text)
    new = tree.Tool(tree.Name(tool), () if scope is None else (tree.Text(scope),))
    lines = [line for line in draft.find(state, tree.Permission) if line.kind == kind]
    if any((tool, scope) in entries(line) for line in lines):
        return draft.text
    for line in reversed(lines):
        for index, each in enumerate(line.tools):
            if each.name.text == tool and each.scopes and new.scopes:
                wider = each._replace(scopes=each.scopes + new.scopes)
                tools = (*line.tools[:index], wider, *line.tools[index + 1 :])
                return draft.rewrite([(line, line._replace(tools=tools))])
    if lines:
        return draft.rewrite([(lines[-1], lines[-1]._replace(tools=(*lines[-1].tools, new)))])
    return draft.insert(state, tree.Permission(kind, (new,)))


def remove_tool(text: str, state: str | None, kind: Kind, tool: str, scope: str | None = None) -> str:
    """Undo `add_tool`. A tool goes with its last scope, since without any it would cover everything."""
    draft = Draft(text)
    changes: list[tuple[tree.Statement, tree.Statement | None]] = []
    for line in draft.find(state, tree.Permission):
        if line.kind == kind and (tool, scope) in entries(line):
            tools = []
            for each in line.tools:
                left = tuple(written for written in each.scopes if written.text != scope)
                if each.name.text != tool or (scope is None) == bool(each.scopes):
                    tools.append(each)
                elif left:
                    tools.append(each._replace(scopes=left))
            changes.append((line, line._replace(tools=tuple(tools)) if tools else None))
    return draft.rewrite(changes)


def entries(line: tree.Permission) -> list[tuple[str, str | None]]:
    """List a line's tools, once for each scope."""
    return [
        (tool.name.text, scope)
        for tool in line.tools
        for scope in [each.text for each in tool.scopes] or (None,)
    ]


def set_limit(text: str, state: str | None, unit: tree.Unit, number: int | None) -> str:
    if number is not None and number < 0:
        raise CannotEdit("a limit is a whole number, 0 or more")
    draft = Draft(text)
    lines = draft.find(state, tree.Limit)
    new = () if number is None else (tree.Amount(number, unit),)
    if not lines:
        return draft.insert(state, tree.Limit(new)) if new else draft.text
    line = next((each for each in lines if any(amount.unit == unit for amount in each.amounts)), lines[-1])
    at = next((at for at, amount in enumerate(line.amounts) if amount.unit == unit), len(line.amounts))
    amounts = (*line.amounts[:at], *new, *line.amounts[at + 1 :])
    return draft.rewrite([(line, tree.Limit(amounts) if amounts else None)])


def set_rule(
    text: str,
    state: str | None,
    rule: Literal["instructions", "model", "thinking", "hide", "otherwise"],
    value: str,
) -> str:
    """Set a rule that has one value. An empty value removes it."""
    draft = Draft(text)
    written: Sequence[tree.Rule]
    new: tree.Rule
    if rule == "instructions":
        written, new = draft.find(state, tree.Instructions), tree.Instructions(value)
    elif rule == "hide":
        names = tuple(map(tree.Name, value.replace(",", " ").split()))
        written, new = draft.find(state, tree.Hide), tree.Hide(names)
    elif rule == "otherwise":
        written, new = draft.find(state, tree.Otherwise), tree.Otherwise(tree.Name(value))
    else:
        written = [each for each in draft.find(state, tree.Routing) if each.kind == rule]
        new = tree.Routing(rule, tree.Text(value))
    if written:
        return draft.rewrite(zip(written, [new if value else None, *[None] * len(written)], strict=False))
    return draft.insert(state, new) if value else draft.text


def add_transition(text: str, state: str | None, event: str, target: str) -> str:
    return Draft(text).insert(state, tree.On(_event(event), tree.Name(target)))


def change_transition(
    text: str,
    state: str | None,
    index: int,
    part: Literal["event", "target", "condition", "ask", "sets"],
    value: str | None,
) -> str:
    """Change one part of a block's `on` line, counted from 0.

    A condition or `sets` is `.sw` source. For `ask`, None asks nobody, and "" asks with no wording.
    """
    draft = Draft(text)
    line = _transition(draft, state, index)
    if part == "event":
        new = line._replace(event=_event(value or ""))
    elif part == "target":
        new = line._replace(target=tree.Name(value or ""))
    elif part == "ask":
        new = line._replace(ask=None if value is None else tree.Ask(tree.Text(value) if value else None))
    elif part == "condition":
        guard = one_statement(f"guard it = {value}") if value else None
        new = line._replace(condition=guard.condition if isinstance(guard, tree.Guard) else None)
    else:
        setter = one_statement(f"on IT -> it set {value}") if value else None
        new = line._replace(sets=setter.sets if isinstance(setter, tree.On) else ())
    return draft.rewrite([(line, new)])


def raise_transition(text: str, state: str | None, index: int) -> str:
    """Have a line tried before the previous one for its event."""
    draft = Draft(text)
    line = _transition(draft, state, index)
    rivals = [each for each in draft.find(state, tree.On)[:index] if each.event.text == line.event.text]
    return draft.swap(state, rivals[-1], line) if rivals else draft.text


def remove_transition(text: str, state: str | None, index: int) -> str:
    draft = Draft(text)
    return draft.rewrite([(_transition(draft, state, index), None)])


def add_evidence(text: str, name: str, command: str) -> str:
    if not name.strip() or not command.strip():
        raise CannotEdit("evidence needs a name and a command")
    return Draft(text).insert(None, tree.Evidence(tree.Name(name), None, tree.Text(command)))


def declarations(file: tree.File) -> list[Declared]:
    """List the one-line declarations, which `declare` counts from 0."""
    return [node for node in file.statements if isinstance(node, Declared)]


def declare(text: str, index: int | None, source: str) -> str:
    """Replace one of the `declarations` by `source`, or with no index add it. Empty source removes it."""
    draft = Draft(text)
    new = one_statement(source) if source else None
    if not isinstance(new, Declared | None):
        raise CannotEdit(
            "start with `evidence`, `var`, `claim`, `guard`, `tools`, `interrupt`, `use` or `prove`"
        )
    if index is None:
        return draft.insert(None, new) if new else draft.text
    return draft.rewrite([(_numbered(declarations(draft.file), index), new)])


def _transition(draft: Draft, state: str | None, index: int) -> tree.On:
    return _numbered(draft.find(state, tree.On), index)


def _numbered(nodes: Sequence[_Node], index: int) -> _Node:
    if not 0 <= index < len(nodes):
        raise CannotEdit("that line is no longer there")
    return nodes[index]


def _event(name: str) -> tree.Name:
    if not name.strip():
        raise CannotEdit("a transition needs an event")
    return tree.Name(name)
