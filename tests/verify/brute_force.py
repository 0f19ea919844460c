"""The meaning of the checks and proofs, by trying every event on the engine, without the verifier."""

import json
from collections import deque
from functools import cache
from itertools import product

import networkx as nx

from swc_runtime.engine import step
from swc_runtime.engine.automaton import Call, Fork, Return, Rule, State, reachable
from swc_runtime.engine.conditions import comparisons, holds
from swc_runtime.engine.decision import decide
from swc_runtime.engine.hypothetical import imagine
from swc_runtime.engine.situation import under_way, workers

KEEP = object()
SENT = {"risk": [KEEP, None, "low", "high"], "size": [KEEP, 0, 1, 2], "note": [KEEP, None, 1, 2, "a"]}
MEASURED = {"ok": [False, True], "cov": [None, 0, 1]}
CALLS = {
    "Edit": Rule("Edit", ("db/a.sql",)),
    "Bash": Rule("Bash", ("git push",)),
    "Read": Rule("Read", ("a",)),
}


@cache
def _verdict(allow, ask, tool):
    return decide(State("s", allow=allow, ask=ask), imagine(CALLS[tool])).verdict


def verdict(state, tool):
    return _verdict(state.allow, state.ask, tool) if state.kind == "working" else "deny"


def key(situation):
    """Identify a situation. `up` only rises between resets, and all its values above 4 behave alike."""

    def plain(position, data):
        callee = position.callee and plain(*position.callee)
        branches = [plain(each, {}) for each in position.branches]
        data = {name: min(value, 5) if name == "up" else value for name, value in data.items()}
        return [position[:4], callee, branches, data]

    return json.dumps(plain(*situation), sort_keys=True)


def events(flows, states, branch=None):
    """Yield every event worth trying where `states` are at work."""
    claims = [name for name in SENT if any(name in flow.data for flow in flows)]
    for name in [*sorted({event for state in states for event in state.events}), "OTHER"]:
        lines = [line for state in states for line in state.events.get(name, ())]
        named = sorted(
            {each.name for line in lines for each in comparisons(line.condition)} & MEASURED.keys()
        )
        for values in product(*(SENT[claim] for claim in claims)):
            data = {claim: value for claim, value in zip(claims, values, strict=True) if value is not KEEP}
            for outcomes in product(*(MEASURED[each] for each in named)):
                yield step.Event(name, data, branch, dict(zip(named, outcomes, strict=True)))


def moves(flow, situation):
    """Yield each worker with an event (None for an interrupt), the line taken, and the move or refusal."""
    for worker in workers(flow, situation):
        for event in events([worker.workflow], [worker.state], worker.branch):
            moved = step.send(flow, situation, event)
            if isinstance(moved, step.NeedsApproval):
                event = event._replace(approved=True)  # noqa: PLW2901
                moved = step.send(flow, situation, event)
            if isinstance(moved, step.Moved):
                lines = worker.state.events.get(event.name)
                yield worker, event, lines and lines[moved.taken], moved
        if (
            worker.workflow.interrupts
            and worker.interrupt is None
            and verdict(worker.state, "Edit") != "deny"
        ):
            yield worker, None, None, step.interrupt(flow, situation, "watch", worker.branch)


