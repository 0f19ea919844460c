"""Finds work that takes a shell or the web, where no command or tool is named."""

import re
from itertools import takewhile

from swc.instructions import words
from swc.instructions.clauses import Clause
from swc.instructions.things import Thing, Work, thing_at

_VCS_OBJECTS = (
    words.EDITS | words.FILES | words.among("work commit branch tag everything it them result test")
)
_PROJECT = words.among("project code crate binary package app application image workspace codebase")
_IN_GIT = words.among("origin remote main master branch repo repository github git upstream")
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


def on_the_web(clause: Clause, thing: Thing) -> Work | None:
    said = [token.word for token in takewhile(lambda each: each.word not in words.SUBORDINATORS, clause.rest)]
    if clause.verb in words.SEARCHING:
        where = re.search(
            r"(?:^|\bon )(?:the )?(?:web|internet)(?: for| to|$)|\bonline(?: for| to|$)", " ".join(said)
        )
        if where or (clause.verb == "google" and said[:1] and said[0] in words.DETERMINERS | {"for", "it"}):
            return "web", "WebSearch"
    if clause.verb in words.RUNNING | words.USING | {"do"} and "web search" in " ".join(said[:3]):
        return "web", "WebSearch"
    # "Fetch this address instead of that one" is about what the code fetches.
    if clause.verb in words.FETCHING | {"go"} and "instead" not in said:
        sources = [
            *thing.tokens[-1:],
            *(thing.after[1:2] if said[len(thing.tokens) :][:1] != ["for"] else ()),
        ]
        remote = clause.verb in ("fetch", "download", "visit", "browse", "scrape")
        if any(token.kind == "url" for token in sources):
            return "web", "WebFetch"
        if remote and words.WEB.intersection(said[-1:]):
            return "web", "WebFetch"
    return None


def in_a_shell(clause: Clause, thing: Thing) -> Work | None:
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
    # "Build a library" is to write one, and "Compile the docs you found" is to gather them.
    is_new = bool(thing.tokens) and thing.tokens[0].word in ("a", "an")
    if head in _SHELL_WORK.get(verb, ()) and not is_new and following not in ("of", "you"):
        return "run", "lint" if verb == "lint" else ""
    return None


def _to_run(clause: Clause, thing: Thing) -> Work | None:
    head = thing.head
    if clause.verb in ("start", "restart"):
        return ("run", "") if head == "server" else None
    said = " ".join(each.word for each in thing.tokens)
    if head in words.TESTS:
        return None if re.search("smell|sniff|litmus|thought", said) else ("run", "tests")
    if head in words.RUNNABLE or said.endswith(("the checks", "all checks")):
        return "run", "lint" if head in words.LINTERS else ""
    is_named = thing.path or [token.kind for token in thing.tokens] == ["code"]
    # A slash command is the host's.
    return ("script", thing.tokens[-1].text) if is_named and thing.tokens[0].text[:1] != "/" else None


def _goes_to_git(clause: Clause, thing: Thing) -> bool:
    """Tell "Push to origin" and a bare "Commit." from "Commit to one approach"."""
    if not clause.rest:
        return clause.leads
    place = thing_at(thing.after[1:]).head
    if thing.after and thing.after[0].word == "to":
        return place in _IN_GIT
    return not thing.tokens and place == "message"
