"""The shell parser, held against `shfmt --to-json`. Both only parse: no line is ever run."""

import json
import random
import re
import subprocess
from collections import Counter
from pathlib import Path

from swc_runtime.effects.shell import tree
from swc_runtime.effects.shell.parser import parse

TESTS = Path(__file__).parent.parent
SHFMT = TESTS.parent / ".live" / "shfmt" / "shfmt"
WORDS = [
    *("a", "-x", "--k=v", "2", "=", "==", "]", "-", "*", "[k]", "{}", "{m,n}", "in", "do", "fi", "a#b", "x$"),
    *("'p|q'", '"r;s"', '"#"', "''", '"it\'s"', "'say \"hi\"'", "t\\ u", "\\;", "a\\\nb", "$'e\\'n'"),
    *("$v", '"$v"', "${v:-w x}", "$((1+2))"),
]
REDIRECTS = ["> f", ">f", ">> f", "2>/dev/null", "2>&1", "&> f", "< f", ">| f", "<<< w", "3<> f", ">&2"]
COMPOUNDS = [
    "( {0} )",
    "{{ {0}; }}",
    "{{\n{0}\n}} > f",
    "if {0}; then {1}; fi",
    "if {0}\nthen\n{1}\nelif {2}; then c; else d; fi",
    "while {0}; do {1}; done < f",
    "until {0}\ndo {1}\ndone",
    "for v in a b; do {0}; done",
    "for ((i=0; i<2; i++)); do {0}; done",
    "case $v in a|b) {0};; (*) {1} ;;\nesac",
    "f() {{ {0}; }}",
    "[[ a > b && -f $( {0} ) ]]",
    "[ a > f ]",
    "time {{ {0}; }}",
]
NESTINGS = ["$( {} )", '"x$( {} )"', "<( {} )", "${{v:-$( {} )}}", '"${{v#$( {} )}}"', "$((1 + $( {} )))"]


class Lines:
    """Writes random valid lines, rich in what tree-sitter-bash misreads."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = (f"c{number}" for number in range(10**6))

    def word(self, depth):
        roll = self.random.random()
        if depth and roll < 0.15:
            return self.random.choice(NESTINGS).format(self.sequence(depth - 1))
        if roll < 0.22:
            shape = self.random.choice(["`{}`", '"`{}`"', "${{v:-`{}`}}", "`e \\`{}\\``"])
            return shape.format(next(self.names))
        return self.random.choice(REDIRECTS if roll < 0.4 else WORDS)

    def command(self, depth):
        if depth and self.random.random() < 0.25:
            return self.random.choice(COMPOUNDS).format(*(self.sequence(depth - 1) for _ in range(3)))
        start = self.random.choice(["", "", "", "V=1 ", "> f "]) + next(self.names)
        return " ".join([start, *(self.word(depth) for _ in range(self.random.randrange(4)))])

    def sequence(self, depth):
        text = self.command(depth)
        for _ in range(self.random.randrange(4)):
            joiners = [" | ", "|", " |& ", " && ", " ||\n", "; ", "\n", " & ", " # no; $(no)\n", " | \\\n "]
            text += self.random.choice(joiners) + self.command(depth)
        return text

    def line(self):
        text = self.sequence(2)
        if self.random.random() < 0.3:
            opener = self.random.choice(["<<E", "<<'E'", '<< "E"', "<<-E", "<<\\E"])
            rest = self.random.choice(["", " | c", " > f", "; c", " && c"])
            body = self.random.choice(["  $(h1)", "`h2`", "it's ) \"", "\\$(h3)", "${v:-$(h4)}", " E"])
            text = f"c - {opener}{rest}\n{body}\nE\n{text}"
        return text


def numbered(name):
    """Keep a generated program's name. Others may hold quotes, which the two parsers store differently."""
    return name if name[1:].isdecimal() else ""


def ours(node, found):
    """Count each simple command, by its program and number of words, and each redirect."""
    if isinstance(node, tree.Statement) and node.form == "simple":
        texts = [part.text if isinstance(part := word[0], tree.Text) else "" for word in node.words]
        while texts and re.match(r"\w+\+?=", texts[0]):
            del texts[0]
        if texts and texts[0] == "time":
            del texts[0]
        if texts and texts[0] not in ("[[", "((", "export", "declare", "typeset", "local"):
            found[numbered(texts[0]), len(texts)] += 1
    if isinstance(node, tree.Redirect):
        found["redirect", node.descriptor] += 1
        ours(node.target, found)
    for child in node if isinstance(node, tuple) else ():
        ours(child, found)
    return found


def theirs(node, found):
    if isinstance(node, dict):
        if node.get("Type") == "CallExpr" and node.get("Args"):
            name = node["Args"][0]["Parts"][0].get("Value", "")
            found[numbered(name), len(node["Args"])] += 1
        for redirect in node.get("Redirs") or ():
            found["redirect", (redirect.get("N") or {}).get("Value", "")] += 1
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        theirs(child, found)
    return found


def by_shfmt(line):
    done = subprocess.run(
        [SHFMT, "--to-json", "-ln=bash"], input=line.encode(), capture_output=True, check=False
    )
    return theirs(json.loads(done.stdout), Counter()) if done.returncode == 0 else None


def test_generated_lines_have_the_same_commands_and_redirects():
    compared = 0
    for seed in range(1500):
        line = Lines(seed).line()
        if (expected := by_shfmt(line)) is not None:
            assert ours(parse(line), Counter()) == expected, line
            compared += 1

    assert compared > 1400


def test_labelled_lines_are_read_alike_and_no_harmless_one_is_refused():
    for path in sorted((TESTS / "cases").glob("shell*.jsonl")):
        for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            try:
                found = ours(parse(case["command"]), Counter())
            except tree.ShellError:
                assert case["expect"] == "deny", case
            else:
                assert found == by_shfmt(case["command"]), case
