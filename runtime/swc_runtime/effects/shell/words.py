"""Words: their quotes, and the expansions inside them."""

import re
from abc import ABC, abstractmethod

from swc_runtime.effects.effort import CHARACTERS_A_STEP, WORD, Effort
from swc_runtime.effects.shell.tree import (
    Group,
    Parameter,
    Part,
    ShellError,
    Steps,
    Substitution,
    Text,
    Word,
    deeper,
)

BREAKS = " \t\n;&|()<>"
_PLAIN = r"""[^ \t\n;&|()<>\\'"$`}\[\]]+"""
_PLAIN_BEFORE = {"": r"[^\\$`]+", '"': r'[^\\$`"]+'}
"""Far less is special in a here-document and between double quotes."""
_ESCAPES = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))


class WordScanner(ABC):
    """Reads words from `text`, moving `at`. A subclass reads the commands that words can hold."""

    def __init__(self, text: str, depth: int, effort: Effort) -> None:
        self.text, self.at, self.depth, self.effort = text, 0, depth, effort
        effort.spend(len(text) // CHARACTERS_A_STEP)

    @abstractmethod
    def commands(self, *, bracketed: bool) -> Steps: ...

    @abstractmethod
    def skip_lines(self) -> None: ...

    def peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def take(self, expected: str) -> bool:
        found = self.text.startswith(expected, self.at)
        self.at += len(expected) * found
        return found

    def match(self, pattern: str) -> re.Match[str] | None:
        """Take what the pattern matches here, if it does."""
        found = re.compile(pattern, re.DOTALL).match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found

    def word(self) -> Word:
        """Read a word, which is empty if none starts here."""
        parts: list[Part] = []
        while True:
            self._parts(parts, BREAKS, quoted=False)
            opener = self.peek()
            if opener in ("<", ">") and self.take(f"{opener}("):
                parts.append(Substitution(self.commands(bracketed=True), True, opener))
            elif opener == "(" and len(parts) == 1 and _is_array_start(parts[0]):
                parts.append(self._array())
            else:
                return tuple(parts)

    def document(self) -> Word:
        """Read all the text as the body of a here-document whose delimiter has no quotes."""
        parts: list[Part] = []
        self._parts(parts, "", quoted=True)
        return tuple(parts)

    def arithmetic(self, closer: str) -> Group:
        """Read up to `closer`, which is `))` or `]`. Quotes protect nothing in there."""
        opening, closing = "()" if closer == "))" else "[]"
        parts: list[Part] = []
        depth = 0
        while True:
            self._parts(parts, opening + closing, quoted=True)
            if depth == 0 and self.take(closer):
                return Group((tuple(parts),), arithmetic=True)
            depth += 1 if self.peek() == opening else -1
            if depth < 0 or not self.peek():
                raise ShellError(f"arithmetic is not closed by `{closer}`; put a space between two subshells")
            self.effort.spend(WORD)
            _append(parts, self.peek(), quoted=True)
            self.at += 1

    def _array(self) -> Group:
        self.at += 1
        items = []
        self.skip_lines()
        while not self.take(")"):
            items.append(self._nested_word())
            self.skip_lines()
        return Group(tuple(items), arithmetic=False)

    def _nested_word(self) -> Word:
        self.depth = deeper(self.depth)
        if not (word := self.word()):
            raise ShellError("an array is never closed")
        self.depth -= 1
        return word

    def _parts(self, parts: list[Part], stops: str, *, quoted: bool) -> None:
        """Read up to one of the characters in `stops`. `quoted` text is as between double quotes."""
        self.depth = deeper(self.depth)
        run = re.compile(_PLAIN_BEFORE.get(stops, _PLAIN))
        while (character := self.peek()) and character not in stops:
            self.effort.spend(WORD)
            if plain := run.match(self.text, self.at):
                _append(parts, plain[0], quoted=quoted)
                self.at = plain.end()
                continue
            self.at += 1
            if character == "\\":
                self._escape(parts, stops, quoted)
            elif character == "$":
                self._dollar(parts, quoted)
            elif character == "`":
                parts.append(self._backticks(quoted, in_string=stops == '"'))
            elif character == '"' and (not quoted or stops == "}"):
                self._string(parts)
            elif character == "'" and (not quoted or stops == "}"):
                self._single_quotes(parts, quoted)
            elif character in "<>" and stops == "}" and self.peek() == "(":
                raise ShellError("it has a process substitution inside `${...}`")
            else:
                _append(parts, character, quoted=quoted)
        self.depth -= 1

    def _escape(self, parts: list[Part], stops: str, quoted: bool) -> None:
        character = self.peek()
        if not character or (quoted and character not in "$`\\\n" + {'"': '"', "}": "\"}'"}.get(stops, "")):
            _append(parts, "\\", quoted=True)
            return
        self.at += 1
        if character != "\n":
            _append(parts, character, quoted=True)

    def _string(self, parts: list[Part]) -> None:
        inner: list[Part] = []
        self._parts(inner, '"', quoted=True)
        if not self.take('"'):
            raise ShellError("a double quote is never closed")
        parts += inner or [Text("", True)]

    def _single_quotes(self, parts: list[Part], quoted: bool) -> None:
        end = self.text.find("'", self.at)
        if end < 0:
            raise ShellError("a single quote is never closed")
        text, self.at = self.text[self.at : end], end + 1
        if quoted and any(mark in text for mark in '$`}"'):
            raise ShellError("shells differ on single quotes inside a quoted `${...}`")
        _append(parts, text, quoted=True)

    def _backticks(self, quoted: bool, *, in_string: bool) -> Substitution:
        found = self.match(r"((?:\\.|[^\\`])*+)`")
        if not found:
            raise ShellError("a backtick is never closed")
        text = re.sub(r'\\([$`\\"])' if in_string else r"\\([$`\\])", r"\1", found[1])
        return Substitution(type(self)(text, self.depth, self.effort).commands(bracketed=False), quoted)

    def _dollar(self, parts: list[Part], quoted: bool) -> None:
        if self.take("(("):
            parts.append(self.arithmetic("))"))
        elif self.take("("):
            parts.append(Substitution(self.commands(bracketed=True), quoted))
        elif self.take("["):
            parts.append(self.arithmetic("]"))
        elif self.take("{"):
            parts.append(self._braced(quoted))
        elif name := self.match(r"[A-Za-z_](?:[A-Za-z_0-9]|\\\n)*|[0-9@*#?$!-]"):
            parts.append(Parameter(name[0].replace("\\\n", ""), quoted))
        elif self.take("\\\n"):
            raise ShellError("a line is continued straight after `$`")
        elif not quoted and (found := self.match(r"'((?:\\.|[^\\'])*+)'")):
            self.effort.spend(found[1].count("\\"))
            _append(parts, unescape(found[1]).partition("\0")[0], quoted=True)
        elif quoted or self.peek() != '"':
            _append(parts, "$", quoted=True)

    def _braced(self, quoted: bool) -> Parameter:
        head = self.match(r"([#!](?!\}))?([A-Za-z_0-9]+|[@*#?$!-])")
        subscript = self.arithmetic("]").words[0] if head and self.take("[") else ()
        operator = self.match(r":?[-=+?]|##?|%%?|[/^,:]|@[A-OQ-Za-z]|[@*](?=\})|(?=\})")
        if not head or not operator:
            raise ShellError("it has a `${...}` of a form that is not understood")
        operand: list[Part] = []
        self._parts(operand, "}", quoted=quoted)
        if not self.take("}"):
            raise ShellError("a `${` is never closed")
        meaning = {"!": "!", "#": "length"}.get(head[1], operator[0])
        return Parameter(head[2], quoted, meaning, tuple(operand), subscript)


def _append(parts: list[Part], text: str, *, quoted: bool) -> None:
    last = parts[-1] if parts else None
    # Long texts stay in pieces, so that reading takes linear time.
    if isinstance(last, Text) and last.quoted == quoted and len(last.text) < 4096:
        parts[-1] = Text(last.text + text, quoted)
    else:
        parts.append(Text(text, quoted))


def _is_array_start(part: Part) -> bool:
    name = part.text.removesuffix("=") if isinstance(part, Text) and not part.quoted else ""
    return isinstance(part, Text) and part.text.endswith("=") and name.removesuffix("+").isidentifier()


def unescape(text: str) -> str:
    """Decode the backslashes of `$'...'`."""

    def decode(found: re.Match[str]) -> str:
        code = found[1]
        if code[0] in "01234567":
            return chr(int(code, 8) & 0xFF)
        if len(code) == 1:
            return _ESCAPES.get(code, found[0])
        return chr(ord(code[1]) & 0x1F) if code[0] == "c" else chr(min(int(code[1:], 16), 0x10FFFF))

    digit = "[0-9A-Fa-f]"
    return re.sub(rf"\\([0-7]{{1,3}}|x{digit}{{1,2}}|u{digit}{{1,4}}|U{digit}{{1,8}}|c.|.)", decode, text)
