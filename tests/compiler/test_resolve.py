"""Names, types, and what each state inherits."""

import pytest

from swc.compiler import compile_text
from swc.syntax.limits import MAX_COMMAND, MAX_MISTAKES
from swc_runtime.engine.automaton import Limits, Rule
from swc_runtime.engine.conditions import Compare, Junction, Named

DATA = """
claim risk: "low" | "high"
claim note: string
claim loose: any
var tries: int = 0
var seen: bool = false
evidence green = "pytest"
guard ready = green and tries < 3
"""


def flow(top="", inside=""):
    return f"workflow main\n{top}\nstate work {{\n{inside}\non DONE -> done\n}}\nfinal done\n"


def errors(text):
    return [each.code for each in compile_text(text, verify=False).errors]


def test_lists_add_up_and_a_states_own_line_replaces_the_rest(resolve):
    top = """
        "Be brief."
        allow Read, Bash("ls")
        hide A
        env X = "1"
        env Y = "1"
        limit 5 calls, 9 files
        model "big"
        extra owner = "me"
        on STOP -> done
        on SKIP -> done
    """
    inside = (
        '"Fix it."\nallow Edit, Read, Bash("pytest")\nhide B\nenv X = "2"\nlimit 7 calls\non STOP -> work'
    )

    workflow = resolve(flow(top, inside)).program.workflow

    work = workflow.states["work"]
    assert work.instructions == "Be brief.\nFix it."
    assert work.allow == (Rule("Read"), Rule("Bash", ("ls", "pytest")), Rule("Edit"))
    assert (work.hide, work.env, work.limits) == (("A", "B"), {"X": "2", "Y": "1"}, Limits(calls=7, files=9))
    assert [(event, line.target) for event, _, line in work.lines()] == [
        ("STOP", "work"),
        ("DONE", "done"),
        ("SKIP", "done"),
    ]
    assert (work.model, workflow.meta, workflow.extra) == (None, {"default_model": "big"}, {"owner": "me"})
    assert not workflow.states["done"].allow


def test_a_scope_on_a_set_goes_to_each_member(resolve):
    text = flow("tools Change = Edit, Write\ntools All = Change, Read", 'allow All("src/**")')

    allowed = resolve(text).program.workflow.states["work"].allow

    assert allowed == tuple(Rule(tool, ("src/**",)) for tool in ("Edit", "Write", "Read"))


def test_an_exception_does_not_undo_an_inherited_denial(resolve):
    text = flow('deny Edit("tests/**")', 'deny Edit("*.py", "!tests/a.py")')

    assert Rule("Edit", ("tests/**",)) in resolve(text).program.workflow.states["work"].deny


def test_a_guard_carries_its_condition_whatever_the_order(resolve):
    text = flow(inside="on GO -> done if both") + "guard both = a and b\nclaim a: bool\nclaim b: bool\n"

    (line,) = resolve(text).program.workflow.states["work"].events["GO"]

    assert line.condition == Named(
        "both", Junction("and", (Compare("a", "==", True), Compare("b", "==", True)))
    )


