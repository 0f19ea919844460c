"""A callee's proofs hold for the claims that its callers can start it with."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from swc.verify.handover import started_with
from swc.verify.trace import trace_lines
from tests.verify.brute_force import Runs
from tests.verify.generate import DATA, TOOLS, conditions, drafts
from tests.verify.test_against_brute_force import resolved
from tests.verify.test_examples import ENDS, errors

RISK = 'claim risk: "low" | "high" = "low"\n'
EDITS = 'state work { allow Edit\non OK -> done }\nprove Edit requires risk == "low"'
CHECKS_FIRST = f'state check {{ on OK -> work if risk == "low" }}\n{EDITS}'
HIGH = 'with {"risk": "high"} then done'
GUARDED = 'then done if risk == "low"'


def calling(line, declared="", callee=EDITS):
    caller = f"workflow w{ENDS}{declared}\nstate s {{ on GO -> call callee {line} }}"
    return errors(caller, callee=f"workflow callee{ENDS}{RISK}{callee}")


def test_the_refutation_runs_from_the_caller_into_the_callee():
    (error,) = calling(HIGH)

    assert (error.code, error.span.file) == ("property-violated", "/x/w.sw")
    assert error.message.startswith('this call can start `callee` with {"risk": "high"}, and then `Edit')
    assert [label.span.file for label in error.labels] == ["/x/callee.sw"]
    assert [line.split(":")[0] for line in trace_lines(error.trace)] == ["s", "callee/work"]


@pytest.mark.parametrize(
    ("declared", "line", "holds"),
    [
        ("", "then done", True),
        (RISK, "then done", False),
        (RISK, GUARDED, True),
        (RISK, 'with {"risk": "low"} then done', True),
        (RISK, f'{HIGH} if risk == "low"', False),
        ("claim risk: string", "then done", False),
        ("claim risk: string", GUARDED, True),
        ("claim risk: string", 'then done if risk != "high"', True),
        ('var risk: "low" | "high" = "high"', 'then done if risk == "high"', True),
    ],
)
def test_only_values_that_really_cross_count(declared, line, holds):
    assert [each.code for each in calling(line, declared)] == ["property-violated"] * (not holds)


@pytest.mark.parametrize(
    ("callee", "holds"),
    [
        (CHECKS_FIRST, True),
        (EDITS.replace("allow", "ask") + " or approved", True),
        (EDITS + " or approved", False),
        (f"var n: int = 0\n{EDITS} or n == 0", True),
        (f'evidence ok = "a"\n{EDITS} or ok', False),
        (
            'interrupt db on "db/**" -> mend\nstate work { allow Edit\non OK -> done }\n'
            'state mend { on OK -> return }\nprove mend requires risk == "low"',
            False,
        ),
    ],
)
def test_what_can_happen_before_the_first_event_counts(callee, holds):
    assert [each.code for each in calling(HIGH, callee=callee)] == ["property-violated"] * (not holds)


def test_a_proof_that_fails_whoever_calls_is_reported_once():
    (error,) = calling(HIGH, callee=EDITS.replace('== "low"', '== "low" and risk == "high"'))

    assert error.span.file == "/x/callee.sw"


@given(st.data())
def test_a_callee_fails_exactly_when_it_does_from_some_start_that_the_engine_gives_it(data):
    draft = data.draw(drafts().filter(lambda each: "call inner" in each.text()))
    names = list(dict.fromkeys([*draft.names, "size"]))
    subject = data.draw(st.sampled_from(["i0", "Edit", 'Bash("git push")']))
    callee = [
        f"workflow inner\nfinal good\nstate i0 {{ {data.draw(st.sampled_from(TOOLS))}\non A -> good }}",
        *(DATA[name][0] for name in names),
        f"prove {subject} requires {data.draw(conditions([*names, 'approved']))}\n",
    ]
    passed = data.draw(st.sampled_from(["", ' with {"size": 2}']))
    text = draft.text().replace("call inner", f"call inner{passed}", 1)
    draft = draft._replace(head=[text], blocks={}, callee="\n".join(callee))
    program = resolved(draft)
    inner = program.callees["inner"]
    starts = {"own": {}}
    for situation in Runs(program.workflow).situations.values():
        for position in (situation.position, *situation.position.branches):
            if position.callee:
                starts[repr(position.callee.data)] = position.callee.data

    found = {each.code for each in draft.compile().errors}

    runs = (Runs(started_with(inner, claims).workflow) for claims in starts.values())
    assert "undecided" not in found
    assert ("property-violated" in found) == any(
        each.shortest_violation(inner.proofs[0]) is not None for each in runs
    )
