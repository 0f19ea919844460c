"""The shape of workflow JSON. The descriptions here are those of the published schema."""

from pydantic_core import PydanticCustomError, core_schema

from swc.canonical.shaping import (
    ANYTHING,
    BOOLEAN,
    COUNT,
    STRING,
    among,
    closed_object,
    list_of,
    map_of,
    named,
    one_of,
    open_object,
    optional,
    optional_map,
    required,
)


def _in_takes_a_list(value: object, info: core_schema.ValidationInfo) -> object:
    if info.data.get("op") == "in" and not isinstance(value, list):
        raise PydanticCustomError("shape", "a list for `in`")
    return value


_STRINGS = list_of(STRING)
_LITERAL = core_schema.with_info_after_validator_function(_in_takes_a_list, ANYTHING)
_COMPARISON = {
    "field": required(STRING),
    "op": required(among("eq", "neq", "gt", "gte", "lt", "lte", "in", "contains", "exists", "not_exists")),
    "value": core_schema.typed_dict_field(
        core_schema.with_default_schema(_LITERAL, default=None, validate_default=True), required=False
    ),
}
_MOVE = {"target": required(STRING), "guard": optional(STRING), "guards": optional(_STRINGS)}
_ONWARD = {"on_complete": required(STRING), "on_fail": optional(STRING)}
_FORK = {"fork": required(named("Branches"))}
_INVOKE = {"invoke": required(STRING), "input": optional(map_of(ANYTHING)), **_ONWARD}
_TRANSITION = one_of(
    "a state's name, an object or a list of branches",
    str=STRING,
    list=list_of(named("Alternative"), at_least=1),
    target=named("Move"),
    fork=named("Fork"),
    invoke=named("Invoke"),
)

_CANONICAL = [
    open_object(
        "Workflow",
        "A workflow in Statewright's format, with swc's extensions.",
        {
            "id": required(STRING, "The workflow's name."),
            "initial": required(STRING, "The first state."),
            "context": optional(map_of(ANYTHING), "The starting values of the run's data."),
            "meta": optional(map_of(ANYTHING)),
            "states": required(map_of(named("State"))),
            "guards": optional_map(named("Guard")),
            "interrupts": optional_map(named("Interrupt")),
            "x-swc": optional(named("WorkflowExtension")),
        },
    ),
    open_object(
        "State",
        "A phase of the job, or one of its ends.",
        {
            "type": optional(among("final", "parallel")),
            "instructions": optional(STRING, "What the agent is told here."),
            "allowed_tools": optional(_STRINGS, "The only tools that may be used. Without it, all may."),
            "disallowed_tools": optional(_STRINGS, "Tools that may not be used, even if allowed."),
            "allowed_commands": optional(_STRINGS, "The only commands that may be run, by leading words."),
            "allowed_commands_tool": optional(STRING, "The tool that runs commands, if not Bash."),
            "max_iterations": optional(COUNT, "Tool calls in one visit."),
            "max_edit_lines": optional(COUNT, "Lines in one edit."),
            "max_files_per_state": optional(COUNT, "Files changed in one visit."),
            "context_budget_bytes": optional(COUNT, "Bytes of tool output in one visit."),
            "model": optional(STRING),
            "thinking_level": optional(STRING),
            "blocked_env": optional(_STRINGS, "Environment variables hidden from the agent."),
            "deny_env": optional(_STRINGS, "Another name for blocked_env."),
            "env_overrides": optional(map_of(STRING), "Environment variables to set."),
            "env": optional(map_of(STRING), "Another name for env_overrides."),
            "on": optional_map(_TRANSITION, "Where each event leads."),
            "safe_next": optional(STRING, "Where an unknown event leads."),
            "x-swc": optional(named("StateExtension")),
        },
    ),
    open_object("Guard", "One value of the context, compared with a literal.", _COMPARISON),
    open_object(
        "Alternative",
        "A move that is open when all of its guards hold. The target `$return` ends an interrupt.",
        _MOVE,
    ),
    open_object(
        "Move",
        "An event's only move, which may wait for a person.",
        {**_MOVE, "requires_approval": optional(BOOLEAN), "approval_message": optional(STRING)},
    ),
    open_object("Fork", "Runs several branches.", _FORK),
    open_object(
        "Branches",
        "The branches of a fork, and where the run goes when they join.",
        {
            "branches": required(map_of(named("Branch"), at_least=1)),
            "join": optional(among("all", "any")),
            **_ONWARD,
        },
    ),
    open_object(
        "Branch",
        "A branch of a fork, which runs from `initial` to the final `terminal`.",
        {"initial": required(STRING), "terminal": required(STRING)},
    ),
    open_object("Invoke", "Runs another workflow.", _INVOKE),
    open_object(
        "Interrupt",
        "Moves the run to `target` after an edit of a matching file.",
        {"trigger": required(named("Trigger")), "target": required(STRING)},
    ),
    open_object("Trigger", None, {"file_pattern": required(STRING)}),
]

_CONDITION = one_of(
    "a condition",
    field=named("Comparison"),
    guard=named("GuardUse"),
    **{"not": named("Negation")},
    all=named("Conjunction"),
    any=named("Disjunction"),
)
_RULE = one_of("a tool's name, or an object with `tool` and `scopes`", str=STRING, tool=named("ScopedTool"))
_ON_ANY_LINE = {
    "if": optional(_CONDITION),
    "ask": optional(STRING, "The question for a person, who must say yes. It may be empty."),
    "set": optional(list_of(named("Assignment"))),
}
_LINE = one_of(
    "an object",
    target=named("MoveLine"),
    **{"return": named("ReturnLine")},
    fork=named("ForkLine"),
    invoke=named("InvokeLine"),
)
_DATUM = one_of("an object", command=named("Evidence"), type=named("Variable"))
_TYPE = one_of(
    "a type's name or a list of strings",
    str=among("bool", "int", "number", "string", "any"),
    list=list_of(STRING, at_least=1),
)

