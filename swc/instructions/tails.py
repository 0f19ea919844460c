"""Holds what follows a verb's object against the work that the two suggest.

"Run the tests in the repository" orders a run, and "Run the tests in a fixture" orders none. A phrase that
says where or how must be one that is known to suit the work.
"""

from collections.abc import Iterator
from itertools import pairwise

from swc.instructions import words
from swc.instructions.clauses import Clause
from swc.instructions.things import FILE_WORK, Kind, Thing, thing_at

_WHERE = words.among("in into onto inside within from to under around")
_HOW = words.among("as by through via like")
_SHELL_PLACES = words.among("""
    root directory folder repo repository project package module file workspace worktree suite terminal shell
    container sandbox environment venv virtualenv background parallel mode order full isolation turn scratch
    origin remote main master branch upstream github git production staging registry npm pypi crates.io
    cluster lockfile completion end
""")
_FILE_PLACES = (
    words.CODE
    | words.RUNNABLE
    | words.among("project root place disk line top end bottom two cli worker source")
)
_SETTINGS = (".yml", ".yaml", ".toml", ".json", ".ini", ".cfg")
_SET_TO_A_VALUE = words.among("change rename bump update upgrade pin increment migrate port correct")
_MEANS = words.among("running executing using calling well usual")
_MEANS_OF_EDITING = words.among("adding editing changing removing updating replacing well usual")


def suits(clause: Clause, kind: Kind) -> bool:
    on_files = kind in FILE_WORK
    means = _MEANS_OF_EDITING if on_files else _MEANS
    for link, thing, is_near in _phrases(clause):
        first = thing.tokens[0].word if thing.tokens else ""
        if not is_near:
            fits = not _ends_elsewhere(clause.verb, link, thing, on_files)
        elif link in _HOW:
            fits = first in means or first.endswith("ed") or (link == "as" and bool(thing.path))
        elif thing.path or (thing.tokens and thing.tokens[-1].kind == "url"):
            # "Run the tests in ci.yml" is about what that file says.
            fits = on_files or kind == "read" or link != "in" or not thing.path.endswith(_SETTINGS)
        else:
            fits = _suits_files(clause.verb, link, thing) if on_files else _suits_tools(kind, link, thing)
        if not fits:
            return False
    return True


def _ends_elsewhere(verb: str, link: str, thing: Thing, on_files: bool) -> bool:
    """Tell whether a far phrase still places the work, as in "Remove files that are stale from the list"."""
    if link not in _WHERE or thing.after:
        return False
    if on_files:
        return verb in words.CHANGING - {"make", "apply"} and thing.head in words.TEXT
    return thing.head in ("dockerfile", "makefile", "script", "fixture", "code", "function")


def _suits_files(verb: str, link: str, thing: Thing) -> bool:
    programs = {token.text.partition(" ")[0] for token in thing.tokens} & words.PROGRAMS
    if link in ("with", "using") and programs:
        return False
    if verb in words.EDITING | {"make", "apply"}:
        # "Apply the fix from the plan" takes its lead from text, and changes none.
        return thing.head not in words.TEXT or link in ("from", "per", "with", "for")
    if thing.head in words.TEXT:
        return False
    # A quoted name after "to" can be a field of the event.
    is_quoted = link != "to" and [token.kind for token in thing.tokens] == ["code"]
    is_value = link in ("to", "from") and verb in _SET_TO_A_VALUE
    return link not in _WHERE or thing.head in _FILE_PLACES or is_quoted or is_value


def _suits_tools(kind: Kind, link: str, thing: Thing) -> bool:
    if kind == "tool":
        return True
    if kind in ("web", "read"):
        return kind == "web" or link != "on"
    if link in _WHERE:
        return thing.head in _SHELL_PLACES
    return link != "with" or thing.head not in ("subprocess", "mock", "user")


def _phrases(clause: Clause) -> Iterator[tuple[str, Thing, bool]]:
    """Yield each preposition, its object, and whether it comes before any other verb."""
    rest, is_near = clause.rest, True
    for index, (token, following) in enumerate(pairwise(rest)):
        before = rest[index - 1].word if index else ""
        if index and token.word in words.SUBORDINATORS:
            is_near = False
        if token.word not in words.PREPOSITIONS:
            continue
        thing = thing_at(rest[index + 1 : index + 12])
        opens_noun = following.word in words.DETERMINERS or thing.head in words.TEXT
        is_purpose = token.word == "to" and (following.word in words.VERBS or not opens_noun)
        # "The bug described in the ticket" only tells which bug.
        if is_purpose or before.endswith("ed") or before in ("according", "found", "shown", "given"):
            is_near = False
        else:
            yield token.word, thing, is_near
