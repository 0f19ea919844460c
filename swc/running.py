"""Joins the runtime to the compiler, which is imported only if a workflow or a policy has to be compiled."""

from collections.abc import Collection, Mapping

from swc_runtime.engine.automaton import EMPTY, State
from swc_runtime.project import find_project
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import NotAWorkflow, Record, RunError, UnclearRequest


def open_runs(folder: str = ".") -> Runs:
    """Return the service for the project that holds `folder`."""
    return Runs(find_project(folder), LazyCompiler())


class LazyCompiler:
    """`overlays` gives, by path, texts to read in place of files."""

    def __init__(self, overlays: Mapping[str, str] = EMPTY) -> None:
        self._overlays = overlays

    def build(self, path: str, root: str) -> Record:
        from swc.canonical.emit import emit
        from swc.render.text import render
        from swc.resolve.loader import Unreadable
        from swc.sources import Sources, compile_file

        try:
            compiled = compile_file(path, Sources(self._overlays, root))
        except Unreadable as error:
            raise UnclearRequest(str(error)) from error
        if not compiled.ok:
            raise RunError(
                f"Only a verified workflow starts.\n{render(compiled.errors, compiled.texts).rstrip()}"
            )
        if compiled.program is None:
            raise NotAWorkflow(f"{path} is a library, not a workflow.")
        return emit(compiled.program)

    def policy(self, root: str) -> tuple[State, Collection[str]]:
        from swc.compiler import policy_state
        from swc.sources import Sources

        sources = Sources(root=root)
        state, errors = policy_state(root, sources)
        if errors:
            first = errors[0]
            raise RunError(f"The project's policy has an error in {first.span.file}: {first.message}")
        return state, sources.touched
