"""The table of programs, and what it says of entries."""

import pytest

from swc_runtime.engine.automaton import Rule, State
from swc_runtime.engine.programs.classify import classify
from swc_runtime.engine.programs.reach import is_broad, rewrites_tree
from swc_runtime.engine.programs.table import PROGRAMS


def test_every_row_can_be_applied_with_each_of_its_flags():
    for key, program in PROGRAMS.items():
        flags = [each.replace("?", "=").replace(":", "=").replace("#", "=") for each in program.flags.split()]
        for flag in ["", *(each.partition("=")[0].partition("|")[0] for each in flags)]:
            for operands in ([], ["a", "b"]):
                assert classify([*key.split(), *flag.split(), *operands]).command.words, key


@pytest.mark.parametrize(
    ("entry", "rewrites", "broad"),
    [
        ("pytest", False, False),
        ("python -m pytest", False, False),
        ("python scripts/check.py", False, False),
        ("ruff check", False, False),
        ("ruff format --check", False, False),
        ("git commit", False, False),
        ("git push --force", False, False),
        ("sed", False, False),
        ("sed -i", True, False),
        ("ruff check --fix", True, False),
        ("npm run format", True, False),
        ("git reset --hard", True, False),
        ("git", True, False),
        ("cargo *", True, False),
        ("rm", True, False),
        ("tee", True, False),
        ("python", False, True),
        ("bash", False, True),
        ("*test*", False, True),
        ("python -c", True, True),
    ],
)
def test_entries_that_rewrite_or_admit_nearly_anything(entry, rewrites, broad):
    assert (rewrites_tree(entry), is_broad(entry)) == (rewrites, broad)


@pytest.mark.parametrize("entry", ["uv run", "npx", "xargs", "env", "timeout", "sudo", "uv"])
def test_a_bare_wrapper_is_broad(entry):
    assert is_broad(entry)


@pytest.mark.parametrize(
    ("entry", "line", "verdict"),
    [
        ("sed -i", "sed -i s/a/b/ src/a.py", "allow"),
        ("sed", "sed -i s/a/b/ src/a.py", "deny"),
        ("rm -rf build", "rm -rf build", "allow"),
        ("git push", "git push --force", "deny"),
        ("git push --force", "git push --force origin", "allow"),
        ("git apply", "git apply fix.patch", "allow"),
        ("ruff format", "uv run ruff format src", "allow"),
        ("./scripts/t.sh", "bash scripts/t.sh", "allow"),
        ("scripts/t.sh", "./scripts/t.sh -q", "allow"),
        ("./t.sh", "./t.sh", "allow"),
        ("t.sh", "./t.sh", "deny"),
        ("./t.sh", "t.sh", "deny"),
        ("./t.sh", "other/t.sh", "deny"),
        ("./gradlew test", "./gradlew test", "allow"),
        (".venv/bin/pytest", "pytest", "allow"),
        ("kubectl -n staging apply", "kubectl -n staging apply -f k.yml", "allow"),
        ("kubectl -n staging apply", "kubectl -n prod apply -f k.yml", "deny"),
        ("DRY=1 ./deploy", "DRY=1 ./deploy", "allow"),
        ("DRY=1 ./deploy", "./deploy", "deny"),
        ("git commit -m 'a b'", 'git commit -m "a b"', "allow"),
        ("yarn lint", "yarn run lint", "allow"),
    ],
)
def test_an_entry_admits_what_it_spells_and_no_more(shared_project, entry, line, verdict):
    state = State("listed", allow=(Rule("Read"), Rule("Bash", (entry,))))

    assert shared_project.decide(state, line).verdict == verdict


@pytest.mark.parametrize(
    "line", ["ship", "./ship", "bin/ship now", "/opt/ship", "sudo ship", "ls | xargs ship"]
)
def test_a_denied_program_is_refused_from_any_folder(shared_project, line):
    state = State("open", allow=(Rule("*"),), deny=(Rule("Bash", ("ship",)),))

    assert shared_project.decide(state, line).verdict == "deny"


@pytest.mark.parametrize(
    ("denied", "line", "verdict"),
    [
        ("pip install", "uv pip install requests", "deny"),
        ("pip install", "uv -q pip install -e .", "deny"),
        ("pip install", "uv pip list", "allow"),
        ("uv pip install", "pip install requests", "allow"),
        ("npm install", "npm add left-pad", "deny"),
        ("docker push", "docker image push app", "deny"),
        ("alembic upgrade", "python -m alembic upgrade head", "deny"),
        ("alembic upgrade", "dotenv run alembic upgrade head", "deny"),
        ("terraform apply", "aws-vault exec prod -- terraform apply", "deny"),
        ("git push", "direnv exec . git push", "deny"),
        ("git push", "nix develop .#ci -c git push", "deny"),
        ("git push", "git --no-pager stash push", "allow"),
        ("git push", "git -C push status", "allow"),
        ("git push", "git --unheard-of value push", "deny"),
        ("kubectl --context prod get", "kubectl --context prod -n web get pods", "deny"),
    ],
)
def test_a_deny_covers_each_way_to_run_its_command_and_no_other(shared_project, denied, line, verdict):
    state = State("work", allow=(Rule("*"),), deny=(Rule("Bash", (denied,)),))

    assert shared_project.decide(state, line).verdict == verdict


def test_the_store_is_known_by_its_variable(shared_project, monkeypatch, tmp_path):
    monkeypatch.setenv("SWC_HOME", str(tmp_path))

    assert shared_project.decide("open", 'rm -rf "$SWC_HOME"').verdict == "deny"


def test_an_entry_does_not_admit_a_launcher_that_it_does_not_name(shared_project):
    named = State("work", allow=(Rule("Bash", ("op run -- pytest",)),))

    assert shared_project.decide("tests", "op run -- pytest").verdict == "deny"
    assert shared_project.decide(named, "op run -- pytest -q").verdict == "allow"
