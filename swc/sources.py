"""The compiler on real files: libraries, the project's policy, callees and folders."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import import_module

from swc.compiler import Compilation, compile_text
from swc.diagnostics import Diagnostic, Span
from swc.resolve.libraries import header_of
from swc.resolve.loader import Malformed, Source, Unreadable
from swc.syntax.limits import MAX_CHARACTERS
from swc_runtime.engine.automaton import EMPTY
from swc_runtime.project import WORKFLOW_SUFFIXES, Project, ProjectError, find_project

STANDARD = import_module("swc_stdlib").__path__[0]
_NOT_SEARCHED = {"node_modules", "__pycache__", "site-packages", "venv"}
_HEADER = re.compile(r"^[ \t]*workflow[ \t]+(?:`([^`\n]*)`|([\w-]+))", re.MULTILINE)


class Sources:
    """The loader. `overlays` gives unsaved text by path, and `root` the project, if not each file's own.

    `touched` gathers the real path of every file that was read or looked for, so that a caller can tell
    when a result is stale. It keeps what it learns of folders: make a new one to see changes.
    """

    def __init__(self, overlays: Mapping[str, str] = EMPTY, root: str | None = None) -> None:
        self.touched: set[str] = set()
        self._overlays = {os.path.realpath(path): text for path, text in overlays.items()}
        self._root = root
        self._names: dict[str, str] = {}
        self._projects: dict[str, Project] = {}
        self._headers: dict[str, dict[str, str]] = {}

    def read(self, path: str | os.PathLike[str]) -> Source:
        file = os.fspath(path)
        try:
            real = os.path.realpath(file)
            self.touched.add(real)
            self._names[real] = file
            if real in self._overlays:
                return Source(file, self._overlays[real])
            # One character past the limit is enough for the parser to refuse the file.
            with open(file, encoding="utf-8-sig") as opened:
                return Source(file, opened.read(MAX_CHARACTERS + 1))
        except UnicodeDecodeError:
            message, advice = "this file is not UTF-8 text", "if it is a workflow, save it as UTF-8"
            raise Malformed(Diagnostic("syntax", Span(file, 1, 1, 1, 1), message, advice)) from None
        except OSError as error:
            raise Unreadable(f"cannot read {file}: {error.strerror}") from error
        except ValueError as error:
            raise Unreadable(f"cannot read {file}: no file can have that name") from error

    def standard_libraries(self) -> Sequence[str]:
        return sorted(f"std.{name[:-3]}" for name in os.listdir(STANDARD) if name.endswith(".sw"))

    def standard(self, name: str) -> Source:
        if name not in (known := self.standard_libraries()):
            raise Unreadable(f"no library is named `{name}`; there are {', '.join(known)}")
        return self.read_again(os.path.join(STANDARD, f"{name.removeprefix('std.')}.sw"))

    def library(self, path: str, origin: str) -> Source:
        # Diagnostics quote what they read, and an agent may write a workflow: `use ".env"` must show nothing.
        if not path.endswith(".sw"):
            raise Unreadable(f"{path} is no library: its name does not end in .sw")
        places = [os.path.join(folder, path) for folder in self._folders(origin)]
        return self.read_again(next(filter(os.path.exists, places), places[0]))

    def policy(self, origin: str) -> Sequence[Source]:
        project = self._project(origin)
        self.touched.add(os.path.realpath(project.config_file))
        try:
            entries = project.config().policy
        except ProjectError as error:
            raise Unreadable(str(error)) from error
        return [
            self.read_again(_spelled_like(entry, origin)) if os.path.isabs(entry) else self.standard(entry)
            for entry in entries
        ]

    def workflow(self, name: str, origin: str) -> Source | None:
        """Look beside `origin`, then among the project's: by file name, then by `workflow` line."""
        for folder in self._callee_folders(origin):
            if os.path.basename(name) == name and name.isprintable():
                for path in (os.path.join(folder, name + suffix) for suffix in WORKFLOW_SUFFIXES):
                    if self._holds_source(path):
                        return self.read_again(path)
            if declared := self.declared_in(folder).get(name):
                return self.read_again(declared)
        return None

    def callable_from(self, origin: str) -> dict[str, str]:
        """Map each name that a `call` in `origin` could use to its file."""
        folders = reversed(self._callee_folders(origin))
        found = {name: path for folder in folders for name, path in self.declared_in(folder).items()}
        return {name: path for name, path in found.items() if path != origin}

    def _callee_folders(self, origin: str) -> list[str]:
        return [*self._folders(origin), _spelled_like(self._project(origin).workflows_folder, origin)]

    def _holds_source(self, path: str) -> bool:
        real = os.path.realpath(path)
        self.touched.add(real)
        return real in self._overlays or (os.path.isfile(path) and _is_source(path))

    def declared_in(self, folder: str) -> dict[str, str]:
        """Map the name of each workflow in `folder` to its file. `.sw` goes before JSON."""
        if folder not in self._headers:
            found = self._headers[folder] = {}
            try:
                names = sorted(os.listdir(folder or "."), key=lambda name: (not name.endswith(".sw"), name))
            except OSError:
                names = []
            for path in (os.path.join(folder, name) for name in names if name.endswith(WORKFLOW_SUFFIXES)):
                if self._holds_source(path) and (name := self._name_of(path)) is not None:
                    found.setdefault(name, path)
        return self._headers[folder]

    def _name_of(self, path: str) -> str | None:
        try:
            text = self.read_again(path).text
        except Unreadable:
            return None
        if path.endswith(".sw"):
            header = _HEADER.search(text)
            return header and (header[1] or header[2])
        from swc.canonical.reader import read_json

        header_node = header_of(read_json(text, path)[0])
        return header_node and header_node.name.text

    def read_again(self, path: str) -> Source:
        """Read a file under the name that it first had, however `path` reaches it."""
        if not path.isprintable():
            return self.read(path)
        real, tidy = os.path.realpath(path), os.path.normpath(path)
        if os.path.exists(real) and not os.path.isfile(real):
            raise Unreadable(f"cannot read {tidy}: it is not a file")
        return self.read(self._names.get(real) or (tidy if os.path.realpath(tidy) == real else real))

    def _folders(self, origin: str) -> list[str]:
        """Return the folder that `origin` is really in and, if it is a link, the one that the link is in."""
        real = os.path.realpath(origin)
        self._names[real] = origin
        return [os.path.dirname(each) for each in ((real, origin) if os.path.islink(origin) else (origin,))]

    def _project(self, origin: str) -> Project:
        self._names[os.path.realpath(origin)] = origin
        if self._root is not None:
            return Project(os.path.realpath(self._root))
        folder = origin if os.path.isdir(origin) else os.path.dirname(origin)
        if folder not in self._projects:
            self._projects[folder] = find_project(folder or ".")
        return self._projects[folder]


