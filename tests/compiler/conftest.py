"""Projects on disk, and the command line without the cost of a process."""

import textwrap
from pathlib import Path

import pytest
from typer.testing import CliRunner

from swc.cli.app import app
from swc.sources import compile_file


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Write a file into a fresh project, which is the working folder."""
    (tmp_path / ".swc").mkdir()
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode()
        )
        return path

    return write


@pytest.fixture
def resolve(save):
    """Compile a text as `main.sw`, as far as names and types."""
    return lambda text: compile_file(save("main.sw", text), verify=False)


@pytest.fixture
def cli():
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
