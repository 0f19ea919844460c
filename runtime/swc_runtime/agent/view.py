"""A run on the terminal: its graph, its log as it grows, the limits left, and what waits for a person."""

import time
from collections import Counter, deque
from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.events import Resize
from textual.geometry import Size
from textual.widgets import Footer, Input, RichLog, Static

from swc_runtime.agent.diagram import Diagram
from swc_runtime.engine.situation import workers
from swc_runtime.engine.spending import left
from swc_runtime.runs.briefing import question_text
from swc_runtime.runs.history import ROUTINE, entry_record, entry_text, read_log
from swc_runtime.runs.run import Run
from swc_runtime.runs.service import Runs
from swc_runtime.runs.types import Caller, Record, RunError
from swc_runtime.terminal import one_line, printable

_POLL_SECONDS = 0.15
_LINES_KEPT = 2000
# A key that was meant for one question must not answer the next.
_READING_SECONDS = 0.4
_STYLES = {
    **dict.fromkeys(("guard_blocked", "event_refused", "rejected", "agent_failed", "held"), "red"),
    **dict.fromkeys(("approval_gate", "parse_fail", "server_failed", "aborted", "paused"), "yellow"),
    **dict.fromkeys(("transition", "completed", "started"), "bold cyan"),
    **dict.fromkeys(("evidence", "approved"), "green"),
}


class _Log(RichLog):
    """Wraps its lines anew when its width changes."""

    def __init__(self) -> None:
        super().__init__(id="log", wrap=True, min_width=10, max_lines=_LINES_KEPT)
        self._entries = deque[Text](maxlen=_LINES_KEPT)
        self._wrapped_for = Size()

    def add(self, entries: list[Text]) -> None:
        follows = self.is_vertical_scroll_end
        self._entries += entries
        for entry in entries[-_LINES_KEPT:]:
            self.write(entry, scroll_end=follows)

    def on_resize(self, event: Resize) -> None:
        # A change in the height of the contents comes as a resize too.
        if event.size != self._wrapped_for:
            self._wrapped_for = event.size
            self.call_after_refresh(self._rewrap)

    def _rewrap(self) -> None:
        self.clear()
        for entry in self._entries:
            self.write(entry, scroll_end=True)


