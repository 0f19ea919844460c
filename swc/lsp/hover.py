"""Hover: what a state really permits, what a proof established, and what any other name is."""

import os
import re
from collections.abc import Iterator

from lsprotocol import types

from swc.checks.catalogue import explanation
from swc.diagnostics import ERRORS, WARNINGS, Span
from swc.editing.names import Mention, Root
from swc.lsp.documents import Document, Snapshot
from swc.lsp.findings import Findings
from swc.lsp.text import holds
from swc.program import Proof, StateSpans
from swc.syntax import tree
from swc.syntax.forms import FORMS
from swc.syntax.literals import quote
from swc.syntax.phrases import name_text
from swc.syntax.printer import statement_text
from swc_runtime.engine.automaton import State
from swc_runtime.engine.permissions import can_edit
from swc_runtime.engine.tools import acts_like
from swc_runtime.engine.wording import condition_text, rule_text, target_text
from swc_runtime.terminal import printable

_SET_BY = {
    "claim": "The agent sets this, with any event. A proof assumes that it may send any value.",
    "var": "Only the workflow's own `set` changes this.",
    "evidence": "swc runs this command when an event's guards name it. An edit makes the result lapse.",
}
_MOST_LINES = 30


def proof_at(files: Snapshot, document: Document, position: types.Position) -> tree.Prove | None:
    place = document.text.place(position)
    proofs = files.root(document).scope.proofs
    return next(
        (each for each in proofs if each.span.file == document.path and holds(each.span, place)), None
    )


def hover(
    files: Snapshot, document: Document, position: types.Position, findings: Findings | None
) -> types.Hover | None:
    parts, span = [], None
    if proof := proof_at(files, document, position):
        parts, span = [_verdict(proof, files.root(document), findings)], proof.span
    if mention := files.mention_at(document, position):
        parts, span = [*parts, *_about(mention, files, document)], mention.span
    parts = parts or list(_reference(document, position, findings))
    if not parts:
        return None
    content = types.MarkupContent(types.MarkupKind.Markdown, printable("\n\n".join(parts)))
    return types.Hover(content, span and document.text.range(span))


def _verdict(node: tree.Prove, root: Root, findings: Findings | None) -> str:
    if root.scope.header is None:
        return "This is proved of each workflow that takes this library in."
    if findings is None:
        return "**Still being checked.**"
    for each in findings.diagnostics:
        if each.span == node.span and each.severity == "error":
            word = "Refuted" if each.code == "property-violated" else "Undecided"
            return f"**{word}.**\n\n" + _fenced(
                [each.message, *(label.text for label in each.labels)], "text"
            )
    text = statement_text(node)
    # A line that is written twice is proved once.
    same = {each.span for each in root.scope.proofs if statement_text(each) == text}
    if (proof := next((each for each in findings.proved if each.span in same), None)) is None:
        return "**Not checked**, because of the errors in this workflow."
    verdict = f"**Proved.** {_meaning(proof)}"
    if node.form == "terminates" and findings.bounds:
        verdict += " A run takes at most {:,} transitions and {:,} tool calls.".format(*findings.bounds)
    doubts = [each.message for each in findings.diagnostics if each.span == node.span]
    return verdict + (f"\n\nBut:\n\n{_fenced(doubts, 'text')}" if doubts else "")


def _meaning(proof: Proof) -> str:
    subject, other = (_code(each.text) if each else "" for each in (proof.subject, proof.other))
    condition = _code(condition_text(proof.condition)) if proof.condition else ""
    after = (
        "a person has said yes" if proof.other and proof.other.kind == "approval" else f"it has left {other}"
    )
    established = {
        "never": f"no run comes to {subject}",
        "never-after": f"no run comes to {subject} later than {other}",
        "only-after": f"no run comes to {subject} before {after}",
        "requires": f"{condition} holds whenever a run comes to {subject}",
        "always": f"{condition} holds on entry to every state",
        "terminates": "every run takes only finitely many transitions",
    }
    return f"Whatever the agent sends and however evidence comes out, {established[proof.form]}."


