"""What each name in a file means, and where else that is named. Files with mistakes are read too."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from swc.diagnostics import Span
from swc.editing import states
from swc.resolve.libraries import Layers, header_of
from swc.resolve.linker import is_json
from swc.resolve.loader import Loader, Source, Unreadable
from swc.resolve.problems import Problems
from swc.resolve.scope import Scope
from swc.syntax import tree
from swc.syntax.lexer import tokenize
from swc_runtime.engine.tools import BUILT_IN
from swc_runtime.engine.wording import plain

Kind: TypeAlias = Literal["workflow", "state", "event", "datum", "guard", "tool set", "tool", "interrupt"]


class Mention(NamedTuple):
    """A name as written. It belongs to the file `owner`, which is a callee where a caller names its parts.

    Every `on` line declares its event. A `quoted` name is a key after `with`.
    `reserved` has the keywords that a name in this place must not be mistaken for.
    """

    kind: Kind
    name: str
    span: Span
    owner: str
    declares: bool = False
    quoted: bool = False
    reserved: tuple[str, ...] = ()


class Index:
    """The files of one moment, each read as the root of its own libraries and policy."""

    def __init__(self, loader: Loader, parse: Callable[[Source], tree.File]) -> None:
        self.loader = loader
        self.texts: dict[str, str] = {}
        self._parse = parse
        self._roots: dict[str, Root] = {}

    def root(self, source: Source) -> "Root":
        if source.file not in self._roots:
            file = self._read(source)
            layers = Layers(self.loader, self._read, Problems())
            if header := header_of(file):
                layers.add_policy(source.file, header.span)
            layers.add(file)
            self._roots[source.file] = Root(self, Scope(layers.found, Problems(), is_json(source)))
        return self._roots[source.file]

    def _read(self, source: Source) -> tree.File:
        self.texts[source.file] = source.text
        return self._parse(source)


class Root:
    """A file with all that it takes in."""

    def __init__(self, index: Index, scope: Scope) -> None:
        self.scope = scope
        self.file = scope.file
        self.whole = tree.File(tuple(each for layer in scope.layers for each in layer.tree.statements))
        self._index = index
        self._callees: dict[str, Root | None] = {}
        self._lines: dict[str, list[str]] = {}

    @cached_property
    def transitions(self) -> list[tree.On]:
        blocks = (self.whole.statements, *(state.rules for state in self.scope.states.values()))
        return [rule for block in blocks for rule in block if isinstance(rule, tree.On)]

    @cached_property
    def events(self) -> dict[str, tree.On]:
        return {line.event.text: line for line in self.transitions}

    @cached_property
    def family(self) -> list["Root"]:
        """List this file and every workflow that it comes to call, all of which a test may go through."""
        found = [self]
        for root in found:
            called = (line.target for line in root.transitions if isinstance(line.target, tree.Call))
            callees = dict.fromkeys(root.callee(call.workflow.text) for call in called)
            found += [each for each in callees if each is not None and each not in found]
        return found

    @cached_property
    def mentions(self) -> list[Mention]:
        found: list[Mention] = []
        for statement in self.whole.statements:
            in_test = isinstance(statement, tree.Scenario)
            alone = tree.File((statement,))
            taken = set()
            for name, reserved in states.mentions(alone):
                if not isinstance(statement, tree.Prove) or self._is_state(name.text):
                    declares = isinstance(statement, tree.State) and name is statement.name
                    mention = self._mention("state", name, in_test, declares)
                    found.append(mention._replace(reserved=reserved))
                    taken.add(name.span)
            found += [each for node in tree.walk(alone) for each in self._in(node) if each.span not in taken]
        return found

    def callee(self, name: str) -> "Root | None":
        if name not in self._callees:
            try:
                source = self._index.loader.workflow(name, self.file)
            except Unreadable:
                source = None
            self._callees[name] = source and self._index.root(source)
        return self._callees[name]

    def declaration(self, kind: Kind, name: str) -> tree.Statement | None:
        scope = self.scope
        match kind:
            case "workflow":
                return scope.header
            case "state":
                return scope.states.get(name)
            case "event":
                return self.events.get(name)
            case "datum":
                return scope.data.get(name)
            case "guard":
                return scope.guards.get(name)
            case "interrupt":
                return scope.interrupts.get(name)
            case "tool set" | "tool":
                return None if name in BUILT_IN else scope.tool_sets.get(name)

    def owner_of(self, mention: Mention) -> "Root":
        return self if mention.owner == self.file else next(r for r in self.family if r.file == mention.owner)

    def _is_state(self, subject: str) -> bool:
        """Tell a proof's state from its tool. A library names states that only its users declare."""
        if subject in self.scope.states:
            return True
        is_tool = subject in BUILT_IN or subject in self.scope.tool_sets or subject.startswith("mcp__")
        return self.scope.header is None and not is_tool

    def _mention(self, kind: Kind, name: tree.Name, in_test: bool = False, declares: bool = False) -> Mention:
        holders = (each for each in self.family if each.declaration(kind, name.text)) if in_test else iter(())
        return Mention(kind, name.text, name.span, next(holders, self).file, declares)

    def _in(self, node: tree.Node) -> Iterator[Mention]:
        """Yield the names, other than states, that are direct parts of `node`."""
        if kind := _DECLARES.get(type(node)):
            name = node[1] if isinstance(node, tree.Variable) else node[0]
            assert isinstance(name, tree.Name)
            yield self._mention(kind, name, declares=True)
        if isinstance(node, tree.Compare | tree.Assignment | tree.Given):
            yield self._mention("datum", node.name, isinstance(node, tree.Given))._replace(reserved=("not",))
        elif isinstance(node, tree.Tool):
            yield self._mention("tool set" if self.declaration("tool", node.name.text) else "tool", node.name)
        elif isinstance(node, tree.Send):
            yield self._mention("event", node.event, in_test=True)
            keys = (self._mention("datum", key, in_test=True) for key in self._keys(node.data))
            yield from (each._replace(quoted=True) for each in keys)
        elif isinstance(node, tree.Call):
            callee = self.callee(node.workflow.text)
            if callee is not None:
                yield Mention("workflow", node.workflow.text, node.workflow.span, callee.file)
                for key in self._keys(node.input):
                    yield Mention("datum", key.text, key.span, callee.file, quoted=True)
        for part in _conditions_in(node):
            if isinstance(part, tree.Name):
                kind = "guard" if self.scope.means_guard(part) else "datum"
                yield self._mention(kind, part)._replace(reserved=("not",))

    def _keys(self, data: tree.Value | None) -> Iterator[tree.Name]:
        """Yield the keys of an object. The tree has no spans for them, so its text is read again."""
        if data is None or (self.scope.is_json and data.span.file == self.file):
            return
        file, first, column, last, _ = data.span
        if file not in self._lines:
            self._lines[file] = plain(self._index.texts[file]).split("\n")
        text = " " * (column - 1) + "\n".join(self._lines[file][first - 1 : last])[column - 1 :]
        tokens, _ = tokenize(text, file) or ([], [])
        tokens = [token for token in tokens if token.kind != "NEWLINE"]
        depth = 0
        for token, following in pairwise(tokens):
            depth += (token.text == "{") - (token.text == "}")
            if depth == 0:
                return
            if depth == 1 and following.text == ":":
                _, line, start, end_line, end = token.span
                yield tree.Name(token.value, Span(file, line + first - 1, start, end_line + first - 1, end))


