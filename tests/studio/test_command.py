"""`swc studio` as a process: its address, and who is let in."""

import json
import os
import re
import signal
import socket
import subprocess
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from tests.studio.rig import serving

SOUND = "workflow w\nstate a {\n allow Read\n on GO -> b\n}\nfinal b\n"


def fetch(address, path=None, method="GET", body=None, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.hostname, parts.port, timeout=60)
    try:
        connection.request(method, path or f"/?{parts.query}", body and json.dumps(body), headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read().decode()
    finally:
        connection.close()


def bearer(address):
    return {"Authorization": f"Bearer {address.partition('token=')[2]}"}


def test_only_the_token_on_our_own_host_and_origin_gets_in(tmp_path):
    with serving(tmp_path) as address:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{32}", address)
        port, query = urlsplit(address).port, urlsplit(address).query
        status, headers, page = fetch(address)
        assert status == 200
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert "Set-Cookie" not in headers
        assert "//" not in page

        for path in (
            "/",
            "/?token=",
            "/?token=wrong%FF",
            "/assets/main.js",
            "/api/runs",
            "/api/save",
            "/nothing",
        ):
            assert {fetch(address, path, method)[0] for method in ("GET", "POST", "OPTIONS")} == {401}
        assert fetch(address, f"/api/new?{query}", "POST", {"workflow": "w"})[0] == 401
        assert fetch(address, f"/assets/..%2Fapp.py?{query}")[0] == 404
        for host in ("elsewhere.invalid", f"127.0.0.1.invalid:{port}", f"localhost:{port}@x.invalid", ""):
            assert fetch(address, Host=host)[0] == 403
        for origin in ("null", "http://elsewhere.invalid", "http://127.0.0.1", f"http://127.0.0.1:{port}0"):
            assert fetch(address, Origin=origin)[0] == 403
        assert fetch(address, Host=f"localhost:{port}", Origin=f"http://localhost:{port}")[0] == 200


def test_the_browser_is_given_a_ticket_that_works_once(tmp_path, monkeypatch):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f"#!/bin/sh\nprintf %s \"$1\" > '{opened}.part' && mv '{opened}.part' '{opened}'\n")
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))

    with serving(tmp_path, browser=True) as address:
        deadline = time.monotonic() + 60
        while not opened.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        status, headers, _ = fetch(opened.read_text())

        assert opened.read_text() != address
        assert (status, address.endswith(headers["Location"])) == (303, True)
        assert fetch(opened.read_text())[0] == 401


def test_a_named_file_is_verified_without_importing_the_projects_python(tmp_path):
    (tmp_path / "w.sw").write_text(SOUND)
    for module in ("anyio", "pickle", "swc"):
        (tmp_path / f"{module}.py").write_text("raise SystemExit('imported from the project')\n")

    with serving(tmp_path, "w.sw") as address:
        [name] = json.loads(fetch(address, "/api/listing", **bearer(address))[2])["files"]
        _, _, found = fetch(address, "/api/check", "POST", {"name": name, "text": SOUND}, **bearer(address))

    assert json.loads(found)["errors"] == 0


def test_ctrl_c_ends_it_quietly(tmp_path):
    command = ["swc", "studio", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **pipes) as process:
        address = process.stdout.readline().strip()
        try:
            status = fetch(address, "/api/check", "POST", {"name": "w.sw", "text": SOUND}, **bearer(address))[
                0
            ]
        finally:
            os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=60)

    assert (status, process.returncode) == (200, 0)
    assert "Traceback" not in errors


def test_a_busy_port_is_named(swc):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = swc("studio", "--no-browser", "--port", taken.getsockname()[1], timeout=60)

    assert (result.returncode, result.stdout) == (2, "")
    assert "in use" in result.stderr


@pytest.mark.parametrize("name", ["missing.sw", "notes.txt"])
def test_only_a_workflow_can_be_named(swc, tmp_path, name):
    (tmp_path / "notes.txt").write_text("private")

    result = swc("studio", "--no-browser", name, timeout=60)

    assert result.returncode == 2
    assert name in result.stderr
