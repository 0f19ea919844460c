"""What can be written at a cursor."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from lsprotocol.types import CompletionItemKind as Kind

from swc.editing.names import Root
from swc.lsp.cursor import Cursor
from swc.program import APPROVED
from swc.resolve.data import TYPES
from swc.resolve.loader import Unreadable
from swc.sources import Sources
from swc.syntax import tree
from swc.syntax.forms import FORMS, TARGET_FORMS
from swc.syntax.phrases import PROOF_WORDS, TARGET_WORDS, name_text
from swc.syntax.printer import statement_text
from swc_runtime.engine.tools import BUILT_IN, canonical

_TOOL_LISTS = ("allow", "ask", "deny", "needs", "accept", "refuse", "tools")
_BEFORE_STATE = ("'->'", "'then'", "'else'", "'start'")
_BEFORE_CONDITION = ("'if'", "'and'", "'or'", "'not'", "'requires'", "'always'", "'('")
_OPERATORS = ("==", "!=", "=", "in", "contains", ":")
_IN_AN_END = ("extra", "model", "thinking")
_SINGULARS = ("line", "file", "byte", "reread", "second")
_CONSTANTS = ("true", "false", "null")


class Offer(NamedTuple):
    """A name comes spelled as it must be written, and a string without its quotes."""

    text: str
    kind: Kind
    detail: str = ""
    is_string: bool = False


class Offers:
    def __init__(self, root: Root, cursor: Cursor, sources: Sources) -> None:
        self._root = root
        self._cursor = cursor
        self._sources = sources
        self._words = [token.text for token in cursor.words]
        self._head = self._words[0] if self._words else ""
        # A test follows a run into the workflows that it calls.
        self._visible = root.family if cursor.block == "test" else [root]

    def all(self) -> Iterator[Offer]:
        if "STRING" in self._cursor.expected and self._words:
            yield from self._strings()
        if not self._cursor.in_string:
            if "NAME" in self._cursor.expected and self._words:
                yield from self._names()
            yield from self._keywords()

    def _keywords(self) -> Iterator[Offer]:
        cursor, datum = self._cursor, self._compared()
        words = [kind[1:-1] for kind in cursor.expected if kind[0] == "'" and kind[1:-1].isalpha()]
        unfit = {*_SINGULARS, *(("call",) if self._head == "limit" else ())}
        if datum is not None and _type_of(datum) != "any":
            unfit.update(("null",) if _type_of(datum) == "bool" else _CONSTANTS)
        for word in words:
            if word not in unfit and (self._words or cursor.block != "end" or word in _IN_AN_END):
                example = (TARGET_FORMS if self._words else FORMS).get(word, "")
                yield Offer(word, Kind.Value if word in _CONSTANTS else Kind.Keyword, example)

    def _names(self) -> Iterable[Offer]:
        head, last = self._head, self._cursor.last
        if last in _BEFORE_STATE or (head == "on" and last == "':'"):
            return self._states(TARGET_WORDS if last == "'->'" else ())
        if head in _TOOL_LISTS:
            return () if last == "'tools'" else self._tools()
        if last in _BEFORE_CONDITION or (head, last) == ("guard", "'='"):
            return self._conditions()
        if head == "prove":
            only_after = self._words[-2:] == ["only", "after"]
            return [*self._states(PROOF_WORDS), *(() if only_after else self._tools())]
        if head == "on" and "set" in self._words and last in ("'set'", "','"):
            return self._data("var")
        if last == "':'" and head in TYPES:
            return [Offer(name, Kind.TypeParameter) for name in TYPES[head] if name != "choice"]
        return self._after_keyword(last[1:-1])

    def _after_keyword(self, keyword: str) -> Iterable[Offer]:
        match keyword:
            case "on" | "send":
                return self._events()
            case "given":
                return self._data("evidence")
            case "use":
                return [Offer(name, Kind.Module) for name in self._sources.standard_libraries()]
            case "call":
                found = self._sources.callable_from(self._root.file)
                return [Offer(name_text(name), Kind.Module, os.path.basename(found[name])) for name in found]
            case "state" | "final" | "failure":
                targets = (line.target for line in self._root.transitions)
                wanted = (each.text for each in targets if isinstance(each, tree.Name))
                missing = (name for name in wanted if name not in self._root.scope.states)
                return [Offer(name_text(name), Kind.Class, "named, but not declared") for name in missing]
        return ()

    def _states(self, reserved: tuple[str, ...]) -> Iterator[Offer]:
        for root in self._visible:
            for name, state in root.scope.states.items():
                yield Offer(name_text(name, reserved), Kind.Class, state.kind)

    def _events(self) -> Iterator[Offer]:
        """In a test, the events of the state that it has come to are first."""
        earlier = self._cursor.earlier
        named = [after.value for arrow, after in pairwise(earlier) if arrow.text == "->"]
        scope = self._root.scope
        first = scope.start.state.text if scope.start else next(iter(scope.states), "")
        state = scope.states.get(next((each for each in reversed(named) if each in scope.states), first))
        near = state.rules if state and self._cursor.block == "test" else ()
        lines = [rule for rule in near if isinstance(rule, tree.On)]
        for line in (*lines, *(each for root in self._visible for each in root.events.values())):
            if line.event.text != self._cursor.typed or self._head == "send":
                yield Offer(name_text(line.event.text), Kind.Event)

    def _tools(self) -> Iterator[Offer]:
        scope = self._root.scope
        yield from (Offer(name, Kind.Function, "built-in tool") for name in BUILT_IN)
        for name, node in scope.tool_sets.items():
            yield Offer(name_text(name), Kind.Struct, statement_text(node))
        for name in dict.fromkeys(tool.name.text for tool in self._written_tools()):
            if name not in (*BUILT_IN, self._cursor.typed) and name not in scope.tool_sets:
                yield Offer(name if "*" in name else name_text(name), Kind.Function)

    def _written_tools(self) -> Iterator[tree.Tool]:
        for block in (
            self._root.whole.statements,
            *(each.rules for each in self._root.scope.states.values()),
        ):
            for rule in block:
                if isinstance(rule, tree.Permission | tree.ToolSet):
                    yield from rule.tools

    def _conditions(self) -> Iterator[Offer]:
        yield from self._data()
        for name, node in self._root.scope.guards.items():
            if self._words[:2] != ["guard", name]:
                yield Offer(name_text(name), Kind.Method, statement_text(node))
        if self._head == "prove":
            yield Offer(APPROVED, Kind.Constant, "a person has said yes")

    def _data(self, kind: str | None = None) -> Iterator[Offer]:
        for root in self._visible:
            for name, node in root.scope.data.items():
                if kind in (None, "evidence" if isinstance(node, tree.Evidence) else node.kind):
                    yield Offer(name_text(name, ("not",)), Kind.Variable, statement_text(node))

    def _strings(self) -> Iterator[Offer]:
        words = self._words
        if self._head == "use":
            yield from (Offer(path, Kind.File, is_string=True) for path in self._library_paths())
        elif self._head == "thinking":
            yield from (Offer(level, Kind.EnumMember, is_string=True) for level in ("low", "medium", "high"))
        elif "with" in words and words[-1] in ("{", ","):
            for name, node in self._data_in_reach().items():
                if isinstance(node, tree.Variable) and node.kind == "claim":
                    yield Offer(name, Kind.Variable, statement_text(node), is_string=True)
        elif (
            words.count("(") > words.count(")")
            and self._head in (*_TOOL_LISTS, "prove")
            and not self._compared()
        ):
            opening = len(words) - 1 - words[::-1].index("(")
            yield from (Offer(each, Kind.Text, is_string=True) for each in self._scopes(words[opening - 1]))
        else:
            yield from (Offer(each, Kind.EnumMember, is_string=True) for each in self._choices())

    def _choices(self) -> list[str]:
        if self._head in ("claim", "var") and self._words[-1] == "=":
            return [token.value for token in self._cursor.words if token.kind == "STRING"]
        datum = self._compared()
        return (
            [each.text for each in datum.type.options]
            if datum and isinstance(datum.type, tree.Choice)
            else []
        )

    def _scopes(self, tool: str) -> Iterator[str]:
        """Yield the commands or paths that are written elsewhere, and for a shell those that swc knows."""
        is_shell = canonical(tool) == "Bash"
        for written in self._written_tools():
            if (written.name.text == "Bash") == is_shell:
                yield from (each.text for each in written.scopes if each.text != self._cursor.typed)
        if is_shell:
            from swc_runtime.engine.programs.table import PROGRAMS

            yield from PROGRAMS

    def _compared(self) -> tree.Variable | tree.Evidence | None:
        """Return the datum that a value at the cursor is for."""
        words = self._cursor.words
        at = len(words) - 1
        while at > 0 and (words[at].text in ("[", ",") or words[at].kind == "STRING"):
            at -= 1
        if at < 2 or words[at].text not in _OPERATORS or (at < len(words) - 1 and words[at].text != "in"):
            return None
        return self._data_in_reach().get(words[at - 1].value)

    def _data_in_reach(self) -> dict[str, tree.Variable | tree.Evidence]:
        """Inside the `with` of a call, the data are the callee's."""
        words, roots = self._words, self._visible
        if self._head == "on" and "with" in words and words.count("{") > words.count("}"):
            callee = self._root.callee(str(self._cursor.words[words.index("with") - 1].value))
            roots = [callee] if callee else []
        return {name: node for root in reversed(roots) for name, node in root.scope.data.items()}

    def _library_paths(self) -> Iterator[str]:
        """Yield the libraries in the folder that is typed so far, and its folders."""
        typed = os.path.dirname(self._cursor.typed)
        folder = os.path.join(os.path.dirname(self._root.file), typed)
        with suppress(OSError, ValueError, Unreadable):
            workflows = {os.path.basename(path) for path in self._sources.declared_in(folder).values()}
            for name in sorted(os.listdir(folder)):
                path = os.path.join(folder, name)
                if name.endswith(".sw") and name not in workflows and path != self._root.file:
                    yield os.path.join(typed, name)
                elif os.path.isdir(path) and (name == ".swc" or name[0] != "."):
                    yield os.path.join(typed, name, "")


def _type_of(datum: tree.Variable | tree.Evidence) -> str:
    return "choice" if isinstance(datum.type, tree.Choice) else datum.type.text if datum.type else "bool"
