"""The tree of a JSON workflow as a person would write it: what every state shares is said once.

Nothing here changes what is built, down to the order of lists. So only a common beginning of each list of
tools is hoisted, and only a common end of the events, since that is where inherited ones go.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Any, TypeVar

from swc.canonical.transitions import fresh_name
from swc.syntax import tree
from swc.syntax.parser import parse
from swc.syntax.printer import print_file, statement_text

_Part = TypeVar("_Part")
_Rules = list[tree.Rule]

_LONG_LIST = 3
"""A list of scopes that is this long, and repeated, gets a name."""

_ORDER = (
    tree.Header,
    tree.Start,
    tree.Meta | tree.Extra,
    tree.Variable | tree.Evidence,
    tree.Guard,
    tree.ToolSet,
    tree.Instructions,
    tree.Permission | tree.Limit | tree.Hide | tree.Env | tree.Routing,
    tree.Rule,
    tree.Interrupt,
    tree.State,
    tree.Prove,
    tree.Scenario,
)


def callee_texts(file: tree.File) -> Iterator[tuple[str, str]]:
    """Yield the name and the `.sw` text of each workflow that `file` carries, however deep."""
    for name, callee in file.callees.items():
        yield name, source_text(callee)
        yield from callee_texts(callee)


def file_name(workflow: str) -> str:
    return re.sub(r"[/\\\x00-\x1f]", "_", workflow) + ".sw"


def source_text(file: tree.File) -> str:
    """Return the `.sw` text of a tree that was read from JSON, without its callees."""
    guards = {each.name.text for each in file.statements if isinstance(each, tree.Guard)}
    statements: list[tree.Statement] = [_tidied(each, guards) for each in file.statements]
    working = [each for each in statements if isinstance(each, tree.State) and each.kind == "state"]
    blocks = [list(state.rules) for state in working]
    counts = any(isinstance(each, tree.Variable) and each.kind == "var" for each in statements)
    has_lines = any(isinstance(each, tree.On) for each in statements)
    shared = _hoist(blocks, [] if has_lines else _common_lines(blocks, counts)) if len(blocks) > 1 else []
    taken = {node.text for node in tree.walk(file) if isinstance(node, tree.Name)}
    sets = _name_long_lists(blocks, taken)

    rest = {state.name.text: state._replace(rules=tuple(b)) for state, b in zip(working, blocks, strict=True)}
    first = [state.name.text for state in working[:1]]
    kept = [
        rest.get(each.name.text, each) if isinstance(each, tree.State) else each
        for each in statements
        if not (isinstance(each, tree.Start) and [each.state.text] == first)
    ]
    text = print_file(tree.File(tuple(sorted([*kept, *sets, *shared], key=_rank))))
    return _commented(text, file) if file.comments else text


def _commented(text: str, file: tree.File) -> str:
    """Put each comment of `file` above the instructions that it is attached to."""
    comments = {comment.span: comment.text for comment in file.comments}
    old, new = (
        [x for x in tree.walk(f) if isinstance(x, tree.Instructions)] for f in (file, parse(text, "")[0])
    )
    lines = text.split("\n")
    for read, printed in reversed(list(zip(old, new, strict=False))):
        if read.span in comments:
            lines.insert(printed.span.line - 1, " " * (printed.span.column - 1) + comments[read.span])
    return "\n".join(lines)


def _rank(statement: tree.Statement) -> int:
    # `model` is an entry of `meta`, and keeps its place among the others.
    is_model = isinstance(statement, tree.Routing) and statement.kind == "model"
    kind = tree.Meta if is_model else type(statement)
    return next(rank for rank, group in enumerate(_ORDER) if issubclass(kind, group))


def _tidied(node: Any, guards: set[str]) -> Any:
    """Drop every span, so that equal rules compare equal, and write `x == true` as `x`."""
    if type(node) is tuple:
        return tuple(_tidied(part, guards) for part in node)
    if not isinstance(node, tuple):
        return node
    is_test = isinstance(node, tree.Compare) and node.op == "==" and node.value and node.value.value is True
    if is_test and node[0].text not in guards:
        return tree.Name(node[0].text)
    return type(node)(*(_tidied(part, guards) for part in node[:-1]))


def _hoist(blocks: list[_Rules], lines: list[tree.On]) -> _Rules:
    """Take out of `blocks` the rules that they share, with their common `lines`, and return those."""
    shared: _Rules = []
    for kind in ("allow", "ask", "deny"):
        shared += _hoist_items(blocks, _is_permission(kind), "tools", _common_start)
    shared += _hoist_items(blocks, lambda rule: isinstance(rule, tree.Limit), "amounts", _common_amounts)
    shared += _hoist_items(blocks, lambda rule: isinstance(rule, tree.Hide), "names", _common_start)

    def of(test: Callable[[tree.Rule], bool]) -> list[_Rules]:
        return [list(filter(test, block)) for block in blocks]

    whole = _common_start(of(lambda rule: isinstance(rule, tree.Env)))
    whole += _common_start(of(lambda rule: isinstance(rule, tree.Routing) and rule.kind == "thinking"))
    whole += lines
    whole += _common_start(of(lambda rule: isinstance(rule, tree.Otherwise)))
    texts = set(map(statement_text, whole))
    for block in blocks if whole else ():
        block[:] = [rule for rule in block if statement_text(rule) not in texts]
    return shared + whole


def _is_permission(kind: str) -> Callable[[tree.Rule], bool]:
    return lambda rule: isinstance(rule, tree.Permission) and rule.kind == kind


def _hoist_items(
    blocks: list[_Rules],
    is_it: Callable[[tree.Rule], bool],
    field: str,
    common: Callable[[list[Any]], list[Any]],
) -> _Rules:
    """Hoist the `common` items of a rule that holds a list, of which a block has at most one."""
    rules: list[Any] = [next(filter(is_it, block), None) for block in blocks]
    items = common([getattr(rule, field, ()) for rule in rules])
    if not items:
        return []
    for block, rule in zip(blocks, rules, strict=True):
        left = tuple(item for item in getattr(rule, field) if item not in items)
        index = block.index(rule)
        block[index : index + 1] = [rule._replace(**{field: left})] if left else []
    return [rules[0]._replace(**{field: tuple(items)})]


def _common_start(lists: Sequence[Sequence[_Part]]) -> list[_Part]:
    # `repr` tells `true` from `1`, which `==` does not.
    columns = takewhile(lambda column: len(set(map(repr, column))) == 1, zip(*lists, strict=False))
    return [column[0] for column in columns]


def _common_amounts(lists: list[tuple[tree.Amount, ...]]) -> list[tree.Amount]:
    """Leave the limits on edits where they are: in a state, one with no tool to apply to is an error."""
    movable = (amount for amount in lists[0] if amount.unit not in ("lines", "files"))
    return [amount for amount in movable if all(amount in amounts for amounts in lists)]


def _common_lines(blocks: list[_Rules], counts: bool) -> list[tree.On]:
    """Find the last lines of every block that would be just as dead, or as live, at top level."""
    lines = [[rule for rule in block if isinstance(rule, tree.On)] for block in blocks]
    several = {event for each in lines for event, n in Counter(x.event.text for x in each).items() if n > 1}
    common = _common_start([each[::-1] for each in lines])
    movable = takewhile(lambda on: on.event.text not in several and not (counts and on.condition), common)
    return list(movable)[::-1]


def _name_long_lists(blocks: list[_Rules], taken: set[str]) -> list[tree.ToolSet]:
    """Replace each long, repeated list of scopes in `blocks` by a tool set, and return the sets."""
    rules = (rule for block in blocks for rule in block if isinstance(rule, tree.Permission))
    uses = Counter(tool for rule in rules for tool in rule.tools if len(tool.scopes) >= _LONG_LIST)
    names: dict[tree.Tool, tree.Name] = {}
    for tool in (tool for tool, count in uses.items() if count > 1):
        names[tool] = tree.Name(fresh_name(f"Shared{tool.name.text.capitalize()}", taken))
        taken.add(names[tool].text)
    for block in blocks:
        for index, rule in enumerate(block):
            if isinstance(rule, tree.Permission):
                tools = (tree.Tool(names[tool]) if tool in names else tool for tool in rule.tools)
                block[index] = rule._replace(tools=tuple(tools))
    return [tree.ToolSet(name, (tool,)) for tool, name in names.items()]
