"""The data that two workflows have in common: the claims that the agent sends, and what commands measure."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import permutations

from swc.verify.data import Values, Variable
from swc.verify.model import is_sticky
from swc_runtime.engine.automaton import Assignment, Call, Datum, Workflow
from swc_runtime.engine.values import Json

_SAMPLES: tuple[Json, ...] = ("other", 0, 0.5, True, None)


class SharedValues(Values):
    """Evidence is one value on both sides if its command is the same, whatever its name.

    So is a claim that both declare alike, since the agent can send it with every event. Any other claim is
    `personal`: each side remembers its own, for one that is not sent may differ between them.

    A var that both declare and set alike is among the `twins`, unless it is known to drift `apart`. It is
    followed as one value, where two would have to be paired at each of theirs.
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
        self._roots = roots
        before, after = map(_vars, roots)
        self.twins = {name for name in before if before[name] == after.get(name) and name not in apart}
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
        """Evidence meets the comparisons that are made with it under any of its names."""
        names = defaultdict[object, dict[str, None]](dict)
        for name, datum in (each for flow in flows for each in flow.data.items()):
            if datum.kind == "evidence":
                names[_measurement(datum)][name] = None
        for name, other in (pair for alike in names.values() for pair in permutations(alike, 2)):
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
            is_twin = name in self.twins and any(flow is root for root in self._roots)
            if (datum.kind == "var" and not is_twin) or (datum.kind == "claim" and name in self.personal):
                continue
            key: object = _measurement(datum) if datum.kind == "evidence" else (datum.kind, name)
            while key in used:
                key = (key, "again")
            used.add(key)
            store[name] = self._shared.setdefault(key, own)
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


def _vars(flow: Workflow) -> dict[str, tuple[str, set[Assignment]]]:
    """Give each var's declaration, and the ways in which it is set."""
    found = {
        name: (repr(datum), set[Assignment]()) for name, datum in flow.data.items() if datum.kind == "var"
    }
    for each in (
        each for state in flow.states.values() for _, _, line in state.lines() for each in line.sets
    ):
        found[each.name][1].add(each)
    return found


def _inputs(flow: Workflow) -> Iterator[str]:
    for state in flow.states.values():
        for _, _, line in state.lines():
            if isinstance(line.target, Call):
                yield from line.target.input
