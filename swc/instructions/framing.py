"""Tells whether a sentence speaks to the agent about the present state, given what introduces it."""

from collections.abc import Collection

from swc.instructions import cues, words
from swc.instructions.sentences import Sentence, Token, tokens_of


def introduces_a_report(tokens: list[Token], elsewhere: Collection[str]) -> bool:
    """Tell whether what follows is told of something else, as after "The job does three things"."""
    said = [token.word for token in tokens if token.kind != "mark"]
    is_title = len(tokens) <= 3 and tokens[-1].kind == "word"
    points_on = is_title or tokens[-1].word == ":" or cues.POINTS_ON.search(spoken(tokens))
    is_statement = said and said[0] not in words.VERBS | words.FILLERS
    return bool(points_on and is_statement) and not introduces_orders(tokens, elsewhere)


def spoken(tokens: list[Token]) -> str:
    """Put tokens in the form that `cues` match."""
    return " ".join(
        spoken(tokens_of(token.text[1:-1])) if token.kind == "aside" else token.word or "_"
        for token in tokens
    )


def is_direct(sentence: Sentence, said: str) -> bool:
    """Tell whether this is English, no question, and about the present state."""
    if sentence.tokens[-1].word == "?" or cues.NOT_NOW.search(said):
        return False
    return not any(
        token.word in words.OTHER_LANGUAGES
        or (token.kind == "word" and max(token.word, default="") > "\u024f")
        for token in sentence.tokens
    )


def introduces_orders(lead: list[Token], elsewhere: Collection[str]) -> bool:
    """Tell whether what stands under this heading, label or lead-in is still for the agent to do now."""
    said = [token.word for token in lead if token.kind != "mark"]
    if cues.NOT_NOW.search(spoken(lead)) or any(token.text in elsewhere for token in lead):
        return False
    # "Phase 2" may well be another state.
    if said[:1] == ["phase"]:
        return False
    said = [word for word in said if not word.isdigit()]
    return cues.ANNOUNCING.issuperset(said) or (
        said[0] in words.EDITING and said[1:2] in ([], ["the"], ["it"])
    )
