"""Claims, vars and evidence: their types, and what `set` may do to them."""

from typing import Any

from swc.mistakes.duplicate_name import duplicate
from swc.mistakes.type_mismatch import wrong_value
from swc.resolve.problems import Problems
from swc.syntax import tree
from swc.syntax.limits import MAX_COMMAND
from swc.syntax.pasted import lookalike
from swc_runtime.engine.automaton import Assignment, Datum
from swc_runtime.engine.values import Json
from swc_runtime.engine.wording import type_text

TYPES = {
    "claim": ("bool", "int", "number", "string", "any", "choice"),
    "var": ("bool", "int", "choice"),
    "evidence": ("bool", "int", "number", "string"),
}
_OTHER_SPELLINGS = {"boolean": "bool", "integer": "int", "float": "number", "str": "string", "text": "string"}
_HIGHEST_STATUS = 255
KINDS = {"claim": "a claim", "var": "a var", "evidence": "evidence"}


def datum_of(node: tree.Variable | tree.Evidence, problems: Problems) -> Datum | None:
    """Resolve a declaration. It gives None if its type is wrong, so that its uses stay quiet."""
    datum = _typed(node, problems)
    if datum is None:
        return None
    return (
        _measured(node, datum, problems) if isinstance(node, tree.Evidence) else _begun(node, datum, problems)
    )


def assignment_of(node: tree.Assignment, datum: Datum, problems: Problems) -> Assignment:
    name = node.name.text
    if datum.kind != "var":
        setter = "the agent" if datum.kind == "claim" else "its command"
        message = f"`{name}` is {KINDS[datum.kind]}, which only {setter} sets"
        problems.report("type-mismatch", node.name.span, message, "`set` changes only a `var`")
    elif node.op != "=" and datum.type != "int":
        message = f"`{node.op}` needs an int, but `{name}` is {type_text(datum)}"
        problems.report("type-mismatch", node.span, message, "give it a value with `=`")
    elif not datum.admits(node.value.value):
        problems.add(wrong_value(name, datum, node.value))
    return Assignment(name, node.op, _exact(datum, node.value.value))


def check_command(command: tree.Text, problems: Problems) -> None:
    """Check the command of evidence, or a scope of the shell."""
    if len(command.text) > MAX_COMMAND:
        message = f"this command has more than {MAX_COMMAND:,} characters"
        problems.report("too-large", command.span, message, "put it in a script")
    elif pasted := lookalike(command.text, is_command=True):
        problems.report("syntax", command.span, *pasted)


def _typed(node: tree.Variable | tree.Evidence, problems: Problems) -> Datum | None:
    kind = "evidence" if isinstance(node, tree.Evidence) else node.kind
    written = node.type or tree.Name("bool")
    name: Any = "choice" if isinstance(written, tree.Choice) else written.text
    allowed = [each for each in TYPES[kind] if each != "choice"]
    choice = ', or a choice such as `"low" | "high"`' if "choice" in TYPES[kind] else ""
    advice = f"{KINDS[kind]} may be {', '.join(f'`{each}`' for each in allowed)}{choice}"
    if isinstance(written, tree.Name) and (name not in TYPES["claim"] or name == "choice"):
        meant = _OTHER_SPELLINGS.get(name.lower())
        problems.undefined("type", written, allowed, f"write `{meant}`" if meant in allowed else advice)
        return None
    if name not in TYPES[kind]:
        described = "a choice" if name == "choice" else f"of type `{name}`"
        problems.report("type-mismatch", written.span, f"{KINDS[kind]} cannot be {described}", advice)
        return None
    options: dict[str, tree.Text] = {}
    for option in written.options if isinstance(written, tree.Choice) else ():
        if (first := options.setdefault(option.text, option)) is not option:
            problems.add(
                duplicate(f'the choice "{option.text}"', option.span, first.span, "keep one of them")
            )
    return Datum(kind, name, tuple(options))


def _begun(node: tree.Variable, datum: Datum, problems: Problems) -> Datum:
    if node.initial is None:
        if node.kind == "var":
            example = {"bool": "false", "int": "0"}.get(datum.type) or f'"{datum.choices[0]}"'
            message = f"the var `{node.name.text}` needs a starting value"
            problems.report("syntax", node.span, message, f"add one, such as `= {example}`")
        return datum
    if not datum.admits(node.initial.value):
        problems.add(wrong_value(node.name.text, datum, node.initial))
    return datum._replace(initial=_exact(datum, node.initial.value), starts_unset=False)


def _measured(node: tree.Evidence, datum: Datum, problems: Problems) -> Datum:
    exits: Any = 0 if node.exits is None else node.exits.value
    seconds: Any = None if node.seconds is None else node.seconds.value
    if not node.command.text.strip():
        message = f"the evidence `{node.name.text}` has no command"
        problems.report("type-mismatch", node.command.span, message, "an empty command would always succeed")
    check_command(node.command, problems)
    if node.exits is not None and datum.type != "bool":
        message = f"`exits` is for bool evidence, but `{node.name.text}` is {datum.type}"
        advice = "other evidence is read from the last line that a successful command prints"
        problems.report("type-mismatch", node.exits.span, message, advice)
    elif node.exits is not None and exits > _HIGHEST_STATUS:
        problems.report("type-mismatch", node.exits.span, f"an exit status is at most {_HIGHEST_STATUS}")
    if node.seconds is not None and seconds == 0:
        problems.report("type-mismatch", node.seconds.span, "a command needs at least 1 second")
    return datum._replace(command=node.command.text, exits=exits, seconds=seconds)


def _exact(datum: Datum, value: Json) -> Any:
    """An int may be written `1.0`, and the engine counts only with whole numbers."""
    return int(value) if datum.type == "int" and isinstance(value, float) and datum.admits(value) else value
