"""From one file to all the files that make up its workflow: the policy, its libraries and itself."""

from collections.abc import Callable
from typing import NamedTuple

from swc.diagnostics import Span
from swc.mistakes.recursive_call import circle
from swc.resolve.loader import Loader, Malformed, Source, Unreadable
from swc.resolve.problems import Problems
from swc.syntax import tree

MAX_NESTING = 50
"""How long a chain of `use` or of tool sets may be."""


class Layer(NamedTuple):
    """One file's part in a workflow. The policy's libraries are policy too."""

    tree: tree.File
    is_policy: bool = False


def header_of(file: tree.File) -> tree.Header | None:
    """Return a workflow's `workflow` line. A library has none."""
    return next((each for each in file.statements if isinstance(each, tree.Header)), None)


def fetch_problem(error: Unreadable, span: Span, problems: Problems, help: str = "") -> None:
    """Report that the file which `span` asks for cannot be had."""
    if isinstance(error, Malformed):
        problems.add(error.diagnostic)
    else:
        problems.report("undefined-name", span, str(error), help)


class Layers:
    """Gathers each file once, after the files that it takes in."""

    def __init__(self, loader: Loader, parse: Callable[[Source], tree.File], problems: Problems) -> None:
        self.found: list[Layer] = []
        self._loader = loader
        self._parse = parse
        self._problems = problems
        self._seen: set[str] = set()
        self._open: list[str] = []

    def add_policy(self, origin: str, span: Span) -> None:
        """Take in the policy of the project that `origin` is in. Faults in its list are put at `span`."""
        try:
            sources = self._loader.policy(origin)
        except Unreadable as error:
            advice = "no workflow of this project passes until `policy` in .swc/config.toml can be applied"
            fetch_problem(error, span, self._problems, advice)
            return
        for source in sources:
            self._add_library(source, span, is_policy=True)

    def add(self, file: tree.File, is_policy: bool = False) -> None:
        self._seen.add(file.span.file)
        self._open.append(file.span.file)
        for statement in file.statements:
            if isinstance(statement, tree.Use) and (source := self._fetch(statement.library)):
                self._add_library(source, statement.library.span, is_policy)
        self._open.pop()
        self.found.append(Layer(file, is_policy))

    def _fetch(self, library: tree.Name | tree.Text) -> Source | None:
        try:
            if isinstance(library, tree.Text):
                return self._loader.library(library.text, library.span.file)
            if library.text in (known := self._loader.standard_libraries()):
                return self._loader.standard(library.text)
        except Unreadable as error:
            fetch_problem(error, library.span, self._problems, "a path is relative to the file that names it")
            return None
        self._problems.undefined("library", library, known, 'a file goes in quotes: `use "project.sw"`')
        return None

    def _add_library(self, source: Source, span: Span, is_policy: bool) -> None:
        if source.file in self._open:
            advice = "move what they share into a library that takes in neither"
            self._problems.add(circle("library", "uses", self._open, source.file, span, advice))
        elif len(self._open) > MAX_NESTING:
            self._problems.report("too-large", span, f"libraries are nested more than {MAX_NESTING} deep")
        elif source.file not in self._seen:
            file = self._parse(source)
            if header_of(file) is None:
                self.add(file, is_policy)
            else:
                advice = (
                    "run a workflow with `call`, or move what both need into a file with no `workflow` line"
                )
                self._problems.report(
                    "type-mismatch", span, f"{source.file} is a workflow, not a library", advice
                )
