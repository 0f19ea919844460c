"""Paths in gitignore syntax, and names with `*`. Each is parsed once; proofs lower the same parse to z3."""

import re
from functools import lru_cache
from typing import TypeAlias

from swc_runtime.engine.effects import SOMEWHERE, Site
from swc_runtime.engine.records import NamedTuple


class OneOf(NamedTuple):
    """One character, never `/`, that is within the inclusive `ranges` or, if `negated`, outside them."""

    ranges: tuple[tuple[str, str], ...]
    negated: bool = False


Segment: TypeAlias = tuple[str | OneOf | None, ...]
"""One name in a path: its literal characters and sets, with None for each `*`."""


class Pattern(NamedTuple):
    """Matches a path that starts with these `segments`, in which None stands for any number of folders.

    An absolute pattern starts with an empty segment. With `folder`, the path must go on past the last one.
    """

    segments: tuple[Segment | None, ...]
    folder: bool = False
    negated: bool = False


MAX_PATTERN = 1_000

_SYSTEM_FOLDERS = frozenset(
    {"etc", "home", "Users", "root", "tmp", "var", "opt", "usr", "srv", "mnt", "media", "private", "Volumes"}
    | {"proc", "sys", "dev", "run"}
)
_TOKEN = r"\\(.)|\[([!^]?+)(\]?+(?:\[:\w+:\]|\\.|[^\]\\])*+)\]|(\*+)|(.)"
_MEMBER = r"\[:(\w+):\]|\\?(.)(?:-\\?(.))?"
_CLASSES = {
    "alnum": "09AZaz",
    "alpha": "AZaz",
    "blank": "  \t\t",
    "cntrl": "\0\x1f\x7f\x7f",
    "digit": "09",
    "graph": "!~",
    "lower": "az",
    "print": " ~",
    "punct": "!/:@[`{~",
    "space": "  \t\r",
    "upper": "AZ",
    "xdigit": "09AFaf",
}


class PathSet:
    """The paths that a list of patterns names. As in git, the last pattern that matches decides.

    A pattern reaches outside the project if it starts with `~/`, `../`, `//` or a system folder such as
    `/etc`. A `wide` set, which is what a restriction uses, reaches wherever a pattern could be meant to.
    """

    __slots__ = ("_clues", "patterns")

    def __init__(self, texts: tuple[str, ...], site: Site = SOMEWHERE, *, wide: bool = False) -> None:
        parsed = [(pattern, text) for text in texts for pattern in _parse(text, site, wide)]
        self.patterns = tuple(pattern for pattern, _ in parsed)
        self._clues = [(_clue(pattern), pattern, text) for pattern, text in reversed(parsed)]

    def matches(self, path: str, *, folder: bool = False) -> bool:
        return self.naming(path, folder=folder) is not None

    def naming(self, path: str, *, folder: bool = False) -> str | None:
        """Return the pattern, as it is written, that puts `path` in the set, if one does."""
        ended = f"{_rooted(path)}//" if folder else f"{_rooted(path)}/"
        for clue, pattern, text in self._clues:
            # Most patterns are ruled out by their longest literal, and a hook then never compiles them.
            if clue in ended and _expression(pattern).match(ended):
                return None if pattern.negated else text
        return None

    def leads_into(self, folder: str) -> bool:
        """Tell whether something beneath `folder` could match."""
        names = _rooted(folder).split("/") if folder else []
        for pattern in self.patterns:
            start = pattern.segments[: len(names)]
            if None in start:
                start = start[: start.index(None) + 1]
            on_its_side = (start[:1] == ((),)) == is_outside(folder) and not pattern.negated
            if on_its_side and _expression(Pattern(start)).match("/".join([*names, ""])):
                return True
        return False

    def holds_all_of(self, folder: str) -> bool:
        """Tell whether everything beneath `folder` surely matches."""
        return not any(pattern.negated for pattern in self.patterns) and self.matches(folder, folder=True)


def is_outside(path: str) -> bool:
    return path[:1] == "/" or path[1:3] == ":/"


def is_beneath(path: str, folders: tuple[str, ...]) -> bool:
    """Tell whether `path` is one of `folders` or inside one."""
    return f"{path}/".startswith(_ended(folders))


def in_scratch(path: str, site: Site) -> bool:
    """Tell whether `path` is in a temporary folder. A home folder that lies in one is no part of it."""
    at_home = is_beneath(path, (site.home,))
    folders = tuple(each for each in site.scratch if not (at_home and is_beneath(site.home, (each,))))
    return is_beneath(path, folders)


def path_problem(text: str) -> str | None:
    """Say why a pattern would not match what its author means, if that is so."""
    body = text.removeprefix("!").strip()
    if not body:
        return "it is empty"
    if len(body) > MAX_PATTERN:
        return f"it is longer than {MAX_PATTERN:,} characters"
    if unknown := [name for name in re.findall(r"\[:(\w+):\][^\]]*\]", body) if name not in _CLASSES]:
        return f"there is no class of characters named `{unknown[0]}`"
    if re.search(r"(?<!\\)\{[^},]*+,[^}]*+\}", body):
        return "gitignore syntax has no braces, so write each alternative as a pattern of its own"
    if re.search(r"\\(?:[A-Za-z0-9]|\Z)", body.replace("\\\\", "")):
        return "a backslash only escapes a special character, and folders are parted by `/`"
    if ".." in re.sub(r"\A(?:\.\.(?:/|\Z))+", "", body).split("/"):
        return "`..` may only come first"
    return None


