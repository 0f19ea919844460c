"""A tool's name is one slip away from a known tool's.

A misspelt `allow` grants nothing, and a misspelt `deny` forbids nothing. A name that resembles no known tool
is taken to be one of your own, and is not reported.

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

from collections.abc import Iterator
from functools import cache

from swc.diagnostics import Diagnostic, Fix
from swc.program import Program
from swc_runtime.engine.tools import BUILT_IN, KNOWN_NAMES, acts_like, always_passes

# Short aliases such as `find` and `patch` are one letter from too many honest names.
_CANDIDATES = (*BUILT_IN, *(name for name in KNOWN_NAMES if len(name) > 7))
_SCOPE_IN_NAME = 'a name holds no scope; JSON lists commands in `allowed_commands`, and .sw has `Bash("...")`'


def check(program: Program) -> Iterator[Diagnostic]:
    seen = set()
    for name, spans in program.spans.states.items():
        for verb, written in spans.rules.items():
            for rule, span in written:
                meant = meant_tool(rule.tool)
                if "(" in rule.tool and verb != "allow":
                    continue  # That is an `ignored-restriction`.
                if meant is None or (rule.tool, span.file, span.line) in seen:
                    continue
                seen.add((rule.tool, span.file, span.line))
                is_bare = not (rule.scopes or "(" in rule.tool) and span.end_column - span.column == len(
                    rule.tool
                )
                yield Diagnostic(
                    "unknown-tool",
                    span,
                    f"no tool is named `{rule.tool}`, so this `{verb}` does not apply to `{meant}`",
                    _SCOPE_IN_NAME if "(" in rule.tool else f"did you mean `{meant}`?",
                    None if span in spans.inherited else name,
                    fixes=(Fix(f"Change to `{meant}`", span, meant),) if is_bare else (),
                )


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
