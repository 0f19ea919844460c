"""Quick fixes: those that the checks give, a test from a counterexample, and silencing a warning."""

from collections.abc import Iterator

from lsprotocol import types

from swc.diagnostics import Diagnostic, Fix, Span
from swc.editing.draft import Splice, spliced
from swc.editing.retelling import forbidding, replaying
from swc.lsp.diagnostics import rendered
from swc.lsp.documents import Document, Snapshot
from swc.lsp.findings import Findings
from swc.scenarios import play
from swc.syntax import tree
from swc.syntax.printer import proof_text, statement_text


def actions(
    files: Snapshot, document: Document, selection: types.Range, findings: Findings
) -> list[types.CodeAction]:
    """Offer the fixes of every diagnostic on the selected lines."""
    standard = {files.sources.standard(name).file for name in files.sources.standard_libraries()}
    return [
        types.CodeAction(
            title=fix.title,
            kind=types.CodeActionKind.QuickFix,
            diagnostics=[rendered(diagnostic, files)],
            edit=files.edit([Splice(fix.span, fix.text)]),
        )
        for diagnostic in findings.diagnostics
        if diagnostic.span.line <= selection.end.line + 1 and selection.start.line < diagnostic.span.end_line
        for fix in (
            *diagnostic.fixes,
            *_editor_fixes(files, document, diagnostic, diagnostic in findings.own),
        )
        if fix.span.file not in standard or fix.span.file == document.path
    ]


def _editor_fixes(files: Snapshot, document: Document, diagnostic: Diagnostic, is_own: bool) -> Iterator[Fix]:
    if document.is_json:
        return
    if diagnostic.trace:
        yield from _tests(files, document, diagnostic)
    if is_own and (diagnostic.severity == "warning" or diagnostic.ignorable):
        number = diagnostic.span.line
        line = document.text.lines[number - 1]
        comment = f"{line[: len(line) - len(line.lstrip())]}# swc: ignore[{diagnostic.code}]\n"
        yield Fix(f"Silence `{diagnostic.code}` here", Span(document.path, number, 1, number, 1), comment)


def _tests(files: Snapshot, document: Document, diagnostic: Diagnostic) -> Iterator[Fix]:
    scope = files.root(document).scope
    # The first label of a diagnostic from another file is its place there.
    places = (diagnostic.span, diagnostic.labels[0].span)
    proof = next((each for each in scope.proofs if each.span in places), None)
    claim = f"`{proof_text(proof)}`" if proof else diagnostic.code
    taken = {each.title.text for each in scope.scenarios}

    def title(words: str) -> str:
        titles = (words if number == 1 else f"{words} ({number})" for number in range(1, len(taken) + 2))
        return next(each for each in titles if each not in taken)

    shown = replaying(
        title(f"counterexample to {claim}" if proof else f"a run with {claim}"), diagnostic.trace
    )
    fix = _appending("Turn the counterexample into a test", shown, document)
    # A test cannot say which branch of a fork takes an event, so not every run can be told.
    program = files.resolve(document, spliced(document.text.content, [Splice(fix.span, fix.text)])).program
    if program is None or not shown.actions or play(program.workflow, program.scenarios[-1]):
        return
    yield fix
    if proof is None or proof.form != "terminates":
        refused = forbidding(title(f"no way round {claim}" if proof else f"no {claim}"), diagnostic.trace)
        yield _appending("Add a test that its last step is refused", refused, document)


def _appending(title: str, test: tree.Scenario, document: Document) -> Fix:
    lines = document.text.lines
    end = len(lines), len(lines[-1]) + 1
    gap = "\n\n" if lines[-1] else "\n"
    return Fix(title, Span(document.path, *end, *end), f"{gap}{statement_text(test)}\n")
