"""A document cut at its blocks, so that completion parses only the block that was typed in."""

import re
from bisect import bisect
from itertools import pairwise

from swc.diagnostics import Span
from swc.resolve.loader import Source
from swc.syntax import tree
from swc.syntax.parser import parse

_BLOCK = re.compile(r"\n[ \t]*(?:state|final|failure|test)[ \t]+[^\s:]")
_LONG_STRING = re.compile(r'("""[\s\S]*?(?:"{3,5}|\Z))|"(?:[^"\\\n]|\\.)*+"|#[^\r\n]*')


class Pieces:
    """`file` has the statements of the last text read. Their spans count from the start of each piece."""

    def __init__(self) -> None:
        self.file = tree.File(())
        self._starts = [0]
        self._parsed: dict[str, tuple[tree.Statement, ...]] = {}

    def read(self, source: Source) -> None:
        path, text = source
        starts = [0, *(found.start() + 1 for found in _BLOCK.finditer(text))]
        if '"""' in text:
            edges = [edge for found in _LONG_STRING.finditer(text) if found[1] for edge in found.span()]
            starts = [start for start in starts if start == 0 or bisect(edges, start) % 2 == 0]
        pieces = [text[start:end] for start, end in pairwise([*starts, len(text)])]
        known = self._parsed
        parsed = {each: known[each] if each in known else parse(each, path)[0].statements for each in pieces}
        statements = tuple(statement for each in pieces for statement in parsed[each])
        self.file = tree.File(statements, span=Span(path, 1, 1, 1, 1))
        self._starts, self._parsed = starts, parsed

    def start_before(self, offset: int) -> int:
        return self._starts[bisect(self._starts, offset) - 1]
