"""One function for each rule of the grammar: its span and its parts in, a node out.

The parts come in the grammar's order, keywords and signs included, with None for an option left out.
"""

from typing import Any, TypeAlias

from swc.diagnostics import Diagnostic, Label, Span
from swc.syntax import tree
from swc.syntax.lexer import Token
from swc.syntax.literals import quote

Parts: TypeAlias = list[Any]


class RepeatedKey(Exception):
    """An object names a key twice. It carries the object, so that parsing can go on."""

    def __init__(self, diagnostic: Diagnostic, value: tree.Value) -> None:
        self.diagnostic = diagnostic
        self.value = value


def same(span: Span, parts: Parts) -> Any:
    return parts[0]


def second(span: Span, parts: Parts) -> Any:
    return parts[1]


def empty(span: Span, parts: Parts) -> Parts:
    return []


def single(span: Span, parts: Parts) -> Parts:
    return parts


def pair(span: Span, parts: Parts) -> Parts:
    return parts[::2]


def append(span: Span, parts: Parts) -> Any:
    parts[0].append(parts[1])
    return parts[0]


def extend(span: Span, parts: Parts) -> Any:
    parts[0].append(parts[2])
    return parts[0]


def flatten(span: Span, parts: Parts) -> Parts:
    return [item for items in parts[0] for item in items]


def _name(token: Token) -> tree.Name:
    return tree.Name(token.value if token.kind == "NAME" else token.text, token.span)


def _optional_name(token: Token | None) -> tree.Name | None:
    return _name(token) if token else None


def name(span: Span, parts: Parts) -> tree.Name:
    return _name(parts[0])


def dotted(span: Span, parts: Parts) -> tree.Name:
    return tree.Name(f"{parts[0].text}.{_name(parts[2]).text}", span)


def text(span: Span, parts: Parts) -> tree.Text:
    return tree.Text(parts[0].value, span)


def header(span: Span, parts: Parts) -> tree.Header:
    return tree.Header(_name(parts[1]), span)


def use(span: Span, parts: Parts) -> tree.Use:
    return tree.Use(parts[1], span)


def start(span: Span, parts: Parts) -> tree.Start:
    return tree.Start(_name(parts[1]), span)


def state(span: Span, parts: Parts) -> tree.State:
    keyword, called, rules = parts
    return tree.State(keyword.text, _name(called), tuple(rules or ()), span)


def tool_set(span: Span, parts: Parts) -> tree.ToolSet:
    return tree.ToolSet(_name(parts[1]), tuple(parts[3]), span)


def guard(span: Span, parts: Parts) -> tree.Guard:
    return tree.Guard(_name(parts[1]), parts[3], span)


def interrupt(span: Span, parts: Parts) -> tree.Interrupt:
    _, called, _, patterns, _, target = parts
    return tree.Interrupt(_name(called), tuple(patterns), _name(target), span)


def meta(span: Span, parts: Parts) -> tree.Meta:
    return tree.Meta(_name(parts[1]), parts[3], span)


def variable(span: Span, parts: Parts) -> tree.Variable:
    keyword, called, _, type_, _, initial = parts
    return tree.Variable(keyword.text, _name(called), type_, initial, span)


def evidence(span: Span, parts: Parts) -> tree.Evidence:
    _, called, _, type_, _, command, exits, seconds = parts
    return tree.Evidence(_name(called), type_, command, exits, seconds, span)


def choice(span: Span, parts: Parts) -> tree.Choice:
    return tree.Choice(tuple(parts[0]), span)


def count(span: Span, parts: Parts) -> tree.Value:
    return tree.Value(parts[1].value, parts[1].span)


def instructions(span: Span, parts: Parts) -> tree.Instructions:
    return tree.Instructions(parts[0].value, span)


def permission(span: Span, parts: Parts) -> tree.Permission:
    return tree.Permission(parts[0].text, tuple(parts[1]), span)


def tool(span: Span, parts: Parts) -> tree.Tool:
    return tree.Tool(_name(parts[0]), tuple(parts[2] or ()), span)


def limit(span: Span, parts: Parts) -> tree.Limit:
    return tree.Limit(tuple(parts[1]), span)


def amount(span: Span, parts: Parts) -> tree.Amount:
    return tree.Amount(parts[0].value, parts[1].text.removesuffix("s") + "s", span)


def routing(span: Span, parts: Parts) -> tree.Routing:
    return tree.Routing(parts[0].text, parts[1], span)


def hide(span: Span, parts: Parts) -> tree.Hide:
    return tree.Hide(tuple(parts[1]), span)


def env(span: Span, parts: Parts) -> tree.Env:
    return tree.Env(_name(parts[1]), parts[3], span)


