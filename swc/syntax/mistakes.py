"""The wording of syntax errors, in the author's terms."""

import difflib
import json
import re
from collections.abc import Sequence

from swc.diagnostics import Diagnostic, Fix, Label, Span
from swc.syntax.forms import (
    ACTION_FORMS,
    DECLARATION_FORMS,
    FORMS,
    RULE_FORMS,
    SYNONYMS,
    TARGET_FORMS,
    name_wanted,
)
from swc.syntax.lexer import KEYWORDS, Token
from swc.syntax.limits import MAX_COMPARISONS, MAX_DEPTH, MAX_DIGITS
from swc.syntax.literals import is_bare, quote, quote_name
from swc.syntax.pasted import character_text, closing_smart_quote, stray_line
from swc.syntax.tables import END
from swc_runtime.engine.wording import series

DECLARATIONS = frozenset(f"'{keyword}'" for keyword in DECLARATION_FORMS)
RULES = frozenset(f"'{keyword}'" for keyword in RULE_FORMS)
ACTIONS = frozenset(f"'{keyword}'" for keyword in ACTION_FORMS)
STATEMENTS = DECLARATIONS | RULES | ACTIONS

_BREAKS = "a line may break only after a comma or inside brackets"
_NO_ELSE = "for when a condition fails, add a second line for that event with no `if`: `on EVENT -> failed`"
_LONGEST_SHOWN = 40
_HOST_RULE = re.compile(r"(\w+)\((.+)\)")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_QUOTES = "“”„‘’«'"  # noqa: RUF001
_COMPARISONS = ("'=='", "'!='", "'<'", "'<='", "'>'", "'>='", "'in'", "'contains'", "'exists'")
_VALUES = ("STRING", "WHOLE", "NUMBER", "'['", "'{'", "'true'", "'false'", "'null'")
_SINGULARS = ("'call'", "'line'", "'file'", "'byte'", "'reread'", "'second'")
_SIGNS = {
    "=": ("==",),
    "==": ("=",),
    "===": ("==",),
    "!==": ("!=",),
    "<>": ("!=",),
    "=>": ("->", ">="),
    "-->": ("->",),
    "→": ("->",),
    "\N{EN DASH}>": ("->",),
    "\N{EM DASH}>": ("->",),
    ">": ("->",),
    "&&": ("and",),
    "&": ("and",),
    "||": ("or",),
    "|": ("or",),
    "!": ("not",),
    "≤": ("<=",),
    "≥": (">=",),
    "≠": ("!=",),
    ":": ("=",),
    "++": ("+= 1",),
}
"""Signs from other languages, and what each would be here."""


def explain(statement: Sequence[Token], found: Token, following: Token, expected: list[str]) -> Diagnostic:
    """Say why `found` cannot come after the tokens of `statement`."""
    statement = [token for token in statement if token.kind != "NEWLINE"]
    if problem := _wrong_sign(found, expected) or _bad_token(found):
        return problem
    if not statement:
        return _bad_start(found, following, expected)
    previous = statement[-1]
    if previous.kind == "','" and found.kind in ("']'", "'}'"):
        return trailing_comma(previous)
    span = _end_of(previous) if found.kind in ("NEWLINE", END) else found.span
    message = f"expected {_wanted(statement, expected)} after {_shown(previous)}, found {_shown(found)}"
    help_, fixes = _advice(statement, found, following, expected)
    return Diagnostic("syntax", span, message, help_, fixes=fixes)


def breaks_early(found: Token, following: Token, expected: list[str]) -> bool:
    """Tell whether `found` is a line break in the middle of a statement that goes on below."""
    goes_on = following.kind in expected and following.kind not in (*STATEMENTS, "STRING", "'}'", END)
    return found.kind == "NEWLINE" and goes_on


def too_deep(token: Token) -> Diagnostic:
    message = f"this is nested more than {MAX_DEPTH} deep"
    return Diagnostic("too-large", token.span, message, "flatten it, or name a part of it with `guard`")


def too_long(token: Token) -> Diagnostic:
    return Diagnostic(
        "too-large", token.span, f"this condition has more than {MAX_COMPARISONS:,} comparisons"
    )


def unclosed(opening: Token, noticed: Token) -> Diagnostic:
    # Recovery may have put the bracket in, and such a token has a kind but no text.
    bracket = opening.kind.strip("'")
    closer = _CLOSERS[bracket]
    where = "at the end of the file" if noticed.kind == END else f"before line {noticed.span.line}"
    labels = () if noticed.kind == END else (Label(noticed.span, "it is still open here"),)
    message = f"this `{bracket}` is never closed"
    return Diagnostic("syntax", opening.span, message, f"add `{closer}` {where}", labels=labels)


def is_about_braces(diagnostic: Diagnostic) -> bool:
    return diagnostic.message.startswith(("this `{`", "this `}`"))


def trailing_comma(comma: Token) -> Diagnostic:
    help_ = "a comma carries the list on to the next line; remove it, or add what is missing"
    fixes = (Fix("Remove the comma", comma.span, ""),)
    return Diagnostic("syntax", comma.span, "this list ends with a comma", help_, fixes=fixes)


