"""Finds the clauses that tell the agent to do something here and now.

A sentence is cut at its commas and conjunctions and walked once. A prohibition, a condition, a report of
someone's words or a move to another state silences what it could govern.
"""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from swc.instructions import cues, words
from swc.instructions.framing import introduces_a_report, introduces_orders, is_direct, spoken
from swc.instructions.sentences import Token, sentences
from swc.instructions.things import thing_at

_GERUNDS = {
    stem + "ing": verb for verb in words.VERBS for stem in (verb, verb.removesuffix("e"), verb + verb[-1])
}

_NAMING_AN_EVENT = words.among("use call choose pick report move switch enter after")

_Mood: TypeAlias = Literal["fresh", "chain", "loose", "statement", "silent"]
"""What the next part of a sentence can be.

- fresh: an imperative may start.
- chain: one has, and another may follow.
- loose: a bare `and` may continue a clause inside that one, so only `then` or a stop starts another.
- statement: only `so` or a stop starts one.
- silent: only a stop does.
"""


class Clause(NamedTuple):
    """An imperative, from `start` to `end` of the text.

    `leads` tells that no other comes before it, and `earlier` is what "it" or "them" can refer to.
    """

    verb: str
    rest: list[Token]
    start: int
    end: int
    leads: bool
    earlier: list[Token]


class Reading(NamedTuple):
    """`said` is the whole text, in the form that `cues` match."""

    clauses: list[Clause]
    said: str


class _Part(NamedTuple):
    """A stretch of a sentence, and the commas and conjunctions that come before it."""

    joints: frozenset[str]
    tokens: list[Token]


def read(text: str, elsewhere: Collection[str]) -> Reading:
    """Find the imperatives of `text`. `elsewhere` names the events and the other states."""
    clauses: list[Clause] = []
    whole = []
    moved_on = quoting = False
    keeps_orders: dict[int, bool] = {}
    for sentence in sentences(text):
        said = spoken(sentence.tokens)
        whole.append(f"{said} .")
        if cues.TAKES_BACK.search(said):
            clauses.clear()
        for lead in sentence.under:
            if lead[0].start not in keeps_orders:
                keeps_orders[lead[0].start] = introduces_orders(lead, elsewhere)
        parts = _parts(sentence.tokens)
        follows = moved_on and said.startswith(("then", "there", "next", "after", "once", "from there"))
        moved_on = follows or any(_leaves(part.tokens, elsewhere) for part in parts)
        is_heard = not (follows or quoting) and all(keeps_orders[lead[0].start] for lead in sentence.under)
        if is_heard and is_direct(sentence, said):
            clauses += _imperatives(parts, elsewhere)
        quoting = quoting or introduces_a_report(sentence.tokens, elsewhere)
    return Reading(clauses, " ".join(whole))


def _parts(tokens: list[Token]) -> list[_Part]:
    parts, joints = [], {"."}
    for token in tokens:
        if token.word in cues.JOINTS:
            joints.add(token.word)
            continue
        if joints:
            parts.append(_Part(frozenset(joints), []))
            joints = set()
        parts[-1].tokens.append(token)
    return parts


def _imperatives(parts: list[_Part], elsewhere: Collection[str]) -> Iterator[Clause]:
    mood: _Mood = "fresh"
    edge = _Part(frozenset("."), [])
    for before, part, after in zip([edge, *parts], parts, [*parts[1:], edge], strict=False):
        tokens = _without_preamble(part.tokens)
        said = [token.word for token in tokens]
        is_mapped = (part.joints | after.joints) & cues.MAPS
        if is_mapped or _leaves(tokens, elsewhere) or cues.CONDITION.search(spoken(part.tokens)):
            return
        mood = _mood_after(mood, part)
        if mood == "loose" and said[:2] in (["fix", "it"], ["fix", "them"]):
            mood = "chain"
        if not tokens or mood in ("silent", "statement", "loose"):
            continue
        imperative = _is_imperative(tokens)
        is_label = ":" in after.joints or (after.joints & cues.DASHES and not imperative and len(said) <= 2)
        if is_label and not (imperative and said[0] in words.RUNNING | words.USING):
            if not introduces_orders(part.tokens, elsewhere) and not cues.LEADS_ON.fullmatch(" ".join(said)):
                return
            if len(tokens) == 1:
                continue
        if not imperative:
            mood = _mood_of_other(mood, tokens, after, elsewhere)
            continue
        if "or" not in part.joints | after.joints and not _qualifies(after):
            yield from _clauses(tokens, before, after, leads=mood == "fresh")
        mood = _mood_of_imperative(said)


