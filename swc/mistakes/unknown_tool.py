"""A tool's name is one slip away from a known tool's.

A misspelt `allow` grants nothing, and a misspelt `deny` forbids nothing. A name that resembles no known tool
is taken to be one of your own, and is not reported.

The warning is also given for a slip in the name of a tool set, for a `deny` that names a program such as
`curl` in the place of `Bash("curl")`, and for a `deny` or `ask` that names a host's bookkeeping, which
always passes.

```sw error
workflow survey

state looking {
  allow Raed, Grep
  on DONE -> done
}

final done
```

Correct the spelling.

```sw
workflow survey

state looking {
  allow Read, Grep
  on DONE -> done
}

final done
```
"""

import re
from collections.abc import Iterator
from functools import cache

from swc.diagnostics import Diagnostic, Fix
from swc.program import Program
from swc_runtime.engine.tools import BUILT_IN, KNOWN_NAMES, acts_like, always_passes, canonical, is_own

# Short aliases such as `find` and `patch` are one letter from too many honest names.
_CANDIDATES = (*BUILT_IN, *(name for name in KNOWN_NAMES if len(name) > 7))
_SCOPE_IN_NAME = 'a name holds no scope; JSON lists commands in `allowed_commands`, and .sw has `Bash("...")`'


def check(program: Program) -> Iterator[Diagnostic]:
    places = [
        (verb, rule, span, None if span in spans.inherited else name)
        for name, spans in program.spans.states.items()
        for verb, written in spans.rules.items()
        for rule, span in written
        if not acts_like(rule.tool)
    ]
    allowed = {canonical(rule.tool) for verb, rule, _, _ in places if verb == "allow"}
    seen = set()
    for verb, rule, span, state in places:
        if (verb, rule.tool, span.file, span.line) in seen:
            continue
        seen.add((verb, rule.tool, span.file, span.line))
        restricts = verb in ("ask", "deny")
        if restricts and ("(" in rule.tool or meant_names(rule.tool)):
            continue  # That is an `ignored-restriction`.
        if restricts and always_passes(rule.tool) and not is_own(rule.tool):
            message = f"`{rule.tool}` is a host's bookkeeping, which always passes"
            yield Diagnostic("unknown-tool", span, message, f"take it out of this `{verb}`", state)
            continue
        meant = meant_names(rule.tool) or meant_tool(rule.tool)
        if meant is None and verb == "deny" and canonical(rule.tool) not in allowed:
            meant = _as_command(rule.tool)
        if meant is not None:
            is_bare = not (rule.scopes or "(" in rule.tool) and span.end_column - span.column == len(
                rule.tool
            )
            yield Diagnostic(
                "unknown-tool",
                span,
                f"no tool is named `{rule.tool}`, so this `{verb}` does not apply to `{meant}`",
                _SCOPE_IN_NAME if "(" in rule.tool else f"did you mean `{meant}`?",
                state,
                fixes=(Fix(f"Change to `{meant}`", span, meant),) if is_bare else (),
            )


def meant_names(tool: str) -> str | None:
    """Rewrite a name in a host's notation: a whole MCP server, a list or a regular expression."""
    if "(" in tool:
        return None
    names = (name.strip().replace(".*", "*") for name in re.split(r"[|,]", tool))
    meant = ", ".join(f"{name}__*" if re.fullmatch(r"mcp__[^\W_][^_*]*", name) else name for name in names)
    return None if meant == tool.strip() and "," not in tool else meant


def _as_command(tool: str) -> str | None:
    if tool.startswith("mcp__") or "*" in tool or always_passes(tool):
        return None
    from swc_runtime.engine.programs.table import PROGRAMS

    return f'Bash("{tool.lower()}")' if tool.lower() in PROGRAMS else None


@cache
def meant_tool(tool: str) -> str | None:
    """Return the known tool that `tool` is a slip for, if it is one."""
    if ("*" in tool and "(" not in tool) or acts_like(tool) or always_passes(tool):
        return None
    if "(" in tool:
        return acts_like(tool.partition("(")[0])
    return next((name for name in _CANDIDATES if _one_slip_apart(tool.lower(), name.lower())), None)


def _one_slip_apart(left: str, right: str) -> bool:
    """Tell whether one letter is added, dropped or changed, or two neighbours are swapped."""
    while left and left[:1] == right[:1]:
        left, right = left[1:], right[1:]
    swapped = left[1:2] + left[:1] + left[2:]
    return right in (left[1:], swapped) or right[1:] in (left, left[1:])
