"""Shell lines: their words, their limits, and what refusals say of them. None is ever run."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from swc_runtime.effects.paths import Paths, site_of
from swc_runtime.engine.automaton import Limits, Rule, State
from swc_runtime.engine.effects import Change, Command, Reading, Unparseable


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("p a\\\nb 'c d'\"e\" '' \\ ", ["ab", "c de", "", " "]),
        ("p {a,b}{1..2} '{c,d}' {e} {08..10}", ["a1", "a2", "b1", "b2", "{c,d}", "{e}", "08", "09", "10"]),
        ("p $'\\x41\\t\\'' a$ \"$\"", ["A\t'", "a$", "$"]),
        ("v='a b'; p $v \"$v\" ${v% *}", ["a", "b", "a b", "a"]),
        ('v=(a "b c"); p "${v[@]}"', ["a", "b c"]),
        ("a=x b=${a}y; p $b", ["xy"]),
        ("v=old; v=new p $v", ["old"]),
        ("p src/*.py 'src/*.py' none*", ["src/a.py", "src/app.py", "src/*.py", "none*"]),
        ('p $(echo a b) "$(basename x/y.py .py)" $UNSET', ["a", "b", "y", "\0"]),
        ("p 2>/dev/null a >&2 b", ["a", "b"]),
    ],
)
def test_words_are_expanded_as_bash_expands_them(shared_project, line, words):
    assert shared_project.parts(Command, "Bash", command=line)[-1].words == ("p", *words)


@pytest.mark.parametrize(
    ("line", "paths"),
    [
        ("cd src && touch n", {"src/n"}),
        ("(cd src); touch n", {"n"}),
        ("cd src | cat; cd web & touch n", {"n"}),
        ("cd missing; touch n", {"missing/n", "n"}),
        ("cd missing || exit; touch n", {"missing/n"}),
        ("test -d x && cd src; touch n", {"src/n", "n"}),
        ("if x; then cd src; else cd web; fi; touch n", {"src/n", "web/n", "n", "src/web/n"}),
        ("pushd src; popd; touch n", {"n"}),
        ("cd src; cd -; touch $PWD/n", {"n"}),
        ("env -C src touch n", {"src/n"}),
        ("f() { cd src; }; f; touch n", {"src/n", "n"}),
        ("(touch() { :; }); touch n", {"n"}),
        ("sh -c 'touch \"$1\"' _ n", {"n"}),
    ],
)
def test_a_change_is_placed_in_every_folder_that_the_shell_may_be_in(shared_project, line, paths):
    assert {change.path for change in shared_project.parts(Change, "Monitor", command=line)} == paths


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("echo 'a", "never closed"),
        ("ls &&", "no command follows"),
        ("if a; then b", "not valid"),
        ("a; fi", "out of place"),
        ("cat <<E\nx", "never ended"),
        ('echo "$\\\n(a)"', "continued"),
        ("echo ${v@P}", "not understood"),
        ("v='a[$(b)]'; echo $((v))", "subscript"),
        ("$(which rm) a", "not a literal"),
        ("ls\0", "NUL"),
        ("ls \ud800", "Unicode"),
        pytest.param("$(" * 5000, "nested", id="substitutions"),
        pytest.param("( " * 2000 + "a" + " )" * 2000, "nested", id="subshells"),
        pytest.param("eval " * 200 + "a", "nested", id="evals"),
        ("f() { g; }; g() { f; }; f", "nested"),
        pytest.param("a;" * 5000, "more than 10,000", id="commands"),
        pytest.param("a" * 1_000_001, "longer than", id="characters"),
        pytest.param("cat " + "a/" * 5000, "4,096 folders", id="path"),
        pytest.param("awk " + "a" * 10_001, "script is longer", id="script"),
        pytest.param("ls " + "*a" * 501, "glob is longer", id="glob"),
        pytest.param("find -exec " * 100, "nested", id="finds"),
        ("echo {1..999}{1..999}", "braces"),
        pytest.param("v=aa;" + "v=$v$v;" * 40, "steps", id="doubling"),
        pytest.param("nice " * 40 + "ls", "wrappers", id="wrappers"),
    ],
)
def test_what_cannot_be_followed_is_refused_with_its_cause(shared_project, line, reason):
    [unparseable] = shared_project.parts(Unparseable, "Bash", command=line)

    assert reason in unparseable.reason


@pytest.mark.parametrize("line", ["", "# only a comment", "ls $() ``", "sh -c ''"])
def test_a_line_or_a_substitution_may_hold_no_command(shared_project, line):
    assert shared_project.decide("readonly", line).verdict == "allow"


_PIECES = [
    *" \n;&|()<>'\"`\\${}[]#*~=!/-a1",
    *("$(", "${", "<<", "((", "[[ ", " ]]", ";;", "$a", "-m", "-exec ", "printf -v"),
    *("if ", "then ", "fi", "for a in ", "do ", "done", "case a in ", "esac", "time ", "read ", "cd "),
    *("sed ", "awk ", "find ", "git ", "xargs ", "sh -c ", "cp ", "python ", "env ", "tar ", "npm ", "run "),
]


@given(st.lists(st.sampled_from(_PIECES), max_size=14).map("".join))
def test_any_text_gets_a_verdict_and_a_hidden_change_is_never_allowed(shared_project, line):
    assert shared_project.decide("no-env", line).verdict in ("allow", "ask", "deny")
    assert shared_project.decide("readonly", f"touch made\n{line}").verdict == "deny"


def test_a_copy_from_scratch_space_is_measured_like_an_edit(project):
    state = State("small", allow=(Rule("Write"), Rule("Bash")), limits=Limits(lines=2))

    def verdict(text):
        return project.decide(state, f"cat > /tmp/swc-n <<E\n{text}\nE\ncp /tmp/swc-n src/a.py").verdict

    assert (verdict("a\nb"), verdict("b\nc\nd")) == ("allow", "deny")


def test_a_loop_over_many_files_still_reads_only_those(project):
    for number in range(150):
        (project.root / f"src/m{number}.py").touch()

    assert project.decide("no-env", 'for f in src/*.py; do head -1 "$f"; done').verdict == "allow"
    assert project.decide("no-env", 'for f in src/*.py .env; do head -1 "$f"; done').verdict == "deny"


def test_a_shell_read_repeats_only_in_the_same_line(shared_project):
    def version(line):
        return shared_project.parts(Reading, "Bash", command=line)[0].version

    assert (
        version("cat README.md | head") == version("cat README.md | head") != version("cat README.md | tail")
    )


def test_a_line_loads_nothing_heavy(tmp_path):
    script = (
        "import sys; before = set(sys.modules)\n"
        "from swc_runtime.effects.calls import ToolCall, effects_of\n"
        "assert len(effects_of(ToolCall('Bash', {'command': 'git status | head'}, '.'), '.').parts) == 2\n"
        "print(*set(sys.modules) - before)"
    )

    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True
    )

    assert not {"importlib.resources", "tree_sitter_bash", "subprocess", "dataclasses"} & set(
        done.stdout.split()
    )


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("cat web/up/.e$X", "deny"),
        ("cat web/up/**/.env", "deny"),
        ("cat web/alias.$X", "deny"),
        ("cat web/up/src/$X", "allow"),
        ("sed -i s/a/b/ web/test.$X", "deny"),
        ("rm web/test.$X", "allow"),
    ],
)
def test_a_path_with_unknown_parts_is_followed_through_links(project, line, verdict):
    for name, target in {"up": "..", "alias.txt": "../.env", "test.py": "../tests/test_app.py"}.items():
        (project.root / "web" / name).symlink_to(target)

    assert project.decide("open", line).verdict == verdict


def test_an_entry_is_credited_only_with_what_it_matches(shared_project):
    assert shared_project.decide("tests", "npm view left-pad").rule == "allow Read"
    assert shared_project.decide("tests", "pytest -x").rule == 'allow Bash("pytest")'


def test_a_descriptor_is_not_taken_for_the_judges_own(project):
    with open(project.root / "README.md") as file:
        path = f"/dev/fd/{file.fileno()}"
        assert Paths(site_of(str(project.root))).real(path) == path
        assert Paths(site_of(str(project.root))).real(f"/dev/..{path}") == path
