"""Parts of the automaton as nodes of the tree, each with the place in the JSON that it was read from."""

from swc.canonical.located import Place
from swc.diagnostics import Span
from swc.syntax import tree
from swc_runtime.engine.automaton import Call, Datum, Fork, Line, Return, Rule, Target
from swc_runtime.engine.conditions import Compare, Condition, Named, Not


def name(text: str, place: Place) -> tree.Name:
    return tree.Name(text, place.value)


def tool(rule: Rule, place: Place, scopes: Place) -> tree.Tool:
    texts = tuple(tree.Text(scope, scopes.at(index).value) for index, scope in enumerate(rule.scopes))
    return tree.Tool(name(rule.tool, place.at("tool")), texts, place.value)


def condition(part: Condition, place: Place) -> tree.Condition:
    """`place` is the condition as written out, the name of a guard, or a list of such names."""
    span = place.value
    if isinstance(part, Named):
        return name(part.name, place.at("guard"))
    if isinstance(part, Compare):
        value = None if part.op == "exists" else tree.Value(part.value, place.at("value").value)
        return tree.Compare(name(part.name, place.at("field")), part.op, value, span)
    if isinstance(part, Not):
        return tree.Not(condition(part.inner, place.at("not")), span)
    members = place.at("all" if part.op == "and" else "any")
    parts = tuple(condition(each, members.at(index)) for index, each in enumerate(part.parts))
    return tree.Junction(part.op, parts, span)


def on(event: tree.Name, line: Line, place: Place) -> tree.On:
    """`place` is the transition, or the entry of its list, that `line` was read from."""
    asked = place.at("ask", "requires_approval")
    question = tree.Text(line.ask, place.at("ask", "approval_message").value) if line.ask else None
    sets = tuple(
        tree.Assignment(name(var, at.at("var")), op, tree.Value(value, at.at("value").value), at.value)
        for index, (var, op, value) in enumerate(line.sets)
        for at in [place.at("set", index)]
    )
    return tree.On(
        event,
        _target(line.target, place),
        line.condition and _guards(line.condition, place),
        None if line.ask is None else tree.Ask(question, asked.whole),
        sets,
        place.whole,
    )


def declaration(text: str, datum: Datum, place: Place, initial: Place) -> tree.Variable | tree.Evidence:
    declared, at = tree.Name(text, place.key), place.at("type")
    options = tuple(tree.Text(choice, at.at(index).value) for index, choice in enumerate(datum.choices))
    kind = tree.Choice(options, at.value) if options else name(datum.type, at)
    if datum.kind != "evidence":
        value = None if datum.starts_unset else tree.Value(datum.initial, initial.value)
        return tree.Variable(datum.kind, declared, kind, value, place.whole)
    return tree.Evidence(
        declared,
        None if datum.type == "bool" else kind,
        tree.Text(datum.command, place.at("command").value),
        tree.Value(datum.exits, place.at("exits").value) if datum.exits else None,
        None if datum.seconds is None else tree.Value(datum.seconds, place.at("seconds").value),
        place.whole,
    )


def guards_named(node: tree.Node) -> list[tree.Name]:
    """List the bare names that `node` has directly as conditions."""
    parts: tuple[tree.Condition | None, ...] = ()
    if isinstance(node, tree.On | tree.Guard | tree.Prove):
        parts = (node.condition,)
    elif isinstance(node, tree.Not | tree.Junction):
        parts = (node.inner,) if isinstance(node, tree.Not) else node.parts
    return [part for part in parts if isinstance(part, tree.Name)]


def _guards(whole: Condition, place: Place) -> tree.Condition:
    if "if" in place.members:
        return condition(whole, place.at("if"))
    names = [place.at("guard")] if "guard" in place.members else []
    names += place.at("guards").members.values() if "guards" in place.members else ()
    if isinstance(whole, Compare | Named | Not):
        return condition(whole, names[-1])
    parts = tuple(map(condition, whole.parts, names[-len(whole.parts) :]))
    first, last = min(part.span for part in parts), max(part.span for part in parts)
    return tree.Junction("and", parts, Span(*first[:3], *last[3:]))


def _target(target: Target, place: Place) -> tree.Target:
    if isinstance(target, Return):
        return tree.Return(place.at("target", "return").value)
    if not isinstance(target, Call | Fork):
        return name(target, place.at("target"))
    at = place.at("fork") if isinstance(target, Fork) else place
    then = name(target.then, at.at("on_complete"))
    otherwise = None if target.otherwise is None else name(target.otherwise, at.at("on_fail"))
    if isinstance(target, Call):
        given = tree.Value(dict(target.input), at.at("input").value) if target.input else None
        return tree.Call(name(target.workflow, at.at("invoke")), given, then, otherwise, at.value)
    branches = tuple(
        tree.Branch(
            tree.Name(key, b.key), name(start, b.at("initial")), name(final, b.at("terminal")), b.whole
        )
        for key, start, final in target.branches
        for b in [at.at("branches", key)]
    )
    return tree.Fork(target.join, branches, then, otherwise, at.value)
