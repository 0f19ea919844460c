"""Names and strings, from their spelling to their meaning and back."""

import json
import re
import textwrap

_NAME_ESCAPE = re.compile(r"\\(?:u(?![dD][89a-fA-F])([0-9a-fA-F]{4})|([`\\]))")
_INDENT = re.compile("^[ \t\xa0]+", re.MULTILINE)
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]")
"""Characters that would break a line, drive a terminal or reorder the text around them."""


def is_bare(text: str) -> bool:
    """Tell whether `text` is letters, digits, `_` and inner `-`, so that it is a name without backticks."""
    letters = text.replace("-", "").replace("\u200c", "").replace("\u200d", "")
    return bool(letters) and text == text.strip("-") and f"_{letters}".isidentifier()


def read_name(spelling: str) -> str:
    r"""Take off a name's backticks. Only \`, \\ and \uXXXX are escapes there."""
    return _NAME_ESCAPE.sub(lambda found: found[2] or chr(int(found[1], 16)), spelling[1:-1])


def quote_name(text: str) -> str:
    return "`" + _visible(text.replace("\\", "\\\\").replace("`", "\\`")) + "`"


def read_string(spelling: str) -> str:
    """Give the text of a string of either kind. Raise `ValueError` for an escape that means nothing."""
    if spelling.startswith('"""'):
        first, _, rest = spelling[3:-3].partition("\n")
        # A web page indents with no-break spaces.
        rest = _INDENT.sub(lambda found: found[0].replace("\xa0", " "), rest) if "\xa0" in rest else rest
        return f"{first.lstrip()}\n{textwrap.dedent(rest)}".strip("\n")
    if "\\" not in spelling:
        return spelling[1:-1]
    text: str = json.loads(spelling, strict=False)
    text.encode()  # Half of a surrogate pair could never be written out again.
    return text


def quote(text: str) -> str:
    return _visible(json.dumps(text, ensure_ascii=False))


def quote_block(text: str, indent: str, was_block: bool = False) -> str | None:
    """Spell `text` between triple quotes, if it reads back the same.

    Editors strip the ends of lines, so only a text that `was_block` may keep spaces there.
    """
    lines = text.split("\n")
    if '"""' in text or any(_UNSEEN.search(line.replace("\t", "")) for line in lines):
        return None
    if not was_block and any(line != line.rstrip() for line in lines):
        return None
    body = "\n".join(line and indent + line for line in lines)
    spelling = f'"""\n{body}\n{indent}"""'
    return spelling if read_string(spelling) == text else None


def _visible(text: str) -> str:
    return _UNSEEN.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