def extra(span: Span, parts: Parts) -> tree.Extra:
    return tree.Extra(_name(parts[1]), parts[3], span)


def otherwise(span: Span, parts: Parts) -> tree.Otherwise:
    return tree.Otherwise(_name(parts[2]), span)


def on(span: Span, parts: Parts) -> tree.On:
    _, event, _, target, _, condition, ask, _, sets = parts
    return tree.On(_name(event), target, condition, ask, tuple(sets or ()), span)


def question(span: Span, parts: Parts) -> tree.Ask:
    return tree.Ask(parts[1], span)


def assignment(span: Span, parts: Parts) -> tree.Assignment:
    return tree.Assignment(_name(parts[0]), parts[1].text, parts[2], span)


def return_(span: Span, parts: Parts) -> tree.Return:
    return tree.Return(span)


def call(span: Span, parts: Parts) -> tree.Call:
    _, workflow, _, given, _, then, _, failing = parts
    return tree.Call(_name(workflow), given, _name(then), _optional_name(failing), span)


def fork(span: Span, parts: Parts) -> tree.Fork:
    _, join, _, branches, _, _, then, _, failing = parts
    return tree.Fork(join.text, tuple(branches), _name(then), _optional_name(failing), span)


def branch(span: Span, parts: Parts) -> tree.Branch:
    return tree.Branch(_name(parts[0]), _name(parts[2]), _name(parts[4]), span)


def any_of(span: Span, parts: Parts) -> tree.Junction:
    return tree.Junction("or", tuple(parts[0]), span)


def all_of(span: Span, parts: Parts) -> tree.Junction:
    return tree.Junction("and", tuple(parts[0]), span)


def not_(span: Span, parts: Parts) -> tree.Not:
    return tree.Not(parts[1], span)


def compare(span: Span, parts: Parts) -> tree.Compare:
    return tree.Compare(_name(parts[0]), parts[1].text, parts[2] if parts[2:] else None, span)


def prove(span: Span, parts: Parts) -> tree.Prove:
    proof: tree.Prove = parts[1]
    return proof._replace(span=span)


def never(span: Span, parts: Parts) -> tree.Prove:
    return tree.Prove("never-after" if parts[3] else "never", parts[1], parts[3])


def only_after(span: Span, parts: Parts) -> tree.Prove:
    return tree.Prove("only-after", parts[0], parts[3])


def requires(span: Span, parts: Parts) -> tree.Prove:
    return tree.Prove("requires", parts[0], condition=parts[2])


def always(span: Span, parts: Parts) -> tree.Prove:
    return tree.Prove("always", condition=parts[1])


def terminates(span: Span, parts: Parts) -> tree.Prove:
    return tree.Prove("terminates")


def builtin(span: Span, parts: Parts) -> tree.Builtin:
    return tree.Builtin(parts[0].text, span)


def scenario(span: Span, parts: Parts) -> tree.Scenario:
    return tree.Scenario(parts[1], tuple(parts[3]), span)


def send(span: Span, parts: Parts) -> tree.Send:
    _, event, _, data, _, to = parts
    refused = to is not None and to.kind == "'refused'"
    return tree.Send(_name(event), data, None if refused else _optional_name(to), refused, span)


def given(span: Span, parts: Parts) -> tree.Given:
    return tree.Given(_name(parts[1]), parts[3], span)


def attempt(span: Span, parts: Parts) -> tree.Attempt:
    return tree.Attempt(parts[0].text == "accept", parts[1], _optional_name(parts[4]), parts[2], span)


def answer(span: Span, parts: Parts) -> tree.Answer:
    return tree.Answer(parts[0].text == "approve", _optional_name(parts[2]), span)


def scalar(span: Span, parts: Parts) -> tree.Value:
    return tree.Value(parts[0].value, span)


def constant(span: Span, parts: Parts) -> tree.Value:
    return tree.Value({"true": True, "false": False, "null": None}[parts[0].text], span)


def array(span: Span, parts: Parts) -> tree.Value:
    return tree.Value([item.value for item in parts[1] or ()], span)


def mapping(span: Span, parts: Parts) -> tree.Value:
    members = parts[1] or ()
    value = tree.Value({key.text: item.value for key, item in members}, span)
    seen: dict[str, Span] = {}
    for key, _ in members:
        if (first := seen.setdefault(key.text, key.span)) != key.span:
            message = f"this object has the key {quote(key.text)} twice"
            labels = (Label(first, "first written here"),)
            raise RepeatedKey(
                Diagnostic("duplicate-name", key.span, message, "keep one", labels=labels), value
            )
    return value
