"""A workflow's graph in characters: each state with its events beneath it, and arrows down the side."""

from collections.abc import Collection
from typing import NamedTuple

from rich.text import Text

from swc_runtime.engine.automaton import Workflow, successors
from swc_runtime.engine.wording import target_text
from swc_runtime.terminal import one_line

MOST_LANES = 5
_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_GLYPHS = " ╵╷│╴╯╮┤╶╰╭├─┴┬┼"
_MARKS = {"working": "○", "final": "✔", "failure": "✘"}


class _Arrow(NamedTuple):
    """All the lines that lead to one state share a lane."""

    target: int
    sources: list[int]

    @property
    def rows(self) -> range:
        return range(min(self.target, *self.sources), max(self.target, *self.sources) + 1)


class Diagram:
    """`rows` gives each state's line. Arrows that find no free lane are left to the events' own words."""

    def __init__(self, flow: Workflow) -> None:
        self._lines: list[tuple[str, str | None]] = []
        self._flow, self.rows = flow, dict[str, int]()
        sources: dict[str, list[int]] = {}
        for state in flow.states.values():
            self.rows[state.name] = len(self._lines)
            self._lines.append((state.name, None))
            for event, _, line in state.lines():
                for name in successors(line.target):
                    sources.setdefault(name, []).append(len(self._lines))
                marks = " ?" * (line.condition is not None) + " !" * (line.ask is not None)
                self._lines.append(
                    (state.name, f"{event or 'otherwise'} → {target_text(line.target)}{marks}")
                )
        arrows = [_Arrow(self.rows[name], rows) for name, rows in sources.items() if name in self.rows]
        self._gutter = _gutter(arrows, len(self._lines))

    def text(self, current: Collection[str], visited: Collection[str]) -> Text:
        text = Text(no_wrap=True, overflow="ellipsis")
        for gutter, (name, event) in zip(self._gutter, self._lines, strict=True):
            text.append(gutter, "dim")
            if event is not None:
                text.append(f"  {one_line(event)}\n", "" if name in current else "dim")
                continue
            kind = self._flow.states[name].kind
            mark = "●" if kind == "working" and name in current else _MARKS[kind]
            style = "bold reverse" if name in current else "bold" if name in visited else ""
            text.append(f"{mark} {one_line(name)}", style).append("\n")
        text.rstrip()
        return text


def _gutter(arrows: list[_Arrow], height: int) -> list[str]:
    lanes: list[list[_Arrow]] = [[] for _ in range(MOST_LANES)]
    for arrow in sorted(arrows, key=lambda each: len(each.rows)):
        rows = arrow.rows
        for lane in lanes:
            if all(rows.stop <= other.rows.start or other.rows.stop <= rows.start for other in lane):
                lane.append(arrow)
                break
    used = [lane for lane in reversed(lanes) if lane]
    cells = [[0] * len(used) for _ in range(height)]
    tips = [" "] * height
    for column, lane in enumerate(used):
        for arrow in lane:
            rows = arrow.rows
            for row in rows:
                cells[row][column] |= _UP * (row > rows[0]) | _DOWN * (row < rows[-1])
            for row in (arrow.target, *arrow.sources):
                tips[row] = "▸" if row == arrow.target else "─"
                cells[row][column] |= _RIGHT
                for inner in range(column + 1, len(used)):
                    cells[row][inner] |= _LEFT | _RIGHT
    return ["".join(_GLYPHS[cell] for cell in row) + tip for row, tip in zip(cells, tips, strict=True)]
