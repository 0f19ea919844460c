"""Every test here has an empty PostgreSQL database of its own in `SWC_STORE`."""

import pytest

from tests.live.team.rig import running_server, sql
from tests.runs.conftest import another_world, world

__all__ = ["another_world", "world"]


@pytest.fixture(scope="session")
def server():
    with running_server() as running:
        yield running


@pytest.fixture(autouse=True)
def url(server, isolated, monkeypatch):
    made = server.new_database()
    monkeypatch.setenv("SWC_STORE", made)
    monkeypatch.delenv("CLAUDE_CODE_SESSION_ID", raising=False)
    yield made
    server.start()
    sql(server.url("postgres"), f"DROP DATABASE {made.rpartition('/')[2]} WITH (FORCE)")