def _about(mention: Mention, files: Snapshot, document: Document) -> Iterator[str]:
    owner = files.root(document).owner_of(mention)
    node = owner.declaration(mention.kind, mention.name)
    if isinstance(node, tree.State):
        program = files.resolve(document._replace(path=owner.file, text=files.text(owner.file))).program
        if program is None or mention.name not in program.workflow.states:
            yield _fenced(statement_text(node).split("\n"))
            yield "This is the state as written. What it inherits is shown once the errors are mended."
        else:
            yield from _state(program.workflow.states[mention.name], program.spans.states[mention.name])
    elif mention.kind == "event":
        if lines := [line for line in owner.transitions if line.event.text == mention.name]:
            yield _fenced([f"{statement_text(each)}  # {_place(each.span)}" for each in lines])
    elif node is not None:
        yield _fenced(statement_text(node).split("\n"))
        if isinstance(node, tree.Variable | tree.Evidence):
            yield _SET_BY["evidence" if isinstance(node, tree.Evidence) else node.kind]
        if node.span.file != document.path:
            yield f"From {_code(_place(node.span))}."
    elif mention.kind == "tool" and (like := acts_like(mention.name)):
        yield "A built-in tool." if like == mention.name else f"This counts as the built-in tool `{like}`."


def _state(state: State, spans: StateSpans) -> Iterator[str]:
    keyword = "state" if state.kind == "working" else state.kind
    if state.kind != "working":
        yield _fenced([f"{keyword} {name_text(state.name)}"])
        yield f"The run ends here, in {'success' if state.kind == 'final' else 'failure'}."
        return
    grouped: dict[tuple[str, Span | None], list[str]] = {}
    for verb in ("allow", "ask", "deny"):
        for rule, span in spans.rules.get(verb, ()):
            origin = Span(span.file, span.line, 1, span.line, 1) if span in spans.inherited else None
            grouped.setdefault((verb, origin), []).append(rule_text(rule))
    for unit, span in spans.limits.items():
        amount = f"{getattr(state.limits, unit)} {unit}"
        grouped.setdefault(("limit", span if span in spans.inherited else None), []).append(amount)
    lines = [_noted(f"{verb} {', '.join(items)}", origin) for (verb, origin), items in grouped.items()]
    routing = {"model": state.model, "thinking": state.thinking}
    lines += [f"{word} {quote(value)}" for word, value in routing.items() if value]
    lines += [f"hide {', '.join(state.hide)}"] * bool(state.hide)
    lines += [f"env {name} = {quote(value)}" for name, value in state.env.items()]
    for event, index, line in state.lines():
        text = f"{'otherwise' if event is None else f'on {name_text(event)}'} -> {target_text(line.target)}"
        text += f" if {condition_text(line.condition)}" if line.condition else ""
        text += " ask" if line.ask is not None else ""
        whole = spans.lines[event, index].whole
        lines.append(_noted(text, whole if whole in spans.inherited else None))
    # No permission is left out, however long the list.
    yield _fenced([f"state {name_text(state.name)} {{", *(f"  {each}" for each in lines), "}"], most=None)
    if not state.has_tools:
        yield "No tool is allowed here."
    elif can_edit(state):
        yield "Files can change here, so evidence and approvals lapse."


def _reference(document: Document, position: types.Position, findings: Findings | None) -> Iterator[str]:
    """Explain the diagnostics at the cursor, or the keyword that begins its line."""
    place = document.text.place(position)
    codes = [each.code for each in findings.diagnostics if holds(each.span, place)] if findings else []
    for code in dict.fromkeys(codes):
        if code in ERRORS + WARNINGS:
            _, summary, body = explanation(code)
            yield f"**{code}**: {summary}\n\n{body.partition('```')[0].strip()}"
    first = re.match(r"\s*(\w+)", document.text.lines[place[0] - 1])
    if first and first[1] in FORMS and first.start(1) < place[1] <= first.end(1) + 1:
        yield f"For example:\n\n{_fenced([FORMS[first[1]]])}"


def _noted(text: str, origin: Span | None) -> str:
    return text if origin is None else f"{text}  # from {_place(origin)}"


def _place(span: Span) -> str:
    return f"{os.path.basename(span.file)}:{span.line}"


def _fenced(lines: list[str], language: str = "sw", most: int | None = _MOST_LINES) -> str:
    text = "\n".join(lines if most is None or len(lines) <= most else [*lines[:most], "..."])
    fence = _ticks(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def _code(text: str) -> str:
    ticks, gap = _ticks(text, 1), " " * ("`" in text)
    return f"{ticks}{gap}{' '.join(text.splitlines())}{gap}{ticks}"


def _ticks(text: str, least: int) -> str:
    """Give more backticks than `text` has in a row, so that nothing in it is read as Markdown."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
