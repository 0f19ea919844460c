"""The proofs and tests that built JSON carries, as nodes of the tree."""

import re
from collections.abc import Iterator
from typing import Any

from swc.canonical import nodes
from swc.canonical.located import Place
from swc.canonical.transitions import fresh_name
from swc.diagnostics import Diagnostic
from swc.syntax import tree
from swc_runtime.engine.loading import GuardUse, Raw, exact_condition, exact_rule
from swc_runtime.engine.tools import KNOWN_NAMES

_PARTS = {
    "never": {"subject"},
    "never-after": {"subject", "after"},
    "only-after": {"subject", "after"},
    "requires": {"subject", "condition"},
    "always": {"condition"},
    "terminates": set(),
}


def malformed_proofs(proofs: list[Raw], place: Place) -> Iterator[Diagnostic]:
    for index, proof in enumerate(proofs):
        parts = _PARTS[proof["form"]]
        if proof.keys() - {"form"} != parts:
            takes = " and ".join(f"`{part}`" for part in sorted(parts)) or "nothing more"
            yield Diagnostic(
                "syntax", place.at(index).value, f"a proof of the form `{proof['form']}` takes {takes}"
            )


def proof_nodes(
    proofs: list[Raw], place: Place, use: GuardUse, states: list[tree.State]
) -> list[tree.Statement]:
    """Return the `prove` lines, after a tool set for each subject that no single name can stand for."""
    if not proofs:
        return []
    in_rules = {
        node.name.text for state in states for node in tree.walk(state) if isinstance(node, tree.Tool)
    }
    taken = {state.name.text for state in states}
    plain = in_rules.union(KNOWN_NAMES) - taken
    sets: dict[str, tree.ToolSet] = {}

    def subject(raw: Any, at: Place) -> tree.Subject:
        if raw in ("success", "approval"):
            return tree.Builtin(raw, at.value)
        if "state" in raw:
            return tree.Tool(nodes.name(raw["state"], at.at("state")), (), at.value)
        tools = tuple(_tool(rule, at.at("tools", index)) for index, rule in enumerate(raw["tools"]))
        if len(tools) == 1 and (tools[0].name.text in plain or tools[0].name.text.startswith("mcp__")):
            return tools[0]
        stem = "_or_".join(re.sub(r"\W", "", tool.name.text) for tool in tools[:3])
        earlier = [each.name.text for each in sets.values()]
        name = nodes.name(fresh_name(f"any_{stem}", taken, in_rules, earlier), at)
        return tree.Tool(sets.setdefault(repr(raw), tree.ToolSet(name, tools, at.value)).name, (), at.value)

    lines = [
        tree.Prove(
            proof["form"],
            subject(proof["subject"], at.at("subject")) if "subject" in proof else None,
            subject(proof["after"], at.at("after")) if "after" in proof else None,
            nodes.condition(exact_condition(proof["condition"], use), at.at("condition"))
            if "condition" in proof
            else None,
            at.value,
        )
        for proof, at in zip(proofs, place.members.values(), strict=False)
    ]
    return [*sets.values(), *lines]


def scenario_node(raw: Raw, place: Place) -> tree.Scenario:
    actions = tuple(_action(step, place.at("steps", index)) for index, step in enumerate(raw["steps"]))
    return tree.Scenario(tree.Text(raw["name"], place.at("name").value), actions, place.value)


def _tool(raw: str | Raw, place: Place) -> tree.Tool:
    return nodes.tool(exact_rule(raw), place, place.at("scopes"))


def _action(raw: Raw, place: Place) -> tree.Action:
    span = place.value
    if "given" in raw:
        value = tree.Value(raw.get("value"), place.at("value").value)
        return tree.Given(nodes.name(raw["given"], place.at("given")), value, span)
    to = nodes.name(raw["to"], place.at("to")) if "to" in raw else None
    if "send" in raw:
        data = tree.Value(raw["data"], place.at("data").value) if "data" in raw else None
        return tree.Send(nodes.name(raw["send"], place.at("send")), data, to, raw.get("refused", False), span)
    if "call" in raw:
        lines = tree.Value(raw["lines"], place.at("lines").value) if "lines" in raw else None
        return tree.Attempt(raw["accepted"], _tool(raw["call"], place.at("call")), to, lines, span)
    return tree.Answer(raw["approved"], to, span)
