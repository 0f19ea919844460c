"""Follows a shell line as Bash would, through every branch, noting effects and running nothing."""

import os
from binascii import crc32
from typing import NamedTuple

from swc_runtime.effects.files import Files
from swc_runtime.effects.shell.expansion import Expander, refuse_hidden_commands
from swc_runtime.effects.shell.outputs import output_of
from swc_runtime.effects.shell.parser import parse
from swc_runtime.effects.shell.touches import Place
from swc_runtime.effects.shell.tree import Redirect, ShellError, Statement, Steps, Text, Word, literal
from swc_runtime.effects.shell.values import (
    BREAK,
    NOTHING,
    TAME,
    WILD,
    Shell,
    Value,
    any_of,
    either,
    joined,
    merged,
)
from swc_runtime.effects.shell.words import MAX_DEPTH
from swc_runtime.engine.effects import Command, Unparseable, Variable, Words
from swc_runtime.engine.programs.classify import classify
from swc_runtime.engine.programs.environment import split_assignment
from swc_runtime.engine.programs.usage import UNKNOWN, Usage, Walk

MAX_STEPS = 20_000
MAX_ROUNDS = 100
"""A `for` over more words than this is followed once, for all of them together."""

_DECLARING = ("export", "declare", "typeset", "local", "readonly")
_SAME_SHELL = ("builtin", "command", "time")
_EVALUATING = ("[[", "[", "test", "let", "unset", "wait")


class _Result(NamedTuple):
    """The shell after a command succeeds and after it fails, each None if it cannot, and what it prints."""

    success: Shell | None
    failure: Shell | None
    output: Value = NOTHING

    def after(self, before: Shell) -> Shell:
        """Return the shell in which what follows is judged, even if nothing can follow."""
        return either(self.success, self.failure) or before


def evaluate(files: Files, line: str, folder: str) -> None:
    """Note the effects of a shell line that starts in `folder`, or raise ShellError."""
    if UNKNOWN in line:
        raise ShellError("it holds a NUL character")
    try:
        portion = f"{crc32(line.encode()):x}"
    except UnicodeEncodeError:
        raise ShellError("it is not valid Unicode") from None
    _Evaluator(files, portion).steps(parse(line), Shell((files.paths.real(folder),), {}), None)
    if not any(isinstance(part, Command) for part in files.parts):
        files.add(classify([":"]).command)


