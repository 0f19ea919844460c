"""The page and its assets. Each needs the token, so the page names every asset with the token attached."""

import base64
import hashlib
import json
from html import escape
from importlib.resources import files
from string import Template
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from swc_runtime.runs.digests import digest
from swc_runtime.terminal import one_line

HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
"""What every answer says."""

_POLICY = (
    "default-src 'none'; script-src 'self' 'sha256-{imports}'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_FOLDER = files("swc.studio") / "assets"
_ASSETS = {
    each.name: each.read_bytes() for each in _FOLDER.iterdir() if each.name.rpartition(".")[2] in _TYPES
}
_VERSION = digest(b"".join(_ASSETS[name] for name in sorted(_ASSETS)))[:12]
"""Is in each asset's address, so that the browser may keep it."""


def page(request: Request, project: str) -> Response:
    query = f"?token={quote(request.state.token, safe='')}&v={_VERSION}"
    modules = {
        f"./assets/{name}": f"./assets/{name}{query}" for name in sorted(_ASSETS) if name.endswith(".js")
    }
    imports = json.dumps({"imports": modules})
    # Without these, the browser would find the modules one level of imports at a time.
    preloads = "".join(f'<link rel="modulepreload" href="{address}">' for address in modules.values())
    html = Template((_FOLDER / "index.html").read_text("utf-8"))
    policy = _POLICY.format(imports=base64.b64encode(hashlib.sha256(imports.encode()).digest()).decode())
    headers = HEADERS | {"Content-Security-Policy": policy}
    text = html.substitute(query=query, imports=imports, preloads=preloads, project=escape(one_line(project)))
    return HTMLResponse(text, headers=headers)


async def asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _ASSETS:
        raise HTTPException(404)
    headers = HEADERS | {"Cache-Control": "private, max-age=86400, immutable"}
    return Response(_ASSETS[name], media_type=_TYPES[name.rpartition(".")[2]], headers=headers)
