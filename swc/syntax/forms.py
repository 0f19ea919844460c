"""An example of each statement, by its keyword, and what people write in a keyword's place."""

from collections.abc import Sequence

DECLARATION_FORMS = {
    "workflow": "workflow bugfix",
    "use": "use std.python",
    "start": "start planning",
    "state": "state planning { allow Read }",
    "final": "final completed",
    "failure": "failure failed",
    "tools": "tools reading = Read, Grep",
    "guard": "guard ready = tests_pass and attempts < 3",
    "interrupt": 'interrupt schema on "db/**" -> validating',
    "meta": 'meta owner = "platform"',
    "claim": 'claim risk: "low" | "high"',
    "var": "var attempts: int = 0",
    "evidence": 'evidence tests_pass = "pytest -q"',
    "prove": "prove completed requires tests_pass",
    "test": 'test "it finishes" { send DONE -> completed }',
}
RULE_FORMS = {
    "allow": 'allow Read, Bash("pytest")',
    "ask": 'ask Bash("git push")',
    "deny": 'deny WebFetch, Edit("tests/**")',
    "needs": 'needs Bash("pytest")',
    "limit": "limit 8 calls, 20 lines",
    "model": 'model "haiku"',
    "thinking": 'thinking "high"',
    "hide": "hide PROD_DB_URL, AWS_*",
    "env": 'env CI = "1"',
    "on": "on PASS -> completed if tests_pass",
    "otherwise": "otherwise -> planning",
    "extra": 'extra colour = "blue"',
}
ACTION_FORMS = {
    "send": 'send DONE with {"risk": "low"} -> testing',
    "given": "given tests_pass = false",
    "accept": 'accept Edit("calc.py")',
    "refuse": 'refuse Edit("calc.py")',
    "approve": "approve -> deploying",
    "reject": "reject",
}
TARGET_FORMS = {
    "call": "on FIX -> call bugfix then review else failed",
    "fork": "on SPLIT -> fork all { lint: linting -> linted } then review else failed",
}
FORMS = DECLARATION_FORMS | RULE_FORMS | ACTION_FORMS

SYNONYMS = {
    "import": ("use",),
    "include": ("use",),
    "initial": ("start",),
    "phase": ("state",),
    "let": ("var",),
    "assert": ("prove",),
    "permit": ("allow",),
    "forbid": ("deny",),
    "disallow": ("deny",),
    "block": ("deny",),
    "when": ("if", "on"),
    "none": ("null",),
    "nil": ("null",),
    "iterations": ("calls",),
}

_STATE = "a state"
_TOOL = "a tool"
_NAME_AFTER = {
    "->": _STATE,
    "then": _STATE,
    "else": _STATE,
    "start": _STATE,
    "on": "an event",
    "send": "an event",
    "call": "a workflow",
    "set": "a var",
    "given": "a piece of evidence",
}
_NAME_WITHIN = {
    **dict.fromkeys(("allow", "ask", "deny", "needs", "accept", "refuse"), _TOOL),
    **dict.fromkeys(("hide", "env"), "an environment variable"),
    **dict.fromkeys(("meta", "extra"), "a key"),
    "use": "a library",
    "prove": "a state, a tool",
    "on": "a var",
}


def name_wanted(words: Sequence[str]) -> str:
    """Say what kind of name follows the first `words` of a statement."""
    if words[-1] == ":":
        return (
            "a type (`bool`, `int`, `number`, `string`, `any`)" if words[0] in DECLARATION_FORMS else _STATE
        )
    if words[0] == "tools" and len(words) > 1:
        return _TOOL
    return _NAME_AFTER.get(words[-1]) or _NAME_WITHIN.get(words[0], "a name")