class _Evaluator:
    def __init__(self, files: Files, portion: str) -> None:
        self.files, self.portion = files, portion
        self.functions: dict[str, Steps] = {}
        self.inherited = NOTHING
        """What the unknown parts of a nested shell's script stand for."""
        self.spent = self.depth = 0

    def steps(self, steps: Steps, shell: Shell, stdin: Value | None) -> _Result:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ShellError(f"it is nested more than {MAX_DEPTH} deep")
        result, joiner, start, outputs = _Result(shell, None), ";", shell, []
        pipeline: list[Statement] = []
        for statement in steps:
            pipeline.append(statement)
            if statement.then == "|":
                continue
            entry = {"&&": result.success, "||": result.failure}.get(joiner) or result.after(shell)
            start = entry if joiner in (";", "&") else start
            success, failure, output = self._pipeline(pipeline, entry, stdin)
            if joiner == "&&":
                success, failure = result.success and success, either(result.failure, failure)
            elif joiner == "||":
                success, failure = (
                    either(result.success, result.failure and success),
                    result.failure and failure,
                )
            result = _Result(start, None) if statement.then == "&" else _Result(success, failure)
            outputs += [output] if output.text else []
            joiner, shell, pipeline = statement.then, entry, []
        self.depth -= 1
        several = any_of(NOTHING, *outputs)
        return result._replace(output=outputs[0] if len(outputs) == 1 else several)

    def _pipeline(self, stages: list[Statement], shell: Shell, stdin: Value | None) -> _Result:
        for stage in stages:
            result = self._statement(stage, shell, stdin)
            stdin = result.output
        if len(stages) > 1:
            return _Result(shell, shell, result.output)
        return _Result(result.failure, result.success, result.output) if stages[0].negated else result

    def _statement(self, statement: Statement, shell: Shell, stdin: Value | None) -> _Result:
        """Follow a statement from each folder that the shell may be in."""
        results = [
            self._in_folder(statement, Shell((each,), shell.variables), stdin) for each in shell.folders
        ]
        success = failure = None
        for result in results:
            success, failure = either(success, result.success), either(failure, result.failure)
        return _Result(success, failure, any_of(*(result.output for result in results)))

    def _in_folder(self, statement: Statement, shell: Shell, stdin: Value | None) -> _Result:
        self.spent += 1
        if self.spent > MAX_STEPS:
            raise ShellError(f"it takes more than {MAX_STEPS:,} steps to follow")
        printed: list[Value] = []

        def substitute(steps: Steps, opener: str) -> Value:
            output = self.steps(steps, shell, WILD if opener == ">" else stdin).output
            printed.append(output)
            return output

        expander = Expander(self.files, shell.folders[0], shell.variables, substitute)
        words = _arguments(expander, statement.words)
        unknown = joined(UNKNOWN, [self.inherited, *expander.sources])
        targets: list[tuple[Redirect, str, Place]] = []
        for redirect in statement.redirects:
            stdin = self._redirect(redirect, expander, printed, targets) or stdin
        for name in expander.assigned:
            self._note_assignment(name)
        shell = shell.setting(expander.assigned) if expander.assigned else shell
        if statement.form == "simple":
            result = self._command(words, unknown, shell, stdin) if words else _Result(shell, shell, WILD)
        else:
            result = self._compound(statement, [unknown._replace(text=word) for word in words], shell, stdin)
        for redirect, path, place in targets:
            _write(place, redirect, path, result.output)
        return result

    def _redirect(
        self,
        redirect: Redirect,
        expander: Expander,
        printed: list[Value],
        targets: list[tuple[Redirect, str, Place]],
    ) -> Value | None:
        """Note a redirect's file, and return the standard input if it gives one."""
        operator = redirect.operator
        if operator.startswith("<<"):
            body = expander.whole(redirect.target)
            return body if redirect.descriptor in ("", "0") else WILD
        start = len(expander.sources)
        paths = expander.fields(redirect.target)
        place = Place(
            self.files, expander.folder, joined(UNKNOWN, expander.sources[start:]), None, self.portion
        )
        for path in paths:
            if operator.endswith("&") and (path == "-" or path.removesuffix("-").isdecimal()):
                continue
            if operator.startswith("<"):
                place.touch("read", path)
            if ">" in operator:
                targets.append((redirect, path, place))
        if not operator.startswith("<") or paths == ["/dev/null"]:
            return None
        return printed[-1] if paths == ["/dev/fd/63"] and printed else WILD

    def _note_assignment(self, name: str) -> None:
        """Note a variable that is set by no command of its own, if it changes what runs."""
        usage = classify([f"{name}={UNKNOWN}"])
        if usage.objection:
            self.files.add(usage.command)

    def _compound(
        self, statement: Statement, items: list[Value], shell: Shell, stdin: Value | None
    ) -> _Result:
        body = statement.body
        if statement.form == "group":
            return self.steps(body, shell, stdin)
        if statement.form == "subshell":
            return _Result(shell, shell, self.steps(body, shell, stdin).output)
        if statement.form == "function":
            self.functions[statement.name] = body
            self.steps(body, shell.setting(_positional([], TAME)), stdin)
            return _Result(shell, None)
        outputs = [NOTHING]
        if statement.form == "for":
            self._note_assignment(statement.name)
            for item in items if 0 < len(items) <= MAX_ROUNDS else [_summary(items, shell.folders[0])]:
                result = self.steps(body, shell.setting({statement.name: item}), stdin)
                shell = merged(result.after(shell), shell)
                outputs.append(result.output)
        else:
            shell = self._branches(statement, shell, stdin, outputs)
        return _Result(shell, shell, any_of(*outputs))

    def _branches(
        self, statement: Statement, shell: Shell, stdin: Value | None, outputs: list[Value]
    ) -> Shell:
        """Follow the arms of an `if` or `case`, any of which may be skipped, or the rounds of a `while`."""
        for round_ in range(4):
            before = shell
            for arm in statement.body:
                result = self.steps(arm.body, shell, stdin)
                shell = result.after(shell) if arm.name == "condition" else merged(shell, either(*result[:2]))
                outputs.append(result.output)
            if statement.form != "while" or shell == before:
                break
            if round_ and shell.folders != before.folders:
                shell = shell._replace(folders=(f"/{UNKNOWN}",))
        return shell

    def _command(self, words: Words, unknown: Value, shell: Shell, stdin: Value | None) -> _Result:
        if words[0] in self.functions:
            called = shell.setting(_positional(["bash", *words[1:]], unknown))
            return self.steps(self.functions[words[0]], called, stdin)
        place = Place(self.files, shell.folders[0], unknown, stdin, self.portion)
        usage = classify(words, place)
        if usage.takes_names:
            given = stdin if stdin and ("read" not in dict(usage.paths) or not usage.words) else WILD
            unknown = joined(UNKNOWN, [given, *([unknown] if UNKNOWN in "".join(words) else [])])
            place = Place(self.files, shell.folders[0], unknown, stdin, self.portion)
            usage = classify(words, place)
        self._note(usage, place)
        assigned = {
            name: unknown._replace(text=value) if UNKNOWN in value else Value(value)
            for name, value in usage.assignments
        }
        result = self._nested(usage, place, shell, assigned, stdin)
        return result or _builtin(usage, place, shell, assigned)._replace(
            output=output_of(usage, place, stdin)
        )

    def _note(self, usage: Usage, place: Place) -> None:
        for folder in usage.directories:
            place.folder = place.absolute(folder)
        homes = [".", *(path for role, path in usage.paths if role == "manifest")]
        if usage.kind != "reads" and not all(map(place.is_inside, homes)):
            known = UNKNOWN not in place.folder
            usage.objection = usage.objection or f"it {'runs' if known else 'may run'} outside the project"
            usage.raise_to("other" if usage.kind == "checks" else usage.kind)
        for _, value in usage.assignments:
            refuse_hidden_commands(value)
        if usage.assignments or usage.words[0] in _EVALUATING:
            refuse_hidden_commands(
                " ".join(name for name, _ in usage.assignments)
                + " ".join(usage.words) * (usage.kind == "reads")
            )
        self.files.add(Unparseable(usage.opaque) if usage.opaque else usage.command)
        for name in usage.variables:
            self.files.add(Variable(name))
        place.apply(usage)

    def _nested(
        self, usage: Usage, place: Place, shell: Shell, assigned: dict[str, Value], stdin: Value | None
    ) -> _Result | None:
        """Follow the commands and scripts that a command runs."""
        # A child sees only the variables that are exported, so it may or may not see the line's.
        seen = {name: any_of(value, TAME) for name, value in shell.variables.items()} if usage.scripts else {}
        child, result = Shell((place.folder,), seen | assigned), None
        for command in filter(None, usage.commands):
            self._command(command, place.named_files(usage), child, None)
        for script, arguments in usage.scripts:
            if UNKNOWN in script and place.wild:
                raise ShellError("it hands a shell commands that are not known until it runs")
            outer, self.inherited = self.inherited, place.unknown if UNKNOWN in script else NOTHING
            steps = parse(script, self.depth)
            if usage.words[0] == "eval":
                result = self.steps(steps, shell.setting(assigned), stdin)
            else:
                given = None if script == place.stdin else stdin
                inner = self.steps(steps, child.setting(_positional(list(arguments), place.unknown)), given)
                result = _Result(shell, shell, inner.output)
            self.inherited = outer
        return result


