"""From a file and its libraries to one `Program`."""

from swc.mistakes import unused
from swc.mistakes.duplicate_name import duplicate
from swc.program import Program, Spans, StateSpans
from swc.resolve.blocks import Block
from swc.resolve.conditions import written_out
from swc.resolve.data import datum_of
from swc.resolve.proofs import Proofs
from swc.resolve.pruning import without_idle_grants, without_idle_limits
from swc.resolve.rules import FindCallee, Rules
from swc.resolve.scenarios import Scenarios
from swc.resolve.scope import Restatable, Scope
from swc.syntax import tree
from swc.syntax.limits import MAX_INSTRUCTIONS
from swc_runtime.engine.automaton import Datum, Interrupt, State, Workflow
from swc_runtime.engine.conditions import comparisons

_IN_AN_END = (tree.Instructions, tree.Extra, tree.Routing)


class Assembly:
    """Resolves every declaration of a scope."""

    def __init__(self, scope: Scope, find_callee: FindCallee) -> None:
        self._scope = scope
        self._problems = scope.problems
        self._data = {name: datum_of(node, scope.problems) for name, node in scope.data.items()}
        self._rules = Rules(scope, self._data, find_callee)
        self._guards = {name: self._rules.conditions.guard(name) for name in scope.guards}
        self._interrupts = tuple(map(self._interrupt, scope.interrupts.values()))
        self._check_restated()

        self._shared, self._policy = Block(), Block()
        for layer in scope.layers:
            self._shared = self._rules.block(layer.tree.statements).over(self._shared)
            self._shared.cap(self._policy)
            if layer.is_policy:
                self._policy = self._shared
        self._meta, self._extra = self._shared.take("meta"), self._shared.take("extra")
        self._inherited = frozenset(filter(None, self._shared.spans()))
        self._states = {name: self._state(node) for name, node in scope.states.items()}

        self._proofs = Proofs(scope, self._rules).resolve()
        tests = Scenarios(scope, self._rules, self._data)
        self._scenarios = tests.resolve()
        self._named = self._rules.conditions.read | self._rules.assigned | tests.given

    def program(self) -> Program | None:
        """Return the program of a workflow. It means nothing if a mistake was reported on the way."""
        scope = self._scope
        if scope.header is None:
            return None
        if not scope.states:
            message = f"the workflow `{scope.header.name.text}` has no states"
            advice = "add a state and an end: `state work { on DONE -> done }` and `final done`"
            self._problems.report("unreachable-final", scope.header.name.span, message, advice)
            return None
        working = (name for name, node in scope.states.items() if node.kind == "state")
        start = scope.state(scope.start.state) if scope.start else next(working, next(iter(scope.states)))

        # A library offers more than any one workflow takes. The rest must not need trust or an extension.
        conditions = self._rules.conditions
        own = {this.name.text for _, this in scope.restated}
        guards = {
            name: found
            for name, found in self._guards.items()
            if found and not conditions.needs_approval(found)
            if name in conditions.used or name in own or scope.guards[name].span.file == scope.file
        }
        wanted = own.union(self._named, *(found.data for found in guards.values()))
        inner = {name for found in guards.values() for name in found.guards}
        guards = {
            name: found for name, found in self._guards.items() if found and (name in guards or name in inner)
        }
        data = {
            name: self._with_policy_env(name, datum)
            for name, datum in self._data.items()
            if datum and (name in wanted or datum.kind == "claim" or scope.data[name].span.file == scope.file)
        }

        callees = self._rules.callees
        workflow = Workflow(
            name=scope.header.name.text,
            start=start,
            states={name: state for name, (state, _) in self._states.items()},
            data=data,
            guards={name: found.condition for name, found in guards.items()},
            interrupts=self._interrupts,
            callees={name: callee.workflow for name, callee in callees.items()},
            meta=self._meta,
            extra=self._extra,
        )
        spans = Spans(
            name=scope.header.name.span,
            states={name: spans for name, (_, spans) in self._states.items()},
            data={name: scope.data[name].name.span for name in data},
            guards={name: scope.guards[name].name.span for name in guards},
            interrupts={name: node.name.span for name, node in scope.interrupts.items()},
            claims={name: node.span for name, node in scope.data.items() if _is_claim(node)},
        )
        return Program(workflow, spans, self._proofs, self._scenarios, callees, heirs=self._heirs())

    def report_unused(self, is_called: bool) -> None:
        """Warn of the file's own declarations that nothing needs. A callee's claims may be its results."""
        scope, rules = self._scope, self._rules
        guards = [found for found in self._guards.values() if found]
        read = rules.conditions.read.union(*(found.data for found in guards))
        crossing = {name for callee in rules.callees.values() for name in callee.workflow.data}
        idle: list[unused.Declaration] = [
            node
            for name, node in scope.data.items()
            if name not in read
            if not (_is_claim(node) and (is_called or scope.is_json or name in crossing))
        ]
        used = rules.conditions.used.union(*(found.guards for found in guards))
        idle += [node for name, node in scope.guards.items() if name not in used]
        idle += [node for name, node in scope.tool_sets.items() if name not in rules.tools.used]
        for node in idle:
            if node.span.file == scope.file:
                self._problems.add(unused.unused(node, node.name.text in self._named, scope.is_json))

    def _state(self, node: tree.State) -> tuple[State, StateSpans]:
        name = node.name.text
        if node.kind == "state":
            block = self._rules.block(node.rules, name).over(self._shared)
            block.cap(self._policy)
            state, spans = block.state(node, self._inherited)
            if len(state.instructions) > MAX_INSTRUCTIONS:
                message = f"these instructions have more than {MAX_INSTRUCTIONS:,} characters"
                advice = "put the detail in a file for the agent to read"
                self._problems.report("too-large", spans.instructions[-1][1], message, advice)
            return without_idle_limits(without_idle_grants(state), spans), spans
        if misplaced := next((rule for rule in node.rules if not isinstance(rule, _IN_AN_END)), None):
            advice = f"nothing is done after a run ends; remove this, or make `{name}` a working state"
            self._problems.report(
                "syntax", misplaced.span, f"`{name}` is an end, which takes no such rule", advice
            )
        return self._rules.block(node.rules, name).state(node, frozenset())

    def _with_policy_env(self, name: str, datum: Datum) -> Datum:
        """A variable such as `PATH` would let a workflow bend what the policy measures."""
        if datum.kind != "evidence" or self._scope.data[name].span.file not in self._scope.policy_files:
            return datum
        settings = self._policy.settings
        return datum._replace(env={key[1]: settings[key].value for key in settings if key[0] == "env"})

    def _heirs(self) -> dict[str, tuple[str, ...]]:
        """Name the states that inherit each top-level event, if a var could make a line dead in only some."""
        events = self._shared.events
        named = {
            x.name for lines in events.values() for line, _ in lines for x in comparisons(line.condition)
        }
        if not any((datum := self._data.get(name)) and datum.kind == "var" for name in named):
            return {}
        heirs = {
            event: tuple(
                name
                for name, (_, spans) in self._states.items()
                if spans.lines.get((event, 0)) == lines[0][1]
            )
            for event, lines in events.items()
        }
        return {event: names for event, names in heirs.items() if names}

    def _interrupt(self, node: tree.Interrupt) -> Interrupt:
        for pattern in node.patterns:
            self._rules.tools.check_path(pattern)
        patterns = tuple(pattern.text for pattern in node.patterns)
        return Interrupt(node.name.text, patterns, self._scope.state(node.target))

    def _check_restated(self) -> None:
        for first, this in self._scope.restated:
            # `repr` tells `true` from `1`, which `==` does not.
            if repr(self._meaning(first)) != repr(self._meaning(this)):
                advice = (
                    "the project's policy declares it otherwise; rename this one, or build the JSON again"
                )
                self._problems.add(duplicate(f"`{this.name.text}`", this.name.span, first.name.span, advice))

    def _meaning(self, node: Restatable) -> object:
        if isinstance(node, tree.Guard):
            found = self._rules.conditions.resolve(node.condition)
            return found and written_out(found.condition)
        return self._interrupt(node) if isinstance(node, tree.Interrupt) else datum_of(node, self._problems)


def _is_claim(node: tree.Variable | tree.Evidence) -> bool:
    return isinstance(node, tree.Variable) and node.kind == "claim"
