"""tmux, whose own commands start programs and type into shells."""

import re

from swc_runtime.engine.effects import Words
from swc_runtime.engine.programs.environment import show
from swc_runtime.engine.programs.launching import start
from swc_runtime.engine.programs.options import Arguments
from swc_runtime.engine.programs.program import Program
from swc_runtime.engine.programs.usage import UNKNOWN, Usage

_PANE = "-c=chdir -e= -F= -t="
_COMMANDS = {
    "new-session new": (f"{_PANE} -f= -n= -s= -x= -y=", "start"),
    "new-window neww": (f"{_PANE} -n=", "start"),
    "split-window splitw": (f"{_PANE} -l= -p=", "start"),
    "respawn-pane respawnp respawn-window respawnw pipe-pane pipep": (_PANE, "start"),
    "run-shell run": (f"{_PANE} -d=", "start"),
    "display-popup popup": ("-b= -c= -d=chdir -e= -h= -s= -S= -t= -T= -w= -x= -y=", "start"),
    "if-shell if": ("-t=", "choose"),
    "set-hook": ("-t=", "hook"),
    "send-keys send": ("-c= -N= -t= -l:literal", "type"),
    "set-buffer setb": ("-b= -n= -t=", "paste"),
    "show-environment showenv": ("-t=", "show"),
}
"""The names of each command that matters, its flags, and what it does with its operands."""

_KEY = r"(?i)[CMS]-\S+|\^.|Enter|KPEnter|Escape|Tab|BSpace|Up|Down|Left|Right|PageUp|PageDown|[NP]Page|F\d+"


def tmux(usage: Usage, arguments: Arguments, words: Words) -> Words:
    command: list[str] = []
    for word in (*arguments.operands, ";"):
        ends = word.endswith(";") and not word.endswith("\\;")
        command += [word.removesuffix(";")] * (word != ";") if ends else [word]
        if ends and command:
            _read(usage, command[0], tuple(command[1:]))
            command = []
    return ()


def _read(usage: Usage, name: str, rest: Words) -> None:
    if UNKNOWN in name:
        usage.opaque = "its subcommand is not a literal"
    exact = [row for names, row in _COMMANDS.items() if name in names.split()]
    # tmux takes any start of a name that is not ambiguous. `set` and `show` are commands of their own.
    near = [row for names, row in _COMMANDS.items() if f" {name}" in f" {names}"]
    for flags, does in (exact or near)[: name not in ("set", "show", "display")]:
        arguments = Arguments(Program("other", flags), rest, in_order=True)
        usage.directories += [folder for folder in arguments.values("chdir") if "#{" not in folder][:1]
        _note(usage, does, arguments)


def _note(usage: Usage, does: str, arguments: Arguments) -> None:
    operands = arguments.operands
    if does == "show":
        show(usage, "".join(operands) or "*")
    elif does == "type" and not arguments.has("literal"):
        keys = ("\n" if re.fullmatch(_KEY, key) else " " if key == "Space" else key for key in operands)
        usage.typed.append("".join(keys))
    elif does in ("type", "paste"):
        (usage.typed if does == "type" else usage.distant).append("".join(operands))
    elif does == "start" and len(operands) > 1:
        start(usage, operands)
    else:
        usage.scripts += [(text, ()) for text in operands[: does != "hook"]]
        usage.scripts += [(f"tmux {text}", ()) for text in operands[1:]]
