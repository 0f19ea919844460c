"""The effects of reading and changing files, whichever tool or command does it."""

import os
from collections.abc import Iterator

from swc_runtime.effects.effort import Effort
from swc_runtime.effects.lines import MAX_BYTES, changed_lines, text_of
from swc_runtime.effects.listings import Lister
from swc_runtime.effects.paths import Paths, is_device, is_sink
from swc_runtime.engine.effects import Change, Effect, Listing, Manner, Reading, Search, Site, Variable
from swc_runtime.engine.patterns import is_beneath
from swc_runtime.engine.programs.usage import Walk
from swc_runtime.engine.protected import is_disposable


class Files:
    """Gathers the effects of one call. Every path that it is given is absolute."""

    def __init__(self, site: Site, effort: Effort | None = None) -> None:
        self.paths = Paths(site, effort)
        self.effort = self.paths.effort
        self.listing = Lister(self.paths).listing
        self.parts: dict[Effect, None] = {}
        self.written: dict[str, str | None] = {}
        """The text that the call has put in a file so far, or None where that is unknown."""
        self.folders: set[str] = set()
        """The folders that the call has made so far."""
        self.lost_folders = False
        self._compared = 0

    def add(self, part: Effect) -> None:
        self.parts[part] = None

    def text(self, path: str) -> str | None:
        """Return what the file would hold at this point of the call, or None if that is unknown."""
        real = self.paths.real(path)
        if self._compared > MAX_BYTES:
            return None if os.path.exists(real) or real in self.written else ""
        text = self.written[real] if real in self.written else text_of(real)
        self._compared += len(text or "")
        return text

    def read(self, path: str, portion: str | None = None) -> None:
        """Note a read. Reads of an unchanged file repeat each other if they name the same `portion`."""
        if is_device(path):
            return
        name, link = self.paths.locate(path)
        if is_beneath(name, ("/proc",)) and name.endswith("/environ"):
            self.add(Variable(None))
        version = ""
        if portion is not None and os.path.isfile(path):
            status = os.stat(path)
            version = f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{portion}"
        self.add(Reading(name, version, os.path.isdir(path), link))

    def list_names(self, path: str) -> None:
        name, link = self.paths.locate(path)
        self.add(Reading(name, names_only=True, link=link))

    def search(self, walk: Walk, portion: str | None = None) -> None:
        real = self.paths.real(walk.path)
        if not os.path.isdir(real):
            self.read(walk.path, portion)
            return
        if real == "/" or (is_beneath(real, ("/proc",)) and not is_beneath(real, ("/proc/sys",))):
            self.add(Variable(None))
        self.add(Search(self.paths.name(real), self.listing(walk)))

    def change(self, path: str, how: Manner, lines: int | None, *, follow: bool = True) -> None:
        if not is_sink(path):
            name, link = self.paths.locate(path, follow=follow)
            self.add(Change(name, how, lines, link=link))

    def write(self, path: str, text: str | None, how: Manner = "write") -> None:
        """Note that a file is given this text."""
        if not is_sink(path):
            self.change(path, how, changed_lines(self.text(path) or "", text))
            self.written[self.paths.real(path)] = text

    def change_under(self, walk: Walk, how: Manner) -> None:
        """Note a change to each file of a walk."""
        if os.path.isdir(walk.path):
            self.change_folder(walk.path, how, None, self.listing(walk, follow=False))
        else:
            self.write(walk.path, None, how)

    def change_folder(
        self, path: str, how: Manner, lines: int | None, contents: Listing = tuple, *, removed: bool = False
    ) -> None:
        name, link = self.paths.locate(path)
        disposable = removed and is_disposable(name, self.paths.site)
        # No pattern names the root itself, so it is judged as any one of its entries.
        self.add(Change(name or "*", how, lines, contents, link, disposable))

    def make_folder(self, path: str) -> None:
        if not os.path.isdir(path):
            self.change_folder(path, "write", 0)
            self.folders.add(self.paths.real(path))

    def delete(self, path: str, *, moved: bool = False) -> None:
        """Note that a file or a whole folder goes. The lines of one that is `moved` are not lost."""
        if os.path.islink(path):
            self.change(path, "write", 0, follow=False)
        elif os.path.isdir(path):
            self.lost_folders = True
            contents = self.listing(Walk(path), follow=False)
            self.change_folder(path, "write", 0 if moved else None, contents, removed=True)
        else:
            self.change(path, "write", 0 if moved else changed_lines(self.text(path), ""))
            self.written[self.paths.real(path)] = ""

    def copy(self, source: str, target: str, *, move: bool = False) -> None:
        """Note that `target` gets what `source` holds. Under its new name it could be read, so it is read."""
        self.search(Walk(source))
        renamed = move and self.paths.is_inside(source) and self.paths.is_inside(target)
        if os.path.isdir(source):
            start, end = self.paths.name(self.paths.real(source)), self.paths.real(target)
            names = self.listing(Walk(source), follow=False)

            def copies() -> Iterator[str | None]:
                for name in names():
                    yield name and self.paths.name(f"{end}/{name[len(start) :].lstrip('/')}")

            self.change_folder(target, "write", 0 if renamed else None, copies)
        elif renamed and not os.path.lexists(target):
            self.change(target, "write", 0)
            self.written[self.paths.real(target)] = self.text(source)
        else:
            self.write(target, self.text(source))
        if move:
            self.delete(source, moved=renamed)
