"""Whether a state admits some call that a proof's subject matches, or some edit that fires an interrupt."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from swc.verify.calls.globs import find_name, fresh_letter
from swc.verify.calls.judging import ALLOW, ASK, decision_on, freedom, rules_of
from swc.verify.calls.paths import SCRATCH, SITE, Either, find_path
from swc.verify.calls.ways import Way, changing_ways, filesystem_tools, reading_ways, sets, way_of
from swc.verify.report import Undecided
from swc_runtime.engine.automaton import Interrupt, Rule, State
from swc_runtime.engine.effects import Effects
from swc_runtime.engine.patterns import PathSet
from swc_runtime.engine.permissions import EVERYWHERE, Permissions, admits_calls, names, path_set
from swc_runtime.engine.tools import BUILT_IN, EDITORS, acts_like, always_passes, canonical

_OUTSIDE = PathSet(("//*",))


def example(state: State, subject: Rule, *, unasked: bool = False) -> str | None:
    """Return a call that `subject` matches and the state allows or, unless `unasked`, asks about."""
    if always_passes(subject.tool):
        return subject.tool
    return _example(rules_of(state), subject, ALLOW if unasked else ASK) if admits_calls(state) else None


def is_editing(subject: Rule) -> bool:
    return acts_like(subject.tool) in EDITORS


def firing_edit(state: State, interrupts: Sequence[Interrupt], name: str) -> str | None:
    """Return an edit that the state permits, and that fires the interrupt `name` and no earlier one."""
    return _firing_edit(rules_of(state), tuple(interrupts), name) if admits_calls(state) else None


def firing(interrupts: Sequence[Interrupt], name: str | None) -> tuple[tuple[Either, ...], Either]:
    """Return the sets that a path must be in, and those it must not, to fire `name`, or with None nothing."""
    earlier: list[PathSet] = []
    for interrupt in interrupts:
        paths = path_set(interrupt.patterns, SITE, False)
        if interrupt.name == name:
            return ((paths,),), (*earlier, SCRATCH)
        earlier.append(paths)
    return (), (*earlier, SCRATCH)


def confirmed(is_so: bool, call: str) -> str:
    if not is_so:
        raise Undecided(f"the patterns suggest {call}, but the judge decides otherwise")
    return call


@lru_cache(maxsize=4096)
def _firing_edit(rules: Permissions, interrupts: tuple[Interrupt, ...], name: str) -> str | None:
    within, without = firing(interrupts, name)
    for way in changing_ways(rules):
        path = _admitted(rules, way, ASK, within, without, scratch=False)
        if path is not None:
            return confirmed(decision_on(rules, way.effects(path), interrupts).fires == name, way.text(path))
    return None


@lru_cache(maxsize=4096)
def _example(rules: Permissions, subject: Rule, least: int) -> str | None:
    if "*" not in subject.tool:
        return _example_of_tool(rules, subject, least)
    tools = [tool for tool in (*BUILT_IN, *filesystem_tools(rules)) if names(subject, tool)]
    found = (_example(rules, subject._replace(tool=tool), least) for tool in tools)
    return _example_of_name(rules, subject, least) or next(filter(None, found), None)


def _example_of_tool(rules: Permissions, subject: Rule, least: int) -> str | None:
    tool = canonical(subject.tool)
    if tool == "Bash":
        return _example_of_command(rules, subject.scopes or ("*",), least)
    own = way_of(tool)
    if own is None or (acts_like(tool) == "Glob" and not subject.scopes):
        return subject.tool if freedom(rules, Effects(tool, site=SITE)) >= least else None
    ways: Iterator[Way] = iter([own])
    if tool == "Read":
        ways = reading_ways(rules)
    elif tool in EDITORS:
        ways = (way for way in changing_ways(rules) if tool == "Edit" or way.how == "write")
    for way in ways:
        path = _path_for(rules, way, subject, least)
        if path is not None:
            return confirmed(freedom(rules, way.effects(path)) >= least, way.text(path))
    return None


def _example_of_command(rules: Permissions, texts: tuple[str, ...], least: int) -> str | None:
    if rules.gate("Bash")[0] == "deny" or (least == ALLOW and rules.gate("Bash")[0] == "ask"):
        return None
    from swc.verify.calls.commands import command_text, effects_of, find_command
    from swc_runtime.engine.entries import parse_entry

    if "*" in texts and freedom(rules, effects_of(("ls",))) >= least:
        return command_text(("ls",))
    found = (find_command(rules, parse_entry(text), least) for text in texts)
    return next(map(command_text, filter(None, found)), None)


def _example_of_name(rules: Permissions, subject: Rule, least: int) -> str | None:
    """Find a tool that swc knows only by name."""
    allow, ask, deny = (
        [canonical(rule.tool).lower() for rule in lines if not rule.scopes] for lines in rules.lines
    )
    glob = canonical(subject.tool)
    letter = fresh_letter((*allow, *ask, *deny, glob))
    for granted in allow if least == ALLOW else (*allow, *ask):
        name = find_name(glob, granted, (*deny, *(ask if least == ALLOW else ())), letter)
        if name is not None and freedom(rules, Effects(name, site=SITE)) >= least:
            return name
    return None


def _path_for(rules: Permissions, way: Way, subject: Rule, least: int) -> str | None:
    wanted = path_set(subject.scopes, SITE, True) if subject.scopes else EVERYWHERE
    path = _admitted(rules, way, least, ((wanted,),), (SCRATCH,), scratch=False)
    if path is not None or not subject.scopes:
        return path
    # Scratch space counts only for a subject that names it.
    named = path_set(subject.scopes, SITE, False)
    path = _admitted(rules, way, least, ((named,), (SCRATCH,)), (), scratch=True)
    if path is None and _depends_on_site(rules, way, named, least):
        raise Undecided("whether these paths outside the project overlap depends on where the project is")
    return path


def _depends_on_site(rules: Permissions, way: Way, named: PathSet, least: int) -> bool:
    """Tell whether a grant and the subject reach outside from different places, as `~/` and `../` do."""

    def anchors(either: Either) -> set[object]:
        outside = (
            p.segments
            for each in either
            for p in each.patterns
            if p.segments[0] == () and len(p.segments) > 1
        )
        return {segments[1] if segments[1] and segments[1][0] == "<" else "/" for segments in outside}

    access = way.access(rules, False)
    granted = anchors(tuple(each for each in sets(access.granted) if each is not EVERYWHERE))
    if not (granted and anchors((named,)) and len(granted | anchors((named,))) > 1):
        return False
    barred = (*sets(access.denied), *(sets(access.asked) if least == ALLOW else ()))
    is_open = way.freedom(rules) >= least
    return is_open and find_path(((named,), (_OUTSIDE,)), barred, to_change=way.how != "read") is not None


def _admitted(
    rules: Permissions, way: Way, least: int, within: tuple[Either, ...], without: Either, *, scratch: bool
) -> str | None:
    if way.freedom(rules) < least:
        return None
    granted, asked, denied = map(sets, way.access(rules, scratch))
    barred = (*without, *denied, *(asked if least == ALLOW else ()))
    return find_path((*within, granted), barred, to_change=way.how != "read")
