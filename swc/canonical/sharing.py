"""Puts back at top level the rules that are judged over all states together, and that JSON repeats in each.

Top-level instructions need only one state that can follow them, and a top-level line one where it is taken.
Whatever the JSON says, each state is left with the same instructions and the same lines as before.
"""

from collections.abc import Container, Mapping, Sequence
from itertools import takewhile

from swc.canonical.located import Place
from swc.syntax import tree
from swc.syntax.printer import statement_text


class Sharing:
    """`states` loses each rule that `rules` gains."""

    def __init__(self, states: Sequence[tree.State]) -> None:
        self.states = {state.name.text: state for state in states}
        self.rules: list[tree.Rule] = []
        self._working = [state.name.text for state in states if state.kind == "state"]

    def share_instructions(self, place: Place, excused: Container[str]) -> None:
        """Take out the lines that all instructions begin with. `place` is that of the states."""
        own = {
            name: rule
            for name in self._working
            for rule in self.states[name].rules
            if isinstance(rule, tree.Instructions)
        }
        if len(own) < max(2, len(self._working)):
            return
        lines = {name: rule.text.split("\n") for name, rule in own.items()}
        alike = takewhile(lambda column: len(set(column)) == 1, zip(*lines.values(), strict=False))
        start = [column[0] for column in alike]
        text, rests = "\n".join(start), {name: each[len(start) :] for name, each in lines.items()}
        held = [name for name in own if name not in excused]
        is_repeated = any(f"\n{text}\n" in "\n".join(["", *rest, ""]) for rest in rests.values())
        loses_excuse = held and any(name in excused and not rest for name, rest in rests.items())
        if not text.strip() or is_repeated or loses_excuse:
            return
        self.rules.append(tree.Instructions(text, place.at((held or self._working)[0], "instructions").whole))
        for name, rest in rests.items():
            self._replace(name, [own[name]], [own[name]._replace(text="\n".join(rest))] if rest else [])

    def share_lines(self, heirs: Mapping[str, Sequence[str]]) -> None:
        """Take each event out of the states that inherited it, if they still have the same lines."""
        for event, names in heirs.items():
            lines = {
                name: [x for x in self.states[name].rules if isinstance(x, tree.On) and x.event.text == event]
                for name in self._working
            }
            listed = [name for name in dict.fromkeys(names) if name in lines]
            if not (listed and all(lines.values())):
                continue
            self.rules += lines[listed[0]]
            texts = list(map(statement_text, lines[listed[0]]))
            for name in listed:
                if list(map(statement_text, lines[name])) == texts:
                    self._replace(name, lines[name], [])

    def _replace(self, name: str, old: Sequence[tree.Rule], first: Sequence[tree.Rule]) -> None:
        state, gone = self.states[name], set(map(id, old))
        self.states[name] = state._replace(rules=(*first, *(x for x in state.rules if id(x) not in gone)))