def compile_file(
    path: str | os.PathLike[str], sources: Sources | None = None, *, verify: bool = True
) -> Compilation:
    """Compile the file at `path`. Raises `Unreadable` if it cannot be opened."""
    sources = sources or Sources()
    try:
        source = sources.read(path)
    except Malformed as error:
        return Compilation(os.fspath(path), (error.diagnostic,))
    return compile_text(source.text, source.file, sources, verify=verify)


def workflow_files(paths: Iterable[str | os.PathLike[str]], *, skip_unlisted: bool = False) -> list[str]:
    """Replace each folder by the `.sw` files and workflow JSON under it, and drop repeats.

    Raises `Unreadable` for a folder that cannot be listed, unless told to skip it.
    """
    found: dict[object, str] = {}
    for path in (os.fspath(each) for each in paths):
        for file in _files_under(path, skip_unlisted) if os.path.isdir(path) else (path,):
            # A link to a file may be under another project's policy than the file itself.
            found.setdefault((os.path.realpath(os.path.dirname(file)), os.path.basename(file)), file)
    return list(found.values())


def _files_under(top: str, skip_unlisted: bool) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise Unreadable(f"cannot read {error.filename}: {error.strerror}") from error

    for folder, inner, names in os.walk(top, onerror=None if skip_unlisted else refuse):
        inner[:] = sorted(
            name for name in inner if name == ".swc" or not (name[0] == "." or name in _NOT_SEARCHED)
        )
        for name in sorted(names):
            path = os.path.join(folder, name).removeprefix(f".{os.sep}")
            if name.endswith(WORKFLOW_SUFFIXES) and os.path.isfile(path) and _is_source(path):
                yield path


def _is_source(path: str) -> bool:
    """Tell `.sw` and workflow JSON from the other JSON that a project is full of."""
    if path.endswith(".sw"):
        return True
    from swc.canonical.sniff import is_workflow

    try:
        return is_workflow(Sources().read(path).text)
    except Malformed:
        # A workflow that was saved in another encoding is to be reported, and not passed over.
        with open(path, encoding="ascii", errors="ignore") as opened:
            return is_workflow(opened.read(MAX_CHARACTERS).replace("\0", ""))
    except Unreadable:
        # It may be a workflow, so whoever reads it next must say that it was not checked.
        return True


def _spelled_like(path: str, origin: str) -> str:
    """Make `path` relative if `origin` is, since that is how the person wants files named."""
    return path if os.path.isabs(origin) or not path.startswith(os.getcwd()) else os.path.relpath(path)
