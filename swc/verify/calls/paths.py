"""Finding a path that some patterns match and others do not: by trying, by plain reasoning, then by z3."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, permutations, product
from typing import TypeAlias

from swc.verify.report import Undecided
from swc_runtime.engine.effects import Site
from swc_runtime.engine.patterns import OneOf, PathSet, Pattern, Segment, name_matches
from swc_runtime.engine.permissions import EVERYWHERE
from swc_runtime.engine.protected import is_protected, protected_paths

Either: TypeAlias = tuple[PathSet, ...]

SITE = Site(root="/<4>/<3>/<2>/<1>/<project>", home="/<home>")
"""Where proofs suppose the project to be: a place that no pattern names by chance."""

SCRATCH = PathSet(tuple(f"/{folder}" for folder in SITE.scratch))
_PROJECT_BY_FULL_PATH = PathSet((f"/{SITE.root}",))
_PAIRS_TRIED = 200
_RETRIES = 8


@lru_cache(maxsize=4096)
def find_path(within: tuple[Either, ...], without: Either, *, to_change: bool) -> str | None:
    """Return a file that is in one set of each of `within` and in none of `without`, or None if none is.

    A file `to_change` is also not a protected one.
    """
    without = (*without, _PROJECT_BY_FULL_PATH)
    within = tuple(
        tuple(each for each in either if not _is_ruled_out(each, within, without)) for either in within
    )
    if not all(within):
        return None

    def fits(path: str) -> bool:
        return (
            all(any(each.matches(path) for each in either) for either in within)
            and not any(each.matches(path) for each in without)
            and not (to_change and is_protected(path, SITE))
            and {".", ".."}.isdisjoint(path.split("/"))
        )

    found = next(filter(fits, _samples(within)), None)
    if found is not None:
        return found
    from swc.verify.calls import solver

    wanted = [solver.any_path(), *(solver.union(map(solver.paths, either)) for either in within)]
    unwanted = [solver.paths(each) for each in without]
    for attempt in range(_RETRIES):
        text = solver.member(wanted, unwanted)
        if text is None:
            return None
        path = text[:-1]
        if fits(path):
            for index, char in enumerate(path):
                plainer = f"{path[:index]}a{path[index + 1 :]}"
                path = plainer if char != "/" and fits(plainer) else path
            return path
        # Few questions turn on the protected files, so the solver learns of them only when it meets one.
        unwanted.append(solver.literal(text))
        unwanted += [solver.paths(protected_paths())] if to_change and attempt == 0 else []
    raise Undecided("every path that the solver found for these patterns is a protected one")


def are_apart(first: Either, second: Either) -> bool:
    """Tell whether plainly no path is in both."""
    return all(_are_apart(*pair) for pair in product(_positive(first), _positive(second)))


def path_text(path: str) -> str:
    """Write a path at `SITE` as an author would."""
    if f"{path}/".startswith(f"{SITE.home}/"):
        return "~" + path[len(SITE.home) :]
    folder, ups = SITE.root, ""
    while folder := folder.rpartition("/")[0]:
        ups += "../"
        if path.startswith(f"{folder}/"):
            return ups + path[len(folder) + 1 :]
    return path


def _is_ruled_out(paths: PathSet, within: Sequence[Either], without: Either) -> bool:
    if EVERYWHERE in without or any(paths.patterns == each.patterns for each in without):
        return True
    barred = {pattern for each in without for pattern in _decisive(each)}
    return all(
        any(_covers(other, pattern) for other in barred)
        or any(all(_are_apart(pattern, other) for other in _positive(either)) for either in within)
        for pattern in _positive((paths,))
    )


def _positive(either: Either) -> list[Pattern]:
    return [pattern for each in either for pattern in each.patterns if not pattern.negated]


def _decisive(paths: PathSet) -> Iterator[Pattern]:
    """Yield the patterns that no later `!` can overrule."""
    for pattern in reversed(paths.patterns):
        if pattern.negated:
            return
        yield pattern


def _covers(wider: Pattern, pattern: Pattern) -> bool:
    if wider.segments == (None, (None,)) and not wider.folder:
        return pattern.segments[0] != ()
    # A floating pattern covers one that has its segments anywhere.
    floats = wider.segments[0] is None and pattern.segments[0] != ()
    segments = wider.segments[floats:]
    for start in range(len(pattern.segments) if floats else 1):
        end = start + len(segments)
        if end <= len(pattern.segments) and all(map(_covers_name, segments, pattern.segments[start:end])):
            return end < len(pattern.segments) or pattern.folder or not wider.folder
    return False


def _covers_name(wider: Segment | None, segment: Segment | None) -> bool:
    if wider == segment or not wider or not segment:
        return wider == segment
    if any(isinstance(token, OneOf) or token == "*" for token in wider):
        return False
    # No name holds a `/`, so only a `*` of the wider one can match what stands for a wildcard here.
    name = "".join(token if isinstance(token, str) else "/" for token in segment)
    return name_matches("".join(token if isinstance(token, str) else "*" for token in wider), name)


def _are_apart(first: Pattern, second: Pattern) -> bool:
    if (first.segments[0] == ()) != (second.segments[0] == ()):
        return True
    for one, other in zip(first.segments, second.segments, strict=False):
        if one is None or other is None:
            return False
        if one != other and all(isinstance(token, str) for token in (*one, *other)):
            return True
    return False


def _samples(within: Sequence[Either]) -> Iterator[str]:
    """Yield likely paths: those of each pattern, then each pattern's beneath each other's folder."""
    patterns = [_positive(either) for either in within]
    for filler in ("a", "z9"):
        for pattern in (each for either in patterns for each in either):
            path = _sample(pattern, filler)
            yield from (f"{path}/{filler}",) if pattern.folder else (path, f"{path}/{filler}")
    pairs = (pair for first, second in permutations(patterns, 2) for pair in product(first, second))
    for outer, inner in islice(pairs, _PAIRS_TRIED):
        if inner.segments[0] != ():
            yield f"{_sample(outer, 'a')}/{_sample(inner, 'a')}{'/a' if inner.folder else ''}"


def _sample(pattern: Pattern, filler: str) -> str:
    return "/".join(_name(segment, filler) for segment in pattern.segments if segment is not None)


def _name(segment: Segment, filler: str) -> str:
    def sample(token: str | OneOf | None) -> str:
        if isinstance(token, OneOf):
            return filler[0] if token.negated or not token.ranges else token.ranges[0][0].replace("/", "0")
        return filler if token is None else token

    return "".join(map(sample, segment))
