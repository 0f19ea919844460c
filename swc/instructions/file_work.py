"""Tells work on the project's files from work that the agent can do in its reply."""

import re

from swc.instructions import words
from swc.instructions.clauses import Clause
from swc.instructions.sentences import Token
from swc.instructions.things import Thing, Work, thing_at

_PROSE_FILE = re.compile(r"\.(?:md|rst|txt|json|csv)$", re.IGNORECASE)
_PHRASAL = ("write down", "write up", "add up", "wrap up", "make up", "make out", "move up", "move down")
_PLAINLY_CHANGING = words.among("""
    write add update create remove delete change rename replace correct move insert append inline adjust
    amend simplify tidy clean bump migrate port reformat rework alter tweak extend introduce
    scaffold improve increase uncomment overwrite optimize optimise reorganize upgrade
""")
"""The other verbs often mean work on a reply: "Extract the function names", "Format code with backticks"."""
_OTHER_SENSES = words.among("""
    source column statement definition spec template flag body site call hint service client bug conflict api
    class method signature exception logic route feature parameter variable patch package loop algorithm
""")
"""Parts of a project that are also parts of a report or an argument."""
_WRITTEN_BY_HAND = words.among("""
    code test function method class module docstring import implementation helper readme changelog script fix
    handler parser logic assertion variable constant
""")
"""A command might change anything else: a schema, a route, the dependencies."""
_PLACES = words.CODE - words.among("bug feature conflict site source")
_PLANS = words.among("plan proposal approach suggestion recommendation requirement step decision request")


def on_files(clause: Clause, thing: Thing) -> Work | None:
    verb, head = clause.verb, thing.head
    if verb in words.READING:
        is_local = thing.path or head in words.FILES - {"source", "package", "repo", "repository"}
        return ("read", "") if is_local else None
    link = thing.after[0].word if thing.after else ""
    place = _place(thing.after)
    if verb in words.SAVING and (saved := _destination(thing)) is not None:
        return "change", saved
    if verb not in words.EDITING | words.CHANGING or not thing.tokens:
        return None
    if f"{verb} {clause.rest[0].word}" in _PHRASAL or (verb == "make" and link in ("a", "an")):
        return None
    # "Add file and line references".
    if len(thing.tokens) == 1 and thing.tokens[0].word in ("file", "function", "module", "code", "line"):
        return None
    if verb in ("make", "apply"):
        return _made(verb, thing, place)
    work = _on_a_file(verb, thing) if thing.path or head == "file" else _on_a_part(verb, thing, place)
    by_hand = verb in words.EDITING - {"patch", "fix", "repair"} or head in _WRITTEN_BY_HAND or thing.path
    return ("mend", work[1]) if work and work[0] == "change" and not by_hand else work


def _place(tokens: list[Token]) -> Thing:
    """Return the place that these start with, if any. "To cover a.py" is a purpose."""
    link = tokens[0].word if tokens else ""
    place = thing_at(
        tokens[1:] if link in ("in", "into", "to", "from", "under", "inside", "at", "as") else []
    )
    is_purpose = link == "to" and len(place.tokens) > 1 and place.tokens[0].word not in words.DETERMINERS
    return thing_at([]) if is_purpose else place


def _on_a_file(verb: str, thing: Thing) -> Work | None:
    if verb not in words.EDITING | _PLAINLY_CHANGING:
        return None
    # A file that exists is added to something else: a list, a commit.
    if verb in ("add", "append", "insert") and thing.tokens[0].word != "a":
        return None
    if verb in ("delete", "remove", "rename", "move"):
        return "remove", thing.path
    is_new = verb == "create" or (verb in ("add", "write") and "new" in [each.word for each in thing.tokens])
    return "create" if is_new else "change", thing.path


def _on_a_part(verb: str, thing: Thing, place: Thing) -> Work | None:
    head = thing.head
    if head in words.TEXT and not (verb == "implement" and head in _PLANS):
        return None
    in_project = bool(place.path) or place.head in _PLACES
    if in_project and thing.after[0].word == "from":
        in_project = verb in ("remove", "delete", "move")
    if verb in words.EDITING:
        return _edited(verb, thing, place, in_project)
    if verb in ("resolve", "correct", "eliminate") and head in words.FAULTS | {"bug", "conflict"}:
        return ("mend", "") if head not in ("issue", "problem") else None
    if verb in ("revert", "undo"):
        return ("mend", "") if head in words.EDITS else None
    is_version = head in ("version", "number") and verb in ("bump", "increment", "upgrade", "pin")
    if is_version or (verb, head) == ("write", "fix"):
        return "change", place.path
    is_quoted = verb == "rename" and thing.tokens[-1].kind == "code"
    # A reply gains a column or a method more easily than it has one renamed.
    is_new = verb in ("write", "add", "create", "introduce", "insert", "append")
    is_code = head in words.CODE and not (head in _OTHER_SENSES and (is_new or head == "source"))
    is_placed = place.path or (in_project and verb in ("add", "remove", "delete"))
    if verb in _PLAINLY_CHANGING and (is_code or is_placed or is_quoted):
        return "change", place.path
    is_extracted = verb == "extract" and in_project and thing.after[0].word == "into"
    return ("change", place.path) if is_extracted else None


def _edited(verb: str, thing: Thing, place: Thing, in_project: bool) -> Work | None:
    """Judge a verb that means a change to files unless its object says otherwise."""
    if thing.head in words.CODE | {"line"} or thing.tokens[-1].kind == "code" or in_project:
        # What fails in one file, or is specified there, may be put right in another.
        is_there = verb != "implement" and thing.head in words.CODE - {"test"}
        return "change", place.path if is_there else ""
    # Text can be edited as well as code, so these need an object that is known.
    if verb in ("rewrite", "modify", "restructure", "edit"):
        return None
    is_marked = thing.tokens[0].word in (words.DETERMINERS | words.PRONOUNS) - {"your", "a", "an"}
    if is_marked or verb == "implement" or thing.head in words.FAULTS | words.EDITS:
        return "change" if verb in ("implement", "refactor") else "mend", ""
    return None


def _made(verb: str, thing: Thing, place: Thing) -> Work | None:
    said = [token.word for token in thing.tokens]
    if "sure" in said or "certain" in said:
        return None
    if thing.head in words.EDITS:
        # A command can apply a patch, or a fix to a running system.
        return "change" if verb == "make" else "mend", place.path
    is_check = {"it", "them", *words.RUNNABLE} & set(map(words.singular, said[-2:-1]))
    return ("mend", "") if verb == "make" and said[-1] in ("pass", "green") and is_check else None


def _destination(thing: Thing) -> str | None:
    """Return the file that something is to be put in: its path, or "" if it is only called a file."""
    for index, token in enumerate(thing.after[:12]):
        if token.word in words.SUBORDINATORS and thing.head != "what":
            break
        if token.word not in ("to", "into", "in", "as", "under"):
            continue
        place = _place(thing.after[index:])
        # "A summary of the changes to a.py" and "the bugs in a.py" name a topic, not a destination.
        is_prose = bool(_PROSE_FILE.search(place.path))
        if index > 0 and not (
            is_prose and token.word in ("to", "into") and thing.after[index - 1].word[-1:] != "s"
        ):
            continue
        if place.path and (is_prose or token.word != "in"):
            return place.path
        is_a_file = place.head == "file" and place.tokens[0].word == "a"
        if is_a_file or place.head in ("disk", "changelog", "readme"):
            return ""
    return None
