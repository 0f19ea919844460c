"""Tells what work an imperative asks for, from its verb and its object."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple, TypeAlias

from swc.instructions import words
from swc.instructions.clauses import Clause, read
from swc.instructions.sentences import Token
from swc_runtime.engine.tools import BUILT_IN, KNOWN_NAMES

Kind: TypeAlias = Literal[
    "change", "mend", "create", "remove", "read", "run", "command", "git", "tool", "web"
]

_EXTENSIONS = words.among("""py pyi js jsx ts tsx mjs rs go java kt rb php c h cc cpp cs swift sh sql html css json
    yaml yml toml ini cfg lock xml csv md rst txt log env proto tf sw""")
_PROSE_FILE = re.compile(r"\.(?:md|rst|txt|json|csv)$", re.IGNORECASE)
_PRODUCTS = words.among("node.js next.js vue.js react.js three.js d3.js express.js")
_FOLDERS = words.among("src lib test tests docs doc app config scripts db pkg cmd internal")
_ENDS_OBJECT = words.PREPOSITIONS | words.SUBORDINATORS | words.PARTICLES | {"named", "called", "containing"}
_VCS_OBJECTS = (
    words.EDITS | words.FILES | words.among("work commit branch tag everything it them result test")
)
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


class _Object(NamedTuple):
    """A noun phrase: its last word in the singular, the path that it names, and the tokens after it."""

    tokens: list[Token]
    head: str
    path: str
    after: list[Token]


_Work: TypeAlias = tuple[Kind, str]


def orders(text: str, elsewhere: Collection[str] = ()) -> Iterator[Order]:
    """Yield what `text` plainly orders. `elsewhere` names the events and the other states."""
    clauses, forbids_edits = read(text, elsewhere)
    for clause in clauses:
        if clause.rest and clause.rest[0].word in words.NEGATIONS | {"zero"}:
            continue
        for kind, detail in _named(clause) or _implied(clause):
            if not (forbids_edits and kind in ("change", "mend")):
                yield Order(kind, detail, clause.start, clause.end)


def _named(clause: Clause) -> list[_Work]:
    """Find the commands and tools that the clause says to work with."""
    runs = clause.verb in words.RUNNING - {"start", "restart", "trigger"}
    expects = runs or clause.verb in words.USING
    if clause.verb in words.SPEAKING | words.SUPPOSING:
        return []
    found: list[_Work] = []
    tokens = clause.rest
    for index, token in enumerate(tokens):
        following = tokens[index + 1].word if index + 1 < len(tokens) else ""
        if token.word in words.SUBORDINATORS | words.NEGATIONS | {"without", "instead", "like", "as", "than"}:
            break
        if token.word in ("with", "using", "via"):
            # In "Replace `npm ci` with `npm install`" and "calls made with `curl`", nothing is to be run.
            about = words.CHANGING | words.SEARCHING | {"compare", "review", "identify", "locate"}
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
    if re.fullmatch(r"mcp__\w[\w-]*", name):
        return name
    if following == "tool":
        return next((each for each in KNOWN_NAMES if each.lower() == name.lower()), "")
    stands_alone = not following or following in _ENDS_OBJECT
    return name if stands_alone and name in (*BUILT_IN, "MultiEdit", "NotebookEdit") else ""


def _command(tokens: list[Token], index: int, *, said_to_run: bool) -> str:
    token = tokens[index]
    if token.kind == "word":
        if token.text not in words.PROGRAMS or token.text in ("python", "node", "bash", "go"):
            return ""
        rest = takewhile(lambda each: each.kind == "word" and each.word not in _ENDS_OBJECT, tokens[index:])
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


def _implied(clause: Clause) -> list[_Work]:
    """Find the work that the verb and its object imply."""
    thing = _object(clause.rest)
    first = clause.rest[0] if clause.rest else None
    is_marked = first is None or first.kind != "word" or first.word in words.DETERMINERS | words.PRONOUNS
    # In "the build and test scripts" or "the diff and commit message", the second verb is a noun.
    surely_a_verb = words.among(
        "run rerun re-run fix add write implement refactor remove delete install create"
    )
    if not (clause.leads or is_marked or thing.path or clause.verb in surely_a_verb | {"search", "push"}):
        return []
    work = _on_the_web(clause, thing) or _in_a_shell(clause, thing) or _on_files(clause, thing)
    return [work] if work else []


def _object(tokens: list[Token]) -> _Object:
    start = 1 if tokens and tokens[0].word in ("up", "out", "off", "down", "only") else 0
    if [token.word for token in tokens[start : start + 2]] in (["all", "of"], ["each", "of"], ["one", "of"]):
        start += 2
    end = start
    for token in tokens[start:]:
        known = end > start and words.singular(tokens[end - 1].word) in words.CODE | words.FAULTS | words.TEXT
        trails = known and (token.word.endswith(("ed", "ing", "ly")) or token.word in ("found", "shown"))
        opens = end > start and token.word in words.DETERMINERS and tokens[end - 1].word != "all"
        modifies = end > start and tokens[end - 1].word in words.DETERMINERS and token.word in words.PARTICLES
        ends = (
            token.word in _ENDS_OBJECT
            and not modifies
            and not (end == start and token.word in words.PRONOUNS)
        )
        if ends or trails or opens or token.kind == "aside":
            break
        end += 1
    phrase = tokens[start:end]
    nouns = [words.singular(token.word) for token in phrase if token.word and not _path(token)]
    head = " ".join(nouns[-2:])
    head = "test" if head == "test case" else "test" if head == "test coverage" else head.rpartition(" ")[2]
    path = next(filter(None, map(_path, phrase)), "")
    return _Object(
        phrase, head, path if head in words.FILES or (phrase and _path(phrase[-1])) else "", tokens[end:]
    )


def _path(token: Token) -> str:
    text = token.text
    if token.kind in ("url", "aside", "mark") or " " in text or text.lower() in _PRODUCTS:
        return ""
    in_folder = "/" in text and (text.endswith("/") or text.partition("/")[0] in _FOLDERS)
    return text if in_folder or ("." in text and text.rpartition(".")[2] in _EXTENSIONS) else ""


def _on_the_web(clause: Clause, thing: _Object) -> _Work | None:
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


def _in_a_shell(clause: Clause, thing: _Object) -> _Work | None:
    verb, head = clause.verb, thing.head
    following = thing.after[0].word if thing.after else ""
    if verb in ("spawn", "launch", "start", "use", "dispatch") and head in ("subagent", "sub-agent"):
        return "tool", "Agent"
    if verb in words.RUNNING:
        return _to_run(clause, thing)
    if verb in _GIT and following not in ("to", "back") and head in _GIT[verb]:
        return "git", "git add" if verb == "stage" else f"git {verb}"
    if verb in ("commit", "push") and _goes_to_git(clause, thing):
        return "git", f"git {verb}"
    if verb in ("create", "make", "open") and head in ("commit", "branch", "tag", "pr", "request"):
        if head == "pr" or [token.word for token in thing.tokens[-2:]] == ["pull", "request"]:
            return ("git", "gh pr create") if thing.tokens[0].word == "a" else None
        return ("git", f"git {head}") if verb != "open" and head != "request" else None
    if head in _SHELL_WORK.get(verb, ()):
        return "run", "lint" if verb == "lint" else ""
    return None


def _to_run(clause: Clause, thing: _Object) -> _Work | None:
    head = thing.head
    if clause.verb in ("start", "restart"):
        return ("run", "") if head in ("server", "container", "app", "application") else None
    if head in words.TESTS and not {"smell", "sniff", "litmus", "thought"} & {
        each.word for each in thing.tokens
    }:
        return "run", "tests"
    if head in words.RUNNABLE:
        return "run", "lint" if head in words.LINTERS else ""
    is_named = thing.path or [token.kind for token in thing.tokens] == ["code"]
    # `ls` and `rg` need no shell, and a slash command is the host's.
    return ("run", "named " + thing.tokens[-1].text) if is_named and thing.tokens[0].text[:1] != "/" else None


def _goes_to_git(clause: Clause, thing: _Object) -> bool:
    """Tell "Push to origin" and a bare "Commit." from "Commit to one approach"."""
    if not clause.rest:
        return clause.leads
    place = _object(thing.after[1:]).head
    if thing.after and thing.after[0].word == "to":
        return place in words.among("origin remote main master branch repo repository github git upstream")
    return not thing.tokens and place == "message"


def _on_files(clause: Clause, thing: _Object) -> _Work | None:
    verb, head = clause.verb, thing.head
    if verb in words.READING:
        return ("read", "") if thing.path or head in words.FILES else None
    link = thing.after[0].word if thing.after else ""
    place = _object(thing.after[1:] if link in ("in", "into", "to", "from", "under", "inside", "at") else [])
    if place.head in words.TEXT and not place.path:
        return None
    if verb in words.SAVING and (saved := _destination(thing)) is not None:
        return "change", saved
    if verb not in words.EDITING | words.CHANGING or not thing.tokens:
        return None
    if thing.path or head in ("file", "folder", "directory"):
        return _on_a_file(verb, thing, place)
    if verb in ("make", "apply"):
        return _made(verb, thing, place)
    return _on_a_part(verb, thing, place)


def _on_a_file(verb: str, thing: _Object, place: _Object) -> _Work | None:
    if verb in ("make", "address", "set", "sort", "put", "drop", "resolve", "document", "comment", "extract"):
        return None
    if verb in ("delete", "remove", "rename", "move"):
        return "remove", thing.path
    is_new = verb == "create" or (verb in ("add", "write") and "new" in [each.word for each in thing.tokens])
    return "create" if is_new else "change", thing.path if verb != "apply" else place.path


def _on_a_part(verb: str, thing: _Object, place: _Object) -> _Work | None:
    head, first = thing.head, thing.tokens[0]
    if head in words.TEXT and verb != "implement" and not place.path:
        return None
    in_project = bool(place.path) or place.head in words.CODE - {"bug", "feature", "conflict", "site"}
    is_code = head in words.CODE or (thing.tokens[-1].kind == "code" and verb in words.EDITING | {"rename"})
    if verb in words.EDITING:
        if is_code or in_project:
            return "change", place.path
        is_marked = first.word in (words.DETERMINERS | words.PRONOUNS) - {"your"}
        if verb in ("edit", "rewrite", "modify", "restructure") and first.word in words.PRONOUNS:
            return None
        if is_marked or head in words.FAULTS | words.EDITS:
            return "change" if verb in ("implement", "refactor", "edit") else "mend", ""
        return None
    if verb in ("address", "resolve", "correct", "eliminate") and head in words.FAULTS | {"bug", "conflict"}:
        return ("mend", "") if verb != "address" else None
    # These verbs often mean work done in the head: "Extract the function names", "Sort the tests by age".
    if (
        verb in words.among("sort set put address document comment resolve split merge drop")
        or head in words.TEXT
    ):
        return None
    if verb == "extract":
        return ("change", "") if in_project and thing.after[0].word == "into" else None
    is_version = head in ("version", "number", "dependency") and verb in (
        "bump",
        "increment",
        "upgrade",
        "pin",
    )
    is_new_code = head == "fix" and verb == "write"
    return ("change", place.path) if is_code or in_project or is_version or is_new_code else None


def _made(verb: str, thing: _Object, place: _Object) -> _Work | None:
    said = [token.word for token in thing.tokens]
    if "sure" in said or "certain" in said:
        return None
    if thing.head in words.EDITS:
        # A fix or a change can also be applied to a running system.
        is_edit = verb == "make" or thing.head in ("patch", "edit", "diff") or place.head in words.CODE
        return "change" if is_edit or place.path else "mend", place.path
    return ("mend", "") if verb == "make" and said[-1] in ("pass", "green") and len(said) > 1 else None


def _destination(thing: _Object) -> str | None:
    """Return the file that something is to be put in: its path, or "" if it is only called a file."""
    for index, token in enumerate(thing.after[:12]):
        if token.word in words.SUBORDINATORS:
            break
        if token.word not in ("to", "into", "in", "as", "under"):
            continue
        place = _object(thing.after[index + 1 :])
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
