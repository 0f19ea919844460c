"""Every test here has an empty PostgreSQL database in `SWC_STORE`."""

import pytest

from tests.live.team.rig import running_server
from tests.runs.conftest import another_world, world

__all__ = ["another_world", "world"]


@pytest.fixture(scope="session")
def server():
    with running_server() as running:
        yield running


@pytest.fixture(autouse=True)
def url(server, isolated, monkeypatch):
    server.start()
    server.empty()
    monkeypatch.setenv("SWC_STORE", server.url)
    monkeypatch.delenv("CLAUDE_CODE_SESSION_ID", raising=False)
    return server.url
