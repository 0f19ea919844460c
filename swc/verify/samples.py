"""Claims and evidence of numbers or text, as far as the workflow's comparisons can tell their values apart.

The right side of a comparison is a literal. So a few samples stand for all values: each literal, a number in
each gap between two, and some other text. Other text is known only by which pieces it contains.
"""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

from swc.verify.sets import EVERYTHING, NOTHING, Point, Set, Space
from swc_runtime.engine.automaton import Datum
from swc_runtime.engine.conditions import Compare, holds
from swc_runtime.engine.values import Data, Json, is_number

_OFTEN = 5
"""A value in this many comparisons lies above the rest, where it picks among them and multiplies none."""


class Samples:
    """One value, given every comparison that will be made with it.

    A scratch level numbers the samples, with the number 0 at 0. Each piece of text has a level of its own.
    """

    def __init__(self, space: Space, name: str, datum: Datum, comparisons: Sequence[Compare]) -> None:
        self._space, self._name = space, name
        self._level = space.scratch_level(on_top=len(comparisons) >= _OFTEN)
        self._piece_levels: dict[str, int] = defaultdict(space.scratch_level)
        contained = (each.value for each in comparisons if each.op == "contains")
        self._pieces = list(dict.fromkeys(each for each in contained if isinstance(each, str)))
        written = [value for each in comparisons if each.op != "contains" for value in literals(each)]
        self._texts = {each for each in written if isinstance(each, str)}
        self._numbers = list(filter(datum.admits, _around([each for each in written if is_number(each)])))
        self._origin = bisect_left(self._numbers, 0)

        self._other_text = {name: self._text_with([])}
        others = {repr(each): each for each in written if not is_number(each)}.values()
        # These are of a kind that no comparison names, as is a list of a text that none does.
        unnamed: list[Json] = [None, [repr(written)], *([] if self._numbers else [0])]
        samples: list[Data] = [{name: each} for each in (*self._numbers, *others)]
        samples += [self._other_text, *({name: each} for each in unnamed)]
        self._samples = [each for each in samples if datum.admits(each[name])] + [{}] * datum.starts_unset

    def where(self, comparison: Compare) -> Set:
        """Return the points where `comparison` holds."""
        numbers = filter(is_number, literals(comparison))
        turns = {find(self._numbers, each) for each in numbers for find in (bisect_left, bisect_right)}
        starts = sorted({0, *turns, *range(len(self._numbers), len(self._samples))} - {len(self._samples)})
        parts = [self._part(comparison, self._samples[index]) for index in starts]
        return self._space.node(self._level, [index - self._origin for index in starts[1:]], parts)

    def at(self, point: Point) -> Data:
        """Return the value at `point`, under its name, or nothing if it is unset."""
        sample = self._samples[point.get(self._level, 0) + self._origin]
        if sample is not self._other_text:
            return sample
        return {self._name: self._text_with([p for p, at in self._piece_levels.items() if point.get(at)])}

    def _part(self, comparison: Compare, sample: Data) -> Set:
        piece, space = comparison.value, self._space
        if sample is self._other_text and comparison.op == "contains" and isinstance(piece, str) and piece:
            space.spend(len(self._pieces) // 16)
            wholes = (self._piece_levels[whole] for whole in self._pieces if piece in whole)
            return space.union(space.between(level, 1, None) for level in wholes)
        return EVERYTHING if holds(comparison, sample) else NOTHING

    def _text_with(self, wholes: list[str]) -> str:
        """Make text that is no literal, and contains these pieces and only such others as they do."""
        plain = " ".join(wholes) or "other"
        strays = (p for p in self._pieces if p and p in plain and not any(p in whole for whole in wholes))
        if plain not in self._texts and not any(strays):
            return plain
        used = "".join([*self._pieces, *self._texts])
        gap = next(chr(code) for code in count(0xA7) if chr(code) not in used)
        return gap + gap.join(wholes)


def literals(comparison: Compare) -> Sequence[Json]:
    """Return what `comparison` compares with."""
    return (
        comparison.value
        if comparison.op == "in" and isinstance(comparison.value, list)
        else [comparison.value]
    )


def _around(numbers: Sequence[float]) -> Iterator[float]:
    """Yield, in order, `numbers`, 0 and a number in each gap, which is a whole one if the gap has any."""
    if not numbers:
        return
    marks = sorted({0, *numbers})
    yield math.ceil(marks[0]) - 1
    for low, high in pairwise([*marks, math.inf]):
        yield low
        if math.floor(low) + 1 < high:
            yield math.floor(low) + 1
        elif abs(low) < 2**53 and low < (middle := (low + high) / 2) < high:
            yield middle
