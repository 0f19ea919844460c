"""What a picture of a workflow shows, whatever it is drawn in. All its text is printable, a line a string."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias

from swc.diagnostics import Diagnostic, Span, Step
from swc.program import Program
from swc_runtime.engine.automaton import Call, Line, Return, Rule, State, Target
from swc_runtime.engine.wording import condition_text, rule_text, shortened, value_text
from swc_runtime.terminal import one_line

Kind: TypeAlias = Literal[
    "start", "working", "final", "failure", "call", "fork", "join", "interrupt", "return"
]

_COLUMNS = 34
_ROWS = 4
_MOST_ALIKE = 6
"""More arrows than this with one label and one target would hide the rest, so their states list them."""


class Node(NamedTuple):
    """A state, or a place where runs start, part or meet. `key` is safe as a name in every notation."""

    key: str
    kind: Kind
    title: str
    details: tuple[str, ...] = ()
    state: str | None = None
    dead: bool = False
    traced: bool = False


class Edge(NamedTuple):
    """`indirect` marks what no event of its own takes. `traced` edges have their steps in the label."""

    source: str
    target: str
    label: tuple[str, ...] = ()
    asks: bool = False
    indirect: bool = False
    dead: bool = False
    traced: bool = False
    span: Span | None = None
    """Where its `on` or `otherwise` line is written."""


class Picture(NamedTuple):
    """The first node is where runs start. `caption` says what the traced run shows."""

    title: str
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    caption: tuple[str, ...] = ()


def picture(
    program: Program,
    diagnostics: Sequence[Diagnostic] = (),
    traced: Diagnostic | None = None,
    *,
    brief: bool = False,
) -> Picture:
    """Describe `program`. `diagnostics` say what is dead, and the run of `traced` is marked.

    With `brief`, a state that has many commands and paths names only their tools.
    """
    sketch = _Sketch(program, diagnostics, traced.trace if traced else (), brief)
    nodes, edges = _fold(sketch.nodes, sketch.edges)
    caption = _wrapped(f"{traced.code}: {traced.message}", 70) if traced else ()
    return Picture(one_line(program.workflow.name), nodes, edges, caption)


class _Sketch:
    def __init__(
        self, program: Program, diagnostics: Sequence[Diagnostic], trace: Sequence[Step], brief: bool
    ) -> None:
        flow = program.workflow
        self.brief = brief
        self.spans = program.spans
        self.dead = {each.span for each in diagnostics if each.code in ("dead-state", "unreachable-final")}
        self.dead_lines: dict[tuple[str, int], list[Span]] = defaultdict(list)
        for each in diagnostics:
            if each.code in ("dead-transition", "contradictory-guard"):
                self.dead_lines[each.span.file, each.span.line].append(each.span)
        own = [(number, step) for number, step in enumerate(trace, 1) if step.workflow is None]
        self.steps: dict[object, list[int]] = defaultdict(list)
        for number, step in own:
            self.steps[step.interrupt or (step.state, step.span)].append(number)
        self.visited = {name for _, step in own for name in (step.state, step.to)}
        self.keys = {
            name: f"s_{name}" if name.isascii() and name.isidentifier() else f"s{index}"
            for index, name in enumerate(flow.states)
        }
        self.nodes = [Node("start", "start", "", traced=bool(trace)), *map(self._state, flow.states.values())]
        self.edges = [Edge("start", self.keys[flow.start], traced=bool(trace))]
        for state in flow.states.values():
            for event, index, line in state.lines():
                self._line(state, event, index, line)
        for interrupt in flow.interrupts:
            steps = self.steps[interrupt.name]
            edits = _wrapped(f"an edit of {', '.join(interrupt.patterns)}")
            source = self._add("interrupt", f"interrupt {interrupt.name}", bool(steps), edits)
            target = self.keys[interrupt.target]
            self.edges.append(Edge(source, target, _numbered(steps), indirect=True, traced=bool(steps)))

    def _state(self, state: State) -> Node:
        dead = self.spans.states[state.name].name in self.dead
        permissions = _permissions(state, rule_text)
        if self.brief and len(permissions) > _ROWS:
            permissions = _permissions(state, lambda rule: rule.tool + "(…)" * bool(rule.scopes))
        details = ["never reached"] * dead + permissions
        title = _title(state.name)
        traced = state.name in self.visited
        return Node(self.keys[state.name], state.kind, title, tuple(details), state.name, dead, traced)

    def _line(self, state: State, event: str | None, index: int, line: Line) -> None:
        spans = self.spans.states[state.name]
        written = spans.lines[event, index]
        steps = self.steps[state.name, written.whole]
        dead = spans.name in self.dead or any(
            written.whole[1:3] <= span[1:3] < written.whole[3:]
            for part in filter(None, (written.whole, written.condition))
            for span in self.dead_lines[part.file, part.line]
        )
        label = (*_numbered(steps), *_label(event, index, line))
        edge = Edge(self.keys[state.name], "", label, line.ask is not None, event is None, dead, bool(steps))
        self.edges.append(edge._replace(target=self._target(line.target, edge), span=written.whole))

    def _target(self, target: Target, taken: Edge) -> str:
        if isinstance(target, str):
            return self.keys[target]
        if isinstance(target, Return):
            return self._add("return", "return", taken.traced)
        onward: list[tuple[str, str | None, str]] = []
        if isinstance(target, Call):
            entry = end = self._add("call", f"call {target.workflow}", taken.traced)
        else:
            entry = self._add("fork", "fork", taken.traced)
            end = self._add("join", f"join {target.join}", taken.traced)
            onward += [(entry, branch.start, branch.name) for branch in target.branches]
            self.edges += [
                Edge(self.keys[each.final], end, indirect=True, dead=taken.dead) for each in target.branches
            ]
        for source, name, word in (*onward, (end, target.then, "then"), (end, target.otherwise, "else")):
            if name is not None:
                traced = taken.traced and name in self.visited
                self.edges.append(
                    Edge(source, self.keys[name], _wrapped(word), dead=taken.dead, traced=traced)
                )
        return entry

    def _add(self, kind: Kind, title: str, traced: bool, details: tuple[str, ...] = ()) -> str:
        self.nodes.append(Node(f"{kind}{len(self.nodes)}_", kind, _title(title), details, traced=traced))
        return self.nodes[-1].key


def _permissions(state: State, worded: Callable[[Rule], str]) -> list[str]:
    lists = (("", state.allow), ("ask ", state.ask), ("deny ", state.deny))
    texts = (word + ", ".join(dict.fromkeys(map(worded, rules))) for word, rules in lists if rules)
    return [line for text in texts for line in _wrapped(text)]


def _fold(nodes: list[Node], edges: list[Edge]) -> tuple[tuple[Node, ...], tuple[Edge, ...]]:
    """Move each crowd of alike arrows, as a top-level `on` line makes, into the boxes that they leave."""
    alike = Counter((edge.target, edge.label) for edge in edges if edge.label)
    titles = {node.key: node.title for node in nodes}
    listed: dict[str, list[str]] = defaultdict(list)
    drawn = []
    for edge in edges:
        if alike[edge.target, edge.label] > _MOST_ALIKE and not edge.traced:
            words = f"{' '.join(edge.label)} → {titles[edge.target]}"
            listed[edge.source] += textwrap.wrap(words, _COLUMNS, subsequent_indent="  ")
        else:
            drawn.append(edge)
    return tuple(node._replace(details=(*node.details, *listed[node.key])) for node in nodes), tuple(drawn)


def _label(event: str | None, index: int, line: Line) -> Iterable[str]:
    yield from _wrapped("otherwise" if event is None else event)
    if line.condition is not None:
        yield from _wrapped(f"{'else if' if index else 'if'} {condition_text(line.condition)}")
    elif index:
        yield "else"
    if line.ask is not None:
        yield "ask a person"
    if line.sets:
        yield from _wrapped("set " + ", ".join(f"{s.name} {s.op} {value_text(s.value)}" for s in line.sets))


def _numbered(steps: Sequence[int]) -> tuple[str, ...]:
    shown = [*steps[:3], "…", steps[-1]] if len(steps) > 4 else steps
    return (f"step {', '.join(map(str, shown))}",) if steps else ()


def _title(text: str) -> str:
    return one_line(shortened(text, 2 * _COLUMNS))


def _wrapped(text: str, columns: int = _COLUMNS) -> tuple[str, ...]:
    start = one_line(text[: 2 * columns * _ROWS])
    return tuple(textwrap.wrap(start, columns, max_lines=_ROWS, placeholder=" …", break_on_hyphens=False))
