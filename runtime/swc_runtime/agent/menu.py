"""What a state offers the model: as Ollama's tools, as a schema for its reply, and in words."""

from collections.abc import Sequence

from swc_runtime.agent.tools.catalogue import TOOLS, Tool, object_schema, signature
from swc_runtime.engine.automaton import Datum
from swc_runtime.engine.permissions import offers, permissions_of
from swc_runtime.engine.situation import Worker
from swc_runtime.engine.spending import Cost, Overrun, Usage, spend
from swc_runtime.runs.types import Record

TRANSITION = "swc_transition"
OTHERWISE = "OTHERWISE"

_MOVING_ON = "Send an event, to move the workflow on when this state's work is done."
_TYPES = {"bool": "boolean", "int": "integer", "number": "number", "string": "string"}
# Short arguments are bounded so that a model cannot ramble in them. Long bounds crash Ollama's runner.
_LONGEST = {"file_path": 200, "path": 200, "pattern": 120, "glob": 80, "type": 12, "rationale": 500}
_LARGEST_COUNT = 999_999
_DEEPEST = 8

_RULES = """\
You are a programmer who works in a project's folder, through tools. Paths are relative to that folder.
A workflow divides your task into states. You are told each state's instructions, tools and events.
Do what the state asks, then call swc_transition with an event. The task ends only in a final state.
Nobody can answer questions, so every reply must be a tool call."""

SYSTEM_PROMPTS = {
    "native": _RULES,
    "schema": "\n".join(
        (
            _RULES,
            'Reply with one JSON object: {"name": TOOL, "arguments": {...}}. The tools:',
            *(f"{signature(tool)}: {tool.description}" for tool in TOOLS.values()),
            f"{TRANSITION}(event, data?: object): {_MOVING_ON}",
        )
    ),
}
"""They say nothing of any state, so that Ollama's cache of the prompt outlasts each one."""


def offered(worker: Worker, usage: Usage, others: Sequence[Tool]) -> list[Tool]:
    """List what is worth calling now, with the way to send events last. `others` are MCP servers' tools."""
    state = worker.state
    if isinstance(spend(state.limits, usage, Cost()), Overrun):
        return [_transition(worker)]
    # The judge lets a shell stand in for Read on hosts that have no other way, which this one has.
    has_shell = permissions_of(state).shell != "none"
    tools = (tool for tool in (*TOOLS.values(), *others) if tool.name != "Bash" or has_shell)
    return [*(tool for tool in tools if offers(state, tool.name)), _transition(worker)]


def request_for(tools: Sequence[Tool], mode: str) -> Record:
    """Return the part of a chat request that offers `tools`."""
    if mode == "native":
        functions = (
            {"name": name, "description": text, "parameters": schema} for name, text, schema in tools
        )
        return {"tools": [{"type": "function", "function": each} for each in functions]}
    calls = (
        object_schema({"name": {"const": tool.name}, "arguments": _for_grammar(tool.schema, tool.name)}, {})
        for tool in tools
    )
    return {"format": {"anyOf": [{**call, "additionalProperties": False} for call in calls]}}


def menu_text(worker: Worker, tools: Sequence[Tool], mode: str) -> str:
    """Say what a briefing leaves out. In schema mode the model is shown no definition of a tool."""
    described = [tool for tool in tools if mode == "schema" and tool.name not in (*TOOLS, TRANSITION)]
    lines = [f"{signature(tool)}: {' '.join(tool.description.split())[:300]}" for tool in described]
    if worker.state.otherwise is not None:
        lines.insert(0, f"  {OTHERWISE} -> {worker.state.otherwise}")
    return "".join(f"\n{line}" for line in lines)


def _transition(worker: Worker) -> Tool:
    state = worker.state
    events = list(dict.fromkeys([*state.events, *([] if state.otherwise is None else [OTHERWISE])]))
    claims = {name: _claim(datum) for name, datum in worker.workflow.data.items() if datum.kind == "claim"}
    notes = {} if "rationale" in worker.workflow.data else {"rationale": {"type": "string"}}
    event = {"type": "string", "enum": events} if events else {"type": "string"}
    return Tool(
        TRANSITION, _MOVING_ON, object_schema({"event": event}, {"data": object_schema({}, claims | notes)})
    )


def _claim(datum: Datum) -> Record:
    if datum.type == "choice":
        return {"type": "string", "enum": list(datum.choices)}
    return {"type": _TYPES[datum.type]} if datum.type in _TYPES else {}


def _for_grammar(schema: object, tool: str, name: str = "", depth: int = 0) -> Record:
    """Keep only what Ollama turns into a grammar safely. Patterns, references and empty lists break it."""
    if not isinstance(schema, dict) or depth > _DEEPEST:
        return {}
    if isinstance(schema.get("enum"), list) and schema["enum"]:
        return {key: schema[key] for key in ("type", "enum") if key in schema}
    choices = schema.get("anyOf") or schema.get("oneOf")
    if isinstance(choices, list) and "properties" not in schema:
        return {"anyOf": [_for_grammar(each, tool, name, depth + 1) for each in choices]}
    kept = {key: schema[key] for key in ("type", "const") if key in schema}
    if isinstance(fields := schema.get("properties"), dict) and (fields or not depth):
        required = [each for each in schema.get("required") or () if each in fields]
        properties = {key: _for_grammar(each, tool, key, depth + 1) for key, each in fields.items()}
        return {
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": False,
        }
    if "items" in schema:
        kept["items"] = _for_grammar(schema["items"], tool, "", depth + 1)
    return kept | _bounds(schema, name) if tool in (*TOOLS, TRANSITION) else kept


def _bounds(schema: Record, name: str) -> Record:
    bounds: Record = {key: schema[key] for key in ("minLength", "minimum") if key in schema}
    if "minimum" in bounds:
        bounds["maximum"] = _LARGEST_COUNT
    if name in _LONGEST and schema.get("type") == "string":
        bounds["maxLength"] = _LONGEST[name]
    return bounds
