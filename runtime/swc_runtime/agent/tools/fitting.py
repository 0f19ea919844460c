"""Finding the place that an edit means, when a model has not copied it exactly."""

import re
from difflib import SequenceMatcher
from itertools import islice

from swc_runtime.agent.tools.workspace import lines_of

_LINE_NUMBER = re.compile(r"^ *\d+(?:\t|→|: |\| ?)", re.MULTILINE)
_MOST_COMPARED = 20_000


def exactly(old: str) -> re.Pattern[str]:
    """Return what finds `old`, whichever line endings it and the file have."""
    lines = old.replace("\r\n", "\n").split("\n")
    return re.compile(r"\r?\n".join(map(re.escape, lines)))


def with_endings(new: str, text: str, at: int = 0) -> str:
    """Give `new` the ending of the line of `text` that holds the position `at`."""
    if "\n" not in new:
        return new
    end = text.find("\n", at)
    end = text.rfind("\n") if end < 0 else end
    if end < 0:
        return new
    plain = new.replace("\r\n", "\n")
    return plain.replace("\n", "\r\n") if text.endswith("\r", 0, end) else plain


def fitted(text: str, old: str, new: str) -> tuple[str, str] | None:
    """Return the exact edit that a loose one means, if it can mean only one place.

    Whitespace may be off, and the lines may have been copied with their numbers.
    """
    if all(_LINE_NUMBER.match(line) for line in lines_of(old)):
        old, new = _LINE_NUMBER.sub("", old), _LINE_NUMBER.sub("", new)
    pieces = re.findall(r"\w+|\S", old)
    if not pieces:
        return None
    pattern = "".join(
        (r"\s+" if _is_word(previous) and _is_word(piece) else r"\s*" * bool(previous)) + re.escape(piece)
        for previous, piece in zip(["", *pieces], pieces, strict=False)
    )
    edges = (r"\b" * _is_word(pieces[0]), r"\b" * _is_word(pieces[-1]))
    found = list(islice(re.finditer(pattern.join(edges), text), 2))
    if len(found) != 1:
        return None
    start, end = found[0].span()
    line_start = max(text.rfind("\n", 0, start) + 1, int(text.startswith("\ufeff")))
    if text[line_start:start].strip():
        return text[start:end], new.strip()
    if not new.strip() and (rest := re.match(r"[ \t]*\r?\n", text[end:])):
        return text[line_start : end + rest.end()], ""
    actual = text[line_start:end]
    return actual, _reindented(new, old, actual)


def nearest(lines: list[str], old: str) -> int:
    """Return the index of the line where the passage most like `old` starts."""
    wanted = [line.strip() for line in lines_of(old)]
    anchor = max(wanted, key=len, default="")
    matcher = SequenceMatcher(b=anchor[:200], autojunk=False)
    best, best_at = 0.0, 0
    for at, line in enumerate(lines[:_MOST_COMPARED]):
        matcher.set_seq1(line.strip()[:200])
        if matcher.real_quick_ratio() > best and matcher.quick_ratio() > best and matcher.ratio() > best:
            best, best_at = matcher.ratio(), at
    return max(best_at - (wanted.index(anchor) if wanted else 0), 0)


def _reindented(new: str, old: str, actual: str) -> str:
    """Indent each line of `new` as the file indents the lines of `old` that are as deep."""
    theirs, ours = ([_indent(line) for line in lines_of(each) if line.strip()] for each in (old, actual))
    depths = dict(reversed(list(zip(theirs, ours if len(ours) == len(theirs) else ours[:1], strict=False))))
    given = lines_of(new.rstrip())
    while given and not given[0].strip():
        del given[0]
    if len(given) == 1 and not _indent(given[0]):
        return ours[0] + given[0]
    return "\n".join(_moved(line, depths) if line.strip() else "" for line in given)


def _moved(line: str, depths: dict[str, str]) -> str:
    indent = _indent(line)
    closest = min(depths, key=lambda known: (not indent.startswith(known), abs(len(indent) - len(known))))
    base, deeper = depths[closest], len(indent) - len(closest)
    if "\t" in "".join(depths.values()) and "\t" not in indent:
        deeper = -(-deeper // 4)
        base += "\t" * deeper
    else:
        base += indent[len(closest) :]
    return (base[:deeper] if deeper < 0 else base) + line.lstrip()


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _is_word(piece: str) -> bool:
    return piece[:1].isalnum() or piece[:1] == "_"
