import os
from pathlib import Path

import pytest

from tests.gateway.conftest import project as project

LIVE = Path(__file__).parents[3] / ".live" / "gateway"


@pytest.fixture(autouse=True)
def programs(monkeypatch, tmp_path):
    """Put the pinned Node.js and the MCP project's programs on the PATH, with a new home."""
    assert (LIVE / "installed").exists(), "Run tests/live/install/gateway.sh first."
    folders = [LIVE / "node_modules" / ".bin", LIVE / "tools" / "bin", os.environ["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))
    monkeypatch.setenv("HOME", str(tmp_path))
