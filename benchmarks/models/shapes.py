"""Workflows of the shapes that defeat one representation of sets or another.

Each of `SHAPES` ends with a property that holds, and comes with one that does not.
"""

import random
from typing import NamedTuple

_ENDS = "on GIVE_UP -> failed\nfinal done\nfailure failed\n"


class Shape(NamedTuple):
    text: str
    false_property: str


def wide_fork(branches: int = 8, length: int = 10) -> Shape:
    text = f"workflow wide\n{_ENDS}state plan {{\n  on SPLIT -> fork all {{\n"
    text += "".join(f"    b{b}: b{b}s0 -> b{b}s{length}\n" for b in range(branches))
    text += "  } then done else failed\n}\n"
    for b in range(branches):
        text += f'evidence ok{b} = "make check{b}"\nfinal b{b}s{length}\n'
        for n in range(length):
            guard = f" if ok{b}" if n == length - 1 else ""
            text += (
                f"state b{b}s{n} {{\n  allow Read\n  limit 5 calls\n  on NEXT -> b{b}s{n + 1}{guard}\n}}\n"
            )
    text += f"prove terminates\nprove done requires {' and '.join(f'ok{b}' for b in range(branches))}\n"
    return Shape(text, "never done")


def long_counter(bound: int = 100_000) -> Shape:
    text = f"workflow long\n{_ENDS}var tries: int = 0\n"
    text += "state work {\n  allow Edit\n  on DONE -> check\n}\n"
    text += f"state check {{\n  on RETRY -> work if tries < {bound} set tries += 1\n  on OK -> done\n}}\n"
    return Shape(text + f"prove terminates\nprove always tries <= {bound}\n", f"always tries < {bound}")


def local_counters(stages: int = 12) -> Shape:
    text = f"workflow local\n{_ENDS}"
    for n in range(stages):
        onward = f"s{n + 1}" if n + 1 < stages else "done"
        text += f"var c{n}: int = 0\nprove always c{n} <= 5\nstate s{n} {{\n  allow Read\n  limit 3 calls\n"
        text += f"  on RETRY -> s{n} if c{n} < 5 set c{n} += 1\n  on NEXT -> {onward}\n}}\n"
    return Shape(
        text + "prove terminates\n", f"done requires {' or '.join(f'c{n} < 5' for n in range(stages))}"
    )


def many_flags(flags: int = 40) -> Shape:
    text = f"workflow flags\n{_ENDS}"
    for n in range(flags):
        text += f"var f{n}: bool = false\n"
        text += f"state s{n} {{\n  on YES -> s{n + 1} set f{n} = true\n  on NO -> s{n + 1}\n}}\n"
    text += f"state s{flags} {{ on FINISH -> done if {' and '.join(f'f{n}' for n in range(flags))} }}\n"
    return Shape(text + f"prove terminates\nprove done requires f0 and f{flags - 1}\n", "never done")


def many_guards(guards: int = 200) -> Shape:
    forms = ('topic == "t{0}"', "score > {0}.5 and score < {0}.75", 'topic contains "<{0}>"', "score == -{0}")
    text = f"workflow guards\n{_ENDS}claim topic: string\nclaim score: number\nstate sorting {{\n"
    text += "".join(f"  on SORT -> sorted if {forms[n % 4].format(n)}\n" for n in range(guards))
    text += "}\nstate sorted { on DONE -> done if score > 1 ask }\nprove done requires score > 0\n"
    return Shape(text, "sorted requires score < 150")


SHAPES = {
    "a fork of 8 branches of 10 states": wide_fork,
    "a counter bounded at 100,000": long_counter,
    "12 counters, each local to a stage": local_counters,
    "40 boolean vars set along a chain": many_flags,
    "200 distinct string and number guards": many_guards,
}


def lockstep_counters(bound: int = 1_000_000) -> str:
    text = f"workflow lockstep\n{_ENDS}var a: int = 0\nvar b: int = 0\nstate work {{\n"
    return (
        text + f"  on MORE -> work if a < {bound} set a += 1, b += 1\n  on OK -> done if b == {bound}\n}}\n"
    )


def paired_claims(pairs: int = 40) -> str:
    text = f"workflow paired\n{_ENDS}"
    text += "".join(f"claim a{n}: number\nclaim b{n}: number\n" for n in range(pairs))
    text += f"state first {{ on GO -> last if {' and '.join(f'a{n} > 1' for n in range(pairs))} }}\n"
    either = " or ".join(f"(a{n} > 1 and b{n} > 1)" for n in range(pairs))
    return text + f"state last {{ on OK -> done if {either} ask }}\n"


def tangled_flags(flags: int = 60, lines: int = 200) -> str:
    chance = random.Random(1)
    text = f"workflow tangled\n{_ENDS}" + "".join(f"var f{n}: bool = false\n" for n in range(flags))
    text += "state work {\n  on OK -> done\n"
    for n in range(lines):
        a, b, c, d = chance.sample(range(flags), 4)
        text += f"  on E{n} -> work if f{a} or not f{b} set f{c} = true, f{d} = false\n"
    return text + "}\n"


PAST_THE_BUDGET = {
    "two counters that rise together to a million": lockstep_counters,
    "80 number claims, compared in pairs": paired_claims,
    "60 flags that set one another": tangled_flags,
}
