"""The words of each statement, before they are fitted into lines."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import assert_never

from swc.syntax import tree
from swc.syntax.literals import is_bare, quote, quote_name, read_string
from swc.syntax.wrapping import Bracketed, Commas, Phrase, Prose, Rows
from swc_runtime.engine.values import Json

TARGET_WORDS = ("return", "call", "fork")
PROOF_WORDS = ("never", "always", "terminates", "success", "approval")


def name_text(text: str, reserved: Collection[str] = ()) -> str:
    """Spell a name, in backticks if it needs them or is one of the keywords `reserved` in its place."""
    return text if is_bare(text) and text not in reserved else quote_name(text)


def phrase(node: tree.Statement | tree.Action) -> Phrase:
    """Word a statement. Of a state or a test, this is what comes before the block."""
    if isinstance(node, tree.Rule):
        return _rule(node)
    if isinstance(node, tree.Action):
        return _action(node)
    if isinstance(node, tree.Variable | tree.Evidence):
        return _datum(node)
    return _declaration(node)


def _declaration(
    node: tree.Header
    | tree.Use
    | tree.Start
    | tree.State
    | tree.ToolSet
    | tree.Guard
    | tree.Interrupt
    | tree.Meta
    | tree.Prove
    | tree.Scenario,
) -> Phrase:
    match node:
        case tree.State(kind, name):
            return f"{kind} {_name(name)}"
        case tree.Header(name) | tree.Start(name):
            return f"{'workflow' if isinstance(node, tree.Header) else 'start'} {_name(name)}"
        case tree.Use(library):
            dotted = ".".join(map(name_text, library.text.split(".")))
            return f"use {dotted if isinstance(library, tree.Name) else quote(library.text)}"
        case tree.ToolSet(name, tools):
            return [f"tools {_name(name)} = ", Commas([_tool(tool) for tool in tools])]
        case tree.Guard(name, meaning):
            return [f"guard {_name(name)} = ", condition(meaning)]
        case tree.Interrupt(name, patterns, target):
            return [f"interrupt {_name(name)} on ", Commas(_quoted(patterns)), f" -> {_name(target)}"]
        case tree.Meta(key, value):
            return [f"meta {_name(key)} = ", _setting(value.value)]
        case tree.Prove():
            return ["prove ", proof(node)]
        case tree.Scenario(title):
            return f"test {quote(title.text)}"
    assert_never(node)


def _datum(node: tree.Variable | tree.Evidence) -> Phrase:
    declared = _name(node.name)
    if isinstance(node.type, tree.Choice):
        declared += ": " + " | ".join(quote(option.text) for option in node.type.options)
    elif node.type:
        declared += f": {_name(node.type)}"
    if isinstance(node, tree.Variable):
        return [f"{node.kind} {declared}", [" = ", _value(node.initial.value)] if node.initial else ""]
    exits = f" exits {node.exits.value}" if node.exits else ""
    within = f" within {_counted(node.seconds.value, 'seconds')}" if node.seconds else ""
    return [f"evidence {declared} = ", _prose(node.command), exits, within]


def _rule(node: tree.Rule) -> Phrase:
    match node:
        case tree.On():
            return _on(node)
        case tree.Permission(kind, tools):
            return [f"{kind} ", Commas([_tool(tool) for tool in tools])]
        case tree.Instructions():
            return _instructions(node)
        case tree.Limit(amounts):
            return ["limit ", Commas([_counted(amount.number, amount.unit) for amount in amounts])]
        case tree.Routing(kind, value):
            return f"{kind} {quote(value.text)}"
        case tree.Hide(names):
            return ["hide ", Commas([_pattern(name) for name in names])]
        case tree.Env(name, value):
            return [f"env {_name(name)} = ", _prose(value)]
        case tree.Otherwise(target):
            return f"otherwise -> {_name(target)}"
        case tree.Extra(key, value):
            return [f"extra {_name(key)} = ", _setting(value.value)]
    assert_never(node)


def _prose(node: tree.Text | tree.Instructions) -> Prose:
    return Prose(node.text, was_block=node.span.end_line > node.span.line)


def _instructions(node: tree.Instructions) -> Phrase:
    """One line with quotes or backslashes in it reads better raw."""
    text = node.text
    raw = f'"""{text}"""'
    escapes = ('"' in text or "\\" in text) and '"""' not in text and '"' not in (text[0], text[-1])
    return raw if escapes and text.isprintable() and read_string(raw) == text else _prose(node)


