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


def test_a_home_folder_inside_the_temporary_folder_is_not_scratch_space(project, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("TMP", str(tmp_path / "home/tmp"))

    lines = ("ls > ~/.bashrc", "ls > ~/../out", "ls > ~/tmp/out")
    assert [project.decide("readonly", line).verdict for line in lines] == ["deny", "allow", "allow"]
