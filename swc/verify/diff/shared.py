"""The data that two workflows have in common: the claims that the agent sends, and what commands measure."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from swc.verify.data import Values, Variable
from swc.verify.model import is_sticky
from swc_runtime.engine.automaton import Call, Datum, Workflow
from swc_runtime.engine.values import Json

_SAMPLES: tuple[Json, ...] = ("other", 0, 0.5, True, None)


class SharedValues(Values):
    """Evidence is one value on both sides if its command is the same, whatever its name.

    So is a claim that both declare alike, since the agent can send it with every event. Any other claim is
    `personal`: each side remembers its own, for one that is not sent may differ between them.
    """

    def __init__(self, old: Sequence[Workflow], new: Sequence[Workflow], roots: Sequence[Workflow]) -> None:
        super().__init__([*old, *new])
        self._shared: dict[object, Variable] = {}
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
        for name in self.personal:
            self.remembered[name] = self.compared[name]

    def store(self, flow: Workflow) -> dict[str, Variable]:
        store, used = super().store(flow), set()
        for name, own in store.items():
            datum = own.datum
            if datum.kind == "var" and name not in self._var_names:
                own.role = "(renamed)"
            if datum.kind == "var" or (datum.kind == "claim" and name in self.personal):
                continue
            key: object = name if datum.kind == "claim" else (datum.command, datum.exits, datum.type)
            while key in used:
                key = (key, "again")
            used.add(key)
            store[name] = shared = self._shared.setdefault(key, own)
            if shared.name != name:
                self.compared[shared.name] += [
                    each._replace(name=shared.name) for each in self.compared[name]
                ]
        return store


def candidates(*variables: Variable | None) -> list[Json]:
    """List values enough to tell every way in which these declarations of one claim can treat it."""
    cells = (cell for each in variables if each is not None for cell in each.cells)
    found = [*(value for cell in cells for value in cell.values()), *_SAMPLES]
    return list({repr(value): value for value in found}.values())


def accepts(datum: Datum, value: Json) -> bool:
    return datum.kind == "claim" and datum.can_be_sent(value)


def _inputs(flow: Workflow) -> Iterator[str]:
    for state in flow.states.values():
        for _, _, line in state.lines():
            if isinstance(line.target, Call):
                yield from line.target.input
