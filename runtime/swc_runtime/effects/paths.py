"""Paths as tools and shells write them, resolved to the files that they mean."""

import os
import sys

from swc_runtime.effects.effort import CHARACTERS_A_STEP, FILE, WORD, Effort
from swc_runtime.engine.effects import Site
from swc_runtime.engine.patterns import in_scratch, is_beneath
from swc_runtime.project import state_folder

MAX_FOLDERS = 4096
"""No system opens a path so long, and the time to resolve one grows with the square of its length."""


def site_of(root: str) -> Site:
    """Describe the surroundings of the project at `root`."""
    home = _real(os.path.expanduser("~"))
    named = [os.environ.get(name, "") for name in ("TMPDIR", "TEMP", "TMP")]
    usual = ["/tmp", "/var/tmp"] if os.name == "posix" else []
    folders = [_real(folder) for folder in named + usual if os.path.isabs(folder)]
    # A temporary folder that is set to the root or the home folder would make everything scratch space.
    scratch = dict.fromkeys(folder for folder in folders if folder not in ("/", home))
    return Site(_real(root), home, tuple(scratch), (_real(state_folder()),))


def _real(path: str) -> str:
    if path.count("/") > MAX_FOLDERS:
        raise ValueError(f"a path goes through more than {MAX_FOLDERS:,} folders")
    real = os.path.realpath(path).replace(os.sep, "/")
    return as_stored(real) if sys.platform == "darwin" else real


def as_stored(path: str) -> str:
    """Spell an absolute path in the case that the disk has, for file systems that ignore case."""
    folder, name = os.path.split(path)
    if not name:
        return path
    folder = as_stored(folder)
    try:
        names = os.listdir(folder) if os.path.lexists(path) else [name]
    except OSError:
        names = [name]
    same = (each for each in names if each.casefold() == name.casefold())
    return os.path.join(folder, name if name in names else next(same, name))


class Paths:
    """Resolves paths for one call. `links` holds the symbolic links that the call itself would make."""

    def __init__(self, site: Site, effort: Effort | None = None) -> None:
        self.site = site
        self.links: dict[str, str] = {}
        self.effort = effort or Effort()
        self._resolved: dict[str, str] = {}

    def from_tool(self, text: str, cwd: str) -> str:
        """Return the absolute path that a file tool's argument means, with its links still in it."""
        if text.startswith("file://"):
            from urllib.parse import unquote, urlsplit

            text = unquote(urlsplit(text).path)
            text = text[1:] if text[2:3] == ":" else text
        elif text.startswith("@") and not os.path.lexists(os.path.join(cwd, text.partition("/")[0])):
            text = text[1:]  # Pi drops the mark with which people mention a file.
        return os.path.join(cwd, os.path.expanduser(text))

    def real(self, path: str, *, follow: bool = True) -> str:
        """Resolve `..` and links. Unless `follow`, a link at the end stands for itself, as for `rm`."""
        self.effort.spend(WORD + len(self.links))
        if not follow and (self.links or os.path.islink(path)):
            folder, name = os.path.split(path)
            if name not in ("", ".", ".."):
                return f"{self.real(folder).rstrip('/')}/{name}"
        real = self._on_disk(path)
        for link, target in reversed(self.links.items()):
            if real.startswith(link) and is_beneath(real, (link,)):
                real = self._on_disk(target + real[len(link) :])
        return real

    def _on_disk(self, path: str) -> str:
        if path not in self._resolved:
            # `/dev/fd/3` would lead to a file of this process, and not of the command.
            self._resolved[path] = os.path.normpath(path) if is_device(path) else _real(path)
            self.effort.spend(FILE + WORD * path.count("/") + len(path) // CHARACTERS_A_STEP)
        return self._resolved[path]

    def name(self, real: str) -> str:
        """Name a resolved path as rules do: from the root if it is inside the project."""
        root = self.site.root
        return real[len(root.rstrip("/")) + 1 :] if is_beneath(real, (root,)) else real

    def locate(self, path: str, *, follow: bool = True) -> tuple[str, str | None]:
        """Name what `path` leads to, and the path itself if it leads through a link in the project."""
        real = self.real(path, follow=follow)
        written = os.path.normpath(path).replace(os.sep, "/")
        through_link = written != real and is_beneath(written, (self.site.root,))
        return self.name(real), self.name(written) if through_link else None

    def is_inside(self, path: str) -> bool:
        return is_beneath(self.real(path), (self.site.root,))

    def is_scratch(self, path: str) -> bool:
        real = self.real(path)
        return in_scratch(real, self.site) and not is_beneath(real, (self.site.root, *self.site.guarded))


def is_device(path: str) -> bool:
    """Tell whether the path names a descriptor, or a device that holds nothing."""
    folder, _, name = os.path.normpath(path).replace(os.sep, "/").rpartition("/")
    empty = ("null", "zero", "random", "urandom", "tty", "stdin", "stdout", "stderr")
    return name in empty if folder == "/dev" else folder == "/dev/fd" and name.isdecimal()


def is_sink(path: str) -> bool:
    """Tell whether writing to the path changes no file. An input's descriptor would reopen its file."""
    return is_device(path) and os.path.basename(path) not in ("stdin", *"03456789")
