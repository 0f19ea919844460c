"""Recovering tool calls that a model wrote as text."""

import ast
import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import TypeAlias

from swc_runtime.agent.menu import TRANSITION
from swc_runtime.agent.tools.catalogue import as_type
from swc_runtime.engine.tools import canonical
from swc_runtime.runs.types import Record

Call: TypeAlias = tuple[str, Record]

_NAMES = ("name", "tool", "tool_name", "function")
_ARGUMENTS = ("arguments", "args", "parameters", "input", "tool_input")
_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_OBJECT = re.compile(r'\{\s*"')
_FUNCTION = re.compile(r"<function=([\w.-]+)>(.*?)</function>", re.DOTALL)
_PARAMETER = re.compile(r"<parameter=([\w-]+)>\n?(.*?)\n?</parameter>", re.DOTALL)
_PYTHON = re.compile(r"^[ \t`\[]*(\w+\(.*\))[ \t`\]]*$", re.MULTILINE)
_MOST_TRIES = 200
# Models put raw line breaks in strings.
_decode = json.JSONDecoder(strict=False).raw_decode


def calls_in(text: str, tools: Collection[str]) -> list[Call]:
    """Find calls written as `<function=...>` tags, as JSON, or as lines such as `Read(file_path="a")`."""
    text = _THINKING.sub("", text)
    starts_as_json = text.lstrip().startswith("{")
    tagged = [(name, dict(_PARAMETER.findall(body))) for name, body in _FUNCTION.findall(text)]
    if tagged and not starts_as_json:
        return tagged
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
    for line in _PYTHON.findall(text):
        if tool_named(name := line.partition("(")[0], tools) not in tools:
            continue
        with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            call = ast.parse(line, mode="eval").body
            if isinstance(call, ast.Call) and call.keywords and not call.args:
                arguments = {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
                yield name, json.loads(json.dumps(arguments))
