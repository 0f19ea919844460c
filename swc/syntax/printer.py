"""Tree to text, in the one style: where statements, comments and blank lines go."""

from collections import deque
from collections.abc import Sequence

from swc.diagnostics import Span
from swc.syntax import phrases, tree
from swc.syntax.respacing import respace
from swc.syntax.wrapping import INDENT, flat, wrap

_GROUPS = (
    tree.Rule,
    tree.Variable | tree.Evidence,
    tree.Header,
    tree.Use,
    tree.Start,
    tree.Meta,
    tree.ToolSet,
    tree.Guard,
    tree.Interrupt,
    tree.State,
    tree.Prove,
    tree.Scenario,
)
"""Where no author has placed blank lines, one goes between statements of different groups."""


def print_file(file: tree.File, source: Sequence[str] = ()) -> str:
    """Write a whole file, without its callees.

    Given the lines that it was parsed from, its comments and blank lines are kept.
    """
    page = _Page(file.comments if source else (), source)
    page.statements(file.statements, "")
    page.comments_before(len(source) + 1, "")
    return "".join(f"{line}\n" for line in page.lines)


def statement_text(node: tree.Statement | tree.Action, indent: str = "") -> str:
    """Write one statement, with its block, and with no line break at the end."""
    page = _Page((), ())
    page.statements((node,), indent)
    return "\n".join(page.lines)


def condition_text(node: tree.Condition) -> str:
    return flat(phrases.condition(node))


def proof_text(node: tree.Prove) -> str:
    """Give all that follows `prove`."""
    return flat(phrases.proof(node))


class _Page:
    def __init__(self, comments: Sequence[tree.Comment], source: Sequence[str]) -> None:
        self.source = source
        self.waiting = deque(comments)
        self.directed = _directed_lines(comments)
        self.lines: list[str] = []
        self.at_block_start = True
        self.wants_gap = False
        self.has_comment = False

    def statements(self, nodes: Sequence[tree.Statement | tree.Action], indent: str) -> None:
        previous = None
        for node in nodes:
            self._trailing_comment(node.span.line)
            self.wants_gap = previous is not None and not indent and self._stand_apart(previous, node)
            self.comments_before(node.span.line, indent)
            self._statement(node, indent)
            previous = node

    def comments_before(self, line: int, indent: str) -> None:
        self._trailing_comment(line)
        while self.waiting and self.waiting[0].span.line < line:
            comment = self.waiting.popleft()
            self._add([indent + comment.text], comment.span.line)
            self.has_comment = True

    def _trailing_comment(self, before: int) -> None:
        if (
            self.waiting
            and self.waiting[0].trailing
            and self.waiting[0].span.line < before
            and not self.has_comment
        ):
            self.lines[-1] += f"  {self.waiting.popleft().text}"
            self.has_comment = True

    def _statement(self, node: tree.Statement | tree.Action, indent: str) -> None:
        span, body = node.span, _body(node)
        commented = bool(self.waiting) and self.waiting[0].span.line < span.end_line
        if self._keeps_its_lines(node, commented):
            self._add(respace(self._excerpt(span), indent), span.line)
            while self.waiting and self.waiting[0].span.line < span.end_line:
                self.waiting.popleft()
            return
        self._add(wrap(phrases.phrase(node), indent), span.line)
        if body or commented:
            self.lines[-1] += " {"
            self.at_block_start = True
            if span.line == span.end_line:
                self._trailing_comment(span.line + 1)
            self.statements(body or (), indent + INDENT)
            self.comments_before(span.end_line, indent + INDENT)
            self._add([indent + "}"], 0)
        elif isinstance(node, tree.Scenario) or (isinstance(node, tree.State) and node.kind == "state"):
            self.lines[-1] += " {}"

    def _keeps_its_lines(self, node: tree.Statement | tree.Action, commented: bool) -> bool:
        """Tell whether moving the statement's line breaks would part a comment from what it is about."""
        if (body := _body(node)) is None:
            return commented
        # A directive covers all that shares its line, so a block's first or last line may not be split.
        edges = {node.span.line, node.span.end_line} & self.directed
        return bool(body) and bool(edges & {body[0].span.line, body[-1].span.end_line})

    def _stand_apart(self, above: tree.Statement | tree.Action, below: tree.Statement | tree.Action) -> bool:
        if isinstance(above, tree.Header) or _body(above) or _body(below):
            return True
        return not self.source and any(isinstance(above, kind) != isinstance(below, kind) for kind in _GROUPS)

    def _add(self, lines: list[str], source_line: int) -> None:
        follows_blank = bool(self.source) and source_line > 1 and not self.source[source_line - 2].strip()
        if (self.wants_gap or follows_blank) and not self.at_block_start:
            self.lines.append("")
        self.lines += lines
        self.at_block_start = self.wants_gap = self.has_comment = False

    def _excerpt(self, span: Span) -> str:
        lines = list(self.source[span.line - 1 : span.end_line])
        lines[-1] = lines[-1][: span.end_column - 1]
        return "\n".join(lines)[span.column - 1 :]


def _directed_lines(comments: Sequence[tree.Comment]) -> set[int]:
    """Find the lines with a `# swc:` comment on them, or among the comments just above."""
    lines = set()
    for comment in comments:
        if "swc:" in comment.text or (comment.span.line in lines and not comment.trailing):
            lines.add(comment.span.line + (not comment.trailing))
    return lines


def _body(node: tree.Statement | tree.Action) -> Sequence[tree.Rule | tree.Action] | None:
    if isinstance(node, tree.State):
        return node.rules
    return node.actions if isinstance(node, tree.Scenario) else None
