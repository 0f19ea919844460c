"""A task: a project with a bug, what the model is told, and the tests that judge its work."""

import os
import re
import shutil
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from swc_runtime.agent.tools.shell import confined_shell
from swc_runtime.effects.paths import site_of
from swc_runtime.engine.decision import is_cache
from swc_runtime.engine.patterns import PathSet
from swc_runtime.project import ProjectError
from swc_runtime.runs.digests import digest
from swc_runtime.runs.processes import run_command

SHIPPED = Path(__file__).parent / "assets" / "tasks"
UNITTEST = "python -m unittest discover -s tests"
JUDGING_SECONDS = 120

_MOST_BYTES = 256 << 20
_TESTS = ("/tests/", "conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini", "setup.cfg")
_TEST_SETTINGS = ("pyproject.toml", "sitecustomize.py", "package.json", "Makefile")
_RUNNERS = {*sys.stdlib_module_names, "pytest", "_pytest"}


class File(NamedTuple):
    content: bytes
    mode: int


class Task(NamedTuple):
    """The files are held in memory, where no command of the model's can reach them.

    `hidden` is laid over the project when it is judged. Whatever is `protected` is put back as it was.
    """

    name: str
    prompt: str
    level: str
    test: str
    protected: tuple[str, ...]
    project: dict[str, File]
    hidden: dict[str, File]

    @property
    def fingerprint(self) -> str:
        return digest(repr(self).encode(errors="backslashreplace"))

    def passes(self, files: dict[str, File]) -> bool:
        """Run the task's own tests on a fresh copy of `files`, which is what became of the project."""
        protected = PathSet(self.protected)
        kept = {name: file for name, file in self.project.items() if protected.matches(name)}
        work = {
            name: file
            for name, file in files.items()
            if not protected.matches(name) and (name in self.project or not _shadows_runner(name))
        }
        with tempfile.TemporaryDirectory(prefix="swc-judge-", ignore_cleanup_errors=True) as copy:
            lay_out(work | kept | self.hidden, Path(copy))
            launcher = confined_shell(site_of(copy))
            finished = run_command(self.test, copy, os.environ, seconds=JUDGING_SECONDS, launcher=launcher)
        # Code that exits while it is imported gives a status of 0, and no verdict.
        has_verdict = self.test != UNITTEST or "OK" in finished.output.splitlines()
        return finished.ending == "exited" and finished.status == 0 and has_verdict


def load_tasks(names: Sequence[str]) -> list[Task]:
    """Read each task's folder, folder of tasks, or shipped task. With no names, read all that are shipped."""
    folders = []
    for name in names or [str(SHIPPED)]:
        given = Path(name) if os.path.exists(name) else SHIPPED / name
        found = [*given.glob("task.toml")] or sorted(given.glob("*/task.toml"))
        if not found:
            raise ProjectError(f"{name} holds no task.toml, and is not a task that `swc eval --list` shows.")
        folders += [each.parent.resolve() for each in found]
    tasks = [_load(folder) for folder in dict.fromkeys(folders)]
    if len({task.name for task in tasks}) < len(tasks):
        raise ProjectError("Two tasks have folders of the same name.")
    return tasks


def lay_out(files: dict[str, File], folder: Path) -> None:
    for name, (content, mode) in files.items():
        path = folder / name
        if path.is_dir():
            shutil.rmtree(path)
        for obstacle in filter(Path.is_file, path.parents):
            obstacle.unlink()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(mode | 0o600)


def _load(folder: Path) -> Task:
    path = folder / "task.toml"
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        project, hidden = files_in(folder / "project"), files_in(folder / "hidden")
    except (OSError, ValueError) as error:
        raise ProjectError(f"{path} cannot be read: {error}") from error
    texts = [table.get("task"), table.get("level", "ungraded"), table.get("test", UNITTEST)]
    protected = table.get("protected", [*_TESTS, *_TEST_SETTINGS])
    if not all(isinstance(each, str) and each.strip() for each in texts):
        raise ProjectError(f"{path} needs `task`, the text for the model. `level` and `test` are text too.")
    if not isinstance(protected, list) or not all(isinstance(each, str) for each in protected):
        raise ProjectError(f"{path}: `protected` must be a list of path patterns.")
    if re.search(r"[;&|<>`\n]|\$\(", str(texts[-1]).strip()):
        raise ProjectError(
            f"{path}: `test` must be one plain command, for a workflow to allow. Use a script."
        )
    if not project:
        raise ProjectError(f"{folder} has no files in its folder project/.")
    prompt, level, test = (str(each).strip() for each in texts)
    return Task(folder.name, prompt, level, test, tuple(protected), project, hidden)


def files_in(folder: Path) -> dict[str, File]:
    files, size = {}, 0
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if (
            path.is_file()
            and not is_cache(name)
            and not name.startswith(".git/")
            and os.access(path, os.R_OK)
        ):
            if (size := size + path.stat().st_size) > _MOST_BYTES:
                raise ProjectError(f"{folder} holds more than {_MOST_BYTES >> 20} MB.")
            files[name] = File(path.read_bytes(), path.stat().st_mode & 0o777)
    return files


def _shadows_runner(name: str) -> bool:
    return PurePosixPath(name).parts[0].removesuffix(".py") in _RUNNERS
