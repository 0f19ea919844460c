"""The ways to read or change a file: through a built-in tool, a filesystem MCP server or the shell."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from swc.verify.calls.globs import fresh_letter
from swc.verify.calls.judging import ALLOW, DENY, freedom
from swc.verify.calls.paths import SITE, Either, path_text
from swc_runtime.engine.automaton import Rule
from swc_runtime.engine.effects import Change, Command, Effect, Effects, Reading
from swc_runtime.engine.permissions import Access, How, Permissions, Scope
from swc_runtime.engine.tools import FILESYSTEM_TOOLS, acts_like, canonical
from swc_runtime.engine.wording import rule_text, value_text

_HOW: dict[str | None, How] = {
    "Read": "read",
    "Grep": "read",
    "Glob": "read",
    "Edit": "edit",
    "Write": "write",
}


class Way(NamedTuple):
    """A call that lacks only its path. For the shell, it has its `command`."""

    tool: str
    how: How
    command: Command | None = None

    def effects(self, path: str | None = None) -> Effects:
        parts: list[Effect] = [] if self.command is None else [self.command]
        if path is not None and self.how == "read":
            parts.append(Reading(path, names_only=acts_like(self.tool) == "Glob"))
        elif path is not None:
            parts.append(Change(path, "edit" if self.how == "edit" else "write"))
        return Effects(self.tool, tuple(parts), SITE)

    def access(self, rules: Permissions, scratch: bool) -> Access:
        return _access(rules, self, scratch)

    def freedom(self, rules: Permissions) -> int:
        """Judge the call before its path is known."""
        return _freedom(rules, self)

    def text(self, path: str) -> str:
        if self.command is None:
            return rule_text(Rule(self.tool, (path_text(path),)))
        words = " ".join((*self.command.spellings, self.command.words)[0])
        if self.how == "read" or self.command.kind == "files":
            return rule_text(Rule("Bash", (f"{words} {path_text(path)}",)))
        return f"{rule_text(Rule('Bash', (words,)))} changing {value_text(path_text(path))}"


@lru_cache(maxsize=4096)
def _access(rules: Permissions, way: Way, scratch: bool) -> Access:
    if way.command is None:
        return rules.access(way.tool, way.how, scratch)
    from swc_runtime.engine.commands import are_listed

    return rules.access(way.tool, way.how, scratch, are_listed(rules, [way.command]))


@lru_cache(maxsize=4096)
def _freedom(rules: Permissions, way: Way) -> int:
    return freedom(rules, way.effects())


def way_of(tool: str) -> Way | None:
    how = _HOW.get(acts_like(tool))
    return None if how is None else Way(tool, how)


def sets(scopes: tuple[Scope, ...]) -> Either:
    return tuple(dict.fromkeys(scope.paths for scope in scopes))


def reading_ways(*states: Permissions) -> Iterator[Way]:
    """Yield the ways to read a file's contents that the first state has. The rest may tell them apart."""
    yield from _tool_ways(states, ("Read", "Grep"))
    if states[0].gate("Bash")[0] != "deny":
        yield from _shell_readers(states[0])


def changing_ways(*states: Permissions) -> Iterator[Way]:
    """Yield the ways to change a file that the first state has. The rest may tell them apart."""
    if states[0].can_edit:
        yield from _tool_ways(states, ("Edit", "Write"))
        if states[0].shell != "none":
            yield from _shell_changers(states[0])


def listing_ways(*states: Permissions) -> Iterator[Way]:
    return _tool_ways(states, ("Glob",))


def filesystem_tools(*states: Permissions) -> list[str]:
    """Name each filesystem tool on each server that the rules could tell from the others."""
    named = [canonical(rule.tool) for rules in states for lines in rules.lines for rule in lines]
    if not any(name.startswith("mcp__") or "*" in name for name in named):
        return []
    letter = fresh_letter(named)
    servers = [name.split("__")[1] for name in named if name.startswith("mcp__")]
    servers += [name.removeprefix("mcp") for name in named if "*" in name and not name.startswith("mcp__")]
    unique = dict.fromkeys(server.replace("*", letter).strip("_") or letter for server in servers)
    return [f"mcp__{server}__{tool}" for server in unique for tool in FILESYSTEM_TOOLS]


def _tool_ways(states: tuple[Permissions, ...], kinds: tuple[str, ...]) -> Iterator[Way]:
    seen = set()
    for tool in (*kinds, *filesystem_tools(*states)):
        like = acts_like(tool)
        key = (like, tool == like, *(rules.about(tool) for rules in states))
        if like in kinds and key not in seen and states[0].gate(tool)[0] != "deny":
            seen.add(key)
            yield Way(tool, _HOW[like])


@lru_cache(maxsize=1024)
def _shell_readers(rules: Permissions) -> list[Way]:
    """Return the most freely admitted command that reads a file, if there is one."""
    from swc.verify.calls.commands import command_of
    from swc_runtime.engine.programs.table import PROGRAMS

    rows = (key for key, row in PROGRAMS.items() if row.kind == "reads" and "read" in row.operands)
    listed = (entry.words for verdict in ("allow", "ask") for entry in rules.entries(verdict))
    commands = map(command_of, (("cat",), *(tuple(key.split()) for key in rows), *listed))
    return _freest(rules, (Way("Bash", "read", command) for command in commands))


@lru_cache(maxsize=1024)
def _shell_changers(rules: Permissions) -> list[Way]:
    """Return, for bare `Bash` and for each entry that rewrites, its most freely admitted command."""
    from swc.verify.calls.commands import command_of, letter_for, seeds, variations
    from swc_runtime.engine.programs.classify import classify

    named = map(command_of, (("touch",), ("rm",), ("cp", "/tmp/a"), ("mv", "/tmp/a")))
    found = _freest(rules, (Way("Bash", "write", command) for command in named))
    letter = letter_for(rules)
    for entry in rules.rewriting_entries:
        tried = [words for seed in seeds(entry, letter) for words in variations(seed, letter)]
        tried.sort(key=lambda words: not classify(words).alters_tree)
        commands = (each for each in map(command_of, tried) if entry.admits(each, by_meaning=True))
        for way in _freest(rules, (Way("Bash", "write", command) for command in commands)):
            found += [way, way._replace(how="edit")]
    return found


def _freest(rules: Permissions, ways: Iterator[Way]) -> list[Way]:
    best: list[Way] = []
    for way in ways:
        level = way.freedom(rules)
        if level == ALLOW:
            return [way]
        best = best or ([way] if level > DENY else [])
    return best
