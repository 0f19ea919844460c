"""The formatter, which reads its own output back before anyone else sees it."""

from swc.diagnostics import Diagnostic, Span
from swc.syntax import tree
from swc.syntax.parser import parse
from swc.syntax.printer import print_file
from swc_runtime.engine.wording import plain


class FormatterFault(Exception):
    """Formatting would have changed the file's meaning or comments. This is a bug in swc."""


def format_text(text: str, file: str) -> tuple[str, list[Diagnostic]]:
    """Give `text` in the one style, with line feeds. Text that does not parse comes back as it is."""
    before, diagnostics = parse(text, file)
    if diagnostics:
        return text, diagnostics
    formatted = print_file(before, plain(text).split("\n"))
    if formatted != text:
        after, diagnostics = parse(formatted, file)
        if any(diagnostic.code == "too-large" for diagnostic in diagnostics):
            message = "formatting would take this file past a limit of size or nesting"
            return text, [Diagnostic("too-large", Span(file, 1, 1, 1, 1), message, diagnostics[-1].help)]
        if diagnostics or essence(after) != essence(before):
            raise FormatterFault(f"formatting would change what {file} says; please report this as a bug")
    return formatted, []


def essence(file: tree.File) -> tuple[object, list[str]]:
    """Give what a file says, and its comments, without their layout."""
    return _without_spans(file.statements), [comment.text for comment in file.comments]


def _without_spans(part: object) -> object:
    if type(part) is tuple:
        return [_without_spans(item) for item in part]
    if isinstance(part, tree.Value):
        return repr(part.value)  # Python holds `true` equal to `1`.
    return (type(part), _without_spans(part[:-1])) if isinstance(part, tuple) else part
