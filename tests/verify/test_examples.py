"""What random workflows are too small or too plain to show."""

import pytest

from benchmarks.models.retries import Pipeline
from benchmarks.models.shapes import local_counters, long_counter, many_flags, many_guards, wide_fork
from swc.compiler import compile_text
from swc.scenarios import play
from swc.sources import Sources
from swc.verify import sets
from swc.verify.analysis import Analysis
from swc.verify.calls import patience
from swc.verify.trace import trace_lines

ENDS = "\nfinal done\nfailure failed\non GIVE_UP -> failed\n"


def errors(text, **files):
    sources = Sources({f"/x/{name}.sw": each for name, each in files.items()}, root="/x")
    return list(compile_text(text, "/x/w.sw", sources).errors)


def codes(text, **files):
    return [each.code for each in errors(f"workflow w{ENDS}{text}", **files)]


@pytest.mark.parametrize(
    ("shape", "steps"),
    [
        (wide_fork(4, 5), 21),
        (long_counter(5000), 10_000),
        (local_counters(), 72),
        (many_flags(), 41),
        (many_guards(40), 1),
    ],
)
def test_each_shape_is_proved_and_refuted_by_a_shortest_run(shape, steps):
    (refuted,) = errors(f"{shape.text}prove {shape.false_property.replace('150', '20')}\n")

    assert (refuted.code, len(refuted.trace)) == ("property-violated", steps)


def test_eighteen_million_situations_are_proved():
    assert errors(Pipeline(25, 3, 70).workflow(70)) == []


def test_repeats_are_folded():
    shape = long_counter(40)

    (refuted,) = errors(f"{shape.text}prove {shape.false_property}\n")

    assert trace_lines(refuted.trace) == [
        "DONE, RETRY x 40, each time:",
        "  work: DONE -> check",
        "  check: RETRY -> work",
    ]


@pytest.mark.parametrize(
    ("lines", "proof", "expected"),
    [
        ("on UP -> s set n += 1\non DOWN -> s if n > 0 set n -= 1", "always n >= 0", []),
        ("on UP -> s set n += 1\non DOWN -> s set n -= 1", "always n > -30", ["property-violated"]),
        ("on UP -> s set n += 1\non DOWN -> s if n > 0 set n -= 1", "terminates", ["property-violated"]),
        ("on UP -> s if n < 1000000000000 set n += 1", "terminates", []),
        ("on UP -> s if n < 1000 set n += 3", "always n != 500", []),
        ("on UP -> s if n < 1000 set n += 3", "always n != 501", ["property-violated"]),
        ("on DOWN -> s if n > -1000 set n -= 1", "always n >= -1000", []),
    ],
)
def test_counters_are_followed_exactly_however_far_they_go(lines, proof, expected):
    assert (
        codes(f"var n: int = 0\nstate s {{\n{lines}\non END -> done if n == 0\n}}\nprove {proof}") == expected
    )


def test_a_spent_budget_proves_nothing(monkeypatch):
    monkeypatch.setattr(sets, "BUDGET", 300)

    compiled = compile_text(many_flags().text)

    assert ([each.code for each in compiled.errors], compiled.report.proved) == (["undecided"], ())


def test_nested_calls_are_not_multiplied_out():
    def level(n):
        if n == 20:
            return "workflow c20\nstate a { allow Edit\n on GO -> done }\nfinal done"
        calls = f"state a {{ on GO -> call c{n + 1} then b }}\nstate b {{ on GO -> call c{n + 1} then done }}"
        return f"workflow c{n}\n{calls}\nfinal done"

    text = 'state s { on GO -> call c8 then done }\nprove never Bash("git push")\nprove never Edit'

    assert codes(text, **{f"c{n}": level(n) for n in range(8, 21)}) == ["property-violated"]


@pytest.mark.parametrize("proof", ['never Bash("git push")', "terminates", "never approval"])
def test_a_call_that_was_not_found_may_do_anything(proof):
    assert codes(f"state s {{ on GO -> call absent then done }}\nprove {proof}") == ["property-violated"]


def test_a_call_that_can_fail_needs_somewhere_to_go():
    inner = f"workflow inner{ENDS}state s {{ on GO -> done }}"

    (error,) = errors("workflow w\nstate s { on GO -> call inner then done }\nfinal done", inner=inner)

    assert (error.code, error.subject) == ("undefined-name", "s")


FORK = """
evidence ok = "make test"
var n: int = 0
state s {{ on GO -> fork all {{ a: testing -> tested, b: other -> over }} then done }}
state testing {{ on PASS -> tested if ok }}
state other {{
  {}
}}
final tested
final over
prove done requires ok
"""


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("on END -> over", []),
        ("allow Edit\non END -> over", ["property-violated"]),
        ("on END -> over if ok or not ok", ["property-violated"]),
        ("on END -> over set n += 1", ["bad-fork"]),
        ("on END -> fork any { c: testing -> tested } then over", ["bad-fork"]),
    ],
)
def test_what_one_branch_can_do_to_another(other, expected):
    assert codes(FORK.format(other)) == expected


def test_an_untyped_claim_can_never_be_unset_again():
    lines = "on SET -> s\non END -> done if not x == 1 and not x != 1"

    (error,) = errors(f"workflow w\nclaim x: any\nstate s {{\n{lines}\n}}\nfinal done")

    assert (error.code, [step.event for step in error.trace]) == ("no-exit", ["SET"])


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("on PASS -> done if ok", True),
        ("on PASS -> done ask", True),
        ("on PASS -> done if ok\non PASS -> done if not ok", False),
        ("on PASS -> done if cov > 80", True),
        ("on PASS -> done if not cov < 80", True),
    ],
)
def test_giving_up_must_not_depend_on_luck(lines, expected):
    text = f'workflow w\nevidence ok = "a"\nevidence cov: number = "b"\nstate s {{\n{lines}\n}}\nfinal done'

    assert ("no-way-to-give-up" in {each.code for each in compile_text(text).diagnostics}) is expected


