"""Serving over standard input and output, which carry nothing but the protocol."""

from mcp.server.stdio import stdio_server

from swc_runtime.gateway.server import Gateway


async def serve_stdio(gateway: Gateway) -> None:
    async with stdio_server() as (read, write), gateway.running():
        await gateway.run(read, write, gateway.create_initialization_options())
