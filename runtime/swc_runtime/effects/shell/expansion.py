"""From words as they are written to the arguments that a program gets."""

import os
import re
from collections.abc import Callable, Mapping

from swc_runtime.effects.effort import CHARACTERS_A_STEP, WORD
from swc_runtime.effects.files import Files
from swc_runtime.effects.shell.tree import (
    Group,
    Parameter,
    Part,
    ShellError,
    Steps,
    Substitution,
    Text,
    Word,
    literal,
)
from swc_runtime.effects.shell.values import BREAK, TAME, WILD, Value, any_of, filled, joined
from swc_runtime.engine.effects import Variable, Words
from swc_runtime.engine.programs.environment import split_assignment
from swc_runtime.engine.programs.usage import UNKNOWN

MAX_GLOB = 1_000

DECLARING = ("export", "declare", "typeset", "local", "readonly")

_COMPARISONS = frozenset({"-eq", "-ne", "-lt", "-le", "-gt", "-ge"})
_PROTECTED = str.maketrans({mark: "\\" + mark for mark in "\\*?[]{},~ \t\n"})
_EXPOSED = str.maketrans({mark: "\\" + mark for mark in "\\{},~"} | dict.fromkeys(" \t\n", BREAK))
_LONGEST_TRIMMED = 4096
_ACTIVE = frozenset("*?[{~")
_EMPTY = "\udffe"  # Keeps a quoted empty word from vanishing.
_COMPUTED = ("_", "BASH_REMATCH", "BASH_COMMAND", "BASH_EXECUTION_STRING", "OPTARG", "REPLY", "DIRSTACK")


