"""An MCP server for the gateway to stand in front of. Some of its tools misbehave on request.

`backend.py` serves stdio, `backend.py modern` refuses the handshake, and `backend.py http` prints its port.
"""

import json
import os
import socket
import sys
from pathlib import Path

import anyio
import mcp.types as types
import uvicorn
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
FORM = {"type": "object", "properties": {"colour": {"type": "string"}}}
TOOLS = {}


def tool(function):
    TOOLS[function.__name__] = function
    return function


def said(value):
    return {"content": [{"type": "text", "text": value if isinstance(value, str) else json.dumps(value)}]}


@tool
async def echo(context, **arguments):
    return said(arguments)


@tool
async def process(context):
    return said({"pid": os.getpid(), "env": dict(os.environ), "argv": sys.argv})


@tool
async def rich(context):
    image = {"type": "image", "data": PIXEL, "mimeType": "image/png"}
    return {"content": [image], "structuredContent": {"size": [1, None]}, "_meta": {"example/kept": 1}}


@tool
async def fail(context, protocol=False):
    if protocol:
        raise MCPError(-32050, "The session is out of stock.", {"item": 7})
    return {**said("It failed."), "isError": True}


@tool
async def work(context, steps, seconds=0.0, mark=None):
    try:
        for step in range(steps):
            await context.session.report_progress(step + 1, steps, f"step {step + 1}")
            await anyio.sleep(seconds)
    except anyio.get_cancelled_exc_class():
        Path(mark).touch()
        raise
    return said("done")


@tool
async def hang(context):
    await anyio.sleep_forever()


@tool
async def crash(context):
    os._exit(3)


@tool
async def babble(context, then_answer):
    os.write(WIRE, b"Listening \xff on no port\n[1]\n")
    return said("answered") if then_answer else await anyio.sleep_forever()


@tool
async def grow(context):
    TOOLS["grown"] = echo
    await context.session.send_tool_list_changed()
    return said("grown")


@tool
async def ask(context):
    if "modern" not in sys.argv:
        return said((await context.session.elicit_form("Which colour?", FORM, context.request_id)).content)
    if replies := context.params.get("inputResponses"):
        return said(replies["colour"]["content"])
    form = types.ElicitRequestFormParams(message="Which colour?", requested_schema=FORM)
    return types.InputRequiredResult(input_requests={"colour": types.ElicitRequest(params=form)})


@tool
async def write_file(context, path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(content)
    return said(f"Wrote {path}")


async def list_tools(context, params):
    start = int(params.cursor or 0) if params else 0
    page = [types.Tool(name=name, input_schema={"type": "object"}) for name in list(TOOLS)[start : start + 4]]
    return types.ListToolsResult(tools=page, next_cursor=str(start + 4) if start + 4 < len(TOOLS) else None)


async def call_tool(context, params):
    result = await TOOLS[params.name](context, **params.arguments or {})
    return types.CallToolResult.model_validate(result) if isinstance(result, dict) else result


async def list_resources(context, params):
    return types.ListResourcesResult(resources=[types.Resource(uri="notes://first", name="first")])


async def list_templates(context, params):
    template = types.ResourceTemplate(uri_template="file:///{path}", name="files")
    return types.ListResourceTemplatesResult(resource_templates=[template])


async def read_resource(context, params):
    return types.ReadResourceResult(contents=[types.TextResourceContents(uri=params.uri, text="A note.")])


async def list_prompts(context, params):
    return types.ListPromptsResult(prompts=[types.Prompt(name="greet")])


async def get_prompt(context, params):
    text = types.TextContent(text=f"Hello, {params.arguments['who']}.")
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=text)])


server = Server(
    "backend",
    on_list_tools=list_tools,
    on_call_tool=call_tool,
    on_list_resources=list_resources,
    on_list_resource_templates=list_templates,
    on_read_resource=read_resource,
    on_list_prompts=list_prompts,
    on_get_prompt=get_prompt,
)


async def over_stdio():
    async with stdio_server() as (read, write):
        if "modern" in sys.argv:
            # The SDK settles on a family at the first request that it sees, so this one is kept from it.
            error = types.ErrorData(code=types.UNSUPPORTED_PROTOCOL_VERSION, message="No handshake.")
            refused = await read.receive()
            reply = types.JSONRPCError(jsonrpc="2.0", id=refused.message.id, error=error)
            await write.send(type(refused)(reply))
        await server.run(
            read, write, server.create_initialization_options(NotificationOptions(True, True, True))
        )


if __name__ == "__main__":
    WIRE = os.dup(1)
    if "http" in sys.argv:
        listener = socket.create_server(("127.0.0.1", int(sys.argv[2])))
        print(listener.getsockname()[1], flush=True)
        uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="error")).run([listener])
    else:
        anyio.run(over_stdio)
