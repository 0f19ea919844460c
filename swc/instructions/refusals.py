"""Holds an order against a state. It is refused only if no reading of it could be carried out there."""

import posixpath
import re
import shlex
from itertools import groupby

from swc.abilities import example, granted_scopes, has_shell, permits
from swc.instructions.orders import Order
from swc_runtime.engine.automaton import Rule, State
from swc_runtime.engine.effects import Command
from swc_runtime.engine.permissions import can_edit, permissions_of
from swc_runtime.engine.tools import EDITORS, READERS, acts_like, always_passes, canonical

_ONLY_LOOKS = re.compile(r"(?:^|_)(?:get|list|read|search|find|explore|view|show|lookup|fetch)(?:_|$)")
_ONLY_RECORDS = re.compile(r"git (?:add|commit|push|tag)\b")
_DOES_ONLY = {
    "tests": re.compile(
        r"pytest|python3? -m (?:pytest|unittest)|jest|vitest|rspec|\w+ (?:run )?(?:nex)?test\b"
    ),
    "lint": re.compile(
        r"ruff|mypy|pyright|flake8|eslint|tsc|black|prettier|\w+ (?:run )?(?:lint|clippy|vet|fmt)\b"
    ),
}


def lacking(state: State, order: Order) -> Rule | None:
    """Return what the state would have to allow for the order, or None if it might be carried out."""
    if order.kind == "tool":
        return None if permits(state, order.detail) else Rule(order.detail)
    if order.kind == "command":
        return _for_command(state, order.detail)
    if _has_own_tool(state, order):
        return None
    if order.kind == "git":
        return _for_git(state, order.detail)
    if order.kind == "script":
        # `ls` and `rg` need no shell, and any allowed command might run a test or a target.
        return None if has_shell(state) or permits(state, "Bash", order.detail) else Rule("Bash")
    if order.kind == "run":
        return None if _can_run(state, order.detail) else Rule("Bash")
    if order.kind == "web":
        online = any(permits(state, tool) for tool in ("WebFetch", "WebSearch"))
        return None if online or _can_download(state) else Rule(order.detail)
    if order.kind == "read":
        return None if any(permits(state, tool) for tool in (*READERS, "Bash")) else Rule("Read")
    return _for_change(state, order)


def _has_own_tool(state: State, order: Order) -> bool:
    """Tell whether the state allows a tool that swc knows nothing of, and that might do this work."""
    for rule in state.allow + state.ask:
        if rule.tool == "*" or always_passes(rule.tool):
            continue
        if acts_like(rule.tool) is None:
            if order.kind in ("web", "read") or not _ONLY_LOOKS.search(canonical(rule.tool)):
                return True
        elif order.kind == "read" and acts_like(rule.tool) in READERS:
            return True
    return False


def _entries(state: State) -> list[str] | None:
    """List the commands that the state names, or return None if its shell is not held to a list."""
    if not has_shell(state):
        return []
    return granted_scopes(state, "Bash") if permissions_of(state).shell == "listed" else None


def _command(entry: str) -> Command:
    # The table of programs is loaded only for a state that lists commands.
    from swc_runtime.engine.programs.reach import entry_command

    return entry_command(entry)


def _for_command(state: State, line: str) -> Rule | None:
    lexer = shlex.shlex(line, posix=True, punctuation_chars="&|;")
    lexer.whitespace_split = True
    try:
        commands = [list(group) for is_joint, group in groupby(lexer, _is_joint) if not is_joint]
    except ValueError:
        return None
    for words in commands:
        # What follows a placeholder or a redirect is not known, so only the start is judged.
        unknown = (index for index, word in enumerate(words) if re.search(r"[<>$(){}`\u2026]|^\.\.\.$", word))
        start = shlex.join(words[: next(unknown, len(words))])
        if not start or permits(state, "Bash", start):
            continue
        # "Use `git`" and "Commit it" leave the arguments open.
        longer = [each for each in _entries(state) or () if "*" in each or each.startswith(f"{start} ")]
        completed = [example(each) for each in longer] + [f"{start} x"]
        if not any(each.startswith(start) and permits(state, "Bash", each) for each in completed):
            return Rule("Bash", (start,))
    return None


def _for_git(state: State, command: str) -> Rule | None:
    # With no name, these only list what exists.
    ways = {"git branch": ("git branch x", "git switch -c x", "git checkout -b x"), "git tag": ("git tag x",)}
    if command not in ways:
        return _for_command(state, command)
    listed = any(
        way.split()[:2] == each.split()[:2] for way in ways[command] for each in _entries(state) or ()
    )
    return (
        None
        if listed or any(permits(state, "Bash", way) for way in ways[command])
        else Rule("Bash", (command,))
    )


def _is_joint(word: str) -> bool:
    return word in ("&&", "||", "|", ";", "&")


def _can_run(state: State, what: str) -> bool:
    entries = _entries(state)
    if entries is None:
        return True
    other = {"tests": _DOES_ONLY["lint"], "lint": _DOES_ONLY["tests"]}.get(what)
    for entry in entries:
        command = _command(entry)
        idle = command.kind in ("reads", "files") or entry.split()[:1] == ["git"]
        if not (idle or (other and other.match(" ".join(command.words)))):
            return True
    return False


def _can_download(state: State) -> bool:
    entries = _entries(state)
    if entries is None:
        return any(permits(state, "Bash", f"{program} x") for program in ("curl", "wget"))
    return any(_command(entry).kind not in ("reads", "checks", "files") for entry in entries)


def _for_change(state: State, order: Order) -> Rule | None:
    tool = "Edit" if order.kind in ("change", "mend") else "Write"
    entries = _entries(state)
    # A command can mend a service, remove a file, or generate one.
    unknown_commands = entries is None or any(map(_may_change_things, entries))
    if order.kind in ("mend", "remove") and unknown_commands:
        return None
    if not can_edit(state):
        return Rule(tool)
    editors = [each for each in EDITORS if permits(state, each)]
    if not editors or any(rule.tool.startswith("mcp__") for rule in state.allow + state.ask):
        return None
    if tool == "Write" and "Write" not in editors and not unknown_commands:
        return Rule(tool)
    path = order.detail
    if not path or re.search(r"[<>{}$]", path):
        return None
    if any(permits(state, editor, each) for each in _meanings(state, path) for editor in editors):
        return None
    return Rule(tool, (path,))


def _may_change_things(entry: str) -> bool:
    command = _command(entry)
    line = " ".join(command.words)
    return not (command.kind == "reads" or _DOES_ONLY["tests"].match(line) or _ONLY_RECORDS.match(line))


def _meanings(state: State, path: str) -> list[str]:
    """List files that a path in prose may mean: it can leave out the folders above it, or be a folder."""
    granted = [example(scope) for tool in EDITORS for scope in granted_scopes(state, tool)]
    path = path.removeprefix("./")
    if path.endswith("/") or "*" in path:
        folder = path.partition("*")[0]
        inside = [each for each in granted if folder in each]
        return [example(path), *inside, *(folder + posixpath.basename(each) for each in granted)]
    # Without a final slash it may still be a folder.
    inside = [each for each in granted if f"/{path}/" in f"/{each}"]
    if "/" in path:
        return [path, *inside, *(each for each in granted if each.endswith(path))]
    return [path, *inside, *_beside(granted, path)]


def _beside(granted: list[str], name: str) -> list[str]:
    return [posixpath.join(folder, name) for each in granted for folder in (each, posixpath.dirname(each))]
