"""The one use of tree-sitter-bash: it checks the outline of a line whose commands nest, and tells how."""

import sys
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, TypeAlias

from swc_runtime.effects.shell.tree import ShellError, Statement, Steps, deeper

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

Token: TypeAlias = tuple[str, Statement | None]
"""A piece of the outline, and what it stands for: a command, its start, or the redirects at its end."""

_COMPOUND = (
    *("compound_statement", "subshell", "function_definition"),
    *("if_statement", "case_statement", "for_statement", "while_statement"),
)
_JOINERS = (";", "&", "&&", "||", "|")
_NEED_A_COMMAND = ("(", "{", "if", "then", "elif", "else", "while", "until", "do", "&&", "||", "|")
_ARM_ENDS = ("then", "elif", "else", "fi", "do", "done", ";;", "esac")
_CONTINUE = (")", "}", "then", "elif", "else", "fi", "do", "done", "esac", ";;", "")


def nest(tokens: list[Token]) -> Steps:
    """Build the tree of a line from its tokens."""
    outlines = [outline for outline, _ in tokens]
    for outline, following in pairwise([*outlines, ""]):
        if outline in _NEED_A_COMMAND and following in _CONTINUE:
            raise ShellError(f"no command follows `{outline}`")
    if all(outline == "c" or outline in _JOINERS for outline in outlines):
        # Nothing nests in most lines, and a hook then need not load the grammar.
        pairs = zip(tokens, [*outlines[1:], ";"], strict=False)
        return tuple(statement._replace(then=joiner) for (_, statement), joiner in pairs if statement)
    by_offset, offset = {}, 0
    for token in tokens:
        by_offset[offset] = token
        offset += len(token[0]) + 1
    root = _parser().parse(" ".join(outlines).encode()).root_node
    if root.has_error:
        raise ShellError("it is not valid shell syntax")
    return _build(root, by_offset, Statement("group"), 0).body


def _build(node: "Node", tokens: dict[int, Token], head: Statement, depth: int) -> Statement:
    """Complete the compound command `head` with what stands inside it."""
    body: list[Statement] = []
    arms: list[Statement] = []
    for child in _pieces(node):
        outline, statement = tokens.get(child.start_byte, ("", None))
        if head.form in ("branches", "while") and outline in _ARM_ENDS and child.type != "command":
            # Only the first condition is sure to run.
            sure = not arms and outline in ("then", "do") and not head.words
            arms.append(Statement("group", body=tuple(body), name="condition" * sure))
            body = []
        if outline in _JOINERS:
            body[-1] = body[-1]._replace(then=outline)
        elif statement and child.type in _COMPOUND:
            body.append(_build(child, tokens, statement, deeper(depth)))
        elif statement and outline == "c":
            body.append(statement)
        elif child.type == "command":
            # The grammar takes a keyword that is out of place for a command.
            raise ShellError(f"`{outline}` is out of place")
        elif statement and (depth == 0 or child.start_byte != node.start_byte):
            head = head._replace(words=head.words + statement.words, redirects=statement.redirects)
    return head._replace(body=tuple(arms or body))


def _pieces(node: "Node") -> Iterator["Node"]:
    """Yield the commands, keywords and operators inside a node, in order.

    Lists and pipelines are flattened, since the grammar does not give their operators Bash's precedence.
    """
    waiting = node.children[::-1]
    while waiting:
        child = waiting.pop()
        if child.type == "command" and child.child_count > 1:
            raise ShellError("it is not valid shell syntax")
        if child.type in ("command", *_COMPOUND) or not child.child_count:
            yield child
        else:
            waiting += child.children[::-1]


@cache
def _parser() -> "Parser":
    from importlib.machinery import PathFinder

    from tree_sitter import Language, Parser

    # The package's own start-up imports importlib.resources, which costs a hook more than all of its work.
    package = PathFinder.find_spec("tree_sitter_bash", sys.path)
    spec = package and PathFinder.find_spec("tree_sitter_bash._binding", package.submodule_search_locations)
    binding = spec and spec.loader and spec.loader.create_module(spec)
    if not binding:
        raise ModuleNotFoundError("tree-sitter-bash is not installed")
    return Parser(Language(binding.language()))