def intended_keyword(found: Token, expected: list[str]) -> str | None:
    """Find the keyword that fits here and that `found` is a slip for."""
    if found.kind != "NAME" or len(found.text) > _LONGEST_SHOWN or not is_bare(found.text):
        return None
    word = found.text.lower()
    keywords = [kind[1:-1] for kind in expected if kind[1:-1] in KEYWORDS]
    meant = [keyword for keyword in SYNONYMS.get(word, ()) if keyword in keywords]
    swapped = [keyword for keyword in keywords if sorted(keyword) == sorted(word)]
    return next(iter(meant or swapped or difflib.get_close_matches(word, keywords, 1, 0.75)), None)


def misspelt(found: Token, keyword: str) -> Diagnostic:
    message = f"{_shown(found)} is not a keyword"
    return Diagnostic(
        "syntax", found.span, message, f"did you mean `{keyword}`?", fixes=_write(found, keyword)
    )


def _wrong_sign(found: Token, expected: list[str]) -> Diagnostic | None:
    for sign in _SIGNS.get(found.text, ()):
        if f"'{sign.split()[0]}'" in expected and not (found.text == ":" and "':'" in expected):
            message = f"expected `{sign}`, found `{found.text}`"
            spelling = f"{sign} " if sign == "not" else sign
            return Diagnostic("syntax", found.span, message, f"write `{sign}`", fixes=_write(found, spelling))
    return None


def _bad_token(found: Token) -> Diagnostic | None:
    text, span = found.text, found.span
    if found.kind == "HUGE":
        help_ = f"a number has at most {MAX_DIGITS} digits, and one with a point or exponent is below 1e308"
        return Diagnostic("too-large", span, "this number is too large", help_)
    if found.kind != "BAD" or text in _SIGNS:
        return None
    if stray := stray_line(text):
        return Diagnostic("syntax", span, *stray, fixes=(Fix("Remove it", span, ""),))
    if text[0] in '"`':
        return _bad_string(found)
    if text[0] in _QUOTES:
        message = f'a string goes in straight double quotes (`"`), not in `{text[0]}`'
        straight = f'"""{text[3:-3]}"""' if text[1:2] in ("“", "”") and text[5:] else quote(text[1:-1])
        fixes = _write(found, straight) if text[1:] else ()
        return Diagnostic("syntax", span, message, 'put `"` at both ends', fixes=fixes)
    if text.startswith("//"):
        fixes = _write(found, f"#{text[2:]}")
        return Diagnostic("syntax", span, "a comment starts with `#`", "write `#` for `//`", fixes=fixes)
    if text == ";":
        return Diagnostic("syntax", span, "statements are not parted by `;`", "write one statement a line")
    odd = next(c for c in dict.fromkeys(text) if not is_bare(f"a{c}a") or len(text) == 1)
    shown = f"`{odd}`" if odd.isascii() and odd.isprintable() else character_text(odd)
    help_ = 'commands, paths and text go in "quotes", and a name with such a character in `backticks`'
    return Diagnostic("syntax", _part(span, text.index(odd), 1), f"{shown} has no meaning here", help_)


def _bad_string(found: Token) -> Diagnostic:
    text, span = found.text, found.span
    if text.startswith('"""'):
        return Diagnostic("syntax", _part(span, 0, 3), "this string is never closed", 'end it with `"""`')
    if text[0] == "`":
        return Diagnostic("syntax", span, "this name's backtick is never closed", "end it on the same line")
    if "\n" not in text:
        try:
            json.loads(text, strict=False)
        except json.JSONDecodeError as error:
            if "escape" in error.msg:
                offset = text.rindex("\\", 0, error.pos + 1)
                help_ = 'write `\\\\` for a backslash, or use `"""`, inside which nothing is escaped'
                return Diagnostic("syntax", _part(span, offset, 2), "a string has no such escape", help_)
        else:
            message = "this string has half of a surrogate pair, which is no character"
            return Diagnostic("syntax", span, message, "write the character itself")
    if (smart := closing_smart_quote(text.partition("\n")[0])) is not None:
        quote_span, message = (
            _part(span, smart, 1),
            'a string ends in a straight double quote (`"`), not in `”`',
        )
        return Diagnostic(
            "syntax", quote_span, message, 'write `"`', fixes=(Fix('Write "', quote_span, '"'),)
        )
    help_ = 'end it with `"` on the same line; text of several lines goes between `"""`'
    return Diagnostic(
        "syntax", _part(span, 0, len(text.split("\n")[0])), "this string is never closed", help_
    )


