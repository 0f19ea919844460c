"""Text under edit: adding, changing and removing statements between the author's comments."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from swc.diagnostics import Diagnostic, Span
from swc.syntax import tree
from swc.syntax.parser import parse
from swc.syntax.printer import statement_text
from swc.syntax.wrapping import INDENT
from swc_runtime.engine.wording import plain

_Kind = TypeVar("_Kind", bound=tree.Statement)

_SETTINGS = (tree.Limit, "model", "thinking", tree.Hide, tree.Env, tree.Extra)
_ORDER = (
    (tree.Header,),
    (tree.Use,),
    (tree.Start, tree.Meta),
    (tree.Evidence, tree.Variable),
    (tree.ToolSet, tree.Guard),
    (tree.Instructions, "allow", "ask", "deny", "needs", *_SETTINGS, tree.On, tree.Otherwise),
    (tree.Interrupt,),
    ("state",),
    ("final", "failure"),
    (tree.Prove,),
    (tree.Scenario,),
)
"""Where a new statement goes, by type or keyword. A blank line parts the groups."""

_RANKS: dict[object, tuple[int, int]] = {
    key: (group, place) for group, keys in enumerate(_ORDER) for place, key in enumerate(keys)
}


class CannotEdit(Exception):
    """The edit was not made. The message tells the author why."""


class Splice(NamedTuple):
    """`text` replaces `span`."""

    span: Span
    text: str


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Apply splices that do not overlap. The result has line feeds."""
    lines = plain(text).split("\n")
    for splice in sorted(splices, reverse=True):
        _splice(lines, splice)
    return "\n".join(lines)


def one_statement(source: str) -> tree.Statement:
    """Read what a person typed into a field, which must be one statement and nothing besides."""
    file, mistakes = parse(source, "")
    if mistakes:
        raise CannotEdit("; ".join(filter(None, (mistakes[0].message, mistakes[0].help))))
    if len(file.statements) != 1 or file.comments:
        raise CannotEdit("this field takes one line, with no comment")
    return file.statements[0]


