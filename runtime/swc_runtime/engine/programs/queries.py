"""Commands that only ask, unless they are given something to send or to set."""

from swc_runtime.engine.effects import Words
from swc_runtime.engine.programs.options import Arguments
from swc_runtime.engine.programs.usage import UNKNOWN, Usage


def lists_when_bare(usage: Usage, arguments: Arguments, words: Words) -> Words:
    """Read a command that lists with no operand, and acts with one: `git branch`, `git tag`."""
    if arguments.operands and not arguments.has("list"):
        usage.raise_to("other")
    return ()


def gh_api(usage: Usage, arguments: Arguments, words: Words) -> Words:
    fields = arguments.values("field")
    methods = {method.upper() for method in arguments.values("method")}
    text = " ".join(fields)
    asks = arguments.operands == ["graphql"] and not any(mark in text for mark in ("mutation", "=@", UNKNOWN))
    sends = arguments.has("body") or (fields and not asks and not methods)
    usage.paths += [("read", field.partition("=@")[2]) for field in fields if "=@" in field]
    usage.paths += [("read", file) for file in arguments.values("body")]
    if sends or methods - {"GET", "HEAD"}:
        usage.raise_to("other")
    return ()
