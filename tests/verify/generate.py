"""Random workflows, as text: counters, claims, evidence, approvals, interrupts, calls and forks."""

from typing import NamedTuple

from hypothesis import strategies as st

from swc.compiler import compile_text
from swc.sources import Sources

DATA = {
    "up": ("var up: int = 0", ["up < 2", "up >= 1", "up == 3", "up != 1", "up in [0, 2]"]),
    "both": ("var both: int = 1", ["both == 0", "both > 1", "both <= 1"]),
    "flag": ("var flag: bool = false", ["flag", "not flag"]),
    "risk": ('claim risk: "low" | "high"', ['risk == "low"', 'risk != "low"', "risk exists"]),
    "size": ("claim size: int = 0", ["size > 1", "size < 1", "size == 1"]),
    "note": ("claim note: any", ["note == 1", "note != 1", "note exists", 'note contains "a"']),
    "ok": ('evidence ok = "make test"', ["ok", "not ok"]),
    "cov": ('evidence cov: number = "make cov"', ["cov >= 1", "cov < 1", "cov exists"]),
}
SETS = {
    "up": [(None, "up += 1"), ("up < 2", "up += 1"), (None, "up = 0"), ("up < 3", "up += 2")],
    "both": [("both < 3", "both += 1"), ("both > 0", "both -= 1")],
    "flag": [(None, "flag = true"), (None, "flag = false")],
}
TOOLS = ["", "", "allow Edit", "allow Edit", 'allow Bash("git push")', 'ask Bash("git push")', "allow Read"]


class Draft(NamedTuple):
    """A workflow's lines, and those of the workflow that it may call."""

    names: list
    states: list
    head: list
    blocks: dict
    callee: str

    def text(self, *more):
        return "\n".join([*self.head, *self.blocks.values(), *more]) + "\n"

    def compile(self, *more, verify=True):
        sources = Sources({"/nowhere/inner.sw": self.callee}, root="/nowhere")
        return compile_text(self.text(*more), "/nowhere/outer.sw", sources, verify=verify)


def conditions(names):
    atoms = st.sampled_from([atom for name in names for atom in DATA.get(name, ("", [name]))[1]])
    pairs = st.tuples(atoms, st.sampled_from(["and", "or", "and not"]), atoms).map(" ".join)
    return st.one_of(atoms, atoms, pairs)


@st.composite
def blocks(draw, name, targets, names, may_set=True):
    rules = [draw(st.sampled_from(TOOLS))]
    if rules[0] and draw(st.integers(0, 3)):
        rules.append(f"limit {draw(st.integers(1, 2))} calls")
    sets = [each for name in names for each in SETS.get(name, [])] if may_set else []
    for _ in range(draw(st.integers(1, 3))):
        line = f"on {draw(st.sampled_from('ABC'))} -> {draw(st.sampled_from(targets))}"
        guard, change = draw(st.sampled_from([(None, None), *sets]))
        parts = [each for each in (draw(st.none() | conditions(names)), guard) if each]
        line += f" if {' and '.join(f'({part})' for part in parts)}" if parts else ""
        line += " ask" * (draw(st.integers(0, 4)) == 0) + (f" set {change}" if change else "")
        rules.append(line)
    if draw(st.integers(0, 7)) == 0:
        rules.append(
            f"otherwise -> {draw(st.sampled_from([each for each in targets if each.isalnum()][:2]))}"
        )
    return f"state {name} {{\n" + "".join(f"  {rule}\n" for rule in rules if rule) + "}"


@st.composite
def drafts(draw):
    names = draw(st.lists(st.sampled_from(sorted(DATA)), min_size=1, max_size=3, unique=True))
    # Brute force tries every mixture of claims with every event, and this one has the most values.
    names = [name for name in names if "note" not in names or name not in ("risk", "size")]
    features = draw(st.sets(st.sampled_from(["interrupt", "call", "fork"])))
    main = [f"s{n}" for n in range(draw(st.integers(1, 3)))]
    head = ["workflow outer", *(DATA[name][0] for name in names), "start s0"]
    head += ["final done", "failure failed"]
    ends = ["done", "failed"]
    calls = [f"call inner then {draw(st.sampled_from([*main, 'done']))}"] * 2 * ("call" in features)
    targets, found = [*main, *ends, *main, *calls], {}
    if "fork" in features:
        join, then = draw(st.sampled_from(["all", "any"])), draw(st.sampled_from([*main, "done"]))
        targets = [*targets, *[f"fork {join} {{\n    x: x0 -> xs\n    y: y0 -> ys\n  }} then {then}"] * 4]
        head += ["final xs", "final ys"]
        ways = {"x0": ["x1", "xs", "failed"], "x1": ["xs", "x0", "xs"], "y0": ["ys", "ys", "y0", "failed"]}
        ways["y0"] += ["call inner then ys"] * ("call" in features)
        found |= {name: draw(blocks(name, ways[name], names, False)) for name in ways}
    if "interrupt" in features:
        head.append('interrupt watch on "db/**" -> h0')
        ways = {"h0": ["h1", "failed", "return", "return"], "h1": ["h0", "done", "return", "return"]}
        ways["h1"] += ["s0"] * ("fork" not in features)
        found |= {name: draw(blocks(name, ways[name], names, "fork" not in features)) for name in ways}
    found |= {name: draw(blocks(name, targets, names)) for name in main}
    inner = draw(st.lists(st.sampled_from(sorted({*names, "up"})), min_size=1, max_size=2, unique=True))
    callee = ["workflow inner", *(DATA[name][0] for name in inner), "final good", "failure bad"]
    callee.append(draw(blocks("i0", ["good", "bad", "good", "i0"], inner)))
    return Draft(names, sorted(found), head, found, "\n".join(callee) + "\n")


@st.composite
def proofs(draw, draft):
    states = [*draft.states, "done", "failed"]
    subjects = st.sampled_from([*states, "success", "approval", *["Edit", 'Bash("git push")'] * 2])
    condition = conditions([*draft.names, "approved"])
    return draw(
        st.one_of(
            st.builds("prove never {}".format, subjects),
            st.builds("prove never {} after {}".format, subjects, subjects),
            st.builds(
                "prove {} only after {}".format, subjects, st.sampled_from([*draft.states, "approval"])
            ),
            st.builds("prove {} requires {}".format, subjects, condition),
            st.builds("prove {} requires {}".format, subjects, condition),
            st.builds("prove always {}".format, condition),
            st.just("prove terminates"),
        )
    )