class Expander:
    """Expands the words of one command. `sources` gathers the values that went into them."""

    def __init__(
        self, files: Files, folder: str, variables: Mapping[str, Value], run: Callable[[Steps, str], Value]
    ) -> None:
        self.files, self.folder, self.variables, self.run = files, folder, variables, run
        self.spend = files.effort.spend
        self.sources: list[Value] = []
        self.assigned: dict[str, Value] = {}
        self.piped = WILD
        """What the last `<(...)` prints."""

    def arguments(self, words: tuple[Word, ...]) -> Words:
        """Expand a command's words. Assignments are not split, and nor is anything inside `[[`."""
        arguments: list[str] = []
        variables, program = self.variables, None
        for word in words:
            first = word[0]
            assigns = isinstance(first, Text) and not first.quoted and split_assignment(first.text)
            if assigns and program is None:
                # An assignment is seen by those after it, but not by the command's other words.
                self.spend(len(self.variables) // 50)
                value = self.whole(word)
                name, text = split_assignment(value.text) or ("", "")
                self.variables = {
                    **self.variables,
                    name: filled(text, value if UNKNOWN in value.text else WILD),
                }
                arguments.append(value.text)
            elif program == "[[" or (assigns and program in DECLARING):
                arguments.append(self.whole(word).text)
            else:
                self.variables = variables
                arguments += self.fields(word)
                program = (literal(word) or "") if program is None else program
        if program == "let" or (program == "[[" and not _COMPARISONS.isdisjoint(arguments)):
            self._evaluate(" ".join(each for each in arguments[1:] if not each.startswith("-")))
        return tuple(arguments)

    def fields(self, word: Word) -> list[str]:
        """Expand a word fully: braces, `~`, parameters, substitutions, splitting and globs."""
        if all(map(_is_inert, word)):
            whole = "".join([self._value(part).text for part in word])
            if whole and BREAK not in whole:
                return [whole]
            return [item for item in whole.split(BREAK) if item] or [""] * (not all(map(_is_list, word)))
        text = "".join(map(self._marked, word))
        words = [text]
        if "{" in text:
            from swc_runtime.effects.shell.braces import expand_braces

            words = expand_braces(text)
        self.spend(sum(map(len, words)) // 2)
        pieces = [piece for each in words for piece in each.split(BREAK) if piece]
        self.spend(WORD * len(pieces))
        return [path for piece in pieces for path in self._paths(self._home(piece).replace(_EMPTY, ""))]

    def whole(self, word: Word) -> Value:
        """Expand a word without splitting it, as for an assignment or a here-document."""
        values = [self._value(part) for part in word]
        text = "".join(value.text for value in values)
        if word and isinstance(word[0], Text) and not word[0].quoted and "~" in word[0].text:
            name, equals, rest = text.partition("=")
            text = name + equals + self._home(rest) if equals else self._home(text)
        return joined(text, values)

    def _marked(self, part: Part) -> str:
        """Return a part's text with a backslash before each character that is to be taken literally."""
        text = self._value(part).text
        if isinstance(part, Group) or part.quoted:
            return text.translate(_PROTECTED) or ("" if _is_list(part) else _EMPTY)
        if isinstance(part, Text):
            return text
        if "IFS" in self.variables:
            self.sources.append(WILD)
            return UNKNOWN
        return text.translate(_EXPOSED)

    def _value(self, part: Part) -> Value:
        value = Value(part.text) if isinstance(part, Text) else self._expansion(part)
        self.spend(2 + len(value.text) // CHARACTERS_A_STEP)
        return value

    def _expansion(self, part: Parameter | Substitution | Group) -> Value:
        self.spend(WORD * 3)
        if isinstance(part, Parameter):
            value = self._parameter(part)
        elif isinstance(part, Substitution):
            output = self.run(part.steps, part.opener)
            self.piped = output if part.opener == "<" else self.piped
            value = (
                output._replace(text=output.text.rstrip("\n")) if part.opener == "$" else Value("/dev/fd/63")
            )
        elif part.arithmetic:
            self._arithmetic(part.words[0])
            value = TAME
        else:
            start = len(self.sources)
            items = [field for word in part.words for field in self.fields(word)]
            value = joined(BREAK.join(items), self.sources[start:])
        self.sources.append(value)
        return value

    def _arithmetic(self, word: Word) -> None:
        if word:
            self._evaluate(self.whole(word).text)

    def _evaluate(self, text: str) -> None:
        """Note the variables that arithmetic names, whose values Bash evaluates in turn."""
        self.spend(len(text) * 2)
        refuse_hidden_commands(text)
        for name, assigns in re.findall(r"([A-Za-z_]\w*)\s*(\+\+|--|[-+*/%]?=(?!=))?", text):
            value = self.variables.get(name, TAME).text
            self.spend(len(value))
            for each in (name, *re.findall(r"[A-Za-z_]\w*", value)):
                self.files.add(Variable(each))
            if assigns:
                self.assigned[name] = TAME

    def _lookup(self, name: str) -> Value:
        if name == "PWD" and UNKNOWN in self.variables.get(name, TAME).text:
            return Value(self.folder)
        if name in self.assigned or name in self.variables:
            return self.assigned.get(name) or self.variables[name]
        site = self.files.paths.site
        usual = {"HOME": site.home, "TMPDIR": "".join(site.scratch[:1])}
        if name == "SWC_HOME" and os.environ.get(name):
            return Value(site.guarded[0])
        if name in usual:
            return Value(usual[name])
        return WILD if name in _COMPUTED or name.isdecimal() or name == "@" else TAME

    def _parameter(self, parameter: Parameter) -> Value:
        name, operator = "@" if parameter.name == "*" else parameter.name, parameter.operator
        self.spend(len(name))
        every = parameter.subscript in ((Text("@", True),), (Text("*", True),))
        if operator == "!" and not every:
            self.files.add(Variable(None))
        elif name.isidentifier():
            self.files.add(Variable(name))
        self._arithmetic(() if every else parameter.subscript)
        value, operand = self._lookup(name), self.whole(parameter.operand)
        if BREAK in value.text and not every and name != "@":
            self.spend(WORD * value.text.count(BREAK))
            value = any_of(*(value._replace(text=item) for item in value.text.split(BREAK)))
        if operator == ":":
            self._evaluate(operand.text)
        result = _operate(operator, value, operand, self.spend)
        if operator.endswith("="):
            self.assigned[name] = result
        return result

    def _home(self, text: str) -> str:
        if not text.startswith("~") or UNKNOWN in text.partition("/")[0]:
            return text
        user, slash, rest = text.partition("/")
        named = {"~": "HOME", "~+": "PWD", "~-": "OLDPWD"}.get(user)
        return (self._lookup(named).text if named else os.path.expanduser(user)) + slash + rest

    def _paths(self, marked: str) -> list[str]:
        """Return the paths that a glob matches, or else the word itself."""
        plain = re.sub(r"\\(.)", r"\1", marked, flags=re.DOTALL) if "\\" in marked else marked
        bare = re.sub(r"\\.", "", marked, flags=re.DOTALL) if "\\" in marked else marked
        if not ("*" in bare or "?" in bare or ("[" in bare and "]" in bare)):
            return [plain]
        if len(plain) > MAX_GLOB:
            raise ShellError(f"a glob is longer than {MAX_GLOB:,} characters")
        # Only some shells descend for `**`, and to do so here could take long.
        if UNKNOWN not in marked + self.folder and "**" not in bare:
            from swc_runtime.effects.shell.globs import matches_of

            if (paths := matches_of(marked, self.folder, self.files.effort)) is not None:
                return paths or [plain]
        self.sources.append(TAME)
        return [re.sub(r"(?:\*\*/|[*?]|\[[^\]\[]*\])+", UNKNOWN, plain)]


def _is_inert(part: Part) -> bool:
    """Tell whether a part is neither split nor taken for a glob, braces or a home folder."""
    return (
        isinstance(part, Group) or part.quoted or (isinstance(part, Text) and _ACTIVE.isdisjoint(part.text))
    )


def _is_list(part: Part) -> bool:
    return isinstance(part, Parameter) and part.name == "@"


def _operate(operator: str, value: Value, operand: Value, spend: Callable[[int], None]) -> Value:
    """Apply the operator of `${name...}`."""
    known = UNKNOWN not in value.text
    if operator in ("", "?", ":?"):
        return value
    if operator == "length":
        return TAME
    if operator in ("-", "=", ":-", ":="):
        return (value if value.text or operator[0] != ":" else operand) if known else any_of(value, operand)
    if operator in ("+", ":+"):
        return any_of(Value(""), operand)
    if operator[0] in "#%" and known and UNKNOWN not in operand.text and len(value.text) < _LONGEST_TRIMMED:
        return Value(_trim(operator, value.text, operand.text, spend))
    return Value(wild=value.wild) if operator[0] == "%" else WILD


def _trim(operator: str, text: str, pattern: str, spend: Callable[[int], None]) -> str:
    from swc_runtime.effects.shell.globs import matcher

    spend(len(text) + len(text) ** 2 // 100)
    matches, cuts = matcher(pattern, spend), range(len(text) + 1)
    for cut in cuts if operator in ("#", "%%") else reversed(cuts):
        if matches(text[:cut] if operator[0] == "#" else text[cut:]):
            return text[cut:] if operator[0] == "#" else text[:cut]
    return text


def refuse_hidden_commands(text: str) -> None:
    """Refuse text such as `a[$(command)]`, which Bash runs wherever it is taken for a number or a name."""
    if "[" in text and re.search(r"\w\[[^\]]{0,200}(?:\$\(|`)", text):
        raise ShellError("it hides a command in an array subscript")
