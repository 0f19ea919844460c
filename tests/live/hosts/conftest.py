import tempfile
from pathlib import Path

import pytest

from tests.live.hosts.rig import HOSTS
from tests.live.hosts.scripted import ScriptedModel


@pytest.fixture
def model():
    # The path of a socket must be short.
    with tempfile.TemporaryDirectory() as folder, ScriptedModel(str(Path(folder, "model"))) as server:
        yield server
        server.shutdown()


@pytest.fixture(params=HOSTS, ids=lambda host: host.name)
def host(request, tmp_path, model):
    """A host in a project where `swc init` has run and a person has trusted the gate."""
    made = request.param(tmp_path, model)
    made.swc("init", made.name)
    made.trust()
    return made