_DECLARES: dict[type, Kind] = {
    tree.Header: "workflow",
    tree.On: "event",
    tree.Variable: "datum",
    tree.Evidence: "datum",
    tree.Guard: "guard",
    tree.ToolSet: "tool set",
    tree.Interrupt: "interrupt",
}


def _conditions_in(node: tree.Node) -> Iterable[tree.Condition | None]:
    if isinstance(node, tree.On | tree.Guard | tree.Prove):
        return (node.condition,)
    if isinstance(node, tree.Not):
        return (node.inner,)
    return node.parts if isinstance(node, tree.Junction) else ()


def occurrences(wanted: Mention, roots: Iterable[Root]) -> tuple[list[Mention], list[Root]]:
    """Find every mention of the same thing, and the roots that see one.

    Two workflows mean the same by a name only if a library that they share has it too.
    """
    groups: dict[tuple[Root, str], list[Mention]] = {}
    for root in roots:
        for each in root.mentions:
            if each.name == wanted.name and each.kind == wanted.kind:
                groups.setdefault((root, each.owner), []).append(each)
    found, owners, seeing = {wanted.span: wanted}, {wanted.owner}, {}
    while joined := [
        key for key, group in groups.items() if key[1] in owners or any(each.span in found for each in group)
    ]:
        for root, owner in joined:
            found |= {each.span: each for each in groups.pop((root, owner))}
            owners.add(owner)
            seeing[root.file] = root
    return [found[span] for span in sorted(found)], list(seeing.values())
