"""Settings and fixtures for every test."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, max_examples=60, **_COMMON)
settings.register_profile("thorough", max_examples=2000, **_COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

# The tests start swc hundreds of times, and it should not be compiled anew for each.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# A shell leaves Ctrl+C ignored in what it runs in the background, and every command would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

BIN = Path(sys.executable).parent


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """Keep every test away from the user's own runs, and put the `swc` under test on the PATH."""
    monkeypatch.setenv("SWC_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.delenv("SWC_STORE", raising=False)
    monkeypatch.delenv("SWC_TOKEN", raising=False)
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def swc(tmp_path):
    """Run the real command, by default in the test's own folder."""

    def run(*arguments, cwd=tmp_path, input="", **options):
        command = [BIN / "swc", *map(str, arguments)]
        return subprocess.run(
            command, cwd=cwd, input=input, capture_output=True, encoding="utf-8", check=False, **options
        )

    return run
