"""The object of a verb, and the kinds of work that a verb and its object can mean."""

import re
from typing import Literal, NamedTuple, TypeAlias

from swc.instructions import words
from swc.instructions.sentences import Token

Kind: TypeAlias = Literal[
    "change", "mend", "create", "remove", "read", "run", "script", "command", "git", "tool", "web"
]
Work: TypeAlias = tuple[Kind, str]
FILE_WORK = ("change", "mend", "create", "remove")

_EXTENSIONS = words.among("""
    py pyi js jsx ts tsx mjs rs go java kt rb php c h cc cpp cs swift sh sql html css json yaml yml toml
    ini cfg lock xml csv md rst txt log env proto tf sw
""")
_TRAILING = re.compile(r"\w{3,}(?:ed|ing|ly)|used|found|shown|three|four|five|ten|several|\d+")
_PRODUCTS = words.among("node.js next.js vue.js react.js three.js d3.js express.js")
_FOLDERS = words.among("src lib test tests docs doc app config scripts db pkg cmd internal")
_COMPOUNDS = {
    "test case": "test",
    "test coverage": "test",
    "null check": "code",
    "bound check": "code",
    "return type": "code",
    "error message": "code",
    "changelog entry": "changelog",
    "print statement": "code",
    "debug statement": "code",
    "import statement": "code",
    "log statement": "code",
    "function body": "code",
    "call site": "code",
    "type hint": "code",
    "feature flag": "code",
    "race condition": "bug",
    "bug fix": "fix",
    "package version": "code",
}
ENDS_OBJECT = words.PREPOSITIONS | words.SUBORDINATORS | words.PARTICLES | {"named", "called", "containing"}


class Thing(NamedTuple):
    """A noun phrase: its last word in the singular, the path that it names, and the tokens after it."""

    tokens: list[Token]
    head: str
    path: str
    after: list[Token]


def thing_at(tokens: list[Token]) -> Thing:
    start = 1 if tokens and tokens[0].word in ("up", "out", "off", "down", "only", "just") else 0
    if [token.word for token in tokens[start : start + 2]] in (["all", "of"], ["each", "of"], ["one", "of"]):
        start += 2
    end = start
    for token in tokens[start:]:
        known = end > start and (
            words.singular(tokens[end - 1].word) in words.NOUNS or _path(tokens[end - 1])
        )
        trails = known and _TRAILING.fullmatch(token.word) and token.word not in words.CODE
        opens = (
            end > start and token.word in words.DETERMINERS and tokens[end - 1].word not in words.DETERMINERS
        )
        modifies = end > start and tokens[end - 1].word in words.DETERMINERS and token.word in words.PARTICLES
        ends = (
            token.word in ENDS_OBJECT and not modifies and not (end == start and token.word in words.PRONOUNS)
        )
        if ends or trails or opens or token.kind == "aside":
            break
        end += 1
    phrase = tokens[start:end]
    nouns = [words.singular(token.word) for token in phrase if token.word and not _path(token)]
    head = _COMPOUNDS.get(" ".join(nouns[-2:]), nouns[-1] if nouns else "")
    path = next(filter(None, map(_path, phrase)), "")
    return Thing(
        phrase, head, path if head in words.FILES or (phrase and _path(phrase[-1])) else "", tokens[end:]
    )


def _path(token: Token) -> str:
    text = token.text
    if token.kind in ("url", "aside", "mark") or " " in text or text.lower() in _PRODUCTS:
        return ""
    in_folder = "/" in text and (text.endswith("/") or text.partition("/")[0] in _FOLDERS)
    return text if in_folder or ("." in text and text.rpartition(".")[2] in _EXTENSIONS) else ""