@pytest.mark.parametrize(("ending", "otherwise"), [("final failed", "failed"), ("", None)])
def test_else_defaults_to_failed_if_there_is_one(resolve, ending, otherwise):
    text = flow(inside="on GO -> fork all {\na: work -> done\n} then done") + ending

    states = resolve(text).program.workflow.states

    assert states["work"].events["GO"][0].target.otherwise == otherwise
    assert not ending or states["failed"].kind == "failure"


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("on GO -> nowhere", "undefined-name"),
        ("otherwise -> nowhere", "undefined-name"),
        ("on GO -> done if redy", "undefined-name"),
        ("on GO -> done if approved", "undefined-name"),
        ("on GO -> done set trys += 1", "undefined-name"),
        ('on GO -> done if risk == "medium"', "type-mismatch"),
        ('on GO -> done if risk in ["low", "medium"]', "type-mismatch"),
        ("on GO -> done if risk > 1", "type-mismatch"),
        ("on GO -> done if risk", "type-mismatch"),
        ("on GO -> done if tries == true", "type-mismatch"),
        ('on GO -> done if tries < "3"', "type-mismatch"),
        ('on GO -> done if tries contains "3"', "type-mismatch"),
        ("on GO -> done if note == null", "type-mismatch"),
        ("on GO -> done if ready == true", "type-mismatch"),
        ('on GO -> done set risk = "low"', "type-mismatch"),
        ("on GO -> done set green = true", "type-mismatch"),
        ("on GO -> done set seen += 1", "type-mismatch"),
        ("on GO -> done set tries += 0.5", "type-mismatch"),
        ('allow WebFetch("example.org")', "type-mismatch"),
        ('allow Bash("")', "type-mismatch"),
        ("limit 1 call, 2 calls", "duplicate-name"),
        ('model "a"\nmodel "b"', "duplicate-name"),
        ("on GO -> fork all {\na: work -> done\na: work -> done\n} then done", "duplicate-name"),
        ("on GO -> done if loose == null or loose > 2 or not note exists", None),
        ("on GO -> done if tries < 2.5 and tries == 1.0 set tries += 1.0, seen = true", None),
    ],
)
def test_a_wrong_rule_gives_one_error(line, code):
    assert errors(flow(DATA, line)) == ([code] if code else [])


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        ("start nowhere", "undefined-name"),
        ('interrupt x on "*.sql" -> nowhere', "undefined-name"),
        ("claim n: integer\nguard g = n > 1", "undefined-name"),
        ("use std.python", "undefined-name"),
        ("prove never edit", "undefined-name"),
        ("prove never Work", "undefined-name"),
        ('prove never work("x")', "undefined-name"),
        ('test "t" {\ngiven gren = true\n}', "undefined-name"),
        ('test "t" {\nsend DONE -> dne\n}', "undefined-name"),
        ('test "t" {\ngiven green = 1\n}', "type-mismatch"),
        ('test "t" {\ngiven tries = 1\n}', "type-mismatch"),
        ("prove done only after Edit", "type-mismatch"),
        ('var s: string = ""', "type-mismatch"),
        ("claim n: int = 1.5", "type-mismatch"),
        ('evidence e = " "', "type-mismatch"),
        ('evidence e: int = "wc" exits 1', "type-mismatch"),
        ('tools T = Bash("a")\nallow T("b")', "type-mismatch"),
        ("var n: int", "syntax"),
        ("final other { allow Read }", "syntax"),
        ("workflow again", "duplicate-name"),
        ("start work\nstart done", "duplicate-name"),
        ("final work", "duplicate-name"),
        ("claim tries: int", "duplicate-name"),
        ("guard green = seen", "duplicate-name"),
        ("tools Edit = Read", "duplicate-name"),
        ("claim approved: bool\nprove done requires approved", "duplicate-name"),
        ("claim approved: bool\nguard g = approved\nprove done requires g", "duplicate-name"),
        ("tools work = Read\nprove never work", "duplicate-name"),
        ("guard a = b\nguard b = not a\nguard c = a", "recursive-call"),
        ("tools A = B\ntools B = A, Read", "recursive-call"),
        ("claim approved: bool\non GO -> done if approved", None),
        ("guard safe = green and approved\nprove done requires safe", None),
        ("allow deploy\nprove never deploy\nprove never mcp__x__y", None),
    ],
)
def test_a_wrong_declaration_gives_one_error(lines, code):
    assert errors(flow(DATA + lines)) == ([code] if code else [])


def test_a_slip_in_a_declaration_gives_one_message_and_a_fix():
    text = flow("on A -> testing\non B -> testing") + "state tesitng { on C -> testing }\nclaim idle: int"

    (problem,) = compile_text(text).diagnostics

    assert [fix.text for fix in problem.fixes] == ["tesitng", "\nstate testing {}\n", "\nfinal testing\n"]
    assert len(problem.labels) == 2


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("first", "step", "count"),
    [
        ("claim g0: bool", "guard g{1} = g{0} and g{0}", 40),
        ("claim g0: bool", "guard g{1} = not g{0}", 2000),
    ],
)
def test_guards_that_blow_up_are_refused_once(first, step, count, order):
    lines = [first, *(step.format(index, index + 1) for index in range(count))][::order]

    assert errors(flow("\n".join(lines))) == ["too-large"]


