"""The compiler as one function: text in, and a verified program or the reasons against it out."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from swc.diagnostics import Diagnostic
from swc.program import Program, with_callees
from swc.resolve.ignores import Ignores
from swc.resolve.linker import Linker
from swc.resolve.loader import Loader, NoFiles, Source
from swc.syntax import tree
from swc.verify.report import Report
from swc_runtime.engine.automaton import EMPTY, State


class Compilation(NamedTuple):
    """`program` is None for a library and after a mistake of syntax, names or types.

    `report` is the verifier's, if it ran. `trees` and `texts` hold every file read: `file`, then its
    libraries and callees.
    """

    file: str
    diagnostics: tuple[Diagnostic, ...]
    program: Program | None = None
    report: Report | None = None
    trees: Mapping[str, tree.File] = EMPTY
    texts: Mapping[str, str] = EMPTY

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(diagnostic for diagnostic in self.diagnostics if diagnostic.severity == "error")

    @property
    def ok(self) -> bool:
        return not self.errors


def compile_text(
    text: str, file: str = "workflow.sw", loader: Loader | None = None, *, verify: bool = True
) -> Compilation:
    """Compile `.sw` or workflow JSON. Without `verify`, stop once names and types are known to be right."""
    linker = Linker(loader or NoFiles(), file)
    program = linker.link(Source(file, text))
    found, report = linker.problems.found, None
    if program is not None and verify:
        # Callers that stop at names and types, and files that do not get this far, load none of the analysis.
        from swc.checks import verifier

        programs = with_callees(program)
        if any(each.code == "recursive-call" for each in found):
            # The call that closes the circle is left unresolved, and would refute nearly every proof.
            programs = [each._replace(proofs=()) for each in programs]
        reports = list(map(verifier.verify, programs))
        found += [diagnostic for each in reports for diagnostic in each.diagnostics]
        report = reports[0]
    return Compilation(file, _tidied(found, linker.trees), program, report, linker.trees, linker.texts)


def policy_state(origin: str, loader: Loader) -> tuple[State, tuple[Diagnostic, ...]]:
    """Return what the policy of the project at `origin` denies and asks about, for when no run is live.

    Any diagnostic is an error, and means that the state is not to be relied on.
    """
    linker = Linker(loader, origin)
    state = linker.policy()
    return state, tuple(
        each for each in _tidied(linker.problems.found, linker.trees) if each.severity == "error"
    )


def distinct(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Drop repeats: a top-level line is in every state, and a library or callee in many workflows."""
    first: dict[object, Diagnostic] = {}
    for diagnostic in diagnostics:
        first.setdefault((diagnostic.code, diagnostic.span, diagnostic.message), diagnostic)
    return list(first.values())


def _tidied(found: list[Diagnostic], trees: Mapping[str, tree.File]) -> tuple[Diagnostic, ...]:
    """Drop what is repeated or silenced, and order the rest by file and place."""
    ignores = {file: Ignores(trees[file]) for file in trees.keys() & {each.span.file for each in found}}
    heard = (
        each for each in found if not (each.span.file in ignores and ignores[each.span.file].silences(each))
    )
    order = {file: index for index, file in enumerate(trees)}
    return tuple(sorted(distinct(heard), key=lambda each: (order.get(each.span.file, 0), each.span[:3])))
