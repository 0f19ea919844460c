"""The server that the conformance scenarios describe, for the gateway to stand in front of."""

import anyio
import mcp.types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

IMAGE = {"type": "image", "data": "aW1hZ2U=", "mimeType": "image/png"}
STRING = {"type": "string"}
SCHEMA = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "type": "object",
    "$defs": {"address": {"type": "object", "properties": {"city": STRING}}},
    "properties": {"address": {"$ref": "#/$defs/address"}},
    "additionalProperties": False,
}
TITLED = [{"const": "a", "title": "A"}]
FORMS = {
    "test_elicitation": {"username": STRING, "email": STRING},
    "test_elicitation_sep1034_defaults": {
        "name": {**STRING, "default": "John Doe"},
        "age": {"type": "integer", "default": 30},
        "score": {"type": "number", "default": 95.5},
        "status": {**STRING, "enum": ["active", "inactive", "pending"], "default": "active"},
        "verified": {"type": "boolean", "default": True},
    },
    "test_elicitation_sep1330_enums": {
        "untitledSingle": {**STRING, "enum": ["a"]},
        "titledSingle": {**STRING, "oneOf": TITLED},
        "legacyEnum": {**STRING, "enum": ["a"], "enumNames": ["A"]},
        "untitledMulti": {"type": "array", "items": {**STRING, "enum": ["a"]}},
        "titledMulti": {"type": "array", "items": {"anyOf": TITLED}},
    },
}


def text(words):
    return {"type": "text", "text": words}


def embedded(uri):
    return {"type": "resource", "resource": {"uri": uri, "mimeType": "text/plain", "text": "Embedded."}}


CONTENTS = {
    "test_image_content": [IMAGE],
    "test_audio_content": [{"type": "audio", "data": "c291bmQ=", "mimeType": "audio/wav"}],
    "test_embedded_resource": [embedded("test://embedded-resource")],
    "test_multiple_content_types": [text("Mixed."), IMAGE, embedded("test://mixed-content-resource")],
}


async def list_tools(context, params):
    return {
        "tools": [{"name": "json_schema_2020_12_tool", "description": "A schema.", "inputSchema": SCHEMA}]
    }


async def call_tool(context, params):
    name, session, said = params.name, context.session, "Done."
    if name in FORMS:
        said = str(await session.elicit_form("Fill this in.", {"type": "object", "properties": FORMS[name]}))
    if name == "test_sampling":
        message = types.SamplingMessage(role="user", content=text(params.arguments["prompt"]))
        said = str(await session.create_message([message], max_tokens=100))
    for step in (0, 50, 100):
        if name == "test_tool_with_progress":
            await session.report_progress(step, 100)
        if name == "test_tool_with_logging":
            await session.send_log_message("info", f"Step {step}")
        await anyio.sleep(0.02)
    return {"content": CONTENTS.get(name, [text(said)]), "isError": name == "test_error_handling"}


async def list_resources(context, params):
    names = ("static-text", "static-binary", "watched-resource")
    return {"resources": [{"uri": f"test://{name}", "name": name, "description": name} for name in names]}


async def read_resource(context, params):
    body = {"blob": IMAGE["data"]} if "binary" in params.uri else {"text": params.uri}
    return {"contents": [{"uri": params.uri, "mimeType": "text/plain", **body}]}


async def list_prompts(context, params):
    return {"prompts": [{"name": "test_simple_prompt", "description": "A prompt."}]}


async def get_prompt(context, params):
    given = params.arguments or {}
    parts = [text(f"Given {given}."), IMAGE, embedded(given.get("resourceUri", "test://any"))]
    return {"messages": [{"role": "user", "content": part} for part in parts]}


async def complete(context, params):
    return {"completion": {"values": [params.argument.value]}}


async def acknowledge(context, params):
    return {}


async def serve():
    server = Server(
        "subject",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_read_resource=read_resource,
        on_subscribe_resource=acknowledge,
        on_unsubscribe_resource=acknowledge,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
        on_completion=complete,
    )
    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())


if __name__ == "__main__":
    anyio.run(serve)