def _mood_after(mood: _Mood, part: _Part) -> _Mood:
    first = part.tokens[0].word
    if part.joints & cues.STOPS:
        return mood if mood == "silent" and ":" in part.joints else "fresh"
    if mood == "silent":
        return "fresh" if "but" in part.joints or first in ("instead", "just") else mood
    if mood == "statement":
        return "fresh" if "so" in part.joints or cues.OBLIGATION.match(spoken(part.tokens[:9])) else mood
    return "chain" if mood == "loose" and "then" in part.joints else mood


def _mood_of_other(mood: _Mood, tokens: list[Token], after: _Part, elsewhere: Collection[str]) -> _Mood:
    said = [token.word for token in tokens]
    if said[:2] in (["don't", "just"], ["not", "just"], ["don't", "only"], ["not", "only"]):
        return "fresh"
    names_elsewhere = said[0] != "before" and any(token.text in elsewhere for token in tokens)
    if words.NEGATIONS.intersection(said[:3]) or names_elsewhere:
        return "silent"
    if said[0] in ("once", "when", "after") and not cues.WITHIN_STATE.match(" ".join(said)):
        return "silent"
    if (
        mood == "fresh"
        and (said[0] in cues.OPENERS or said[0] in _GERUNDS)
        and not words.FINITE & {*said[1:2]}
    ):
        return mood if _sets_the_scene(said, after) else "silent"
    if mood == "chain" and not words.FINITE.union(words.SUBORDINATORS).intersection(said):
        return mood
    return "statement"


def _sets_the_scene(opening: list[str], after: _Part) -> bool:
    """Tell "In a.py, add a test" from "In your plan, add a test" and "In the Makefile, run the tests"."""
    place = words.singular(opening[-1])
    if opening[0] not in ("in", "inside", "within", "for", "as") or place in cues.HERE:
        return True
    edits = any(token.word in words.EDITING | words.CHANGING for token in after.tokens[:1])
    return place not in words.TEXT and (edits or opening[0] == "for")


def _mood_of_imperative(said: list[str]) -> _Mood:
    """Tell whether the next bare verb is another order, or could continue a clause inside this one."""
    if said[0] in words.SUPPOSING | cues.PROPOSING - {"plan"} or words.NEGATIONS.intersection(said):
        return "silent"
    talks = said[0] in words.SPEAKING or words.TEXT.intersection(map(words.singular, said[1:]))
    for word, following in pairwise([*said[1:], ""]):
        # A bare verb cannot continue "a test that fails".
        if word in ("that", "which") and following.endswith("s") and said[1] in words.DETERMINERS:
            continue
        if word in words.MODALS | {"how", "whether", "sure", "they", "we", "who", "which"}:
            return "silent"
        if word == "that" and following:
            return "silent"
        if word == "to" and following in words.VERBS:
            return "silent" if talks or said[1] in ("a", "an") or following in cues.SCRIPTED else "loose"
        if word in ("why", "what", "where", "when", "whenever"):
            return "silent" if said[0] in words.SPEAKING else "loose"
    return "chain"


def _clauses(tokens: list[Token], before: _Part, after: _Part, *, leads: bool) -> Iterator[Clause]:
    verb, rest = tokens[0].word, tokens[1:]
    if after.tokens and ":" in after.joints and after.tokens[0].kind == "code":
        rest = [*rest, *after.tokens]
    elif not rest and "and" in after.joints and after.tokens[0].word in words.VERBS:
        # "Write and run the tests": the two verbs share an object.
        rest = after.tokens[1:]
    elif after.tokens and after.tokens[0].kind == "code" and rest and rest[-1].kind == "code":
        rest = [*rest, *after.tokens[:1]]
    elif _continues_object(rest, after):
        rest = [*rest, *after.tokens]
    end = (rest or tokens)[-1].end
    yield Clause(verb, rest, tokens[0].start, end, leads, before.tokens)
    if verb in words.SPEAKING | words.SUPPOSING:
        return
    for index, (token, following) in enumerate(pairwise(rest)):
        if token.word in words.SUBORDINATORS | words.NEGATIONS or token.word.endswith("ed"):
            return
        if token.word == "by" and following.word in _GERUNDS:
            yield Clause(
                _GERUNDS[following.word], rest[index + 2 :], following.start, end, True, rest[:index]
            )
            return


