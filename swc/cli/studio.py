"""`swc studio`."""

import gc
import os
import socket
import threading
import webbrowser
from contextlib import suppress
from typing import Annotated

import typer
import uvicorn

from swc.cli.compiling import files_or_exit, read_or_exit
from swc.cli.output import fail, say
from swc.cli.running import person, service
from swc.studio.access import Access
from swc.studio.app import application
from swc.studio.files import Files
from swc_runtime.project import WORKFLOW_SUFFIXES


def studio(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH]...", help="Workflows to edit, besides those in .swc/workflows."),
    ] = None,
    port: Annotated[
        int,
        typer.Option(min=0, max=65535, metavar="N", show_default=False, help="Default: a free one."),
    ] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="The name of a proxy that a team reaches it by.")
    ] = None,
) -> None:
    """Serve the visual editor, run history and approvals to this machine's browser."""
    named = files_or_exit(paths) if paths else []
    for path in named:
        if not path.endswith(WORKFLOW_SUFFIXES):
            fail(f"{path} is no workflow: its name ends in neither .sw nor .json")
        read_or_exit(path)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        fail(f"cannot listen on port {port}: {os.strerror(error.errno or 0)}")
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # The verifier's process is started with `python -m`, which would otherwise import the project's files.
    os.environ["PYTHONSAFEPATH"] = "1"

    with service() as runs:
        access, files = Access(person()), Files(runs.project, tuple(map(os.path.realpath, named)))
        app = application(runs, files, access, allow_host or ())
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/?token="
    say(address + access.token)
    say("Whoever has this address can edit workflows and approve. Press Ctrl+C to stop.", error=True)
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=(address + access.ticket,), daemon=True).start()
    # An edit makes a great many short-lived objects, and few cycles.
    gc.set_threshold(100_000)
    settings = uvicorn.Config(
        app, log_level="error", ws="none", proxy_headers=False, lifespan="off", timeout_graceful_shutdown=10
    )
    with suppress(KeyboardInterrupt):
        _Server(settings).run([listener])


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Hang up first, which ends any verification that a request is waiting for."""
        for connection in list(self.server_state.connections):
            connection.transport.close()
        await super().shutdown(sockets)
