"""From a shell line to its tree.

tree-sitter-bash misreads many words, redirects and line ends without reporting an error. So these are read
here, by Bash's rules, and the grammar is shown an outline in which each simple command is one letter.
"""

import re

from swc_runtime.effects.effort import WORD, Effort
from swc_runtime.effects.shell.grammar import Token, nest
from swc_runtime.effects.shell.tree import (
    Parameter,
    Redirect,
    ShellError,
    Statement,
    Steps,
    Text,
    Word,
    deeper,
    literal,
)
from swc_runtime.effects.shell.words import BREAKS, WordScanner

MAX_CHARACTERS = 1_000_000
MAX_PIECES = 10_000

_BLANKS = re.compile(r"(?:[ \t]|\\\n)*+(?:#[^\n]*)?")
_REDIRECT = re.compile(r"([0-9]*|\{\w+\})(<<<|<<-|<<|<>|<&|>>|>&|>\||[<>](?!\())|(&>>?)")
_OPERATORS = (";;&", ";;", ";&", ";", "&&", "||", "|&", "|", "&")
_KEYWORDS = ("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "{", "}", "esac")
_ENDS = ("c", ")", "}", "fi", "done", "esac")


def parse(line: str, depth: int = 0, effort: Effort | None = None) -> Steps:
    """Parse a line, or raise ShellError. `depth` is how deep the line itself is nested."""
    if len(line) > MAX_CHARACTERS:
        raise ShellError(f"it is longer than {MAX_CHARACTERS:,} characters")
    return _Scanner(line, depth, effort or Effort()).commands(bracketed=False)


class _Scanner(WordScanner):
    def __init__(self, text: str, depth: int, effort: Effort) -> None:
        super().__init__(text, depth, effort)
        self.tokens: list[Token] = []
        self.open: list[str] = []
        """The subshells and `case` commands that have begun. `pattern` is a `case` that awaits one."""
        self.documents: list[Redirect] = []
        self.negated = False
        self.pieces = 0

    def word(self) -> Word:
        self._count()
        return super().word()

    def _count(self) -> None:
        self.pieces += 1
        self.effort.spend(WORD * 2)
        if self.pieces > MAX_PIECES:
            raise ShellError(f"it has more than {MAX_PIECES:,} words and operators")

    def commands(self, *, bracketed: bool) -> Steps:
        outer = self.tokens, self.open, self.documents, self.negated
        self.tokens, self.open, self.documents, self.negated = [], [], [], False
        self.depth = deeper(self.depth)
        while self._skip_blanks() and not (bracketed and not self.open and self.peek() == ")"):
            self._token()
        if bracketed and not self.take(")"):
            raise ShellError("a substitution is never closed")
        if self.documents:
            raise ShellError("a here-document has no body")
        steps = nest(self.tokens)
        self.tokens, self.open, self.documents, self.negated = outer
        self.depth -= 1
        return steps

    def skip_lines(self) -> None:
        while self._skip_blanks() == "\n":
            self.at += 1
            self.effort.spend(2)
            documents, self.documents = self.documents, []
            for redirect in documents:
                redirect.target = self._body(redirect)

    def _skip_blanks(self) -> str:
        """Skip blanks and a comment, and return the next character."""
        found = _BLANKS.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return self.peek()

    def _emit(self, outline: str, statement: Statement | None = None) -> None:
        self._count()
        self.tokens.append((outline, statement))

    def _after_command(self) -> bool:
        return bool(self.tokens) and self.tokens[-1][0] in _ENDS

    def _token(self) -> None:
        if self.peek() == "\n":
            self.skip_lines()
            if self._after_command():
                self._emit(";")
        elif self.open[-1:] == ["pattern"]:
            self._pattern()
        elif self.peek() in ";&|" and not self.text.startswith("&>", self.at):
            self._operator(next(each for each in _OPERATORS if self.take(each)))
        elif self.take("(("):
            self._simple([(Text("(("),), (self.arithmetic("))"),)])
        elif self.take("("):
            self.open.append("(")
            self._opener("(", Statement("subshell"))
        elif self.take(")"):
            self._close("(", ")")
        else:
            self._command()

    def _operator(self, operator: str) -> None:
        if operator in _OPERATORS[:3]:
            if self.open[-1:] != ["case"]:
                raise ShellError(f"`{operator}` stands outside a `case`")
            self.open[-1] = "pattern"
            if self.tokens[-1][0] == ";":
                self.tokens.pop()
            self._emit(";;")
        elif not self._after_command():
            raise ShellError(f"`{operator}` follows no command")
        else:
            self._emit("|" if operator == "|&" else operator)

    def _opener(self, outline: str, statement: Statement) -> None:
        if self._after_command():
            raise ShellError("two commands have no operator between them")
        self._emit(outline, statement._replace(negated=self.negated))
        self.negated = False

    def _close(self, opener: str, closer: str) -> None:
        if self.open[-1:] != [opener]:
            raise ShellError(f"`{closer}` closes nothing")
        self.open.pop()
        self._emit(closer)

    def _command(self) -> None:
        first = () if _REDIRECT.match(self.text, self.at) else self.word()
        keyword = _keyword(first)
        if keyword == "!":
            self.negated = not self.negated
        elif keyword == "time" and self.match(
            r"(?:[ \t]+-p)?(?=\s*(?:\(|(?:[{!]|for|while|until|if|\[\[)\s))"
        ):
            return
        elif keyword in ("{", "if", "while", "until"):
            self._opener(
                keyword, Statement("group" if keyword == "{" else "branches" if keyword == "if" else "while")
            )
        elif keyword == "esac":
            self._close("case", keyword)
        elif keyword in _KEYWORDS:
            self._emit(keyword)
        elif keyword in ("coproc", "select"):
            raise ShellError(f"`{keyword}` is not supported")
        elif keyword in ("for", "case", "function", "[["):
            {"for": self._for, "case": self._case, "function": self._function, "[[": self._test}[keyword]()
        else:
            self._simple([first] if first else [])

    def _simple(self, words: list[Word]) -> None:
        redirects = []
        while self._skip_blanks():
            if found := _REDIRECT.match(self.text, self.at):
                self.at = found.end()
                redirects.append(self._redirect(found[1] or "", found[2] or found[3]))
            elif word := self.word():
                words.append(word)
            else:
                break
        if len(words) == 1 and not redirects and self.peek() == "(" and self.match(r"\([ \t]*\)"):
            self._opener("function f", Statement("function", name=_keyword(words[0])))
        elif self._after_command() and not words:
            self._emit(self.tokens.pop()[0], Statement("simple", redirects=tuple(redirects)))
        else:
            self._opener("c", Statement("simple", tuple(words), tuple(redirects)))

    def _required(self, what: str) -> Word:
        self._skip_blanks()
        if not (word := self.word()):
            raise ShellError(f"{what} is missing")
        return word

    def _redirect(self, descriptor: str, operator: str) -> Redirect:
        redirect = Redirect(descriptor, operator, self._required(f"the word after `{operator}`"))
        if operator in ("<<", "<<-"):
            self.documents.append(redirect)
        return redirect

    def _body(self, redirect: Redirect) -> Word:
        """Read a here-document, whose delimiter is still the redirect's target."""
        delimiter = literal(redirect.target)
        if delimiter is None:
            raise ShellError("a here-document's delimiter holds an expansion")
        quoted = any(isinstance(part, Text) and part.quoted for part in redirect.target)
        lines: list[str] = []
        while self.peek() and (
            found := self.match(r"([^\n]*)\n?" if quoted else r"((?:[^\\\n]++|\\.?)*+)\n?")
        ):
            self.effort.spend(3)
            line = found[1].lstrip("\t") if redirect.operator == "<<-" else found[1]
            if line != delimiter and line.replace("\\\n", "") == delimiter:
                raise ShellError("shells differ on a here-document whose last line is continued")
            if line == delimiter:
                body = "".join(lines)
                return (Text(body, True),) if quoted else _Scanner(body, self.depth, self.effort).document()
            # Inside a substitution, Bash also ends the document at such a line, and runs what follows.
            if self.depth > 1 and line.startswith(delimiter) and ")" in line:
                break
            lines.append(line + "\n")
        raise ShellError(f"a here-document is never ended by a line that holds only `{delimiter}`")

    def _for(self) -> None:
        self._skip_blanks()
        if self.take("(("):
            self._opener("for v in w ;", Statement("while", ((self.arithmetic("))"),),)))
        else:
            name = _keyword(self._required("the variable of a `for`"))
            self.skip_lines()
            listed = self.match(r"in(?![^\s;])")
            words = (
                list(iter(lambda: self.word() if self._skip_blanks() else (), ())) if listed else _ARGUMENTS
            )
            self._opener("for v in w ;", Statement("for", tuple(words), name=name))
        self._skip_blanks()
        self.take(";")

    def _case(self) -> None:
        subject = self._required("the subject of a `case`")
        self.skip_lines()
        if _keyword(self.word()) != "in":
            raise ShellError("a `case` has no `in`")
        self._opener("case w in", Statement("branches", (subject,)))
        self.open.append("pattern")

    def _pattern(self) -> None:
        self.open[-1] = "case"
        bracketed = self.take("(")
        patterns = [self._required("a pattern")]
        if not bracketed and _keyword(patterns[0]) == "esac":
            self._close("case", "esac")
            return
        while self._skip_blanks() == "|" and self.take("|"):
            patterns.append(self._required("a pattern"))
        if not self.take(")"):
            raise ShellError("a pattern of a `case` is not closed")
        self._emit("w)", Statement("simple", tuple(patterns)))

    def _function(self) -> None:
        name = _keyword(self._required("the name of a function"))
        self.match(r"[ \t]*\([ \t]*\)")
        self._opener("function f", Statement("function", name=name))

    def _test(self) -> None:
        words: list[Word] = [(Text("[["),)]
        while _keyword(words[-1]) != "]]":
            self.match(r"(?:[ \t\n()|]|&&|[<>](?!\()|\\\n)*")
            if self.peek() in BREAKS.replace("<>", "") or self.peek() == "#":
                raise ShellError("a `[[` is never closed")
            words.append(self.word())
        self._simple(words)


def _keyword(word: Word) -> str:
    """Return the text of a word that has no quotes or expansions, as a keyword must."""
    return word[0].text if len(word) == 1 and isinstance(word[0], Text) and not word[0].quoted else ""


_ARGUMENTS = [(Parameter("@", True),)]
