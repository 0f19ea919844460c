"""The LALR tables that Lark makes from the grammar.

Importing Lark and analysing the grammar takes longer than checking a workflow, so the tables ship as plain
JSON beside the grammar. Nothing is written at run time. Run this module to make them again.
"""

import json
import os
from importlib import import_module
from typing import Any, NamedTuple

FOLDER = import_module("swc_grammar").__path__[0]
GRAMMAR = os.path.join(FOLDER, "sw.lark")
STORED = os.path.join(FOLDER, "assets", "tables.json")
END = "$END"


class Production(NamedTuple):
    """`builder` is None where the one part stands for the whole. `gaps` are where options were left out."""

    symbol: str
    size: int
    builder: str | None
    gaps: list[int]


class Tables(NamedTuple):
    """In `states`, a symbol leads to the state of that number, or to the production `~number` if negative.

    Parsing starts in state 0. A keyword or sign is its own symbol, in quotes.
    """

    states: list[dict[str, int]]
    productions: list[Production]
    literals: dict[str, str]
    patterns: dict[str, str]


def load() -> Tables:
    with open(STORED, encoding="utf-8") as stream:
        stored = json.load(stream)
    states = [
        {symbol: move for move, symbols in row for symbol in symbols.split()} for row in stored["states"]
    ]
    productions = [Production(*production) for production in stored["productions"]]
    return Tables(states, productions, stored["literals"], stored["patterns"])


def generate() -> str:
    """Have Lark analyse the grammar, and give the text of the stored tables."""
    from lark import Lark

    lark = Lark.open(GRAMMAR, parser="lalr", keep_all_tokens=True, maybe_placeholders=True)
    table = lark.parser.parser._parse_table
    fixed = {
        t.name: t.pattern.value for t in lark.terminals if t.pattern.type == "str" and t.name != "NEWLINE"
    }
    symbols = {name: f"'{text}'" for name, text in fixed.items()}
    rules = {rule: number for number, rule in enumerate(lark.rules)}

    # Lark numbers its states in an order that varies, so they are numbered again as they are met.
    order = [table.start_states["start"]]
    rows = []
    for state in order:
        moves: dict[int, list[str]] = {}
        for name, (_, to) in sorted(
            table.states[state].items(), key=lambda item: symbols.get(item[0], item[0])
        ):
            if isinstance(to, int) and to not in order:
                order.append(to)
            move = order.index(to) if isinstance(to, int) else ~rules[to]
            moves.setdefault(move, []).append(symbols.get(name, name))
        rows.append([(move, " ".join(names)) for move, names in moves.items()])
    stored = {
        "literals": {fixed[name]: symbols[name] for name in sorted(fixed, key=fixed.__getitem__)},
        "patterns": {
            t.name: t.pattern.to_regexp() for t in lark.terminals if t.name.isalpha() and t.name not in fixed
        },
        "productions": [_production(rule) for rule in rules],
        "states": rows,
    }
    return json.dumps(stored, separators=(",", ":")) + "\n"


def _production(rule: Any) -> Production:
    passes = rule.options.expand1 and not rule.alias
    gaps = [index for index, empty in enumerate(rule.options.empty_indices) if empty]
    return Production(
        rule.origin.name, len(rule.expansion), None if passes else rule.alias or rule.origin.name, gaps
    )


if __name__ == "__main__":
    with open(STORED, "w", encoding="utf-8", newline="\n") as out:
        out.write(generate())
