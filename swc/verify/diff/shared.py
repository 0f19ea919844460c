"""The data that two workflows have in common: the claims that the agent sends, and what commands measure."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import permutations

from swc.verify.data import Store, Values, Variable
from swc.verify.model import is_sticky
from swc_runtime.engine.automaton import Call, Datum, Workflow
from swc_runtime.engine.values import Json

_SAMPLES: tuple[Json, ...] = ("other", 0, 0.5, True, None)


class SharedValues(Values):
    """Evidence is one value on both sides if its command is the same, whatever its name.

    So is a claim that both declare alike, since the agent can send it with every event. Any other claim is
    `personal`: each side remembers its own, for one that is not sent may differ between them.

    A var that both declare and set alike is followed as one value, unless it is known to drift `apart`:
    two would have to be paired at each of their values. `twins` gives its old name for its new one.
    """

    def __init__(
        self,
        old: Sequence[Workflow],
        new: Sequence[Workflow],
        roots: Sequence[Workflow],
        apart: Collection[str],
    ) -> None:
        super().__init__([*old, *new])
        self._shared: dict[object, Variable] = {}
        self._old_root, self._new_root = roots
        self._old_store: Store = {}
        self.twins = {name: twin for name, twin in _twins(*roots).items() if twin not in apart}
        self._var_names = set.intersection(
            *({name for flow in side for name in flow.data} for side in (old, new))
        )
        declarations = defaultdict(set)
        self.personal: set[str] = set()
        for flow in (*old, *new):
            self.personal.update(_inputs(flow))
            for name, datum in flow.data.items():
                if datum.kind == "claim":
                    declarations[name].add(repr(datum))
                    called = all(flow is not root for root in roots)
                    if called or len(declarations[name]) > 1 or is_sticky(self, name, datum):
                        self.personal.add(name)
        self._share_comparisons([*old, *new])
        for name in self.personal:
            self.remembered[name] = self.compared[name]

    def _share_comparisons(self, flows: Sequence[Workflow]) -> None:
        """Evidence or a twin meets the comparisons that are made with it under any of its names."""
        names = defaultdict[object, dict[str, None]](dict)
        for name, datum in (each for flow in flows for each in flow.data.items()):
            if datum.kind == "evidence":
                names[_measurement(datum)][name] = None
        groups = [*names.values(), *({*pair} for pair in self.twins.items())]
        for name, other in (pair for alike in groups for pair in permutations(alike, 2)):
            renamed = (each._replace(name=name) for each in self.compared[other])
            self.compared[name] = list(
                {repr(each): each for each in (*self.compared[name], *renamed)}.values()
            )

    def store(self, flow: Workflow) -> dict[str, Variable]:
        store, used = super().store(flow), set()
        for name, own in store.items():
            datum = own.datum
            if datum.kind == "var" and name not in self._var_names:
                own.role = "(renamed)"
            if flow is self._new_root and name in self.twins:
                own.twin = self._old_store[self.twins[name]]
            if datum.kind == "var" or (datum.kind == "claim" and name in self.personal):
                continue
            key: object = name if datum.kind == "claim" else _measurement(datum)
            while key in used:
                key = (key, "again")
            used.add(key)
            store[name] = self._shared.setdefault(key, own)
        if flow is self._old_root:
            self._old_store = store
        return store


def candidates(*variables: Variable | None) -> list[Json]:
    """List values enough to tell every way in which these declarations of one claim can treat it."""
    cells = (cell for each in variables if each is not None for cell in each.cells)
    found = [*(value for cell in cells for value in cell.values()), *_SAMPLES]
    return list({repr(value): value for value in found}.values())


def accepts(datum: Datum, value: Json) -> bool:
    return datum.kind == "claim" and datum.can_be_sent(value)


def _measurement(evidence: Datum) -> object:
    return evidence.command, evidence.exits, evidence.type


def _twins(old: Workflow, new: Workflow) -> dict[str, str]:
    """Pair the vars that are declared and set alike: by name, and those that were renamed, in order."""
    before, after = _vars(old), _vars(new)
    twins = {name: name for name in after if before.get(name) == after[name]}
    renamed = [name for name in before if name not in after]
    for name in (name for name in after if name not in before):
        if (twin := next((each for each in renamed if before[each] == after[name]), None)) is not None:
            twins[name] = twin
            renamed.remove(twin)
    return twins


def _vars(flow: Workflow) -> dict[str, set[str]]:
    """Describe each var by its declaration and the ways in which it is set."""
    found = {name: {repr(datum)} for name, datum in flow.data.items() if datum.kind == "var"}
    for state in flow.states.values():
        for name, op, value in (each for _, _, line in state.lines() for each in line.sets):
            found[name].add(f"{op} {value}")
    return found


def _inputs(flow: Workflow) -> Iterator[str]:
    for state in flow.states.values():
        for _, _, line in state.lines():
            if isinstance(line.target, Call):
                yield from line.target.input
