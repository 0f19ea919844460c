"""The style, and `swc fmt` on real files."""

import pytest

from swc.syntax import formatter
from swc.syntax.formatter import FormatterFault, format_text

UNTIDY = "workflow  a\nstate b{on X->c}\nfinal c"
TIDY = "workflow a\n\nstate b {\n  on X -> c\n}\n\nfinal c\n"
LONG = "a_long_name_" * 4


@pytest.mark.parametrize(
    ("text", "formatted"),
    [
        (UNTIDY, TIDY),
        ("", ""),
        ("\n\n#only\n\n\n", "#only\n"),
        ("final a\n\n\n\nfinal b {\n\n}\nfinal c", "final a\n\nfinal b\nfinal c\n"),
        ("final a\n# of b\nstate b { allow X } # why", "final a\n\n# of b\nstate b {  # why\n  allow X\n}\n"),
        ("state b {\n\n# one\n\nallow X\n# two\n\n}", "state b {\n  # one\n\n  allow X\n  # two\n}\n"),
        ('allow A , # a\n# b\n B ( "x" )', 'allow A,  # a\n  # b\n  B("x")\n'),
        ('meta m={\n"a":1 # one\n}', 'meta m = {\n  "a": 1  # one\n}\n'),
        (
            "state b { allow  X } # swc: ignore[unknown-tool]",
            "state b { allow X }  # swc: ignore[unknown-tool]\n",
        ),
        (
            "# swc: ignore[unused]\n# why\nstate b { allow X }",
            "# swc: ignore[unused]\n# why\nstate b { allow X }\n",
        ),
        ('state b { "one\\n  two" }', 'state b {\n  """\n  one\n    two\n  """\n}\n'),
        ('"ends in a space \\n"', '"ends in a space \\n"\n'),
        ('"""\n  one \n  two\n"""', '"""\none \ntwo\n"""\n'),
        ('"one \\ntwo"', '"one \\ntwo"\n'),
        ('"Run \\"make\\" first."', '"""Run "make" first."""\n'),
        (f"allow {LONG}1, {LONG}2, b", f"allow {LONG}1,\n  {LONG}2, b\n"),
        (f"guard g = {LONG} or {LONG}", f"guard g = (\n  {LONG}\n  or {LONG}\n)\n"),
        (
            "on A -> fork any {a: b->c, d: e->f} then g",
            "on A -> fork any {\n  a: b -> c\n  d: e -> f\n} then g\n",
        ),
    ],
)
def test_the_style(text, formatted):
    assert format_text(text, "a.sw") == (formatted, [])


@pytest.mark.parametrize("wrong", ["meta m = true # c\n", "meta m = 1\n", "meta m =\n"])
def test_output_that_says_something_else_is_never_given(monkeypatch, wrong):
    monkeypatch.setattr(formatter, "print_file", lambda *_: wrong)

    with pytest.raises(FormatterFault):
        format_text("meta m = 1 # c", "a.sw")


def test_check_writes_nothing_and_formatting_then_satisfies_it(swc, tmp_path):
    (tmp_path / "a.sw").write_text(UNTIDY)

    checked, compared = swc("fmt", "--check"), swc("fmt", "--diff", "a.sw")

    assert (checked.returncode, checked.stdout) == (1, "would format a.sw\n")
    assert compared.returncode == 1 and "+workflow a\n" in compared.stdout
    assert (tmp_path / "a.sw").read_text() == UNTIDY
    assert swc("fmt").returncode == swc("fmt", "--check").returncode == 0
    assert (tmp_path / "a.sw").read_text() == TIDY


def test_a_bad_file_is_left_alone_and_does_not_stop_the_others(swc, tmp_path):
    files = {"a.sw": b"state  a {", "b.sw": b"\xff\xfe\x00", "c.json": b'{"states":  {}}'}
    for name, content in {**files, "d.sw": UNTIDY.encode()}.items():
        (tmp_path / name).write_bytes(content)

    result = swc("fmt", ".")

    assert result.returncode == 1
    assert "never closed" in result.stderr and "not UTF-8" in result.stderr
    assert {name: (tmp_path / name).read_bytes() for name in files} == files
    assert (tmp_path / "d.sw").read_text() == TIDY


def test_a_link_stays_a_link_and_the_file_keeps_its_mode(swc, tmp_path):
    real = tmp_path / "real.txt"
    real.write_bytes(b"\xef\xbb\xbf" + UNTIDY.replace("\n", "\r\n").encode())
    real.chmod(0o640)
    (tmp_path / "a.sw").symlink_to(real)

    assert swc("fmt", "a.sw").returncode == 0
    assert (tmp_path / "a.sw").is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (TIDY.encode(), 0o640)


def test_standard_input_goes_to_standard_output(swc):
    assert swc("fmt", "-", input=UNTIDY).stdout == TIDY


@pytest.mark.parametrize("name", ["missing.sw", "flow.json"])
def test_what_cannot_be_formatted_is_wrong_usage(swc, name):
    result = swc("fmt", name)

    assert result.returncode == 2
    assert name in result.stderr and "Traceback" not in result.stderr
