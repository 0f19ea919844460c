"""How the compiler, which opens no file, asks for the texts that a workflow refers to."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from swc.diagnostics import Diagnostic


class Source(NamedTuple):
    """A loader gives one file the same name however it was reached."""

    file: str
    text: str


class Unreadable(Exception):
    """A file cannot be had. The message names it and the cause."""


class Malformed(Unreadable):
    """A file is there, but what it holds is too large or is not text."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(f"{diagnostic.span.file}: {diagnostic.message}")
        self.diagnostic = diagnostic


class Loader(Protocol):
    """`origin` is the file that asks. Each method may raise `Unreadable`."""

    def standard_libraries(self) -> Sequence[str]:
        """List the names that `use` takes without quotes, such as `std.python`."""

    def standard(self, name: str) -> Source: ...

    def library(self, path: str, origin: str) -> Source: ...

    def policy(self, origin: str) -> Sequence[Source]:
        """Return the libraries that bind every workflow of the project."""

    def workflow(self, name: str, origin: str) -> Source | None:
        """Find the workflow that `call NAME` means."""


class NoFiles:
    """The loader for a text that stands alone."""

    def standard_libraries(self) -> Sequence[str]:
        return ()

    def standard(self, name: str) -> Source:
        raise Unreadable(f"cannot read {name}: this text is compiled without any files")

    def library(self, path: str, origin: str) -> Source:
        return self.standard(path)

    def policy(self, origin: str) -> Sequence[Source]:
        return ()

    def workflow(self, name: str, origin: str) -> Source | None:
        return None
