"""Where a built-in tool works, and how it reads and saves the files there."""

import os
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from swc_runtime.agent.tools.catalogue import ToolError
from swc_runtime.effects.lines import MAX_BYTES
from swc_runtime.effects.paths import Paths
from swc_runtime.effects.walking import files_of
from swc_runtime.engine.automaton import State
from swc_runtime.engine.effects import Effects, Reading
from swc_runtime.engine.permissions import Permissions
from swc_runtime.engine.programs.usage import Walk
from swc_runtime.engine.rulings import rule_on
from swc_runtime.engine.wording import shortened
from swc_runtime.saving import save

_LONGEST_LINE = 2000
_MOST_NAMESAKES = 3


class Workspace(NamedTuple):
    """`room` is how many characters a result may take. Without `permissions`, nothing is restricted."""

    paths: Paths
    state: State
    permissions: Permissions | None
    room: int
    cancelled: Callable[[], bool]

    def resolve(self, text: str) -> str:
        """Return the file that an argument means, exactly as the judge reads it."""
        return self.paths.real(self.paths.from_tool(text, self.paths.site.root))

    def may_read(self, path: str, tool: str) -> bool:
        """Ask the judge whether `tool` may show a file that the call did not name for reading."""
        reading = Effects(tool, (Reading(self.paths.name(path)),), self.paths.site)
        return self.permissions is None or rule_on(self.permissions, reading).verdict == "allow"

    def load(self, path: str) -> str:
        """Return a file's text. Its BOM, line endings and stray bytes all survive `store`."""
        name = self.paths.name(path) or "."
        if not os.path.exists(path):
            raise ToolError(f"There is no file {name}.{self._namesakes(path)}")
        if not os.path.isfile(path):
            raise ToolError(f"{name} is not a regular file.")
        if os.path.getsize(path) > MAX_BYTES:
            raise ToolError(f"{name} is larger than {MAX_BYTES >> 20} MB.")
        with open(path, "rb") as file:
            content = file.read()
        if b"\0" in content:
            raise ToolError(f"{name} is a binary file.")
        return content.decode(errors="surrogateescape")

    def store(self, path: str, text: str) -> None:
        before = os.stat(path) if os.path.exists(path) else None
        if before and not (os.path.isfile(path) and os.access(path, os.W_OK)):
            raise ToolError(f"{self.paths.name(path) or '.'} is read-only, or is not a regular file.")
        save(path, text.encode(errors="surrogateescape"))
        # Python trusts its bytecode while the source keeps its size and its time, in whole seconds.
        if before and path.endswith(".py") and int(os.path.getmtime(path)) <= int(before.st_mtime):
            os.utime(path, (before.st_atime, int(before.st_mtime) + 1))

    def _namesakes(self, path: str) -> str:
        """Point to files of the same name, since small models make up the folders."""
        name = os.path.basename(path)
        found = files_under(self.paths.site.root)
        alike = (each for each in found if os.path.basename(each) == name and self.may_read(each, "Glob"))
        names = ", ".join(map(self.paths.name, islice(alike, _MOST_NAMESAKES)))
        return names and f" There is {names}."

    def fitting(self, lines: Iterable[str], most: int | None = None) -> tuple[list[str], bool]:
        """Take as many of `lines` as there is room for, and tell whether any are left."""
        taken: list[str] = []
        used, longest = 0, min(_LONGEST_LINE, self.room - 2)
        for line in lines:
            shown = shortened(line, longest)
            used += len(shown) + 1
            if used > self.room or len(taken) == most:
                return taken, True
            taken.append(shown)
        return taken, False


def files_under(folder: str) -> Iterable[str]:
    """Yield the path of each file, less links and those that git ignores."""
    return files_of(Walk(folder, ignored=False, globs=("!.git",), skips_links=True))


def lines_of(text: str) -> list[str]:
    """Split as editors number lines, which `str.splitlines` does not."""
    plain = text.removeprefix("\ufeff").replace("\r\n", "\n")
    return plain.removesuffix("\n").split("\n") if plain else []


def numbered(lines: list[str], start: int, stop: int) -> Iterable[str]:
    return (f"{at + 1}\t{lines[at]}" for at in range(max(start, 0), min(stop, len(lines))))
