"""The listings of one call: each is made when a rule first needs it, and together they are bounded."""

import os
from collections.abc import Iterator
from itertools import tee

from swc_runtime.effects.effort import Effort
from swc_runtime.effects.paths import Paths
from swc_runtime.engine.effects import Listing
from swc_runtime.engine.patterns import name_matches
from swc_runtime.engine.programs.usage import UNKNOWN, Walk

MAX_FILES = 100_000


class Lister:
    def __init__(self, paths: Paths) -> None:
        self._paths, self._effort, self._count = paths, Effort(), 0
        self._listings: dict[tuple[Walk, bool, str], Listing] = {}

    def listing(self, walk: Walk, pattern: str = "", *, follow: bool = True) -> Listing:
        """List a walk's files as rules name them, and with `follow`, those that its links lead to.

        With a `pattern`, a path with unknown parts, list only what it could name and what lies under that.
        """
        key = (walk, follow, pattern)
        if key not in self._listings:
            # Several rules and states go through a listing, and each copy of this replays the one walk.
            [names] = tee(self._bounded(self._names(walk, pattern, follow)), 1)
            self._listings[key] = names.__copy__  # type: ignore[attr-defined]
        return self._listings[key]

    def _bounded(self, names: Iterator[str]) -> Iterator[str | None]:
        try:
            for name in names:
                self._count += 1
                if self._count > MAX_FILES:
                    yield None
                    return
                yield name
        except (OSError, ValueError):
            yield None

    def _names(self, walk: Walk, pattern: str, follow: bool) -> Iterator[str]:
        from swc_runtime.effects.walking import visit

        paths, glob = self._paths, pattern.replace(UNKNOWN, "*")
        folder = paths.real(walk.path)
        if glob.startswith(walk.path):
            glob = os.path.join(folder, glob.removeprefix(walk.path).lstrip("/"))
        for found, linked in visit(walk._replace(path=folder), self._effort.spend):
            path = found.replace(os.sep, "/")
            named = not glob
            for each in (path, paths.real(path)) if follow and linked else (path,):
                # Where a link is named, so is what it leads to.
                if named := named or name_matches(glob, each) or name_matches(f"{glob}/*", each):
                    yield paths.name(each)
