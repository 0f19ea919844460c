"""The commands that change the shell itself: its folder, its variables and its arguments."""

import os

from swc_runtime.effects.shell.expansion import DECLARING, refuse_hidden_commands
from swc_runtime.effects.shell.touches import Place
from swc_runtime.effects.shell.values import BREAK, NOTHING, TAME, WILD, Outcome, Shell, Value, filled
from swc_runtime.engine.programs.environment import split_assignment
from swc_runtime.engine.programs.usage import UNKNOWN, Usage

_SAME_SHELL = ("builtin", "command", "time")
_ASSIGNING = (*DECLARING, "read", "mapfile", "readarray", "printf")
_EVALUATING = (*DECLARING, "[[", "[", "test", "let", "unset", "wait")
_STACK = "pushd stack"  # Kept among the variables, under a name that none can have.


def after_builtin(usage: Usage, place: Place, shell: Shell, assigned: dict[str, Value]) -> Outcome:
    """Return the shell as a command leaves it. `assigned` is all that the command's words assign."""
    program, *arguments = usage.words
    heads = {words[0] for words in usage.spellings if not split_assignment(words[0])}
    for name, value in assigned.items():
        refuse_hidden_commands(f"{name} {value.text}")
    if not heads or program in _EVALUATING:
        refuse_hidden_commands(" ".join(usage.words))
    if not heads <= {program, *_SAME_SHELL}:
        return Outcome(shell, shell)
    if program in ("cd", "pushd", "popd"):
        return _change_folder(program, arguments, place, shell)
    if program == "exit" and len(arguments) < 2:
        return Outcome(None, None)
    changed = {"_": filled(usage.words[-1], place.unknown)}
    if not heads or program in _ASSIGNING:
        # Those before the program, as in `IFS= read`, last only as long as it does.
        passing = dict(filter(None, map(split_assignment, usage.spellings[0][: -len(usage.words)])))
        changed |= {name: value for name, value in assigned.items() if name not in passing}
    elif program == "unset":
        changed |= {prefix + name: TAME for name in arguments for prefix in ("", "function ")}
    elif program in ("shift", "set"):
        changed |= {name: WILD for name in "123456789@" if name in shell.variables}
    shell = shell.setting(changed)
    return Outcome(shell, shell)


def _change_folder(program: str, arguments: list[str], place: Place, shell: Shell) -> Outcome:
    operands = [each for each in arguments if each == "-" or not each.startswith("-")]
    stack = shell.variables.get(_STACK, NOTHING).text
    target = operands[0] if operands else place.files.paths.site.home
    if program == "popd":
        target, _, stack = stack.partition(BREAK) if stack and not arguments else (UNKNOWN, "", UNKNOWN)
    elif program == "pushd":
        stack = place.folder + BREAK + stack
        target = target if operands and operands == arguments and target[:1] != "+" else UNKNOWN
    if target == "-":
        target = shell.variables.get("OLDPWD", TAME).text
    path = place.absolute(target)
    if UNKNOWN in path:
        folder, certain = f"/{UNKNOWN}", False
    else:
        folder = place.files.paths.real(path) if "-P" in arguments else os.path.normpath(path)
        certain = place.is_folder(folder) and len(operands) < 2 and not place.files.lost_folders
    changed = {"OLDPWD": Value(place.folder), "PWD": Value(folder), _STACK: Value(stack)}
    return Outcome(Shell((folder,), {**shell.variables, **changed}), None if certain else shell)


def positional(arguments: list[str], unknown: Value) -> dict[str, Value]:
    """Return `$0`, `$1` and the rest. With no arguments at all, each is unknown."""
    if not arguments:
        return dict.fromkeys("0123456789@", TAME)
    texts = dict(zip("0123456789", [*arguments, *[""] * 9], strict=False), **{"@": BREAK.join(arguments[1:])})
    return {name: filled(text, unknown) for name, text in texts.items()}