def test_unused_declarations_are_named(resolve):
    found = resolve(flow(DATA + "tools T = Read", "on GO -> done if ready set seen = true")).diagnostics

    assert {each.code for each in found} == {"unused"}
    assert [each.message.split("`")[1] for each in found] == ["risk", "note", "loose", "seen", "T"]


def test_a_misspelt_set_does_not_pass_for_a_tool(resolve):
    (warning,) = resolve(flow('tools Secrets = Read(".env")', "deny Secret")).diagnostics

    assert (warning.code, warning.fixes[0].text) == ("unknown-tool", "Secrets")


@pytest.mark.parametrize(
    ("top", "left"),
    [
        ("claim a: int # swc: ignore[unused]", []),
        ("# swc: ignore[bypass, unused] kept for later\n# More words.\nclaim a: int", []),
        ("claim a: int # swc: ignore[unused]\nclaim b: int", ["unused"]),
        ("# swc: ignore[bypass]\nclaim a: int", ["unused"]),
        ('"# swc: ignore[unused]"\nclaim a: int', ["unused"]),
        ("start nowhere # swc: ignore[undefined-name]", ["undefined-name"]),
    ],
)
def test_an_ignore_comment_silences_that_warning_and_nothing_else(resolve, top, left):
    assert [each.code for each in resolve(flow(top)).diagnostics] == left


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.sw", "workflow a\nstate s { on GO -> all_done }\nfinal `all done`"),
        ("a.json", '{"id": "a", "initial": "dne", "states": {"done": {"type": "final"}}}'),
    ],
)
def test_a_fix_mends_the_file(file, text):
    _, span, replacement = compile_text(text, file).diagnostics[0].fixes[0]

    lines = text.split("\n")
    line = lines[span.line - 1]
    lines[span.line - 1] = line[: span.column - 1] + replacement + line[span.end_column - 1 :]

    assert compile_text("\n".join(lines), file).ok


def test_a_comment_excuses_instructions_but_not_a_need():
    ignore = "# swc: ignore[missing-tool]\n"

    excused = compile_text(flow(inside=f'allow Read\n{ignore}"Edit the file."'))
    needy = compile_text(flow(inside=f"allow Read\n{ignore}needs Edit"))

    assert (excused.ok, excused.program.excused) == (True, ("work",))
    assert [each.code for each in needy.errors] == ["missing-tool"]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ('deny Bash("git\xa0push")', "no-break space"),
        ('deny Bash("git push \N{EM DASH}force")', "em dash"),
        ('deny Read("\u200b.env")', "zero width space"),
        ('evidence ok = "pytest \N{EN DASH}q"', "en dash"),
        ('interrupt i on "db/**\xa0" -> work', "no-break space"),
    ],
)
def test_a_command_or_path_that_only_looks_right_is_refused(line, named):
    (error,) = compile_text(flow(line), verify=False).errors

    assert named in error.message


@pytest.mark.parametrize(
    "line", ["deny Bash(\"grep 'a\xa0b \N{EM DASH}c'\")", 'deny Edit("notes \N{EN DASH}old/größe.md")']
)
def test_such_characters_may_be_meant_in_quotes_and_a_dash_in_a_path(line):
    assert errors(flow(line)) == []


def test_names_that_only_look_alike_are_spelled_out():
    (error,) = compile_text(flow("final pr\xfcfen", "on GO -> pru\u0308fen"), verify=False).errors

    assert "'pru\\u0308fen'" in error.help


def test_a_fork_needs_a_branch():
    assert errors(flow(inside="on GO -> fork all {} then done")) == ["syntax"]


def test_a_command_that_no_shell_would_take_is_too_large():
    assert errors(flow(f'allow Bash("{"x" * (MAX_COMMAND + 1)}")')) == ["too-large"]


def test_resolving_stops_after_so_many_mistakes_and_says_so():
    lines = "\n".join(f"on E{number} -> s{number}" for number in range(2 * MAX_MISTAKES))

    found = compile_text(flow(inside=lines)).errors

    assert len(found) == MAX_MISTAKES
    assert "stopped looking" in found[-1].help