class Runs:
    """Every situation of a workflow, and the moves between them."""

    def __init__(self, flow):
        self.flow, self.started = flow, step.start(flow)
        self.situations, self.moves = {key(self.started.situation): self.started.situation}, {}
        waiting = list(self.situations)
        while waiting:
            here = waiting.pop()
            self.moves[here] = [
                (*move, key(move[-1].situation)) for move in moves(flow, self.situations[here])
            ]
            for *_, moved, there in self.moves[here]:
                if there not in self.situations:
                    self.situations[there] = moved.situation
                    waiting.append(there)

    def all_moves(self):
        return ((here, *move) for here, leaving in self.moves.items() for move in leaving)

    def entered(self):
        happenings = (each for *_, moved, _ in self.all_moves() for each in moved.happenings)
        return {self.flow.start} | {each.state for each in happenings if each.workflow is self.flow}

    def taken(self):
        return {
            (worker.state.name, event.name, moved.taken)
            for _, worker, event, line, moved, _ in self.all_moves()
            if line and worker.workflow is self.flow
        }

    def can_be_stranded(self):
        graph = nx.DiGraph([("end", "end")])
        graph.add_edges_from(
            (here, "end") for here, each in self.situations.items() if not workers(self.flow, each)
        )
        for here, worker, *_, there in self.all_moves():
            if worker.branch == workers(self.flow, self.situations[here])[0].branch:
                graph.add_edge(here, there)
        return not self.situations.keys() <= nx.ancestors(graph, "end")

    def longest(self):
        """Return the most transitions and calls of any run, or None if one never ends."""
        first = (key(self.started.situation), frozenset())
        graph, waiting = nx.MultiDiGraph(), [first]
        graph.add_node(first)
        while waiting:
            here = waiting.pop()
            for worker, event, line, moved, there in self.moves[here[0]]:
                fired = dict(here[1])
                if event is None and worker.state.limits.calls is not None:
                    fired[worker.branch] = fired.get(worker.branch, 0) + 1
                    if fired[worker.branch] > worker.state.limits.calls:
                        continue
                for kind, flow, state, branch in moved.happenings:
                    if kind == "entered" and flow is self.flow and not state.startswith("h"):
                        fired.pop(branch, None)
                target = (there, frozenset(fired.items()))
                waiting += [target] * (target not in graph)
                counts = event is not None and not (line and isinstance(line.target, Return))
                graph.add_edge(here, target, transitions=int(counts), calls=_calls(moved))
        parts = {node: n for n, part in enumerate(nx.strongly_connected_components(graph)) for node in part}
        if any(counts and parts[a] == parts[b] for a, b, counts in graph.edges(data="transitions")):
            return None
        if not nx.is_directed_acyclic_graph(graph):
            return ()
        most = [nx.dag_longest_path_length(graph, weight) for weight in ("transitions", "calls")]
        return most[0], most[1] + _calls(self.started)

    def shortest_violation(self, proof):
        """Return the fewest moves in a run that breaks `proof`, or None."""
        judge = Judge(self.flow, proof)
        first = judge.move((False, False, frozenset(MEASURED)), None, None, None, {}, self.started)
        if first is None:
            return 0
        queue = deque([(key(self.started.situation), first, 0)])
        seen = {queue[0][:2]}
        while queue:
            here, ghost, depth = queue.popleft()
            for worker, event, line, moved, there in self.moves[here]:
                after = judge.move(ghost, worker, event, line, self.situations[here].data, moved)
                if after is None:
                    return depth + 1
                if (there, after) not in seen:
                    seen.add((there, after))
                    queue.append((there, after, depth + 1))
        return None


def _calls(moved):
    states = (flow.states[state] for kind, flow, state, _ in moved.happenings if kind == "entered")
    return sum(state.limits.calls or 0 for state in states)