def _on(node: tree.On) -> Phrase:
    words: list[Phrase] = [f"on {_name(node.event)} -> ", _target(node.target)]
    if node.condition:
        words += [" if ", condition(node.condition)]
    if node.ask:
        words += [" ask ", _prose(node.ask.question)] if node.ask.question else [" ask"]
    if node.sets:
        sets: list[Phrase] = [[f"{_name(one.name)} {one.op} ", _value(one.value.value)] for one in node.sets]
        words += [" set ", Commas(sets)]
    return words


def _target(node: tree.Target) -> Phrase:
    if isinstance(node, tree.Name):
        return name_text(node.text, TARGET_WORDS)
    if isinstance(node, tree.Return):
        return "return"
    onward = f" then {_name(node.then)}" + (f" else {_name(node.otherwise)}" if node.otherwise else "")
    if isinstance(node, tree.Call):
        return [f"call {_name(node.workflow)}", _with(node.input), onward]
    rows = [f"{_name(one.name)}: {_name(one.start)} -> {_name(one.final)}" for one in node.branches]
    return [f"fork {node.join} ", Rows(rows), onward]


def _action(node: tree.Action) -> Phrase:
    if isinstance(node, tree.Given):
        return [f"given {_name(node.name)} = ", _value(node.value.value)]
    to = f" -> {name_text(node.to.text, ('refused',))}" if node.to else ""
    if isinstance(node, tree.Send):
        return [f"send {_name(node.event)}", _with(node.data), " -> refused" if node.refused else to]
    if isinstance(node, tree.Attempt):
        size = f" with {_counted(node.lines.value, 'lines')}" if node.lines else ""
        return ["accept " if node.accepted else "refuse ", _tool(node.call), size + to]
    return ("approve" if node.approved else "reject") + to


def condition(node: tree.Condition, within: str = "") -> Phrase:
    """Word a condition that is a part of an `and`, an `or` or a `not`, or of nothing."""
    if isinstance(node, tree.Name):
        return name_text(node.text, ("not",))
    if isinstance(node, tree.Compare):
        return [condition(node.name), f" {node.op}", [" ", _value(node.value.value)] if node.value else ""]
    if isinstance(node, tree.Not):
        return ["not ", condition(node.inner, "not")]
    parts = [condition(part, node.op) for part in node.parts]
    return Bracketed("(", parts, ")", node.op, only_if_broken=not within)


def proof(node: tree.Prove) -> Phrase:
    subject, other = _subject(node.subject), _subject(node.other)
    holds = condition(node.condition) if node.condition else ""
    forms: dict[str, Phrase] = {
        "never": ["never ", subject],
        "never-after": ["never ", subject, " after ", other],
        "only-after": [subject, " only after ", other],
        "requires": [subject, " requires ", holds],
        "always": ["always ", holds],
        "terminates": "terminates",
    }
    return forms[node.form]


def _subject(node: tree.Subject | None) -> Phrase:
    if isinstance(node, tree.Tool):
        return _tool(node, PROOF_WORDS)
    return node.kind if node else ""


def _tool(node: tree.Tool, reserved: Collection[str] = ()) -> Phrase:
    name = quote_name(node.name.text) if node.name.text in reserved else _pattern(node.name)
    return [name, Bracketed("(", _quoted(node.scopes), ")")] if node.scopes else name


def _with(data: tree.Value | None) -> Phrase:
    return [" with ", _value(data.value)] if data else ""


def _setting(value: Json) -> Phrase:
    return Prose(value) if isinstance(value, str) else _value(value)


def _value(value: Json) -> Phrase:
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, Mapping):
        return Bracketed("{", [[f"{quote(key)}: ", _value(item)] for key, item in value.items()], "}")
    if isinstance(value, Sequence):
        return Bracketed("[", [_value(item) for item in value], "]")
    return json.dumps(value)


def _counted(number: Json, plural: str) -> str:
    return f"{number} {plural.removesuffix('s') if number == 1 else plural}"


def _quoted(texts: Iterable[tree.Text]) -> list[Phrase]:
    return [quote(text.text) for text in texts]


def _pattern(name: tree.Name) -> str:
    return name.text if is_bare(name.text.replace("*", "_")) else quote_name(name.text)


def _name(name: tree.Name) -> str:
    return name_text(name.text)
