"""Where a person has dragged states to. A position is a comment above its state, so it means nothing."""

import re

from swc.editing.draft import Draft
from swc.graph.layout import Point
from swc.syntax import tree

_POSITION = re.compile(r"# studio: at (-?[0-9]{1,7}), (-?[0-9]{1,7})")
_FARTHEST = 9_999_999


def positions(file: tree.File) -> dict[str, Point]:
    """Give the middle of each state that has been dragged."""
    return {state: point for state, (_, point) in _written(file).items()}


def move_state(text: str, state: str, x: int, y: int) -> str:
    draft = Draft(text)
    node, lines = draft.state(state), list(draft.lines)
    x, y = (max(-_FARTHEST, min(each, _FARTHEST)) for each in (x, y))
    comment = f"{draft.indent(node)}# studio: at {x}, {y}"
    if written := _written(draft.file).get(state):
        lines[written[0] - 1] = comment
    else:
        lines.insert(node.span.line - 1, comment)
    return "\n".join(lines)


def forget_positions(text: str, state: str | None = None) -> str:
    """Give one state, or all of them, back to the automatic layout."""
    draft = Draft(text)
    gone = {line for name, (line, _) in _written(draft.file).items() if state in (None, name)}
    return "\n".join(line for number, line in enumerate(draft.lines, 1) if number not in gone)


def _written(file: tree.File) -> dict[str, tuple[int, Point]]:
    comments = {comment.span.line: comment.text for comment in file.comments if not comment.trailing}
    found = {}
    for state in (node for node in file.statements if isinstance(node, tree.State)):
        line = state.span.line
        while (line := line - 1) in comments:
            if match := _POSITION.fullmatch(comments[line]):
                found[state.name.text] = line, (float(match[1]), float(match[2]))
                break
    return found
