"""Tells what work an imperative asks for, from its verb and its object."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from swc.instructions import words
from swc.instructions.clauses import Clause, read
from swc.instructions.file_work import on_files
from swc.instructions.sentences import Token
from swc.instructions.things import ENDS_OBJECT, Kind, Thing, Work, thing_at
from swc_runtime.engine.tools import BUILT_IN, KNOWN_NAMES

_VCS_OBJECTS = (
    words.EDITS | words.FILES | words.among("work commit branch tag everything it them result test")
)
_MARKERS = words.DETERMINERS | words.PRONOUNS | {"only", "just", "out"}
_WORKED_ON = words.CODE | words.FAULTS | words.EDITS | words.TEXT | {"branch", ""}
_PROJECT = words.among(
    "project code crate binary package app application image workspace codebase library doc"
)
_GIT = {
    "commit": _VCS_OBJECTS,
    "push": _VCS_OBJECTS - {"it", "them", "code", "test"},
    "stage": words.EDITS | words.FILES,
    "stash": words.EDITS | {"work"},
    "tag": words.among("release commit"),
    "rebase": words.among("branch commit work"),
    "merge": words.among("branch"),
    "cherry-pick": words.among("commit fix"),
}
_SHELL_WORK = {
    "build": _PROJECT,
    "rebuild": _PROJECT,
    "compile": _PROJECT,
    "recompile": _PROJECT,
    "lint": _PROJECT | words.FILES | words.EDITS,
    "typecheck": _PROJECT | words.FILES,
    "type-check": _PROJECT | words.FILES,
    "clone": words.among("repository repo"),
    "install": words.among("dependency package requirement dep library tool toolchain"),
    "deploy": _PROJECT | words.among("build service release change version fix it"),
    "publish": words.among("package crate release image wheel"),
}


class Order(NamedTuple):
    """Work that the text from `start` to `end` asks for.

    `detail` is the path to `change`, `create` or `remove`, if one is named; the `command`, `git` command or
    `tool`; or what to `run`: "tests", "lint" or nothing more exact. To `mend` may take no change to a file.
    """

    kind: Kind
    detail: str
    start: int
    end: int


def orders(text: str, elsewhere: Collection[str] = ()) -> Iterator[Order]:
    """Yield what `text` plainly orders. `elsewhere` names the events and the other states."""
    clauses, forbids_edits = read(text, elsewhere)
    for clause in clauses:
        if clause.rest and clause.rest[0].word in words.NEGATIONS | {"zero"}:
            continue
        for kind, detail in _named(clause) or _implied(clause):
            if not (forbids_edits and kind in ("change", "mend")):
                yield Order(kind, detail, clause.start, clause.end)


def _named(clause: Clause) -> list[Work]:
    """Find the commands and tools that the clause says to work with."""
    runs = clause.verb in words.RUNNING - {"start", "restart", "trigger"}
    expects = runs or clause.verb in words.USING
    if clause.verb in words.SPEAKING | words.SUPPOSING:
        return []
    found: list[Work] = []
    tokens = clause.rest
    for index, token in enumerate(tokens):
        following = tokens[index + 1].word if index + 1 < len(tokens) else ""
        if token.word in words.SUBORDINATORS | words.NEGATIONS | {"without", "instead", "like", "as", "than"}:
            break
        if token.word in ("with", "using", "via"):
            # In "Replace `npm ci` with `npm install`" and "calls made with `curl`", nothing is to be run.
            about = (words.CHANGING | words.SEARCHING | {"compare", "review", "identify", "locate"}) - {
                "format",
                "reformat",
                "generate",
                "regenerate",
                "check",
            }
            describes = index > 0 and tokens[index - 1].word.endswith(("ed", "run", "built", "made"))
            expects = not describes and (
                clause.verb not in about or _tool_among(tokens[index + 1 : index + 3])
            )
        elif expects and (tool := _tool(token, following)):
            found.append(("tool", tool))
        elif (expects or (runs and token.kind == "aside")) and (
            command := _command(tokens, index, said_to_run=runs and index == 0)
        ):
            found.append(("command", command))
            if token.kind == "word":
                break
        elif token.word not in ("the", "following", "this", "these", "command", "commands"):
            expects = False
    return found


def _tool_among(tokens: list[Token]) -> bool:
    return any(
        _tool(token, following.word) for token, following in pairwise([*tokens, *tokens[-1:]])
    ) and not any(token.kind == "code" for token in tokens)


def _tool(token: Token, following: str) -> str:
    name = token.text
    if token.word in ("shell", "terminal") and following in ("to", "tool"):
        return "Bash"
    if re.fullmatch(r"mcp__\w[\w-]*", name):
        return name
    if following == "tool":
        return next((each for each in KNOWN_NAMES if each.lower() == name.lower()), "")
    stands_alone = not following or following in ENDS_OBJECT
    return name if stands_alone and name in (*BUILT_IN, "MultiEdit", "NotebookEdit") else ""


def _command(tokens: list[Token], index: int, *, said_to_run: bool) -> str:
    token = tokens[index]
    if token.kind == "word":
        if token.text not in words.PROGRAMS or token.text in ("python", "node", "bash", "go"):
            return ""
        rest = takewhile(lambda each: each.kind == "word" and each.word not in ENDS_OBJECT, tokens[index:])
        return " ".join(each.text for each in rest)
    text = token.text[1:-1] if token.kind == "aside" else token.text
    if token.kind == "aside" and not re.fullmatch("`[^`]+`", text):
        return ""
    text = text.strip("`").removeprefix("$ ")
    program = text.partition(" ")[0]
    if program in words.PROGRAMS or program.startswith("./"):
        return text
    # A lone word might be a test, a target or a script, which some allowed command runs.
    is_line = token.kind == "code" and " " in text and re.fullmatch(r"[a-z][\w-]*", program)
    return text if said_to_run and is_line else ""


def _implied(clause: Clause) -> list[Work]:
    """Find the work that the verb and its object imply."""
    thing = _resolved(thing_at(clause.rest), clause)
    first = clause.rest[0] if clause.rest else None
    is_marked = first is None or first.kind != "word" or first.word in _MARKERS
    # In "the build and test scripts" or "the diff and commit message", the second verb is a noun.
    surely_a_verb = words.among(
        "run rerun re-run fix add write implement refactor remove delete install create"
    )
    if not (clause.leads or is_marked or thing.path or clause.verb in surely_a_verb | {"search", "push"}):
        return []
    if not (is_marked or thing.path) and clause.verb in words.NOUNS_TOO and thing.head not in _WORKED_ON:
        return []
    if not is_marked and any(_is_plural(token.word) for token in thing.tokens[:-1]):
        return []
    work = _on_the_web(clause, thing) or _in_a_shell(clause, thing) or on_files(clause, thing)
    return [work] if work else []


def _is_plural(word: str) -> bool:
    """A bare plural with more words after it is a subject: "Delete handlers need a lock"."""
    return words.singular(word) != word and words.singular(word) in words.NOUNS


def _resolved(thing: Thing, clause: Clause) -> Thing:
    """Read "it" and "them" as the part of the project that was just named."""
    nouns = [words.singular(token.word) for token in clause.earlier]
    if thing.head not in ("it", "them") or clause.verb in _GIT or words.TEXT.intersection(nouns):
        return thing
    meant = (noun for noun in reversed(nouns) if noun in words.CODE or noun == "line")
    return thing._replace(head=next(meant, thing.head).replace("line", "code"))


def _on_the_web(clause: Clause, thing: Thing) -> Work | None:
    said = [token.word for token in takewhile(lambda each: each.word not in words.SUBORDINATORS, clause.rest)]
    if clause.verb in words.SEARCHING:
        where = re.search(
            r"(?:^|\bon )(?:the )?(?:web|internet)(?: for| to|$)|\bonline(?: for| to|$)", " ".join(said)
        )
        if where or (clause.verb == "google" and said[:1] and said[0] in words.DETERMINERS | {"for", "it"}):
            return "web", "WebSearch"
    if clause.verb in words.RUNNING | words.USING | {"do"} and "web search" in " ".join(said[:3]):
        return "web", "WebSearch"
    if clause.verb in words.FETCHING | {"go"}:
        sources = [*thing.tokens, *(thing.after[1:2] if said[len(thing.tokens) :][:1] != ["for"] else ())]
        remote = clause.verb in ("fetch", "download", "visit", "browse", "scrape")
        if any(token.kind == "url" for token in sources) or (remote and thing.head in words.PAGES):
            return "web", "WebFetch"
        if remote and words.WEB.intersection(said[-1:]):
            return "web", "WebFetch"
    return None


def _in_a_shell(clause: Clause, thing: Thing) -> Work | None:
    verb, head = clause.verb, thing.head
    following = thing.after[0].word if thing.after else ""
    if verb in ("spawn", "launch", "start", "use", "dispatch") and head in ("subagent", "sub-agent"):
        return "tool", "Agent"
    if verb in words.RUNNING:
        return _to_run(clause, thing)
    if verb in _GIT and following not in ("to", "back") and head in _GIT[verb]:
        return "git", "git add" if verb == "stage" else f"git {verb}"
    if not thing.tokens and (verb, following) in (("rebase", "onto"), ("rebase", "on"), ("deploy", "to")):
        return ("git", "git rebase") if verb == "rebase" else ("run", "")
    if verb in ("commit", "push") and _goes_to_git(clause, thing):
        return "git", f"git {verb}"
    if verb in ("create", "make", "open") and head in ("commit", "branch", "tag", "pr", "request"):
        if head == "pr" or [token.word for token in thing.tokens[-2:]] == ["pull", "request"]:
            return ("git", "gh pr create") if thing.tokens[0].word == "a" else None
        return ("git", f"git {head}") if verb != "open" and head != "request" else None
    if head in _SHELL_WORK.get(verb, ()):
        return "run", "lint" if verb == "lint" else ""
    return None


def _to_run(clause: Clause, thing: Thing) -> Work | None:
    head = thing.head
    if clause.verb in ("start", "restart"):
        return ("run", "") if head in ("server", "container", "app", "application") else None
    if head in words.TESTS and not {"smell", "sniff", "litmus", "thought"} & {
        each.word for each in thing.tokens
    }:
        return "run", "tests"
    if head in words.RUNNABLE or [each.word for each in thing.tokens[-2:]] in (
        ["the", "checks"],
        ["all", "checks"],
    ):
        return "run", "lint" if head in words.LINTERS else ""
    is_named = thing.path or [token.kind for token in thing.tokens] == ["code"]
    # `ls` and `rg` need no shell, and a slash command is the host's.
    return ("run", "named " + thing.tokens[-1].text) if is_named and thing.tokens[0].text[:1] != "/" else None


def _goes_to_git(clause: Clause, thing: Thing) -> bool:
    """Tell "Push to origin" and a bare "Commit." from "Commit to one approach"."""
    if not clause.rest:
        return clause.leads
    place = thing_at(thing.after[1:]).head
    if thing.after and thing.after[0].word == "to":
        return place in words.among("origin remote main master branch repo repository github git upstream")
    return not thing.tokens and place == "message"