def _bad_start(found: Token, following: Token, expected: list[str]) -> Diagnostic:
    shown = _shown(found)
    if found.kind in ("'}'", "')'", "']'"):
        return Diagnostic("syntax", found.span, f"this {shown} closes nothing", "remove it")
    if found.kind in DECLARATIONS:
        message = f"{shown} cannot be inside a block"
        return Diagnostic("syntax", found.span, message, "move it to the top level of the file")
    if found.kind in ACTIONS:
        return Diagnostic("syntax", found.span, f"{shown} belongs in a test", 'put it in `test "..." { }`')
    if found.text == "else":
        joined = (
            "" if following.text in ("->", "if") else "after `call` or `fork`, join it to the line above; "
        )
        return Diagnostic("syntax", found.span, f"a line cannot start with {shown}", joined + _NO_ELSE)
    if found.text in ("if", "set", "then", "and", "or", "->"):
        help_ = f"join it to the line above; {_BREAKS}"
        return Diagnostic("syntax", found.span, f"a line cannot start with {shown}", help_)
    if "NAME" in expected:
        return Diagnostic(
            "syntax", found.span, f"expected a branch, found {shown}", _like("lint: linting -> linted")
        )
    if "'send'" in expected:
        wanted = "a step of the test"
        help_ = "a step starts with " + series([f"`{keyword}`" for keyword in ACTION_FORMS], "or")
    elif "'state'" in expected:
        wanted = "a declaration or a rule"
        help_ = "a line starts with a keyword such as `workflow`, `state`, `final`, `allow` or `prove`"
    else:
        wanted = "a rule"
        keywords = series([f"`{keyword}`" for keyword in RULE_FORMS], "or")
        help_ = f'a rule is "instructions" in quotes, or starts with {keywords}'
    return Diagnostic("syntax", found.span, f"expected {wanted}, found {shown}", help_)


def _advice(
    statement: Sequence[Token], found: Token, following: Token, expected: list[str]
) -> tuple[str, tuple[Fix, ...]]:
    previous = statement[-1]
    word = found.kind == "NAME" or found.may_be_name
    if statement[0].text == "on" and found.text in ("else", "otherwise") and "NEWLINE" in expected:
        return _NO_ELSE, ()
    if breaks_early(found, following, expected):
        return f"join the next line to this one; {_BREAKS}", ()
    if found.kind == "STRING" and "NAME" in expected and (rule := _HOST_RULE.fullmatch(found.value)):
        tool = f"{rule[1]}({quote(rule[2])})"
        return f"only the command or path has quotes: `{tool}`", _write(found, tool)
    if found.kind == "STRING" and "NAME" in expected:
        name = found.value if is_bare(found.value) else quote_name(found.value)
        return "a name has no quotes; one with spaces or signs goes in backticks", _write(found, name)
    if "NEWLINE" in expected and found.kind in STATEMENTS and found.kind != "'ask'":
        return "write one statement a line", ()
    if "','" in expected and (word or found.kind in ("STRING", "WHOLE", "PATTERN")):
        return "put a comma between the items of a list", (Fix("Add a comma", _end_of(previous), ","),)
    if statement[0].text == "on" and found.text in ("if", "ask") and "NEWLINE" in expected:
        return "the order is `if`, `ask`, `set`, each at most once", ()
    if word and "STRING" in expected:
        alone = following.kind in ("NEWLINE", "')'", "']'", "','", "'}'")
        fixed = "the right side is a literal, never another name; " if previous.kind in _COMPARISONS else ""
        return f"{fixed}text goes in double quotes", _write(found, quote(found.text)) if alone else ()
    targets = [TARGET_FORMS[token.text] for token in statement[3:4] if token.text in TARGET_FORMS]
    return _like(targets[0] if targets else FORMS.get(statement[0].text, "")), ()


def _wanted(statement: Sequence[Token], expected: list[str]) -> str:
    kinds = [kind for kind in expected if kind not in ("PATTERN", END)]
    words = []
    groups = (
        ("'null'", _VALUES, "a value"),
        ("'not'", ("'not'", "'('", "NAME"), "a condition"),
        ("'exists'", _COMPARISONS, "a comparison"),
    )
    for sign, members, word in groups:
        if sign in kinds:
            kinds = [kind for kind in kinds if kind not in members]
            words.append(word)
    if "NEWLINE" in kinds and "'}'" in kinds:
        kinds.remove("'}'")
    if "'calls'" in kinds or "'seconds'" in kinds:
        kinds = [kind for kind in kinds if kind not in _SINGULARS]
    if "NAME" in kinds:
        words.append(name_wanted([token.text for token in statement]))
    plain = {"STRING": "a string", "WHOLE": "a whole number", "NEWLINE": "the end of the line"}
    words += [f"`{kind[1:-1]}`" for kind in kinds if kind[0] == "'"]
    return series(words + [word for kind, word in plain.items() if kind in kinds], "or")


def _shown(token: Token) -> str:
    if token.kind in ("NEWLINE", END, "STRING"):
        return {"NEWLINE": "the end of the line", END: "the end of the file", "STRING": "a string"}[
            token.kind
        ]
    text = token.value if token.kind == "NAME" else token.text
    return quote_name(text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}...")


def _like(form: str) -> str:
    return form and f"it is written like `{form}`"


def _write(token: Token, text: str) -> tuple[Fix, ...]:
    return (Fix(f"Write {text.strip()}", token.span, text),)


def _end_of(token: Token) -> Span:
    return Span(token.span.file, *token.span[3:], *token.span[3:])


def _part(span: Span, offset: int, length: int) -> Span:
    return Span(span.file, span.line, span.column + offset, span.line, span.column + offset + length)
