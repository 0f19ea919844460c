"""What the page's forms show of a file, and the edits that they can ask for."""

from collections.abc import Callable, Mapping

from pydantic import validate_call

from swc.compiler import Compilation
from swc.diagnostics import Span
from swc.editing import rules, states
from swc.editing.draft import CannotEdit, Splice, spliced
from swc.program import Program
from swc.studio.positions import forget_positions, move_state
from swc.syntax import phrases, tree
from swc.syntax.printer import condition_text
from swc.syntax.wrapping import flat
from swc_runtime.engine.tools import BUILT_IN, canonical
from swc_runtime.engine.wording import target_text
from swc_runtime.runs.types import Record


def delete_state(text: str, state: str) -> str:
    return states.delete_state(forget_positions(text, state), state)


def apply_fix(text: str, span: Span, replacement: str) -> str:
    return spliced(text, [Splice(span, replacement)])


_EDITS: tuple[Callable[..., str], ...] = (
    *(states.add_state, states.rename_state, delete_state, states.start_in, move_state, forget_positions),
    *(rules.add_tool, rules.remove_tool, rules.set_limit, rules.set_rule),
    *(rules.add_transition, rules.change_transition, rules.raise_transition, rules.remove_transition),
    *(rules.add_evidence, rules.declare, apply_fix),
)
_BY_NAME = {edit.__name__: validate_call(edit) for edit in _EDITS}


def edited(text: str, edit: str, arguments: Mapping[str, object]) -> str:
    """Make the edit that has this name. Raises `CannotEdit`, or pydantic's error for wrong arguments."""
    if edit not in _BY_NAME:
        raise CannotEdit(f"there is no edit named `{edit}`")
    return _BY_NAME[edit](text, **arguments)


def forms(compiled: Compilation) -> Record:
    """Describe each block as it is written. `in_effect` adds what a state has from elsewhere."""
    file = compiled.trees.get(compiled.file, tree.File(()))
    everything = [node for each in compiled.trees.values() for node in each.statements]
    flow = compiled.program.workflow if compiled.program else None
    return {
        "start": flow and flow.start,
        "shared": _block(file.statements),
        "states": [
            {
                "name": node.name.text,
                "kind": node.kind,
                "lines": [node.span.line, node.span.end_line],
                "in_effect": compiled.program and _in_effect(compiled.program, node.name.text),
                **_block(node.rules),
            }
            for node in file.statements
            if isinstance(node, tree.State)
        ],
        "declarations": [
            {"source": flat(phrases.phrase(node)), "is_proof": isinstance(node, tree.Prove)}
            for node in rules.declarations(file)
        ],
        "tools": BUILT_IN,
        "tool_sets": sorted({node.name.text for node in everything if isinstance(node, tree.ToolSet)}),
        "conditions": sorted(
            {node.name.text for node in everything if isinstance(node, tree.Guard | tree.Evidence)}
        ),
    }


def _block(written: tuple[tree.Statement, ...]) -> Record:
    block: Record = {
        "tools": [],
        "limits": {},
        "transitions": [],
        "model": "",
        "thinking": "",
        "otherwise": "",
    }
    for node in written:
        match node:
            case tree.Permission(kind):
                block["tools"] += [
                    {"kind": kind, "tool": tool, "scope": scope} for tool, scope in rules.entries(node)
                ]
            case tree.Limit(amounts):
                block["limits"] |= {amount.unit: str(amount.number) for amount in amounts}
            case tree.Routing(kind, value):
                block[kind] = value.text
            case tree.Otherwise(target):
                block["otherwise"] = target.text
            case tree.On():
                block["transitions"].append(_transition(node))
    block["instructions"] = "\n".join(node.text for node in written if isinstance(node, tree.Instructions))
    block["hide"] = ", ".join(
        name.text for node in written if isinstance(node, tree.Hide) for name in node.names
    )
    return block


def _transition(node: tree.On) -> Record:
    """`target` is None for a call, a fork or `return`, which `route` spells."""
    bare = tree.On(tree.Name("IT"), node.target)
    route = flat(phrases.phrase(bare))
    return {
        "line": node.span.line,
        "event": node.event.text,
        "target": node.target.text if isinstance(node.target, tree.Name) else None,
        "route": route.removeprefix("on IT -> "),
        "condition": condition_text(node.condition) if node.condition else "",
        "ask": node.ask and (node.ask.question.text if node.ask.question else ""),
        "sets": flat(phrases.phrase(bare._replace(sets=node.sets)))[len(route) :].removeprefix(" set "),
    }


def _in_effect(program: Program, name: str) -> Record:
    state, spans = program.workflow.states[name], program.spans.states[name]
    whole = {canonical(rule.tool) for rule in state.allow if not rule.scopes}
    return {
        "tools": [tool for tool in BUILT_IN if whole & {tool, "*"}],
        "limits": {
            unit: str(number) for unit, number in state.limits._asdict().items() if number is not None
        },
        "model": program.workflow.model_of(state),
        "thinking": state.thinking,
        "hide": ", ".join(state.hide),
        "otherwise": state.otherwise,
        "inherited_tools": [
            {"kind": kind, "tool": rule.tool, "scope": scope}
            for kind, written in spans.rules.items()
            for rule, span in written
            if span in spans.inherited
            for scope in rule.scopes or (None,)
        ],
        "inherited_lines": [
            f"{event} → {target_text(line.target)}"
            for event, index, line in state.lines()
            if event is not None and spans.lines[event, index].whole in spans.inherited
        ],
    }
