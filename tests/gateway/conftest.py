import pytest

from tests.gateway.rig import Project


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.delenv("CLAUDE_CODE_SESSION_ID", raising=False)
    monkeypatch.delenv("SWC_TOKEN", raising=False)
    return Project(tmp_path / "project")
