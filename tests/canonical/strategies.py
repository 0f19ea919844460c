"""Random workflows with right names and types, as resolving gives them. They need not be sound."""

from hypothesis import strategies as st

from swc.resolve.pruning import without_idle_grants
from swc_runtime.engine.automaton import (
    Assignment,
    Branch,
    Call,
    Datum,
    Fork,
    Interrupt,
    Limits,
    Line,
    Return,
    Rule,
    State,
    Workflow,
)
from swc_runtime.engine.conditions import Compare, Junction, Named, Not

STATES = ["a", "b", "return", "two words", "a_GO", "$return", "é`\\", ""]
ENDS = {"done": "final", "failed": "failure", "gave-up": "failure"}
EVENTS = ["GO", "GO_2", "OTHERWISE", "if", "a.b"]
TEXTS = st.sampled_from(["", "Look.", 'two\n  "lines" \n', "\x1b[0m\t#", '"""'])
VALUES = st.sampled_from([None, True, 1, 1.0, 0, "1", [1, True], {"a": None}])
DATA = {
    "x": Datum("claim", "any"),
    "y": Datum("claim", "any", initial=None, starts_unset=False),
    "flag": Datum("claim", "bool", initial=False, starts_unset=False),
    "risk": Datum("claim", "choice", ("low", "high")),
    "n": Datum("claim", "number"),
    "tries": Datum("var", "int", initial=1, starts_unset=False),
    "green": Datum("evidence", "bool", command="pytest", exits=1),
    "log": Datum("evidence", "string", command="cat log", seconds=5),
}
_ORDERINGS = st.sampled_from(["==", "!=", "<", "<=", ">", ">="])
_EQUALITY = st.sampled_from(["==", "!="])
_TOOLS = [
    *map(Rule, ["*", "Read", "edit_line", "Write", "Bash", "mcp__git__*", "my tool"]),
    Rule("Bash", ("git", "pytest -q", "make *")),
    Rule("run_command", ("git push",)),
    Rule("Edit", ("src/**",)),
    Rule("mcp__box__run", ("ls",)),
]


def _some(elements, most=2, least=0, **options):
    return st.lists(elements, min_size=least, max_size=most, **options).map(tuple)


def _seldom(strategy, usual=None):
    return st.integers(0, 3).flatmap(lambda roll: strategy if roll == 3 else st.just(usual))


def _comparisons(name, datum):
    def compare(ops, values):
        return st.builds(Compare, st.just(name), ops, values)

    numbers = compare(_ORDERINGS, st.integers(0, 2))
    by_type = {
        "any": numbers | compare(_EQUALITY, VALUES) | compare(st.just("in"), st.lists(VALUES, min_size=1)),
        "bool": compare(_EQUALITY, st.booleans()),
        "choice": compare(_EQUALITY, st.sampled_from(["low", "high"])),
        "string": compare(st.sampled_from(["==", "contains"]), st.sampled_from(["ok", "o"])),
    }
    return by_type.get(datum.type, numbers) | st.just(Compare(name, "exists"))


def conditions(data, guards):
    leaves = st.one_of(
        *(_comparisons(*each) for each in data.items()), *(st.just(Named(*each)) for each in guards.items())
    )
    return st.recursive(
        leaves,
        lambda inner: (
            st.builds(Not, inner) | st.builds(Junction, st.sampled_from(["and", "or"]), _some(inner, 3, 2))
        ),
        max_leaves=4,
    )


def _lines(names, data, guards):
    state = st.sampled_from(names)
    otherwise = state if "failed" in names else st.none() | state
    branches = _some(
        st.builds(Branch, st.sampled_from("zyx"), state, state), 2, 1, unique_by=lambda b: b.name
    )
    target = st.one_of(
        state,
        state.map(str),
        st.just(Return())
        | st.builds(Call, st.just("other one"), st.dictionaries(st.just("x"), VALUES), state, otherwise)
        | st.builds(Fork, st.sampled_from(["all", "any"]), branches, state, otherwise),
    )
    sets = st.just((Assignment("tries", "+=", 1),) if "tries" in data else ())
    line = st.builds(Line, target, st.none() | conditions(data, guards), _seldom(TEXTS), _seldom(sets, ()))
    return _some(line, 3, 1)


@st.composite
def workflows(draw):
    working = draw(_some(st.sampled_from(STATES), 3, 1, unique=True))
    ends = draw(_some(st.sampled_from(list(ENDS)), 2, 1, unique=True))
    names = [*working, *ends]
    data = {name: DATA[name] for name in draw(_some(st.sampled_from(list(DATA)), 3, 1, unique=True))}
    guards = {}
    for name in draw(_some(st.sampled_from(["ready", "x", "x == 1", "not x exists"]), unique=True)):
        guards[name] = draw(conditions(data, guards))
    rules = _some(st.sampled_from(_TOOLS), 3, unique=True)
    counts = _seldom(st.integers(0, 1))
    blocks = st.builds(
        State,
        name=st.just(""),
        kind=st.just("working"),
        instructions=TEXTS,
        allow=rules,
        ask=_seldom(rules, ()),
        deny=_seldom(rules, ()),
        limits=st.builds(Limits, counts, counts, counts, counts, counts),
        model=_seldom(TEXTS),
        thinking=_seldom(st.just("high")),
        hide=_some(st.sampled_from(["TOKEN", "AWS_*"]), unique=True),
        env=st.dictionaries(st.sampled_from(["CI", "A B"]), TEXTS),
        events=st.dictionaries(st.sampled_from(EVENTS), _lines(names, data, guards), max_size=2),
        otherwise=_seldom(st.sampled_from(names)),
        extra=_seldom(st.dictionaries(st.sampled_from(["note", "on.GO.note"]), VALUES), {}),
    )
    first = draw(blocks)
    # States that are mostly alike give the importer something to hoist.
    alike = blocks.map(lambda own: first._replace(events={**own.events, **first.events}, deny=own.deny))
    states = {name: without_idle_grants(draw(blocks | alike))._replace(name=name) for name in working}
    states |= {name: State(name, ENDS[name], draw(TEXTS)) for name in ends}
    patterns = _some(st.sampled_from(["*.sql", "db/**"]), 2, 1, unique=True)
    interrupt = st.builds(Interrupt, st.sampled_from(["m", "m_2", "a"]), patterns, st.sampled_from(names))
    return Workflow(
        name=draw(st.sampled_from(["w", "[stitch] w v1"])),
        start=draw(st.sampled_from(working)),
        states=states,
        data=data,
        guards=guards,
        interrupts=draw(_seldom(_some(interrupt, unique_by=lambda each: each.name), ())),
        meta=draw(st.fixed_dictionaries({}, optional={"default_model": TEXTS, "owner": VALUES})),
        extra=draw(st.dictionaries(st.just("version"), VALUES)),
    )


def fingerprint(value):
    """Return a form that compares strictly: Python holds `True == 1 == 1.0`, and `Return() == ()`."""
    if hasattr(value, "items"):
        return {key: fingerprint(member) for key, member in value.items()}
    if isinstance(value, tuple | list):
        return [type(value).__name__, *map(fingerprint, value)]
    return repr(value)
