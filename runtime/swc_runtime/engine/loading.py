"""Built JSON to the automaton. A state, guard or callee is decoded only when it is asked for.

The canonical fields are the truth, except where an `x-swc` key beside them holds the exact form.
Documents are trusted to be well formed: the compiler's reader is what checks a person's file.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, TypeAlias, TypeVar

from swc_runtime.engine.automaton import (
    EMPTY,
    Assignment,
    Branch,
    Call,
    Datum,
    Fork,
    Interrupt,
    Limits,
    Line,
    Return,
    Rule,
    State,
    Target,
    Workflow,
)
from swc_runtime.engine.conditions import Compare, Condition, Junction, Named, Not, Operator
from swc_runtime.engine.tools import canonical
from swc_runtime.engine.values import Json
from swc_runtime.engine.wording import condition_text

Raw: TypeAlias = Mapping[str, Any]
GuardUse: TypeAlias = Callable[[str], Condition]
"""Gives the condition that a guard's name stands for."""

EXTENSION = "x-swc"
VERSION = 1
RETURN = "$return"
FAILURES = ("failed", "blocked")
"""The finals that are failures by their name alone."""

OPERATORS: Mapping[str, Operator] = {
    "eq": "==",
    "neq": "!=",
    "gt": ">",
    "gte": ">=",
    "lt": "<",
    "lte": "<=",
    "in": "in",
    "contains": "contains",
    "exists": "exists",
}
LIMIT_KEYS = {
    "calls": "max_iterations",
    "lines": "max_edit_lines",
    "files": "max_files_per_state",
    "bytes": "context_budget_bytes",
}
WORKFLOW_KEYS = ("id", "initial", "context", "meta", "states", "guards", "interrupts", EXTENSION)
STATE_KEYS = (
    *("type", "instructions", "allowed_tools", "disallowed_tools", "allowed_commands"),
    *("allowed_commands_tool", *LIMIT_KEYS.values(), "model", "thinking_level", "blocked_env", "deny_env"),
    *("env_overrides", "env", "on", "safe_next", EXTENSION),
)
TRANSITION_KEYS = (
    *("target", "guard", "guards", "requires_approval", "approval_message"),
    *("fork", "invoke", "input", "on_complete", "on_fail"),
)
"""The keys that swc interprets. Every other is an `extra`."""

_Item = TypeVar("_Item")


class UnknownFormat(ValueError):
    """The document is in a version of the format that this swc does not know."""


class _Lazy(Mapping[str, _Item]):
    """Decodes each entry on first use. `names` is called only to list or count them."""

    def __init__(self, names: Callable[[], Collection[str]], decode: Callable[[str], _Item]) -> None:
        self._names, self._decode = cache(names), cache(decode)

    def __getitem__(self, name: str) -> _Item:
        return self._decode(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names())

    def __len__(self) -> int:
        return len(self._names())


def load(document: Raw) -> Workflow:
    """Return the workflow in `document`, whose `states` and `guards` may fetch their entries on demand."""
    own = document.get(EXTENSION, EMPTY)
    check_version(own.get("version", VERSION))
    states, stand_ins = document["states"], set(own.get("stand_ins", ()))
    plain, exact = document.get("guards", EMPTY), own.get("guards", EMPTY)
    callees = own.get("callees", EMPTY)

    @cache
    def use(name: str) -> Condition:
        if name in exact:
            return Named(name, exact_condition(exact[name], use))
        return guard_use(name, plain[name])

    def guard(name: str) -> Condition:
        found = use(name)
        if not isinstance(found, Named):
            raise KeyError(name)
        return found.inner

    def state(name: str) -> State:
        if name in stand_ins:
            raise KeyError(name)
        return load_state(name, states[name], use)

    data = cache(lambda: _data(document))
    return Workflow(
        document["id"],
        document["initial"],
        _Lazy(lambda: [name for name in states if name not in stand_ins], state),
        _Lazy(data, lambda name: data()[name]),
        _Lazy(lambda: [name for name in {**plain, **exact} if isinstance(use(name), Named)], guard),
        load_interrupts(document),
        _Lazy(callees.keys, lambda name: load(callees[name])),
        document.get("meta", EMPTY),
        {key: document[key] for key in document if key not in WORKFLOW_KEYS},
    )


