"""The explanation of each diagnostic, read from the docstring of its module."""

import inspect
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from swc.diagnostics import ERRORS, WARNINGS

_INTRODUCTION = """\
# Diagnostics

An error stops a workflow from being built or started. A warning fails `swc check` only with `--strict`.
`swc rule CODE` prints one entry of this page, and `swc rule --all` writes the whole of it.

`# swc: ignore[code]` on a line, or on a line of its own above it, silences a warning there. It also silences
a `missing-tool` that was read from instructions. It silences no other error.
"""


class Explanation(NamedTuple):
    """`summary` is one sentence. `body` is Markdown, with a broken example and a mended one."""

    code: str
    summary: str
    body: str


def explanation(code: str) -> Explanation:
    names = (f"swc.{package}.{code.replace('-', '_')}" for package in ("checks", "mistakes"))
    module = import_module(next(filter(find_spec, names)))
    summary, _, body = inspect.cleandoc(module.__doc__ or "").partition("\n\n")
    return Explanation(code, summary, body)


def manual() -> str:
    """Return the manual's page of diagnostics."""
    parts = [_INTRODUCTION]
    for title, codes in (("Errors", ERRORS), ("Warnings", WARNINGS)):
        entries = [explanation(code) for code in codes]
        rows = "".join(f"| [`{code}`](#{code}) | {summary} |\n" for code, summary, _ in entries)
        parts.append(f"## {title}\n\n| Code | Meaning |\n|---|---|\n{rows}")
        parts += [f"### {code}\n\n{summary}\n\n{body}\n" for code, summary, body in entries]
    return "\n".join(parts)
