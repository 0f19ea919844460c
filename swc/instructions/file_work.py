"""Tells work on the project's files from work that the agent can do in its reply."""

import re

from swc.instructions import words
from swc.instructions.clauses import Clause
from swc.instructions.sentences import Token
from swc.instructions.things import Thing, Work, thing_at

_PROSE_FILE = re.compile(r"\.(?:md|rst|txt|json|csv)$", re.IGNORECASE)
_PHRASAL = ("write down", "write up", "add up", "wrap up", "make up", "make out", "move up", "move down")
_HANDLING = words.among("write add move introduce append create generate wrap extend convert")
_PLANS = words.among("plan proposal approach suggestion recommendation requirement step decision request")


def on_files(clause: Clause, thing: Thing) -> Work | None:
    verb, head = clause.verb, thing.head
    if verb in words.READING:
        return ("read", "") if thing.path or head in words.FILES else None
    link = thing.after[0].word if thing.after else ""
    place = thing_at(thing.after[1:] if link in ("in", "into", "to", "from", "under", "inside", "at") else [])
    if place.head in words.TEXT and not place.path:
        return None
    if verb in words.SAVING and (saved := _destination(thing)) is not None:
        return "change", saved
    if verb not in words.EDITING | words.CHANGING or not thing.tokens:
        return None
    if verb in words.CHANGING and _is_figurative(clause, thing, place):
        return None
    if thing.path or head in ("file", "folder", "directory"):
        return _on_a_file(verb, thing, place)
    if verb in ("make", "apply"):
        return _made(verb, thing, place)
    return _on_a_part(verb, thing, place)


def _is_figurative(clause: Clause, thing: Thing, place: Thing) -> bool:
    """Tell whether a verb with many senses has another one here, though its object sounds like code."""
    if f"{clause.verb} {clause.rest[0].word}" in _PHRASAL or _ends_in_text(thing.after):
        return True
    if thing.head in ("bug", "conflict", "call", "service", "client") and clause.verb in _HANDLING:
        return not (place.path or place.head in words.CODE)
    link = thing.after[0].word if thing.after else ""
    # "Make each fix a separate item", and "Move the file to the top".
    goes_elsewhere = link == "to" and place.tokens and place.tokens[0].word in words.DETERMINERS
    exists = thing.tokens[0].word in ("the", "this", "that", "each", "every", "any", "it", "them")
    if goes_elsewhere and exists and clause.verb in _HANDLING:
        return not (place.path or place.head in words.CODE | words.RUNNABLE | {"project", "root"})
    return clause.verb == "make" and link in ("a", "an")


def _ends_in_text(tokens: list[Token]) -> bool:
    """Tell whether the clause ends as "... from your list" does, however long the object before that."""
    for index, token in list(enumerate(tokens))[-4:-1]:
        if token.word in ("from", "to", "into") and tokens[index + 1].word in words.DETERMINERS:
            return thing_at(tokens[index + 1 :]).head in words.TEXT
    return False


def _on_a_file(verb: str, thing: Thing, place: Thing) -> Work | None:
    if verb in ("make", "address", "set", "sort", "put", "drop", "resolve", "document", "comment", "extract"):
        return None
    if verb in ("delete", "remove", "rename", "move"):
        return "remove", thing.path
    is_new = verb == "create" or (verb in ("add", "write") and "new" in [each.word for each in thing.tokens])
    return "create" if is_new else "change", thing.path if verb != "apply" else place.path


def _on_a_part(verb: str, thing: Thing, place: Thing) -> Work | None:
    head, first = thing.head, thing.tokens[0]
    if head in words.TEXT and not (verb == "implement" and head in _PLANS) and not place.path:
        return None
    in_project = bool(place.path) or place.head in words.CODE - {"bug", "feature", "conflict", "site"}
    is_code = head in words.CODE or (thing.tokens[-1].kind == "code" and verb in words.EDITING | {"rename"})
    if verb in words.EDITING:
        if is_code or in_project:
            return "change", place.path
        is_marked = first.word in (words.DETERMINERS | words.PRONOUNS) - {"your", "a", "an"}
        # Text can be rewritten as well as code, so these need an object that is known.
        if verb in ("rewrite", "modify", "restructure") or (verb == "edit" and head in words.PRONOUNS):
            return None
        if is_marked or verb == "implement" or head in words.FAULTS | words.EDITS:
            return "change" if verb in ("implement", "refactor", "edit") else "mend", ""
        return None
    if verb in ("address", "resolve", "correct", "eliminate") and head in words.FAULTS | {"bug", "conflict"}:
        return ("mend", "") if verb != "address" else None
    # These verbs often mean work done in the head: "Extract the function names", "Sort the tests by age".
    if verb in words.among("sort set put address document comment resolve merge drop") or head in words.TEXT:
        return None
    if verb in ("revert", "undo"):
        return ("mend", "") if head in words.EDITS else None
    if verb == "split":
        return ("change", "") if head in ("class", "function", "method", "module") else None
    if verb == "extract":
        return ("change", "") if in_project and thing.after[0].word == "into" else None
    is_version = head in ("version", "number") and verb in ("bump", "increment", "upgrade", "pin")
    is_new_code = head == "fix" and verb == "write"
    return ("change", place.path) if is_code or in_project or is_version or is_new_code else None


def _made(verb: str, thing: Thing, place: Thing) -> Work | None:
    said = [token.word for token in thing.tokens]
    if "sure" in said or "certain" in said:
        return None
    if thing.head in words.EDITS:
        # A fix or a change can also be applied to a running system.
        is_edit = verb == "make" or thing.head in ("patch", "edit", "diff") or place.head in words.CODE
        return "change" if is_edit or place.path else "mend", place.path
    return ("mend", "") if verb == "make" and said[-1] in ("pass", "green") and len(said) > 1 else None


def _destination(thing: Thing) -> str | None:
    """Return the file that something is to be put in: its path, or "" if it is only called a file."""
    for index, token in enumerate(thing.after[:12]):
        if token.word in words.SUBORDINATORS and thing.head != "what":
            break
        if token.word not in ("to", "into", "in", "as", "under"):
            continue
        place = thing_at(thing.after[index + 1 :])
        # "A summary of the changes to a.py" and "the bugs in a.py" name a topic, not a destination.
        is_prose = bool(_PROSE_FILE.search(place.path))
        if index > 0 and not (
            is_prose and token.word in ("to", "into") and thing.after[index - 1].word[-1:] != "s"
        ):
            continue
        if place.path and (is_prose or token.word != "in"):
            return place.path
        is_a_file = place.head == "file" and (token.word != "in" or place.tokens[0].word == "a")
        if is_a_file or place.head in ("disk", "changelog", "readme"):
            return ""
    return None
