import json
from unittest.mock import Mock

import pytest

from swc.compiler import compile_text
from swc.verify.diff.compare import compare
from swc.verify.search import spread

OLD = """
workflow fix
evidence tests_pass = "pytest -q"
claim risk: "low" | "high" = "high"
var tries: int = 0
interrupt schema on "db/**" -> validate
on GIVE_UP -> failed
state work {
  allow Read, Edit("src/**", "db/**")
  hide TOKEN
  limit 5 calls
  on DONE -> check
}
state validate { on OK -> return }
state check {
  allow Bash("git status", "pytest")
  on RETRY -> work if tries < 40 set tries += 1
  on PASS -> ship if tests_pass and risk == "low"
}
state ship { on SHIP -> done ask }
final done
failure failed
"""


def workflow(text):
    compiled = compile_text(text, verify=False)
    assert compiled.program, compiled.diagnostics
    return compiled.program.workflow


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        ("check", "verify", "equivalent"),
        ("tries", "attempts", "equivalent"),
        ("tests_pass", "green", "equivalent"),
        ("tries < 40", "not tries >= 40", "equivalent"),
        ('"src/**", ', '"src/**", "src/a/**", ', "equivalent"),
        ("tries < 40", "tries < 41", "looser"),
        ("tries += 1", "tries += 2", "tighter"),
        ("done ask", "done", "looser"),
        ("limit 5", "limit 4", "tighter"),
        ("hide TOKEN", "", "looser"),
        ('"src/**", ', "", "tighter"),
        ('"pytest")', '"pytest", "git push")', "looser"),
        ('"pytest -q"', '"true"', "incomparable"),
        ("tests_pass and ", "", "looser"),
        ('evidence tests_pass = "pytest -q"', "claim tests_pass: bool", "incomparable"),
        ('"high" = "high"', '"high" = "low"', "looser"),
        ('"high" = "high"', '"high" | "none" = "high"', "looser"),
        ("on DONE", "on FINISHED", "incomparable"),
        ("on OK -> return", "on OK -> work", "looser"),
        ("on OK -> return }", "on OK -> return\notherwise -> validate }", "looser"),
        ('on "db/**"', 'on "db/*.sql"', "incomparable"),
        ("final done", "failure done", "tighter"),
    ],
)
def test_verdicts(before, after, verdict):
    old, new = workflow(OLD), workflow(OLD.replace(before, after))
    opposite = {"looser": "tighter", "tighter": "looser"}.get(verdict, verdict)

    assert (compare(old, new).verdict, compare(new, old).verdict) == (verdict, opposite)


def test_the_command_prints_the_shortest_new_run_and_fails(swc, tmp_path):
    (tmp_path / "old.sw").write_text(OLD)
    (tmp_path / "new.sw").write_text(OLD.replace("< 40", "< 41"))

    text, as_json = swc("diff", "old.sw", "new.sw"), swc("diff", "old.sw", "new.sw", "--format", "json")

    assert (text.returncode, as_json.returncode, swc("diff", "new.sw", "old.sw").returncode) == (1, 1, 0)
    assert "DONE, RETRY x 40" in text.stdout
    assert "RETRY needs `tries < 40`, but tries is 40" in text.stdout
    answer = json.loads(as_json.stdout)
    assert (answer["verdict"], answer["newly_refused"]) == ("looser", None)
    assert [step["event"] for step in answer["newly_allowed"]] == ["DONE", "RETRY"] * 41


def test_a_workflow_is_equivalent_to_what_is_built_from_it(swc, tmp_path):
    (tmp_path / "old.sw").write_text(OLD)
    swc("build", "old.sw", "-o", "old.json")

    assert swc("diff", "old.sw", "old.json").stdout.startswith("equivalent")


@pytest.mark.parametrize(
    ("rules", "verdict"),
    [
        ("on PASS -> done if green", "incomparable"),
        ('allow Bash("pytest")', "incomparable"),
        ("allow Edit", "equivalent"),
    ],
)
def test_the_environment_counts_where_commands_run(rules, verdict):
    old = f'workflow w\nevidence green = "pytest"\nstate a {{\n{rules}\n}}\nfinal done\n'

    assert compare(workflow(old), workflow(old + 'env PYTEST_ADDOPTS = "--co"')).verdict == verdict


@pytest.mark.parametrize(("before", "after"), [("check", "verify"), ("tries", "attempts")])
def test_a_counter_that_both_set_alike_is_not_paired_value_by_value(before, after):
    old = OLD.replace("< 40", "< 1000000000")

    assert compare(workflow(old), workflow(old.replace(before, after))).verdict == "equivalent"


def test_a_counter_that_is_set_on_another_line_is_followed_on_each_side():
    moved = OLD.replace(" set tries += 1", "").replace("DONE -> check", "DONE -> check set tries += 1")

    difference = compare(workflow(OLD), workflow(moved))

    assert difference.verdict == "tighter"
    assert [step.event for step in difference.newly_refused] == ["DONE", "RETRY"] * 40


def test_evidence_is_compared_under_the_variables_that_it_runs_with():
    def measuring(state_env, policy_env):
        state = f"state s {{ {state_env}\non A -> done if ok }}"
        flow = workflow(f'workflow w\nevidence ok = "make test"\n{state}\nfinal done')
        return flow._replace(data={"ok": flow.data["ok"]._replace(env=policy_env)})

    skipping = 'env SKIP = "1"'

    assert compare(measuring(skipping, {}), measuring(skipping, None)).verdict == "incomparable"
    assert compare(measuring("", {}), measuring("", {"SKIP": "1"})).verdict == "incomparable"
    assert compare(measuring("", None), measuring(skipping, {})).verdict == "equivalent"


def test_the_variables_that_a_server_is_started_with_are_compared():
    old, new = (
        workflow(
            f'workflow w\nstate s {{ allow mcp__db__query\nenv DB = "{name}"\non A -> done }}\nfinal done'
        )
        for name in ("staging", "production")
    )

    assert compare(old, new).verdict == "incomparable"


def test_many_vars_that_drift_apart_do_not_each_cost_a_search(monkeypatch):
    def stages(skipping):
        text = "workflow w\nfinal s12\n" + "".join(
            f"var c{n}: int = 0\nstate s{n} {{ on RETRY -> s{n} if c{n} < 3 set c{n} += 1\n"
            f"on SKIP -> s{n + 1} {skipping.format(n)} }}\n"
            for n in range(12)
        )
        return workflow(text + "start s0")

    searches = Mock(wraps=spread)
    monkeypatch.setattr("swc.verify.diff.compare.spread", searches)

    assert compare(stages(""), stages("set c{} += 1")).verdict == "equivalent"
    assert searches.call_count <= 10
