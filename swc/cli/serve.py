"""`swc serve`."""

import asyncio
import gc
import os
from importlib.metadata import version
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from swc.cli.library_logs import log_printably
from swc.cli.options import RunOption
from swc.cli.output import say
from swc.cli.running import service
from swc.serving import DOCUMENTS, Workshop, builtin_listings
from swc_runtime.gateway.servers import read_servers, usable_servers
from swc_runtime.gateway.setup import Setup
from swc_runtime.runs.service import Runs
from swc_runtime.runs.tokens import holder_of, is_issued
from swc_runtime.runs.trust import server_text

if TYPE_CHECKING:
    from swc_runtime.doorkeeper import Identify

_OWNER = "(owner)"
"""The holder of the gateway's own token: the same on every replica, and a name that none is issued to."""


def serve(
    workflow: Annotated[
        str | None,
        typer.Argument(
            metavar="[NAME|FILE]",
            help="A workflow to start or resume. Naming a file trusts its commands.",
        ),
    ] = None,
    servers: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="JSON with `mcpServers`, beside those of .swc/config.toml. Naming it trusts them.",
        ),
    ] = None,
    prefix: Annotated[
        Literal["swc", "statewright"], typer.Option(help="What swc's own tools are called.")
    ] = "swc",
    stable_tools: Annotated[
        bool, typer.Option("--stable-tools", help="List every tool in every state. Calls are still judged.")
    ] = False,
    builtin_tools: Annotated[
        bool, typer.Option("--builtin-tools", help="Offer Read, Grep, Glob, Edit, Write and Bash too.")
    ] = False,
    wait: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, help="How long a call waits for `swc approve`.")
    ] = 5,
    run: RunOption = None,
    http: Annotated[
        bool, typer.Option("--http", help="Serve streamable HTTP, with a bearer token, in place of stdio.")
    ] = False,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="With --http: the address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="With --http: the port. 0 takes a free one.")
    ] = 8700,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="With --http: another name that clients may reach it by."),
    ] = None,
) -> None:
    """Give an MCP client the workflow's tools, and other servers' as the current state allows."""
    # Loading the MCP library makes many objects and no garbage. The running gateway collects again.
    gc.disable()
    log_printably()
    with service() as runs:
        named = read_servers(servers) if servers else {}
        configured = usable_servers({**runs.project.config().servers, **named}, runs.project.config_file)
        built = runs.build_for_person(workflow) if workflow else None
        if named:
            runs.trust(server_text(name, entry) for name, entry in named.items())
        setup = Setup(
            version("swc-lang"),
            Workshop(runs),
            DOCUMENTS,
            workflow=built,
            run=run,
            servers=configured,
            prefix=prefix,
            stable_tools=stable_tools,
            wait=wait,
            builtins=builtin_listings() if builtin_tools else (),
        )
        if http:
            _over_http(runs, setup, host, port, allow_host or [])
        else:
            _over_stdio(runs, setup)


def _over_stdio(runs: Runs, setup: Setup) -> None:
    from swc_runtime.gateway.server import Gateway
    from swc_runtime.gateway.stdio import serve_stdio

    asyncio.run(serve_stdio(Gateway(runs, setup)))


def _over_http(runs: Runs, setup: Setup, host: str, port: int, names: list[str]) -> None:
    from swc_runtime.doorkeeper import LOOPBACK
    from swc_runtime.gateway.http import PATH, listen, serve_http
    from swc_runtime.gateway.server import Gateway

    identify, origin = _tokens(runs)
    address = f"[{host}]" if ":" in host else host
    # A page in a browser can reach a local server by the name 0.0.0.0.
    hosts = {*LOOPBACK, address, *names} - {"0.0.0.0", "[::]"}
    with listen(host, port) as listener:
        gateway = Gateway(runs, setup, over_http=True)
        url = f"http://{address}:{listener.getsockname()[1]}{PATH}"
        say(f"Serving MCP at {url} with the bearer token in {origin}", error=True)
        asyncio.run(serve_http(runs, gateway, listener, identify, hosts))


def _tokens(runs: Runs) -> tuple["Identify", str]:
    """Return what tells whose a bearer token is, and where the person finds theirs."""
    from swc_runtime.doorkeeper import sole_holder
    from swc_runtime.gateway.http import saved_token

    given = os.environ.get("SWC_TOKEN", "").strip()
    token, origin = (given, "SWC_TOKEN") if given else saved_token()
    own = sole_holder(token, _OWNER)

    def identify(bearer: str) -> str | None:
        if not is_issued(bearer):
            return own(bearer)
        holder = holder_of(runs.store, bearer)
        return holder.name if holder else None

    return identify, origin
