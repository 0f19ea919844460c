"""From one text to its `Program`, through every library and callee that it needs."""

from contextlib import suppress
from functools import lru_cache, partial

from swc.diagnostics import Diagnostic, Span
from swc.mistakes import ignored_restriction, unknown_key
from swc.mistakes.recursive_call import circle
from swc.mistakes.unresolved_call import unresolved
from swc.program import Program
from swc.resolve.assembly import Assembly
from swc.resolve.ignores import Ignores
from swc.resolve.libraries import Layer, Layers, fetch_problem, header_of
from swc.resolve.loader import Loader, Source, Unreadable
from swc.resolve.problems import Problems, TooManyMistakes
from swc.resolve.rules import Rules
from swc.resolve.scope import Scope
from swc.resolve.shelf import Shelf
from swc.syntax import tree
from swc.syntax.parser import parse
from swc_runtime.engine.automaton import Rule, State

MAX_CALL_DEPTH = 20
MAX_CALLEES = 1000
"""How deep calls may go, and how many workflows one may come to with every callee built into its caller."""


def is_json(source: Source) -> bool:
    return source.file.lower().endswith(".json") or source.text.lstrip("\ufeff \t\r\n").startswith("{")


class Linker:
    """`texts` and `trees` hold every file read, in the order met. The project is that of `origin`."""

    def __init__(self, loader: Loader, origin: str) -> None:
        self.problems = Problems()
        self.texts: dict[str, str] = {}
        self.trees: dict[str, tree.File] = {}
        self._loader = loader
        self._shelf = Shelf(loader)
        self._origin = origin
        self._is_garbled = False
        self._called: dict[str, Program | None] = {}
        self._extents: dict[int, tuple[int, int]] = {}
        self._open: list[tuple[str, str]] = []

    def link(self, source: Source) -> Program | None:
        """Resolve a workflow. A library is checked, and gives None, as does a mistake of names or types."""
        with suppress(TooManyMistakes):
            file = self._read(source)
            if not file.statements and not self._is_garbled:
                advice = "a workflow begins with `workflow NAME`, and has a state and an end"
                self.problems.report("syntax", Span(source.file, 1, 1, 1, 1), "this file is empty", advice)
            program = self._program(file)
            return None if self.problems.stops else program
        return None

    def policy(self) -> State:
        """Resolve the policy alone, to a state that allows all that it does not deny or ask about."""
        state = State("policy", allow=(Rule("*"),))
        with suppress(TooManyMistakes):
            return self._under_policy(state)
        return state

    def _under_policy(self, state: State) -> State:
        nowhere = Span(self._origin, 1, 1, 1, 1)
        layers = Layers(self._loader, self._library, self.problems)
        layers.add_policy(self._origin, nowhere)
        if self.problems.stops:
            return state
        # The policy's other lines may name what only a workflow declares.
        scope = Scope([*layers.found, Layer(tree.File((), span=nowhere))], self.problems, shelf=self._shelf)
        statements = (each for layer in layers.found for each in layer.tree.statements)
        permissions = (each for each in statements if isinstance(each, tree.Permission))
        block = Rules(scope, {}, lambda _: None).block(permissions)
        return state._replace(ask=block.distinct("ask"), deny=block.distinct("deny"))

    def _read(self, source: Source, is_library: bool = False) -> tree.File:
        if source.file not in self.trees:
            file, found = (_shared_tree if is_library else tree_of)(source)
            self.texts[source.file] = source.text.removeprefix("\ufeff")
            self.trees[source.file] = file
            self._is_garbled |= any(diagnostic.severity == "error" for diagnostic in found)
            self.problems.add(*found)
            self.problems.stops += self._is_garbled
        return self.trees[source.file]

    def _library(self, source: Source) -> tree.File:
        return self._read(source, is_library=True)

    def _program(self, file: tree.File) -> Program | None:
        if self._is_garbled:
            return None
        problems, stops, header = self.problems, self.problems.stops, header_of(file)
        layers = Layers(self._loader, self._library, problems)
        if header is not None:
            layers.add_policy(self._origin, header.span)
        layers.add(file)
        if self._is_garbled or problems.stops > stops:
            return None
        for layer in layers.found:
            problems.add(*ignored_restriction.check(layer.tree), *unknown_key.check(layer.tree))

        source = Source(file.span.file, self.texts[file.span.file])
        scope = Scope(layers.found, problems, is_json(source), self._shelf)
        if header is None:
            Assembly(scope, lambda _: None)
            return None
        self._open.append((file.span.file, header.name.text))
        assembly = Assembly(scope, partial(self._callee, file, {}))
        self._open.pop()
        program = assembly.program()
        program = program and program._replace(excused=self._excused(program, layers))
        if program is None or not self._fits(program) or problems.stops > stops:
            return None
        assembly.report_unused(is_called=bool(self._open))
        return program

    def _excused(self, program: Program, layers: Layers) -> tuple[str, ...]:
        ignores = {layer.tree.span.file: Ignores(layer.tree) for layer in layers.found}
        return tuple(
            name
            for name, spans in program.spans.states.items()
            if any(ignores[span.file].covers(span, "missing-tool") for _, span in spans.instructions)
        )

    def _callee(
        self, caller: tree.File, embedded: dict[str, Program | None], name: tree.Name
    ) -> Program | None:
        if len(self._open) > MAX_CALL_DEPTH:
            self.problems.report("too-large", name.span, f"calls are nested more than {MAX_CALL_DEPTH} deep")
            return None
        if name.text in caller.callees:
            if name.text not in embedded:
                embedded[name.text] = self._program(caller.callees[name.text])
            return embedded[name.text]
        try:
            source = self._loader.workflow(name.text, caller.span.file)
        except Unreadable as error:
            fetch_problem(error, name.span, self.problems)
            return None
        # A text that is not saved under its name can still be meant by it.
        for index, (file, workflow) in enumerate(self._open):
            if workflow == name.text if source is None else file == source.file:
                path = [each for _, each in self._open[index:]]
                advice = "to repeat work, go back to a state"
                self.problems.add_and_go_on(circle("workflow", "calls", path, workflow, name.span, advice))
                return None
        if source is None:
            self.problems.add(unresolved(name))
            return None
        if source.file not in self._called:
            self._called[source.file] = self._from_file(source, name)
        return self._called[source.file]

    def _from_file(self, source: Source, name: tree.Name) -> Program | None:
        file = self._read(source)
        if header_of(file) is None and not self._is_garbled:
            message = f"{source.file} is a library, not a workflow"
            self.problems.report("type-mismatch", name.span, message, "take a library in with `use`")
            return None
        return self._program(file)

    def _fits(self, program: Program) -> bool:
        inner = [self._extents[id(callee)] for callee in program.callees.values()]
        depth = max((depth + 1 for depth, _ in inner), default=0)
        count = sum(count + 1 for _, count in inner)
        self._extents[id(program)] = depth, count
        if depth > MAX_CALL_DEPTH or count > MAX_CALLEES:
            message = f"calls go more than {MAX_CALL_DEPTH} deep, or to more than {MAX_CALLEES:,} workflows"
            self.problems.report("too-large", program.spans.name, message)
            return False
        return True


def tree_of(source: Source) -> tuple[tree.File, list[Diagnostic]]:
    if not is_json(source):
        return parse(source.text, source.file)
    # Building the reader's models takes longer than checking a small workflow.
    from swc.canonical.reader import read_json

    return read_json(source.text, source.file)


_shared_tree = lru_cache(maxsize=32)(tree_of)
"""A library is parsed once for all the workflows of a folder, and for all the keystrokes in its user."""
