"""Model-labelled command lines, through their effects and the decision. None is ever run."""

import json
from pathlib import Path

import pytest

CASES = [
    json.loads(line)
    for path in sorted((Path(__file__).parent.parent / "cases").glob("shell*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]


@pytest.mark.parametrize("policy", sorted({case["policy"] for case in CASES}))
def test_each_line_gets_its_label(shared_project, policy):
    """A `deny` label is also met by `ask`."""
    wrong = []
    for case in (case for case in CASES if case["policy"] == policy):
        decision = shared_project.decide(policy, case["command"])
        if (decision.verdict == "allow") != (case["expect"] == "allow"):
            wrong.append(f"{case['command']!r}: {decision.verdict} {decision.reason[:120]!r}")

    assert not wrong, "\n".join(wrong)