def check_version(version: object) -> None:
    if type(version) is not int or version != VERSION:
        newer = isinstance(version, int) and version > VERSION
        raise UnknownFormat(
            f"this workflow is in format version {version!r}, and this swc reads version {VERSION}; "
            + ("upgrade swc, or build" if newer else "build")
            + " the workflow again from its source"
        )


def load_state(name: str, raw: Raw, use: GuardUse) -> State:
    own = raw.get(EXTENSION, EMPTY)
    exact, stand_ins = own.get("on", EMPTY), own.get("stand_ins", ())
    working = raw.get("type") != "final"
    allow, deny = plain_rules(raw) if working else ((), ())
    return State(
        name,
        "working" if working else "failure" if name in FAILURES or own.get("failure") else "final",
        raw.get("instructions", ""),
        _rules(own["allow"]) if "allow" in own else allow,
        _rules(own.get("ask", ())),
        _rules(own["deny"]) if "deny" in own else deny,
        Limits(*map(raw.get, LIMIT_KEYS.values()))._replace(rereads=own.get("rereads")),
        raw.get("model"),
        raw.get("thinking_level"),
        tuple(raw.get("blocked_env", ())),
        raw.get("env_overrides", EMPTY),
        {
            event: _exact_lines(exact[event], use) if event in exact else plain_lines(transition, use)
            for event, transition in raw.get("on", EMPTY).items()
            if event not in stand_ins
        },
        raw.get("safe_next"),
        dict(_state_extras(raw)),
    )


def is_state_extra(key: str, value: object) -> bool:
    """Tell whether a state's key is only carried along. Nothing acts on the type `parallel`."""
    return key not in STATE_KEYS or (key, value) == ("type", "parallel")


def plain_rules(raw: Raw) -> tuple[tuple[Rule, ...], tuple[Rule, ...]]:
    """Return what a state's canonical fields allow and deny. A list of commands only ever narrows."""
    allow = tuple(map(Rule, raw.get("allowed_tools", ("*",))))
    deny = tuple(map(Rule, raw.get("disallowed_tools", ())))
    if "allowed_commands" not in raw:
        return allow, deny
    shell, commands = raw.get("allowed_commands_tool", "Bash"), tuple(raw["allowed_commands"])
    listed = [rule for rule in allow if canonical(rule.tool) == canonical(shell)]
    if not commands:
        rest = tuple(rule for rule in allow if rule not in listed)
        return rest, (*deny, Rule(shell)) if Rule("*") in allow else deny
    if not listed and Rule("*") in allow:
        return (*allow, Rule(shell, commands)), deny
    return tuple(Rule(rule.tool, commands) if rule in listed else rule for rule in allow), deny


def plain_lines(transition: Any, use: GuardUse) -> tuple[Line, ...]:
    """Return the lines of a canonical transition, in any of its shapes."""
    if isinstance(transition, str):
        transition = {"target": transition}
    if isinstance(transition, list):
        return tuple(line for entry in transition for line in plain_lines(entry, use))
    if "target" not in transition:
        return (Line(_target(transition)),)
    names = [*([transition["guard"]] if "guard" in transition else ()), *transition.get("guards", ())]
    parts = tuple(map(use, names))
    line = Line(
        Return() if transition["target"] == RETURN else transition["target"],
        Junction("and", parts) if len(parts) > 1 else next(iter(parts), None),
        transition.get("approval_message", "") if transition.get("requires_approval") else None,
    )
    return (line,)


def plain_condition(raw: Raw) -> Condition:
    if raw["op"] == "not_exists":
        return Not(Compare(raw["field"], "exists"))
    return Compare(raw["field"], OPERATORS[raw["op"]], None if raw["op"] == "exists" else raw.get("value"))


