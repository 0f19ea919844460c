"""Reading a run's log: as it grows, as JSON, and in words."""

import time
from collections.abc import Iterator

from swc_runtime.engine.wording import value_text
from swc_runtime.runs.run import Entry
from swc_runtime.runs.store import Store
from swc_runtime.runs.types import Record

ROUTINE = ("step_started", "llm_response", "tool_result")
"""What the Ollama loop logs at every turn, and a person who watches is spared."""

_POLL_SECONDS = 0.2

# Each kind of entry in words. A part is left out if the entry lacks a field that it names.
_WORDING = {
    "started": ("started {workflow} in {state}",),
    "session": ("bound to session {session}", "freed from session {cleared}"),
    "tool_call": ("{decision} {tool}", " {subject}", ", approved by {approved_by}"),
    "guard_blocked": ("deny {tool}", " {subject}", ": {reason}"),
    "transition": (
        "{trigger}",
        "interrupt {interrupt}",
        "withdrew {withdrawn}",
        ": {from} -> {to}",
        ", entering {entered}",
    ),
    "event_refused": ("{trigger} refused: {reason}",),
    "evidence": ("measured {name}", " = {value}", ": `{command}`", " exited with {status}", ", {problem}"),
    "approval_gate": ("{trigger} waits for a person: {message}",),
    "approved": ("approved by {by}", ": {tool}"),
    "rejected": ("rejected by {by}", ": {reason}"),
    "files_changed": ("a command changed {files}",),
    "held": ("held: {message}",),
    "step_started": ("step {step}: asking {model}",),
    "llm_response": ("step {step}: {reply_tokens} tokens in {seconds} s",),
    "parse_fail": ("step {step}: the reply was {reason}",),
    "tool_result": ("{tool} gave {bytes} bytes", " (failed: {failed})"),
    "server_failed": ("{error}",),
    "agent_failed": ("the loop halted: {error}",),
    "aborted": ("the loop halted after {max_steps} steps",),
    "completed": ("ended in {state}",),
}
_PLAIN = ("{event}", " in {state}", " by {by}", ": {reason}")


def read_log(store: Store, run_id: str, after: int = 0, *, follow: bool = False) -> Iterator[list[Entry]]:
    """Yield the entries after the one numbered `after`, in batches. With `follow`, until the run ends."""
    while True:
        run = store.run(run_id) if follow else None
        while entries := store.log(run_id, after):
            after = entries[-1].seq
            yield entries
        if run is None or not run.is_unfinished:
            return
        time.sleep(_POLL_SECONDS)


def entry_record(run_id: str, entry: Entry) -> Record:
    """Return an entry as `swc log --json` prints it."""
    clock = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(entry.at))
    at = f"{clock}.{int(entry.at % 1 * 1000):03}Z"
    return {"event": entry.event, "run_id": run_id, "seq": entry.seq, "time": at, **entry.fields}


def entry_text(record: Record) -> str:
    """Say in a line what an `entry_record` holds."""
    words = {key: value if isinstance(value, str) else value_text(value) for key, value in record.items()}
    parts = ("[{branch}] ", *_WORDING.get(record["event"], _PLAIN))
    return "".join(_filled(part, words) for part in parts)


def _filled(part: str, words: dict[str, str]) -> str:
    try:
        return part.format_map(words)
    except KeyError:
        return ""