class Judge:
    """Carries a proof's memory (`after` has happened, approved, unknown evidence) over one move."""

    def __init__(self, flow, proof):
        self.flow, self.proof = flow, proof
        self.names = {each.name for each in comparisons(proof.condition)}

    def move(self, ghost, worker, event, line, before, moved):
        """Return the memory after the move, or None if the proof fails in it."""
        self.seen, self.approved, self.unknown = ghost
        own = worker is None or worker.workflow is self.flow
        after = moved.situation.data
        if event is not None and own and line:
            lines = worker.state.events[event.name]
            self.unknown -= {each.name for line in lines for each in comparisons(line.condition)}
        if event is not None and event.approved:
            data = {n: before[n] if self.flow.data[n].kind == "var" else v for n, v in after.items()}
            if self.says_yes(data if own else before):
                return None
        if worker and own and self.proof.form == "only-after" and worker.state.name == self.proof.other.text:
            self.seen |= moved.happenings[0][1:3] != (self.flow, worker.state.name)
        for kind, flow, name, branch in moved.happenings:
            if kind == "joined":
                self.lapse(self.fork_edits())
            elif self.enters(flow, flow.states[name], branch, after if own or flow is self.flow else before):
                return None
        at_work = workers(self.flow, moved.situation)
        forked = isinstance(under_way(self.flow, moved.situation.position), Fork)
        self.lapse(self.fork_edits() if forked else any(verdict(w.state, "Edit") != "deny" for w in at_work))
        if any(self.stands(worker, after) for worker in at_work):
            return None
        return self.seen, self.approved, self.unknown & self.names

    def says_yes(self, data):
        self.approved = True
        broken = self.kind(self.proof.subject) == "approval" and self.fails(data, True)
        self.seen |= self.kind(self.proof.other) == "approval"
        return broken

    def enters(self, flow, state, branch, data):
        def entered(subject):
            success = subject.kind == "success" and state.kind == "final" and branch is None
            return flow is self.flow and (success or (subject.kind == "state" and subject.text == state.name))

        form, subject, other = self.proof.form, self.proof.subject, self.proof.other
        edits = form == "requires" and subject.text == "Edit" and verdict(state, "Edit") != "deny"
        broken = (subject is None or entered(subject) or edits) and self.fails(data, False)
        if form == "never-after":
            self.seen |= entered(other) or (
                other.kind == "tool" and verdict(state, other.rules[0].tool) != "deny"
            )
        return broken

    def stands(self, worker, data):
        subject = self.proof.subject
        if self.kind(subject) != "tool":
            return False
        exposed = worker.branch is not None and self.names & SENT.keys()
        if subject.text == "Edit" and self.proof.form == "requires" and not exposed:
            return False
        answer = verdict(worker.state, subject.rules[0].tool)
        return answer != "deny" and self.fails(data, answer == "ask")

    def fails(self, data, asked):
        if self.proof.condition is not None:
            unknown = sorted(self.unknown & self.names)
            for outcomes in product(*(MEASURED[name] for name in unknown)):
                values = {name: value for name, value in data.items() if name not in unknown}
                values |= {
                    name: value for name, value in zip(unknown, outcomes, strict=True) if value is not None
                }
                if not holds(self.proof.condition, {**values, "approved": self.approved or asked}):
                    return True
            return False
        if self.proof.form == "only-after":
            return not self.seen and not (asked and self.proof.other.kind == "approval")
        return self.proof.form == "never" or self.seen

    def lapse(self, edits):
        if edits:
            self.approved, self.unknown = False, frozenset(MEASURED)

    def fork_edits(self):
        states = [self.flow.states[name] for name in reachable(self.flow, "x0", "y0")]
        if any(isinstance(line.target, Call) for state in states for *_, line in state.lines()):
            states += self.flow.callees["inner"].states.values()
        return any(verdict(state, "Edit") != "deny" for state in states)

    @staticmethod
    def kind(subject):
        return subject and subject.kind


def permits_more(new, old):
    """Tell whether `new` has a run that `old` has not."""
    first = (step.start(new).situation, step.start(old).situation)
    seen, waiting = {tuple(map(key, first))}, [first]
    while waiting:
        for pair in _side_by_side(new, old, *waiting.pop()):
            if pair is None:
                return True
            if tuple(map(key, pair)) not in seen:
                seen.add(tuple(map(key, pair)))
                waiting.append(pair)
    return False


def _side_by_side(new, old, now, then):
    """Yield the pairs of situations that come next, and None for each thing that only `new` permits."""
    if new.states[now.position.state].kind == "final" and old.states[then.position.state].kind != "final":
        yield None
    for worker in workers(new, now):
        forked = any(each.branch for each in workers(old, then))
        other = step.find_worker(old, then, worker.branch if forked else None)
        state = other.state if other else State("", "final")
        if _freer(worker.state, state):
            yield None
        for event in events([worker.workflow, *([other.workflow] if other else [])], [worker.state, state]):
            for approved in (False, True):
                moved = step.send(new, now, event._replace(branch=worker.branch, approved=approved))
                if isinstance(moved, step.Moved):
                    answer = other and step.send(
                        old, then, event._replace(branch=other.branch, approved=approved)
                    )
                    alike = isinstance(answer, step.Moved) and not _refreshes(moved, answer)
                    yield (moved.situation, answer.situation) if alike else None
        if other and "deny" not in (verdict(worker.state, "Edit"), verdict(state, "Edit")):
            yield _after_edit(new, now, worker), _after_edit(old, then, other)


def _freer(new, old):
    rank = ["deny", "ask", "allow"].index
    reads = old.has_tools and verdict(old, "Edit") == "deny"
    tools = any(rank(verdict(new, tool)) > rank(verdict(old, tool)) for tool in CALLS)
    limit = new.has_tools and (new.limits.calls or 99) > (old.limits.calls or 99)
    return tools or limit or (new.has_tools and verdict(new, "Edit") == "deny" and not reads)


def _refreshes(moved, answer):
    kind, flow, name, _ = answer.happenings[-1]
    after = moved.happenings[-1]
    fresh = after.kind == "entered" and after.workflow.states[after.state].has_tools
    return kind == "resumed" and fresh and flow.states[name].limits.calls is not None


def _after_edit(flow, situation, worker):
    fires = worker.workflow.interrupts and worker.interrupt is None
    return step.interrupt(flow, situation, "watch", worker.branch).situation if fires else situation
