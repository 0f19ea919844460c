"""Follows a shell line as Bash would, through every branch, noting effects and running nothing."""

import os
from binascii import crc32

from swc_runtime.effects.effort import CHARACTERS_A_STEP, COMMAND, MAX_STEPS, WORD
from swc_runtime.effects.files import Files
from swc_runtime.effects.shell.builtins import after_builtin, positional
from swc_runtime.effects.shell.expansion import Expander
from swc_runtime.effects.shell.outputs import output_of
from swc_runtime.effects.shell.parser import parse
from swc_runtime.effects.shell.redirects import Redirects
from swc_runtime.effects.shell.touches import Place
from swc_runtime.effects.shell.tree import ShellError, Statement, Steps, deeper
from swc_runtime.effects.shell.values import (
    NOTHING,
    TAME,
    WILD,
    Outcome,
    Shell,
    Value,
    any_of,
    either,
    filled,
    joined,
    merged,
)
from swc_runtime.engine.effects import Command, Unparseable, Words
from swc_runtime.engine.programs.classify import classify
from swc_runtime.engine.programs.usage import UNKNOWN, Usage, Walk

MAX_ROUNDS = 100
"""A `for` over more words than this is followed once, for all of them together."""


def evaluate(files: Files, line: str, folder: str) -> None:
    """Note the effects of a shell line that starts in `folder`, or raise ShellError."""
    if UNKNOWN in line:
        raise ShellError("it holds a NUL character")
    try:
        portion = f"{crc32(line.encode()):x}"
    except UnicodeEncodeError:
        raise ShellError("it is not valid Unicode") from None
    _Evaluator(files, portion).steps(
        parse(line, 0, files.effort), Shell((files.paths.real(folder),), {}), None
    )
    if not any(isinstance(part, Command) for part in files.parts):
        files.add(classify([":"]).command)


