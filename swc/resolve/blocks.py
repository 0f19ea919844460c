"""The rules of one block, and how a state's own combine with those that it inherits."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from swc.diagnostics import Span
from swc.program import LineSpans, StateSpans, Written
from swc.syntax import tree
from swc_runtime.engine.automaton import Limits, Line, Rule, State


class Setting(NamedTuple):
    value: Any
    span: Span


class Block:
    """Resolved rules. `settings` is keyed by keyword and name, such as ("limit", "calls")."""

    def __init__(self) -> None:
        self.instructions: list[tuple[str, Span]] = []
        self.rules: dict[str, list[Rule]] = {}
        self.written: dict[str, list[Written]] = {}
        self.hide: list[str] = []
        self.events: dict[str, list[tuple[Line, LineSpans]]] = {}
        self.settings: dict[tuple[str, str], Setting] = {}

    def over(self, outer: "Block") -> "Block":
        """Combine with the block around this one: lists add up, and events and settings replace."""
        both = Block()
        # Built JSON already holds the instructions that it inherited.
        own = "\n".join(["", *(text for text, _ in self.instructions), ""])
        both.instructions = [each for each in outer.instructions if f"\n{each[0]}\n" not in own]
        both.instructions += self.instructions
        for kind in outer.rules | self.rules:
            both.rules[kind] = outer.rules.get(kind, []) + self.rules.get(kind, [])
            both.written[kind] = outer.written.get(kind, []) + self.written.get(kind, [])
        both.hide = outer.hide + self.hide
        # A state's own events come first, as they are its work. The last merge puts its own lines back.
        both.events = self.events | outer.events | self.events
        both.settings = outer.settings | self.settings
        return both

    def cap(self, policy: "Block") -> None:
        """Bring each limit within the policy's."""
        for key, ceiling in policy.settings.items():
            if key[0] == "limit" and self.settings.get(key, ceiling).value >= ceiling.value:
                self.settings[key] = ceiling

    def take(self, keyword: str) -> dict[str, Any]:
        """Remove the settings of one keyword, and return their values by name."""
        return {key[1]: self.settings.pop(key).value for key in list(self.settings) if key[0] == keyword}

    def spans(self) -> Iterable[Span | None]:
        yield from (span for _, span in self.instructions)
        yield from (each.span for written in self.written.values() for each in written)
        yield from (span for lines in self.events.values() for _, spans in lines for span in spans)
        for (keyword, _), setting in self.settings.items():
            yield from (setting.span, setting.value.span) if keyword == "otherwise" else (setting.span,)

    def state(self, node: tree.State, inherited: frozenset[Span]) -> tuple[State, StateSpans]:
        """Make the state that has these rules. It uses up the settings."""
        lines: dict[tuple[str | None, int], LineSpans] = {
            (event, index): spans
            for event, each in self.events.items()
            for index, (_, spans) in enumerate(each)
        }
        otherwise = self.settings.get(("otherwise", ""))
        if otherwise is not None:
            lines[None, 0] = LineSpans(otherwise.span, otherwise.value.span)
        limits = {
            unit: setting.span for (keyword, unit), setting in self.settings.items() if keyword == "limit"
        }
        written = {kind: tuple(each) for kind, each in self.written.items()}
        told = tuple(self.instructions)
        spans = StateSpans(node.name.span, lines, written, limits, told, inherited, node.span)
        state = State(
            name=node.name.text,
            instructions="\n".join(text for text, _ in self.instructions),
            allow=self.distinct("allow"),
            ask=self.distinct("ask"),
            deny=self.distinct("deny"),
            limits=Limits(**self.take("limit")),
            model=self.take("model").get(""),
            thinking=self.take("thinking").get(""),
            hide=tuple(dict.fromkeys(self.hide)),
            env=self.take("env"),
            events={event: tuple(line for line, _ in each) for event, each in self.events.items()},
            otherwise=otherwise and otherwise.value.text,
            extra=self.take("extra"),
        )
        if node.kind != "state":
            failed = node.kind == "failure" or state.name in ("failed", "blocked")
            state = state._replace(kind="failure" if failed else "final")
        return state, spans

    def distinct(self, kind: str) -> tuple[Rule, ...]:
        """Return the rules of one kind without repeats, and with each tool's scopes in one list."""
        merged: dict[tuple[str, object], list[str]] = {}
        for tool, scopes in self.rules.get(kind, ()):
            # A `!` pattern is an exception to its own list only, and must not undo an inherited rule.
            if not scopes or any(scope.startswith("!") for scope in scopes):
                merged[tool, scopes] = list(scopes)
            else:
                merged.setdefault((tool, None), []).extend(scopes)
        return tuple(
            Rule(tool, tuple(dict.fromkeys(scopes) if whole is None else scopes))
            for (tool, whole), scopes in merged.items()
        )
