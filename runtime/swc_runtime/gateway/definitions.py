"""swc's own tools as clients see them. Every word here is sent to the model on each of its turns."""

from typing import NamedTuple

from swc_runtime.runs.types import Record, UnclearRequest

_TEXT = {"type": "string"}
_KINDS = {"string": (str, "text"), "object": (dict, "an object")}


class Definition(NamedTuple):
    description: str
    required: Record
    optional: Record
    reads_only: bool = False

    def listing(self, name: str) -> Record:
        schema: Record = {"type": "object", "properties": self.required | self.optional}
        if self.required:
            schema["required"] = list(self.required)
        hints = {"annotations": {"readOnlyHint": True}} if self.reads_only else {}
        return {"name": name, "description": self.description, "inputSchema": schema, **hints}

    def check(self, arguments: Record) -> None:
        known = self.required | self.optional
        for name, schema in known.items():
            kind, words = _KINDS[schema["type"]]
            if not isinstance(arguments.get(name), kind) and (name in self.required or name in arguments):
                raise UnclearRequest(f"`{name}` must be given as {words}.")
        # Data beside `event`, and not under `data`, would otherwise be lost without a word.
        if known and (unknown := sorted(arguments.keys() - known.keys())):
            raise UnclearRequest(f"There is no argument `{unknown[0]}`. This tool takes {', '.join(known)}.")


_DEFINITIONS = {
    "list_workflows": Definition("List this project's workflows.", {}, {}, True),
    "start": Definition("Start a run of a workflow.", {"workflow": _TEXT}, {}),
    "get_state": Definition("Get the current state: its instructions, tools and events.", {}, {}, True),
    "transition": Definition(
        "Send an event to leave the current state.", {"event": _TEXT}, {"data": {"type": "object"}}
    ),
    "create_workflow": Definition(
        "Verify and save a new workflow, in .sw or JSON. Read the resource swc://language first.",
        {"name": _TEXT, "source": _TEXT},
        {},
    ),
    "pause": Definition("Ask the person to pause the workflow.", {}, {"reason": _TEXT}),
    "deactivate": Definition("Ask the person to end the workflow.", {}, {"reason": _TEXT}),
    "run_agent": Definition("Have a local model work the current state.", {"task": _TEXT}, {"model": _TEXT}),
}
_STATEWRIGHT = {
    "load_workflow": Definition("Start a run of a workflow.", {"name": _TEXT}, {}),
    "get_status": _DEFINITIONS["get_state"],
}


def definitions(prefix: str) -> dict[str, Definition]:
    """Map each tool's whole name to its definition."""
    offered = _DEFINITIONS | (_STATEWRIGHT if prefix == "statewright" else {})
    return {f"{prefix}_{name}": definition for name, definition in offered.items()}
