"""Tells what work an imperative asks for, from its verb and its object."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from swc.instructions import cues, words
from swc.instructions.clauses import Clause, read
from swc.instructions.file_work import on_files
from swc.instructions.framing import spoken
from swc.instructions.named_work import named
from swc.instructions.outside_work import in_a_shell, on_the_web
from swc.instructions.tails import suits
from swc.instructions.things import FILE_WORK, Kind, Thing, Work, thing_at

_MARKERS = words.DETERMINERS | words.PRONOUNS | {"only", "just", "out"}
_RARELY_NOUNS = words.among(
    "run rerun re-run fix add write implement refactor remove delete install create push search"
)
_DELIVERING = words.among("write produce output give return present create make prepare provide offer")
_PROPOSALS = words.among(
    "plan proposal outline recommendation suggestion advice design review table feedback"
)
_FAULTS_OF_PROSE = words.among("error issue problem typo conflict defect logic")
_WORKED_ON = words.CODE | words.FAULTS | words.EDITS | words.TEXT | {"branch", ""}


class Order(NamedTuple):
    """Work that the text from `start` to `end` asks for.

    `detail` is the path to `change`, `create` or `remove`, if one is named; the `command`, `git` command,
    `script` or `tool`; or what to `run`: "tests", "lint" or nothing more exact. To `mend` may change no file.
    """

    kind: Kind
    detail: str
    start: int
    end: int


def orders(text: str, elsewhere: Collection[str] = ()) -> Iterator[Order]:
    """Yield what `text` plainly orders. `elsewhere` names the events and the other states."""
    clauses, said = read(text, elsewhere)
    no_edits, no_runs = cues.NO_EDITS.search(said), cues.NO_RUNS.search(said)
    on_words = cues.OWN_WORDS.search(said)
    proposals = [clause.start for clause in clauses if _proposes(clause)]
    for clause in clauses:
        rest = [token.word for token in clause.rest]
        if (words.NEGATIONS | {"zero"}).intersection(rest[:1]) or "would" in rest:
            continue
        # Beside a proposal, only "Plan the change, then implement it" goes on from words to deeds.
        acts = clause.verb in words.EDITING | {"make", "apply"}
        advises = no_edits or (proposals and not (acts and proposals[-1] < clause.start))
        works = named(clause) or _implied(clause)
        kinds = {kind for kind, _ in works}
        meant = {
            kind for kind in kinds if suits(clause, kind) and not (no_runs and kind in ("run", "script"))
        }
        if meant and cues.AT_RUN_TIME.search(spoken(clause.rest)):
            meant &= {"change", "mend"}
        for kind, detail in works:
            is_saved = bool(detail) and clause.verb in words.SAVING - {"add"}
            is_advice = kind in FILE_WORK and not is_saved and (advises or (on_words and _is_vague(clause)))
            if kind in meant and not is_advice:
                yield Order(kind, detail, clause.start, clause.end)


def _is_vague(clause: Clause) -> bool:
    """Tell whether this mends something that prose can have as well as code."""
    head = _resolved(thing_at(clause.rest), clause).head
    is_code = head in (words.CODE | words.FAULTS) - _FAULTS_OF_PROSE
    return clause.verb in ("fix", "correct", "repair", "resolve", "patch", "eliminate") and not is_code


def _proposes(clause: Clause) -> bool:
    """Tell whether this asks for words about work, as "Suggest a fix" and "Produce a plan" do."""
    thing = thing_at(clause.rest)
    if clause.verb in words.SPEAKING and {"how", "would", "should"} & {each.word for each in clause.rest}:
        return True
    delivers = clause.verb in _DELIVERING and thing.head in _PROPOSALS and not thing.path
    return delivers or clause.verb in cues.PROPOSING


def _implied(clause: Clause) -> list[Work]:
    """Find the work that the verb and its object imply."""
    thing = _resolved(thing_at(clause.rest), clause)
    first = clause.rest[0] if clause.rest else None
    is_marked = first is None or first.kind != "word" or first.word in _MARKERS
    if not (is_marked or thing.path) and _may_be_a_noun(clause, thing):
        return []
    work = on_the_web(clause, thing) or in_a_shell(clause, thing) or on_files(clause, thing)
    return [work] if work else []


def _may_be_a_noun(clause: Clause, thing: Thing) -> bool:
    """Tell whether a verb with a bare object might be part of a compound noun."""
    # "Delete handlers need a lock", and "Patch notes live in docs/".
    if any(words.is_plural(token.word) for token in thing.tokens[:-1]):
        return True
    if clause.verb in words.NOUNS_TOO and thing.head not in _WORKED_ON:
        return True
    # "The diff and commit message", and "the create and delete handlers".
    last = clause.earlier[-1].word if len(clause.earlier) > 1 else ""
    pairs_up = last in words.VERBS and last not in words.CODE | words.FAULTS | words.TEXT
    return not clause.leads and (pairs_up or clause.verb not in _RARELY_NOUNS)


def _resolved(thing: Thing, clause: Clause) -> Thing:
    """Read "it" and "them" as the part of the project that was just named."""
    nouns = [words.singular(token.word) for token in clause.earlier]
    if (
        thing.head not in ("it", "them")
        or clause.verb in ("commit", "push")
        or words.TEXT.intersection(nouns)
    ):
        return thing
    meant = (noun for noun in reversed(nouns) if noun in words.CODE or noun == "line")
    return thing._replace(head=next(meant, thing.head).replace("line", "code"))