def _continues_object(rest: list[Token], after: _Part) -> bool:
    """Tell whether the object runs on past a joint, as in "Make small, safe edits"."""
    if not (0 < len(rest) <= 2 and after.tokens and after.joints <= {",", "and"}):
        return False
    last, following = rest[-1].word, after.tokens[0].word
    is_modifier = last.isalpha() and not last.endswith("s") and last not in words.PRONOUNS
    # "Write a migration and rollback plan".
    if last in words.NOUNS:
        return (
            is_modifier
            and len(after.tokens) > 1
            and thing_at(after.tokens).head in words.TEXT
            and (following not in words.DETERMINERS and after.tokens[1].word not in words.DETERMINERS)
        )
    starts_anew = following in words.VERBS | words.DETERMINERS | words.NEGATIONS | words.FILLERS
    return is_modifier and not starts_anew and not any(token.word in words.FINITE for token in after.tokens)


def _without_preamble(tokens: list[Token]) -> list[Token]:
    """Drop what may stand before an imperative: "now", "you must", "be sure to"."""
    index = 0
    while index < len(tokens):
        obligation = cues.OBLIGATION.match(spoken(tokens[index : index + 9]))
        if obligation:
            index += len(obligation[0].split())
        elif (
            tokens[index].word in words.FILLERS
            or tokens[index].kind == "aside"
            or _is_emphatic(tokens, index)
        ):
            index += 1
        else:
            break
    return _with_plain_verb(tokens[index:])


def _with_plain_verb(tokens: list[Token]) -> list[Token]:
    """Read "get rid of" as "remove"."""
    for length in (2, 3):
        if verb := words.PLAIN_VERBS.get(" ".join(token.word for token in tokens[:length])):
            return [tokens[0]._replace(word=verb), *tokens[length:]]
    return tokens


def _is_emphatic(tokens: list[Token], index: int) -> bool:
    return tokens[index].word == "do" and any(
        each.word in words.VERBS for each in tokens[index + 1 : index + 2]
    )


def _is_imperative(tokens: list[Token]) -> bool:
    """Tell "Edit the file" from "Edit tools are off"."""
    first, second = tokens[0].word, tokens[1].word if len(tokens) > 1 else ""
    if first not in words.VERBS:
        closed = (words.NEGATIONS, words.FINITE, words.SUBORDINATORS, words.DETERMINERS, cues.OPENERS)
        is_open = first.isalpha() and not any(first in each for each in closed)
        return is_open and second == "the" and not first.endswith(("s", "ed", "ing"))
    for token in tokens[1:]:
        if token.word in words.SUBORDINATORS or token.word == "sure":
            break
        if token.word in words.FINITE:
            return False
    return True


def _qualifies(part: _Part) -> bool:
    """Tell whether this part takes back the one before, as in "Fix it, if you can" and "Edit files: no"."""
    opening = spoken(_without_preamble(part.tokens)[:4])
    if cues.VETO.fullmatch(opening):
        return True
    return not part.joints & {"and", "then", ";", "."} and bool(cues.CONDITION.match(opening))


def _leaves(tokens: list[Token], elsewhere: Collection[str]) -> bool:
    """Tell whether this part moves the run on, so that what follows belongs to another state."""
    said = [token.word for token in _without_preamble(tokens)]
    if not said:
        return False
    if said[0] in words.LEAVING or said[:2] in (["go", "back"], ["move", "on"], ["go", "on"], ["go", "to"]):
        return not any(token.kind == "url" for token in tokens)
    named = any(
        token.text in elsewhere
        or token.word.endswith("_transition")
        or re.fullmatch("[A-Z_]{4,}", token.text)
        for token in tokens[1:]
    )
    return named and said[0] in _NAMING_AN_EVENT
