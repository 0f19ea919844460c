"""The editor's grammar and the advice of syntax errors follow the Lark grammar."""

import json
import re
from pathlib import Path

from swc.syntax import automaton
from swc.syntax.forms import ACTION_FORMS, DECLARATION_FORMS, RULE_FORMS
from swc.syntax.lexer import KEYWORDS

TEXTMATE = Path(__file__).parents[2] / "grammar/vscode/sw.tmLanguage.json"


def test_the_editor_knows_exactly_the_keywords_and_types():
    matches = [pattern.get("match", "") for pattern in json.loads(TEXTMATE.read_text())["patterns"]]

    listed = {
        word
        for match in matches
        for words in re.findall(r"\(([a-z|]+)\)", match)
        for word in words.split("|")
    }

    assert listed == KEYWORDS | {"bool", "int", "number", "string", "any"}


def test_every_statement_has_an_example():
    def keywords_after(*kinds):
        stack = [0]
        for kind in kinds:
            stack = automaton.after(stack, kind)
        return {kind.strip("'") for kind in automaton.expected(stack)} & KEYWORDS

    assert keywords_after() == {*DECLARATION_FORMS, *RULE_FORMS}
    assert keywords_after("'state'", "NAME", "'{'") == set(RULE_FORMS)
    assert keywords_after("'test'", "STRING", "'{'") == set(ACTION_FORMS)
