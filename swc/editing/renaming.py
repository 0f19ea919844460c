"""Renaming anything that a file declares, in every file that names it."""

from collections import Counter
from collections.abc import Mapping, Sequence

from swc.editing import states
from swc.editing.draft import CannotEdit, Splice, spliced
from swc.editing.names import Mention, Root, occurrences
from swc.resolve.loader import Unreadable
from swc.sources import Sources, compile_file
from swc.syntax.literals import quote
from swc.syntax.phrases import PROOF_WORDS, name_text
from swc_runtime.engine.tools import acts_like

_NAMESPACES = ({"datum", "guard"}, {"tool", "tool set"})


def check_renamable(wanted: Mention, root: Root) -> None:
    if root.scope.is_json:
        raise CannotEdit("names in JSON cannot be changed here; `swc import` turns it into .sw")
    if wanted.kind == "tool":
        raise CannotEdit(f"`{wanted.name}` is a tool, which its host names")


def renaming(wanted: Mention, new: str, roots: Sequence[Root], overlays: Mapping[str, str]) -> list[Splice]:
    """Give the splices that change a name and no meaning. Raises `CannotEdit`."""
    if not new.strip():
        raise CannotEdit("a name cannot be empty")
    if new == wanted.name:
        return []
    mentions, seeing = occurrences(wanted, roots)
    json = {root.file for root in roots if root.scope.is_json}
    if any(each.owner in json and each.declares for each in mentions if each.owner == wanted.owner):
        raise CannotEdit(f"`{wanted.name}` is declared in JSON, where it cannot be changed from here")
    splices = {Splice(each.span, _spelling(each, new)) for each in mentions}
    for root in seeing:
        _check_free(wanted, new, root)
        if any(each.kind == "state" and each.declares and each.span.file == root.file for each in mentions):
            splices.update(states.renaming(root.whole, wanted.name, new))
    chosen = sorted(each for each in splices if each.span.file not in json)
    _check_result(chosen, seeing, overlays)
    return chosen


def _spelling(mention: Mention, new: str) -> str:
    if mention.quoted:
        return quote(new)
    return name_text(new, PROOF_WORDS if mention.kind == "tool set" else mention.reserved)


def _check_free(wanted: Mention, new: str, root: Root) -> None:
    rivals = next((each for each in _NAMESPACES if wanted.kind in each), {wanted.kind})
    taken = next((each for each in root.mentions if each.name == new and each.kind in rivals), None)
    if taken is not None:
        raise CannotEdit(f"`{new}` is already used, on line {taken.span.line} of {taken.span.file}")
    if wanted.kind == "tool set" and acts_like(new):
        raise CannotEdit(f"`{new}` is a tool's name")


def _check_result(splices: Sequence[Splice], roots: Sequence[Root], overlays: Mapping[str, str]) -> None:
    """Compile all that is affected, before and after, and refuse an edit that would break any of it."""
    sources = Sources(overlays)
    files = {each.span.file for each in splices}
    for library in sources.standard_libraries():
        if sources.standard(library).file in files:
            raise CannotEdit(f"this name is part of `{library}`, which comes with swc")
    try:
        edited = {
            file: spliced(sources.read(file).text, (each for each in splices if each.span.file == file))
            for file in files
        }
        for root in roots:
            before = compile_file(root.file, sources, verify=False).diagnostics
            if garbled := next((each for each in before if each.code == "syntax"), None):
                raise CannotEdit(f"mend line {garbled.span.line} of {garbled.span.file} first")
            after = compile_file(root.file, Sources({**overlays, **edited}), verify=False).diagnostics
            more = Counter(each.code for each in after) - Counter(each.code for each in before)
            for each in after:
                if each.code in more and (each.severity == "error" or each.code == "unresolved-call"):
                    raise CannotEdit(f"that would break {root.file}: {each.message}")
    except Unreadable as error:
        raise CannotEdit(str(error)) from error
