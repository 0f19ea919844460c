"""The files that the studio may touch: the project's workflows, and those named on its command line."""

import codecs
import os
import stat
import threading
from collections.abc import Iterable
from typing import NamedTuple

from swc.resolve.loader import Source, Unreadable
from swc.sources import STANDARD, Sources
from swc.syntax.limits import MAX_CHARACTERS
from swc_runtime.engine.wording import plain
from swc_runtime.project import WORKFLOW_SUFFIXES, Project, ProjectError
from swc_runtime.runs.digests import digest
from swc_runtime.saving import save
from swc_runtime.terminal import one_line

_SAVING = threading.Lock()


class OutOfBounds(Exception):
    """The name is of no file that the studio may touch."""


class Conflict(Exception):
    """The file is not as it was when it was opened."""


class Opened(NamedTuple):
    """`text` has line feeds and no byte-order mark. `version` is None if there is no such file."""

    text: str
    version: str | None


class Files(NamedTuple):
    """The page knows a workflow of the project by its file name, and a `named` file by its real path."""

    project: Project
    named: tuple[str, ...] = ()

    def names(self) -> list[str]:
        folder = self.project.workflows_folder
        found = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
        shared = [name for name in found if self._is_shared(name) and os.path.isfile(self.path(name))]
        named = (os.path.basename(path) if os.path.dirname(path) == folder else path for path in self.named)
        return list(dict.fromkeys([*named, *shared]))

    def path(self, name: str) -> str:
        path = os.path.join(self.project.workflows_folder, name)
        is_named = path in self.named and os.path.realpath(path) == path
        if not is_named and not self._is_shared(name):
            raise OutOfBounds(
                f"{name} is not one of this project's workflows, or a link leads it out of the project"
            )
        return path

    def is_taken(self, name: str) -> bool:
        """Raise `OSError` for a name that no file can have, before any work is put into a draft of it."""
        try:
            os.lstat(self.path(name))
        except FileNotFoundError:
            return False
        return True

    def open(self, name: str) -> Opened:
        content = self._content(name)
        if content is None:
            return Opened("", None)
        try:
            return Opened(plain(content.decode("utf-8-sig")), digest(content))
        except UnicodeDecodeError:
            raise Unreadable(f"{name} is not UTF-8 text") from None

    def save(self, name: str, text: str, version: str | None) -> str:
        """Write over the file's `version` and no other, keeping its line endings. Return the new version."""
        if not name.endswith(".sw"):
            raise OutOfBounds("the studio writes only .sw files")
        with _SAVING:
            old = self._content(name)
            if (None if old is None else digest(old)) != version:
                how = "already exists" if version is None else "has changed on disk since it was opened"
                raise Conflict(f"{name} {how}, so nothing was written")
            content = _spelled_like(plain(text).encode(), old or b"")
            if len(content) > MAX_CHARACTERS:
                raise Unreadable(
                    f"{name} would have more than {MAX_CHARACTERS:,} bytes, so nothing was written"
                )
            try:
                save(self.path(name), content)
            except OSError as error:
                raise Unreadable(f"{name} cannot be written: {error.strerror}") from error
        return digest(content)

    def loader(self) -> Sources:
        """Give a loader that reads libraries and callees only from where the person's own are kept."""
        try:
            policy = [entry for entry in self.project.config().policy if os.path.isabs(entry)]
        except ProjectError:
            policy = []  # The compiler reports this, as a diagnostic.
        folders = [os.path.dirname(real) for real in map(_real, (*self.named, *policy)) if real]
        return _Confined([self.project.root, os.path.realpath(STANDARD), *folders])

    def _is_shared(self, name: str) -> bool:
        if name != os.path.basename(name) or name != one_line(name) or not name.endswith(WORKFLOW_SUFFIXES):
            return False
        path = os.path.join(self.project.workflows_folder, name)
        real = os.path.realpath(path)
        # A link may lead to a `.sw` file elsewhere in the project. Other JSON is as likely to be credentials.
        return _within(real, [self.project.root]) and (real.endswith(".sw") or not os.path.islink(path))

    def _content(self, name: str) -> bytes | None:
        path = self.path(name)
        try:
            status = os.stat(path)
        except FileNotFoundError:
            return None
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable(f"{name} is not a file")
        if status.st_size > MAX_CHARACTERS:
            raise Unreadable(f"{name} has more than {MAX_CHARACTERS:,} bytes")
        with open(path, "rb") as file:
            return file.read()


class _Confined(Sources):
    def __init__(self, folders: list[str]) -> None:
        super().__init__()
        self._permitted = folders

    def read(self, path: str | os.PathLike[str]) -> Source:
        name = os.fspath(path)
        real = _real(name)
        if not (_within(real, self._permitted) and real.endswith(os.path.splitext(name)[1])):
            raise Unreadable(
                f"{name} is outside the project; the studio reads it only if its command line names it"
            )
        return super().read(path)


def _real(path: str) -> str:
    """Resolve `path`, or return nothing if no file can have that name."""
    try:
        return os.path.realpath(path)
    except ValueError:
        return ""


def _within(real: str, folders: Iterable[str]) -> bool:
    return any(real.startswith(os.path.join(folder, "")) for folder in folders)


def _spelled_like(content: bytes, old: bytes) -> bytes:
    if 2 * old.count(b"\r\n") > old.count(b"\n"):
        content = content.replace(b"\n", b"\r\n")
    return codecs.BOM_UTF8 * old.startswith(codecs.BOM_UTF8) + content
