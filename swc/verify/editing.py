"""Whether a fork can change files, which lapses evidence in all of its branches and at its join."""

from swc_runtime.engine.automaton import Call, Fork, Workflow, reachable
from swc_runtime.engine.permissions import can_edit


def fork_can_edit(flow: Workflow, fork: Fork) -> bool:
    waiting = [(flow, reachable(flow, *(branch.start for branch in fork.branches)))]
    called: set[int] = set()
    while waiting:
        flow, names = waiting.pop()
        for state in (flow.states[name] for name in names if flow.states[name].kind == "working"):
            if can_edit(state):
                return True
            targets = (line.target for _, _, line in state.lines())
            for callee in (flow.callees[each.workflow] for each in targets if isinstance(each, Call)):
                if id(callee) not in called:
                    called.add(id(callee))
                    waiting.append((callee, reachable(callee, callee.start)))
    return False
