"""Rewriting JSON changes its value and nothing else."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from swc_runtime.json_text import parse, rewrite

TEXTS = st.sampled_from(["a", "b", "", "// no comment", "/* nor this */", ",]", 'quote " here', "é\\"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 1) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)
TABLES = st.dictionaries(TEXTS, VALUES, max_size=4)
GAPS = st.sampled_from(["", " ", "\n  ", ' // note, "x" }\n', "/* note ], */"])


@st.composite
def saved(draw, value):
    """Write `value` as a person might."""
    if not isinstance(value, dict | list):
        return json.dumps(value)
    if isinstance(value, dict):
        members = [f"{json.dumps(key)}{draw(GAPS)}:{draw(saved(each))}" for key, each in value.items()]
    else:
        members = [draw(saved(each)) for each in value]
    body = ",".join(draw(GAPS) + member + draw(GAPS) for member in members)
    body += draw(st.sampled_from(["", ","])) if members else ""
    return ("{%s}" if isinstance(value, dict) else "[%s]") % (body + draw(GAPS))


@given(TABLES.flatmap(saved), TABLES)
def test_any_text_can_be_given_any_value(text, value):
    rewritten = parse(rewrite(text, value), comments=True)

    assert json.dumps(rewritten, sort_keys=True) == json.dumps(value, sort_keys=True)


@given(TABLES.flatmap(saved), VALUES)
def test_adding_a_key_and_removing_it_keeps_every_comment(text, added):
    value = parse(text, comments=True)

    back = rewrite(rewrite(text, {**value, "swc": added}), value)

    assert re.sub(r"\s", "", back) == re.sub(r"\s", "", text)


@given(TABLES, TABLES, st.sampled_from([None, 2, "\t"]))
def test_plain_json_stays_plain(old, new, indent):
    assert json.loads(rewrite(json.dumps(old, indent=indent), new)) == new


def test_an_addition_follows_the_files_own_layout():
    text = '{\n\t"big": 1e400 // kept as written\n}\n'

    rewritten = rewrite(text, {"big": float("inf"), "new": [1]})

    assert rewritten == '{\n\t"big": 1e400, // kept as written\n\t"new": [\n\t\t1\n\t]\n}\n'


def test_a_repeated_key_is_refused_since_one_would_be_lost():
    with pytest.raises(ValueError, match='"hooks" is written twice'):
        parse('{"hooks": 1, "hooks": 2}', comments=False)


@pytest.mark.parametrize("text", ["{} " + "/* " * 100_000, '"' + '\\"' * 100_000], ids=["comment", "string"])
def test_what_is_never_closed_is_refused(text):
    with pytest.raises(ValueError, match="line 1"):
        parse(text, comments=True)


@pytest.mark.parametrize("text", ["{,}", '{"a": [ // none\n,]}'])
def test_a_comma_trails_only_a_value(text):
    with pytest.raises(ValueError, match="Expecting"):
        parse(text, comments=True)
