"""Hypothesis strategies for programs that parse. Their names need not resolve."""

from hypothesis import strategies as st

from swc.syntax import tree
from swc.syntax.lexer import KEYWORDS, tokenize
from swc.syntax.printer import print_file


def some(strategy, least=1, most=3):
    return st.lists(strategy, min_size=least, max_size=most).map(tuple)


def maybe(strategy):
    return st.none() | strategy


def one(*options):
    return st.sampled_from(options)


_AWKWARD = (
    "prüfen",
    "परीक्षण",
    "all-done",
    "2fa",
    "12",
    "1e5",
    "[go on]",
    "",
    "a`b\\",
    "a_rather_long_name" * 3,
)
_words = one("a", "b", "Read", *_AWKWARD) | one(*sorted(KEYWORDS)) | st.text(max_size=3)
_strings = (
    one("pytest -q", "a long command " * 4)
    | st.text('ab "\\\n\t#{}`é\u2028', max_size=8)
    | st.text(max_size=4)
)
_scalars = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | _strings
)
_json = st.recursive(
    _scalars, lambda x: st.lists(x, max_size=3) | st.dictionaries(_strings, x, max_size=3), max_leaves=5
)

names = _words.map(tree.Name)
patterns = names | one("*", "mcp__github__get_*", "*_TOKEN", "1-*").map(tree.Name)
texts = _strings.map(tree.Text)
values = _json.map(tree.Value)
objects = st.dictionaries(_strings, _json, max_size=2).map(tree.Value)
counts = st.integers(0, 9).map(tree.Value)


def node(kind, *fields):
    return st.tuples(*fields).map(lambda parts: kind(*parts))


tools = node(tree.Tool, patterns, some(texts, 0))
conditions = st.recursive(
    names
    | node(tree.Compare, names, one("==", "!=", "<", "<=", ">", ">=", "contains"), values)
    | node(tree.Compare, names, one("in"), st.lists(_scalars, max_size=3).map(tree.Value))
    | node(tree.Compare, names, one("exists")),
    lambda inner: node(tree.Not, inner) | node(tree.Junction, one("and", "or"), some(inner, 2)),
    max_leaves=5,
)
targets = (
    names
    | node(tree.Return)
    | node(tree.Call, names, maybe(objects), names, maybe(names))
    | node(tree.Fork, one("all", "any"), some(node(tree.Branch, names, names, names), 0), names, maybe(names))
)
_assignments = some(node(tree.Assignment, names, one("=", "+=", "-="), values), 0)
_amounts = node(tree.Amount, st.integers(0, 3), one("calls", "lines", "files", "bytes", "rereads"))
rules = st.one_of(
    node(tree.On, names, targets, maybe(conditions), maybe(node(tree.Ask, maybe(texts))), _assignments),
    node(tree.Instructions, _strings),
    node(tree.Permission, one("allow", "ask", "deny", "needs"), some(tools)),
    node(tree.Limit, some(_amounts)),
    node(tree.Routing, one("model", "thinking"), texts),
    node(tree.Hide, some(patterns)),
    node(tree.Env, names, texts),
    node(tree.Otherwise, names),
    node(tree.Extra, names, values),
)
actions = st.one_of(
    node(tree.Send, names, maybe(objects), maybe(names)),
    node(tree.Send, names, maybe(objects), st.none(), one(True)),
    node(tree.Given, names, values),
    node(tree.Attempt, st.booleans(), tools, maybe(names), maybe(node(tree.Value, st.integers(0, 2)))),
    node(tree.Answer, st.booleans(), maybe(names)),
)
_subjects = tools | node(tree.Builtin, one("success", "approval"))
_types = names | node(tree.Choice, some(texts))
_states = node(tree.State, one("state", "final", "failure"), names, some(rules, 0, 4))
_declarations = st.one_of(
    node(tree.Header, names),
    node(tree.Use, texts | one("std.python", "std.test").map(tree.Name)),
    node(tree.Start, names),
    node(tree.ToolSet, names, some(tools)),
    node(tree.Guard, names, conditions),
    node(tree.Interrupt, names, some(texts), names),
    node(tree.Meta, names, values),
    node(tree.Variable, one("claim", "var"), names, _types, maybe(values)),
    node(tree.Evidence, names, maybe(_types), texts, maybe(counts), maybe(counts)),
    node(tree.Prove, one("never"), _subjects),
    node(tree.Prove, one("never-after", "only-after"), _subjects, _subjects),
    node(tree.Prove, one("requires"), _subjects, st.none(), conditions),
    node(tree.Prove, one("always"), st.none(), st.none(), conditions),
    node(tree.Prove, one("terminates")),
    node(tree.Scenario, texts, some(actions, 0)),
)
trees = node(tree.File, some(one(_states, rules, _declarations).flatmap(lambda kind: kind), 1, 6))
"""Trees without spans, of every kind of node."""


@st.composite
def programs(draw):
    """Text as people type it: odd spacing, one-line blocks, and comments wherever one may stand."""
    tokens, _ = tokenize(print_file(draw(trees)), "")
    chance = draw(st.randoms(use_true_random=True))
    breaks = (
        "\n",
        "\n",
        "\n\n\n",
        " # note\n",
        "\n# note\n",
        "#\n\n\t# a\n# b\n\n",
        " # swc: ignore[unused]\n",
    )
    text, depth = chance.choice(("", *breaks)), 0
    for before, token, after in zip([tokens[-1], *tokens], tokens, tokens[1:], strict=False):
        depth += (token.text in ("(", "[")) - (token.text in (")", "]"))
        if token.kind == "NEWLINE":
            can_join = before.text == "{" or after.text == "}"
            text += " " if can_join and chance.random() < 0.5 else chance.choice(breaks)
        elif (depth or token.text == ",") and chance.random() < 0.2:
            text += token.text + chance.choice(breaks)
        else:
            text += token.text + chance.choice((" ", " ", "  ", "\t"))
    return text


@st.composite
def damaged(draw, sound=None):
    """A prefix of a program, or one with a few random edits."""
    text = draw(programs() if sound is None else sound)
    chance = draw(st.randoms(use_true_random=True))
    debris = (
        *'{}()[],"`#\\\n=:*“\x1b',
        '"""',
        "->",
        "",
        "",
        " state ",
        " fork all {",
        " not ",
        "\nstat ",
        "1e999",
    )
    for _ in range(chance.randrange(4)):
        place = chance.randrange(len(text) + 1)
        text = text[:place] + chance.choice(debris) + text[place + chance.choice((0, 1, 5)) :]
    return text[: chance.randrange(len(text) + 1)] if chance.random() < 0.5 else text