_EXTENSIONS = [
    closed_object(
        "WorkflowExtension",
        "What the canonical fields of a workflow cannot say exactly, and what is asked of the workflow.",
        {
            "version": required(among(1), "The version of the format of every x-swc key in the file."),
            "data": optional(map_of(_DATUM), "Every claim, var and piece of evidence."),
            "guards": optional(map_of(_CONDITION), "The guards that are more than one comparison."),
            "interrupts": optional(
                list_of(named("ExactInterrupt")), "Every interrupt, in order of precedence."
            ),
            "stand_ins": optional(_STRINGS, "States that are there only for Statewright."),
            "excused": optional(
                _STRINGS, "States whose instructions are not to be held against their tools."
            ),
            "shared": optional(map_of(_STRINGS), "The states that took each event from the top level."),
            "proofs": optional(list_of(named("Proof"))),
            "tests": optional(list_of(named("Test"))),
            "callees": optional(map_of(named("Workflow")), "The workflows that this one calls."),
        },
    ),
    closed_object(
        "StateExtension",
        "What the canonical fields of a state cannot say exactly.",
        {
            "failure": optional(BOOLEAN, "This final is a failure, whatever its name."),
            "allow": optional(list_of(_RULE)),
            "ask": optional(list_of(_RULE)),
            "deny": optional(list_of(_RULE)),
            "rereads": optional(COUNT, "Repeats of the same read in one visit."),
            "on": optional(map_of(list_of(_LINE, at_least=1)), "The exact lines of events."),
            "stand_ins": optional(_STRINGS, "Events that are there only for Statewright."),
        },
    ),
    closed_object("Comparison", "One datum, compared with a literal.", _COMPARISON),
    closed_object("GuardUse", None, {"guard": required(STRING)}),
    closed_object("Negation", None, {"not": required(_CONDITION)}),
    closed_object("Conjunction", None, {"all": required(list_of(_CONDITION, at_least=2))}),
    closed_object("Disjunction", None, {"any": required(list_of(_CONDITION, at_least=2))}),
    closed_object(
        "ScopedTool",
        "A tool, limited to these commands or paths.",
        {"tool": required(STRING), "scopes": required(list_of(STRING, at_least=1))},
    ),
    closed_object(
        "Assignment",
        None,
        {"var": required(STRING), "op": required(among("=", "+=", "-=")), "value": required(ANYTHING)},
    ),
    closed_object("MoveLine", None, {**_ON_ANY_LINE, "target": required(STRING)}),
    closed_object("ReturnLine", None, {**_ON_ANY_LINE, "return": required(among(True))}),
    closed_object("ForkLine", "Runs several branches.", _ON_ANY_LINE | _FORK),
    closed_object("InvokeLine", "Runs another workflow.", _ON_ANY_LINE | _INVOKE),
    closed_object(
        "Variable",
        "A claim, which the agent sets, or a var, which the workflow does. It starts as in `context`.",
        {"kind": required(among("claim", "var")), "type": required(_TYPE)},
    ),
    closed_object(
        "Evidence",
        "A value that the runtime measures by running `command`.",
        {
            "kind": required(among("evidence")),
            "type": required(_TYPE),
            "command": required(STRING),
            "exits": optional(COUNT),
            "seconds": optional(COUNT),
            "env": optional(
                map_of(STRING), "For evidence of the project's policy, the policy's own variables."
            ),
        },
    ),
    closed_object(
        "ExactInterrupt",
        None,
        {
            "name": required(STRING),
            "patterns": required(list_of(STRING, at_least=1)),
            "target": required(STRING),
        },
    ),
]

_SUBJECT = one_of(
    "a subject", str=among("success", "approval"), state=named("StateSubject"), tools=named("ToolSubject")
)
_STEP = one_of(
    "an object", send=named("Send"), given=named("Given"), call=named("Attempt"), approved=named("Answer")
)

_PROOFS_AND_TESTS = [
    closed_object(
        "Proof",
        "A `prove` line.",
        {
            "form": required(among("never", "never-after", "only-after", "requires", "always", "terminates")),
            "subject": optional(_SUBJECT),
            "after": optional(_SUBJECT),
            "condition": optional(_CONDITION),
        },
    ),
    closed_object("StateSubject", None, {"state": required(STRING)}),
    closed_object("ToolSubject", None, {"tools": required(list_of(_RULE, at_least=1))}),
    closed_object("Test", "A `test` block.", {"name": required(STRING), "steps": required(list_of(_STEP))}),
    closed_object(
        "Send",
        None,
        {
            "send": required(STRING),
            "data": optional(map_of(ANYTHING)),
            "refused": optional(BOOLEAN),
            "to": optional(STRING),
        },
    ),
    closed_object("Given", None, {"given": required(STRING), "value": optional(ANYTHING)}),
    closed_object(
        "Attempt",
        None,
        {
            "call": required(_RULE),
            "accepted": required(BOOLEAN),
            "lines": optional(COUNT),
            "to": optional(STRING),
        },
    ),
    closed_object("Answer", None, {"approved": required(BOOLEAN), "to": optional(STRING)}),
]

WORKFLOW = core_schema.definitions_schema(named("Workflow"), _CANONICAL + _EXTENSIONS + _PROOFS_AND_TESTS)
