"""The libraries that a file could take in, for when it names what only one of them declares."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from swc.resolve.loader import Loader, Source, Unreadable

_PROJECT = "project.sw"
_DECLARATION = re.compile(r"^[ \t]*(workflow|tools|evidence|claim|var|guard)[ \t]+([\w-]+)", re.MULTILINE)


class Shelf:
    """Reads nothing until a name is missing, and then only skims: parsing would cost more than a check."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._declared = cache(self._skim)

    def uses(self, origin: str, *keywords: str) -> dict[str, str]:
        """Map each name that is declared with one of `keywords` to the `use` line that `origin` needs."""
        return {name: use for keyword, name, use in self._declared(origin) if keyword in keywords}

    def _skim(self, origin: str) -> list[tuple[str, str, str]]:
        found = []
        for use, source in self._libraries(origin):
            declared = _DECLARATION.findall(source.text)
            if source.file != origin and all(keyword != "workflow" for keyword, _ in declared):
                found += [(keyword, name, use) for keyword, name in declared]
        return found

    def _libraries(self, origin: str) -> Iterator[tuple[str, Source]]:
        for name in self._loader.standard_libraries():
            with suppress(Unreadable):
                yield f"use {name}", self._loader.standard(name)
        with suppress(Unreadable):
            yield f'use "{_PROJECT}"', self._loader.library(_PROJECT, origin)
