"""Recovering tool calls that a model wrote as text."""

import ast
import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import TypeAlias

from swc_runtime.agent.menu import TRANSITION
from swc_runtime.agent.tools.catalogue import TOOLS, as_type
from swc_runtime.engine.tools import canonical
from swc_runtime.runs.types import Record

Call: TypeAlias = tuple[str, Record]

_NAMES = ("name", "tool", "tool_name", "function")
_ARGUMENTS = ("arguments", "args", "parameters", "input", "tool_input")
_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_OBJECT = re.compile(r'\{\s*"')
_FUNCTION = re.compile(r"<function=([\w.-]+)>(.*?)</function>", re.DOTALL)
_PARAMETER = re.compile(r"<parameter=([\w-]+)>\n?(.*?)\n?</parameter>", re.DOTALL)
_HEADED = re.compile(
    r"(?:^|\[TOOL_CALLS\]|<function=|Action:)[ \t]*([\w.-]+)(?:\[ARGS\]|>|\s+Action Input:)\s*(?=\{)",
    re.MULTILINE,
)
_PYTHON_START = re.compile(r"(?:^|<tool_call>)[ \t`\[]*((\w+)\(|\{\s*')", re.MULTILINE)
_PYTHON_END = re.compile(r"[)}](?=[ \t\r`\]]*(?:$|</tool_call>))", re.MULTILINE)
_NOT_PYTHON = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)
_MOST_TRIES = 200
# Models put raw line breaks in strings.
_decode = json.JSONDecoder(strict=False).raw_decode


def calls_in(text: str, tools: Collection[str]) -> list[Call]:
    """Find calls written as `<function=...>` tags, as JSON with or after a name, or as Python."""
    text = _THINKING.sub("", text)
    starts_as_json = bool(_OBJECT.match(text.lstrip()))
    if not starts_as_json and (marked := _from_tags(text) or list(_from_headed(text, tools))):
        return marked
    as_json = [call for value in _objects(text) for call in _from_json(value, tools)]
    return as_json if as_json or starts_as_json else list(_from_python(text, tools))


def tool_named(name: str, tools: Collection[str]) -> str:
    """Return the one of `tools` that a model means by `name`, or else `name`."""
    if name in tools:
        return name
    meant = {
        canonical(name),
        canonical(f"mcp__{name}"),
        canonical(f"swc_{name.removeprefix('statewright_')}"),
    }
    return next((each for each in tools if canonical(each) in meant), name)


def _from_tags(text: str) -> list[Call]:
    return [
        (name, next(_objects(body), {}) if _OBJECT.match(body.lstrip()) else dict(_PARAMETER.findall(body)))
        for name, body in _FUNCTION.findall(text)
    ]


def _from_headed(text: str, tools: Collection[str]) -> Iterator[Call]:
    for head in islice(_HEADED.finditer(text), _MOST_TRIES):
        if tool_named(head[1], tools) in tools:
            with suppress(ValueError, RecursionError):
                yield head[1], _decode(text, head.end())[0]


def _objects(text: str) -> Iterator[Record]:
    at = 0
    for _ in range(_MOST_TRIES):
        if not (start := _OBJECT.search(text, at)):
            return
        try:
            value, at = _decode(text, start.start())
            yield value
        except (ValueError, RecursionError):
            at = start.end()


def _from_json(value: object, tools: Collection[str]) -> Iterator[Call]:
    if not isinstance(value, dict):
        return
    for key in ("function", "tool_call", "tool_calls"):
        inner = value.get(key)
        for each in inner if isinstance(inner, list) else [inner]:
            yield from _from_json(each, tools)
    name = next((value[key] for key in _NAMES if isinstance(value.get(key), str)), None)
    arguments = next((as_type(value[key], "object") for key in _ARGUMENTS if key in value), None)
    if name and isinstance(arguments, dict):
        yield name, arguments
    elif name and tool_named(name, tools) in tools:
        yield name, {key: each for key, each in value.items() if key not in _NAMES}
    elif isinstance(value.get("transition"), str):
        yield TRANSITION, {"event": value["transition"]}


def _from_python(text: str, tools: Collection[str]) -> Iterator[Call]:
    for node in _expressions(text, tools):
        with suppress(*_NOT_PYTHON):
            value = _call_record(node) if isinstance(node, ast.Call) else ast.literal_eval(node)
            yield from _from_json(json.loads(json.dumps(value)), tools)


def _expressions(text: str, tools: Collection[str]) -> Iterator[ast.expr]:
    """Find the calls of tools and the dictionaries that have one or more lines to themselves."""
    at, tries = 0, iter(range(_MOST_TRIES))
    for start in _PYTHON_START.finditer(text):
        if start.start() < at or (start[2] and tool_named(start[2], tools) not in tools):
            continue
        for _, end in zip(tries, _PYTHON_END.finditer(text, start.end()), strict=False):
            with suppress(*_NOT_PYTHON):
                node, at = ast.parse(text[start.start(1) : end.end()], mode="eval").body, end.end()
                yield node
                break
        else:
            # This one was cut off, so what follows may be the text of an argument.
            return


def _call_record(call: ast.Call) -> Record | None:
    name = ast.unparse(call.func)
    arguments = {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
    # Only under a tool's very name, since `find("x")` is more likely a line of a program.
    match [ast.literal_eval(each) for each in call.args]:
        case []:
            pass
        case [dict(given)] if name in (*TOOLS, TRANSITION):
            arguments |= given
        case [str(first)] if name in (*TOOLS, TRANSITION):
            arguments[TOOLS[name].schema["required"][0] if name in TOOLS else "event"] = first
        case _:
            return None
    return {"name": name, "arguments": arguments} if arguments else None
