"""Adding, renaming and deleting states."""

from collections.abc import Iterator
from typing import Literal

from swc.diagnostics import Span
from swc.editing.draft import CannotEdit, Draft, Splice, spliced
from swc.syntax import tree
from swc.syntax.phrases import PROOF_WORDS, TARGET_WORDS, name_text
from swc_runtime.engine.loading import FAILURES


def add_state(text: str, name: str, kind: Literal["state", "final", "failure"] = "state") -> str:
    draft = Draft(text)
    _check_free(draft.file, name)
    return draft.insert(None, tree.State(kind, tree.Name(name)))


def rename_state(text: str, state: str, name: str) -> str:
    return spliced(text, renaming(Draft(text).file, state, name))


def delete_state(text: str, state: str) -> str:
    """Remove a state and the plain lines that lead to it.

    A proof, test, interrupt, call or fork that names it stays, as an error, for the author to think over.
    """
    draft = Draft(text)
    doomed: list[tree.Statement] = [draft.state(state)]
    for statement in draft.file.statements:
        if statement is not doomed[0]:
            nodes = statement.rules if isinstance(statement, tree.State) else (statement,)
            doomed += [node for node in nodes if _leads_to(node) == state]
    return draft.rewrite((node, None) for node in doomed)


def start_in(text: str, state: str) -> str:
    draft = Draft(text)
    start = tree.Start(draft.state(state).name)
    written = draft.find(None, tree.Start)
    return draft.rewrite([(written[0], start)]) if written else draft.insert(None, start)


def renaming(file: tree.File, old: str, new: str) -> list[Splice]:
    """Give the splices that rename a state and leave the meaning alone. Raises `CannotEdit`."""
    declared = [node for node in file.statements if isinstance(node, tree.State) and node.name.text == old]
    if not declared:
        raise CannotEdit(f"no state is named `{old}`")
    if new == old:
        return []
    _check_free(file, new)
    proofs = [node for node in file.statements if isinstance(node, tree.Prove)]
    if any(name.text == new for proof in proofs for name in _subjects(proof)):
        raise CannotEdit(f"a proof already means something else by `{new}`")
    splices = [
        Splice(name.span, name_text(new, reserved)) for name, reserved in mentions(file) if name.text == old
    ]
    state = declared[0]
    if state.kind == "final" and (old in FAILURES) != (new in FAILURES):
        if new in FAILURES:
            raise CannotEdit(f"an end named `{new}` is a failure, and `{old}` is a success")
        start = state.span
        splices.append(Splice(Span(*start[:3], start.line, start.column + len("final")), "failure"))
    if old == "failed":
        # A call or fork with no `else` goes to the state of that name.
        for node in tree.walk(file):
            if isinstance(node, tree.Call | tree.Fork) and node.otherwise is None:
                end = Span(node.span.file, *node.span[3:], *node.span[3:])
                splices.append(Splice(end, f" else {name_text(new)}"))
    return splices


def mentions(file: tree.File) -> Iterator[tuple[tree.Name, tuple[str, ...]]]:
    """Yield each name that may be a state's, declarations too, with the keywords reserved in its place."""
    for node in tree.walk(file):
        names: tuple[object, ...] = ()
        reserved: tuple[str, ...] = ()
        match node:
            case (
                tree.State(name=name) | tree.Start(name) | tree.Otherwise(name) | tree.Interrupt(target=name)
            ):
                names = (name,)
            case tree.On():
                names, reserved = (node.target,), TARGET_WORDS
            case tree.Call() | tree.Fork():
                names = (node.then, node.otherwise)
            case tree.Branch():
                names = (node.start, node.final)
            case tree.Prove():
                names, reserved = tuple(_subjects(node)), PROOF_WORDS
            case tree.Send() | tree.Attempt() | tree.Answer():
                names, reserved = (node.to,), ("refused",)
        yield from ((each, reserved) for each in names if isinstance(each, tree.Name))


def _subjects(proof: tree.Prove) -> list[tree.Name]:
    return [
        each.name for each in (proof.subject, proof.other) if isinstance(each, tree.Tool) and not each.scopes
    ]


def _leads_to(node: tree.Statement) -> str | None:
    if isinstance(node, tree.On | tree.Otherwise) and isinstance(node.target, tree.Name):
        return node.target.text
    return node.state.text if isinstance(node, tree.Start) else None


def _check_free(file: tree.File, name: str) -> None:
    if not name.strip():
        raise CannotEdit("a state needs a name")
    if any(isinstance(node, tree.State) and node.name.text == name for node in file.statements):
        raise CannotEdit(f"there is already a state named `{name}`")
