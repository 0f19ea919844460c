"""What a key that swc does not interpret looks as if it were meant for."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from swc.syntax import tree
from swc_runtime.engine.loading import STATE_KEYS, TRANSITION_KEYS, WORKFLOW_KEYS, is_state_extra
from swc_runtime.engine.tools import READERS, canonical

_CARRIED = ("$schema", "$comment", "model_ladder", "direct_execution", "intent", "type")
"""Keys of JSON Schema's or Statewright's that restrict nothing."""

_ONLY_STATEWRIGHT = ("approval_reviewer", "classifier_policy")

_SPELLING = {
    "allowed_tools": "allow",
    "allowed_commands": 'allow Bash("...")',
    "disallowed_tools": "deny",
    "max_iterations": "limit N calls",
    "max_edit_lines": "limit N lines",
    "max_files_per_state": "limit N files",
    "context_budget_bytes": "limit N bytes",
    "blocked_env": "hide",
    "deny_env": "hide",
    "requires_approval": "on EVENT -> state ask",
    "guard": "on EVENT -> state if CONDITION",
    "guards": "on EVENT -> state if CONDITION",
    "interrupts": "interrupt",
}
"""The keys that restrict, and how .sw says each."""

_SWITCHES_ON = re.compile(
    r"(^|_)(approval|approve|approvers?|confirm|confirmation|read_?only|sandbox(ed)?|deny|denied|disallow(ed)?"
    r"|forbid(den)?|prohibit(ed)?|banned|block(ed)?|restrict(ed|ions?)?|protected|excluded?_(tools|paths|files)"
    r"|(deny|block|black)_?list|guards?|conditions?|cond)(_|$)|^(if|when|unless|requires?)$"
)
"""Words of keys that restrict nothing while their value is false or empty."""

_BOUNDS = re.compile(
    r"(^|_)(allow(ed)?|permit(ted)?|permissions?|(allow|white)_?list|max|limits?|budget)(_|$)"
)
_LISTS = ("tools", "commands")


class Stray(NamedTuple):
    """An `extra`. With `restricts`, it would not do what it seems to."""

    extra: tree.Extra
    state: str | None
    restricts: bool
    message: str
    help: str


def strays(file: tree.File) -> Iterator[Stray]:
    """Yield each `extra` of `file` that calls for an error or a warning."""
    shared = [each for each in file.statements if isinstance(each, tree.Permission)]
    for statement in file.statements:
        state = statement if isinstance(statement, tree.State) else None
        for extra in state.rules if state else (statement,):
            if isinstance(extra, tree.Extra) and (stray := _judged(extra, state, shared)):
                yield stray


def _judged(extra: tree.Extra, state: tree.State | None, shared: list[tree.Permission]) -> Stray | None:
    whole, value, name = extra.key.text, extra.value.value, state and state.name.text
    outer, _, key = whole.rpartition(".")
    known = TRANSITION_KEYS if outer.startswith("on.") else STATE_KEYS if state else WORKFLOW_KEYS
    if not (is_state_extra(whole, value) if state else whole not in WORKFLOW_KEYS):
        how = f"write `{_SPELLING[key]}` instead" if key in _SPELLING else "use the statement that sets it"
        return Stray(extra, name, True, f"an `extra` cannot set `{key}`, which swc verifies", how)
    if state and (whole, value) == ("intent", "exploratory_read_only") and _beyond_reading(state, shared):
        how = "allow only Read, Grep and Glob here; they admit commands that only read, too"
        return Stray(extra, name, True, "swc does not narrow a state's tools by its `intent`", how)
    if key in _CARRIED and (key != "type" or outer or state):
        return None
    if key in _ONLY_STATEWRIGHT:
        how = "it is kept in the JSON, where only Statewright acts on it"
        return Stray(extra, name, False, f"swc's runtime does not apply `{key}`", how)
    meant = _nearest(key, (*known, *_SPELLING))
    how = f"did you mean `{meant}`?" if meant in known and meant != key else ""
    if restricts(key, value) or (outer and key in ("fork", "invoke")):
        message = f"`{key}` looks like a restriction, but nothing applies it"
        return Stray(extra, name, True, message, how or _placement(meant or key, outer))
    how = how or "it is carried along unchanged; notes of your own can go under `meta`"
    return Stray(extra, name, False, f"`{key}` means nothing to swc here", how)


def restricts(key: str, value: object) -> bool:
    """Tell whether a key with this value reads as a restriction, wherever it is."""
    words, meant = _words(key), _nearest(key, tuple(_SPELLING))
    if _BOUNDS.search(words) or words in _LISTS or meant not in (None, "requires_approval"):
        return value is not None
    return bool(value) and bool(meant or _SWITCHES_ON.search(words))


def _words(key: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[- ]", "_", key).lower()


@lru_cache(maxsize=1024)
def _nearest(key: str, known: tuple[str, ...]) -> str | None:
    return next(iter(get_close_matches(_words(key), known, 1, 0.8)), None)


def _placement(key: str, outer: str) -> str:
    if "approv" in key or key in ("guard", "guards", "fork", "invoke"):
        if outer.startswith("on."):
            return "this shape of transition does not take it; in .sw, any `on` line can have `if` and `ask`"
        return (
            "it belongs on a transition, beside its `target`; in .sw, that is `if` or `ask` on an `on` line"
        )
    if key in _SPELLING and key in STATE_KEYS:
        return f"it belongs in a state; in .sw, `{_SPELLING[key]}` at top level applies to all of them"
    return "say it with a key that swc enforces, or move it under `meta` if it is only a note"


def _beyond_reading(state: tree.State, shared: list[tree.Permission]) -> bool:
    grants = (rule for rule in (*shared, *state.rules) if isinstance(rule, tree.Permission))
    tools = (tool for rule in grants if rule.kind in ("allow", "ask") for tool in rule.tools)
    return any(canonical(tool.name.text) not in READERS for tool in tools)
