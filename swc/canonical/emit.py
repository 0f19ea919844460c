"""The automaton as canonical JSON.

Each part is written in the canonical fields and read back. Only if it comes back changed does its
exact form go under `x-swc`, so a workflow that the format can express has no extension at all.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from swc.canonical import exact
from swc.canonical.exact import Object, present
from swc.canonical.portability import takes_meta
from swc.canonical.tool_fields import tool_fields
from swc.canonical.transitions import Transitions, fresh_name
from swc.program import Program
from swc_runtime.engine import loading
from swc_runtime.engine.automaton import Interrupt, State, Workflow
from swc_runtime.engine.conditions import Condition, Named
from swc_runtime.engine.loading import (
    EXTENSION,
    FAILURES,
    LIMIT_KEYS,
    TRANSITION_KEYS,
    VERSION,
    WORKFLOW_KEYS,
)
from swc_runtime.terminal import UNSAFE


def emit(program: Program) -> Object:
    """Return the JSON of a workflow, with its proofs, tests and callees."""
    riders = {
        "excused": list(program.excused),
        "shared": {event: list(names) for event, names in program.heirs.items()},
        "proofs": [exact.proof_json(proof, program.workflow.guards) for proof in program.proofs],
        "tests": list(map(exact.scenario_json, program.scenarios)),
        "callees": {name: emit(callee) for name, callee in program.callees.items()},
    }
    return _Emitter(program.workflow).extended(riders)


def statewright(flow: Workflow) -> Object:
    """Return the canonical fields alone. `portability.extensions` says what that loses."""
    emitter = _Emitter(flow._replace(meta={k: v for k, v in flow.meta.items() if takes_meta(k, v)}))
    emitter.link()
    emitter.carry_extras()
    return emitter.document()


def json_text(document: Mapping[str, object]) -> str:
    text = json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False)
    # JSON escapes only some of the characters that a terminal acts on.
    return text.translate({code: f"\\u{code:04x}" for code in UNSAFE}) + "\n"


def interrupt_fields(interrupts: Iterable[Interrupt]) -> Object:
    """Return the canonical interrupts, which have one pattern each."""
    declared = {each.name: each for each in interrupts}
    written: Object = {}
    for name, patterns, target in declared.values():
        for number, pattern in enumerate(patterns):
            key = fresh_name(name, declared, written) if number else name
            written[key] = {"trigger": {"file_pattern": pattern}, "target": target}
    return written


class _Emitter:
    def __init__(self, flow: Workflow) -> None:
        self._flow = flow
        self._transitions = Transitions(flow)
        self._states = {name: self._state_fields(state) for name, state in flow.states.items()}

    def document(self) -> Object:
        flow = self._flow
        fields = {
            "id": flow.name,
            "initial": flow.start,
            "context": {name: datum.initial for name, datum in flow.data.items() if not datum.starts_unset},
            "meta": dict(flow.meta) or None,
            "states": self._states | self._transitions.relays,
            "guards": self._transitions.guards,
            "interrupts": interrupt_fields(flow.interrupts) or None,
        }
        return present(fields) | {key: value for key, value in flow.extra.items() if key not in WORKFLOW_KEYS}

    def extended(self, riders: Object) -> Object:
        """Return the document with whatever extensions make it exact, and with `riders`."""
        beside = {name: self._state_extension(state) for name, state in self._flow.states.items()}
        if not (any(beside.values()) or any(riders.values()) or self._workflow_extension()):
            self.carry_extras()
            return self.document()
        self.link()
        for name, own in beside.items():
            fields = self._states[name]
            stand_ins = [
                event for event in fields.get("on", ()) if event not in self._flow.states[name].events
            ]
            if own or stand_ins:
                fields[EXTENSION] = own | present({"stand_ins": stand_ins or None})
        self.carry_extras()
        carried = {key: value for key, value in riders.items() if value}
        return self.document() | {EXTENSION: {"version": VERSION} | self._workflow_extension() | carried}

    def link(self) -> None:
        """Add a stand-in event towards each state that Statewright's validator would not reach."""
        flow, states = self._flow, self._states | self._transitions.relays
        reached: set[str] = set()
        order: list[str] = []

        def reach(*waiting: str) -> None:
            stack = list(waiting)
            while stack:
                name = stack.pop()
                if name in states and name not in reached:
                    reached.add(name)
                    order.append(name)
                    stack += (at for each in states[name].get("on", {}).values() for at in _followed(each))

        reach(flow.start, *(each.target for each in flow.interrupts))
        for name in order:
            if len(reached) == len(states):
                return
            for event, target, way in (
                self._transitions.links(flow.states[name]) if name in flow.states else ()
            ):
                if target not in reached:
                    on = states[name].setdefault("on", {})
                    on[fresh_name(event, on)] = self._transitions.link(flow.states[name], event, way)
                    states |= self._transitions.relays
                    reach(target)

    def carry_extras(self) -> None:
        """Add each state's extras, never in place of a key that swc interprets.

        `on.EVENT.KEY` goes inside that event's transition, if it is a single one that is written exactly.
        """
        for name, state in self._flow.states.items():
            fields = self._states[name]
            for key, value in state.extra.items():
                event, _, inner = key.removeprefix("on.").rpartition(".")
                exact_events = state.events.keys() - fields.get(EXTENSION, {}).get("on", {}).keys()
                inside = key.startswith("on.") and event in exact_events and inner not in TRANSITION_KEYS
                if inside and not isinstance(plain := fields["on"][event], list):
                    fields["on"][event] = ({"target": plain} if isinstance(plain, str) else plain) | {
                        inner: value
                    }
                elif loading.is_state_extra(key, value):
                    fields.setdefault(key, value)

    def _state_fields(self, state: State) -> Object:
        working = state.kind == "working"
        fields = {
            "type": None if working else "final",
            "instructions": state.instructions or None,
            **(tool_fields(state) if working else {}),
            **{key: getattr(state.limits, unit) for unit, key in LIMIT_KEYS.items()},
            "model": state.model,
            "thinking_level": state.thinking,
            "blocked_env": list(state.hide) or None,
            "env_overrides": dict(state.env) or None,
            "on": self._transitions.of(state) or None,
            "safe_next": state.otherwise,
        }
        return present(fields)

    def _state_extension(self, state: State) -> Object:
        read = loading.load_state(state.name, self._states[state.name], self._use)
        lines = {event: list(map(exact.line_json, each)) for event, each in state.events.items()}
        changed = {
            event: each
            for event, each in lines.items()
            if repr(each) != repr(list(map(exact.line_json, read.events[event])))
        }
        # With an `ask`, the lists are narrower than the rules even where they happen to read the same.
        same_rules = not state.ask and (read.allow, read.deny) == (state.allow, state.deny)
        return present(
            {
                "failure": (state.kind == "failure" and state.name not in FAILURES) or None,
                "allow": None if same_rules else list(map(exact.rule_json, state.allow)),
                "ask": list(map(exact.rule_json, state.ask)) or None,
                "deny": None if same_rules else list(map(exact.rule_json, state.deny)),
                "rereads": state.limits.rereads,
                "on": changed or None,
            }
        )

    def _use(self, name: str) -> Condition:
        if name in self._flow.guards:
            return Named(name, self._flow.guards[name])
        return loading.plain_condition(self._transitions.guards[name])

    def _workflow_extension(self) -> Object:
        flow, read = self._flow, loading.load(self.document())
        guards = {name: exact.condition_json(x) for name, x in flow.guards.items() if name not in read.guards}
        data = {name: exact.datum_json(datum) for name, datum in flow.data.items()}
        same_data = data == {name: exact.datum_json(datum) for name, datum in read.data.items()}
        interrupts = list(map(exact.interrupt_json, flow.interrupts))
        return present(
            {
                "data": None if same_data else data,
                "guards": guards or None,
                "interrupts": None if read.interrupts == flow.interrupts else interrupts,
                "stand_ins": list(self._transitions.relays) or None,
            }
        )


def _followed(transition: Any) -> list[str]:
    """List the states that Statewright's validator reaches through a transition."""
    first = transition[0] if isinstance(transition, list) else transition
    if isinstance(first, str) or "target" in first:
        return [first if isinstance(first, str) else first["target"]]
    onward = first.get("fork", first)
    ends = [end for branch in onward.get("branches", {}).values() for end in branch.values()]
    return [*ends, *(onward[key] for key in ("on_complete", "on_fail") if key in onward)]