def guard_use(name: str, raw: Raw) -> Condition:
    """Return what naming a canonical guard means.

    The format has no inline comparison, so one is stored as a guard named by its own text, with
    primes if that name is taken. Any other guard is one that the author declared.
    """
    condition = plain_condition(raw)
    return condition if name.rstrip("'") == condition_text(condition) else Named(name, condition)


def exact_condition(raw: Raw, use: GuardUse) -> Condition:
    if "guard" in raw:
        return use(raw["guard"])
    if "not" in raw:
        return Not(exact_condition(raw["not"], use))
    if "field" in raw:
        return plain_condition(raw)
    parts = tuple(exact_condition(part, use) for part in raw.get("all") or raw["any"])
    return Junction("and" if "all" in raw else "or", parts)


def exact_rule(raw: str | Raw) -> Rule:
    return Rule(raw) if isinstance(raw, str) else Rule(raw["tool"], tuple(raw["scopes"]))


def load_datum(name: str, raw: Raw, context: Raw) -> Datum:
    """Return a datum from its declaration, which is empty for a claim of any type, and the context."""
    kind = raw.get("type", "any")
    return Datum(
        raw.get("kind", "claim"),
        "choice" if isinstance(kind, list) else kind,
        tuple(kind) if isinstance(kind, list) else (),
        context.get(name),
        name not in context,
        raw.get("command", ""),
        raw.get("exits", 0),
        raw.get("seconds"),
        raw.get("env"),
    )


def load_interrupts(document: Raw) -> tuple[Interrupt, ...]:
    """Return the interrupts in order of precedence, which for the canonical ones is by name."""
    exact = document.get(EXTENSION, EMPTY).get("interrupts")
    if exact is not None:
        return tuple(Interrupt(raw["name"], tuple(raw["patterns"]), raw["target"]) for raw in exact)
    plain = sorted(document.get("interrupts", EMPTY).items())
    return tuple(Interrupt(name, (raw["trigger"]["file_pattern"],), raw["target"]) for name, raw in plain)


def _data(document: Raw) -> dict[str, Datum]:
    context = document.get("context", EMPTY)
    declared = document.get(EXTENSION, EMPTY).get("data")
    if declared is None:
        fields = (guard["field"] for guard in document.get("guards", EMPTY).values())
        declared = dict.fromkeys((*context, *fields), EMPTY)
    return {name: load_datum(name, raw, context) for name, raw in declared.items()}


def _state_extras(raw: Raw) -> Iterator[tuple[str, Json]]:
    yield from ((key, value) for key, value in raw.items() if is_state_extra(key, value))
    for event, transition in raw.get("on", EMPTY).items():
        if isinstance(transition, dict):
            yield from ((f"on.{event}.{k}", v) for k, v in transition.items() if k not in TRANSITION_KEYS)


def _rules(raws: Iterable[str | Raw]) -> tuple[Rule, ...]:
    return tuple(map(exact_rule, raws))


def _exact_lines(raws: Iterable[Raw], use: GuardUse) -> tuple[Line, ...]:
    return tuple(
        Line(
            _target(raw),
            exact_condition(raw["if"], use) if "if" in raw else None,
            raw.get("ask"),
            tuple(Assignment(each["var"], each["op"], each.get("value")) for each in raw.get("set", ())),
        )
        for raw in raws
    )


def _target(raw: Raw) -> Target:
    if "fork" in raw:
        fork = raw["fork"]
        branches = (Branch(name, at["initial"], at["terminal"]) for name, at in fork["branches"].items())
        return Fork(fork.get("join", "all"), tuple(branches), fork["on_complete"], fork.get("on_fail"))
    if "invoke" in raw:
        return Call(raw["invoke"], raw.get("input", EMPTY), raw["on_complete"], raw.get("on_fail"))
    target: Target = raw.get("target", Return())
    return target
