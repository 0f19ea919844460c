"""What the parser makes of sound text, and its limits."""

import subprocess
import sys
import tracemalloc

import pytest

from swc.syntax import limits, tree
from swc.syntax.parser import BATCH, parse
from swc.syntax.printer import statement_text


def only(text):
    file, diagnostics = parse(text, "a.sw")
    assert diagnostics == []
    (statement,) = file.statements
    return statement


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("on on -> call", "on on -> `call`"),
        ("on if -> fork if if", "on if -> `fork` if if"),
        ("on a -> call if not", "on a -> `call` if `not`"),
        ("on a -> call if then then", "on a -> call if then then"),
        ("on a -> ask ask set set = 1", "on a -> ask ask set set = 1"),
        ("guard and = not not == 1", "guard and = not `not` == 1"),
        ("guard g = not in [1]", "guard g = `not` in [1]"),
        ("guard g = a or b and not c", "guard g = a or (b and not c)"),
        ("prove never requires x", "prove `never` requires x"),
        ("prove terminates only after always", "prove `terminates` only after `always`"),
        ("on a->b set n-=1", "on a -> b set n -= 1"),
        ("on 2fa -> 3", "on 2fa -> 3"),
        ("allow Read,\n\n  # why\n  Bash(\n'a',\n)".replace("'", '"'), 'allow Read, Bash("a")'),
        ("state\u00a0a\n{\n}", "state a {}"),
        ("limit 1 calls, 2 line", "limit 1 call, 2 lines"),
    ],
)
def test_text_is_read_as_its_author_means_it(text, meaning):
    assert statement_text(only(text)) == meaning


def test_backticks_make_a_name_of_a_keyword():
    assert isinstance(only("on a -> return").target, tree.Return)
    assert only("on a -> `return`").target.text == "return"
    assert isinstance(only("prove never success").subject, tree.Builtin)
    assert only("prove never `success`").subject.name.text == "success"


@pytest.mark.parametrize(
    ("spelling", "text"),
    [
        (r'"a\n\u00e9\"#"', 'a\né"#'),
        ('"""\n    one\n      two\\n\n\n    three\n  """', "one\n  two\\n\n\nthree"),
        ('"""one\n\ttwo"""', "one\ntwo"),
        ('"""say "hi""""', 'say "hi"'),
        ('""', ""),
    ],
)
def test_strings(spelling, text):
    assert only(spelling).text == text


def test_columns_count_code_points_and_lines_count_through_long_strings():
    file, _ = parse('env `🙂` = """\n\u2028\n"""  # é\nfinal b', "a.sw")

    assert file.statements[0].name.span == ("a.sw", 1, 5, 1, 8)
    assert file.statements[0].span == ("a.sw", 1, 1, 3, 4)
    assert file.comments == (("# é", True, ("a.sw", 3, 6, 3, 9)),)
    assert file.statements[1].name.span == ("a.sw", 4, 7, 4, 8)


def test_ten_thousand_states_are_within_the_limits():
    state = (
        'state s{0} {{\n  "Work."\n  allow Read, Bash("pytest")\n  on GO -> s{0} if n < 3 set n += 1\n}}\n'
    )

    file, diagnostics = parse("".join(map(state.format, range(10_000))), "a.sw")

    assert (len(file.statements), diagnostics) == (10_000, [])


@pytest.mark.parametrize("nest", ["guard g = {}a{}|(|)", "meta m = {}1{}|[|]", "guard g = {}a{}|not |"])
def test_nesting_is_fine_up_to_its_limit_and_refused_past_it(nest):
    form, opening, closing = nest.split("|")

    def codes(depth):
        return [each.code for each in parse(form.format(opening * depth, closing * depth), "a.sw")[1]]

    assert codes(limits.MAX_DEPTH) == []
    assert codes(limits.MAX_DEPTH + 1) == codes(20_000) == ["too-large"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: " " * (limits.MAX_CHARACTERS + 1),
        lambda: "\n" * (limits.MAX_TOKENS + 1),
        lambda: "meta m = " + "9" * 5000,
        lambda: "meta m = 1e999",
    ],
)
def test_past_a_limit_of_size_there_is_one_message(make):
    assert [each.code for each in parse(make(), "a.sw")[1]] == ["too-large"]


def test_a_limit_ends_the_parse_even_on_a_line_that_has_had_its_mistake():
    text = "gaurd g = " + "(" * (limits.MAX_DEPTH + 1)

    assert [each.code for each in parse(text, "a.sw")[1]] == ["syntax", "too-large"]


def test_other_text_gets_a_bounded_number_of_messages():
    assert len(parse("Dear reader, this is a letter.\n" * 1000, "a.sw")[1]) == limits.MAX_MISTAKES


def test_a_long_file_is_not_read_far_past_its_first_mistake():
    file, diagnostics = parse("final a\nfinal\nfinal\n" + "final b\n" * BATCH, "a.sw")

    assert [each.span.line for each in diagnostics] == [2]
    assert file.span.end_line < BATCH


@pytest.mark.parametrize("shift", range(12))
def test_where_a_batch_of_tokens_ends_makes_no_difference(monkeypatch, shift):
    text = "\n" * shift + "prove never only after always # note\nstate a\n{ on X -> call if call }\n" * 3
    whole = parse(text, "a.sw")

    monkeypatch.setattr("swc.syntax.parser.BATCH", 12)

    assert parse(text, "a.sw") == whole
    assert whole[1] == []


def test_a_condition_is_refused_at_the_comparison_that_is_one_too_many():
    half = f"({' and '.join('a' * (limits.MAX_COMPARISONS // 2))})"

    assert parse(f"guard g = {half} or {half}\nguard h = a or b", "a.sw")[1] == []
    assert [each.code for each in parse(f"guard g = {half} or {half} or a", "a.sw")[1]] == ["too-large"]


def test_a_long_name_takes_little_memory():
    text = "final " + "a-" * 100_000 + "a"

    tracemalloc.start()
    diagnostics = parse(text, "a.sw")[1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert diagnostics == []
    assert peak < 10 * len(text)


def test_a_long_string_may_be_indented_with_no_break_spaces():
    file, _ = parse('"""\n\xa0\xa0One.\n\xa0 \xa0\xa0Two.\n\xa0\xa0"""', "a.sw")

    assert file.statements[0].text == "One.\n  Two."


def test_a_sound_file_loads_neither_lark_nor_the_wording_of_mistakes():
    script = "import sys; from swc.syntax.parser import parse; parse('final a', 'a'); print(*sys.modules)"

    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout

    assert not {"lark", "pickle", "swc.syntax.mistakes"} & set(loaded.split())