class RunView(App[None]):
    """Answers are given as `person`. The view closes once `is_over`."""

    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "#log"
    CSS = """
    #title, #status { padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
    #title { background: $primary; color: $text; text-style: bold; }
    #status { max-height: 5; background: $panel; }
    #graph { width: auto; max-width: 45%; border-right: solid $panel; }
    #states { width: auto; padding: 0 1; text-wrap: nowrap; }
    #log { padding: 0 1; background: $background; overflow-x: hidden; }
    #log:focus { background-tint: transparent; }
    #asking { height: auto; max-height: 50%; border: round $warning; display: none; }
    * { scrollbar-size-vertical: 1; }
    #reason { display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "approve", "Approve"),
        Binding("r", "reject", "Reject"),
        Binding("escape", "put_off", "Cancel", show=False),
        Binding("q", "quit", "Quit"),
        Binding("ctrl+c", "quit", show=False, priority=True),
    ]

    def __init__(
        self,
        runs: Runs,
        run_id: str,
        person: str,
        is_over: Callable[[], bool] = lambda: False,
    ) -> None:
        super().__init__()
        self._runs, self._caller, self._person = runs, Caller(run=run_id), person
        self._is_over = is_over
        self._diagrams: dict[str, Diagram] = {}
        self._counts, self._visited = Counter[str](), set[str]()
        self._seq, self._activity = 0, ""
        self._asked: Record | None = None
        self._asked_at = 0.0

    def compose(self) -> ComposeResult:
        yield Static(id="title")
        with Horizontal():
            yield VerticalScroll(Static(id="states"), id="graph")
            yield _Log()
        yield VerticalScroll(Static(id="question"), id="asking")
        yield Input(placeholder="Why? Enter rejects, Esc goes back.", id="reason")
        yield Static(id="status")
        yield Footer()

    def on_mount(self) -> None:
        self.query_one("#asking").border_title = "Waiting for you"
        self._poll()
        self.set_interval(_POLL_SECONDS, self._poll)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._asked is not None or action not in ("approve", "reject")

    def action_approve(self) -> None:
        if time.monotonic() >= self._asked_at + _READING_SECONDS:
            self._answer(lambda asked: self._runs.approve(self._caller, by=self._person, approval=asked))

    def action_reject(self) -> None:
        reason = self.query_one(Input)
        reason.display, reason.value = True, ""
        reason.focus()

    def action_put_off(self) -> None:
        self.query_one(Input).display = False
        self.query_one(_Log).focus()

    def on_input_submitted(self, submitted: Input.Submitted) -> None:
        by, reason = self._person, submitted.value.strip() or None
        self.action_put_off()
        self._answer(lambda asked: self._runs.reject(self._caller, by=by, reason=reason, approval=asked))

    def _answer(self, answer: Callable[[str], Record]) -> None:
        try:
            result = answer(self._asked["id"]) if self._asked else None
        except RunError as error:
            result = {"status": "refused", "message": str(error)}
        if result and result["status"] in ("refused", "pending_approval"):
            self.notify(printable(result["message"]), severity="warning", markup=False)
        self._poll()

    def _poll(self) -> None:
        if self._is_over():
            return self.exit()
        try:
            run = self._runs.latest(self._caller)
            if run.logged != self._seq:
                self._read_log(run)
                self._show(run)
            self._ask(next(iter(self._runs.waiting(self._caller)), None))
        except RunError as error:
            self.query_one("#status", Static).update(Text(one_line(str(error)), "red"))

    def _read_log(self, run: Run) -> None:
        fresh = []
        for entries in read_log(self._runs.store, run.id, self._seq):
            self._seq = entries[-1].seq
            for entry in entries:
                record = entry_record(run.id, entry)
                self._counts[entry.event] += 1
                self._visited.update(
                    record[key] for key in ("state", "to") if entry.event != "approval_gate" and key in record
                )
                self._activity = entry_text(record) if entry.event == "step_started" else ""
                if entry.event not in ROUTINE:
                    fresh.append(Text(one_line(entry_text(record)), _STYLES.get(entry.event, "")))
        self.query_one(_Log).add(fresh)

    def _show(self, run: Run) -> None:
        places = workers(run.flow, run.situation) or [run.place()]
        flow = places[0].workflow
        name = run.flow.name if flow is run.flow else f"{run.flow.name} / {flow.name}"
        title = f"{name}  ·  {run.status}  ·  run {run.id}"
        self.query_one("#title", Static).update(Text(one_line(title)))
        if flow.name not in self._diagrams:
            self._diagrams[flow.name] = Diagram(flow)
        diagram = self._diagrams[flow.name]
        current = [each.state.name for each in places if each.workflow is flow]
        self.query_one("#states", Static).update(diagram.text(current, self._visited))
        graph = self.query_one("#graph")
        self.call_after_refresh(lambda: graph.scroll_to(y=diagram.rows[current[0]] - graph.size.height // 3))
        lines = []
        for each in places:
            limits = ", ".join(
                f"{n} {unit}" for unit, n in left(each.state.limits, run.visit(each).usage).items()
            )
            where = f"[{each.branch}] {each.state.name}" if each.branch else each.state.name
            lines.append(f"{where}: {limits} left" if limits else where)
        tally = f"{self._counts['tool_call']} calls, {self._counts['guard_blocked']} refused"
        lines.insert(0, "  ·  ".join(filter(None, (tally, self._activity))))
        self.query_one("#status", Static).update(Text("\n".join(map(one_line, lines))))

    def _ask(self, asked: Record | None) -> None:
        if asked == self._asked:
            return
        self._asked, self._asked_at = asked, time.monotonic()
        self.action_put_off()
        box = self.query_one("#asking")
        box.display = asked is not None
        if asked:
            self.query_one("#question", Static).update(Text(printable(question_text(asked))))
            box.focus()
            self.bell()
        self.refresh_bindings()