def name_matches(glob: str, name: str) -> bool:
    """Match a whole name or command against a glob in which only `*` is special."""
    if "*" not in glob:
        return glob == name
    first, *middle, last = glob.split("*")
    position = len(first)
    for piece in middle:
        found = name.find(piece, position)
        if found < 0:
            return False
        position = found + len(piece)
    return name.startswith(first) and name.endswith(last) and position <= len(name) - len(last)


@lru_cache(maxsize=256)
def _ended(folders: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{folder.rstrip('/')}/" for folder in folders)


def _rooted(path: str) -> str:
    return f"/{path}" if path[1:3] == ":/" else path


def _parse(text: str, site: Site, wide: bool) -> list[Pattern]:
    """Return what `text` means inside the project and outside it."""
    negated = text.startswith("!")
    body = text.removeprefix("!").rstrip(" ")
    body += " " if body.endswith("\\") and text.endswith(" ") else ""
    names = [name for name in body.split("/") if name not in ("", ".")]
    if not body:
        return []
    segments = [None if name == "**" else _segment(name) for name in names]
    if segments[-1:] == [None] and body.endswith("/") and wide == negated:
        # To git, `a/**/` names the folders in `a` and not its files. What restricts may be meant for both.
        segments.append((None,))
    folder = body.endswith("/") or segments[-1:] == [None]
    floats = "/" not in body.rstrip("/") or body.startswith("**/")
    readings: list[list[Segment | None]]
    if f"{body}/".startswith("~/"):
        readings = [[*_literal(site.home), *segments[1:]]]
    elif names[:1] == [".."] or body.startswith("//") or body[1:3] == ":/":
        readings = [_absolute(names, segments, site)]
    elif floats and names:
        readings = [[None, *segments], [(), None, *segments]][: 1 + wide]
    elif body.startswith("/") and names and (names[0] in _SYSTEM_FOLDERS or wide):
        readings = [segments, [(), *segments]]
    else:
        readings = [segments]
    root = _literal(site.root)
    if wide and not floats and not (len(root) == 2 and body[:1] == "/" != body[1:2]):
        # The project itself may be named by its full path, unless that could as well be a folder within it.
        readings += [each[len(root) :] for each in readings if each[: len(root)] == root]
    return [_pattern(each, folder, negated) for each in readings]


def _absolute(names: list[str], segments: list[Segment | None], site: Site) -> list[Segment | None]:
    ups = next((index for index, name in enumerate(names) if name != ".."), len(names))
    return [(), *(_literal(site.root)[1:-ups] if ups else []), *segments[ups:]]


def _literal(folder: str) -> list[Segment | None]:
    return [tuple(name) for name in _rooted(folder).rstrip("/").split("/")]


def _pattern(segments: list[Segment | None], folder: bool, negated: bool) -> Pattern:
    while segments[-1:] == [None]:
        segments = segments[:-1]
    # With no segment left it is everything in the project, as `*` at the root is.
    return Pattern(tuple(segments), folder, negated) if segments else Pattern(((None,),), False, negated)


def _segment(name: str) -> Segment:
    if not any(special in name for special in "\\[?"):
        return tuple(None if char == "*" else char for char in name)
    tokens: list[str | OneOf | None] = []
    for escaped, negation, members, star, plain in re.findall(_TOKEN, name, re.DOTALL):
        if members:
            tokens.append(OneOf(_ranges(members), bool(negation)))
        else:
            tokens.append(None if star else OneOf((), True) if plain == "?" else escaped or plain)
    return tuple(tokens)


def _ranges(members: str) -> tuple[tuple[str, str], ...]:
    found: list[tuple[str, str]] = []
    for name, low, high in re.findall(_MEMBER, members, re.DOTALL):
        ends = _CLASSES.get(name, "") if name else low + max(low, high)
        found += zip(ends[::2], ends[1::2], strict=True)
    return tuple(found)


def _clue(pattern: Pattern) -> str:
    names = ("".join(t if isinstance(t, str) else "/" for t in each or ()) for each in pattern.segments)
    return max("/".join(names).split("/"), key=len)


@lru_cache(maxsize=4096)
def _expression(pattern: Pattern) -> re.Pattern[str]:
    """Lower a pattern, to be matched against the start of a path with `/` after it.

    What follows a wildcard is taken at its first match and never retried, which loses nothing, since the next
    wildcard can take up the slack. So matching cannot backtrack exponentially.
    """
    runs = [""]
    for segment in pattern.segments:
        if segment is None:
            runs.append("")
        else:
            runs[-1] += _segment_expression(segment)
    later = "".join(f"(?>(?:[^/]+/)*?{run})" for run in runs[1:])
    return re.compile(runs[0] + later + ("." if pattern.folder else ""), re.DOTALL)


def _segment_expression(segment: Segment) -> str:
    runs = [""]
    for token in segment:
        if token is None:
            runs.append("")
        elif isinstance(token, str):
            runs[-1] += re.escape(token)
        else:
            members = "".join(f"{re.escape(low)}-{re.escape(high)}" for low, high in token.ranges)
            runs[-1] += f"[^/{members}]" if token.negated else f"(?!/)[{members}/]"
    if len(runs) == 1:
        return f"{runs[0]}/"
    middle = "".join(f"(?>[^/]*?{run})" for run in runs[1:-1])
    return f"(?=[^/]){runs[0]}{middle}(?>[^/]*{runs[-1]}/)"