class _Evaluator:
    def __init__(self, files: Files, portion: str) -> None:
        self.files, self.portion = files, portion
        self.functions: list[Steps] = []
        """The bodies of functions. A shell that has one holds its index under `function NAME`."""
        self.inherited = NOTHING
        """What the unknown parts of a nested shell's script stand for."""
        self.depth = 0

    def steps(self, steps: Steps, shell: Shell, stdin: Value | None) -> Outcome:
        self.depth = deeper(self.depth)
        result, joiner, start, outputs = Outcome(shell, None), ";", shell, []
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
            result = Outcome(start, None) if statement.then == "&" else Outcome(success, failure)
            outputs += [output] if output.text else []
            joiner, shell, pipeline = statement.then, entry, []
        self.depth -= 1
        several = any_of(NOTHING, *outputs)
        return result._replace(output=outputs[0] if len(outputs) == 1 else several)

    def _pipeline(self, stages: list[Statement], shell: Shell, stdin: Value | None) -> Outcome:
        for stage in stages:
            result = self._statement(stage, shell, stdin)
            stdin = result.output
        if len(stages) > 1:
            return Outcome(shell, shell, result.output)
        return Outcome(result.failure, result.success, result.output) if stages[0].negated else result

    def _statement(self, statement: Statement, shell: Shell, stdin: Value | None) -> Outcome:
        """Follow a statement from each folder that the shell may be in."""
        if len(shell.folders) == 1:
            return self._in_folder(statement, shell, stdin)
        results = [
            self._in_folder(statement, Shell((each,), shell.variables), stdin) for each in shell.folders
        ]
        success = failure = None
        for result in results:
            success, failure = either(success, result.success), either(failure, result.failure)
        return Outcome(success, failure, any_of(*(result.output for result in results)))

    def _in_folder(self, statement: Statement, shell: Shell, stdin: Value | None) -> Outcome:
        given = len(stdin.text) if stdin else 0
        self.files.effort.spend(COMMAND + WORD * len(shell.variables) + given // CHARACTERS_A_STEP)

        def substitute(steps: Steps, opener: str) -> Value:
            return self.steps(steps, shell, WILD if opener == ">" else stdin).output

        expander = Expander(self.files, shell.folders[0], shell.variables, substitute)
        words = expander.arguments(statement.words)
        unknown = joined(UNKNOWN, [self.inherited, *expander.sources])
        redirects = Redirects(statement.redirects, expander, self.portion)
        stdin = redirects.stdin or stdin
        for name in expander.assigned:
            self._note_assignment(name)
        shell = shell.setting(expander.assigned) if expander.assigned else shell
        if statement.form == "simple":
            result = self._command(words, unknown, shell, stdin) if words else Outcome(shell, shell, WILD)
        else:
            result = self._compound(statement, [filled(word, unknown) for word in words], shell, stdin)
        redirects.write(result.output)
        return result

    def _note_assignment(self, name: str) -> None:
        """Note a variable that is set by no command of its own, if it changes what runs."""
        usage = classify([f"{name}={UNKNOWN}"])
        if usage.objection:
            self.files.add(usage.command)

    def _compound(
        self, statement: Statement, items: list[Value], shell: Shell, stdin: Value | None
    ) -> Outcome:
        body = statement.body
        if statement.form == "group":
            return self.steps(body, shell, stdin)
        if statement.form == "subshell":
            return Outcome(shell, shell, self.steps(body, shell, stdin).output)
        if statement.form == "function":
            self.steps(body, shell.setting(positional([], TAME)), stdin)
            self.functions.append(body)
            return Outcome(
                shell.setting({f"function {statement.name}": Value(str(len(self.functions) - 1))}), None
            )
        outputs = [NOTHING]
        if statement.form == "for":
            self._note_assignment(statement.name)
            one_by_one = 0 < len(items) <= MAX_ROUNDS and self.files.effort.spent < MAX_STEPS // 5
            for item in items if one_by_one else [_summary(items, shell.folders[0])]:
                result = self.steps(body, shell.setting({statement.name: item}), stdin)
                shell = merged(result.after(shell), shell)
                outputs.append(result.output)
        else:
            shell = self._branches(statement, shell, stdin, outputs)
        return Outcome(shell, shell, any_of(*outputs))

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

    def _command(self, words: Words, unknown: Value, shell: Shell, stdin: Value | None) -> Outcome:
        if (index := shell.variables.get(f"function {words[0]}", NOTHING).text).isdecimal():
            called = shell.setting(positional(["bash", *words[1:]], unknown))
            inside = self.steps(self.functions[int(index)], called, stdin)
            # A function's variables may be its own, and it may return early.
            after = merged(shell, inside.after(shell))
            return Outcome(after, after, inside.output)
        place = Place(self.files, shell.folders[0], unknown, stdin, self.portion)
        usage = classify(words, place)
        if usage.fed_by:
            given = any_of(NOTHING, stdin) if stdin and usage.fed_by == "stdin" else WILD
            unknown = joined(UNKNOWN, [given, *([unknown] if UNKNOWN in "".join(words) else [])])
            place = Place(self.files, shell.folders[0], unknown, stdin, self.portion)
            usage = classify(words, place)
        place.note(usage)
        # What `+=` or `printf -v` assigns is computed by the command itself.
        source = unknown if usage.fed_by or UNKNOWN in "".join(words) else WILD
        assigned = {name: filled(text, source) for name, text in usage.assignments}
        result = self._nested(usage, place, shell, assigned, stdin)
        return result or after_builtin(usage, place, shell, assigned)._replace(
            output=output_of(usage, place, stdin)
        )

    def _nested(
        self, usage: Usage, place: Place, shell: Shell, assigned: dict[str, Value], stdin: Value | None
    ) -> Outcome | None:
        """Follow the commands and scripts that a command runs."""
        if not (usage.commands or usage.scripts or usage.typed or usage.distant):
            return None
        # A child sees only the variables that are exported, so it may or may not see the line's.
        exported = shell.variables if usage.scripts or usage.typed else {}
        seen = {name: any_of(value, TAME) for name, value in exported.items()}
        child, result = Shell((place.folder,), seen | assigned), None
        for command in filter(None, usage.commands):
            self.depth = deeper(self.depth)
            self.files.effort.spend(COMMAND)
            self._command(command, place.named_files(usage), child, None)
            self.depth -= 1
        typed = dict.fromkeys(filter(self._is_shell, usage.typed), ())
        for script in (*usage.distant, *(keys for keys in usage.typed if keys not in typed)):
            self._distant(script, usage, place, stdin)
        for script, arguments in (*usage.scripts, *typed.items()):
            if usage.words[0] == "eval":
                result = self._script(script, place, shell.setting(assigned), stdin)
            else:
                called = child.setting(positional(list(arguments), place.unknown))
                output = self._script(script, place, called, None if script == place.stdin else stdin).output
                result = Outcome(shell, shell, output if usage.kind == "reads" else WILD)
        return result

    def _script(self, script: str, place: Place, shell: Shell, stdin: Value | None) -> Outcome:
        if UNKNOWN in script and place.wild:
            raise ShellError("it hands a shell commands that are not known until it runs")
        outer, self.inherited = self.inherited, place.unknown if UNKNOWN in script else NOTHING
        result = self.steps(parse(script, self.depth, self.files.effort), shell, stdin)
        self.inherited = outer
        return result

    def _is_shell(self, text: str) -> bool:
        try:
            parse(text, self.depth, self.files.effort)
        except ShellError:
            return False
        return True

    def _distant(self, script: str, usage: Usage, place: Place, stdin: Value | None) -> None:
        """Note the commands of a script that runs elsewhere, but not the files that they name."""
        there = _Evaluator(Files(self.files.paths.site, self.files.effort), self.portion)
        there.depth = self.depth
        try:
            there._script(script, place, Shell((f"/{UNKNOWN}",), {}), stdin)
        except ShellError as error:
            there.files.add(Unparseable(str(error)))
        for part in there.files.parts:
            if isinstance(part, Command):
                self.files.add(part._replace(distant=True))
        if any(isinstance(part, Unparseable) for part in there.files.parts):
            self.files.add(Command((), "other", (usage.words,), distant=True))


def _summary(items: list[Value], folder: str) -> Value:
    """Return one value for all the words of a loop."""
    if any(UNKNOWN in item.text + folder or item.text.startswith("-") for item in items):
        return any_of(NOTHING, *items)
    return Value(walks=tuple(Walk(os.path.join(folder, item.text)) for item in items))