def _arguments(expander: Expander, words: tuple[Word, ...]) -> Words:
    """Expand a command's words. Assignments are not split, and nor is anything inside `[[`."""
    arguments: list[str] = []
    program = None
    for word in words:
        first = word[0]
        assigns = isinstance(first, Text) and not first.quoted and split_assignment(first.text) is not None
        if program == "[[" or (assigns and (program is None or program in _DECLARING)):
            arguments.append(expander.whole(word).text)
        else:
            arguments += expander.fields(word)
            program = (literal(word) or "") if program is None else program
    if program == "let" or (program == "[[" and {"-eq", "-ne", "-lt", "-le", "-gt", "-ge"} & set(arguments)):
        expander.arithmetic(" ".join(each for each in arguments[1:] if not each.startswith("-")))
    return tuple(arguments)


def _positional(arguments: list[str], unknown: Value) -> dict[str, Value]:
    """Return `$0`, `$1` and the rest. With no arguments at all, each is unknown."""
    if not arguments:
        return dict.fromkeys("0123456789@", TAME)
    texts = dict(zip("0123456789", [*arguments, *[""] * 9], strict=False), **{"@": BREAK.join(arguments[1:])})
    return {
        name: unknown._replace(text=text) if UNKNOWN in text else Value(text) for name, text in texts.items()
    }


