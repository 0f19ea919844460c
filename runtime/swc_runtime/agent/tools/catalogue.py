"""What a model is told of each built-in tool, and how the arguments that it gives are put in order."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from swc_runtime.engine.values import Data
from swc_runtime.runs.types import Record

USUAL_TIMEOUT_MS = 120_000
LONGEST_TIMEOUT_MS = 600_000

_SYNONYMS = {
    "file_path": ("path", "file", "filename", "filePath"),
    "path": ("file_path", "directory", "dir"),
    "old_string": ("old", "old_str", "old_text", "oldString"),
    "new_string": ("new", "new_str", "new_text", "newString"),
    "content": ("contents", "text"),
    "command": ("cmd",),
    "pattern": ("query", "regex"),
}


class Tool(NamedTuple):
    """`schema` is the JSON Schema of its arguments."""

    name: str
    description: str
    schema: Record


class ToolError(Exception):
    """A call that could not be carried out. The message is for the model."""


def object_schema(required: Record, optional: Record) -> Record:
    return {"type": "object", "properties": required | optional, "required": list(required)}


_TEXT = {"type": "string"}
_FILLED = {"type": "string", "minLength": 1}
_COUNT = {"type": "integer", "minimum": 0}
_FLAG = {"type": "boolean"}

TOOLS = {
    tool.name: tool
    for tool in (
        Tool(
            "Read",
            "Show a file with line numbers, `limit` lines from line `offset`, or list a folder.",
            object_schema({"file_path": _FILLED}, {"offset": _COUNT, "limit": _COUNT}),
        ),
        Tool(
            "Grep",
            "Find the lines that match a regular expression, in the files under `path` that match `glob`.",
            object_schema(
                {"pattern": _FILLED},
                {
                    "path": _TEXT,
                    "glob": _TEXT,
                    "type": _TEXT,
                    "output_mode": {"type": "string", "enum": ["content", "files_with_matches", "count"]},
                    "-i": _FLAG,
                    "-A": _COUNT,
                    "-B": _COUNT,
                    "-C": _COUNT,
                    "head_limit": _COUNT,
                },
            ),
        ),
        Tool(
            "Glob",
            "List the files whose paths match a pattern, such as **/*.py.",
            object_schema({"pattern": _FILLED}, {"path": _TEXT}),
        ),
        Tool(
            "Edit",
            "Replace `old_string`, copied from the file without line numbers, with `new_string`.",
            object_schema(
                {"file_path": _FILLED, "old_string": _TEXT, "new_string": _TEXT}, {"replace_all": _FLAG}
            ),
        ),
        Tool(
            "Write",
            "Create a file, or replace all of one.",
            object_schema({"file_path": _FILLED, "content": _TEXT}, {}),
        ),
        Tool(
            "Bash",
            "Run a shell command in the project's folder. `timeout` is in milliseconds.",
            object_schema({"command": _FILLED}, {"timeout": _COUNT}),
        ),
    )
}


def tidy_arguments(tool: Tool, given: Data) -> Record:
    """Return the arguments that `tool` takes, or raise `ToolError`.

    Everything else is dropped, so the judge sees exactly what will be carried out.
    """
    from jsonschema import Draft202012Validator

    arguments = {}
    for name, schema in tool.schema["properties"].items():
        values = (given.get(each) for each in (name, *_SYNONYMS.get(name, ())))
        value = next((each for each in values if each is not None), None)
        if value is not None:
            arguments[name] = as_type(value, schema.get("type"))
    for error in Draft202012Validator(tool.schema).iter_errors(arguments):
        where = "".join(f"`{name}`: " for name in error.path)
        raise ToolError(f"{where}{error.message[-200:]}. The call is {signature(tool)}.")
    return arguments


def as_type(value: Any, wanted: object) -> Any:
    """Unquote what small models quote: "5" for 5, "true" for true, and objects written as text."""
    if isinstance(value, str) and wanted in ("integer", "number", "boolean", "object"):
        with suppress(ValueError, RecursionError):
            value = json.loads(value.lower() if wanted == "boolean" else value)
    return int(value) if wanted == "integer" and isinstance(value, float) and value.is_integer() else value


def signature(tool: Tool) -> str:
    """Write a tool as `Read(file_path, offset?: integer)`. An argument without a type is text."""
    required = tool.schema.get("required", ())
    words = []
    for name, schema in tool.schema.get("properties", {}).items():
        about = schema if isinstance(schema, dict) else {}
        kind = "|".join(map(str, about.get("enum", ()))) or about.get("type", "string")
        words.append(f"{name}{'' if name in required else '?'}{'' if kind == 'string' else f': {kind}'}")
    return f"{tool.name}({', '.join(words)})"
