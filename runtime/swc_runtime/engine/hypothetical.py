"""The effects of a call that is only written down, such as `Edit("a.py")`. It uses no disk or parser."""

import posixpath
import shlex
from collections.abc import Iterator, Sequence

from swc_runtime.engine.automaton import Rule
from swc_runtime.engine.effects import (
    SOMEWHERE,
    Change,
    Effect,
    Effects,
    Reading,
    Site,
    Unparseable,
    Variable,
)
from swc_runtime.engine.tools import EDITORS, READERS, acts_like


def imagine(call: Rule, site: Site = SOMEWHERE) -> Effects:
    """Each scope is a path, or one simple command. With none, the call is judged by its tool's name."""
    like = acts_like(call.tool)
    parts: list[Effect] = []
    for scope in call.scopes:
        if like in EDITORS:
            parts.append(Change(locate(scope, site), "edit" if like == "Edit" else "write"))
        elif like in READERS:
            parts.append(Reading(locate(scope, site), names_only=like == "Glob"))
        elif like == "Bash":
            parts += _text_effects(scope, site)
    return Effects(call.tool, tuple(parts), site)


def command_effects(words: Sequence[str], site: Site) -> Iterator[Effect]:
    """Yield a simple command, and its effects on the files that it names."""
    from swc_runtime.engine.programs.classify import classify

    usage = classify(words)
    yield usage.command
    if usage.opaque:
        yield Unparseable(usage.opaque)
    yield from map(Variable, usage.variables)
    for script, _ in usage.scripts:
        yield from _text_effects(script, site)
    for role, path in usage.paths:
        if role == "read":
            yield Reading(locate(path, site))
        elif role in ("edit", "write", "touch", "folder", "delete"):
            yield Change(locate(path, site), "edit" if role == "edit" else "write")
    for how, source, target in usage.transfers:
        yield Change(locate(source, site), "write") if how == "move" else Reading(locate(source, site))
        yield Change(locate(target, site), "write")


def _text_effects(text: str, site: Site) -> list[Effect]:
    try:
        return list(command_effects(shlex.split(text), site))
    except ValueError:
        return [Unparseable("a quote is not closed")]


def locate(text: str, site: Site) -> str:
    """Resolve a path by its text alone."""
    expanded = site.home + text[1:] if f"{text}/".startswith("~/") else text
    path = "/" + posixpath.normpath(posixpath.join(site.root, expanded)).lstrip("/")
    return path[len(site.root) + 1 :] if f"{path}/".startswith(f"{site.root}/") else path
