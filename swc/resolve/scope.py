"""What a workflow and its libraries declare, by name."""

from collections.abc import Sequence
from typing import TypeAlias, TypeVar

from swc.diagnostics import Diagnostic, Fix, Span
from swc.mistakes.duplicate_name import duplicate
from swc.mistakes.undefined_name import creations, taking_in
from swc.resolve.libraries import Layer, header_of
from swc.resolve.loader import NoFiles
from swc.resolve.problems import Problems
from swc.resolve.shelf import Shelf
from swc.syntax import tree
from swc_runtime.engine.wording import name_text

Restatable: TypeAlias = tree.Variable | tree.Evidence | tree.Guard | tree.Interrupt
_Declared = TypeVar("_Declared", bound=Restatable | tree.State | tree.ToolSet)


class Scope:
    """The last layer is the file being compiled. Without a `header` it is a library, checked alone.

    Built JSON holds what the policy declared when it was built. So a workflow may say again what the policy
    says: `restated` pairs the policy's declaration with the workflow's, which must mean the same.
    """

    def __init__(
        self, layers: Sequence[Layer], problems: Problems, is_json: bool = False, shelf: Shelf | None = None
    ) -> None:
        self._shelf = shelf or Shelf(NoFiles())
        self.layers = layers
        self.problems = problems
        self.is_json = is_json
        self.file = layers[-1].tree.span.file
        self.header = header_of(layers[-1].tree)
        self.policy_files = {layer.tree.span.file for layer in layers if layer.is_policy}
        self.start: tree.Start | None = None
        self.states: dict[str, tree.State] = {}
        self.data: dict[str, tree.Variable | tree.Evidence] = {}
        self.guards: dict[str, tree.Guard] = {}
        self.tool_sets: dict[str, tree.ToolSet] = {}
        self.interrupts: dict[str, tree.Interrupt] = {}
        self.proofs: list[tree.Prove] = []
        self.scenarios: list[tree.Scenario] = []
        self.restated: list[tuple[Restatable, Restatable]] = []
        for layer in layers:
            self._refuse_stray_states(layer.tree)
            for statement in layer.tree.statements:
                self._take(statement)
        self._keep_guards_and_data_apart()

    def state(self, name: tree.Name, within: str | None = None) -> str:
        """Check that `name` is a state. A library alone may name any, since its user declares them."""
        if name.text not in self.states and self.header is not None:
            written = name_text(name.text)
            advice = f"declare it with `state {written} {{ }}`, or as an end with `final {written}`"
            # A state that was put before all the others would become the start.
            last = next(reversed(self.states.values()), self.header)
            fixes = () if self.is_json else creations(name, self.states.get(within or "", last).span)
            if self.is_json and name.span.file == self.file:
                advice = 'add it under "states"'
            self.problems.undefined("state", name, self.states, advice, within, fixes)
        return name.text

    def on_the_shelf(self, name: tree.Name, *keywords: str) -> dict[str, str]:
        """Map what libraries declare to the `use` line that the file of `name` needs. JSON can use none."""
        file = name.span.file
        return {} if self.is_json and file == self.file else self._shelf.uses(file, *keywords)

    def lacks_use(self, name: tree.Name, *keywords: str) -> bool:
        """Tell whether a library that was not taken in declares `name`, and report it if so."""
        use = self.on_the_shelf(name, *keywords).get(name.text)
        if use is None:
            return False
        file = next(layer.tree for layer in self.layers if layer.tree.span.file == name.span.file)
        kind, advice = (
            "tool set" if "tools" in keywords else "value or guard",
            f"add `{use}`, which declares it",
        )
        if "tools" in keywords and name.text != name.text.lower():
            advice += f"; for a tool of your own by that name, write `{name.text.lower()}`"
        fixes = (taking_in(use, file),)
        if self.header is None and name.span.file not in self.policy_files and "tools" in keywords:
            # Whoever uses this library may take the other in.
            message = f"no tool set is named `{name.text}` here"
            self.problems.add(Diagnostic("unknown-tool", name.span, message, advice, fixes=fixes))
        else:
            self.problems.undefined(kind, name, (), advice, fixes=fixes)
        return True

    def means_guard(self, name: tree.Name) -> bool:
        """Tell whether a bare name is a guard. A workflow's cannot stand in for the policy's own data."""
        guard, datum, policy = self.guards.get(name.text), self.data.get(name.text), self.policy_files
        if guard is None or datum is None:
            return guard is not None
        return not (name.span.file in policy and datum.span.file in policy and guard.span.file not in policy)

    def _take(self, statement: tree.Statement) -> None:
        match statement:
            case tree.State():
                self._declare(self.states, "state", statement)
            case tree.Variable() | tree.Evidence():
                self._declare(self.data, "name", statement)
            case tree.Guard():
                self._declare(self.guards, "guard", statement)
            case tree.ToolSet():
                self._declare(self.tool_sets, "tool set", statement)
            case tree.Interrupt():
                self._declare(self.interrupts, "interrupt", statement)
            case tree.Prove():
                self.proofs.append(statement)
            case tree.Scenario():
                self.scenarios.append(statement)
            case tree.Start():
                self.start = self.start or statement
                self._only("start", self.start.span, statement.span)
            case tree.Header() if self.header is not None:
                self._only("workflow", self.header.span, statement.span)

    def _only(self, keyword: str, first: Span, this: Span) -> None:
        if this != first:
            self.problems.add(duplicate(f"`{keyword}`", this, first, "keep one of them"))

    def _declare(self, table: dict[str, _Declared], kind: str, this: _Declared) -> None:
        first = table.setdefault(this.name.text, this)
        if first is this:
            return
        restates = first.span.file in self.policy_files and this.span.file == self.file
        if restates and isinstance(first, Restatable) and isinstance(this, Restatable):
            self.restated.append((first, this))
            return
        clash = duplicate(f"the {kind} `{this.name.text}`", this.name.span, first.name.span)
        self.problems.add(clash._replace(subject=this.name.text if kind == "state" else None))

    def _refuse_stray_states(self, file: tree.File) -> None:
        if header_of(file) is None:
            stray = next((each for each in file.statements if isinstance(each, tree.State)), None)
            if stray is not None:
                message = "a file with states needs a `workflow` line"
                advice = (
                    "begin the file with `workflow NAME`; without that it is a library, which has no states"
                )
                fix = Fix("Name the workflow", Span(file.span.file, 1, 1, 1, 1), "workflow main\n\n")
                self.problems.add(Diagnostic("syntax", stray.name.span, message, advice, fixes=(fix,)))

    def _keep_guards_and_data_apart(self) -> None:
        """JSON keeps guards and context apart, so a guard may share its name with what came from there."""
        for name, guard in self.guards.items():
            datum = self.data.get(name)
            if datum is None:
                continue
            untyped = isinstance(datum.type, tree.Name) and datum.type.text == "any"
            if not (untyped or self.is_json):
                first, this = sorted((datum.name.span, guard.name.span), key=self._position)
                self.problems.add(duplicate(f"the name `{name}`", this, first))

    def _position(self, span: Span) -> tuple[bool, Span]:
        return span.file == self.file, span
