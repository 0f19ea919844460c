"""Stand-ins for the workflows that a call names and that were not found. They may do anything."""

from swc_runtime.engine.automaton import Call, Line, Rule, State, Workflow

_ANYTHING = "anything"


def completed(flow: Workflow) -> tuple[Workflow, list[Workflow]]:
    """Return `flow` with every call resolved, and a list of it and all that it calls, each once."""
    done: dict[int, Workflow] = {}
    stand_ins: list[Workflow] = []

    def complete(each: Workflow) -> Workflow:
        if id(each) not in done:
            callees = {name: complete(callee) for name, callee in each.callees.items()}
            for state in each.states.values():
                for _, _, (target, *_) in state.lines():
                    if isinstance(target, Call) and target.workflow not in callees:
                        callees[target.workflow] = _stand_in(target.workflow, each)
                        stand_ins.append(callees[target.workflow])
            done[id(each)] = each._replace(callees=callees)
        return done[id(each)]

    return complete(flow), [*done.values(), *stand_ins]


def is_stand_in(flow: Workflow) -> bool:
    return flow.meta is _MARK


_MARK: dict[str, str] = {}


def _stand_in(name: str, caller: Workflow) -> Workflow:
    events = {
        "SUCCEED": (Line("succeeded"),),
        "FAIL": (Line("failed"),),
        f"WORK_IN_{name}": (Line(_ANYTHING),),
        "ASK": (Line(_ANYTHING, ask=""),),
    }
    states = (
        State(_ANYTHING, allow=(Rule("*"),), events=events),
        State("succeeded", "final"),
        State("failed", "failure"),
    )
    claims = {key: datum for key, datum in caller.data.items() if datum.kind == "claim"}
    return Workflow(name, _ANYTHING, {state.name: state for state in states}, claims, meta=_MARK)
