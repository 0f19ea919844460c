"""One real `swc lsp` serves all the tests of the folder, each of which has a project of its own."""

import asyncio
import sys
from collections import defaultdict
from contextlib import asynccontextmanager

import pytest
import pytest_asyncio
import pytest_lsp
from lsprotocol import types
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, register_lsp_features

from tests.lsp.editor import SHARED, Editor


def make_client():
    client = pytest_lsp.LanguageClient()
    client.published, client.has_published, client.registrations = defaultdict(list), asyncio.Event(), []

    def publish(params):
        client.published[params.uri].append(params)
        client.has_published.set()

    def register(params):
        client.registrations += params.registrations

    own = {types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: publish, types.CLIENT_REGISTER_CAPABILITY: register}
    register_lsp_features(client, DEFAULT_CLIENT_FEATURES | own)
    return client


@asynccontextmanager
async def connected(capabilities):
    config = pytest_lsp.ClientServerConfig([sys.executable, "-m", "swc", "lsp", "--stdio"], make_client)
    client = await config.start()
    await client.initialize_session(types.InitializeParams(capabilities))
    yield client
    await client.shutdown_session()
    await client.stop()


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def client():
    async with connected(pytest_lsp.client_capabilities("visual-studio-code")) as client:
        yield client


@pytest_asyncio.fixture(loop_scope="session")
async def plain_editor(tmp_path):
    """An editor that declares no capability, with a server of its own."""
    async with connected(types.ClientCapabilities()) as client:
        yield Editor(client, tmp_path)


@pytest_asyncio.fixture(loop_scope="session")
async def editor(client, tmp_path):
    editor = Editor(client, tmp_path / "a prøject")
    (editor.folder / ".swc").mkdir(parents=True)
    editor.save("shared.sw", SHARED)
    yield editor
    for buffer in list(editor.buffers.values()):
        buffer.close()
    faults = [each.message for each in client.messages]
    client.messages.clear()
    if faults:
        pytest.fail(f"the server reported {faults}")
