"""The studio's routes. Each request of the page is a method, whose arguments come as a query or as JSON."""

import inspect
import json
import os
from collections.abc import Callable, Iterable
from typing import Any

from anyio import BrokenWorkerProcess
from pydantic import TypeAdapter, ValidationError, validate_call
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from swc.editing.draft import CannotEdit
from swc.resolve.loader import Unreadable
from swc.studio.access import Access
from swc.studio.editor import Editor
from swc.studio.files import Conflict, Files, OutOfBounds
from swc.studio.history import History
from swc.studio.page import HEADERS, asset, page
from swc.syntax.limits import MAX_CHARACTERS
from swc_runtime.doorkeeper import LOOPBACK, Doorkeeper
from swc_runtime.engine.wording import shortened
from swc_runtime.project import ProjectError
from swc_runtime.runs.service import Runs
from swc_runtime.runs.tokens import holder_of
from swc_runtime.runs.types import Record, RunError, StoreError, UnclearRequest

_LARGEST_REQUEST = 2 * MAX_CHARACTERS
_LONGEST_PATH = 200
_ARGUMENTS = TypeAdapter(dict[str, Any])
_STATUSES: dict[type[Exception], int] = {
    ClientDisconnect: 400,
    ValidationError: 400,
    OutOfBounds: 403,
    UnclearRequest: 404,
    Conflict: 409,
    RunError: 409,
    CannotEdit: 422,
    ProjectError: 422,
    Unreadable: 422,
    OSError: 422,
    BrokenWorkerProcess: 500,
    StoreError: 503,
}


def application(runs: Runs, files: Files, access: Access, hosts: Iterable[str] = ()) -> ASGIApp:
    editor, history = Editor(files), History(runs)
    reads: list[Callable[..., Any]] = [editor.listing, editor.open]
    reads += [history.runs, history.run, history.graph, history.refusals, history.waiting, history.work_tree]
    posts: list[Callable[..., Any]] = [editor.new, editor.import_, editor.outline, editor.edit, editor.check]
    posts += [editor.changes, editor.verdict, editor.save, history.answer]

    def person(token: str) -> str | None:
        """Let in a team's people too, but never its agents."""
        holder = holder_of(runs.store, token)
        return holder.name if holder and holder.is_person else access.person(token)

    def entrance(request: Request) -> Response:
        if request.state.token == access.ticket:
            return RedirectResponse(f"/?token={access.token}", 303, HEADERS)
        return page(request, os.path.basename(files.project.root))

    routes = [Route("/", entrance), Route("/assets/{name}", asset)]
    routes += [*(_route("GET", each) for each in reads), *(_route("POST", each) for each in posts)]
    return Doorkeeper(Starlette(routes=routes), person, {*LOOPBACK, *hosts}, in_query=True)


def _route(verb: str, method: Callable[..., Any]) -> Route:
    """Serve `method` at /api/ITS_NAME. If its first parameter is `request`, it is given that too."""
    checked = validate_call(method)
    wants_request = "request" in inspect.signature(method).parameters

    async def endpoint(request: Request) -> Response:
        first = [request] * wants_request
        try:
            arguments = await _arguments(request)
            if inspect.iscoroutinefunction(method):
                answer, status = await checked(*first, **arguments), 200
            else:
                answer, status = await run_in_threadpool(lambda: checked(*first, **arguments)), 200
        except tuple(_STATUSES) as error:
            answer = {"error": _worded(error)}
            status = next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)
        return Response(json.dumps(answer, separators=(",", ":")), status, HEADERS, "application/json")

    return Route(f"/api/{method.__name__.rstrip('_')}", endpoint, methods=[verb])


async def _arguments(request: Request) -> Record:
    if request.method != "POST":
        return {name: value for name, value in request.query_params.items() if name != "token"}
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LARGEST_REQUEST:
            raise HTTPException(413, f"A request may have at most {_LARGEST_REQUEST:,} bytes.")
    return _ARGUMENTS.validate_json(body)


def _worded(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return ": ".join([*map(str, first["loc"][:1]), first["msg"]])
    if isinstance(error, BrokenWorkerProcess):
        return "the verifier's process ended early, perhaps for lack of memory"
    if isinstance(error, OSError):
        return f"{error.strerror or error}: {shortened(str(error.filename or 'the file'), _LONGEST_PATH)}"
    return str(error)
