"""Find how a project runs its tests."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from swc_runtime.hosts.setup.files import Draft, SettingsError, lookup


class Suite(NamedTuple):
    """The `command` that swc runs, the `entries` that the agent may run, and the file that told of them."""

    command: str
    entries: tuple[str, ...]
    source: str | None


_BY_FILE = {
    "Cargo.toml": "cargo test",
    "go.mod": "go test ./...",
    "mvnw": "./mvnw test",
    "pom.xml": "mvn test",
    "gradlew": "./gradlew test",
    "build.gradle*": "gradle test",
    "*.sln": "dotnet test",
    "*.csproj": "dotnet test",
    "mix.exs": "mix test",
    "Package.swift": "swift test",
    "build.zig": "zig build test",
    "deno.json*": "deno test",
    ".rspec": "bundle exec rspec",
    "phpunit.xml*": "vendor/bin/phpunit",
}
_NODE_LOCKS = {"pnpm-lock.yaml": "pnpm test", "yarn.lock": "yarn test", "bun.lock*": "bun run test"}
_PYTHON_FILES = (
    "pytest.ini",
    "conftest.py",
    "test_*.py",
    "*_test.py",
    "test*/test_*.py",
    "test*/*/test_*.py",
)
_PYTHON_PROJECTS = ("pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "requirements*.txt")
_PYTHON_RUNNERS = {
    "uv.lock": "uv run pytest",
    "poetry.lock": "poetry run pytest",
    "pdm.lock": "pdm run pytest",
    "Pipfile": "pipenv run pytest",
    ".venv/bin/pytest": ".venv/bin/pytest",
    "venv/bin/pytest": "venv/bin/pytest",
}
_TASK_RUNNERS = {"Makefile": "make test", "makefile": "make test", "justfile": "just test"}


def find_suite(draft: Draft) -> Suite | None:
    """Return the likeliest test suite of the project, going by its files alone."""
    return next(_candidates(draft), None)


def _candidates(draft: Draft) -> Iterator[Suite]:
    if _has_test_script(draft):
        lock = _first(draft, *_NODE_LOCKS)
        yield _plain(_NODE_LOCKS[lock] if lock else "npm test", "package.json")
    if marker := _first(draft, *_BY_FILE):
        yield _plain(_BY_FILE[marker], marker)
    if marker := _first(draft, *_PYTHON_FILES):
        yield _pytest(draft, marker)
    for name, command in _TASK_RUNNERS.items():
        if _first(draft, name) and re.search(rb"(?m)^test\s*:(?!=)", (draft.root / name).read_bytes()):
            yield _plain(command, name)
    if marker := _first(draft, *_PYTHON_PROJECTS):
        yield _pytest(draft, marker)


def _has_test_script(draft: Draft) -> bool:
    try:
        script = lookup(draft.settings("package.json"), "scripts", "test")
    except SettingsError:
        return False
    return isinstance(script, str) and "no test specified" not in script


def _pytest(draft: Draft, marker: str) -> Suite:
    runner = _first(draft, *_PYTHON_RUNNERS)
    program = _PYTHON_RUNNERS[runner] if runner else "pytest"
    # With nothing to configure it, pytest does not find the modules in the project's root.
    is_bare = not _first(draft, "pytest.ini", "conftest.py", "test_*.py", "*/__init__.py", *_PYTHON_PROJECTS)
    command = f"{program} -q -o pythonpath=." if is_bare and not runner else f"{program} -q"
    return Suite(command, tuple(dict.fromkeys((program, "pytest", "python -m pytest"))), marker)


def _plain(command: str, source: str) -> Suite:
    return Suite(command, (command.removesuffix(" ./..."),), source)


def _first(draft: Draft, *patterns: str) -> str | None:
    return next((pattern for pattern in patterns if any(draft.root.glob(pattern))), None)