def _summary(items: list[Value], folder: str) -> Value:
    """Return one value for all the words of a loop."""
    if any(UNKNOWN in item.text + folder or item.text.startswith("-") for item in items):
        return any_of(NOTHING, *items)
    return Value(walks=tuple(Walk(os.path.join(folder, item.text)) for item in items))


def _write(place: Place, redirect: Redirect, path: str, output: Value) -> None:
    plain = redirect.operator in (">", ">|") and redirect.descriptor in ("", "1")
    if plain and UNKNOWN not in output.text + place.absolute(path):
        place.files.write(place.absolute(path), output.text, "redirect")
    else:
        place.touch("redirect", path)


def _builtin(usage: Usage, place: Place, shell: Shell, assigned: dict[str, Value]) -> _Result:
    """Return the shell as a command leaves it. Only the shell's own commands can change it."""
    program, *arguments = usage.words
    heads = {words[0] for words in usage.spellings if not split_assignment(words[0])}
    if not heads <= {program, *_SAME_SHELL}:
        return _Result(shell, shell)
    if program in ("cd", "pushd", "popd"):
        return _change_folder(program, arguments, place, shell)
    if program in ("exit", "return"):
        return _Result(None, None) if program == "exit" else _Result(shell, shell)
    changed = {"_": place.unknown._replace(text=usage.words[-1])}
    if not heads or program in (*_DECLARING, "read", "mapfile", "readarray", "printf"):
        own = dict(filter(None, map(split_assignment, usage.spellings[0][: -len(usage.words)])))
        changed |= {name: value for name, value in assigned.items() if name not in own}
        changed |= dict.fromkeys(assigned, WILD) if program == "printf" else {}
    elif program == "unset":
        changed |= dict.fromkeys(arguments, NOTHING)
    elif program == "shift" or (program == "set" and "--" in arguments):
        changed |= dict.fromkeys("123456789@", WILD)
    shell = shell.setting(changed)
    return _Result(shell, shell)


def _change_folder(program: str, arguments: list[str], place: Place, shell: Shell) -> _Result:
    operands = [each for each in arguments if each == "-" or not each.startswith("-")]
    stack = shell.variables.get("pushd stack", NOTHING).text
    target = operands[0] if operands else place.files.paths.site.home
    if program == "popd":
        target, _, stack = stack.partition(BREAK) if stack and not arguments else (UNKNOWN, "", UNKNOWN)
    elif program == "pushd":
        target, stack = (
            target if operands == arguments and operands else UNKNOWN,
            place.folder + BREAK + stack,
        )
    if target == "-":
        target = shell.variables.get("OLDPWD", TAME).text
    if UNKNOWN in target or UNKNOWN in place.absolute(target):
        folder, certain = f"/{UNKNOWN}", False
    else:
        path = place.absolute(target)
        folder = place.files.paths.real(path) if "-P" in arguments else os.path.normpath(path)
        certain = place.is_folder(folder)
    moved = Shell((folder,), {**shell.variables, "OLDPWD": Value(place.folder), "pushd stack": Value(stack)})
    return _Result(moved, None if certain else shell)
