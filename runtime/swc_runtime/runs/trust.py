"""The texts that a person must have trusted, because swc runs them outside the host's prompts."""

import json
from collections.abc import Iterable, Mapping

from swc_runtime.engine.automaton import Datum, State, Workflow
from swc_runtime.engine.permissions import measuring, reaches_servers
from swc_runtime.engine.step import evidence_for
from swc_runtime.engine.wording import value_text


def evidence_texts(state: State, evidence: Iterable[Datum]) -> list[str]:
    """List what measuring in `state` runs. A variable such as `PATH` decides that as the command does."""
    texts = (
        text
        for datum in evidence
        for text in (f"command {datum.command}", *variable_texts(measuring(state, datum)))
    )
    return list(dict.fromkeys(texts))


def variable_texts(state: State) -> list[str]:
    return [f"env {name} = {value_text(value)}" for name, value in state.env.items()]


def workflow_texts(flow: Workflow) -> list[str]:
    """List all that a run of `flow` can ask to have trusted."""
    texts = [
        text
        for state in flow.states.values()
        for lines in state.events.values()
        for text in evidence_texts(state, evidence_for(flow, lines).values())
    ]
    texts += [
        text for state in filter(reaches_servers, flow.states.values()) for text in variable_texts(state)
    ]
    return list(
        dict.fromkeys([*texts, *(text for each in flow.callees.values() for text in workflow_texts(each))])
    )


def server_text(name: str, entry: Mapping[str, object]) -> str:
    """Return the text to trust for a gateway server, given its entry in `mcpServers` or `[servers]`."""
    return f"server {name} {json.dumps(entry, sort_keys=True, ensure_ascii=False, default=str)}"
