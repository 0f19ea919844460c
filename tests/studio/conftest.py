"""A project with a real store, and the studio's application in this process."""

import pytest
from starlette.testclient import TestClient

from swc.studio.access import Access
from swc.studio.app import application
from swc.studio.files import Files
from tests.runs.conftest import World


class Studio:
    def __init__(self, world, client):
        self.world, self.client = world, client
        self.folder = world.root / ".swc/workflows"

    def get(self, route, expect=200, **query):
        return self._answer(self.client.get(f"/api/{route}", params=query), expect)

    def post(self, route, expect=200, **body):
        return self._answer(self.client.post(f"/api/{route}", json=body), expect)

    def _answer(self, response, expect):
        assert response.status_code == expect, response.text
        return response.json()


@pytest.fixture
def studio(tmp_path):
    world, access = World(tmp_path / "project"), Access("tester")
    app = application(world.runs, Files(world.runs.project), access)
    with TestClient(
        app, "http://127.0.0.1:8000", headers={"Authorization": f"Bearer {access.token}"}
    ) as client:
        yield Studio(world, client)