class Draft:
    """A text that parses. Each edit returns a new text, with line feeds, and leaves this one as it is."""

    def __init__(self, text: str) -> None:
        self.text = plain(text)
        self.file, mistakes = _parsed(self.text)
        if mistakes:
            raise CannotEdit(f"mend line {mistakes[0].span.line} first: {mistakes[0].message}")
        self.lines = self.text.split("\n")

    def state(self, name: str) -> tree.State:
        found = [each for each in self.find(None, tree.State) if each.name.text == name]
        if len(found) != 1:
            raise CannotEdit(f"{'more than one' if found else 'no'} state is named `{name}`")
        return found[0]

    def find(self, state: str | None, kind: type[_Kind]) -> list[_Kind]:
        """List the statements of one kind in a state's block, or with None, at top level."""
        statements = self.file.statements if state is None else self.state(state).rules
        return [each for each in statements if isinstance(each, kind)]

    def insert(self, state: str | None, node: tree.Statement) -> str:
        """Add a statement after those of its kind, in a state's block or at top level."""
        if state is None:
            return _sound(self._insert_at_top(node))
        owner = self.state(state)
        if opening := self._opening(owner):
            return Draft(spliced(self.text, opening)).insert(state, node)
        if earlier := _predecessor(owner.rules, node):
            at = earlier.span.end_line
        else:
            at = first_line(self.file, owner.rules[0]) - 1 if owner.rules else owner.span.end_line - 1
        indent = self.indent(owner.rules[0]) if owner.rules else self.indent(owner) + INDENT
        return _sound([*self.lines[:at], statement_text(node, indent), *self.lines[at:]])

    def rewrite(self, changes: Iterable[tuple[tree.Statement, tree.Statement | None]]) -> str:
        """Replace each statement, or with None remove it. Comments that were inside one go above it.

        Only a state takes its block's comments with it, and a statement the directives that concern it.
        """
        lines = list(self.lines)
        for old, new in sorted(changes, key=lambda change: change[0].span, reverse=True):
            span, indent = old.span, self.indent(old)
            inside = [each for each in self.file.comments if span.line <= each.span.line < span.end_line]
            kept = [] if isinstance(old, tree.State) else [indent + each.text for each in inside]
            if new is None:
                self._remove(lines, old, kept)
            else:
                _splice(lines, Splice(span, statement_text(new, indent).lstrip()))
                lines[span.line - 1 : span.line - 1] = kept
        return _sound(lines)

    def swap(self, state: str | None, upper: tree.Statement, lower: tree.Statement) -> str:
        """Exchange two statements of one block, each with its comments."""
        if state is not None and self._opening(self.state(state)):
            raise CannotEdit(f"put the braces of `{state}` on lines of their own first")
        first, second = (
            slice(first_line(self.file, each) - 1, each.span.end_line) for each in (upper, lower)
        )
        lines = list(self.lines)
        lines[second], lines[first] = self.lines[first], self.lines[second]
        return _sound(lines)

    def indent(self, node: tree.Statement) -> str:
        line = self.lines[node.span.line - 1]
        return line[: len(line) - len(line.lstrip())]

    def _remove(self, lines: list[str], node: tree.Statement, kept: list[str]) -> None:
        span = node.span
        before, after = (
            lines[span.line - 1][: span.column - 1],
            lines[span.end_line - 1][span.end_column - 1 :],
        )
        after, start = after.strip(), span.line - 1
        if before.strip():
            kept = [*kept, before.rstrip() + ("  " if after.startswith("#") else "") + after]
        else:
            start = first_line(self.file, node) - 1
            kept = [*lines[start : span.line - 1], *kept, *([before + after] if after else [])]
            kept = [line for line in kept if not _is_directive(line)]
        lines[start : span.end_line] = kept
        if not kept and 0 < start < len(lines):
            above, below = lines[start - 1].strip(), lines[start].strip()
            if not above and (not below or below.startswith("}")):
                del lines[start - 1]

    def _opening(self, state: tree.State) -> list[Splice]:
        """Give what makes a block's first rule and its closing brace each begin a line."""
        file, _, _, line, column = state.span
        indent = self.indent(state)
        if state.name.span[3:] == (line, column):
            return [Splice(Span(file, line, column, line, column), f" {{\n{indent}}}")]
        breaks = [(line, column - 1, indent)]
        breaks += [(first.span.line, first.span.column, indent + INDENT) for first in state.rules[:1]]
        return [
            Splice(Span(file, line, len(before) + 1, line, column), f"\n{margin}")
            for line, column, margin in breaks
            if (before := self.lines[line - 1][: column - 1].rstrip())
        ]

    def _insert_at_top(self, node: tree.Statement) -> list[str]:
        earlier = _predecessor(self.file.statements, node)
        if earlier is None:
            return [*filter(None, [self.text.rstrip()]), statement_text(node), ""]
        at = earlier.span.end_line
        apart = _rank(earlier)[0] != _rank(node)[0] or _rank(node) == _RANKS["state"]
        after = self.lines[at:] or [""]
        gap = [""] * apart
        return [*self.lines[:at], *gap, statement_text(node), *(gap if after[0].strip() else []), *after]


def first_line(file: tree.File, node: tree.Statement) -> int:
    """Give the line on which a statement starts, counting the comments just above it as part of it."""
    line = node.span.line
    for comment in reversed(file.comments):
        if comment.span.line == line - 1 and not comment.trailing:
            line -= 1
    return line


def _rank(node: tree.Statement) -> tuple[int, int]:
    return _RANKS[node.kind if isinstance(node, tree.State | tree.Permission | tree.Routing) else type(node)]


def _predecessor(siblings: Sequence[tree.Statement], node: tree.Statement) -> tree.Statement | None:
    earlier = (each for each in siblings if _rank(each) <= _rank(node))
    return max(earlier, key=lambda each: (_rank(each), each.span), default=None)


def _is_directive(line: str) -> bool:
    """Tell a comment that is meant for swc, which would otherwise come to apply to the next statement."""
    return line.lstrip().lstrip("#").lstrip().startswith("swc:")


def _splice(lines: list[str], splice: Splice) -> None:
    _, line, column, end_line, end_column = splice.span
    if not 1 <= line <= end_line <= len(lines):
        raise CannotEdit("the text has no such place")
    whole = lines[line - 1][: column - 1] + splice.text + lines[end_line - 1][end_column - 1 :]
    lines[line - 1 : end_line] = whole.split("\n")


@lru_cache(2)
def _parsed(text: str) -> tuple[tree.File, list[Diagnostic]]:
    """Parse once what one edit gives and the next one takes."""
    return parse(text, "")


def _sound(lines: list[str]) -> str:
    text = "\n".join(lines)
    if mistakes := _parsed(text)[1]:
        raise CannotEdit(f"that cannot be written there: {mistakes[0].message}")
    return text