def test_check_prints_the_longest_run(swc, tmp_path):
    (tmp_path / "w.sw").write_text(local_counters(2).text)

    output = swc("check", "w.sw").stdout

    assert "12 transitions" in output
    assert "36 tool calls" in output


def test_calls_from_two_places_at_every_level_are_not_multiplied_out():
    def calling(level):
        target = f"call c{level + 1} then done else failed" if level < 20 else "done"
        return f"workflow c{level}{ENDS}state a {{ allow Read\non A -> {target}\non B -> {target} }}"

    assert errors(calling(0), **{f"c{level}": calling(level) for level in range(1, 21)}) == []


@pytest.mark.parametrize(
    ("first", "last", "events"),
    [
        ("", 'allow Read("src/**")', ["GIVE_UP"]),
        ("allow Edit", 'allow Read\ndeny Read(".env")', ["GIVE_UP"]),
        ('deny Read(".env")', 'allow Read("src/**")', None),
        ('allow Read("src/**")', "allow Edit", None),
    ],
)
def test_a_file_that_is_never_read_is_not_read_after_the_end_either(first, last, events):
    text = f"workflow w{ENDS}state a {{ {first}\non GO -> b }}\nstate b {{ {last}\non GO -> done }}\n"
    text += 'prove never Read("/.env")\n'

    found = errors(text)

    assert [[step.event for step in each.trace[:-1]] for each in found] == ([events] if events else [])
    played = compile_text(f'{text}test "t" {{\nsend GIVE_UP\nrefuse Read(".env")\n}}').program
    assert bool(play(played.workflow, played.scenarios[0])) == bool(events)


def test_a_counter_for_each_stage_costs_work_in_proportion():
    def work(stages):
        text = local_counters(stages).text.replace("prove always", "#")
        analysis = Analysis(compile_text(text, verify=False).program)
        assert len(analysis.entered) == stages + 2
        return analysis.values.space.work

    assert work(200) < 11 * work(20)


def test_many_refutations_share_one_budget(monkeypatch):
    monkeypatch.setattr(sets, "BUDGET", 100_000)
    monkeypatch.setattr(sets, "SPARE", 100_000)
    text = long_counter(2000).text + "".join(f"prove always tries < {2000 - n}\n" for n in range(10))

    found = [each.code for each in errors(text)]

    assert (len(found), found[0], found[-1]) == (10, "property-violated", "undecided")


def test_a_proof_that_tells_too_many_texts_apart_is_undecided():
    pieces = " or ".join(f'note contains "<{n}>"' for n in range(25))
    text = f"workflow w{ENDS}claim note: string\nstate s {{ on GO -> done }}\nprove done requires {pieces}"

    (error,) = errors(text)

    assert error.code == "undecided"
    assert "kinds of value of `note`" in error.message


def test_vars_that_all_end_on_one_line_are_followed_exactly():
    shape = many_flags(50)

    assert [each.code for each in errors(f"{shape.text}prove done requires not f20\n")] == [
        "property-violated"
    ]


def test_patterns_that_the_solver_cannot_compare_in_time_prove_nothing(monkeypatch):
    monkeypatch.setattr(patience, "SECONDS", 0.05)
    gap = "?" * 40
    rules = f'allow Edit("/*a{gap}?")\ndeny Edit("/*a{gap}[a-m]", "/*a{gap}[!a-m]")'

    assert codes(f"state s {{ {rules}\non GO -> done }}\nprove never Edit") == ["undecided"]


@pytest.mark.parametrize(
    ("join", "first", "rules", "branch"),
    [
        ("all", "", "allow Edit", "x"),
        ("any", "", 'allow Read("src/**")', "x"),
        ("all", "", 'allow Read("src/**")', None),
        ("any", 'deny Read(".env")', "allow Edit", None),
    ],
)
def test_nor_is_it_read_by_a_branch_that_is_over(join, first, rules, branch):
    text = f"""workflow w
state a {{ {first}\non GO -> fork {join} {{\nx: x0 -> xs\ny: y0 -> ys\n}} then b }}
state x0 {{ {rules}\non GO -> xs }}
state y0 {{ allow Read("src/**")\non GO -> ys }}
state b {{ allow Read("src/**")\non GO -> done }}
final xs\nfinal ys\nfinal done
prove never Read("/.env")
"""

    found = errors(text)

    assert [each.trace[-1].branch for each in found] == ([branch] if branch else [])
    assert all(f"the branch `{branch}` has ended" in each.message for each in found)


def test_interrupts_over_a_counter_for_each_stage_stay_well_within_the_budget(monkeypatch):
    monkeypatch.setattr(sets, "BUDGET", 500_000)
    text = "workflow w\nstart s0\nfinal s12\nprove terminates\n"
    for n in range(12):
        text += f"var c{n}: int = 0\nstate s{n} {{ allow Edit\nlimit 9 calls\non OK -> s{n + 1}\n"
        text += f"on RETRY -> s{n} if c{n} < 3 set c{n} += 1 }}\n"
    for n in range(4):
        text += f'interrupt i{n} on "/m{n}/**" -> h{n}\nstate h{n} {{ on OK -> return }}\n'

    assert errors(text) == []
