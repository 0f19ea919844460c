"""Promises that hold for every program."""

import lark
from hypothesis import assume, given

from swc.syntax import tables, tree
from swc.syntax.formatter import essence, format_text
from swc.syntax.lexer import tokenize
from swc.syntax.parser import parse
from swc.syntax.printer import print_file
from tests.syntax.programs import damaged, programs, trees

LARK = lark.Lark.open(tables.GRAMMAR, parser="lalr")


@given(trees)
def test_a_printed_tree_parses_back_and_is_already_formatted(file):
    text = print_file(file)

    parsed, diagnostics = parse(text, "a.sw")

    assert diagnostics == []
    assert essence(parsed) == essence(file)
    assert format_text(text, "a.sw") == (text, [])


@given(programs())
def test_formatting_is_stable_and_keeps_the_tree_and_comments(text):
    formatted, diagnostics = format_text(text, "a.sw")

    assert diagnostics == []
    assert essence(parse(formatted, "a.sw")[0]) == essence(parse(text, "a.sw")[0])
    assert format_text(formatted, "a.sw")[0] == formatted


@given(programs())
def test_line_endings_and_a_byte_order_mark_change_nothing(text):
    assert parse("\ufeff" + text.replace("\n", "\r\n"), "a.sw") == parse(text, "a.sw")
    assert parse(text.replace("\n", "\r"), "a.sw") == parse(text, "a.sw")


@given(programs())
def test_each_node_lies_inside_its_parent_and_a_name_covers_its_spelling(text):
    file, _ = parse(text, "a.sw")
    lines = text.split("\n")

    for parent in (file, *tree.walk(file)):
        for part in tree.walk(parent):
            assert parent.span[1:3] <= part.span[1:3] < part.span[3:] <= parent.span[3:]
        if isinstance(parent, tree.Name) and parent.text.isalnum() and parent.text.isascii():
            spelling = lines[parent.span.line - 1][parent.span.column - 1 : parent.span.end_column - 1]
            assert spelling.strip("`") == parent.text


@given(damaged())
def test_damaged_text_gets_a_tree_and_tidy_diagnostics(text):
    file, diagnostics = parse(text, "a.sw")

    assert all(isinstance(statement, tree.Statement) for statement in file.statements)
    for diagnostic in diagnostics:
        assert (1, 1) <= diagnostic.span[1:3] <= diagnostic.span[3:]
        assert "\x1b" not in diagnostic.message
    formatted, refusals = format_text(text, "a.sw")
    assert refusals == diagnostics
    assert format_text(formatted, "a.sw")[0] == formatted


@given(trees)
def test_larks_own_parser_accepts_what_the_printer_writes(file):
    text = print_file(file)
    tokens = tokenize(text, "")[0]
    # Lark alone knows nothing of lines that continue, or of digits as a name.
    assume(all(len(line) < 60 and not line.endswith((",", "(", "[")) for line in text.split("\n")))
    assume(not any(token.text[:1].isdigit() for token in tokens) and '{\n  "' not in text)

    assert LARK.parse(text)


def test_the_stored_tables_are_those_of_the_grammar():
    with open(tables.STORED, encoding="utf-8") as stored:
        assert stored.read() == tables.generate(), "run `python -m swc.syntax.tables`"
